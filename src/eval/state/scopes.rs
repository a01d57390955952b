//! The variables of every function, block and module that has run.

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Moment;
use crate::eval::val::{Class, Val};
use crate::ir::{Expr, Module, Name};

/// Of two scopes that are not closed, the one that was opened later is greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ScopeId(usize);

#[derive(Clone)]
pub enum Slot {
    Ready {
        val: Val,
        born: Moment,
    },
    Lazy(Arc<Expr>, Arc<Module>),
    /// A lazy value that is being evaluated, so that a cycle ends.
    Busy,
}

/// What a method runs on.
#[derive(Clone)]
pub struct Receiver {
    pub this: Val,
    /// The class that declares the method, for `super`.
    pub home: Option<Rc<Class>>,
}

#[derive(Default)]
struct Scope {
    parent: Option<ScopeId>,
    variables: FxHashMap<Name, Slot>,
    receiver: Option<Receiver>,
    /// How many assumptions were in force when it was opened.
    assumed: usize,
    /// A function or a class was made in it, or in one inside it.
    is_captured: bool,
    /// The module whose functions it has, each made when it is first read.
    deferred: Option<Arc<Module>>,
}

#[derive(Default)]
pub struct Scopes {
    all: Vec<Scope>,
    contexts: FxHashMap<ScopeId, Rc<dyn Any>>,
}

impl Scopes {
    pub fn open(&mut self, parent: Option<ScopeId>, assumed: usize) -> ScopeId {
        self.all.push(Scope {
            parent,
            assumed,
            ..Scope::default()
        });
        ScopeId(self.all.len() - 1)
    }

    /// The scope that will be opened next.
    pub fn next_id(&self) -> ScopeId {
        ScopeId(self.all.len())
    }

    pub fn assumed_at_opening(&self, id: ScopeId) -> usize {
        self.all[id.0].assumed
    }

    fn enclosing(&self, innermost: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(innermost), |id| self.all[id.0].parent)
    }

    /// The nearest variable of that name, and the scope that has it.
    pub fn find(&self, from: ScopeId, name: &str) -> Option<(ScopeId, Slot)> {
        self.enclosing(from).find_map(|id| {
            let scope = &self.all[id.0];
            if let Some(slot) = scope.variables.get(name) {
                return Some((id, slot.clone()));
            }
            let module = scope.deferred.as_ref()?;
            Some((
                id,
                Slot::Lazy(
                    Arc::clone(module.plain_functions().get(name)?),
                    Arc::clone(module),
                ),
            ))
        })
    }

    pub fn defer_functions(&mut self, id: ScopeId, module: &Arc<Module>) {
        self.all[id.0].deferred = Some(Arc::clone(module));
    }

    pub fn note_captured(&mut self, innermost: ScopeId) {
        let mut next = Some(innermost);
        while let Some(id) = next.filter(|id| !self.all[id.0].is_captured) {
            self.all[id.0].is_captured = true;
            next = self.all[id.0].parent;
        }
    }

    /// Frees a scope whose code has ended, unless something may still read it.
    pub fn close(&mut self, id: ScopeId) {
        if self.all[id.0].is_captured {
            return;
        }
        if id.0 + 1 == self.all.len() {
            self.all.pop();
        } else {
            self.all[id.0] = Scope::default();
        }
    }

    pub fn set(&mut self, id: ScopeId, name: &Name, slot: Slot) {
        self.all[id.0].variables.insert(Arc::clone(name), slot);
    }

    /// The names that code in a scope can see, sorted.
    pub fn names_in_sight(&self, from: ScopeId) -> Vec<Name> {
        let scopes = self.enclosing(from).map(|id| &self.all[id.0]);
        let mut names: Vec<Name> = scopes
            .flat_map(|scope| {
                let deferred = scope
                    .deferred
                    .iter()
                    .flat_map(|module| module.plain_functions().keys());
                deferred
                    .filter(|name| !scope.variables.contains_key(*name))
                    .chain(scope.variables.keys())
                    .cloned()
            })
            .collect();
        names.sort();
        names
    }

    /// The variables of one scope that have a value by now.
    pub fn ready_variables(&self, id: ScopeId) -> Vec<(Name, Val)> {
        let mut ready = Vec::new();
        for (name, slot) in &self.all[id.0].variables {
            if let Slot::Ready { val, .. } = slot {
                ready.push((Arc::clone(name), val.clone()));
            }
        }
        ready
    }

    pub fn receiver(&self, from: ScopeId) -> Option<&Receiver> {
        self.enclosing(from)
            .find_map(|id| self.all[id.0].receiver.as_ref())
    }

    pub fn set_receiver(&mut self, id: ScopeId, receiver: Receiver) {
        self.all[id.0].receiver = Some(receiver);
    }

    /// What a runtime has left for the code of this scope, or of one around it.
    pub fn context<T: Any>(&self, from: ScopeId) -> Option<Rc<T>> {
        let context = self.enclosing(from).find_map(|id| self.contexts.get(&id))?;
        Rc::clone(context).downcast().ok()
    }

    pub fn set_context(&mut self, id: ScopeId, context: Rc<dyn Any>) {
        self.contexts.insert(id, context);
    }
}
