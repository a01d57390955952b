//! Reads a file: its package, its imports and its written types.

mod declarations;
mod expressions;
mod statements;

use crate::ir::{Expr, Stmt, Using};
use crate::lang::typed::classes::Type;
use crate::lang::typed::classes::lower::{Lowering, Syntax, child_of_kind};
use crate::syntax::{Fields, Node, children, range};

pub struct JavaSyntax;

fn dotted(lowering: &Lowering<'_>, holder: Node<'_>) -> String {
    let name = children(holder)
        .into_iter()
        .find(|child| child.kind().ends_with("identifier"));
    name.map_or("", |name| lowering.text(name))
        .split_whitespace()
        .collect()
}

fn import(lowering: &Lowering<'_>, node: Node<'_>) -> Using {
    let target = dotted(lowering, node);
    let (holder, name) = target.rsplit_once('.').unwrap_or(("", &target));
    match (
        child_of_kind(node, "static"),
        child_of_kind(node, "asterisk"),
    ) {
        (None, None) => Using::Alias {
            name: name.into(),
            target: target.clone(),
        },
        (None, Some(_)) => Using::Namespace(target),
        (Some(_), None) => Using::Member {
            name: name.into(),
            holder: holder.into(),
        },
        (Some(_), Some(_)) => Using::Members(target),
    }
}

fn written_type(lowering: &Lowering<'_>, node: Node<'_>, depth: usize) -> Type {
    const MAX_DEPTH: usize = 16;
    let inner = |node: Option<Node<'_>>| {
        node.filter(|_| depth < MAX_DEPTH)
            .map_or(Type::Any, |node| written_type(lowering, node, depth + 1))
    };
    let name = || {
        lowering
            .text(node)
            .split('<')
            .next()
            .unwrap_or_default()
            .split_whitespace()
            .collect::<String>()
    };
    match node.kind() {
        "array_type" => Type::list_of(inner(node.field("element"))),
        "annotated_type" | "superclass" | "wildcard" => inner(children(node).pop()),
        "generic_type" => {
            let arguments = child_of_kind(node, "type_arguments")
                .map(children)
                .unwrap_or_default();
            Type::named(
                &name(),
                Some(
                    arguments
                        .into_iter()
                        .map(|argument| inner(Some(argument)))
                        .collect(),
                ),
            )
        }
        // The classes that wrap a number or a truth value may be null.
        _ => match Type::named(&name(), None) {
            boxed @ (Type::Number | Type::Fraction | Type::Bool)
                if node.kind() == "type_identifier" =>
            {
                Type::Nullable(Box::new(boxed))
            }
            other => other,
        },
    }
}

impl Syntax for JavaSyntax {
    fn file<'t>(&self, lowering: &mut Lowering<'t>, root: Node<'t>) {
        for node in children(root) {
            match node.kind() {
                "package_declaration" => lowering.namespace = dotted(lowering, node),
                "import_declaration" => {
                    let using = import(lowering, node);
                    lowering.facts.usings.push(using);
                }
                "method_declaration" => lowering
                    .facts
                    .unfollowed
                    .push(("methods outside a class", range(node))),
                _ => {
                    if let Some(declaration) = declarations::read_type(lowering, node) {
                        lowering.declare_type(declaration);
                    }
                }
            }
        }
    }

    fn expression<'t>(
        &self,
        lowering: &mut Lowering<'t>,
        node: Node<'t>,
        expected: &Type,
    ) -> Option<Expr> {
        expressions::lower(lowering, node, expected)
    }

    fn statement<'t>(
        &self,
        lowering: &mut Lowering<'t>,
        node: Node<'t>,
        out: &mut Vec<Stmt>,
    ) -> bool {
        statements::lower(lowering, node, out)
    }

    fn place<'t>(&self, lowering: &mut Lowering<'t>, node: Node<'t>) -> Option<[Expr; 2]> {
        match node.kind() {
            "array_access" => Some([lowering.part(node, "array"), lowering.part(node, "index")]),
            "field_access" => {
                let (holder, field) = (node.field("object")?, node.field("field")?);
                if field.kind() == "this" {
                    return None;
                }
                let holder = if matches!(holder.kind(), "this" | "super") {
                    Expr::new(crate::ir::ExprKind::This, range(holder))
                } else {
                    lowering.expression(holder)
                };
                Some([holder, Expr::string(lowering.text(field), range(field))])
            }
            _ => None,
        }
    }

    fn written_type(&self, lowering: &Lowering<'_>, node: Node<'_>) -> Type {
        written_type(lowering, node, 0)
    }
}
