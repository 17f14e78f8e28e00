//! Holds core's and the page's catalogues to their source: no string missing, none unused, and the same
//! placeholders in every language.
//!
//! A key that is put together while running is used if its parts are in the source. If one is missing,
//! the narrator's debug assertion or the page's console error fails the test that meets it.

use hustings_core::registry;
use hustings_core::scenario::Kind;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

type Catalogue = BTreeMap<String, String>;

/// A literal that ends so is a file's name.
const EXTENSIONS: &[&str] = &["json", "js", "css", "csv", "svg", "png", "txt", "wasm"];
/// What stands just before a literal that is certainly a key.
const LOOKUPS: &[&str] = &[
    "phrase!(",
    "Phrase::new(",
    ".text(",
    " t(",
    "(t(",
    "button(",
    " t:",
    "data-t=",
    "data-label=",
];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn children(folder: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// The text of every file at or under a path.
fn texts(path: &Path) -> Vec<String> {
    if path.is_dir() {
        children(path).iter().flat_map(|child| texts(child)).collect()
    } else {
        std::fs::read_to_string(path).into_iter().collect()
    }
}

/// Each language's strings, by its tag.
fn catalogues(folder: &str) -> BTreeMap<String, Catalogue> {
    let read = |language: PathBuf| {
        let mut strings = Catalogue::new();
        for text in texts(&language) {
            for (key, template) in serde_json::from_str::<Catalogue>(&text).unwrap() {
                assert!(strings.insert(key.clone(), template).is_none(), "{key} is defined twice");
            }
        }
        (language.file_name().unwrap().display().to_string(), strings)
    };
    children(&root().join(folder)).into_iter().map(read).collect()
}

fn is_key_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "._-".contains(character)
}

/// What a program's source says about its keys.
#[derive(Default)]
struct Usage {
    /// Every quoted run of a key's characters.
    literals: BTreeSet<String>,
    /// The keys that it certainly looks up.
    needed: BTreeSet<String>,
    /// The beginnings of the keys that it puts together, each with its full stop.
    families: BTreeSet<String>,
    /// Every name and word, to finish those keys with.
    words: BTreeSet<String>,
}

impl Usage {
    fn of(sources: &[String]) -> Usage {
        let mut usage = Usage::default();
        for source in sources {
            let is_comment =
                |line: &&str| ["//", "/*", "* "].iter().any(|it| line.trim_start().starts_with(it));
            let code =
                source.lines().filter(|line| !is_comment(line)).collect::<Vec<_>>().join("\n");
            usage.read_literals(&code);
            usage.read_variants(&code, "notes! {", "note");
            let words = code.split(|it| it == '.' || !is_key_character(it));
            usage.words.extend(words.map(str::to_owned));
        }
        usage
    }

    fn read_literals(&mut self, code: &str) {
        for (start, quote) in code.match_indices(['"', '\'', '`']) {
            let (before, rest) = (code[..start].trim_end(), &code[start + 1..]);
            let (text, after) = rest.split_at(rest.find(|it| !is_key_character(it)).unwrap_or(0));
            if after.starts_with("${") && text.ends_with('.') {
                self.families.insert(text.to_owned());
            } else if after.starts_with(quote) {
                self.literals.insert(text.to_owned());
                if ["&[", "name = ["].iter().any(|it| before.ends_with(it)) {
                    self.families.insert(format!("{text}."));
                } else if text.contains('.') && LOOKUPS.iter().any(|it| before.ends_with(it)) {
                    self.needed.insert(text.to_owned());
                }
            }
        }
    }

    /// The keys that `notes!` makes: one for the last name before each comma or list of fields.
    fn read_variants(&mut self, code: &str, opening: &str, kind: &str) {
        for call in code.split(opening).skip(1) {
            let (algorithm, body) = call.split_once(':').unwrap();
            let algorithm = algorithm.trim().trim_matches('"');
            let (mut depth, mut outside_fields) = (1, String::new());
            for character in body.chars() {
                match character {
                    '{' => depth += 1,
                    '}' | ';' if depth == 1 => break,
                    '}' => depth -= 1,
                    _ if depth == 1 => outside_fields.push(character),
                    _ => {}
                }
            }
            let names = outside_fields.split(',').filter_map(|it| it.split_whitespace().last());
            self.needed.extend(names.map(|name| format!("{algorithm}.{kind}.{name}")));
        }
    }

    /// The keys that [`hustings_core::protocol::AlgorithmSpec`] documents.
    fn with_registry(mut self) -> Usage {
        self.families.insert("workload.".to_owned());
        for algorithm in registry().iter() {
            let mut keys = vec!["label".to_owned(), "summary".to_owned()];
            let options = algorithm.options.iter().map(|it| format!("option.{}", it.key));
            let rules = algorithm.rules.iter().map(|it| format!("rule.{}", it.name));
            let presets = algorithm.presets();
            let presets = presets.as_object().unwrap().keys().map(|it| format!("preset.{it}"));
            keys.extend(
                options.chain(rules).chain(presets).flat_map(|it| [it.clone() + ".help", it]),
            );
            for option in &algorithm.options {
                if let Kind::Choice(names) = option.kind {
                    keys.extend(names.iter().map(|name| format!("option.{}.{name}", option.key)));
                }
            }
            self.needed.extend(keys.iter().map(|key| format!("{}.{key}", algorithm.name)));
        }
        self
    }

    fn uses(&self, key: &str) -> bool {
        let is_finished = |rest: &str| rest.split('.').all(|word| self.words.contains(word));
        self.needed.contains(key)
            || self.literals.contains(key)
            || key.rsplit_once('.').is_some_and(|(owner, part)| {
                ["help", "settled", "unsettled"].contains(&part) && self.uses(owner)
            })
            || self.families.iter().any(|it| key.strip_prefix(it).is_some_and(is_finished))
    }

    fn faults(&self, languages: &BTreeMap<String, Catalogue>) -> Vec<String> {
        let english = &languages["en"];
        let sections: BTreeSet<_> =
            english.keys().filter_map(|key| key.split('.').next()).collect();
        let looks_like_a_key = |text: &&String| {
            let parts: Vec<_> = text.split('.').collect();
            parts.len() > 1
                && !parts.contains(&"")
                && sections.contains(parts[0])
                && !EXTENSIONS.contains(&parts[parts.len() - 1])
                && !self.families.contains(&format!("{text}."))
        };
        let defined: BTreeSet<_> = languages.values().flat_map(Catalogue::keys).collect();
        let mut wanted = defined.clone();
        wanted.extend(self.literals.iter().filter(looks_like_a_key).chain(&self.needed));
        let unused = defined.iter().filter(|key| !self.uses(key));
        let mut faults: Vec<_> = unused.map(|key| format!("{key} is unused")).collect();
        for key in wanted {
            for (tag, strings) in languages {
                match (strings.get(key), english.get(key)) {
                    (None, _) => faults.push(format!("{key} is missing in {tag}")),
                    (Some(text), Some(original)) if !has_same_values(text, original) => {
                        faults.push(format!("{key} has other placeholders in {tag}"));
                    }
                    _ => {}
                }
            }
        }
        faults
    }
}

/// Whether two templates write out the same values. Choosing a plural form writes none, and not every
/// language needs to.
fn has_same_values(a: &str, b: &str) -> bool {
    let values = |template: &str| -> BTreeSet<String> {
        let placeholders = template.split('{').skip(1).filter_map(|it| it.split('}').next());
        placeholders.filter(|it| !it.contains('|')).map(str::to_owned).collect()
    };
    values(a) == values(b)
}

fn assert_sound(usage: &Usage, folder: &str) {
    let faults = usage.faults(&catalogues(folder));
    assert!(faults.is_empty(), "in {folder}:\n{}", faults.join("\n"));
}

#[test]
fn cores_catalogues_match_its_source() {
    let crates = children(&root().join("crates"));
    let programs = crates.iter().filter(|it| it.is_dir() && !it.ends_with("xtask"));
    let mut sources: Vec<_> = programs.flat_map(|it| texts(&it.join("src"))).collect();
    sources.extend(texts(&root().join("crates/core/experiments")));
    assert_sound(&Usage::of(&sources).with_registry(), "crates/text/locales");
}

#[test]
fn the_pages_catalogues_match_its_source() {
    let paths = ["web/js", "web/index.html", "web/scripts/course.json", "crates/xtask/site"];
    let sources: Vec<_> = paths.iter().flat_map(|path| texts(&root().join(path))).collect();
    assert_sound(&Usage::of(&sources), "web/locales");
}

#[test]
fn each_kind_of_fault_is_noticed() {
    let source = "say(t('a.kept'), t('typo.key'), ['a.listed'], t(`b.${['one']}`), t('a.count'));
        notes! { \"x\": Plain Wins { term: u32, votes: u32 } }
        // t('a.stale')";
    let english =
        r#"{"a.kept": "", "a.stale": "", "a.count": "{n} {n|cat|cats}", "b.one": "", "b.two": ""}"#;
    let chinese = r#"{"a.stale": "", "a.count": "{m}", "b.one": "", "b.two": ""}"#;
    let languages = [("en", english), ("zh", chinese)]
        .map(|(tag, text)| (tag.to_owned(), serde_json::from_str(text).unwrap()));
    assert_eq!(
        Usage::of(&[source.to_owned()]).faults(&languages.into()),
        [
            "a.stale is unused",
            "b.two is unused",
            "a.count has other placeholders in zh",
            "a.kept is missing in zh",
            "a.listed is missing in en",
            "a.listed is missing in zh",
            "typo.key is missing in en",
            "typo.key is missing in zh",
            "x.note.Wins is missing in en",
            "x.note.Wins is missing in zh",
        ]
    );
}
