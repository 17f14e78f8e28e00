//! `cargo xtask test`: every check, in stages that can also run alone.

use std::sync::OnceLock;
use std::thread;
use std::time::Instant;

use crate::browser;
use crate::shell::{Result, Run, command, say};
use crate::site::{self, Profile};
use crate::steps::{all, choose};
use crate::tools::{self, WASM_TARGET, npm_program};

type Stage = (&'static str, fn(&Site) -> Result);

const STAGES: &[Stage] =
    &[("rust", rust), ("lint", lint), ("wasm", wasm), ("browser", page), ("size", size)];

const QUICK_STAGES: &[Stage] = &[("rust", quick_rust), ("lint", lint_sources), ("browser", smoke)];

/// The Rust tests that generate their own cases, or hunt and search at length.
const SLOW_TESTS: &[&str] =
    &["properties::", "fuzz::", "advice::", "sentences::", "hunt::", "starters::"];

/// The same selection for building and testing, so that Cargo compiles it once.
const EVERYTHING: &str = "--locked --workspace --all-features";

/// The site in `dist/`, which the stages of one run share.
struct Site {
    profile: Profile,
    outcome: OnceLock<std::result::Result<(), String>>,
}

impl Site {
    /// Builds it, the first time.
    fn built(&self) -> Result {
        let build = || site::build(self.profile).map_err(|error| error.to_string());
        Ok(self.outcome.get_or_init(build).clone()?)
    }
}

/// Runs the named stages, or all.
pub fn run(names: &[&str]) -> Result {
    let stages = choose(STAGES.to_vec(), names, |stage| stage.0)?;
    let needs_release = stages.iter().any(|(name, _)| ["browser", "size"].contains(name));
    run_stages(&stages, if needs_release { Profile::Release } else { Profile::Dev })
}

/// The checks that catch most slips soonest.
pub fn run_quick() -> Result {
    run_stages(QUICK_STAGES, Profile::Dev)
}

/// A failed stage does not hide the later ones' results.
fn run_stages(stages: &[Stage], profile: Profile) -> Result {
    let site = Site { profile, outcome: OnceLock::new() };
    let mut outcomes = Vec::new();
    for &(name, stage) in stages {
        say(&format!("Checking: {name}"));
        let start = Instant::now();
        let outcome = thread::scope(|scope| {
            // Linking the wasm and running Rust's tests each leave cores idle, which the other can use.
            if name == "rust" && stages.iter().any(|(name, _)| *name == "browser") {
                scope.spawn(|| site.built());
            }
            stage(&site)
        });
        outcomes.push((name, outcome, start.elapsed().as_secs()));
    }

    say("Summary");
    for (name, outcome, seconds) in &outcomes {
        match outcome {
            Ok(()) => eprintln!("{name:<8}{seconds:>4} s  passed"),
            Err(error) => eprintln!("{name:<8}{seconds:>4} s  FAILED: {error}"),
        }
    }
    match outcomes.iter().filter(|(_, outcome, _)| outcome.is_err()).count() {
        0 => Ok(()),
        failed => Err(format!("{failed} of {} stages failed", outcomes.len()).into()),
    }
}

fn lint(site: &Site) -> Result {
    all([lint_sources(site), lint_rust()].into_iter())
}

/// The linters that compile no Rust.
fn lint_sources(site: &Site) -> Result {
    tools::rust_linters()?;
    // The build writes the wasm's type declarations, which tsc reads.
    site.built()?;
    let linters = [
        command("cargo fmt --all --check"),
        command("rustfmt --edition 2024 --check benches/raft-rs/src/main.rs"),
        command("rustfmt --edition 2024 --check benches/stateright/src/main.rs"),
        command("cargo fmt --manifest-path examples/raft-rs/Cargo.toml --check"),
        command("cargo fmt --manifest-path crates/xtask/bindgen/Cargo.toml --check"),
        npm_program("@biomejs/biome/bin/biome check --error-on-warnings"),
        npm_program("typescript/bin/tsc --project tsconfig.json"),
        npm_program("typescript/bin/tsc --project crates/xtask/site/tsconfig.json"),
        npm_program("typescript/bin/tsc --project crates/script/src/prelude/tsconfig.json"),
    ];
    all(linters.into_iter().map(|mut linter| linter.run()))
}

fn lint_rust() -> Result {
    let clippy = |selection: &str| {
        command(&format!("cargo clippy {selection} --all-targets -- --deny warnings"))
    };
    let mut documentation = command(&format!("cargo doc {EVERYTHING} --no-deps"));
    documentation.env("RUSTDOCFLAGS", "--deny warnings");
    let linters = [
        documentation,
        clippy(EVERYTHING),
        clippy("--locked --manifest-path benches/stateright/Cargo.toml --target-dir target"),
        clippy(&format!(
            "--locked -p hustings-wasm -p hustings-first -p hustings-worker -p hustings-logs-wasm --target {WASM_TARGET}"
        )),
    ];
    all(linters.into_iter().map(|mut linter| linter.run()))
}

fn build_programs() -> Result {
    command(&format!("cargo build {EVERYTHING} --bins --tests")).run()
}

fn rust(_: &Site) -> Result {
    build_programs()?;
    command(&format!("cargo test {EVERYTHING} --no-fail-fast")).run()
}

fn quick_rust(_: &Site) -> Result {
    build_programs()?;
    let skips = SLOW_TESTS.iter().flat_map(|name| ["--skip", name]);
    command(&format!("cargo test {EVERYTHING} --quiet --lib --test suite --")).args(skips).run()
}

fn wasm(_: &Site) -> Result {
    tools::npm_packages()?;
    tools::wasm_target()?;
    let driver = browser::web_driver()?;
    command(&format!("cargo test --locked --package hustings-wasm --target {WASM_TARGET}"))
        .with_tool(&tools::wasm_test_runner()?)?
        .env("CHROMEDRIVER", driver.program)
        .env("WASM_BINDGEN_TEST_WEBDRIVER_JSON", driver.capabilities_file)
        .env("WASM_BINDGEN_USE_BROWSER", "1")
        .env("WASM_BINDGEN_TEST_TIMEOUT", "120")
        .run()
}

fn page(site: &Site) -> Result {
    // The page's runs are compared with the native command's.
    build_programs()?;
    browser::firefox()?;
    playwright(site, "--project=page")
}

fn smoke(site: &Site) -> Result {
    playwright(site, "--project=page browser/page.spec.js")
}

fn size(site: &Site) -> Result {
    playwright(site, "--project=size")
}

fn playwright(site: &Site, selection: &str) -> Result {
    site.built()?;
    browser::chromium()?;
    npm_program(&format!("@playwright/test/cli.js test --forbid-only {selection}")).run()
}
