//! Variables: declaring, reading, assigning and destructuring.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Evaluator;
use super::val::{Class, V, Val};
use crate::frontend::ir::{Expr, ExprKind, Module, Name, Pattern, Stmt};
use crate::model::Origin;
use crate::source::Span;

pub type ScopeId = usize;

#[derive(Clone)]
enum Slot {
    Ready {
        val: Val,
        born: u32,
    },
    Lazy(Arc<Expr>, Arc<Module>),
    /// A lazy value that is being evaluated, so that a cycle ends.
    Busy,
}

#[derive(Default)]
pub struct Scope {
    parent: Option<ScopeId>,
    variables: FxHashMap<Name, Slot>,
    pub this: Option<Val>,
    pub home: Option<Rc<Class>>,
    /// How many assumptions were in force when it was made.
    assumed: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Declare,
    Assign,
}

impl Evaluator<'_> {
    pub(super) fn new_scope(&mut self, parent: Option<ScopeId>) -> ScopeId {
        self.scopes.push(Scope {
            parent,
            assumed: self.assumptions.len(),
            ..Scope::default()
        });
        self.scopes.len() - 1
    }

    pub(super) fn in_new_scope<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.scope;
        self.frame.scope = self.new_scope(Some(outer));
        let result = body(self);
        self.frame.scope = outer;
        result
    }

    fn enclosing_scopes(&self) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(self.frame.scope), |id| self.scopes[*id].parent)
    }

    /// The nearest scope that has a `this`.
    pub(super) fn method_scope(&self) -> Option<&Scope> {
        self.enclosing_scopes()
            .map(|id| &self.scopes[id])
            .find(|scope| scope.this.is_some())
    }

    fn scope_of(&self, name: &str) -> Option<ScopeId> {
        self.enclosing_scopes()
            .find(|id| self.scopes[*id].variables.contains_key(name))
    }

    /// The variables of one scope that have a value by now.
    pub(super) fn variables_of(&self, scope: ScopeId) -> Vec<(Name, Val)> {
        let ready = |(name, slot): (&Name, &Slot)| match slot {
            Slot::Ready { val, .. } => Some((Arc::clone(name), val.clone())),
            Slot::Lazy(..) | Slot::Busy => None,
        };
        self.scopes[scope]
            .variables
            .iter()
            .filter_map(ready)
            .collect()
    }

    pub(super) fn declare(&mut self, name: &Name, val: Val) {
        self.scopes[self.frame.scope].variables.insert(
            Arc::clone(name),
            Slot::Ready {
                val,
                born: self.clock,
            },
        );
    }

    /// Makes the lazy names of a block visible before its first statement runs.
    pub(super) fn hoist(&mut self, body: &[Stmt]) {
        for statement in body {
            let Stmt::Lazy(name, expr) = statement else {
                continue;
            };
            if matches!(expr.kind, ExprKind::Function(_)) {
                let function = self.eval(expr);
                self.declare(name, function);
            } else {
                let slot = Slot::Lazy(Arc::clone(expr), Arc::clone(&self.frame.module));
                self.scopes[self.frame.scope]
                    .variables
                    .insert(Arc::clone(name), slot);
            }
        }
    }

    pub(super) fn read_if_declared(&mut self, name: &str, span: &Span) -> Option<Val> {
        self.scope_of(name).map(|_| self.read(&name.into(), span))
    }

    /// Whether this definition of a lazy name is the one that is waiting to be read.
    pub(super) fn is_defined_as(&self, name: &str, value: &Arc<Expr>) -> bool {
        let slot = self
            .scope_of(name)
            .map(|scope| &self.scopes[scope].variables[name]);
        matches!(slot, Some(Slot::Lazy(own, _)) if Arc::ptr_eq(own, value))
    }

    pub(super) fn read(&mut self, name: &Name, span: &Span) -> Val {
        let Some(scope) = self.scope_of(name) else {
            return self.global(name, span);
        };
        match self.scopes[scope].variables[name].clone() {
            Slot::Ready { val, .. }
                if self
                    .sweep
                    .may_have_reassigned(scope, name, &self.frame.module) =>
            {
                self.or_unknown(val, Origin::OtherFunctions)
            }
            Slot::Ready { val, .. } => self.settle(&val),
            Slot::Busy => Val::unknown(name, Origin::Cycle, span),
            Slot::Lazy(expr, module) => {
                self.scopes[scope]
                    .variables
                    .insert(Arc::clone(name), Slot::Busy);
                // The value is kept for every later reader, so it must not rest on this reader's assumptions.
                let later = self.assumptions.split_off(self.scopes[scope].assumed);
                let val = self.in_frame(&module, scope, |this| this.eval(&expr)).0;
                later
                    .into_iter()
                    .for_each(|assumption| self.assumptions.push(assumption));
                // A later reader may have the budget that this one lacked.
                let slot = if self.spend(0) {
                    Slot::Ready {
                        val: val.clone(),
                        born: self.clock,
                    }
                } else {
                    Slot::Lazy(expr, module)
                };
                self.scopes[scope].variables.insert(Arc::clone(name), slot);
                val
            }
        }
    }

    fn assign(&mut self, name: &Name, new: Val) {
        let Some(scope) = self.scope_of(name) else {
            return self.clobber(&new);
        };
        let (val, born) = match self.scopes[scope].variables[name].clone() {
            Slot::Ready { val, born } => (self.overwritten(born, val, new), born),
            Slot::Lazy(..) | Slot::Busy => (new, self.clock),
        };
        self.scopes[scope]
            .variables
            .insert(Arc::clone(name), Slot::Ready { val, born });
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, val: Val, binding: Binding) {
        match pattern {
            Pattern::Skip => {}
            Pattern::Name(name) if binding == Binding::Declare => self.declare(name, val),
            Pattern::Name(name) => self.assign(name, val),
            Pattern::Member(parts) => {
                let (object, key) = (self.eval(&parts[0]), self.eval(&parts[1]));
                self.set_member(&object, &key, &val);
            }
            Pattern::Default(inner, default) => {
                let is_undefined = self.is_undefined(&val);
                let val = self.either(
                    is_undefined,
                    |this| this.eval(default),
                    |this| this.settle(&val),
                );
                self.bind(inner, val, binding);
            }
            Pattern::Object(fields, rest) => {
                let mut taken = Vec::new();
                for (key, inner) in fields {
                    let key = self.eval(key);
                    let field = self.member(&val, &key, &key.span);
                    self.bind(inner, field, binding);
                    taken.push(key);
                }
                if let Some(rest) = rest {
                    let others = self.shallow_copy(&val);
                    taken.iter().for_each(|key| {
                        self.set_member(&others, key, &Val::new(V::Missing, &key.span))
                    });
                    self.bind(rest, others, binding);
                }
            }
            Pattern::List(items, rest) => {
                for (index, inner) in items.iter().enumerate() {
                    let item = self.member(&val, &Val::number(index as f64, &val.span), &val.span);
                    self.bind(inner, item, binding);
                }
                if let Some(rest) = rest {
                    let others = self.slice(
                        &val,
                        Some(items.len() as f64),
                        Some(f64::INFINITY),
                        &val.span,
                    );
                    self.bind(rest, others, binding);
                }
            }
        }
    }
}
