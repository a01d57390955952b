//! Facts about a file's text that suppressions, fixes and completion need, in any language.

use std::sync::Arc;

use super::{Grammar, Node, Tree, range};
use crate::source::{Range, SourceFile, Span};

pub fn first_syntax_error(file: &Arc<SourceFile>, grammar: Grammar) -> Option<Span> {
    super::parse(file, grammar)
        .map_or_else(Some, |tree| super::first_error(file, &tree))
        .map(|problem| problem.span)
}

/// In source order.
pub fn comments(file: &Arc<SourceFile>, grammar: Grammar) -> Vec<Range> {
    let mut found = Vec::new();
    match super::parse(file, grammar)
        .ok()
        .filter(|tree| !tree.root_node().is_error())
    {
        Some(tree) => super::walk(tree.root_node(), |node| {
            if node.kind() == "comment" {
                found.push(range(node));
            }
            true
        }),
        // A file that cannot be parsed may still ask not to be reported.
        None => {
            let lines = (1..=file.line_count()).map(|line| file.line_range(line));
            found.extend(lines.filter(|line| {
                ["#", "//"]
                    .iter()
                    .any(|opener| file.slice(*line).starts_with(opener))
            }));
        }
    }
    found
}

/// How an entry stands in a list that is written out.
pub enum ListEntry {
    /// Between brackets, with the commas on each side of it.
    Inline {
        comma_before: Option<Range>,
        comma_after: Option<Range>,
    },
    /// After a YAML dash, which `item` includes.
    Dashed { item: Range, is_alone: bool },
}

/// A parsed file, for asking about several entries.
pub struct Lists(Option<Tree>);

impl Lists {
    pub fn of(file: &Arc<SourceFile>, grammar: Grammar) -> Self {
        Self(super::parse(file, grammar).ok())
    }

    pub fn entry_at(&self, at: Range) -> Option<ListEntry> {
        let root = self.0.as_ref()?.root_node();
        let mut node = root.descendant_for_byte_range(at.start as usize, at.end as usize)?;
        while let Some(parent) = node.parent().filter(|parent| range(*parent) == at) {
            node = parent;
        }
        let holder = node.parent().filter(|_| range(node) == at)?;
        let comma = |step: fn(&Node<'_>) -> Option<Range>| step(&node);
        match holder.kind() {
            "array" | "flow_sequence" | "list" | "tuple" => Some(ListEntry::Inline {
                comma_before: comma(|node| {
                    comma_among(std::iter::successors(
                        node.prev_sibling(),
                        Node::prev_sibling,
                    ))
                }),
                comma_after: comma(|node| {
                    comma_among(std::iter::successors(
                        node.next_sibling(),
                        Node::next_sibling,
                    ))
                }),
            }),
            "block_sequence_item" => Some(ListEntry::Dashed {
                item: Range {
                    start: range(holder).start,
                    end: at.end,
                },
                is_alone: super::children(holder.parent()?).len() == 1,
            }),
            _ => None,
        }
    }
}

fn comma_among<'t>(mut siblings: impl Iterator<Item = Node<'t>>) -> Option<Range> {
    siblings
        .find(|sibling| sibling.kind() != "comment")
        .filter(|sibling| sibling.kind() == ",")
        .map(range)
}
