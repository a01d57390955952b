//! What a byte search tells about a file. Most files are never parsed.
//!
//! There is no regular expression here: compiling a few takes longer than checking a small project.

use std::path::Path;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use memchr::memmem;

use crate::frontend::{hcl, language_of, specifiers, unread_language_of, yaml};
use crate::model::{Language, OptionName, Problem};
use crate::policy::MARKER;
use crate::schema::package_of_unbound_name;
use crate::source::{Files, ReadError, SourceFile, paths};

/// A file past the parser's limit is still searched, so that a bundle with no option in it is no error.
const MAX_SEARCHED_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, Default)]
pub struct Scan {
    /// Where it first mentions one of the options, in any spelling.
    pub mention: Option<usize>,
    pub registers_transform: bool,
    /// It names Pulumi, constructs something from a provider, or is Terraform.
    pub may_declare: bool,
    /// A project file that may hold, or point to, a YAML program.
    pub may_be_yaml_program: bool,
    pub is_project_file: bool,
    pub may_suppress: bool,
    pub imports: Box<[Box<str>]>,
    /// The addresses in called modules to which its `moved` blocks lead.
    pub moves: Box<[Box<str>]>,
    pub problem: Option<Box<Problem>>,
}

fn first_mention(text: &str) -> Option<usize> {
    // What follows the first letter of `ignore`, of its likely slips, and of `replace`.
    static STEMS: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
        let stems = ["gno", "ngo", "gon", "gnr", "epl", "GNO", "EPL"];
        let mut builder = AhoCorasick::builder();
        builder
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .match_kind(MatchKind::LeftmostFirst)
            .build(stems)
            .ok()
    });
    let names_option = |start: &usize| {
        let word = text.as_bytes()[*start..]
            .iter()
            .take(20)
            .take_while(|b| b.is_ascii_alphabetic() || b"_-".contains(b));
        text.get(*start..start + word.count())
            .and_then(OptionName::resembling)
            .is_some()
    };
    STEMS
        .as_ref()?
        .find_iter(text)
        .filter_map(|stem| stem.start().checked_sub(1))
        .find(names_option)
}

fn uses_pulumi(text: &str) -> bool {
    let constructs_provider = |at: usize| {
        let rest = &text[at + "new ".len()..];
        let (name, after) = rest.split_at(
            rest.bytes()
                .take(30)
                .take_while(u8::is_ascii_alphanumeric)
                .count(),
        );
        after.starts_with('.') && package_of_unbound_name(name).is_some()
    };
    text.contains("pulumi") || memmem::find_iter(text.as_bytes(), "new ").any(constructs_provider)
}

fn registers_transform(text: &str) -> bool {
    const STARTS: [&str; 4] = [
        "registerStackT",
        "registerResourceT",
        "register_stack_t",
        "register_resource_t",
    ];
    memmem::find_iter(text.as_bytes(), "ransform").any(|at| {
        STARTS.iter().any(|start| text[..at].ends_with(start))
            || (text[..at].ends_with("$t") && text[at..].starts_with("ransform("))
    })
}

/// For a file of the base, which has no scan.
pub fn may_declare(file: &SourceFile) -> bool {
    yaml::is_yaml(&file.path)
        || language_of(&file.path) == Some(Language::Hcl)
        || uses_pulumi(&file.text)
        || first_mention(&file.text).is_some()
}

/// `None` for a file that does not exist.
pub fn scan(files: &dyn Files, path: &Path) -> Option<Scan> {
    let language = language_of(path);
    let is_project_file = yaml::PROJECT_FILES.contains(&paths::file_name(path));
    let bytes = match files.read_up_to(path, MAX_SEARCHED_BYTES) {
        Ok(bytes) => bytes,
        Err(ReadError::Missing) => return None,
        Err(_) if language.is_none() => {
            return Some(Scan {
                is_project_file,
                ..Scan::default()
            });
        }
        Err(error) => {
            return Some(Scan {
                problem: Some(Box::new(Problem::new(
                    SourceFile::new(path, "").start(),
                    error.to_string(),
                ))),
                is_project_file,
                ..Scan::default()
            });
        }
    };
    let text = &*encoding_rs::UTF_8.decode(&bytes).0;
    let mut scan = Scan {
        mention: first_mention(text),
        is_project_file,
        ..Scan::default()
    };
    let is_read = language.is_some() || is_project_file || yaml::stack_name(path).is_some();
    scan.may_suppress =
        (is_read || (yaml::is_yaml(path) && scan.mention.is_some())) && text.contains(MARKER);
    if let Some(language) = language.filter(|language| *language != Language::Yaml) {
        scan.registers_transform = registers_transform(text);
        scan.may_declare = language.is_terraform() || uses_pulumi(text);
        scan.imports = specifiers(text, language).into();
        if language.is_terraform() {
            scan.moves = hcl::moves_into_modules(text).map(Box::from).collect();
        }
    } else if let Some(name) = unread_language_of(path) {
        scan.mention = scan.mention.filter(|_| {
            name.starts_with("Terraform") || text.contains("pulumi") || text.contains("Pulumi")
        });
    } else if is_project_file || language.is_some() {
        let lower = text.to_ascii_lowercase();
        scan.may_be_yaml_program = !text.contains("runtime")
            || ["yaml", "resources", "components"]
                .iter()
                .any(|word| lower.contains(word));
    }
    Some(scan)
}
