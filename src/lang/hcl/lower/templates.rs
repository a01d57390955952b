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
    let indentation = |line: &str| {
        (!line.trim().is_empty()).then(|| line.chars().take_while(|c| c.is_whitespace()).count())
    };
    let shared = lines
        .iter()
        .filter_map(|line| indentation(line))
        .min()
        .filter(|_| whole.starts_with("<<-"));
    lines
        .iter()
        .flat_map(|line| {
            line.chars()
                .skip(indentation(line).and(shared).unwrap_or(0))
        })
        .collect()
}

impl Lowering<'_> {
    /// The grammar's literal nodes leave out blanks, so the text is taken from between the interpolations.
    pub(super) fn template(&mut self, node: Node<'_>) -> Expr {
        let (at, parts, is_heredoc) = (
            range(node),
            children(node),
            node.kind() == "heredoc_template",
        );
        let holes: Vec<Node<'_>> = parts
            .iter()
            .copied()
            .filter(|part| part.kind() == "template_interpolation")
            .collect();
        let starts = [at.start]
            .into_iter()
            .chain(holes.iter().map(|hole| range(*hole).end));
        let ends = holes.iter().map(|hole| range(*hole).start).chain([at.end]);
        let between: Vec<&str> = starts
            .zip(ends)
            .map(|(start, end)| self.file.slice(Range { start, end }))
            .collect();
        let whole = between.join(HOLE);
        let body = match whole
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
        {
            Some(quoted) => quoted.to_owned(),
            None => heredoc_body(&whole),
        };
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
        let (mut pieces, mut holes) = (Vec::new(), holes.into_iter());
        for written in body.split(HOLE) {
            let text = if is_heredoc {
                written.to_owned()
            } else {
                unescape(written, ESCAPES)
            };
            // Terraform composes the characters of every string.
            let text: String = text
                .replace("$${", "${")
                .replace("%%{", "%{")
                .nfc()
                .collect();
            pieces.extend((!text.is_empty() || body.is_empty()).then(|| Expr::string(&text, at)));
            pieces.extend(
                holes
                    .next()
                    .and_then(|hole| expressions(hole).next())
                    .map(|inner| self.expression(inner)),
            );
        }
        // A lone interpolation gives its value, of whatever type.
        <[Expr; 1]>::try_from(pieces).map_or_else(
            |pieces| Expr::new(ExprKind::Template(pieces), at),
            |[only]| only,
        )
    }
}
