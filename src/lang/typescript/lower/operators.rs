//! Unary and binary operators, and assignments.

use std::sync::Arc;

use super::Lowering;
use crate::ir::{Expr, ExprKind, Operator, Pattern};
use crate::lang::typed;
use crate::model::Symbol;
use crate::syntax::{Fields, Node, range};

fn operator(token: &str) -> Operator {
    match token {
        "===" => Operator::Equal,
        "!==" => Operator::NotEqual,
        "in" => Operator::HasKey,
        "instanceof" => Operator::InstanceOf,
        _ => typed::operator(token),
    }
}

impl Lowering<'_> {
    pub(super) fn chain(&mut self, node: Node<'_>) -> ExprKind {
        let mut links = Vec::new();
        let mut first = node;
        while first.kind() == "binary_expression"
            && let Some(left) = first.field("left")
        {
            links.push(first);
            first = left;
        }
        if links.is_empty() {
            return ExprKind::Damaged;
        }
        let first = Box::new(self.expr(first));
        let link = |link: Node<'_>| {
            let operator = operator(self.field_text(link, "operator"));
            (operator, self.field_expr(link, "right"))
        };
        ExprKind::Chain(first, links.into_iter().rev().map(link).collect())
    }

    pub(super) fn unary(&mut self, node: Node<'_>) -> ExprKind {
        let at = range(node);
        let operand = self.field_expr(node, "argument");
        let token = self.field_text(node, "operator");
        if token == "delete"
            && let ExprKind::Member(parts) = operand.kind
        {
            return ExprKind::Delete(parts);
        }
        match token {
            "!" => ExprKind::Not(Box::new(operand)),
            "typeof" => {
                let function = Expr::new(ExprKind::Builtin("", "typeof".into()), at);
                function.call(vec![operand], at).kind
            }
            "-" => {
                let zero = Expr::number(0.0, at);
                zero.binary(Operator::Subtract, operand, at).kind
            }
            "void" => {
                let undefined = Expr::new(ExprKind::Undefined, at);
                operand.binary(Operator::Then, undefined, at).kind
            }
            _ => ExprKind::Opaque(Symbol::of(token), vec![operand]),
        }
    }

    pub(super) fn assignment(&mut self, node: Node<'_>) -> ExprKind {
        let at = range(node);
        let Some(left) = node.field("left").or_else(|| node.field("argument")) else {
            return ExprKind::Damaged;
        };
        let token = self.field_text(node, "operator");
        let value = match node.kind() {
            "assignment_expression" => self.field_expr(node, "right"),
            "update_expression" => {
                let step = operator(token.get(..1).unwrap_or_default());
                self.current_value(left)
                    .binary(step, Expr::number(1.0, at), at)
            }
            _ => {
                let current = self.current_value(left);
                let right = self.field_expr(node, "right");
                current.binary(operator(token.trim_end_matches('=')), right, at)
            }
        };
        let target = self.pattern(left);
        match &target {
            Pattern::Member(parts) => self.note_mention(&parts[1], &value),
            Pattern::Name(name) => {
                self.module.assigned_names.insert(Arc::clone(name));
            }
            _ => {}
        }
        let assign = Expr::assign(target, value, at);
        let is_postfix =
            node.kind() == "update_expression" && left.start_byte() == node.start_byte();
        if !is_postfix {
            return assign.kind;
        }
        // `a++` gives the value from before the step.
        let undo = if token == "++" {
            Operator::Subtract
        } else {
            Operator::Add
        };
        assign.binary(undo, Expr::number(1.0, at), at).kind
    }

    /// The target of `+=` and its like is lowered twice, which one that holds assignments would double at each level.
    fn current_value(&mut self, target: Node<'_>) -> Expr {
        const MAX_LENGTH: u32 = 200;
        let at = range(target);
        if at.end - at.start < MAX_LENGTH && !self.text(target).contains(['=', '+', '-']) {
            self.expr(target)
        } else {
            Expr::skipped(at)
        }
    }
}
