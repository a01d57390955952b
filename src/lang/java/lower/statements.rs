//! The statements that Java writes in its own way.

use super::declarations::{read_type, variable_type};
use super::written_type;
use crate::ir::{Case, Expr, ExprKind, Name, Operator, Pattern, Stmt};
use crate::lang::typed::classes::Type;
use crate::lang::typed::classes::lower::{Lowering, builtin, child_of_kind, fields, unfollowed};
use crate::syntax::{Fields, Node, children, range};

pub fn lower<'t>(lowering: &mut Lowering<'t>, node: Node<'t>, out: &mut Vec<Stmt>) -> bool {
    let at = range(node);
    match node.kind() {
        "local_variable_declaration" => {
            for variable in fields(node, "declarator") {
                lowering.note_view(variable.field("value"), out);
                out.push(declare(lowering, node, variable));
            }
        }
        "enhanced_for_statement" => {
            let (collection, written) =
                (lowering.part(node, "value"), lowering.type_in(node, "type"));
            out.push(
                lowering.each_of(collection, node.field("body"), |lowering| {
                    lowering.declare(lowering.field_text(node, "name"), written)
                }),
            );
        }
        "try_with_resources_statement" => out.push(lowering.in_scope(|lowering| {
            let resources = node.field("resources").map(children).unwrap_or_default();
            let declared = resources
                .into_iter()
                .filter(|resource| resource.field("value").is_some());
            let mut body = Vec::new();
            for resource in declared {
                body.push(declare(lowering, resource, resource));
                body.push(Stmt::Expr(builtin(
                    "disposed",
                    vec![lowering.name(lowering.field_text(resource, "name"), at)],
                    at,
                )));
            }
            body.push(lowering.attempt(node));
            Stmt::Block(body)
        })),
        "switch_expression" => out.push(switch(lowering, node, false)),
        "expression_statement" if let Some(inner) = child_of_kind(node, "switch_expression") => {
            out.push(switch(lowering, inner, false))
        }
        "yield_statement" => out.push(Stmt::Return(
            children(node)
                .pop()
                .map_or(Expr::damaged(at), |value| lowering.expression(value)),
        )),
        "class_declaration" => out.push(Stmt::Expr(unfollowed("a class inside a method", at))),
        // These see none of the variables around them.
        "record_declaration" | "enum_declaration" | "interface_declaration" => {
            if let Some(declaration) = read_type(lowering, node) {
                lowering.declare_type(declaration);
            }
        }
        _ => return false,
    }
    true
}

fn declare<'t>(lowering: &mut Lowering<'t>, declaration: Node<'t>, variable: Node<'t>) -> Stmt {
    let written = variable_type(lowering, declaration, variable);
    let value = variable
        .field("value")
        .map_or(Expr::new(ExprKind::Undefined, range(variable)), |value| {
            lowering.expecting(value, &written)
        });
    Stmt::Declare(
        lowering.declare(lowering.field_text(variable, "name"), written),
        value,
    )
}

/// `None` for the default.
fn label<'t>(lowering: &mut Lowering<'t>, held: &Name, label: Node<'t>) -> Option<Expr> {
    let (at, mut all): (_, Option<Expr>) = (range(label), None);
    for part in children(label)
        .into_iter()
        .filter(|_| !lowering.text(label).ends_with("default"))
        .collect::<Vec<_>>()
    {
        let equals = |constant| Expr::name(held, at).binary(Operator::LooseEqual, constant, at);
        let inner = children(part).pop();
        let (joint, test) = match (part.kind(), inner.map(children).as_deref()) {
            ("guard", _) => (
                Operator::And,
                inner.map_or(Expr::damaged(at), |test| lowering.expression(test)),
            ),
            ("pattern", Some([written, name])) if name.kind() == "identifier" => (
                Operator::Or,
                lowering.type_test(held, &written_type(lowering, *written, 0), Some(*name), at),
            ),
            ("pattern", _) => (Operator::Or, unfollowed("this kind of pattern", at)),
            // A member of an enum is named without its type.
            ("identifier", _) => (
                Operator::Or,
                equals(builtin(
                    "label",
                    vec![
                        lowering.expression(part),
                        Expr::string(lowering.text(part), at),
                    ],
                    at,
                )),
            ),
            _ => (Operator::Or, equals(lowering.expression(part))),
        };
        all = Some(match all {
            Some(earlier) => earlier.then(joint, test),
            None => Expr::boolean(true, at).then(Operator::And, test),
        });
    }
    all
}

/// With `gives_value`, it is the body of a function that returns what the case yields.
pub fn switch<'t>(lowering: &mut Lowering<'t>, node: Node<'t>, gives_value: bool) -> Stmt {
    let (at, held) = (range(node), lowering.temporary());
    let subject = Expr::assign(
        Pattern::Name(held.clone()),
        lowering.part(node, "condition"),
        at,
    );
    let mut cases = Vec::new();
    lowering.in_scope(|lowering| {
        for group in node.field("body").map(children).unwrap_or_default() {
            let (labels, statements): (Vec<Node<'t>>, Vec<Node<'t>>) = children(group)
                .into_iter()
                .partition(|part| part.kind() == "switch_label");
            for own in labels {
                cases.push(Case {
                    test: label(lowering, &held, own),
                    body: Vec::new(),
                });
            }
            let is_rule = group.kind() == "switch_rule";
            let mut body = match statements[..] {
                [only] if is_rule && gives_value && only.kind() == "expression_statement" => {
                    vec![Stmt::Return(
                        children(only).pop().map_or(Expr::damaged(at), |value| {
                            lowering.expecting(value, &Type::Any)
                        }),
                    )]
                }
                _ => lowering.statements(&statements),
            };
            body.extend(is_rule.then_some(Stmt::Break));
            if let Some(last) = cases.last_mut() {
                last.body = body;
            }
        }
    });
    Stmt::Block(vec![
        Stmt::Expr(subject),
        Stmt::Switch(Expr::boolean(true, at), cases),
    ])
}
