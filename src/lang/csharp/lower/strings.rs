//! String literals: plain, verbatim, raw and interpolated.

use crate::ir::{Expr, ExprKind};
use crate::lang::literals::{Escapes, unescape};
use crate::lang::typed::classes::lower::{Lowering, child_of_kind};
use crate::lang::typed::classes::{STANDARD, lower::builtin};
use crate::syntax::{Node, children, range};

const ESCAPES: Escapes = Escapes {
    has_long_codes: true,
    keeps_backslash: false,
};
/// Stands for an interpolation while the text around it is worked out. A literal with one of its own is not followed.
const HOLE: char = '\u{fffc}';

/// A raw string over several lines loses its first and last line, and the last one's indentation.
fn dedented(raw: &str) -> String {
    let Some((lines, indentation)) = raw
        .split_once('\n')
        .and_then(|(_, rest)| rest.rsplit_once('\n'))
    else {
        return raw.to_owned();
    };
    let lines: Vec<&str> = lines
        .split('\n')
        .map(|line| line.strip_prefix(indentation).unwrap_or_default())
        .collect();
    lines.join("\n")
}

/// `literal` has its prefix and its quotes.
fn content(literal: &str) -> String {
    let literal = literal.replace("\r\n", "\n");
    let quoted = literal
        .trim_start_matches(['$', '@'])
        .trim_end_matches("u8");
    let prefix = &literal[..literal.len() - literal.trim_start_matches(['$', '@']).len()];
    if quoted.starts_with("\"\"\"") && !prefix.contains('@') {
        return dedented(quoted.trim_matches('"'));
    }
    let inside = quoted
        .get(1..quoted.len().saturating_sub(1))
        .unwrap_or_default();
    let inside = if prefix.contains('$') {
        inside.replace("{{", "{").replace("}}", "}")
    } else {
        inside.to_owned()
    };
    if prefix.contains('@') {
        inside.replace("\"\"", "\"")
    } else {
        unescape(&inside, ESCAPES)
    }
}

pub fn lower<'t>(lowering: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let (at, text) = (range(node), lowering.text(node));
    match node.kind() {
        "string_literal" | "verbatim_string_literal" | "raw_string_literal" => {
            Some(Expr::string(&content(text), at))
        }
        "interpolated_string_expression" => Some(interpolated(lowering, node)),
        _ => None,
    }
}

fn interpolated<'t>(lowering: &mut Lowering<'t>, node: Node<'t>) -> Expr {
    let (at, mut from) = (range(node), node.start_byte());
    let (mut skeleton, mut values) = (String::new(), Vec::new());
    let between = |from: usize, to: usize| lowering.file.text.get(from..to).unwrap_or_default();
    let holes: Vec<Node<'t>> = children(node)
        .into_iter()
        .filter(|part| part.kind() == "interpolation")
        .collect();
    for hole in &holes {
        skeleton.push_str(between(from, hole.start_byte()));
        skeleton.push(HOLE);
        from = hole.end_byte();
    }
    skeleton.push_str(between(from, node.end_byte()));
    let call = std::iter::successors(Some(node), Node::parent).nth(3);
    let takes_outputs = call.is_some_and(|call| {
        lowering
            .field_text(call, "function")
            .ends_with("Output.Format")
    });
    for hole in holes {
        values.push(formatted(lowering, hole, takes_outputs));
    }
    let text = content(&skeleton);
    if text.matches(HOLE).count() != values.len() {
        return Expr::opaque(text, values, at);
    }
    let (mut parts, mut values) = (Vec::new(), values.into_iter());
    for piece in text.split(HOLE) {
        parts.push(Expr::string(piece, at));
        parts.extend(values.next());
    }
    Expr::new(ExprKind::Template(parts), at)
}

fn formatted<'t>(lowering: &mut Lowering<'t>, hole: Node<'t>, takes_outputs: bool) -> Expr {
    let at = range(hole);
    let inner = children(hole)
        .into_iter()
        .find(|part| !part.kind().starts_with("interpolation_"));
    let value = inner.map_or(Expr::damaged(at), |inner| lowering.expression(inner));
    let clauses = [
        "interpolation_alignment_clause",
        "interpolation_format_clause",
    ]
    .map(|kind| child_of_kind(hole, kind).map_or("", |clause| lowering.text(clause)));
    if clauses == ["", ""] {
        return match inner.map(|inner| lowering.type_of_place(inner)) {
            _ if takes_outputs => builtin("resolved text", vec![value], at),
            Some(crate::lang::typed::classes::Type::Promised(_)) => {
                Expr::opaque("text", vec![value], at)
            }
            _ => builtin("text", vec![value], at),
        };
    }
    let format = Expr::string(&format!("{{0{}}}", clauses.concat()), at);
    Expr::new(ExprKind::Builtin(STANDARD, "String".into()), at).call_method(
        "Format",
        vec![format, value],
        at,
    )
}
