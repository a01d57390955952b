//! The patterns that bind names.

use super::Lowering;
use super::expressions::unwrap;
use crate::ir::Pattern;
use crate::syntax::{Fields, Node, children};

impl Lowering<'_> {
    pub(super) fn pattern(&mut self, node: Node<'_>) -> Pattern {
        let node = unwrap(node);
        self.nested(node, |this| this.pattern_kind(node))
            .unwrap_or(Pattern::Skip)
    }

    pub(super) fn field_pattern(&mut self, node: Node<'_>, field: &str) -> Pattern {
        node.field(field)
            .map_or(Pattern::Skip, |child| self.pattern(child))
    }

    fn pattern_kind(&mut self, node: Node<'_>) -> Pattern {
        match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => {
                Pattern::Name(self.text(node).into())
            }
            "member_expression" | "subscript_expression" => {
                Pattern::Member(self.object_and_key(node))
            }
            "assignment_pattern" | "object_assignment_pattern" => Pattern::Default(
                Box::new(self.field_pattern(node, "left")),
                Box::new(self.field_expr(node, "right")),
            ),
            "rest_pattern" => children(node)
                .first()
                .map_or(Pattern::Skip, |inner| self.pattern(*inner)),
            "object_pattern" => self.object_pattern(node),
            "array_pattern" => self.list_pattern(node),
            _ => Pattern::Skip,
        }
    }

    fn object_pattern(&mut self, node: Node<'_>) -> Pattern {
        let mut fields = Vec::new();
        let mut rest = None;
        for part in children(node) {
            match part.kind() {
                "rest_pattern" => rest = Some(Box::new(self.pattern(part))),
                "pair_pattern" => fields.push((
                    self.field_key(part, "key"),
                    self.field_pattern(part, "value"),
                )),
                "object_assignment_pattern" => {
                    fields.push((self.field_key(part, "left"), self.pattern(part)))
                }
                _ => fields.push((self.key(part), self.pattern(part))),
            }
        }
        Pattern::Object(fields, rest)
    }

    fn list_pattern(&mut self, node: Node<'_>) -> Pattern {
        let mut items = Vec::new();
        let mut rest = None;
        let mut commas = 0;
        for part in node.children(&mut node.walk()) {
            match part.kind() {
                "," => commas += 1,
                "[" | "]" | "comment" => {}
                kind => {
                    items.resize_with(commas, || Pattern::Skip);
                    let pattern = self.pattern(part);
                    if kind == "rest_pattern" {
                        rest = Some(Box::new(pattern))
                    } else {
                        items.push(pattern)
                    }
                }
            }
        }
        Pattern::List(items, rest)
    }
}
