//! Assignments, and the targets that they bind.

use super::expressions::operator;
use super::{Lowering, builtin, children};
use crate::ir::{Expr, ExprKind, Pattern};
use crate::source::Range;
use crate::syntax::{Fields, Node, range};

impl Lowering<'_> {
    pub(super) fn assignment(&mut self, node: Node<'_>) -> Expr {
        let at = range(node);
        let part = |names: &[&str]| names.iter().find_map(|name| node.field(name));
        let left = part(&["left", "name", "alias"]);
        let right = match part(&["right", "value"]) {
            None if node.kind() == "as_pattern" => node.named_child(0),
            right => right,
        };
        let (Some(left), Some(right)) = (left, right) else {
            return Expr::new(ExprKind::Undefined, at);
        };
        let value = self.expression(right);
        let value = match node.kind() {
            "augmented_assignment" if self.field_text(node, "operator") == "+=" => {
                let whole = Range {
                    start: range(left).start,
                    ..value.range
                };
                builtin("add_in_place", vec![self.expression(left), value], whole)
            }
            "augmented_assignment" if self.field_text(node, "operator") == "|=" => {
                builtin("merge_in_place", vec![self.expression(left), value], at)
            }
            "augmented_assignment" => {
                self.expression(left)
                    .binary(operator(self.field_text(node, "operator")), value, at)
            }
            "as_pattern" => builtin("enter", vec![value], at),
            _ => value,
        };
        let target = self.target(left);
        if let Pattern::Member(parts) = &target {
            self.note_mention(&parts[1], &value);
        }
        Expr::assign(target, value, at)
    }

    pub(super) fn target(&mut self, node: Node<'_>) -> Pattern {
        if !self.nesting.enter(range(node)) {
            return Pattern::Skip;
        }
        let pattern = match node.kind() {
            "identifier" => {
                self.names.assigned.insert(self.text(node).into());
                Pattern::Name(self.text(node).into())
            }
            "subscript" => Pattern::Member(Box::new(self.place(node))),
            "attribute" => match self.expression(node).kind {
                ExprKind::Member(parts) => Pattern::Member(parts),
                _ => Pattern::Skip,
            },
            "as_pattern_target" | "list_splat_pattern" | "parenthesized_expression" => node
                .named_child(0)
                .map_or(Pattern::Skip, |only| self.target(only)),
            _ => self.list_target(node),
        };
        self.nesting.leave();
        pattern
    }

    fn list_target(&mut self, node: Node<'_>) -> Pattern {
        let items = children(node);
        let mut parts: Vec<Pattern> = items.iter().map(|item| self.target(*item)).collect();
        let Some(star) = items
            .iter()
            .position(|item| item.kind() == "list_splat_pattern")
        else {
            return Pattern::List(parts, None);
        };
        if star + 1 == parts.len() {
            let rest = parts.pop().map(Box::new);
            return Pattern::List(parts, rest);
        }
        // From the star on, positions count from the end, so what they hold is unknown.
        let (at, count) = (range(node), parts.len());
        let key = |position: usize| {
            if position < star {
                Expr::string(&position.to_string(), at)
            } else {
                Expr::opaque((star, position, count), Vec::new(), at)
            }
        };
        Pattern::Object((0..count).map(key).zip(parts).collect(), None)
    }
}
