//! `variable` blocks and their type constraints.

use super::expressions::expressions;
use super::{Item, Lowering, builtin, is_override, optional_kind};
use crate::ir::{Element, Expr, ExprKind, Member};
use crate::model::Scalar;
use crate::syntax::{Node, children, range};

impl Lowering<'_> {
    pub(super) fn variable(&mut self, block: &Item<'_>) {
        let (name, at) = (self.label(block, 0), range(block.node));
        let flag =
            |name: &str| Some(self.text(self.attribute(block, name)?).trim_matches('"') != "false");
        let is_secret = ["sensitive", "ephemeral"]
            .iter()
            .any(|name| flag(name).unwrap_or(false));
        let is_nullable = Expr::new(
            ExprKind::Scalar(Scalar::Bool(flag("nullable").unwrap_or(true))),
            at,
        );
        let default = self
            .attribute(block, "default")
            .map(|default| self.expression(default));
        let constraint = self
            .attribute(block, "type")
            .map(|constraint| self.constraint(constraint));
        let [default, constraint] =
            [default, constraint].map(|part| part.unwrap_or(Expr::new(ExprKind::Undefined, at)));
        if is_override(&self.file.path) {
            let changes = Expr::opaque("override", vec![default, constraint, is_nullable], at);
            return self.define(
                &format!("{}.{name}", optional_kind(&self.file.path)),
                changes,
            );
        }
        let value = builtin(
            "variable",
            vec![Expr::string(name, at), default, constraint, is_nullable],
            at,
        );
        let value = if is_secret {
            Expr::new(ExprKind::Secret(Box::new(value)), at)
        } else {
            value
        };
        self.define(&format!("var.{name}"), value);
    }

    /// A type as a value: `set(string)` is `["set", "string"]`, and `optional(bool, true)` is
    /// `["optional", "bool", true]`.
    fn constraint(&mut self, node: Node<'_>) -> Expr {
        let at = range(node);
        if !self.nesting.enter(at) {
            return Expr::skipped(at);
        }
        let is_wrapper = |node: &Node<'_>| matches!(node.kind(), "expression" | "collection_value");
        let inner = std::iter::successors(Some(node), |node| {
            is_wrapper(node).then(|| children(*node).pop())?
        })
        .last()
        .unwrap_or(node);
        let list =
            |items: Vec<Expr>| ExprKind::List(items.into_iter().map(Element::Single).collect());
        let kind = match inner.kind() {
            "function_call" => {
                let name = self.function_name(inner);
                let mut written = children(inner).into_iter().flat_map(expressions);
                let argument = written.next().map(|argument| self.constraint(argument));
                let default = written.next().map(|default| self.expression(default));
                list(
                    [Expr::string(name, at)]
                        .into_iter()
                        .chain(argument)
                        .chain(default)
                        .collect(),
                )
            }
            "tuple" => list(
                expressions(inner)
                    .map(|item| self.constraint(item))
                    .collect(),
            ),
            "object" => {
                let field = |entry: Node<'_>| {
                    let (key, value) = (
                        entry.child_by_field_name("key")?,
                        entry.child_by_field_name("val")?,
                    );
                    Some(Member::Field(
                        Expr::string(self.text(key), range(key)),
                        self.constraint(value),
                    ))
                };
                ExprKind::Object(children(inner).into_iter().filter_map(field).collect())
            }
            _ => ExprKind::Scalar(Scalar::String(self.text(inner).into())),
        };
        self.nesting.leave();
        Expr::new(kind, at)
    }
}
