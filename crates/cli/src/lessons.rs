//! Short links to the gallery's lessons, such as `?lesson=raft/first-election&side=2&lang=zh-CN`.

use hustings_core::scenario::{json, unknown};
use hustings_core::text::{Narrator, Phrase};
use hustings_core::{Link, Problem, registry};
use percent_encoding::percent_decode_str;

/// Each lesson's ID and JSON.
const LESSONS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/lessons.rs"));

pub struct ShortLink {
    id: String,
    /// Whether it asks for the second side of the lesson's switch.
    switched: bool,
    pub language: Option<String>,
}

impl ShortLink {
    /// The short link in a text, unless that is JSON or a link that holds its own run.
    pub fn find(text: &str) -> Option<ShortLink> {
        let decoded = percent_decode_str(text).decode_utf8_lossy().replace("&amp;", "&");
        if json::is_object(json::trimmed(text)) || decoded.contains("#v") {
            return None;
        }
        let parameter = |name: &str| {
            let mut pairs = decoded.split(['?', '&']).skip(1);
            let rest = pairs.find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))?;
            let is_inside = |c: &char| c.is_ascii_alphanumeric() || "/-_".contains(*c);
            Some(rest.chars().take_while(is_inside).collect::<String>())
        };
        Some(ShortLink {
            id: parameter("lesson")?,
            switched: parameter("side").is_some_and(|side| side == "2"),
            language: parameter("lang"),
        })
    }

    /// The lesson's run, titled as on the page.
    pub fn open(&self, narrator: Narrator) -> Result<Link, Problem> {
        let ids: Vec<&str> = LESSONS.iter().map(|&(id, _)| id).collect();
        let (_, text) = LESSONS
            .iter()
            .find(|(id, _)| *id == self.id)
            .ok_or_else(|| unknown(Phrase::new("cli.a_lesson"), &self.id, &ids))?;
        let lesson = json::parse(text)?;
        let mut scenario = registry().read(&lesson["scenario"])?;
        let patch = lesson.pointer("/switch/patch").filter(|_| self.switched);
        if let Some(patch) = patch {
            scenario = scenario.patched(patch)?;
        }
        let label = if patch.is_some() { "/switch/to" } else { "/switch/from" };
        let say = |pointer| {
            let mut texts = lesson.pointer(pointer)?.as_object()?.iter();
            texts.find(|(tag, _)| narrator.speaks(tag))?.1.as_str()
        };
        scenario.title =
            Some(Vec::from_iter(["/title", label].into_iter().filter_map(say)).join(" · "));
        let mut link = Link::to(scenario);
        let named =
            [("id", self.id.as_str().into()), ("side", if patch.is_some() { 2 } else { 1 }.into())];
        match link.scenario.exercise {
            Some(_) => link.extras.insert("puzzle".to_owned(), self.id.as_str().into()),
            None => link.extras.insert("lesson".to_owned(), json::object(named)),
        };
        Ok(link)
    }
}
