//! `hustings link`, and the addresses that other commands print.

use crate::input::Source;
use crate::output::{Failure, Outcome, Output};
use hustings_core::{Link, Problem};
use std::env;
use std::sync::LazyLock;

/// Where `cargo xtask serve` puts the page.
const LOCAL_PAGE: &str = "http://127.0.0.1:8080/";

/// The page's address: `HUSTINGS_BASE`, or else the local one.
pub fn page() -> &'static str {
    static PAGE: LazyLock<String> =
        LazyLock::new(|| match env::var("HUSTINGS_BASE").unwrap_or_default().trim() {
            "" => LOCAL_PAGE.to_owned(),
            address if address.contains("://") => address.to_owned(),
            address => format!("https://{address}"),
        });
    &PAGE
}

pub fn print(source: &Source, base: &str, output: &mut Output) -> Result<Outcome, Failure> {
    let link = source.read(output.narrator)?;
    output.line(&pinned_address(base, link.clone())?)?;
    crate::script::check_run(&link.scenario)?;
    Ok(Outcome::Fine)
}

/// An address that also holds the run's digest, by which the page checks that it replays.
pub fn pinned_address(base: &str, mut link: Link) -> Result<String, Problem> {
    link.digest = link.digest.take().or_else(|| Some(link.scenario.digest_at(link.moment())));
    address(base, &link)
}

pub fn address(base: &str, link: &Link) -> Result<String, Problem> {
    let page = base.split('#').next().unwrap_or_default();
    Ok(format!("{page}{}", link.fragment()?))
}
