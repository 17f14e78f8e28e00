//! Imports point one way: between crates, and between the top-level modules of each.

use proc_macro2::{TokenStream, TokenTree};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, process::Command};

/// Each crate, and those of ours that it may depend on.
const ALLOWED: &[(&str, &str)] = &[
    ("protocol", ""),
    ("algorithms", "protocol"),
    ("text", "protocol"),
    ("sim", "protocol text"),
    ("search", "protocol text sim"),
    ("present", "protocol text sim"),
    ("stealing", "protocol text sim present"),
    ("script", "protocol text sim"),
    ("core", "protocol algorithms text sim search present stealing script"),
    ("logs", "protocol text sim present"),
    ("hustings", "core logs"),
    ("wasm", "core"),
    ("first", "algorithms core"),
    ("worker", "core"),
    ("logs-wasm", "core logs"),
    ("election", "core"),
    ("xtask", ""),
];

/// All else that algorithms may use, which keeps JSON out. `ts-rs` serves only the page's build.
const ALLOWED_TO_ALGORITHMS: &[&str] = &["serde", "ts-rs"];

fn packages() -> Vec<Value> {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    metadata["packages"].as_array().unwrap().clone()
}

fn name(package: &Value) -> &str {
    package["name"].as_str().unwrap().trim_start_matches("hustings-")
}

#[test]
fn crates_depend_only_on_those_below() {
    for package in &packages() {
        let user = name(package);
        let (_, ours) = ALLOWED.iter().find(|(it, _)| *it == user).expect("every crate has a row");
        let dependencies = package["dependencies"].as_array().unwrap();
        for dependency in dependencies.iter().filter(|it| it["kind"] != "dev") {
            let used = name(dependency);
            let is_allowed = match (dependency.get("path"), user) {
                (Some(_), _) => ours.split(' ').any(|it| it == used),
                (None, "protocol" | "algorithms") => ALLOWED_TO_ALGORITHMS.contains(&used),
                (None, _) => true,
            };
            assert!(is_allowed, "{user} may not depend on {used}");
        }
    }
}

const ITEMS: &[&str] = &["struct", "enum", "trait", "type", "fn", "const", "static", "mod"];

/// What one crate's source says of its top-level modules.
#[derive(Default)]
struct Imports {
    /// Each name at the crate's root that belongs to a module: its own, a re-export or a macro.
    owners: BTreeMap<String, String>,
    /// Each module, and an item in it that a `*` could re-export.
    items: Vec<(String, String)>,
    /// Each module, and a name at the root that it uses.
    uses: BTreeSet<(String, String)>,
}

/// The paths of a `use` tree or of an expression, each followed by its `as` name if it has one.
fn paths(tokens: &[TokenTree]) -> Vec<Vec<String>> {
    let (head, rest) = match tokens {
        [] => return Vec::new(),
        [TokenTree::Group(group), ..] => {
            let inner = Vec::from_iter(group.stream());
            return inner.split(|it| it.to_string() == ",").flat_map(paths).collect();
        }
        [head, rest @ ..] => (head.to_string(), rest),
    };
    let tails = match rest {
        [a, b, tail @ ..] if format!("{a}{b}") == "::" => paths(tail),
        [word, alias, ..] if word.to_string() == "as" => vec![vec![alias.to_string()]],
        _ => vec![Vec::new()],
    };
    tails.into_iter().map(|tail| [vec![head.clone()], tail].concat()).collect()
}

/// The name at the crate's root that a path goes through, seen from a module.
fn root_name(module: &[String], path: &[String]) -> Option<String> {
    match path.first()?.as_str() {
        "crate" => root_name(&[], &path[1..]),
        "self" => root_name(module, &path[1..]),
        "super" => root_name(module.split_last()?.1, &path[1..]),
        _ => module.iter().chain(path).next().cloned(),
    }
}

impl Imports {
    fn read(&mut self, module: &[String], stream: TokenStream) {
        let tokens = Vec::from_iter(stream);
        let word = |place: usize| tokens.get(place).map(|it| it.to_string()).unwrap_or_default();
        self.owners.extend(module.first().map(|top| (top.clone(), top.clone())));
        for (place, token) in tokens.iter().enumerate() {
            match (token, module.first()) {
                (TokenTree::Group(group), _) => {
                    let inline = (word(place.wrapping_sub(2)) == "mod").then(|| word(place - 1));
                    self.read(&[module, inline.as_slice()].concat(), group.stream());
                }
                (TokenTree::Ident(it), None) if it == "use" => {
                    for path in paths(&tokens[place + 1..]) {
                        let (name, owner) = (path.last().unwrap(), root_name(&[], &path).unwrap());
                        let all = self.items.iter().filter(|it| name == "*" && it.0 == owner);
                        for name in all.map(|it| &it.1).chain([name]) {
                            self.owners.entry(name.clone()).or_insert(owner.clone());
                        }
                    }
                }
                (TokenTree::Ident(it), Some(top)) if it == "macro_rules" => {
                    self.owners.entry(word(place + 2)).or_insert(top.clone());
                }
                (TokenTree::Ident(it), Some(top)) if it == "crate" || it == "super" => {
                    let paths = paths(&tokens[place..]);
                    let names = paths.iter().filter_map(|path| root_name(module, path));
                    self.uses.extend(names.map(|name| (top.clone(), name)));
                }
                (TokenTree::Ident(it), Some(top)) if ITEMS.iter().any(|item| it == item) => {
                    self.items.push((top.clone(), word(place + 1)));
                }
                _ => {}
            }
        }
    }
}

/// The imports that are caught up in circles, given each file's path under `src` and its text.
fn circles(files: &[(impl AsRef<Path>, impl AsRef<str>)]) -> Vec<String> {
    let mut modules = Vec::from_iter(files.iter().map(|(path, text)| {
        let path = path.as_ref().with_extension("");
        let parts = path.iter().map(|part| part.display().to_string());
        (Vec::from_iter(parts.filter(|it| !["lib", "main", "mod"].contains(&&**it))), text)
    }));
    // The root comes last, when the modules are known.
    modules.sort_by_key(|(module, _)| module.is_empty());
    let mut imports = Imports::default();
    for (module, text) in modules {
        imports.read(&module, text.as_ref().parse().unwrap());
    }
    let mut edges = BTreeSet::new();
    for (user, used) in &imports.uses {
        let owners = imports.owners.iter().filter(|(name, _)| *name == used || used == "*");
        edges.extend(owners.map(|(_, owner)| (user, owner)).filter(|(from, to)| from != to));
    }
    loop {
        let all = edges.clone();
        edges.retain(|(a, b)| all.iter().any(|it| it.1 == *a) && all.iter().any(|it| it.0 == *b));
        if edges == all {
            return edges.iter().map(|(from, to)| format!("{from} -> {to}")).collect();
        }
    }
}

fn sources(root: &Path, folder: &Path, files: &mut Vec<(Box<Path>, String)>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            sources(root, &path, files);
        } else if path.extension().is_some_and(|it| it == "rs") {
            files.push((
                path.strip_prefix(root).unwrap().into(),
                fs::read_to_string(&path).unwrap(),
            ));
        }
    }
}

#[test]
fn no_modules_import_each_other() {
    let mut found = Vec::new();
    for package in &packages() {
        let root = Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("src");
        let mut files = Vec::new();
        sources(&root, &root, &mut files);
        found.extend(circles(&files).iter().map(|edge| format!("{}: {edge}", name(package))));
    }
    assert!(found.is_empty(), "these imports go in circles: {found:#?}");
}

#[test]
fn a_made_up_circle_is_found() {
    let with = |last| {
        circles(&[
            (
                "lib.rs",
                "mod a; mod b; mod c; mod d; pub use a::{Old as New, inner::Thing, more::*};",
            ),
            ("a.rs", "use crate::{b::{self, B}, d}; macro_rules! shout { () => {} }"),
            ("a/more.rs", "pub struct Extra;"),
            ("b/deep.rs", "fn f() { super::super::c::g() }"),
            ("c/mod.rs", last),
            ("d.rs", ""),
        ])
    };
    for import in [
        "use crate::a::A;",
        "use super::a;",
        "use super::Extra;",
        "use crate::{d::D, Thing};",
        "fn g() { println!(\"{}\", crate::New::NAME) }",
        "fn g() { crate::shout!() }",
        "mod inner { use super::super::a::A; }",
    ] {
        assert_eq!(with(import), ["a -> b", "b -> c", "c -> a"], "{import}");
    }
    assert!(with("use crate::*;").contains(&"c -> a".to_owned()));
    for harmless in ["/// [`crate::a`]\nuse crate::d;", "mod inner { use super::{a, *}; }"] {
        assert!(with(harmless).is_empty(), "{harmless}");
    }
}
