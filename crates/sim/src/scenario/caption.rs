//! Captions, which make a scenario a lesson. They never affect its run.

use crate::input::json::{self, ToJson};
use crate::input::{Field, Problem};
use crate::limits;
use crate::time::{self, Moment};
use crate::view::CaptionView;
use hustings_protocol::NodeSet;
use hustings_text::{Narrator, phrase};
use serde_json::Value;

/// A sentence at which playback pauses.
#[derive(Clone, Debug, PartialEq)]
pub struct Caption {
    /// When it shows.
    pub at: Moment,
    /// What it says.
    pub text: Words,
    /// The nodes that it is about.
    pub highlight: NodeSet,
    /// The page's tab that it brings forward.
    pub tab: Option<String>,
    /// If it asks the reader to predict, the answers on offer.
    pub choices: Vec<Words>,
    /// The right choice, from 1.
    pub answer: Option<u32>,
    /// Part of the report that the run gives at this time, for tests to hold the caption to.
    pub expect: Option<Value>,
}

/// An author's text: one string, or an object with a string for each language.
#[derive(Clone, Debug, PartialEq)]
pub struct Words(Value);

impl Words {
    pub(super) fn read(field: &Field) -> Result<Words, Problem> {
        let Ok(versions) = field.entries() else { return Ok(Words(field.text()?.into())) };
        if versions.is_empty() {
            return Err(field.expected(phrase!("expected.text")));
        }
        let mut words = json::object([]);
        for (language, version) in versions {
            json::set(&mut words, language, version.text()?.into());
        }
        Ok(Words(words))
    }

    /// The text as a scenario writes it.
    pub fn to_json(&self) -> Value {
        self.0.clone()
    }

    /// The text in the narrator's language, or else in the first that it has.
    pub fn say(&self, narrator: Narrator) -> String {
        let version = self.0.as_object().and_then(|versions| {
            versions.iter().find(|(tag, _)| narrator.speaks(tag)).or(versions.iter().next())
        });
        narrator.renamed(version.map_or(&self.0, |(_, text)| text).as_str().unwrap_or_default())
    }
}

impl Caption {
    /// Reads a list of captions, and puts them in order of time.
    pub(super) fn read_all(field: &Field, size: usize) -> Result<Vec<Caption>, Problem> {
        let mut captions: Vec<Caption> = Vec::new();
        for item in field.items(limits::CAPTIONS)? {
            let caption = Caption::read(&item, size)?;
            captions.insert(captions.partition_point(|other| other.at <= caption.at), caption);
        }
        Ok(captions)
    }

    fn read(field: &Field, size: usize) -> Result<Caption, Problem> {
        field.only(&[
            "at_ms",
            "after_events",
            "text",
            "highlight",
            "tab",
            "choices",
            "answer",
            "expect",
        ])?;
        let mut caption = Caption {
            at: field.moment()?,
            text: Words::read(&field.require("text")?)?,
            highlight: field.optional("highlight", |nodes| nodes.nodes(size))?.unwrap_or_default(),
            tab: field.optional("tab", Field::text)?,
            choices: Vec::new(),
            answer: None,
            expect: field.get("expect").map(|expect| expect.value.clone()),
        };
        if field.get("choices").or(field.get("answer")).is_some() {
            for choice in field.require("choices")?.items(limits::CHOICES)? {
                caption.choices.push(Words::read(&choice)?);
            }
            caption.answer = Some(field.require("answer")?.count(1, caption.choices.len() as u32)?);
        }
        Ok(caption)
    }

    pub(super) fn to_json(&self) -> Value {
        let choices = self
            .answer
            .map(|_| self.choices.iter().map(|choice| choice.0.clone()).collect::<Value>());
        json::object([
            ("at_ms", time::to_json(self.at.time)),
            ("after_events", self.at.after_events.into()),
            ("text", self.text.0.clone()),
            ("highlight", (!self.highlight.is_empty()).then(|| self.highlight.to_json()).into()),
            ("tab", self.tab.clone().into()),
            ("choices", choices.into()),
            ("answer", self.answer.into()),
            ("expect", self.expect.clone().into()),
        ])
    }

    pub(super) fn view(&self, narrator: Narrator) -> CaptionView {
        CaptionView {
            at_ms: time::to_ms(self.at.time),
            after_events: self.at.after_events,
            text: self.text.say(narrator),
            highlight: self.highlight.iter().collect(),
            tab: self.tab.clone(),
            choices: self.choices.iter().map(|choice| choice.say(narrator)).collect(),
            answer: self.answer,
        }
    }
}
