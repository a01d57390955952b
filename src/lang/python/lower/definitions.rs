//! Functions and classes.

use std::sync::Arc;

use super::{Lowering, children};
use crate::ir::{Class, Expr, ExprKind, Function, Keywords, Method, Name, Pattern, Stmt};
use crate::syntax::{Node, range};

/// Bases that give a class its constructor, from its annotated fields.
const RECORD_BASES: [&str; 3] = ["BaseModel", "NamedTuple", "TypedDict"];
/// Bases that add nothing.
const EMPTY_BASES: [&str; 4] = ["object", "ABC", "Generic", "Protocol"];

impl<'a> Lowering<'a> {
    /// The definition itself, and the last word of each decorator.
    fn undecorated<'t>(&self, node: Node<'t>) -> (Node<'t>, Vec<&'a str>) {
        let decorators = children(node)
            .into_iter()
            .filter(|part| part.kind() == "decorator");
        let words = decorators.filter_map(|decorator| {
            self.text(decorator)
                .split('(')
                .next()?
                .trim()
                .rsplit(['.', '@'])
                .next()
        });
        (
            node.child_by_field_name("definition").unwrap_or(node),
            words.collect(),
        )
    }

    pub(super) fn definition(&mut self, node: Node<'_>) -> (&'a str, Expr) {
        let (node, decorators) = self.undecorated(node);
        let kind = if node.kind() == "class_definition" {
            ExprKind::Class(Arc::new(self.class(node, &decorators)))
        } else {
            ExprKind::Function(self.function(node, false))
        };
        (self.field_text(node, "name"), Expr::new(kind, range(node)))
    }

    /// Also for a lambda. With `has_receiver`, the first parameter is the instance or the class.
    pub(super) fn function(&mut self, node: Node<'_>, has_receiver: bool) -> Arc<Function> {
        let at = range(node);
        let name = node
            .child_by_field_name("name")
            .map(|name| self.text(name).into());
        let mut function = Function {
            name,
            is_arrow: !has_receiver,
            range: at,
            ..Function::default()
        };
        let mut parameters = node
            .child_by_field_name("parameters")
            .map(children)
            .unwrap_or_default()
            .into_iter();
        let receiver = has_receiver
            .then(|| parameters.next())
            .flatten()
            .map(|first| self.text(first.named_child(0).unwrap_or(first)));
        let mut keywords = Keywords {
            positional: usize::MAX,
            ..Keywords::default()
        };
        parameters.for_each(|parameter| self.parameter(parameter, &mut function, &mut keywords));

        let outer = std::mem::take(&mut self.names);
        let body = if node.kind() == "lambda" {
            vec![Stmt::Return(self.field_expression(node, "body"))]
        } else {
            self.field_block(node, "body")
        };
        let (imports, locals) = std::mem::replace(&mut self.names, outer).into_declarations();
        let this = receiver
            .map(|name| Stmt::Declare(Pattern::Name(name.into()), Expr::new(ExprKind::This, at)));
        function.body = imports.into_iter().chain(this).chain(body).collect();
        function.locals = locals;
        function.has_opaque_result = self.text(node).contains("yield ");
        function.keywords = Some(keywords);
        Arc::new(function)
    }

    fn parameter(&mut self, node: Node<'_>, function: &mut Function, keywords: &mut Keywords) {
        let named = node
            .child_by_field_name("name")
            .or_else(|| {
                node.named_child(0)
                    .filter(|_| node.kind() == "typed_parameter")
            })
            .unwrap_or(node);
        let name: Name = self.text(named).trim_start_matches(['*', ' ']).into();
        match named.kind() {
            "positional_separator" => {}
            "keyword_separator" | "list_splat_pattern" => {
                keywords.positional = function.parameters.len();
                function.rest = (!name.is_empty()).then_some(Pattern::Name(name));
            }
            "dictionary_splat_pattern" => keywords.rest = Some(name),
            _ => {
                let pattern = Pattern::Name(Arc::clone(&name));
                keywords.names.push(name);
                function
                    .parameters
                    .push(match node.child_by_field_name("value") {
                        Some(default) => {
                            Pattern::Default(Box::new(pattern), Box::new(self.expression(default)))
                        }
                        None => pattern,
                    });
            }
        }
    }

    fn class(&mut self, node: Node<'_>, decorators: &[&str]) -> Class {
        let bases = node
            .child_by_field_name("superclasses")
            .map(children)
            .unwrap_or_default();
        let word = |base: &Node<'_>| {
            self.text(*base)
                .split('[')
                .next()
                .and_then(|name| name.rsplit('.').next())
                .unwrap_or_default()
        };
        let is_record = decorators
            .iter()
            .any(|word| matches!(*word, "dataclass" | "define" | "frozen" | "input_type"))
            || bases.iter().any(|base| RECORD_BASES.contains(&word(base)));
        let adds = |base: &&Node<'_>| {
            base.kind() != "keyword_argument"
                && !RECORD_BASES.contains(&word(base))
                && !EMPTY_BASES.contains(&word(base))
        };
        // Of several bases, the one that is a resource gives the constructor its meaning.
        let parent = bases
            .iter()
            .filter(adds)
            .min_by_key(|base| !word(base).ends_with("Resource"))
            .copied();
        let mut class = Class {
            name: Some(self.field_text(node, "name").into()),
            range: range(node),
            ..Class::default()
        };
        class.parent = parent.map(|parent| self.expression(parent));
        let mut annotated = Vec::new();
        if self.nesting.enter(range(node)) {
            for member in node
                .child_by_field_name("body")
                .map(children)
                .unwrap_or_default()
            {
                self.member(member, &mut class, &mut annotated);
            }
            self.nesting.leave();
        }
        class.record_fields = is_record.then_some(annotated);
        class
    }

    fn member(&mut self, node: Node<'_>, class: &mut Class, annotated: &mut Vec<Name>) {
        let (definition, decorators) = self.undecorated(node);
        let has = |word: &str| decorators.contains(&word);
        let name = self.field_text(definition, "name");
        match definition.kind() {
            "function_definition" if has("setter") || has("overload") => {}
            "function_definition" if name == "__init__" => {
                class.constructor = Some(self.function(definition, true))
            }
            "function_definition" => {
                let function = self.function(definition, !has("staticmethod"));
                let is_getter = has("property") || has("cached_property");
                let method = |is_static| Method {
                    name: name.into(),
                    function: Arc::clone(&function),
                    is_getter,
                    is_static,
                };
                class
                    .methods
                    .push(method(has("staticmethod") || has("classmethod")));
            }
            "class_definition" => class
                .static_fields
                .push((Expr::string(name, range(node)), self.definition(node).1)),
            _ => {
                let Some(assignment) = node
                    .named_child(0)
                    .filter(|first| first.kind() == "assignment")
                else {
                    return;
                };
                let key = Expr::string(
                    self.field_text(assignment, "left"),
                    assignment
                        .child_by_field_name("left")
                        .map_or(range(node), range),
                );
                annotated.extend(
                    assignment
                        .child_by_field_name("type")
                        .and(key.as_str())
                        .map(Name::from),
                );
                let value = assignment
                    .child_by_field_name("right")
                    .map(|value| self.expression(value));
                class.static_fields.extend(value.map(|value| (key, value)));
            }
        }
    }
}
