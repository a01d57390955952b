//! Adds an item to a list between brackets, in the layout that the list has.

use crate::ir::Insertion;
use crate::source::{Range, SourceFile};
use crate::syntax::{self, Node};

/// The blanks that start the line, if nothing else comes before the offset.
pub(super) fn indentation_at(file: &SourceFile, offset: usize) -> Option<&str> {
    let line = file.line_range(file.line_of(offset as u32));
    let before = file.slice(Range::new(line.start as usize, offset));
    before.trim().is_empty().then_some(before)
}

pub(super) fn end_of_line(file: &SourceFile, offset: usize) -> usize {
    file.line_range(file.line_of(offset as u32)).end as usize
}

pub(super) fn append(file: &SourceFile, list: Node<'_>, item: &str) -> Vec<Insertion> {
    let Some(last) = syntax::children(list).pop() else {
        let is_object = file.slice(syntax::range(list)).starts_with('{');
        let text = if is_object {
            format!(" {item} ")
        } else {
            item.to_owned()
        };
        return vec![Insertion::new(list.start_byte() + 1, text)];
    };
    let closing = list.end_byte() - 1;
    let (Some(indentation), Some(_)) = (
        indentation_at(file, last.start_byte()),
        indentation_at(file, closing),
    ) else {
        return vec![Insertion::new(last.end_byte(), format!(", {item}"))];
    };
    // The item gets the last line, so that comments stay with what they are about.
    let end = file.line_range(file.line_of(closing as u32) - 1).end as usize;
    let mut cursor = list.walk();
    let has_comma = (list.children(&mut cursor))
        .any(|child| child.kind() == "," && child.start_byte() >= last.end_byte());
    if has_comma {
        vec![Insertion::new(end, format!("\n{indentation}{item},"))]
    } else if end == last.end_byte() {
        vec![Insertion::new(end, format!(",\n{indentation}{item}"))]
    } else {
        vec![
            Insertion::new(last.end_byte(), ","),
            Insertion::new(end, format!("\n{indentation}{item}")),
        ]
    }
}
