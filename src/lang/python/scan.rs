//! What a byte search tells about a file.

use rustc_hash::FxHashSet;

use crate::ir::Scan;
use crate::lang::search::names_transform;
use crate::syntax::lone_returns_as_line_feeds;

pub fn scan(text: &str) -> Scan {
    let transforms = ["register_stack_transform", "register_resource_transform"];
    let mut imports = specifiers(text);
    imports.retain(|name| name != "pulumi" && !name.starts_with("pulumi."));
    Scan {
        may_declare: text.contains("pulumi"),
        registers_transform: names_transform(text, &transforms),
        imports: imports.into_iter().map(Box::from).collect(),
        ..Scan::default()
    }
}

/// Every module that a file may import, found without parsing. Text in strings may add some.
fn specifiers(text: &str) -> Vec<String> {
    let text = &*lone_returns_as_line_feeds(text);
    let mut found = Vec::new();
    for at in memchr::memmem::find_iter(text.as_bytes(), "import ") {
        let before = text[..at]
            .rsplit(['\n', ';', ':'])
            .next()
            .unwrap_or_default()
            .trim();
        let list = import_list(&text[at + "import ".len()..]);
        if let Some(module) = before.strip_prefix("from ").map(str::trim) {
            found.push(module.to_owned());
            let joint = if module.ends_with('.') { "" } else { "." };
            for name in names(list) {
                if name != "*" {
                    found.push(format!("{module}{joint}{name}"));
                }
            }
        } else if before.is_empty() {
            found.extend(names(list));
        }
    }
    for call in text.split("import_module(").skip(1) {
        let quoted = call.trim_start().strip_prefix(['"', '\'']);
        found.extend(quoted.and_then(|rest| rest.split(['"', '\'']).next().map(str::to_owned)));
    }
    found.extend(listed_submodules(text));
    found
}

/// The names in `__all__` that stand nowhere else in the file, which `import *` takes for modules of its package.
fn listed_submodules(text: &str) -> Vec<String> {
    let Some((before, rest)) = text.split_once("__all__") else {
        return Vec::new();
    };
    let (list, after) = rest.split_once([']', ')']).unwrap_or((rest, ""));
    let words = [before, after].map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let elsewhere: FxHashSet<&str> = words.into_iter().flatten().collect();
    let names = list.split(['"', '\'']).skip(1).step_by(2);
    names
        .filter(|name| !elsewhere.contains(name))
        .map(|name| format!(".{name}"))
        .collect()
}

/// Of the text after `import`, the part up to the closing bracket, or to the end of the last continued line.
fn import_list(rest: &str) -> &str {
    let rest = rest.trim_start_matches(' ');
    let is_continued = |end: usize| rest[..end].trim_end_matches('\r').ends_with('\\');
    let end = if rest.starts_with('(') {
        rest.find(')')
    } else {
        rest.match_indices('\n')
            .map(|(at, _)| at)
            .find(|at| !is_continued(*at))
    };
    &rest[..end.unwrap_or(rest.len())]
}

/// The names in such a list, without their aliases.
fn names(list: &str) -> Vec<String> {
    let code: String = list
        .lines()
        .map(|line| line.split(['#', ';']).next().unwrap_or_default())
        .collect();
    let words = code.split(',').filter_map(|name| {
        name.trim_start_matches([' ', '(', '\\', '\t'])
            .split([' ', ')', '\\', '\r'])
            .next()
    });
    words
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect()
}
