//! The versions that a `go.mod` requires.

use std::path::Path;

use super::{Projects, within_repository};
use crate::schema::COMPILED_SDK;
use crate::source::paths;

/// The words of each directive of a `go.mod` or `go.work` that starts with `verb`, written alone or in a block.
pub fn directives<'t>(text: &'t str, verb: &str) -> Vec<Vec<&'t str>> {
    let (mut found, mut block) = (Vec::new(), None);
    for line in text.lines() {
        let code = line.split("//").next().unwrap_or(line);
        let words: Vec<&str> = code
            .split_whitespace()
            .map(|word| word.trim_matches(['"', '`']))
            .collect();
        match (block, &words[..]) {
            (_, []) => {}
            (Some(_), [")"]) => block = None,
            (Some(open), _) if open == verb => found.push(words),
            (None, [.., last]) if last.ends_with('(') => {
                block = Some(words[0].trim_end_matches('('))
            }
            (None, [first, rest @ ..]) if *first == verb => found.push(rest.to_vec()),
            _ => {}
        }
    }
    found
}

fn supplies(module: &str, package: &str) -> bool {
    if !package.starts_with(COMPILED_SDK) {
        return package
            .strip_prefix(module)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    }
    module.contains(&format!("/{package}/sdk")) || module.contains(&format!("/{package}-sdk"))
}

impl Projects {
    /// Of several majors, the one that the files of the folder import.
    pub(super) fn go_version(&self, package: &str, folder: &Path) -> Option<String> {
        let text = within_repository(folder).find_map(|above| self.text(&above.join("go.mod")))?;
        let mut required = directives(&text, "require");
        required.retain(|words| words.len() > 1 && supplies(words[0], package));
        if required.len() > 1 {
            let files = self
                .entries(folder)
                .into_iter()
                .filter(|file| paths::file_name(file).ends_with(".go"));
            let sources: Vec<_> = files.filter_map(|file| self.text(&file)).collect();
            let is_imported = |module: &str| {
                let ends = [format!("\"{module}/go/"), format!("\"{module}\"")];
                sources
                    .iter()
                    .any(|source| ends.iter().any(|end| source.contains(end)))
            };
            required.sort_by_key(|words| (is_imported(words[0]), words[0].len()));
        }
        let chosen = required.pop()?;
        let replaced = directives(&text, "replace")
            .into_iter()
            .find(|words| words.first() == Some(&chosen[0]));
        let version = match replaced {
            Some(words) => *words.last()?,
            None => chosen[1],
        };
        Some(
            version
                .strip_prefix('v')?
                .trim_end_matches("+incompatible")
                .to_owned(),
        )
    }
}
