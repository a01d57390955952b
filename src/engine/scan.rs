//! What a byte search tells about a file. Most files are never parsed.

use std::path::Path;
use std::sync::LazyLock;

use memchr::memmem;
use regex::bytes::Regex;

use crate::frontend::{language_of, typescript, unread_language_of, yaml};
use crate::model::{Language, OptionName, Problem};
use crate::schema::package_of_unbound_name;
use crate::source::{Files, ReadError, SourceFile, decode, paths};

/// A file past the parser's limit is still searched, so that a bundle with no option in it is no error.
const MAX_SEARCHED_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, Default)]
pub struct Scan {
    /// Where it first mentions one of the options, in any spelling.
    pub mention: Option<usize>,
    pub registers_transform: bool,
    /// It names Pulumi, or constructs something from a provider.
    pub uses_pulumi: bool,
    /// A project file that may hold, or point to, a YAML program.
    pub may_be_yaml_program: bool,
    pub imports: Box<[Box<str>]>,
    pub problem: Option<Box<Problem>>,
}

fn pattern(source: &str) -> Option<Regex> {
    Regex::new(&format!("(?-u){source}")).ok()
}

fn matches<'t>(regex: &'static Option<Regex>, text: &'t str) -> impl Iterator<Item = regex::bytes::Match<'t>> {
    regex.iter().flat_map(move |regex| regex.find_iter(text.as_bytes()))
}

fn first_mention(text: &str) -> Option<usize> {
    static MENTION: LazyLock<Option<Regex>> =
        LazyLock::new(|| pattern(r"(?i)(?:igno|ingo|igon|ignr|repl)[a-z_-]{1,9}c[a-z]{3,7}"));
    matches(&MENTION, text)
        .find(|found| text.get(found.range()).and_then(OptionName::resembling).is_some())
        .map(|found| found.start())
}

fn uses_pulumi(text: &str) -> bool {
    static CONSTRUCTED: LazyLock<Option<Regex>> = LazyLock::new(|| pattern(r"new [a-z]\w*\."));
    let is_provider = |found: regex::bytes::Match<'_>| {
        text.get(found.start() + 4..found.end() - 1).and_then(package_of_unbound_name).is_some()
    };
    memmem::find(text.as_bytes(), b"pulumi").is_some() || matches(&CONSTRUCTED, text).any(is_provider)
}

/// For a file of the base, which has no scan.
pub fn may_declare(file: &SourceFile) -> bool {
    yaml::is_yaml(&file.path) || uses_pulumi(&file.text) || first_mention(&file.text).is_some()
}

/// `None` for a file that does not exist.
pub fn scan(files: &dyn Files, path: &Path) -> Option<Scan> {
    static TRANSFORM: LazyLock<Option<Regex>> =
        LazyLock::new(|| pattern(r"register_?(?:[Ss]tack|[Rr]esource)_?[Tt]ransform|\$transform\("));
    static YAML_PROGRAM: LazyLock<Option<Regex>> = LazyLock::new(|| pattern(r"(?i)yaml|resources|components"));
    let language = language_of(path);
    let is_project_file = yaml::PROJECT_FILES.contains(&paths::file_name(path));
    let bytes = match files.read_up_to(path, MAX_SEARCHED_BYTES) {
        Ok(bytes) => bytes,
        Err(ReadError::Missing) => return None,
        Err(_) if language.is_none() => return Some(Scan::default()),
        Err(error) => {
            return Some(Scan {
                problem: Some(Box::new(Problem::new(SourceFile::new(path, "").start(), error.to_string()))),
                ..Scan::default()
            });
        }
    };
    let decoded;
    let text = match std::str::from_utf8(&bytes).ok().filter(|text| !text.starts_with('\u{feff}')) {
        Some(text) => text,
        None => {
            decoded = decode(&bytes).0;
            &decoded
        }
    };
    let mut scan = Scan { mention: first_mention(text), ..Scan::default() };
    if language == Some(Language::TypeScript) {
        scan.registers_transform = matches(&TRANSFORM, text).next().is_some();
        scan.uses_pulumi = uses_pulumi(text);
        scan.imports = typescript::specifiers(text)
            .into_iter()
            .filter(|name| !name.starts_with("@pulumi/") && !name.starts_with("node:"))
            .map(Box::from)
            .collect();
    } else if let Some(name) = unread_language_of(path) {
        scan.mention =
            scan.mention.filter(|_| name == "Terraform" || text.contains("pulumi") || text.contains("Pulumi"));
    } else if is_project_file || language.is_some() {
        scan.may_be_yaml_program = !text.contains("runtime") || matches(&YAML_PROGRAM, text).next().is_some();
    }
    Some(scan)
}
