//! Finds Chromium, its driver and Firefox, or installs them through the system's package manager.

use std::path::PathBuf;
use std::{env, fs};

use crate::shell::{Result, Run, command, find, say, target_dir};

/// For each system package manager, the commands that install something.
type Installers = &'static [(&'static str, &'static [&'static str])];

/// The browser, its driver and CJK fonts.
const CHROMIUM: Installers = &[
    (
        "apt-get",
        &[
            "apt-get update",
            "apt-get install -y chromium chromium-headless-shell chromium-driver fonts-noto-cjk",
        ],
    ),
    ("dnf", &["dnf install -y chromium chromedriver google-noto-sans-cjk-fonts"]),
    ("pacman", &["pacman -S --needed --noconfirm chromium noto-fonts-cjk"]),
    ("apk", &["apk add chromium chromium-chromedriver font-noto-cjk"]),
    ("brew", &["brew install --cask google-chrome chromedriver"]),
];

const FIREFOX: Installers = &[
    ("apt-get", &["apt-get update", "apt-get install -y firefox-esr"]),
    ("dnf", &["dnf install -y firefox"]),
    ("pacman", &["pacman -S --needed --noconfirm firefox"]),
    ("apk", &["apk add firefox-esr"]),
    ("brew", &["brew install --cask firefox"]),
];

/// What `wasm-bindgen-test-runner` needs in order to start the browser.
pub struct WebDriver {
    pub program: PathBuf,
    pub capabilities_file: PathBuf,
}

pub fn chromium() -> Result {
    ensure("Chromium", "HUSTINGS_CHROMIUM", CHROMIUM, capabilities).map(drop)
}

pub fn firefox() -> Result {
    let look = || command("node tests/browser/support/firefox.js").read();
    ensure("Firefox", "HUSTINGS_FIREFOX", FIREFOX, look).map(drop)
}

pub fn web_driver() -> Result<WebDriver> {
    let capabilities = ensure("Chromium", "HUSTINGS_CHROMIUM", CHROMIUM, capabilities)?;
    let capabilities_file = target_dir().join("webdriver.json");
    fs::write(&capabilities_file, capabilities)?;
    let program =
        ensure("ChromeDriver", "CHROMEDRIVER", CHROMIUM, || match env::var_os("CHROMEDRIVER") {
            Some(path) => Some(PathBuf::from(path)).filter(|path| path.is_file()),
            None => find("chromedriver"),
        })?;
    Ok(WebDriver { program, capabilities_file })
}

/// Asks the browser tests' own code, so that every test starts the same Chromium the same way.
fn capabilities() -> Option<String> {
    command("node tests/browser/support/capabilities.js").read()
}

fn ensure<T>(
    name: &str,
    setting: &str,
    installers: Installers,
    look: impl Fn() -> Option<T>,
) -> Result<T> {
    if let Some(found) = look() {
        return Ok(found);
    }
    if let Some(path) = env::var_os(setting) {
        return Err(format!("{setting} is {}, which is not a file", path.display()).into());
    }
    let missing = format!("{name} was not found. If it is installed, set {setting} to its path.");
    let Some((manager, steps)) = installers.iter().find(|(manager, _)| find(manager).is_some())
    else {
        return Err(missing.into());
    };

    let is_root = command("id -u").read().is_some_and(|id| id == "0");
    let sudo = if is_root || *manager == "brew" { "" } else { "sudo " };
    let steps: Vec<String> = steps.iter().map(|step| format!("{sudo}{step}")).collect();
    // Never prompt for a password: the user may rather type the command.
    if !sudo.is_empty() && command("sudo -n true").read().is_none() {
        return Err(format!("{missing} To install it:\n\n    {}", steps.join(" && ")).into());
    }
    for step in &steps {
        say(&format!("Installing {name}: {step}"));
        command(step).env("DEBIAN_FRONTEND", "noninteractive").run()?;
    }
    Ok(look().ok_or(missing)?)
}
