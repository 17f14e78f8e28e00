//! `cargo xtask`: sets up, serves, builds, tests and measures Hustings.

mod bench;
mod browser;
mod checks;
mod shell;
mod site;
mod steps;
mod tools;

use std::process::ExitCode;

use shell::Result;
use site::Profile;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  serve [--dev] [--port N]   Serve the page on 127.0.0.1:8080, and rebuild it on each change
  build [--dev]              Leave the static site in dist/
  test [STAGE...]            Run the checks: rust, lint, wasm, browser, size (all by default)
  test quick                 Run the checks that catch most slips, for the edit loop
  bench [NAME...]            Print the figures (all by default)

--dev builds quickly, without optimising or minifying. Missing tools are fetched.";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match dispatch(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(arguments: &[&str]) -> Result {
    std::env::set_current_dir(shell::root())?;
    match arguments {
        [] | ["help"] | [.., "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        ["serve", options @ ..] => {
            let (profile, port) = serve_options(options)?;
            site::serve(profile, port)
        }
        ["build"] => site::build(Profile::Release),
        ["build", "--dev"] => site::build(Profile::Dev),
        ["test", "quick"] => checks::run_quick(),
        ["test", stages @ ..] => checks::run(stages),
        ["bench", names @ ..] => bench::run(names),
        _ => Err(format!("`{}` is not a command\n\n{USAGE}", arguments.join(" ")).into()),
    }
}

fn serve_options(options: &[&str]) -> Result<(Profile, Option<u16>)> {
    let (mut profile, mut port) = (Profile::Release, None);
    let mut words = options.iter().flat_map(|option| option.splitn(2, '='));
    while let Some(word) = words.next() {
        match word {
            "--dev" => profile = Profile::Dev,
            "--port" => {
                let number = words.next().and_then(|number| number.parse().ok());
                port = Some(number.ok_or("--port needs a number up to 65535")?);
            }
            _ => return Err(format!("`serve` has no option `{word}`\n\n{USAGE}").into()),
        }
    }
    Ok((profile, port))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn serve_takes_its_options_in_any_order() {
        assert_eq!(serve_options(&[]).unwrap(), (Profile::Release, None));
        assert_eq!(serve_options(&["--port", "81", "--dev"]).unwrap(), (Profile::Dev, Some(81)));
        assert_eq!(serve_options(&["--dev", "--port=81"]).unwrap(), (Profile::Dev, Some(81)));
    }

    #[test]
    fn serve_refuses_bad_options() {
        for options in [&["--port"][..], &["--port", "65536"], &["--address", "0.0.0.0"]] {
            assert!(serve_options(options).is_err(), "{options:?}");
        }
    }
}
