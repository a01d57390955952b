//! Functions, methods and what they return.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::types::core;
use super::{Lowering, builtin, fields};
use crate::ir::{Expr, ExprKind, Function, PULUMI_SDK, Pattern, Stmt};
use crate::source::Range;
use crate::syntax::{Fields, Node, children, range};

/// The variable that stands for the ways on which a function may have given up with an error.
pub(super) const GIVEN_UP: &str = "given up";

/// Of the function that is being lowered.
#[derive(Default)]
pub(super) struct Results<'t> {
    names: Vec<&'t str>,
    pub ends_in_error: bool,
    /// Deferred code assigns to one of them that is no error.
    is_changed_late: bool,
}

impl<'t> Lowering<'t> {
    pub(super) fn type_of_receiver(&self, receiver: Node<'t>) -> &'t str {
        let written = receiver.named_child(0).and_then(|own| own.field("type"));
        written.map_or("", |written| self.text(core(written)))
    }

    pub(super) fn declare(&mut self, name: &'t str, written: Option<Node<'t>>) -> Pattern {
        if name == "_" {
            return Pattern::Skip;
        }
        if let Some(scope) = self.scopes.last_mut() {
            scope.insert(name, written);
        }
        Pattern::Name(name.into())
    }

    pub(super) fn in_scope<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(FxHashMap::default());
        let lowered = lower(self);
        self.scopes.pop();
        lowered
    }

    /// What a parameter's type tells, beyond its argument: a struct is copied, and one from a caller that is not seen
    /// still has its methods.
    fn typed_parameter(
        &mut self,
        name: &str,
        written: Node<'t>,
        is_receiver: bool,
    ) -> Option<Expr> {
        let (at, named) = (range(written), core(written));
        let given = || Expr::name(name, at);
        if super::types::is_floating(self.text(written)) {
            return Some(builtin("float64", vec![given()], at));
        }
        if written.kind() == "array_type" {
            return Some(builtin("value", vec![given()], at));
        }
        if self.is_basic(named)
            || !matches!(
                named.kind(),
                "type_identifier" | "qualified_type" | "struct_type"
            )
        {
            return None;
        }
        if self.is_sdk(self.field_text(named, "package")) {
            let is_context = self.field_text(named, "name") == "Context";
            return is_context
                .then(|| Expr::new(ExprKind::Builtin(PULUMI_SDK, "Context".into()), at));
        }
        let kept = match (written.kind() == "pointer_type", is_receiver) {
            (true, true) => builtin("pointer", vec![given()], at),
            (true, false) => given(),
            (false, true) => builtin("target", vec![given()], at),
            (false, false) => builtin("value", vec![given()], at),
        };
        // The parameter may have the name of its type's package, and would then stand in its way.
        if self.text(named).split('.').next() == Some(name) {
            return Some(kept);
        }
        let typed = builtin("typed", vec![given(), self.type_value(named)], at);
        let kept = match written.kind() {
            "pointer_type" => kept,
            _ => {
                let named = builtin("named", vec![given(), self.type_value(named)], at);
                Expr::new(
                    ExprKind::Conditional(Box::new([
                        builtin("is scalar", vec![given()], at),
                        named,
                        kept,
                    ])),
                    at,
                )
            }
        };
        let choice = [builtin("is unseen", vec![given()], at), typed, kept];
        Some(Expr::new(ExprKind::Conditional(Box::new(choice)), at))
    }

    fn parameters(
        &mut self,
        list: Node<'t>,
        is_receiver: bool,
        function: &mut Function,
    ) -> Vec<(&'t str, Option<Node<'t>>)> {
        let mut declared = Vec::new();
        for parameter in children(list) {
            let written = parameter.field("type");
            let mut names: Vec<&str> = fields(parameter, "name")
                .into_iter()
                .map(|name| self.text(name))
                .collect();
            if names.is_empty() {
                names.push("_");
            }
            for name in names {
                let pattern = if name == "_" {
                    Pattern::Skip
                } else {
                    Pattern::Name(name.into())
                };
                if parameter.kind() == "variadic_parameter_declaration" {
                    function.rest = Some(pattern);
                    declared.push((name, None));
                    continue;
                }
                function.parameters.push(pattern);
                declared.push((name, written));
                if let Some(value) = written
                    .filter(|_| name != "_")
                    .and_then(|written| self.typed_parameter(name, written, is_receiver))
                {
                    function
                        .body
                        .push(Stmt::Declare(Pattern::Name(name.into()), value));
                }
            }
        }
        declared
    }

    pub(super) fn function(&mut self, node: Node<'t>, name: Option<&str>) -> Expr {
        let at = range(node);
        let mut function = Function {
            name: name.map(Into::into),
            is_arrow: true,
            range: at,
            ..Function::default()
        };
        let mut declared = Vec::new();
        for (field, is_receiver) in [("receiver", true), ("parameters", false)] {
            if let Some(list) = node.field(field) {
                declared.extend(self.parameters(list, is_receiver, &mut function));
            }
        }
        let result = node.field("result");
        let results = Results {
            names: Vec::new(),
            is_changed_late: false,
            ends_in_error: result.is_some_and(|result| {
                self.text(result)
                    .trim_end_matches([')', ',', ' ', '\n', '\r'])
                    .ends_with("error")
            }),
        };
        if results.ends_in_error {
            function.body.push(Stmt::Declare(
                Pattern::Name(GIVEN_UP.into()),
                super::null(at),
            ));
        }
        let outer = std::mem::replace(&mut self.function, results);
        self.in_scope(|this| {
            for named in result
                .filter(|result| result.kind() == "parameter_list")
                .map(children)
                .unwrap_or_default()
            {
                for name in fields(named, "name") {
                    let written = named.field("type");
                    let zero = this.zero(written, range(name));
                    this.function.names.push(this.text(name));
                    function
                        .body
                        .push(Stmt::Declare(this.declare(this.text(name), written), zero));
                }
            }
            for (name, written) in declared {
                this.declare(name, written);
            }
            match node.field("body") {
                Some(body) => function.body.extend(this.statements(body)),
                None => function.has_opaque_result = true,
            }
        });
        function.has_opaque_result |= std::mem::replace(&mut self.function, outer).is_changed_late;
        Expr::new(ExprKind::Function(Arc::new(function)), at)
    }

    pub(super) fn note_deferred(&mut self, call: Node<'t>) {
        let count = self
            .function
            .names
            .len()
            .saturating_sub(usize::from(self.function.ends_in_error));
        let mut is_changed = false;
        crate::syntax::walk(call, |node| {
            let is_place = node.parent().is_some_and(|list| {
                list.kind().ends_with("c_statement")
                    || list
                        .parent()
                        .is_some_and(|own| own.field("left") == Some(list))
            });
            is_changed |= count > 0
                && is_place
                && self.function.names[..count]
                    .contains(&self.text(node).split(['.', '[']).next().unwrap_or_default());
            count > 0
        });
        self.function.is_changed_late |= is_changed;
    }

    pub(super) fn returned(&mut self, values: &[Node<'t>], at: Range) -> Expr {
        let mut results: Vec<Expr> = values.iter().map(|value| self.expression(*value)).collect();
        if values.is_empty() {
            results = self
                .function
                .names
                .iter()
                .map(|name| Expr::name(name, at))
                .collect();
        }
        if self.function.ends_in_error
            && let Some(error) = results.pop()
        {
            results.push(builtin(
                "or given up",
                vec![error, Expr::name(GIVEN_UP, at)],
                at,
            ));
        }
        match results.len() {
            0 | 1 => results.pop().unwrap_or(Expr::new(ExprKind::Undefined, at)),
            _ => builtin("tuple", results, at),
        }
    }
}
