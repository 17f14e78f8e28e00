//! Links: `#v1-` and then an envelope of JSON, compressed with zlib and written in URL-safe Base64.

use crate::input::{Field, Problem, json};
use crate::limits;
use crate::scenario::{FORMAT, Registry, Scenario};
use crate::time::{self, Moment};
use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use hustings_text::{Arg, Phrase, phrase};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde_json::{Map, Value};

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));
/// How many places in a pasted text are tried as the start of a link.
const MOST_CANDIDATES: usize = 4;

const OWN_KEYS: [&str; 5] = ["scenario", "stated", "at_ms", "after_events", "digest"];

/// A scenario and what travels with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// The run.
    pub scenario: Scenario,
    /// Its algorithm's revision when it was saved. It runs on today's, and is saved again as that.
    pub revision: u32,
    /// Where the sender's playhead stood.
    pub playhead: Option<Moment>,
    /// The digest that the sender's run had at the playhead or, without one, at the end.
    /// That of another revision is left out, since it is of another model.
    pub digest: Option<String>,
    /// Whatever else the envelope holds: the view, a comparison, an experiment.
    pub extras: Map<String, Value>,
}

impl Link {
    /// A link that holds only a scenario.
    pub fn to(scenario: impl Into<Scenario>) -> Link {
        let scenario = scenario.into();
        Link {
            revision: scenario.algorithm.revision(),
            scenario,
            playhead: None,
            digest: None,
            extras: Map::new(),
        }
    }

    /// Reads a scenario's JSON, or a link as chat programs and mail pass it on.
    pub fn read(text: &str, registry: &Registry) -> Result<Link, Problem> {
        let start = json::trimmed(text);
        if start.is_empty() {
            return Err(phrase!("problem.empty").into());
        }
        if text.len() > limits::INPUT_BYTES {
            return Err(phrase!("problem.too_big").into());
        }
        if text.contains('\0') {
            return Err(phrase!("problem.zero_bytes").into());
        }
        if let Some(file) = registry.iter().find_map(|it| it.model().recognise(text)) {
            return registry.read(&file).map(Link::to);
        }
        if json::is_object(start) {
            let file = json::parse(text)?;
            let link = Link::to(registry.read(&file)?);
            return Ok(Link {
                revision: Scenario::saved_revision(&file)?.unwrap_or(link.revision),
                ..link
            });
        }
        let cleaned = clean(start);
        let mut attempts = candidates(&cleaned)
            .take(MOST_CANDIDATES)
            .map(|(format, data)| Link::open(format, data, registry));
        let first = attempts.next().ok_or(phrase!("problem.no_scenario"))?;
        // The visible text of a Markdown link is often cut short, so a later copy may be whole.
        first.or_else(|problem| attempts.find(Result::is_ok).unwrap_or(Err(problem)))
    }

    /// Whether a text is meant as a link, sound or not, and not as the name of a file.
    pub fn is_in(text: &str) -> bool {
        let cleaned = clean(text);
        cleaned.contains("://") || candidates(&cleaned).next().is_some()
    }

    /// Whether a text holds a link that carries a run, sound or not.
    pub fn has_run(text: &str) -> bool {
        candidates(&clean(text)).next().is_some()
    }

    /// The JSON of the scenario in each of a text's first few links. It is not checked.
    pub fn scenarios_in(text: &str) -> Vec<Result<Value, Problem>> {
        let scenario = |(format, data)| {
            Ok(Field::new(&Link::unpack(format, data)?, "").require("scenario")?.value.clone())
        };
        candidates(&clean(text)).take(MOST_CANDIDATES).map(scenario).collect()
    }

    /// A link's envelope.
    fn unpack(format: u32, data: &str) -> Result<Value, Problem> {
        if format > FORMAT {
            return Err(phrase!("problem.newer_format", found = format, known = FORMAT).into());
        }
        // The stream marks its own end, so words that follow the link do no harm.
        let whole_bytes = &data[..data.len() - usize::from(data.len() % 4 == 1)];
        let compressed = BASE64.decode(whole_bytes).map_err(|_| phrase!("problem.link_damaged"))?;
        let bytes = decompress_to_vec_zlib_with_limit(&compressed, limits::SCENARIO_BYTES)
            .map_err(|error| match error.status {
                TINFLStatus::HasMoreOutput => phrase!("problem.too_big"),
                TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => {
                    phrase!("problem.link_cut_off")
                }
                _ => phrase!("problem.link_damaged"),
            })?;
        json::parse(str::from_utf8(&bytes).map_err(|_| phrase!("problem.link_damaged"))?)
    }

    fn open(format: u32, data: &str, registry: &Registry) -> Result<Link, Problem> {
        let envelope = Link::unpack(format, data)?;
        let fields = Field::new(&envelope, "");
        let saved = fields.require("scenario")?;
        let mut scenario = registry.read(saved.value)?;
        let revision = Scenario::saved_revision(saved.value)?.unwrap_or(1);
        if let Some(stated) = envelope["stated"].as_array() {
            let algorithm = scenario.algorithm.clone();
            algorithm
                .options
                .iter()
                .filter(|spec| stated.iter().all(|key| key != spec.key))
                .for_each(|spec| scenario.unstate(spec));
        }
        let is_current = revision == scenario.algorithm.revision();
        let mut link = Link {
            scenario,
            revision,
            playhead: fields.optional("at_ms", |_| fields.moment())?,
            digest: fields.optional("digest", Field::text)?.filter(|_| is_current),
            extras: Map::new(),
        };
        link.keep_extras(envelope);
        Ok(link)
    }

    /// Adds the entries of a JSON object to the extras.
    pub fn carry(&mut self, extras: &str) -> Result<(), Problem> {
        json::parse(extras).map(|extras| self.keep_extras(extras))
    }

    fn keep_extras(&mut self, object: Value) {
        if let Value::Object(entries) = object {
            let is_extra = |(key, _): &(String, Value)| !OWN_KEYS.contains(&key.as_str());
            self.extras.extend(entries.into_iter().filter(is_extra));
        }
    }

    /// The part of a URL from `#` on. It is refused if it would be too big to open again.
    pub fn fragment(&self) -> Result<String, Problem> {
        let mut scenario = self.scenario.to_json();
        scenario["options"] = self.scenario.linked_options_json();
        let keys = self.scenario.algorithm.options.iter().map(|spec| spec.key);
        let mut envelope = json::object([
            ("scenario", scenario),
            ("stated", keys.filter(|key| self.scenario.options.get(key).is_some()).collect()),
            ("at_ms", self.playhead.map(|moment| time::to_json(moment.time)).into()),
            ("after_events", self.playhead.and_then(|moment| moment.after_events).into()),
            ("digest", self.digest.clone().into()),
        ]);
        self.extras.iter().for_each(|(key, value)| json::set(&mut envelope, key, value.clone()));
        let text = envelope.to_string();
        if text.len() > limits::SCENARIO_BYTES {
            return Err(phrase!("problem.too_big").into());
        }
        let data = BASE64.encode(miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), 6));
        // Chat programs take a final `-` or `_` for punctuation, so padding follows it.
        let padding = if data.ends_with(['-', '_']) { "A" } else { "" };
        Ok(format!("#v{FORMAT}-{data}{padding}"))
    }

    /// The playhead or, without one, the end.
    pub fn moment(&self) -> Moment {
        self.playhead.unwrap_or(self.scenario.end().into())
    }

    /// What has been corrected in its algorithm since it was saved, if anything.
    pub fn correction(&self) -> Option<Phrase> {
        match self.scenario.algorithm.corrections.get(self.revision as usize - 1..) {
            None => Some(phrase!("revision.later")),
            Some([]) => None,
            Some(keys) => {
                let corrections: Vec<Arg> =
                    keys.iter().map(|&key| Phrase::new(key).into()).collect();
                Some(phrase!("revision.earlier", corrections))
            }
        }
    }

    /// A warning, if the replay's digest is not the one that the link recorded.
    pub fn mismatch(&self, digest_at: impl FnOnce(Moment) -> String) -> Option<Phrase> {
        let recorded = self.digest.as_deref()?;
        let replayed = digest_at(self.moment());
        (recorded != replayed).then(|| {
            phrase!("link.mismatch", recorded = hustings_text::shortened(recorded), replayed)
        })
    }
}

/// Undoes percent-encoding, even by two programs in turn, and drops line breaks, the quotation marks of
/// mail, Markdown's escapes and invisible characters.
fn clean(text: &str) -> String {
    let decode =
        |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    let is_noise = |c: char| {
        c.is_whitespace()
            || matches!(c, '>' | '\\' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}')
    };
    "#".chars().chain(decode(&decode(text)).chars().filter(|&c| !is_noise(c))).collect()
}

/// Each `#v<format>-<data>` in a text.
fn candidates(text: &str) -> impl Iterator<Item = (u32, &str)> {
    text.split("#v").skip(1).filter_map(|rest| {
        let (format, data) = rest.split_once('-')?;
        let end = data
            .find(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_')
            .unwrap_or(data.len());
        Some((format.parse().ok().filter(|&format| format > 0)?, &data[..end]))
    })
}
