//! What a byte search tells about a file.

use super::files::is_configuration;
use crate::ir::Scan;

pub fn scan(file_name: &str, text: &str) -> Scan {
    let mut scan = Scan {
        may_declare: true,
        ..Scan::default()
    };
    if is_configuration(file_name) {
        scan.imports = called_modules(text).map(Box::from).collect();
        scan.variables = declared_variables(text).map(Box::from).collect();
    }
    scan
}

/// The folders of the local modules that a file may call.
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

fn declared_variables(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices("variable").filter_map(|(at, word)| {
        let before = text[..at].trim_end_matches([' ', '\t']);
        let rest = text[at + word.len()..].strip_prefix([' ', '\t', '"'])?;
        let mut words = rest.split(['"', ' ', '\t', '{']);
        let name = words.find(|word| !word.is_empty())?;
        (before.is_empty() || before.ends_with('\n')).then_some(name)
    })
}
