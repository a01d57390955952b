//! What a byte search tells about the files that a program may read as data, in any language.

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::sdk_reach::lists;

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
    /// It imports by a name that is not written out.
    pub any_module: bool,
}

fn has_any(text: &str, words: &[&str]) -> bool {
    words
        .iter()
        .any(|word| memmem::find(text.as_bytes(), word.as_bytes()).is_some())
}

/// A formatter may put each step on a line of its own.
fn ends_in_own_file(code: &str) -> bool {
    let made_absolute = [".resolve()", ".absolute()"]
        .iter()
        .find_map(|step| code.strip_suffix(step));
    made_absolute
        .unwrap_or(code)
        .trim_end()
        .ends_with("(__file__)")
}

/// Whether it takes the parent of a folder. `knows_folder` says that any `.parent` may be that of one.
fn climbs_by_parent(text: &str, knows_folder: bool) -> bool {
    const OF_PATH: [&str; 5] = ["/", ".joinpath(", ".parent", ".resolve(", ".with_"];
    const FOLDER_ENDS: [&str; 6] = ["dir", "folder", "here", "path", "root", ")"];
    text.match_indices(".parent").any(|(at, word)| {
        let (before, after) = (text[..at].trim_end(), &text[at + word.len()..]);
        if after.starts_with(|c: char| c == '_' || c.is_ascii_uppercase()) {
            return false;
        }
        if ends_in_own_file(before) {
            return after.starts_with('s') || after.trim_start().starts_with(".with_");
        }
        knows_folder
            || before.ends_with(char::is_uppercase)
            || FOLDER_ENDS.iter().any(|end| before.ends_with(end))
            || OF_PATH
                .iter()
                .any(|step| after.trim_start().starts_with(step))
    })
}

/// Whether it calls `dirname` for more than to join a name to its own folder.
fn climbs_by_dirname(text: &str) -> bool {
    const JOINED: [&str; 3] = ["join(", "join(path.", "join(os.path."];
    const OWN_FILE: [&str; 2] = ["(__file__),", "(__filename),"];
    text.match_indices("dirname").any(|(at, word)| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        let stays = JOINED.iter().any(|join| before.ends_with(join))
            && OWN_FILE.iter().any(|file| after.starts_with(file));
        (after.starts_with('(') || after.starts_with(" as ")) && !stays
    })
}

/// After a text that is a step of a name, the only words are these.
fn continues_in_words(after: &str) -> bool {
    let word = after
        .strip_prefix(' ')
        .and_then(|rest| rest.split(' ').next())
        .unwrap_or_default();
    word.starts_with(char::is_alphabetic) && !lists("and as else for if or satisfies", word)
}

fn has_computed_import(text: &str) -> bool {
    const CALLS: [&str; 4] = ["import(", "require(", "require (", "import_module("];
    const OTHERS: [&str; 5] = [
        "__import__",
        "import_module as",
        "pkgutil",
        "pydoc",
        "runpy",
    ];
    let is_written_out = |argument: &str| {
        let rest = argument.trim_start().strip_prefix(['"', '\'']);
        let after = rest.and_then(|rest| rest.split_once(['"', '\'']));
        after.is_some_and(|(_, after)| after.trim_start().starts_with(')'))
    };
    let is_computed = |call: &&str| {
        memmem::find_iter(text.as_bytes(), call).any(|at| {
            // A stack's configuration has a `require` too.
            let is_other = text[..at].ends_with(|c: char| {
                c.is_alphanumeric() || c == '_' || (c == '.' && !call.contains('_'))
            });
            !is_other && !is_written_out(&text[at + call.len()..])
        })
    };
    let has_computed_list = || {
        let listed = memmem::find(text.as_bytes(), b"__all__").map_or("", |at| &text[at..]);
        listed
            .split(']')
            .next()
            .is_some_and(|list| list.contains(" for "))
    };
    CALLS.iter().any(is_computed) || has_any(text, &OTHERS) || has_computed_list()
}

impl Reads {
    /// `imports` go up too, but are followed as such.
    pub fn of(text: &str, imports: &[Box<str>]) -> Self {
        let has = |words: &[&str]| has_any(text, words);
        let beside_itself = has(&["__dirname", "__file", "import.meta"]);
        let knows_folder = beside_itself || has(&["cwd(", "path.module", "path.root"]);
        let mut reads = Self {
            beside_itself,
            above_by_name: false,
            any_module: has_computed_import(text),
            anywhere_above: has(&["pardir", ".__file__"])
                || climbs_by_parent(text, knows_folder)
                || (climbs_by_dirname(text) && (knows_folder || has(&["readFile", "open("]))),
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
            // Such as a guard against names that lead out of a folder, or its message.
            let is_tested = || {
                let before = text[..at].trim_end_matches(['"', '\'']);
                let after = rest.trim_start_matches(['"', '\'']);
                ["== ", "!= ", "includes(", "Contains("]
                    .iter()
                    .any(|test| before.ends_with(test))
                    || (after.len() < rest.len() && continues_in_words(after))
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
            ("os.path.join(os.path.dirname(__file__), name)", false),
            (
                "Path(__file__).resolve().parent.joinpath(a); config.parent_id",
                false,
            ),
            (
                "Path(__file__)\n    .resolve()\n    .parent.joinpath(a)",
                false,
            ),
            ("ResourceOptions(parent=opts.parent)", false),
            ("HERE = Path(__file__).parent", false),
            ("above = HERE.parent", true),
            ("Path(__file__).parent.with_name(name)", true),
            ("open(HERE.parent / name)", true),
            ("Path(lib.__file__).parent / name", true),
            ("from os.path import dirname as d; d(d(__file__))", true),
            ("Path(__file__).parent.parent / name", true),
            ("Path(__file__).parents[1]", true),
            ("here = Path(__file__).parent; here.parent", true),
            ("dirname(dirname(__file__))", true),
            ("path.dirname(__dirname)", true),
            ("if '..' in name.parts or name == \"..\":", false),
            ("raise Error(\"no '..' steps\")", false),
            ("up = '..' if is_nested else '.'", true),
            ("os.path.join(here, '..', name)", true),
        ] {
            assert_eq!(Reads::of(text, &[]).anywhere_above, expected, "{text}");
        }
    }
}
