//! `${…}` and the `fn::` built-ins.

use super::functions::BUILTINS;
use crate::ir::{Expr, ExprKind, Intrinsic};
use crate::path::{PropertyPath, Step};
use crate::source::Range;
use crate::syntax::MAX_NESTING;
use crate::syntax::data::{Data, Entry};

pub(super) fn expression(data: &Data) -> Expr {
    data.to_expr(&|part| match (part.as_str(), part.entries()) {
        (Some(text), _) if text.contains('$') => Some(interpolation(text, part.range)),
        (_, [only]) if only.key.to_ascii_lowercase().starts_with("fn::") => {
            Some(builtin(only, part.range))
        }
        _ => None,
    })
}

fn interpolation(text: &str, at: Range) -> Expr {
    let mut parts = Vec::new();
    let mut literal = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('$') {
        literal.push_str(before);
        if let Some((inside, after)) = after
            .strip_prefix('{')
            .and_then(|open| open.split_once('}'))
        {
            if !literal.is_empty() {
                parts.push(Expr::string(&literal, at));
                literal.clear();
            }
            parts.push(access(inside, at));
            rest = after;
        } else {
            literal.push('$');
            rest = after.strip_prefix('$').unwrap_or(after);
        }
    }
    literal.push_str(rest);
    if !literal.is_empty() {
        parts.push(Expr::string(&literal, at));
    }
    // A lone `${…}` keeps the type of its value.
    if parts.len() == 1 {
        parts.remove(0)
    } else {
        Expr::new(ExprKind::Template(parts), at)
    }
}

fn access(text: &str, at: Range) -> Expr {
    if text == "pulumi.stack" {
        return Expr::new(ExprKind::StackName, at);
    }
    let steps = PropertyPath::parse(text.trim()).unwrap_or_default().0;
    let (root, rest) = match &steps[..] {
        [Step::Key(root), rest @ ..] if steps.len() < MAX_NESTING => (root, rest),
        _ => return Expr::opaque(text, Vec::new(), at),
    };
    let mut value = Expr::name(root, at);
    for step in rest {
        let key = match step {
            Step::Key(key) => Expr::string(key, at),
            Step::Index(index) => Expr::number(*index as f64, at),
            Step::Wildcard => Expr::string("*", at),
        };
        value = value.member(key, at);
    }
    value
}

fn builtin(call: &Entry, at: Range) -> Expr {
    let name = call.key.to_ascii_lowercase();
    match (name.as_str(), call.value.items()) {
        ("fn::secret", _) => Expr::new(ExprKind::Secret(Box::new(expression(&call.value))), at),
        ("fn::join", [separator, list]) => {
            expression(list).intrinsic(Intrinsic::Join, vec![expression(separator)], at)
        }
        ("fn::split", [separator, text]) => {
            expression(text).intrinsic(Intrinsic::Split, vec![expression(separator)], at)
        }
        ("fn::select", [index, list]) => expression(list).member(expression(index), at),
        _ => {
            let function = ExprKind::Builtin(BUILTINS, name.trim_start_matches(BUILTINS).into());
            Expr::new(function, at).call(vec![expression(&call.value)], at)
        }
    }
}
