//! `cargo xtask test`: every check, in stages that can also run alone.

use std::time::Instant;

use crate::browser;
use crate::shell::{Result, Run, command, say};
use crate::site::{self, Profile};
use crate::steps::{all, choose};
use crate::tools::{self, WASM_TARGET, npm_program};

type Stage = (&'static str, fn(&mut Builds) -> Result);

const STAGES: &[Stage] =
    &[("lint", lint), ("rust", rust), ("wasm", wasm), ("browser", page), ("size", size)];

/// The same selection for building and testing, so that Cargo compiles it once.
const EVERYTHING: &str = "--locked --workspace --all-features";

/// What the stages of one run share.
struct Builds {
    site_profile: Profile,
    has_site: bool,
    has_command: bool,
}

impl Builds {
    fn site(&mut self) -> Result {
        if !self.has_site {
            site::build(self.site_profile)?;
            self.has_site = true;
        }
        Ok(())
    }
}

/// Runs the named stages, or all. A failed stage does not hide the later ones' results.
pub fn run(names: &[&str]) -> Result {
    let stages = choose(STAGES.to_vec(), names, |stage| stage.0)?;
    let needs_release = stages.iter().any(|(name, _)| ["browser", "size"].contains(name));
    let site_profile = if needs_release { Profile::Release } else { Profile::Dev };
    let mut builds = Builds { site_profile, has_site: false, has_command: false };

    let mut outcomes = Vec::new();
    for (name, stage) in stages {
        say(&format!("Checking: {name}"));
        let start = Instant::now();
        outcomes.push((name, stage(&mut builds), start.elapsed().as_secs()));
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

fn lint(builds: &mut Builds) -> Result {
    tools::rust_linters()?;
    // The build writes the wasm's type declarations, which tsc reads.
    builds.site()?;
    let clippy = |selection: &str| {
        command(&format!("cargo clippy {selection} --all-targets -- --deny warnings"))
    };
    let mut documentation = command(&format!("cargo doc {EVERYTHING} --no-deps"));
    documentation.env("RUSTDOCFLAGS", "--deny warnings");
    let linters = [
        command("cargo fmt --all --check"),
        command("rustfmt --edition 2024 --check benches/raft-rs/src/main.rs"),
        command("rustfmt --edition 2024 --check benches/stateright/src/main.rs"),
        command("cargo fmt --manifest-path examples/raft-rs/Cargo.toml --check"),
        command("cargo fmt --manifest-path crates/xtask/bindgen/Cargo.toml --check"),
        documentation,
        npm_program("@biomejs/biome/bin/biome check --error-on-warnings"),
        npm_program("typescript/bin/tsc --project tsconfig.json"),
        npm_program("typescript/bin/tsc --project crates/xtask/site/tsconfig.json"),
        npm_program("typescript/bin/tsc --project crates/script/src/prelude/tsconfig.json"),
        clippy(EVERYTHING),
        clippy(&format!(
            "--locked -p hustings-wasm -p hustings-first -p hustings-worker -p hustings-logs-wasm --target {WASM_TARGET}"
        )),
    ];
    all(linters.into_iter().map(|mut linter| linter.run()))
}

fn rust(builds: &mut Builds) -> Result {
    command(&format!("cargo build {EVERYTHING} --bins --tests")).run()?;
    builds.has_command = true;
    command(&format!("cargo test {EVERYTHING} --no-fail-fast")).run()
}

fn wasm(_: &mut Builds) -> Result {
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

fn page(builds: &mut Builds) -> Result {
    // The page's runs are compared with the native command's.
    if !builds.has_command {
        command("cargo build --locked --package hustings").run()?;
    }
    browser::firefox()?;
    playwright(builds, "page")
}

fn size(builds: &mut Builds) -> Result {
    playwright(builds, "size")
}

fn playwright(builds: &mut Builds, project: &str) -> Result {
    builds.site()?;
    browser::chromium()?;
    npm_program(&format!("@playwright/test/cli.js test --forbid-only --project {project}")).run()
}
