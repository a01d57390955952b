//! Functions and classes.

use std::sync::Arc;

use super::{ARGUMENTS, Lowering, field_children, has_token};
use crate::ir::{Class, Expr, ExprKind, Function, Method, Name, Pattern, Stmt, setter_name};
use crate::syntax::{Fields, Node, children, range};

impl Lowering<'_> {
    pub(super) fn function(&mut self, node: Node<'_>) -> Arc<Function> {
        let mut function = Function {
            name: node.field("name").map(|name| self.text(name).into()),
            is_arrow: node.kind() == "arrow_function",
            is_async: has_token(node, "async"),
            has_opaque_result: has_token(node, "*"),
            is_generator: has_token(node, "*"),
            range: range(node),
            ..Function::default()
        };
        if let Some(only) = node.field("parameter") {
            function.parameters.push(self.pattern(only));
        }
        for parameter in field_children(node, "parameters") {
            self.parameter(parameter, &mut function);
        }
        let outer_locals = std::mem::take(&mut self.locals);
        let outer_reads_arguments = std::mem::take(&mut self.reads_arguments);
        function.body = match node.field("body") {
            Some(body) if body.kind() == "statement_block" => self.block(body),
            _ => vec![Stmt::Return(self.field_expr(node, "body"))],
        };
        function.locals = std::mem::replace(&mut self.locals, outer_locals);
        if self.reads_arguments && !function.is_arrow {
            function.all_arguments = Some(ARGUMENTS.into());
        }
        self.reads_arguments = outer_reads_arguments || (self.reads_arguments && function.is_arrow);
        Arc::new(function)
    }

    /// Those that are written inside a node, which for a class's body are those of its methods.
    pub(super) fn decorators(&mut self, node: Node<'_>, decorators: &mut Vec<Expr>) {
        for part in children(node) {
            if part.kind() == "decorator"
                && let Some(decorator) = part.named_child(0)
            {
                decorators.push(self.expr(decorator));
            }
        }
    }

    fn parameter(&mut self, node: Node<'_>, function: &mut Function) {
        let Some(target) = node.field("pattern") else {
            return;
        };
        // `this: T` only declares a type.
        if target.kind() == "this" {
            return;
        }
        let mut pattern = self.pattern(target);
        if target.kind() == "rest_pattern" {
            function.rest = Some(pattern);
            return;
        }
        if let Some(default) = node.field("value") {
            pattern = Pattern::Default(Box::new(pattern), Box::new(self.expr(default)));
        }
        function.parameters.push(pattern);
    }

    pub(super) fn class(&mut self, node: Node<'_>) -> Class {
        let name = node.field("name").map(|name| self.text(name).into());
        let mut class = Class {
            name,
            range: range(node),
            ..Class::default()
        };
        let parent = children(node)
            .into_iter()
            .filter(|child| child.kind() == "class_heritage")
            .flat_map(children)
            .find(|clause| clause.kind() == "extends_clause");
        class.parent = parent.map(|clause| self.field_expr(clause, "value"));
        self.decorators(node, &mut class.unfollowed);
        class.unfollowed.append(&mut self.exported_decorators);
        if let Some(body) = node.field("body") {
            self.decorators(body, &mut class.unfollowed);
        }
        for member in field_children(node, "body") {
            self.decorators(member, &mut class.unfollowed);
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
                let fields = field_children(member, "parameters")
                    .into_iter()
                    .filter(is_field);
                class.parameter_fields = fields
                    .map(|parameter| self.field_text(parameter, "pattern").into())
                    .collect();
                class.constructor = Some(self.function(member));
            }
            "method_definition" if name.starts_with('[') => {
                let function = Expr::new(ExprKind::Function(self.function(member)), range(member));
                class
                    .unfollowed
                    .extend([self.field_key(member, "name"), function]);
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
                let name = if has_token(member, "set") {
                    setter_name(&name)
                } else {
                    name
                };
                class.methods.push(Method {
                    name,
                    function: self.function(member),
                    is_getter: has_token(member, "get"),
                    is_static,
                    validator: None,
                });
            }
            "public_field_definition" if member.field("value").is_some() => {
                let key = self.field_key(member, "name");
                let value = self.field_expr(member, "value");
                if is_static {
                    class.static_fields.push((key, value));
                } else {
                    class.fields.push((key, value));
                }
            }
            _ => {}
        }
    }
}
