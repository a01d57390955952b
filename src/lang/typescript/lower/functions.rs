//! Functions, classes, and the patterns that bind names.

use std::sync::Arc;

use super::expressions::unwrap;
use super::{Lowering, has_token};
use crate::ir::{Class, Expr, ExprKind, Function, Method, Name, Pattern, Stmt};
use crate::syntax::{Node, children, range};

impl Lowering<'_> {
    pub(super) fn pattern(&mut self, node: Node<'_>) -> Pattern {
        let node = unwrap(node);
        self.nested(node, |this| this.pattern_kind(node))
            .unwrap_or(Pattern::Skip)
    }

    pub(super) fn field_pattern(&mut self, node: Node<'_>, field: &str) -> Pattern {
        node.child_by_field_name(field)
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
        let (mut fields, mut rest) = (Vec::new(), None);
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
        let (mut items, mut rest, mut commas) = (Vec::new(), None, 0);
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

    pub(super) fn function(&mut self, node: Node<'_>) -> Arc<Function> {
        let mut function = Function {
            name: node
                .child_by_field_name("name")
                .map(|name| self.text(name).into()),
            is_arrow: node.kind() == "arrow_function",
            has_opaque_result: has_token(node, "*"),
            range: range(node),
            ..Function::default()
        };
        function.parameters.extend(
            node.child_by_field_name("parameter")
                .map(|only| self.pattern(only)),
        );
        for parameter in parameters(node) {
            let Some(target) = parameter
                .child_by_field_name("pattern")
                .filter(|target| target.kind() != "this")
            else {
                continue;
            };
            let pattern = self.pattern(target);
            match parameter.child_by_field_name("value") {
                _ if target.kind() == "rest_pattern" => function.rest = Some(pattern),
                Some(default) => function.parameters.push(Pattern::Default(
                    Box::new(pattern),
                    Box::new(self.expr(default)),
                )),
                None => function.parameters.push(pattern),
            }
        }
        let outer_locals = std::mem::take(&mut self.locals);
        function.body = match node.child_by_field_name("body") {
            Some(body) if body.kind() == "statement_block" => self.block(body),
            _ => vec![Stmt::Return(self.field_expr(node, "body"))],
        };
        function.locals = std::mem::replace(&mut self.locals, outer_locals);
        Arc::new(function)
    }

    pub(super) fn class(&mut self, node: Node<'_>) -> Class {
        let name = node
            .child_by_field_name("name")
            .map(|name| self.text(name).into());
        let mut class = Class {
            name,
            range: range(node),
            ..Class::default()
        };
        let heritage = children(node)
            .into_iter()
            .filter(|child| child.kind() == "class_heritage")
            .flat_map(children);
        let parent = heritage
            .into_iter()
            .find(|clause| clause.kind() == "extends_clause");
        class.parent = parent.map(|clause| self.field_expr(clause, "value"));
        for member in node
            .child_by_field_name("body")
            .map(children)
            .unwrap_or_default()
        {
            self.class_member(member, &mut class);
        }
        class
    }

    fn class_member(&mut self, member: Node<'_>, class: &mut Class) {
        let is_static = has_token(member, "static");
        let name: Name = self
            .field_text(member, "name")
            .trim_matches(['"', '\''])
            .into();
        match member.kind() {
            "method_definition" if &*name == "constructor" => {
                let is_field = |parameter: &Node<'_>| {
                    has_token(*parameter, "accessibility_modifier")
                        || has_token(*parameter, "readonly")
                };
                let fields = parameters(member).into_iter().filter(is_field);
                class.parameter_fields = fields
                    .map(|parameter| self.field_text(parameter, "pattern").into())
                    .collect();
                class.constructor = Some(self.function(member));
            }
            "class_static_block" => {
                let at = range(member);
                let function = Expr::new(ExprKind::Function(self.function(member)), at);
                let run = function.call_method("call", vec![Expr::new(ExprKind::This, at)], at);
                class
                    .static_fields
                    .push((Expr::string("static block", at), run));
            }
            "method_definition" => {
                // No assignment is seen to call a setter, so it is evaluated as a method that nobody calls.
                let name = if has_token(member, "set") {
                    format!("set {name}").into()
                } else {
                    name
                };
                class.methods.push(Method {
                    name,
                    function: self.function(member),
                    is_getter: has_token(member, "get"),
                    is_static,
                });
            }
            "public_field_definition" if member.child_by_field_name("value").is_some() => {
                let (key, value) = (
                    self.field_key(member, "name"),
                    self.field_expr(member, "value"),
                );
                if is_static {
                    &mut class.static_fields
                } else {
                    &mut class.fields
                }
                .push((key, value));
            }
            _ => {}
        }
    }
}

fn parameters(function: Node<'_>) -> Vec<Node<'_>> {
    function
        .child_by_field_name("parameters")
        .map(children)
        .unwrap_or_default()
}
