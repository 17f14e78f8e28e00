//! `hustings export`.

use crate::input::{self, Source};
use crate::link::{page, pinned_address};
use crate::output::{Failure, Outcome, Output};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use hustings_core::export::Excerpt;
use hustings_core::text::Phrase;
use hustings_core::time::{Micros, Moment, to_ms};
use hustings_core::{Format, Link, Problem, write_export};
use std::fs;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Export {
    #[command(flatten)]
    pub source: Source,
    /// What to write: svg is the diagram, and logs an SVG of the logs, ballot boxes or acceptors at the end.
    /// html is the page in one file. chrome is for work stealing, and mermaid and shiviz are for the others
    #[arg(long, ignore_case = true, value_parser = formats())]
    format: Product,
    /// The folder of the built site, from which html takes the page
    #[arg(long, value_name = "FOLDER", default_value = "dist")]
    site: PathBuf,
    /// Start at this time
    #[arg(long, value_name = "MS", default_value = "0", value_parser = input::milliseconds)]
    from: Micros,
    /// Stop at this time, instead of at a link's playhead or the scenario's end
    #[arg(long, value_name = "MS", value_parser = input::milliseconds)]
    until: Option<Micros>,
    /// Show heartbeats in mermaid and svg; the other formats always hold them
    #[arg(long)]
    heartbeats: bool,
    /// Space an svg's events by time instead of evenly
    #[arg(long)]
    by_time: bool,
    /// Give an svg the dark theme's colours
    #[arg(long)]
    dark: bool,
}

#[derive(Clone, Copy)]
enum Product {
    Text(Format),
    Page,
}

fn formats() -> impl TypedValueParser<Value = Product> {
    let names = Format::ALL.map(|(name, _)| name).into_iter().chain(["html"]);
    PossibleValuesParser::new(names).map(|given| {
        let named = Format::ALL.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        named.map_or(Product::Page, |it| Product::Text(it.1))
    })
}

impl Export {
    pub fn execute(&self, output: &mut Output) -> Result<Outcome, Failure> {
        let link = self.source.read(output.narrator)?;
        match self.format {
            Product::Text(format) => self.write_text(format, link, output),
            Product::Page => self.write_page(link, output),
        }
    }

    fn write_page(&self, link: Link, output: &mut Output) -> Result<Outcome, Failure> {
        const PLACE: &str = "{{link}}";
        let path = self.site.join("standalone.html");
        let missing = || Phrase::new("cli.no_site").with("name", path.display().to_string());
        let template = fs::read_to_string(&path).ok().filter(|it| it.contains(PLACE));
        let template = template.ok_or_else(|| Problem::from(missing()))?;
        // With no `<`, the address cannot end its block.
        let address = pinned_address(page(), link)?.replace('<', "%3C");
        output.exported(&template.replacen(PLACE, &address, 1))?;
        Ok(Outcome::Fine)
    }

    fn write_text(
        &self,
        format: Format,
        mut link: Link,
        output: &mut Output,
    ) -> Result<Outcome, Failure> {
        // A reader who took a lesson over set its captions aside, as they may not be true of this run.
        if link.extras.get("lesson").is_some_and(|lesson| lesson.get("original").is_some()) {
            link.scenario.captions.clear();
        }
        let Export { heartbeats, by_time, dark, .. } = *self;
        let Moment { time, after_events } = self.until.map_or(link.moment(), Moment::from);
        let (from_ms, until_ms) = (to_ms(self.from), to_ms(time));
        let excerpt = Excerpt { from_ms, until_ms, after_events, heartbeats, by_time, dark };
        let (narrator, mut written) = (output.narrator, Ok(()));
        let ending = write_export(&link.scenario, format, &excerpt, narrator, &mut |text| {
            written = output.exported(text);
            written.is_ok()
        })?;
        written?;
        match ending.limit {
            Some(limit) => Err(Problem::from(limit.phrase()).into()),
            None if ending.is_violated => Ok(Outcome::Violated),
            None => Ok(Outcome::Fine),
        }
    }
}
