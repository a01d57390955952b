//! `variable` blocks, their type constraints, and the values that `.tfvars` files give them.

use super::expressions::{expressions, key_and_value};
use super::{Item, Lowering, builtin};
use crate::ir::{Expr, ExprKind, Member};
use crate::lang::hcl::files::{is_automatic, is_override, optional_kind};
use crate::source::Range;
use crate::syntax::{Node, children, range};

fn unwrapped(mut node: Node<'_>) -> Node<'_> {
    while matches!(node.kind(), "expression" | "collection_value")
        && let Some(inner) = children(node).pop()
    {
        node = inner;
    }
    node
}

impl Lowering<'_> {
    pub(super) fn variable(&mut self, block: &Item<'_>) {
        let name = self.label(block, 0);
        let at = range(block.node);
        let is_secret = ["sensitive", "ephemeral"]
            .iter()
            .any(|name| self.flag(block, name) == Some(true));
        let is_nullable = Expr::boolean(self.flag(block, "nullable").unwrap_or(true), at);
        let default = match self.attribute(block, "default") {
            Some(default) => self.expression(default),
            None => Expr::new(ExprKind::Undefined, at),
        };
        let constraint = match self.attribute(block, "type") {
            Some(constraint) => self.constraint(constraint),
            None => Expr::new(ExprKind::Undefined, at),
        };
        if is_override(&self.file.path) {
            let kind = optional_kind(&self.file.path);
            let changes = Expr::opaque("override", vec![default, constraint, is_nullable], at);
            self.define(&format!("{kind}.{name}"), changes);
            return;
        }
        let args = vec![Expr::string(name, at), default, constraint, is_nullable];
        let mut value = builtin("variable", args, at);
        if is_secret {
            value = Expr::new(ExprKind::Secret(Box::new(value)), at);
        }
        self.define(&format!("var.{name}"), value);
    }

    /// An attribute of a `.tfvars` file.
    pub(super) fn variable_value(&mut self, name: Node<'_>, value: Node<'_>) {
        let kind = if is_automatic(&self.file.path) {
            "given".into()
        } else {
            optional_kind(&self.file.path)
        };
        let value = self.expression(value);
        self.define(&format!("{kind}.{}", self.text(name)), value);
    }

    fn flag(&self, block: &Item<'_>, name: &str) -> Option<bool> {
        let value = self.attribute(block, name)?;
        Some(self.text(value).trim_matches('"') != "false")
    }

    /// A type as a value: `set(string)` is `["set", "string"]`, and `optional(bool, true)` is
    /// `["optional", "bool", true]`.
    fn constraint(&mut self, node: Node<'_>) -> Expr {
        let at = range(node);
        if !self.nesting.enter(at) {
            return Expr::skipped(at);
        }
        let inner = unwrapped(node);
        let constraint = match inner.kind() {
            "function_call" => self.constraint_call(inner, at),
            "tuple" => {
                let items = expressions(inner).map(|item| self.constraint(item));
                Expr::list(items.collect(), at)
            }
            "object" => self.object_constraint(inner, at),
            _ => Expr::string(self.text(inner), at),
        };
        self.nesting.leave();
        constraint
    }

    fn constraint_call(&mut self, call: Node<'_>, at: Range) -> Expr {
        let mut parts = vec![Expr::string(self.function_name(call), at)];
        let mut written = children(call).into_iter().flat_map(expressions);
        if let Some(argument) = written.next() {
            parts.push(self.constraint(argument));
        }
        if let Some(default) = written.next() {
            parts.push(self.expression(default));
        }
        Expr::list(parts, at)
    }

    fn object_constraint(&mut self, object: Node<'_>, at: Range) -> Expr {
        let mut fields = Vec::new();
        for (key, value) in children(object).into_iter().filter_map(key_and_value) {
            let key = Expr::string(self.text(key), range(key));
            fields.push(Member::Field(key, self.constraint(value)));
        }
        Expr::new(ExprKind::Object(fields), at)
    }
}
