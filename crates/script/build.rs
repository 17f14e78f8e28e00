//! Finds the script that a scenario starts with.

fn main() -> std::io::Result<()> {
    // A package holds a copy of what `starter.js` links to. A checkout on Windows may have the link's target as its text.
    let text = std::fs::read_to_string("starter.js")?;
    let path = if text.starts_with("../") { &text } else { "starter.js" };
    println!("cargo::rerun-if-changed=starter.js");
    println!("cargo::rustc-env=STARTER=../{path}");
    Ok(())
}
