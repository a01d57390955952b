//! What a byte search tells about a file. Most files are never parsed.

use std::path::Path;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use crate::ir::project::{PROJECT_FILES, stack_name};
use crate::ir::{Frontend, Scan};
use crate::lang::{self, Reads, unread};
use crate::model::{Linking, OptionName, Problem};
use crate::policy::MARKER;
use crate::source::{Files, ReadError, SourceFile, paths};

/// A file past the parser's limit is still searched, so that a bundle with no option in it is no error.
const MAX_SEARCHED_BYTES: u64 = 64 << 20;

#[derive(Clone, Default)]
pub struct FileScan {
    pub frontend: Option<&'static dyn Frontend>,
    pub code: Scan,
    /// Where it first mentions one of the options, in any spelling.
    pub mention: Option<usize>,
    pub is_project_file: bool,
    /// A project file whose program is plainly in a language that is read.
    pub has_read_runtime: bool,
    pub may_suppress: bool,
    /// It may read the clock, or make a random call.
    pub may_use_chance: bool,
    /// Empty unless the scan was asked for it.
    pub reads: Reads,
    pub problem: Option<Box<Problem>>,
}

impl FileScan {
    /// Whether it may declare a resource by itself.
    pub fn may_declare(&self) -> bool {
        self.code.may_declare || self.code.may_be_entry || self.mention.is_some()
    }

    pub fn is_linked_like(&self, other: &Self) -> bool {
        self.code.imports == other.code.imports && self.may_declare() == other.may_declare()
    }

    pub fn linking(&self) -> Option<Linking> {
        self.frontend.map(|frontend| frontend.language().linking)
    }
}

fn first_mention(text: &str) -> Option<usize> {
    // What follows the first letter of `ignore`, of its likely slips, and of `replace`.
    // A regular expression would take longer to compile than a small project takes to check.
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

/// Knows only the two usual spellings. Any other is left to the parser.
fn has_read_runtime(project_file: &str) -> bool {
    let Some((_, rest)) = project_file.split_once("\nruntime:") else {
        return false;
    };
    let mut words = rest.split_whitespace().skip_while(|word| *word == "name:");
    words.next().is_some_and(|runtime| {
        unread::is_read_runtime(runtime) && unread::Platform::of_runtime(runtime).is_none()
    }) && !project_file.to_ascii_lowercase().contains("compiler")
}

/// For a source file of the base, which has no scan.
pub fn may_declare(file: &SourceFile) -> bool {
    let Some(frontend) = lang::frontend_of(&file.path) else {
        return false;
    };
    frontend.language().linking == Linking::Alone
        || frontend
            .scan(paths::file_name(&file.path), &file.text)
            .may_declare
        || first_mention(&file.text).is_some()
}

/// `None` for a file that does not exist.
pub fn scan(files: &dyn Files, path: &Path, finds_reads: bool) -> Option<FileScan> {
    let name = paths::file_name(path);
    let frontend = lang::frontend_of(path);
    let is_source = frontend.is_some_and(|frontend| frontend.is_source(name));
    let mut scan = FileScan {
        frontend,
        is_project_file: PROJECT_FILES.contains(&name),
        ..FileScan::default()
    };
    let bytes = match files.read_up_to(path, MAX_SEARCHED_BYTES) {
        Ok(bytes) => bytes,
        Err(ReadError::Missing) => return None,
        Err(error) => {
            if is_source {
                let start = SourceFile::new(path, "").start();
                scan.problem = Some(Box::new(Problem::new(start, error.to_string())));
            }
            return Some(scan);
        }
    };
    let text = &*encoding_rs::UTF_8.decode(&bytes).0;
    scan.mention = first_mention(text);
    scan.has_read_runtime = scan.is_project_file && has_read_runtime(text);
    let is_read = is_source
        || scan.is_project_file
        || stack_name(path).is_some()
        || (frontend.is_some() && scan.mention.is_some());
    scan.may_suppress = is_read && text.contains(MARKER);
    scan.may_use_chance = is_source && lang::may_use_chance(text);
    if let Some(frontend) = frontend {
        scan.code = frontend.scan(name, text);
    } else if scan.mention.is_some()
        && lang::unread_language_of(path).is_some_and(|language| language.platform.is_some())
        && !unread::names_pulumi(text)
    {
        scan.mention = None;
    }
    if finds_reads && is_read {
        scan.reads = Reads::of(text, &scan.code.imports);
    }
    Some(scan)
}
