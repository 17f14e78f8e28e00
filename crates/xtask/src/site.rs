//! Builds and serves the page. Trunk compiles the wasm, and its hook `site/finish.js` does the rest.

use std::process::Command;
use std::{env, thread};

use crate::shell::{Result, Run, command, say};
use crate::tools::{self, WASM_TARGET};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Profile {
    Dev,
    Release,
}

pub fn build(profile: Profile) -> Result {
    with_workers_built(profile, || {
        let mut trunk = trunk("build", profile)?;
        say("Building the site in dist/");
        trunk.run()
    })
}

pub fn serve(profile: Profile, port: Option<u16>) -> Result {
    with_workers_built(profile, || {
        let mut trunk = trunk("serve", profile)?;
        say("Building the page, then serving it until Ctrl-C");
        trunk.args(port.map(|port| format!("--port={port}"))).run()
    })
}

/// Trunk would link the two slowest wasm files one after the other, on one core. This links them side
/// by side, and Trunk finds them done. Trunk reports any error, so the result here is not needed.
fn with_workers_built(profile: Profile, run_trunk: impl FnOnce() -> Result) -> Result {
    tools::wasm_target()?;
    let mut cargo = command("cargo build --release -p hustings-worker -p hustings-logs-wasm");
    cargo.args(["--target", WASM_TARGET]).env("CARGO_ENCODED_RUSTFLAGS", flags_that_hide_paths());
    thread::scope(|scope| {
        if profile == Profile::Release {
            scope.spawn(|| cargo.read());
        }
        run_trunk()
    })
}

fn trunk(subcommand: &str, profile: Profile) -> Result<Command> {
    // One of these compiles while the others download.
    let (bindgen, trunk) = thread::scope(|scope| {
        let bindgen = scope.spawn(tools::wasm_bindgen);
        let trunk = tools::npm_packages().and_then(|()| tools::trunk());
        (bindgen.join().expect("finding a tool does not panic"), trunk)
    });
    let mut trunk = Command::new(trunk?);
    trunk.with_tool(&bindgen?)?;
    trunk.args([subcommand, "--skip-version-check"]);
    if profile == Profile::Release {
        trunk.arg("--release").env("CARGO_ENCODED_RUSTFLAGS", flags_that_hide_paths());
    }
    // Its backtraces would only bury the compiler's errors.
    trunk.env("RUST_LIB_BACKTRACE", "0");
    // Trunk reads this variable as a flag, and refuses the customary value 1.
    if env::var_os("NO_COLOR").is_some() {
        trunk.env("NO_COLOR", "true");
    }
    Ok(trunk)
}

/// Panics name their source files, and a dependency's lie in the builder's own folders.
fn flags_that_hide_paths() -> String {
    let given = env::var("RUSTFLAGS").unwrap_or_default();
    let mut flags: Vec<String> = given.split_whitespace().map(str::to_owned).collect();
    for (variable, name) in [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")] {
        let usual = || env::home_dir().map(|home| home.join(name));
        let folder = env::var_os(variable).map(Into::into).or_else(usual);
        flags.extend(folder.map(|it| format!("--remap-path-prefix={}={name}", it.display())));
    }
    // Cargo's own separator, so that a path may hold spaces.
    flags.join("\x1f")
}
