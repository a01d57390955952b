//! Quoted strings and heredocs.

use unicode_normalization::UnicodeNormalization;

use super::Lowering;
use super::expressions::expressions;
use crate::ir::{Expr, ExprKind};
use crate::lang::hcl::ESCAPES;
use crate::lang::literals::unescape;
use crate::source::Range;
use crate::syntax::{Node, children, range};

/// Stands for an interpolation while the text around it is worked on.
const HOLE: &str = "\0";

/// The lines between the markers. `<<-` takes off the indentation that all but the blank ones share.
fn heredoc_body(whole: &str) -> String {
    let text = whole.replace("\r\n", "\n");
    let mut lines: Vec<&str> = text.trim_end().split_inclusive('\n').skip(1).collect();
    lines.pop();
    if !whole.starts_with("<<-") {
        return lines.concat();
    }
    let is_blank = |line: &str| line.trim().is_empty();
    let shared = lines
        .iter()
        .filter(|line| !is_blank(line))
        .map(|line| line.chars().take_while(|c| c.is_whitespace()).count())
        .min()
        .unwrap_or(0);
    let mut body = String::new();
    for line in lines {
        let indentation = if is_blank(line) { 0 } else { shared };
        body.extend(line.chars().skip(indentation));
    }
    body
}

/// The value of the text between two interpolations.
fn literal_text(written: &str, is_heredoc: bool) -> String {
    let text = if is_heredoc {
        written.to_owned()
    } else {
        unescape(written, ESCAPES)
    };
    // Terraform composes the characters of every string.
    text.replace("$${", "${")
        .replace("%%{", "%{")
        .nfc()
        .collect()
}

impl Lowering<'_> {
    pub(super) fn template(&mut self, node: Node<'_>) -> Expr {
        let at = range(node);
        let is_heredoc = node.kind() == "heredoc_template";
        let parts = children(node);
        let holes: Vec<Node<'_>> = parts
            .iter()
            .copied()
            .filter(|part| part.kind() == "template_interpolation")
            .collect();
        let body = self.text_around(&holes, at);
        let trims = |hole: &Node<'_>| {
            self.text(*hole).starts_with("${~") || self.text(*hole).ends_with("~}")
        };
        if parts.iter().any(|part| part.kind() == "template_directive")
            || holes.iter().any(trims)
            || body.matches(HOLE).count() != holes.len()
        {
            let written = if is_heredoc {
                heredoc_body(self.text(node))
            } else {
                self.text(node).to_owned()
            };
            return self.not_followed(&written, &parts, at);
        }
        let mut pieces = Vec::new();
        for (index, written) in body.split(HOLE).enumerate() {
            let text = literal_text(written, is_heredoc);
            if !text.is_empty() || body.is_empty() {
                pieces.push(Expr::string(&text, at));
            }
            if let Some(hole) = holes.get(index)
                && let Some(inner) = expressions(*hole).next()
            {
                pieces.push(self.expression(inner));
            }
        }
        match <[Expr; 1]>::try_from(pieces) {
            // A lone interpolation gives its value, of whatever type.
            Ok([only]) => only,
            Err(pieces) => Expr::new(ExprKind::Template(pieces), at),
        }
    }

    /// What stands between a template's quotes or markers, with [`HOLE`] for each interpolation.
    /// The grammar's literal nodes leave out blanks, so the text is taken from the file.
    fn text_around(&self, holes: &[Node<'_>], at: Range) -> String {
        let mut whole = String::new();
        let mut start = at.start;
        for hole in holes {
            let end = range(*hole).start;
            whole.push_str(self.file.slice(Range { start, end }));
            whole.push_str(HOLE);
            start = range(*hole).end;
        }
        whole.push_str(self.file.slice(Range { start, ..at }));
        match whole
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
        {
            Some(quoted) => quoted.to_owned(),
            None => heredoc_body(&whole),
        }
    }
}
