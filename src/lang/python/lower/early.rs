//! Expressions that Python works out where a function or a class is defined.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::{Lowering, field_children};
use crate::ir::{Expr, ExprKind, Name, Pattern};
use crate::syntax::{self, Fields, Node, range};

/// `value`, with each name bound to what `source` gives for it.
fn binding(names: IndexSet<&str>, source: impl Fn(&str) -> Expr, value: Expr) -> Expr {
    if names.is_empty() {
        return value;
    }
    let at = value.range;
    let parameters = names.iter().map(|name| Pattern::Name((*name).into()));
    let given = names.iter().map(|name| source(name)).collect();
    Expr::lambda(parameters.collect(), value).call(given, at)
}

pub(super) struct ClassBody<'a> {
    name: &'a str,
    /// Its variables so far.
    fields: FxHashSet<Name>,
}

impl<'a> ClassBody<'a> {
    pub fn named(name: &'a str) -> Self {
        Self {
            name,
            fields: FxHashSet::default(),
        }
    }
}

/// No program can have this name.
fn early_name(position: usize) -> Name {
    format!("early {position}").into()
}

/// The calls in an expression that lie in no other, and in no function.
fn outer_calls(expression: Node<'_>) -> Vec<Node<'_>> {
    let mut calls = Vec::new();
    syntax::walk(expression, |part| {
        if part.kind() == "call" {
            calls.push(part);
        }
        !matches!(part.kind(), "call" | "lambda")
    });
    calls
}

impl<'a> Lowering<'a> {
    /// The function or the class that `lower` gives, after all that Python works out before it.
    pub(super) fn with_early_parts(
        &mut self,
        node: Node<'_>,
        lower: impl FnOnce(&mut Self) -> ExprKind,
    ) -> Expr {
        let (first, at) = (self.early.len(), range(node));
        let mut value = Expr::new(lower(self), at);
        if self.early.len() > first {
            let names = (first..self.early.len()).map(early_name);
            let function = Expr::lambda(names.map(Pattern::Name).collect(), value);
            value = function.call(self.early.split_off(first), at);
        }
        self.with_defaults_taken(node, value)
    }

    /// A call in it is made once, whether or not the default is ever used.
    pub(super) fn default_value(&mut self, default: Node<'_>) -> Expr {
        let (value, at) = (self.expression(default), range(default));
        if let Some(class) = &self.class {
            let names = self.names_among(default, |name| class.fields.contains(name));
            if !names.is_empty() {
                return binding(
                    names,
                    |name| Expr::name(class.name, at).member(Expr::string(name, at), at),
                    value,
                );
            }
        }
        if outer_calls(default).is_empty() {
            return value;
        }
        self.early.push(value);
        Expr::name(&early_name(self.early.len() - 1), at)
    }

    pub(super) fn note_class_fields(&mut self, fields: &[(Expr, Expr)]) {
        if let Some(class) = &mut self.class {
            class.fields.extend(
                fields
                    .iter()
                    .filter_map(|(key, _)| key.as_str().map(Name::from)),
            );
        }
    }

    fn names_among(
        &self,
        expression: Node<'_>,
        is_wanted: impl Fn(&str) -> bool,
    ) -> IndexSet<&'a str> {
        let mut names = IndexSet::new();
        syntax::walk(expression, |part| {
            if part.kind() == "identifier" && is_wanted(self.text(part)) {
                names.insert(self.text(part));
            }
            true
        });
        names
    }

    /// The calls in an annotation, unless the file puts them off.
    pub(super) fn annotation_calls(&mut self, annotation: Option<Node<'_>>) -> Vec<Expr> {
        let mut calls = annotation.map(outer_calls).unwrap_or_default();
        if !calls.is_empty() && self.file.text.contains("__future__ import annotations") {
            calls.clear();
        }
        calls
            .into_iter()
            .map(|call| self.expression(call))
            .collect()
    }

    pub(super) fn note_annotation(&mut self, annotation: Option<Node<'_>>) {
        let calls = self.annotation_calls(annotation);
        self.early.extend(calls);
    }

    /// A default such as that of `lambda zone=zone:` keeps the value that the variable has now.
    fn with_defaults_taken(&self, node: Node<'_>, function: Expr) -> Expr {
        let mut names = IndexSet::new();
        for parameter in field_children(node, "parameters") {
            if let Some(default) = parameter.field("value")
                && default.kind() == "identifier"
            {
                names.insert(self.text(default));
            }
        }
        binding(names, |name| Expr::name(name, range(node)), function)
    }

    /// The value of a class variable, which sees those before it by their bare names.
    pub(super) fn with_earlier_fields(&mut self, value: Node<'_>) -> Expr {
        let at = range(value);
        let names = self.names_among(value, |name| {
            self.class.iter().any(|class| class.fields.contains(name))
        });
        let field = |name: &str| Expr::new(ExprKind::This, at).member(Expr::string(name, at), at);
        binding(names, field, self.expression(value))
    }
}
