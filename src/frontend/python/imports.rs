//! Imports. `from a import b` has the specifier `a:b`, because `b` may be a module or a name in one.

use super::{Lowering, children, fields};
use crate::frontend::ir::{Expr, ExprKind};
use crate::syntax::{Node, lone_returns_as_line_feeds, range};

/// Every module that a file may import, found without parsing. Text in strings may add some.
pub fn specifiers(text: &str) -> Vec<String> {
    let text = &*lone_returns_as_line_feeds(text);
    let names = |list: &str| -> Vec<String> {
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
    };
    let mut found = Vec::new();
    for at in memchr::memmem::find_iter(text.as_bytes(), "import ") {
        let before = text[..at]
            .rsplit(['\n', ';', ':'])
            .next()
            .unwrap_or_default()
            .trim();
        let rest = text[at + "import ".len()..].trim_start_matches(' ');
        let is_continued = |at: &usize| text_ends_with_backslash(&rest[..*at]);
        let end = if rest.starts_with('(') {
            rest.find(')')
        } else {
            rest.match_indices('\n')
                .map(|(at, _)| at)
                .find(|at| !is_continued(at))
        };
        let list = &rest[..end.unwrap_or(rest.len())];
        match before.strip_prefix("from ").map(str::trim) {
            Some(module) => {
                found.push(module.to_owned());
                let joint = if module.ends_with('.') { "" } else { "." };
                found.extend(
                    names(list)
                        .into_iter()
                        .filter(|name| name != "*")
                        .map(|name| format!("{module}{joint}{name}")),
                );
            }
            None if before.is_empty() => found.extend(names(list)),
            None => {}
        }
    }
    found
}

fn text_ends_with_backslash(text: &str) -> bool {
    text.trim_end_matches('\r').ends_with('\\')
}

impl Lowering<'_> {
    fn dotted(&self, node: Node<'_>) -> String {
        self.text(node).split_whitespace().collect()
    }

    pub(super) fn import(&mut self, node: Node<'_>) {
        let from = node
            .child_by_field_name("module_name")
            .map(|module| self.dotted(module));
        if children(node)
            .iter()
            .any(|part| part.kind() == "wildcard_import")
        {
            self.module
                .reexports
                .extend(from.as_deref().map(|module| (module.into(), range(node))));
        }
        for named in fields(node, "name") {
            let (name, alias) = (
                self.dotted(named.child_by_field_name("name").unwrap_or(named)),
                self.field_text(named, "alias"),
            );
            let first = name.split('.').next().unwrap_or_default();
            let specifier = match &from {
                Some(module) => format!("{module}:{name}"),
                None if alias.is_empty() => first.to_owned(),
                None => name.clone(),
            };
            let bound = if alias.is_empty() { first } else { alias };
            self.names.imported.push((
                bound.into(),
                Expr::new(ExprKind::Import(specifier.into()), range(named)),
            ));
            self.submodules
                .extend((from.is_none() && alias.is_empty() && name.contains('.')).then_some(name));
        }
    }
}
