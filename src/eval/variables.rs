//! Variables: declaring, reading, assigning and destructuring.

use std::sync::Arc;

use super::classes::find_method;
use super::state::{Moment, ScopeId, Slot};
use super::val::{V, Val};
use super::{Args, Machine};
use crate::ir::{Expr, ExprKind, Module, Name, Pattern, Stmt, setter_name};
use crate::model::secrets::is_secret_name;
use crate::model::{Origin, Symbol, UnreadKind};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Declare,
    Assign,
}

/// An import of a single name follows what its module assigns to that name later.
fn is_live_import(expr: &Expr, val: &Val) -> bool {
    let is_constant = matches!(
        val.kind,
        V::Function(_) | V::Class(_) | V::External(_) | V::Module(_)
    );
    !is_constant
        && matches!(&expr.kind, ExprKind::Member(parts) if matches!(parts[0].kind, ExprKind::Import(_)))
}

impl Machine<'_> {
    pub(super) fn new_scope(&mut self, parent: Option<ScopeId>) -> ScopeId {
        self.scopes.open(parent, self.assumptions.len())
    }

    pub(super) fn in_new_scope<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.scope;
        self.frame.scope = self.new_scope(Some(outer));
        let result = body(self);
        self.close_scope(self.frame.scope);
        self.frame.scope = outer;
        result
    }

    /// A language without functions keeps places to come back to.
    pub(super) fn close_scope(&mut self, scope: ScopeId) {
        if self.semantics().has_functions {
            self.scopes.close(scope);
        }
    }

    /// Notes a text that has a secret's name, also as a field of the value.
    pub fn note_named(&mut self, name: &str, val: &Val) {
        let fields = match val.kind {
            V::Object(id) => Some(&self.heap[id].fields),
            _ => None,
        };
        let fields = fields
            .into_iter()
            .flatten()
            .map(|(key, field)| (&**key, &field.val));
        for (name, val) in fields.chain([(name, val)]) {
            if let Some(text) = val.as_str()
                && is_secret_name(name)
            {
                self.registry.note_secret(text);
            }
        }
    }

    pub(super) fn declare(&mut self, name: &Name, val: Val) {
        if val.as_str().is_some() {
            self.note_named(name, &val);
        }
        let born = self.assumptions.now();
        self.scopes
            .set(self.frame.scope, name, Slot::Ready { val, born });
    }

    /// Makes the lazy names of a block visible before its first statement runs.
    pub fn hoist<'s>(&mut self, body: impl IntoIterator<Item = &'s Stmt>) {
        for statement in body {
            let Stmt::Lazy(name, expr) = statement else {
                continue;
            };
            if matches!(expr.kind, ExprKind::Function(_)) {
                let function = self.eval(expr);
                self.declare(name, function);
            } else {
                let slot = Slot::Lazy(Arc::clone(expr), Arc::clone(&self.frame.module));
                self.scopes.set(self.frame.scope, name, slot);
            }
        }
    }

    pub fn read_if_declared(&mut self, name: &str, span: &Span) -> Option<Val> {
        self.scopes.find(self.frame.scope, name)?;
        Some(self.read(&name.into(), span))
    }

    /// Whether this definition of a lazy name is the one that is waiting to be read.
    pub fn is_defined_as(&self, name: &str, value: &Arc<Expr>) -> bool {
        matches!(self.scopes.find(self.frame.scope, name), Some((_, Slot::Lazy(own, _))) if Arc::ptr_eq(&own, value))
    }

    pub fn read(&mut self, name: &Name, span: &Span) -> Val {
        let Some((scope, slot)) = self.scopes.find(self.frame.scope, name) else {
            return self.runtime().global(self, name, span);
        };
        match slot {
            Slot::Ready { val, .. }
                if self
                    .sweep
                    .may_have_reassigned(scope, name, &self.frame.module) =>
            {
                self.or_unknown(val, Origin::OtherFunctions)
            }
            Slot::Ready { val, born } if !self.rounds.is_empty() => {
                let exact = self.note_read_in_rounds((scope, Arc::clone(name)), born);
                self.settle(&exact.unwrap_or(val))
            }
            Slot::Ready { val, .. } => self.settle(&val),
            Slot::Busy => Val::unknown(name, Origin::Cycle, span),
            Slot::Lazy(expr, module) => self.force(scope, name, expr, module),
        }
    }

    /// For code that runs once for the whole program, whoever needs it first.
    pub fn unconditionally<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let assumptions = self.assumptions.suspend_after(0);
        let result = body(self);
        self.assumptions.resume(assumptions);
        result
    }

    fn force(&mut self, scope: ScopeId, name: &Name, expr: Arc<Expr>, module: Arc<Module>) -> Val {
        self.scopes.set(scope, name, Slot::Busy);
        // The value is kept for every later reader, so it must not rest on this reader's assumptions.
        let later = self
            .assumptions
            .suspend_after(self.scopes.assumed_at_opening(scope));
        let val = self.in_frame(&module, scope, |this| this.eval(&expr));
        self.assumptions.resume(later);
        // A later reader may have the budget that this one lacked.
        let slot = if self.spend(0) && !(self.wants_all_resources() && is_live_import(&expr, &val))
        {
            Slot::Ready {
                val: val.clone(),
                born: self.assumptions.now(),
            }
        } else {
            Slot::Lazy(expr, module)
        };
        self.scopes.set(scope, name, slot);
        val
    }

    pub(super) fn assign(&mut self, name: &Name, new: Val) {
        let Some((scope, slot)) = self.scopes.find(self.frame.scope, name) else {
            // It may be read by a name that is not followed either.
            let global = self.runtime().global(self, name, &new.span);

            self.note_write(&global, &global, &new);
            return self.clobber(&new, Symbol::of(name));
        };
        self.note_assignment(scope, name, &new);
        // The sweep may already have evaluated the functions that read it.
        if self.has_counterpart() && self.sweep.is_outside(scope) {
            let symbol = self.symbol(&new);
            self.note_unread(UnreadKind::LateWrite, &new.span, Symbol::of(name), symbol);
        }
        let (val, born) = match slot {
            Slot::Ready { val, born } => {
                if !self.rounds.is_empty() {
                    self.note_write_in_rounds((scope, Arc::clone(name)), born, &new);
                }
                (self.overwritten(born, val, new), born)
            }
            // Where this branch is not taken, the name keeps its meaning.
            Slot::Lazy(..)
                if self.wants_all_resources()
                    && self.assumptions.len() > self.scopes.assumed_at_opening(scope) =>
            {
                let (old, born) = (self.read(name, &new.span), Moment::default());
                (self.overwritten(born, old, new), born)
            }
            Slot::Lazy(..) | Slot::Busy => (new, self.assumptions.now()),
        };
        self.scopes.set(scope, name, Slot::Ready { val, born });
    }

    pub fn assign_member(&mut self, object: &Val, key: &Val, val: &Val) {
        if !self.call_setter(object, key, val) {
            self.set_member(object, key, val);
        }
    }

    /// False if the object has no setter for the key.
    fn call_setter(&mut self, object: &Val, key: &Val, val: &Val) -> bool {
        let (V::Object(id), Some(name)) = (&object.kind, key.as_str()) else {
            return false;
        };
        let Some(class) = &self.heap[*id].class else {
            return false;
        };
        let Some((setter, _)) = find_method(class, object, &setter_name(name), false) else {
            return false;
        };
        self.call_closure(
            &setter,
            None,
            &Args::of([val.clone()], &key.span),
            &mut |_| {},
        );
        true
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, val: Val, binding: Binding) {
        match pattern {
            Pattern::Skip => {}
            Pattern::Name(name) if binding == Binding::Declare => self.declare(name, val),
            Pattern::Name(name) => self.assign(name, val),
            Pattern::Member(parts) => {
                let (object, key) = (self.eval(&parts[0]), self.eval(&parts[1]));
                if let (V::Module(id), Some(name)) = (&object.kind, key.as_str()) {
                    let (module, scope) = (
                        Arc::clone(&self.modules[*id].module),
                        self.modules[*id].scope,
                    );
                    self.in_frame(&module, scope, |this| this.assign(name, val.clone()));
                } else {
                    self.assign_member(&object, &key, &val);
                }
                self.note_write_within(&parts[0], &key, &val);
                self.note_write_to_unread(&object, &key, &val);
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
                    self.note_read_from(&field, &val);
                    self.bind(inner, field, binding);
                    taken.push(key);
                }
                if let Some(rest) = rest {
                    let others = self.shallow_copy(&val);
                    for key in &taken {
                        self.set_member(&others, key, &Val::new(V::Missing, &key.span));
                    }
                    self.bind(rest, others, binding);
                }
            }
            Pattern::List(items, rest) => {
                self.note_partial_read(&val, (items.len(), rest.is_some()));
                for (index, inner) in items.iter().enumerate() {
                    let item = self.member(&val, &Val::number(index as f64, &val.span), &val.span);
                    self.bind(inner, item, binding);
                }
                if let Some(rest) = rest {
                    let others = self.slice(
                        &val,
                        &Val::number(items.len() as f64, &val.span),
                        &Val::undefined(&val.span),
                        &val.span,
                    );
                    self.bind(rest, others, binding);
                }
            }
        }
    }
}
