//! What a byte search tells about the files that a program may read as data, in any language.

use memchr::memmem;
use rustc_hash::FxHashSet;

const MAX_IMPORT_LENGTH: usize = 300;

/// It may say yes where evaluating would say no.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reads {
    /// It starts a name from its own folder.
    pub beside_itself: bool,
    /// It writes out a name that leads to a folder above.
    pub above_by_name: bool,
    /// It goes up to a folder above, and on from there in a way that only evaluating can tell.
    pub anywhere_above: bool,
    /// It may read a whole folder, or a page of prose.
    pub prose: bool,
}

impl Reads {
    /// `imports` go up too, but are followed as such.
    pub fn of(text: &str, imports: &[Box<str>]) -> Self {
        let has = |words: &[&str]| {
            words
                .iter()
                .any(|word| memmem::find(text.as_bytes(), word.as_bytes()).is_some())
        };
        let beside_itself = has(&["__dirname", "__file", "import.meta"]);
        let mut reads = Self {
            beside_itself,
            above_by_name: false,
            anywhere_above: has(&["pardir"])
                || ((beside_itself || has(&["cwd(", "path.module", "path.root"]))
                    && has(&[".parent", "dirname("])),
            prose: has(&[
                ".md", ".rst", ".png", ".jpg", ".svg", "rchive", "dir", "glob", "fileset", "walk",
                "Folder", "context",
            ]),
        };
        let imports: FxHashSet<&str> = imports.iter().map(|import| &**import).collect();
        let mut from = 0;
        while let Some(found) = memmem::find(&text.as_bytes()[from..], b"..") {
            let at = from + found;
            let rest = text[at..].trim_start_matches(['.', '/']);
            from = text.len() - rest.len();
            let way = &text[at..from];
            let starts_name = text[..at].ends_with(['"', '\'', '`', '/', ' ']);
            let is_import = || {
                let mut name = text[at..].bytes().take(MAX_IMPORT_LENGTH);
                let length = name.position(|byte| matches!(byte, b'"' | b'\''));
                length.is_some_and(|length| imports.contains(&text[at..at + length]))
            };
            if !starts_name || way.contains("...") || is_import() {
                continue;
            }
            if way.ends_with('/') && rest.starts_with(char::is_alphanumeric) {
                reads.above_by_name = true;
            } else if way.contains('/') || rest.starts_with(['"', '\'', '`', '\n']) {
                reads.anywhere_above = true;
            }
        }
        reads
    }

    pub fn leaves_its_project(self) -> bool {
        self.beside_itself || self.above_by_name || self.anywhere_above
    }
}
