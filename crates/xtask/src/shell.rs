//! Running other programs.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The checkout, which is also every command's working directory.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask is in crates/xtask")
}

/// Where Cargo builds.
pub fn target_dir() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Announces a step.
pub fn say(step: &str) {
    eprintln!("==> {step}");
}

/// A command from words that hold no spaces. Add paths with `arg`.
pub fn command(line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().expect("a command names its program"));
    command.args(words);
    command
}

/// Finds a program on `PATH`.
pub fn find(program: &str) -> Option<PathBuf> {
    let extensions: &[&str] = if cfg!(windows) { &["exe", "cmd", "bat"] } else { &[""] };
    env::split_paths(&env::var_os("PATH")?)
        .flat_map(|dir| extensions.iter().map(move |end| dir.join(program).with_extension(end)))
        .find(|path| path.is_file())
}

pub trait Run {
    /// Runs to the end on our own terminal. Failure is an error that quotes the command.
    fn run(&mut self) -> Result;
    /// What the command prints, if it succeeds.
    fn read(&mut self) -> Option<String>;
    /// Puts the folder of `program` first on the command's `PATH`.
    fn with_tool(&mut self, program: &Path) -> Result<&mut Self>;
}

impl Run for Command {
    fn run(&mut self) -> Result {
        let words = [self.get_program()].into_iter().chain(self.get_args());
        let line = words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ");
        match self.status() {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(format!("`{line}` failed ({status})").into()),
            Err(error) => Err(format!("`{line}` could not start: {error}").into()),
        }
    }

    fn read(&mut self) -> Option<String> {
        let output = self.stderr(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    fn with_tool(&mut self, program: &Path) -> Result<&mut Self> {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let folder = program.parent().map(Path::to_path_buf);
        let path = env::join_paths(folder.into_iter().chain(env::split_paths(&inherited)))?;
        Ok(self.env("PATH", path))
    }
}
