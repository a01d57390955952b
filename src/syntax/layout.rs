//! Facts about a file's text that suppressions, fixes and completion need, in any language.

use std::cell::RefCell;
use std::sync::Arc;

use super::{Grammar, Node, Tree, range};
use crate::source::{Range, SourceFile, Span};

pub fn first_syntax_error(file: &Arc<SourceFile>, grammar: Grammar) -> Option<Span> {
    let problem = match super::parse(file, grammar) {
        Ok(tree) => super::first_error(file, &tree)?,
        Err(problem) => problem,
    };
    Some(problem.span)
}

/// In source order.
pub fn comments(file: &Arc<SourceFile>, grammar: Grammar) -> Vec<Range> {
    let mut found = Vec::new();
    if let Ok(tree) = super::parse(file, grammar)
        && !tree.root_node().is_error()
    {
        super::walk(tree.root_node(), |node| {
            if node.kind().ends_with("comment") {
                found.push(range(node));
            }
            true
        });
        return found;
    }
    // A file that cannot be parsed may still ask not to be reported.
    for number in 1..=file.line_count() {
        let line = file.line_range(number);
        let text = file.slice(line);
        if text.starts_with('#') || text.starts_with("//") {
            found.push(line);
        }
    }
    found
}

/// The strings that span lines, whose indentation says nothing of the code around them.
pub fn long_texts(file: &Arc<SourceFile>, grammar: Grammar) -> Vec<Range> {
    let mut found = Vec::new();
    if let Ok(tree) = super::parse(file, grammar) {
        super::walk(tree.root_node(), |node| {
            let is_text = [
                "heredoc_template",
                "template_string",
                "string",
                "raw_string_literal",
                "verbatim_string_literal",
                "interpolated_string_expression",
                "string_literal",
            ]
            .contains(&node.kind());
            if is_text && file.slice(range(node)).contains('\n') {
                found.push(range(node));
            }
            !is_text
        });
    }
    found
}

/// Parses each file once, however often it is asked about.
#[derive(Default)]
pub struct Trees(RefCell<Vec<(Arc<SourceFile>, Option<Tree>)>>);

impl Trees {
    pub fn of(&self, file: &Arc<SourceFile>, grammar: Grammar) -> Option<Tree> {
        let mut known = self.0.borrow_mut();
        if let Some((_, tree)) = known.iter().find(|(other, _)| Arc::ptr_eq(other, file)) {
            return tree.clone();
        }
        let tree = super::parse(file, grammar).ok();
        known.push((Arc::clone(file), tree.clone()));
        tree
    }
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
pub struct Lists(Option<Tree>, Arc<SourceFile>);

impl Lists {
    pub fn of(file: &Arc<SourceFile>, grammar: Grammar) -> Self {
        Self(super::parse(file, grammar).ok(), Arc::clone(file))
    }

    /// Whether the arguments of a call are the entries of a list.
    fn takes_any_number(&self, arguments: Node<'_>) -> bool {
        let name = arguments
            .parent()
            .and_then(|call| call.child_by_field_name("name"));
        name.is_some_and(|name| {
            matches!(
                self.1.slice(range(name)),
                "ignoreChanges" | "replaceOnChanges" | "of" | "asList"
            )
        })
    }

    pub fn entry_at(&self, at: Range) -> Option<ListEntry> {
        let root = self.0.as_ref()?.root_node();
        let mut node = root.descendant_for_byte_range(at.start as usize, at.end as usize)?;
        while let Some(parent) = node.parent()
            && range(parent) == at
        {
            node = parent;
        }
        if range(node) != at {
            return None;
        }
        let holder = node.parent()?;
        match holder.kind() {
            "argument_list" if !self.takes_any_number(holder) => None,
            "array"
            | "flow_sequence"
            | "list"
            | "tuple"
            | "literal_value"
            | "initializer_expression"
            | "collection_expression"
            | "array_initializer"
            | "argument_list" => Some(ListEntry::Inline {
                comma_before: comma_beside(node, Node::prev_sibling),
                comma_after: comma_beside(node, Node::next_sibling),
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

fn comma_beside<'t>(node: Node<'t>, step: fn(&Node<'t>) -> Option<Node<'t>>) -> Option<Range> {
    let mut sibling = step(&node)?;
    while super::is_comment(sibling) {
        sibling = step(&sibling)?;
    }
    (sibling.kind() == ",").then(|| range(sibling))
}
