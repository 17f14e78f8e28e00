//! Marks a student's script in a child process, so that a crash or a hang spoils only its row.

use crate::output::{Failure, Outcome, Output};
use hustings_core::exercise::{Mark, Marker};
use hustings_core::text::{Narrator, phrase};
use hustings_core::{Problem, registry};
use serde_json::Value;
use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;

/// Marks one answer as [`Marker::mark`] does, but gives no replay.
pub fn mark(marker: &Marker, answer: &str, language: &str) -> Mark {
    let problem = match ask_child(marker, answer, language) {
        Ok(Some(reply)) => match serde_json::from_str(&reply) {
            Ok((solved, why)) => return Mark { solved, actions: 0, why, replay: None },
            Err(_) => phrase!("marking.crashed"),
        },
        Ok(None) => phrase!("marking.too_slow", seconds = marker.most_seconds()),
        Err(error) => phrase!("marking.no_process", cause = error.to_string()),
    };
    Mark::refused(&problem.into(), Narrator::for_language(language))
}

/// What the child printed, unless it ran out of time.
fn ask_child(marker: &Marker, answer: &str, language: &str) -> io::Result<Option<String>> {
    let mut child = Command::new(std::env::current_exe()?)
        .args(["grade-one", "--lang", language])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let request = serde_json::to_vec(&(marker.set_up().to_json(), answer))?;
    let pipes = child.stdin.take().zip(child.stdout.take());
    let (mut stdin, mut stdout) = pipes.expect("both are piped");
    let (sender, replies) = mpsc::channel();
    thread::spawn(move || {
        // A child that has died gives no reply, which says all that these errors would.
        let mut reply = String::new();
        _ = stdin.write_all(&request);
        drop(stdin);
        _ = stdout.read_to_string(&mut reply);
        _ = sender.send(reply);
    });
    let reply = replies.recv_timeout(std::time::Duration::from_secs(marker.most_seconds().into()));
    child.kill()?;
    child.wait()?;
    Ok(reply.ok())
}

/// The child's side: it reads an exercise and an answer, and prints the verdict.
pub fn serve(output: &mut Output) -> Result<Outcome, Failure> {
    let (exercise, answer): (Value, String) = serde_json::from_reader(io::stdin().lock())
        .map_err(|_| Problem::from(phrase!("marking.no_exercise")))?;
    let Mark { solved, why, .. } =
        Marker::new(&registry().read(&exercise)?)?.mark(&answer, output.narrator);
    output.line(&serde_json::json!([solved, why]).to_string())?;
    Ok(Outcome::Fine)
}
