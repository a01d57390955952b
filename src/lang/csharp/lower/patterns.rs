//! Patterns, each as a test of a value that a temporary holds.

use super::written_type;
use crate::ir::{Expr, ExprKind, Name, Operator};
use crate::lang::typed::classes::Type;
use crate::lang::typed::classes::lower::{
    Lowering, builtin, child_of_kind, conditional, null, unfollowed,
};
use crate::lang::typed::operator;
use crate::syntax::{self, Fields, Node, children, range};

pub fn test<'t>(lowering: &mut Lowering<'t>, held: &Name, pattern: Node<'t>) -> Expr {
    let at = range(pattern);
    lowering
        .nested(at, |lowering| test_of_kind(lowering, held, pattern))
        .unwrap_or(Expr::skipped(at))
}

fn test_of_kind<'t>(lowering: &mut Lowering<'t>, held: &Name, pattern: Node<'t>) -> Expr {
    let (at, parts, name) = (range(pattern), children(pattern), pattern.field("name"));
    let (value, written) = (Expr::name(held, at), lowering.type_in(pattern, "type"));
    if child_of_kind(pattern, "parenthesized_variable_designation").is_some() {
        return unfollowed("this kind of pattern", at);
    }
    match (pattern.kind(), &parts[..]) {
        ("discard", _) => Expr::boolean(true, at),
        ("parenthesized_pattern", [inner]) => test(lowering, held, *inner),
        ("negated_pattern", [inner]) => {
            Expr::new(ExprKind::Not(Box::new(test(lowering, held, *inner))), at)
        }
        ("and_pattern", [left, right]) => {
            test(lowering, held, *left).binary(Operator::And, test(lowering, held, *right), at)
        }
        ("or_pattern", [left, right]) => {
            test(lowering, held, *left).binary(Operator::Or, test(lowering, held, *right), at)
        }
        ("relational_pattern", [bound]) => value.binary(
            operator(syntax::shape(pattern).get(1).unwrap_or(&"")),
            lowering.expression(*bound),
            at,
        ),
        ("var_pattern" | "declaration_pattern", _)
            if matches!(lowering.field_text(pattern, "type"), "" | "var") =>
        {
            lowering.binding(held, &written, name, Expr::boolean(true, at))
        }
        ("declaration_pattern" | "type_pattern", _) => lowering.type_test(held, &written, name, at),
        ("recursive_pattern", _) => recursive(lowering, held, pattern, &written),
        ("constant_pattern", [constant]) if constant.kind() == "generic_name" => {
            lowering.type_test(held, &written_type(lowering, *constant, 0), None, at)
        }
        ("constant_pattern", [constant]) => {
            builtin("matches", vec![value, lowering.expression(*constant)], at)
        }
        (kind, _) if kind.ends_with("_pattern") => unfollowed("this kind of pattern", at),
        _ => builtin("matches", vec![value, lowering.expression(pattern)], at),
    }
}

fn recursive<'t>(
    lowering: &mut Lowering<'t>,
    held: &Name,
    pattern: Node<'t>,
    written: &Type,
) -> Expr {
    let (at, name) = (range(pattern), pattern.field("name"));
    let mut all = match written {
        Type::Any => lowering.binding(
            held,
            written,
            name,
            Expr::name(held, at).binary(Operator::LooseNotEqual, null(at), at),
        ),
        _ => lowering.type_test(held, written, name, at),
    };
    for clause in children(pattern)
        .into_iter()
        .filter(|clause| clause.kind().ends_with("_clause"))
    {
        for (position, part) in children(clause).into_iter().enumerate() {
            let inner = children(part);
            let keys = match (&inner[..], clause.kind()) {
                ([key, _], "property_pattern_clause") => lowering.text(*key).to_owned(),
                _ => position.to_string(),
            };
            let member = keys
                .split('.')
                .take(16)
                .fold(Expr::name(held, at), |holder, key| {
                    holder.member(Expr::string(key, at), at)
                });
            let Some(inner) = inner.last() else { continue };
            let next = lowering.holding(member, at, |lowering, member| {
                test(lowering, member, *inner)
            });
            all = all.then(Operator::And, next);
        }
    }
    all
}

/// A pattern, and the `when` that may follow it.
pub fn guarded<'t>(lowering: &mut Lowering<'t>, held: &Name, head: &[Node<'t>]) -> Expr {
    let mut all = Expr::boolean(
        true,
        head.first().map(|first| range(*first)).unwrap_or_default(),
    );
    for part in head {
        let next = match children(*part).pop() {
            Some(condition) if part.kind() == "when_clause" => lowering.expression(condition),
            _ => test(lowering, held, *part),
        };
        all = all.then(Operator::And, next);
    }
    all
}

pub fn switch_expression<'t>(lowering: &mut Lowering<'t>, node: Node<'t>, expected: &Type) -> Expr {
    const MAX_ARMS: usize = 200;
    let (at, parts) = (range(node), children(node));
    let Some((subject, arms)) = parts
        .split_first()
        .filter(|(_, arms)| arms.len() <= MAX_ARMS)
    else {
        return unfollowed("a switch with so many arms", at);
    };
    let subject = lowering.expression(*subject);
    lowering.holding(subject, at, |lowering, held| {
        let mut lowered = Vec::new();
        for arm in arms {
            let mut head = children(*arm);
            let Some(value) = head.pop() else { continue };
            lowered.push((
                guarded(lowering, held, &head),
                lowering.expecting(value, expected),
            ));
        }
        let none = Expr::opaque("no arm", vec![Expr::name(held, at)], at);
        lowered
            .into_iter()
            .rev()
            .fold(none, |later, (test, value)| {
                conditional(test, value, later, at)
            })
    })
}
