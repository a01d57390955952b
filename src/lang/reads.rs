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

/// Whether it asks for a parent folder, other than that of its own file.
fn climbs(text: &str) -> bool {
    const FILE_BEFORE: [&str; 3] = ["__file__)", "__file__).resolve()", "__file__).absolute()"];
    const FILE_AFTER: [&str; 5] = [
        "__file__)",
        "os.path.abspath(__file__))",
        "os.path.realpath(__file__))",
        "__filename)",
        "fileURLToPath(import.meta.url))",
    ];
    for (at, word) in text.match_indices(".parent") {
        let after = &text[at + word.len()..];
        let is_longer_name = after.starts_with(|c: char| c == '_' || c.is_ascii_uppercase());
        let is_of_file = FILE_BEFORE.iter().any(|file| text[..at].trim_end().ends_with(file));
        if after.starts_with('s') || !(is_longer_name || is_of_file) {
            return true;
        }
    }
    text.match_indices("dirname(").any(|(at, word)| {
        let argument = &text[at + word.len()..];
        !FILE_AFTER.iter().any(|file| argument.starts_with(file))
    })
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
                || ((beside_itself || has(&["cwd(", "path.module", "path.root"])) && climbs(text)),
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
            // Such as a guard against names that lead out of a folder.
            let is_tested = || {
                let before = text[..at].trim_end_matches(['"', '\'']);
                let after = rest.trim_start_matches(['"', '\'']);
                ["== ", "!= ", "includes(", "Contains("].iter().any(|test| before.ends_with(test))
                    || [" in ", " not in "].iter().any(|test| after.starts_with(test))
            };
            if !starts_name || way.contains("...") || is_import() || is_tested() {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_s_own_folder_is_not_above_it() {
        for (text, expected) in [
            ("Path(__file__).parent / name", false),
            ("os.path.dirname(os.path.abspath(__file__))", false),
            ("Path(__file__).resolve().parent; config.parent_id", false),
            ("Path(__file__).parent.parent / name", true),
            ("Path(__file__).parents[1]", true),
            ("here = Path(__file__).parent; here.parent", true),
            ("dirname(dirname(__file__))", true),
            ("path.dirname(__dirname)", true),
            ("if '..' in name.parts or name == \"..\":", false),
            ("os.path.join(here, '..', name)", true),
        ] {
            assert_eq!(Reads::of(text, &[]).anywhere_above, expected, "{text}");
        }
    }
}
