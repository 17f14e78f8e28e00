//! The `wasm-bindgen` command, as far as Trunk uses it. The full one comes with a test runner and a
//! web server, and takes several times as long to compile.

use std::error::Error;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let mut bindgen = Bindgen::new();
    bindgen.typescript(true).omit_default_module_path(false);
    let mut folder = None;
    for argument in std::env::args().skip(1) {
        match argument.split_once('=').unwrap_or((&argument, "")) {
            ("--version", _) => {
                println!("wasm-bindgen {}", env!("CARGO_PKG_VERSION"));
                return Ok(());
            }
            ("--target", "web") => _ = bindgen.web(true)?,
            ("--out-name", name) => _ = bindgen.out_name(name),
            ("--out-dir", path) => folder = Some(path.to_owned()),
            _ if argument.starts_with('-') => Err(format!("{argument} needs wasm-bindgen-cli"))?,
            _ => _ = bindgen.input_path(&argument),
        }
    }
    Ok(bindgen.generate(folder.ok_or("--out-dir is missing")?)?)
}
