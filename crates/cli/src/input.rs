//! Where a command's scenario comes from.

use crate::lessons::ShortLink;
use crate::output::Failure;
use crate::script;
use hustings_core::scenario::json;
use hustings_core::text::{Narrator, Phrase, catalogues};
use hustings_core::time::{self, Micros};
use hustings_core::{Link, Problem, limits, registry};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

#[derive(clap::Args)]
pub struct Source {
    /// A JSON or .js file, - for standard input, or a link
    #[arg(value_name = "SCENARIO")]
    pub input: Input,
}

impl Source {
    pub fn read(&self, narrator: Narrator) -> Result<Link, Failure> {
        let text = self.input.text()?;
        let link = ShortLink::find(text)
            .map_or_else(|| Link::read(text, registry()), |lesson| lesson.open(narrator))?;
        script::check(&link.scenario)?;
        Ok(link)
    }
}

/// An argument that names a text, which is read once.
#[derive(Clone)]
pub struct Input {
    name: String,
    text: OnceLock<Result<String, Problem>>,
}

impl From<String> for Input {
    fn from(name: String) -> Input {
        Input { name, text: OnceLock::new() }
    }
}

impl Input {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> Result<&str, Problem> {
        let name = self.name.as_str();
        let is_link = || Link::is_in(name) || ShortLink::find(name).is_some();
        let text = self.text.get_or_init(|| match name {
            "-" => script::as_scenario(name, self.decode(Ok(io::stdin()))?),
            _ if !Path::new(name).exists() && is_link() => Ok(name.to_owned()),
            _ => script::as_scenario(name, self.decode(File::open(name))?),
        });
        text.as_deref().map_err(Problem::clone)
    }

    /// The language that a lesson's link asks for.
    pub fn language(&self) -> Option<String> {
        ShortLink::find(self.text().ok()?)?.language
    }

    /// What has been corrected since the link, the scenario or the experiment's scenario was saved.
    pub fn correction(&self) -> Option<Phrase> {
        let text = self.text().ok()?;
        let of_experiment =
            || Link::read(&json::parse(text).ok()?.get("scenario")?.to_string(), registry()).ok();
        Link::read(text, registry()).ok().or_else(of_experiment)?.correction()
    }

    /// UTF-8, or UTF-16 with its byte-order mark.
    fn decode(&self, reader: io::Result<impl Read>) -> Result<String, Problem> {
        let mut bytes = Vec::new();
        let about = |key| Phrase::new(key).with("name", self.name.as_str());
        reader
            .and_then(|reader| reader.take(limits::INPUT_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| about("cli.unreadable").with("cause", error.to_string()))?;
        match encoding_rs::UTF_8.decode(&bytes) {
            _ if bytes.len() > limits::INPUT_BYTES => Err(Phrase::new("problem.too_big").into()),
            (text, _, false) => Ok(text.into_owned()),
            (_, _, true) => Err(about("cli.not_unicode").into()),
        }
    }
}

pub fn milliseconds(text: &str) -> Result<Micros, String> {
    let ms: f64 = text.parse().map_err(|_| "expected a number of milliseconds")?;
    let is_valid = (0.0..=time::to_ms(limits::TIME)).contains(&ms);
    is_valid
        .then(|| time::from_ms(ms))
        .ok_or_else(|| "expected 0 to 3600000, the limit of one simulated hour".into())
}

pub fn language(tag: &str) -> Result<String, String> {
    let known = || catalogues().iter().map(|&(tag, _)| tag).collect::<Vec<_>>().join(", ");
    Narrator::find(tag)
        .map(|_| tag.to_owned())
        .ok_or_else(|| format!("expected one of {}", known()))
}
