//! Functions and classes.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::early::ClassBody;
use super::records::{VALIDATORS, field_type};
use super::{Lowering, children, field_children};
use crate::ir::{Class, Expr, ExprKind, Function, Keywords, Method, Name, Pattern, Stage, Stmt};
use crate::lang::python::{DYNAMIC_KEYWORDS, keyword_field};
use crate::syntax::{Fields, Node, range};

/// Bases that give a class its constructor, from its annotated fields.
const RECORD_BASES: [&str; 2] = ["BaseModel", "NamedTuple"];
/// Decorators of the standard library that leave a function's result as it is.
const TRANSPARENT_DECORATORS: [&str; 11] = [
    "abstractmethod",
    "cache",
    "cached_property",
    "classmethod",
    "computed_field",
    "final",
    "lru_cache",
    "override",
    "property",
    "staticmethod",
    "wraps",
];
/// Bases that add nothing.
const EMPTY_BASES: [&str; 4] = ["object", "ABC", "Generic", "Protocol"];

/// `dataclass`, of `@dataclasses.dataclass(frozen=True)`.
pub(super) fn decorator_word(written: &str) -> &str {
    let name = written.split(['(', '#']).next().unwrap_or_default().trim();
    name.rsplit(['.', '@']).next().unwrap_or_default()
}

/// `Generic`, of `typing.Generic[T]`.
pub(super) fn base_word(written: &str) -> &str {
    let name = written.split('[').next().unwrap_or_default();
    name.rsplit('.').next().unwrap_or_default()
}

fn has_word(text: &str, word: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(is_in_name) && !text[at + word.len()..].starts_with(is_in_name)
    })
}

impl<'a> Lowering<'a> {
    /// The definition itself, and the last word of each decorator.
    fn undecorated<'t>(&self, node: Node<'t>) -> (Node<'t>, Vec<&'a str>) {
        let words = children(node)
            .into_iter()
            .filter(|part| part.kind() == "decorator")
            .map(|decorator| decorator_word(self.text(decorator)))
            .collect();
        let definition = node.field("definition").unwrap_or(node);
        (definition, words)
    }

    pub(super) fn definition(&mut self, node: Node<'_>) -> (&'a str, Expr) {
        let whole = node;
        let (node, decorators) = self.undecorated(whole);
        let value = self.with_early_parts(node, |this| match node.kind() {
            "class_definition" => ExprKind::Class(Arc::new(this.class(node, &decorators))),
            _ => ExprKind::Function(this.decorated_function(whole, false)),
        });
        let name = self.field_text(node, "name");
        self.own_names.insert(name.into());
        (name, value)
    }

    /// Whether a decorator is from the file itself or from a package that is not known, whatever it is called.
    pub(super) fn is_own_decorator(&self, decorator: Node<'_>) -> bool {
        let written = self.text(decorator).trim_start_matches('@');
        let first = written
            .split(['.', '(', '#'])
            .next()
            .unwrap_or_default()
            .trim();
        self.own_names.contains(first)
    }

    fn is_transparent(&self, decorator: Node<'_>) -> bool {
        let word = decorator_word(self.text(decorator));
        let is_known = TRANSPARENT_DECORATORS.contains(&word)
            || (VALIDATORS.contains(&word) && self.is_plain_validator(decorator));
        is_known && !self.is_own_decorator(decorator)
    }

    fn decorated_function(&mut self, node: Node<'_>, has_receiver: bool) -> Arc<Function> {
        let mut decorators = Vec::new();
        for part in children(node) {
            if part.kind() == "decorator"
                && !self.is_transparent(part)
                && let Some(decorator) = part.named_child(0)
            {
                decorators.push(self.expression(decorator));
            }
        }
        let (definition, words) = self.undecorated(node);
        Arc::new(Function {
            decorators,
            is_cached: words
                .iter()
                .any(|word| matches!(*word, "cache" | "cached_property" | "lru_cache")),
            ..self.undecorated_function(definition, has_receiver)
        })
    }

    pub(super) fn function(&mut self, node: Node<'_>, has_receiver: bool) -> Arc<Function> {
        Arc::new(self.undecorated_function(node, has_receiver))
    }

    /// Also for a lambda. With `has_receiver`, the first parameter is the instance or the class.
    fn undecorated_function(&mut self, node: Node<'_>, has_receiver: bool) -> Function {
        let at = range(node);
        let name = node.field("name").map(|name| self.text(name).into());
        let mut function = Function {
            name,
            is_arrow: !has_receiver,
            range: at,
            ..Function::default()
        };
        let mut parameters = field_children(node, "parameters").into_iter();
        let mut this = None;
        if has_receiver && let Some(first) = parameters.next() {
            let name = self.text(first.named_child(0).unwrap_or(first));
            this = Some(Stmt::Declare(
                Pattern::Name(name.into()),
                Expr::new(ExprKind::This, at),
            ));
        }
        let mut keywords = Keywords {
            positional: usize::MAX,
            ..Keywords::default()
        };
        for parameter in parameters {
            self.parameter(parameter, &mut function, &mut keywords);
            self.note_annotation(parameter.field("type"));
        }
        self.note_annotation(node.field("return_type"));

        let (outer, class) = (std::mem::take(&mut self.names), self.class.take());
        let body = if node.kind() == "lambda" {
            vec![Stmt::Return(self.field_expression(node, "body"))]
        } else {
            self.field_block(node, "body")
        };
        self.class = class;
        let (imports, locals) = std::mem::replace(&mut self.names, outer).into_declarations();
        function.body = imports.into_iter().chain(this).chain(body).collect();
        function.locals = locals;
        function.is_async = node.child(0).is_some_and(|first| first.kind() == "async");
        function.is_generator = has_word(self.text(node), "yield");
        function.has_opaque_result = function.is_generator;
        function.keywords = Some(keywords);
        function
    }

    fn parameter(&mut self, node: Node<'_>, function: &mut Function, keywords: &mut Keywords) {
        let named = match node.field("name") {
            Some(name) => name,
            None if node.kind() == "typed_parameter" => node.named_child(0).unwrap_or(node),
            None => node,
        };
        let name: Name = self.text(named).trim_start_matches(['*', ' ']).into();
        match named.kind() {
            "positional_separator" => {}
            "keyword_separator" | "list_splat_pattern" => {
                keywords.positional = function.parameters.len();
                function.rest = (!name.is_empty()).then_some(Pattern::Name(name));
            }
            "dictionary_splat_pattern" => keywords.rest = Some(name),
            _ => {
                let mut pattern = Pattern::Name(Arc::clone(&name));
                if let Some(default) = node.field("value") {
                    pattern =
                        Pattern::Default(Box::new(pattern), Box::new(self.default_value(default)));
                }
                keywords.names.push(name);
                function.parameters.push(pattern);
            }
        }
    }

    fn class(&mut self, node: Node<'_>, decorators: &[&str]) -> Class {
        let bases = field_children(node, "superclasses");
        let word = |base: &Node<'_>| base_word(self.text(*base));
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
        class.unfollowed = self.unfollowed_parts(node, parent);
        class.parent = parent.map(|parent| self.expression(parent));
        for base in &bases {
            let keyword = self.field_text(*base, "name");
            if base.kind() == "keyword_argument" && DYNAMIC_KEYWORDS.contains(&keyword) {
                let key = Expr::string(&keyword_field(keyword), range(*base));
                class
                    .static_fields
                    .push((key, self.field_expression(*base, "value")));
            }
        }
        let base = parent.map_or("", |parent| base_word(self.text(parent)));
        let outer_base = std::mem::replace(&mut self.base, base);
        let mut annotated = Vec::new();
        if self.nesting.enter(range(node)) {
            let outer = self
                .class
                .replace(ClassBody::named(self.field_text(node, "name")));
            for member in field_children(node, "body") {
                let known = class.static_fields.len();
                self.member(member, &mut class, &mut annotated);
                self.note_class_fields(&class.static_fields[known..]);
            }
            self.class = outer;
            self.nesting.leave();
        }
        self.base = outer_base;
        // Of two methods with one name, the later holds.
        let mut seen = FxHashSet::default();
        class.methods.reverse();
        class
            .methods
            .retain(|method| seen.insert(method.name.clone()));
        class.methods.reverse();
        class.sees_subclasses = class
            .methods
            .iter()
            .any(|method| &*method.name == "__init_subclass__");
        class.has_metaclass = self.has_metaclass(node);
        class.makes_own_instances = class.has_metaclass
            || class
                .methods
                .iter()
                .any(|method| &*method.name == "__new__");
        class.record_fields = is_record.then_some(annotated);
        class.is_model = bases
            .iter()
            .any(|base| base_word(self.text(*base)) == "BaseModel");
        class
    }

    fn member(&mut self, node: Node<'_>, class: &mut Class, annotated: &mut Vec<Name>) {
        let (definition, decorators) = self.undecorated(node);
        let has = |word: &str| decorators.contains(&word);
        let name = self.field_text(definition, "name");
        match definition.kind() {
            "function_definition" if has("overload") => {}
            "function_definition" if has("setter") => class.methods.push(Method {
                validator: None,
                name: crate::ir::setter_name(name),
                function: self.function(definition, true),
                is_getter: false,
                is_static: false,
            }),
            "function_definition" if name == "__init__" => {
                class.constructor = Some(self.function(definition, true))
            }
            "function_definition" => {
                let function = self.decorated_function(node, !has("staticmethod"));
                let is_getter = has("property") || has("cached_property");
                let validator = children(node).into_iter().find_map(|part| {
                    let word = decorator_word(self.text(part));
                    (part.kind() == "decorator" && VALIDATORS.contains(&word))
                        .then(|| self.validator(part, word))
                });
                // Only a validator of the finished model gets the instance.
                let is_on_class = validator.as_ref().is_some_and(|validator| {
                    validator.stage == Stage::Before || !has("model_validator")
                });
                class.methods.push(Method {
                    name: name.into(),
                    function,
                    is_getter,
                    is_static: has("staticmethod") || has("classmethod") || is_on_class,
                    validator,
                });
            }
            "class_definition" => {
                let (_, inner) = self.definition(node);
                let key = Expr::string(name, range(node));
                class.static_fields.push((key, inner));
            }
            _ => self.class_variable(node, class, annotated),
        }
    }

    fn class_variable(
        &mut self,
        statement: Node<'_>,
        class: &mut Class,
        annotated: &mut Vec<Name>,
    ) {
        let Some(assignment) = statement
            .named_child(0)
            .filter(|first| first.kind() == "assignment")
        else {
            return;
        };
        let name = self.field_text(assignment, "left");
        if let Some(written) = assignment.field("type")
            && !self.text(written).contains("ClassVar")
        {
            annotated.push(name.into());
            class
                .field_types
                .push(field_type(name, self.text(written), range(written)));
        }
        if let Some(value) = assignment.field("right") {
            let target = assignment.field("left").unwrap_or(statement);
            let key = Expr::string(name, range(target));
            let value = self.with_earlier_fields(value);
            class.static_fields.push((key, value));
        }
    }
}
