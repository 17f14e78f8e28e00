//! Finds the build tools, and fetches the missing ones into a cache that all checkouts share.

use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::shell::{Result, Run, command, find, say};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// Later versions need a newer Rust than the project does.
const TRUNK_VERSION: &str = "0.21.14";
const OLDEST_NODE: u32 = 20;

/// A Rust program that is needed at one exact version.
struct Tool<'a> {
    program: &'a str,
    package: &'a str,
    version: &'a str,
    on_conda_forge: bool,
    /// A crate of ours that does the program's job, and compiles sooner than its package.
    stand_in: Option<&'a str>,
}

impl Tool<'_> {
    fn is_at(&self, path: &Path) -> bool {
        let banner = Command::new(path).arg("--version").read();
        banner.is_some_and(|banner| banner.split_whitespace().nth(1) == Some(self.version))
    }

    /// Takes the copy on `PATH`, else the cached one, else a prebuilt one, else compiles it.
    fn ensure(&self) -> Result<PathBuf> {
        let Self { program, package, version, .. } = self;
        let prefix = user_cache()?.join("hustings").join(format!("{program}-{version}"));
        let cached = prefix.join("bin").join(format!("{program}{EXE_SUFFIX}"));
        let mut candidates = find(program).into_iter().chain([cached.clone()]);
        if let Some(path) = candidates.find(|path| self.is_at(path)) {
            return Ok(path);
        }

        for mut installer in self.prebuilt_installers(&prefix) {
            say(&format!("Fetching {program} {version} into {}", prefix.display()));
            match installer.run() {
                Ok(()) if self.is_at(&cached) => return Ok(cached),
                Ok(()) => say(&format!("That build of {program} does not run here")),
                Err(error) => say(&error.to_string()),
            }
        }

        say(&format!("Compiling {program} {version} into {}, once", prefix.display()));
        let source = match self.stand_in {
            Some(folder) => format!("--path {folder} --target-dir target/{program}"),
            None => format!("{package} --version {version} --bin {program}"),
        };
        command(&format!("cargo install {source} --locked --force --root"))
            .arg(&prefix)
            // Optimising these tools takes longer than it saves.
            .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")
            .env("CARGO_PROFILE_RELEASE_LTO", "false")
            .env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16")
            .run()?;
        Ok(cached)
    }

    fn prebuilt_installers(&self, prefix: &Path) -> Vec<Command> {
        let Self { package, version, .. } = self;
        let mut installers = Vec::new();
        let conda = ["micromamba", "mamba", "conda"].into_iter().find_map(find);
        if let Some(conda) = conda.filter(|_| self.on_conda_forge) {
            let mut create = Command::new(conda);
            create.args("create --yes --quiet --override-channels -c conda-forge -p".split(' '));
            create.arg(prefix).arg(format!("{package}={version}"));
            installers.push(create);
        }
        if find("cargo-binstall").is_some() {
            let mut binstall = command("cargo binstall -y --strategies crate-meta-data --root");
            binstall.arg(prefix).arg(format!("{package}@{version}"));
            installers.push(binstall);
        }
        installers
    }
}

/// The platform's folder for a user's caches.
fn user_cache() -> Result<PathBuf> {
    let setting = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let folder = match env::consts::OS {
        "windows" => setting("LOCALAPPDATA"),
        "macos" => env::home_dir().map(|home| home.join("Library/Caches")),
        _ => setting("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache"))),
    };
    Ok(folder.ok_or("there is no home folder in which to keep the tools")?)
}

pub fn trunk() -> Result<PathBuf> {
    let version = TRUNK_VERSION;
    Tool { program: "trunk", package: "trunk", version, on_conda_forge: true, stand_in: None }
        .ensure()
}

/// The version of the library in `Cargo.lock`, which its commands have to match exactly.
fn wasm_bindgen_version() -> Result<String> {
    let lock = fs::read_to_string("Cargo.lock")?;
    Ok(locked_version(&lock, "wasm-bindgen").ok_or("Cargo.lock has no wasm-bindgen")?.to_owned())
}

fn wasm_bindgen_tool(program: &str, stand_in: Option<&str>) -> Result<PathBuf> {
    let (package, version) = ("wasm-bindgen-cli", &wasm_bindgen_version()?);
    Tool { program, package, version, on_conda_forge: false, stand_in }.ensure()
}

pub fn wasm_test_runner() -> Result<PathBuf> {
    wasm_bindgen_tool("wasm-bindgen-test-runner", None)
}

pub fn wasm_bindgen() -> Result<PathBuf> {
    let (program, version) = ("wasm-bindgen", wasm_bindgen_version()?);
    let path = wasm_bindgen_tool(program, Some("crates/xtask/bindgen"))?;

    // With a copy where Trunk keeps its downloads, plain `trunk serve` needs no change to PATH.
    let downloads = match env::consts::OS {
        "windows" => "trunkrs/trunk/cache",
        "macos" => "dev.trunkrs.trunk",
        _ => "trunk",
    };
    let folder = user_cache()?.join(downloads).join(format!("{program}-{version}"));
    let copy = folder.join(format!("{program}{EXE_SUFFIX}"));
    if !copy.exists() {
        fs::create_dir_all(folder)?;
        fs::copy(&path, copy)?;
    }
    Ok(path)
}

fn locked_version<'a>(lock: &'a str, package: &str) -> Option<&'a str> {
    let name = format!("name = \"{package}\"");
    lock.lines().skip_while(|line| *line != name).nth(1)?.split('"').nth(1)
}

pub fn wasm_target() -> Result {
    let libraries = command(&format!("rustc --print target-libdir --target {WASM_TARGET}")).read();
    if libraries.is_some_and(|folder| Path::new(&folder).exists()) {
        return Ok(());
    }
    say(&format!("Adding Rust's {WASM_TARGET} target"));
    command(&format!("rustup target add {WASM_TARGET}")).run().map_err(|error| {
        format!("{error}\nInstall the {WASM_TARGET} standard library the way you installed Rust.")
            .into()
    })
}

/// Adds `cargo fmt` and `cargo clippy`, which a minimal toolchain lacks.
pub fn rust_linters() -> Result {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if command(&format!("cargo {subcommand} --version")).read().is_none() {
            say(&format!("Adding {component}"));
            command(&format!("rustup component add {component}")).run()?;
        }
    }
    Ok(())
}

/// Installs the npm packages, unless they were installed from this very lock file.
pub fn npm_packages() -> Result {
    let (lock, installed_lock) = (fs::read("package-lock.json")?, "node_modules/.installed-from");
    if fs::read(installed_lock).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    let major = command("node -p parseInt(process.versions.node)").read();
    let recent = major.and_then(|major| major.parse().ok()) >= Some(OLDEST_NODE);
    let npm = find("npm").filter(|_| recent);
    let npm = npm.ok_or(format!("install Node.js {OLDEST_NODE} or later, with npm"))?;
    say("Installing the npm packages");
    Command::new(npm).args(["ci", "--no-audit", "--no-fund"]).run()?;
    Ok(fs::write(installed_lock, lock)?)
}

/// A command line whose program comes from the npm packages.
pub fn npm_program(line: &str) -> Command {
    command(&format!("node node_modules/{line}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_locked_version_is_that_of_the_exact_package() {
        let lock = "name = \"ab\"\r\nversion = \"1.0.0\"\r\nname = \"a\"\r\nversion = \"2.0.1\"";
        assert_eq!(locked_version(lock, "a"), Some("2.0.1"));
        assert_eq!(locked_version(lock, "b"), None);
    }

    #[test]
    fn the_stand_in_has_the_version_of_the_library() {
        let wanted = locked_version(include_str!("../../../Cargo.lock"), "wasm-bindgen").unwrap();
        for package in ["hustings-bindgen", "wasm-bindgen-cli-support"] {
            let lock = include_str!("../bindgen/Cargo.lock");
            assert_eq!(locked_version(lock, package), Some(wanted), "{package}");
        }
    }
}
