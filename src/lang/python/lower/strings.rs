//! String literals, with their prefixes and interpolations.

use super::{Lowering, builtin, children};
use crate::ir::{Expr, ExprKind};
use crate::lang::literals::unescape;
use crate::lang::python::ESCAPES;
use crate::source::Range;
use crate::syntax::{self, Fields, Node, range};

/// The value of a run of text, in a literal with a prefix such as `rf`.
fn content(written: &str, prefix: &str) -> String {
    let text = if prefix.contains('r') {
        written.replace("\r\n", "\n")
    } else {
        unescape(written, ESCAPES)
    };
    if prefix.contains('f') {
        text.replace("{{", "{").replace("}}", "}")
    } else {
        text
    }
}

impl Lowering<'_> {
    pub(super) fn string(&mut self, node: Node<'_>) -> Expr {
        let at = range(node);
        let prefix = self
            .text(node)
            .split(['"', '\''])
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let mut pieces = Vec::new();
        for part in children(node) {
            match part.kind() {
                // The names of characters are not known here.
                "string_content" if !prefix.contains('r') && self.text(part).contains("\\N{") => {
                    pieces.push(Expr::new(ExprKind::Verbatim, range(part)))
                }
                "string_content" => {
                    pieces.push(Expr::string(&content(self.text(part), &prefix), at))
                }
                "interpolation" => pieces.push(self.interpolation(part, at)),
                _ => {}
            }
        }
        match <[Expr; 1]>::try_from(pieces) {
            Ok([only]) if only.as_str().is_some() => only,
            Ok(only) => Expr::new(ExprKind::Template(only.into()), at),
            Err(none) if none.is_empty() => Expr::string("", at),
            Err(pieces) => Expr::new(ExprKind::Template(pieces), at),
        }
    }

    fn interpolation(&mut self, node: Node<'_>, at: Range) -> Expr {
        let mut parts = vec![self.field_expression(node, "expression")];
        if node.child_count() == 3 {
            return builtin("str", parts, at);
        }
        if node.child_count() == 4
            && let Some(format) = self.field_text(node, "format_specifier").strip_prefix(':')
            && !format.contains('{')
        {
            parts.push(Expr::string(format, at));
            return builtin("format", parts, at);
        }
        // A format can have fields of its own.
        if let Some(format) = node.field("format_specifier") {
            syntax::walk(format, |part| {
                if part.kind() == "format_expression" {
                    parts.push(self.field_expression(part, "expression"));
                }
                matches!(part.kind(), "format_specifier" | "format_expression")
            });
        }
        // With `=`, the expression's own text is a part of the result.
        let value = node
            .field("expression")
            .map_or(0, |value| value.end_byte() - node.start_byte());
        let format = self.text(node).get(value..).unwrap_or_default();
        let how = if format.trim_start().starts_with('=') {
            self.text(node)
        } else {
            format
        };
        Expr::opaque(how, parts, at)
    }
}
