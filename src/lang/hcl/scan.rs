//! What a byte search tells about a file.

use crate::ir::Scan;

pub fn scan(text: &str) -> Scan {
    Scan {
        may_declare: true,
        imports: called_modules(text).map(Box::from).collect(),
        moves: moves_into_modules(text).map(Box::from).collect(),
        ..Scan::default()
    }
}

/// The folders of the local modules that a file calls, found without parsing.
fn called_modules(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices("source").filter_map(|(at, word)| {
        let value = text[at + word.len()..]
            .trim_start()
            .strip_prefix('=')?
            .trim_start()
            .strip_prefix('"')?;
        value
            .split(['"', '\n'])
            .next()
            .filter(|source| source.starts_with('.'))
    })
}

/// Where `moved` blocks put something inside a called module, found without parsing.
fn moves_into_modules(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let target = line
            .trim_start()
            .strip_prefix("to")?
            .trim_start()
            .strip_prefix('=')?
            .trim();
        target.starts_with("module.").then_some(target)
    })
}
