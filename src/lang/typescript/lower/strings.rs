//! String literals and templates.

use super::Lowering;
use crate::ir::{Expr, ExprKind};
use crate::lang::literals;
use crate::lang::typescript::ESCAPES;
use crate::model::Symbol;
use crate::source::Range;
use crate::syntax::{Node, children, range};

impl Lowering<'_> {
    pub(super) fn string(&self, node: Node<'_>) -> String {
        let text = self.text(node);
        let inside = text.get(1..text.len().saturating_sub(1));
        literals::unescape(inside.unwrap_or_default(), ESCAPES)
    }

    pub(super) fn template(&mut self, node: Node<'_>) -> ExprKind {
        let whole = range(node);
        let literal = |this: &Self, start, end| {
            let written = this.file.slice(Range { start, end });
            Expr::string(&literals::unescape(written, ESCAPES), whole)
        };
        let mut parts = Vec::new();
        let mut start = whole.start + 1;
        for hole in children(node)
            .into_iter()
            .filter(|child| child.kind() == "template_substitution")
        {
            parts.push(literal(self, start, range(hole).start));
            parts.extend(children(hole).into_iter().map(|inner| self.expr(inner)));
            start = range(hole).end;
        }
        let last = literal(self, start, whole.end.saturating_sub(1));
        if parts.is_empty() {
            return last.kind;
        }
        parts.push(last);
        ExprKind::Template(parts)
    }

    /// Pulumi's `interpolate` gives what a plain template does. No other tag is followed.
    pub(super) fn tagged_template(&mut self, tag: Node<'_>, template: Node<'_>) -> ExprKind {
        let text = self.expr(template);
        if self.text(tag).ends_with("interpolate") {
            return text.kind;
        }
        let symbol = Symbol::of(self.raw_pieces(template));
        ExprKind::Opaque(symbol, vec![self.expr(tag), text])
    }

    /// A tag receives the text between a template's holes as it is written.
    fn raw_pieces(&self, template: Node<'_>) -> Vec<&str> {
        let piece = |part: Node<'_>| {
            if part.kind() == "template_substitution" {
                ""
            } else {
                self.text(part)
            }
        };
        children(template).into_iter().map(piece).collect()
    }
}
