//! The statements that C# writes in its own way.

use super::declarations::{first_value, parameters};
use super::patterns;
use crate::ir::{Case, Expr, ExprKind, Pattern, Stmt};
use crate::lang::typed::classes::Type;
use crate::lang::typed::classes::lower::{Lowering, builtin, child_of_kind};
use crate::syntax::{Fields, Node, children, range};

pub fn lower<'t>(lowering: &mut Lowering<'t>, node: Node<'t>, out: &mut Vec<Stmt>) -> bool {
    let (at, part) = (range(node), |field| node.field(field));
    match node.kind() {
        "local_declaration_statement" => {
            if let Some(declaration) = child_of_kind(node, "variable_declaration") {
                variables(lowering, declaration, out);
                if child_of_kind(node, "using").is_some() {
                    note_disposed(lowering, declaration, out);
                }
            }
        }
        "variable_declaration" => variables(lowering, node, out),
        "local_function_statement" => {
            let (name, parameters) = (
                lowering.field_text(node, "name"),
                parameters(lowering, part("parameters")),
            );
            let own_types = super::declarations::type_parameters(lowering, node);
            lowering.type_parameters.extend(own_types);
            let mut function = lowering.lambda(
                &parameters,
                part("body"),
                lowering.type_in(node, "type"),
                at,
            );
            if let ExprKind::Function(own) = &mut function.kind
                && let Some(own) = std::sync::Arc::get_mut(own)
            {
                own.name = Some(name.into());
            }
            out.push(Stmt::Lazy(name.into(), function.into()));
        }
        "foreach_statement" => {
            let (collection, written) =
                (lowering.part(node, "right"), lowering.type_in(node, "type"));
            out.push(
                lowering.each_of(collection, part("body"), |lowering| match part("left") {
                    Some(left) if left.kind() == "tuple_expression" => lowering.target(left),
                    left => left.map_or(Pattern::Skip, |left| lowering.designation(left, &written)),
                }),
            );
        }
        "using_statement" => out.push(lowering.in_scope(|lowering| {
            let mut body = Vec::new();
            for inner in children(node) {
                if Some(inner) == part("body") || inner.kind() == "variable_declaration" {
                    lowering.statement(inner, &mut body);
                    note_disposed(lowering, inner, &mut body);
                } else {
                    body.push(Stmt::Expr(builtin(
                        "disposed",
                        vec![lowering.expression(inner)],
                        at,
                    )));
                }
            }
            Stmt::Block(body)
        })),
        "yield_statement" => out.push(lowering.yielded(children(node).pop(), at)),
        "switch_statement" => out.push(lowering.in_scope(|lowering| switch(lowering, node))),
        _ => return false,
    }
    true
}

fn note_disposed<'t>(lowering: &Lowering<'t>, declaration: Node<'t>, out: &mut Vec<Stmt>) {
    for variable in children(declaration)
        .into_iter()
        .filter(|own| own.kind() == "variable_declarator")
    {
        let at = range(variable);
        out.push(Stmt::Expr(builtin(
            "disposed",
            vec![lowering.name(lowering.field_text(variable, "name"), at)],
            at,
        )));
    }
}

fn variables<'t>(lowering: &mut Lowering<'t>, node: Node<'t>, out: &mut Vec<Stmt>) {
    let written = lowering.type_in(node, "type");
    for variable in children(node)
        .into_iter()
        .filter(|own| own.kind() == "variable_declarator")
    {
        let first = first_value(variable);
        let value = first.map_or(Expr::new(ExprKind::Undefined, range(variable)), |value| {
            lowering.expecting(value, &written)
        });
        lowering.note_view(first, out);
        let is_created = |value: &Node<'t>| {
            written == Type::Any && value.kind().ends_with("creation_expression")
        };
        let own = first
            .filter(is_created)
            .map_or(written.clone(), |value| lowering.type_in(value, "type"));
        out.push(Stmt::Declare(
            lowering.declare(lowering.field_text(variable, "name"), own),
            value,
        ));
    }
}

fn switch<'t>(lowering: &mut Lowering<'t>, node: Node<'t>) -> Stmt {
    let (at, held) = (range(node), lowering.temporary());
    let subject = Expr::assign(
        Pattern::Name(held.clone()),
        lowering.part(node, "value"),
        at,
    );
    let mut cases = Vec::new();
    for section in node.field("body").map(children).unwrap_or_default() {
        let is_statement =
            |inner: &Node<'t>| inner.kind().ends_with("_statement") || inner.kind() == "block";
        let (body, head): (Vec<Node<'t>>, Vec<Node<'t>>) =
            children(section).into_iter().partition(is_statement);
        let test = (!head.is_empty()).then(|| patterns::guarded(lowering, &held, &head));
        cases.push(Case {
            test,
            body: lowering.statements(&body),
        });
    }
    Stmt::Block(vec![
        Stmt::Expr(subject),
        Stmt::Switch(Expr::boolean(true, at), cases),
    ])
}
