//! `variable` blocks, their type constraints, and the values that `.tfvars` files give them.

use super::expressions::{expressions, key_and_value};
use super::{Item, Lowering, builtin};
use crate::ir::{Expr, ExprKind, Member};
use crate::lang::hcl::files::{is_override, override_kind};
use crate::model::Problem;
use crate::source::Range;
use crate::syntax::data::{DataKind, read_data};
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
            let kind = override_kind(&self.file.path);
            let changes = Expr::opaque("override", vec![default, constraint, is_nullable], at);
            self.define(&format!("{kind}.{name}"), changes);
            return;
        }
        let has_default = !matches!(default.kind, ExprKind::Undefined);
        self.facts.variables.push((name.to_owned(), has_default));
        let args = vec![Expr::string(name, at), default, constraint, is_nullable];
        let mut value = builtin("variable", args, at);
        if self.is_secret(block) {
            value = builtin("sensitive", vec![value], at);
        }
        self.define(&format!("var.{name}"), value);
    }

    /// An attribute of a `.tfvars` file.
    pub(super) fn variable_value(&mut self, name: Node<'_>, value: Node<'_>) {
        let value = self.expression(value);
        self.facts.values.push((self.text(name).to_owned(), value));
    }

    /// A `.tfvars.json` file.
    pub(super) fn json_values(&mut self) -> Result<(), Problem> {
        // The reader of positions takes YAML too, which Terraform does not.
        if let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(&self.file.text) {
            let line = self.file.line_range(error.line().max(1));
            return Err(Problem::new(self.file.span(line), "it is not valid JSON"));
        }
        let DataKind::Map(entries) = read_data(self.file)?.kind else {
            return Err(Problem::new(self.file.start(), "it is not a JSON object"));
        };
        for entry in entries.iter().filter(|entry| &*entry.key != "//") {
            let value = entry.value.to_literal();
            self.facts.values.push((entry.key.to_string(), value));
        }
        Ok(())
    }

    pub(super) fn is_secret(&self, block: &Item<'_>) -> bool {
        ["sensitive", "ephemeral"]
            .iter()
            .any(|name| self.flag(block, name) == Some(true))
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
