//! Classes and their methods.

use std::rc::Rc;
use std::sync::Arc;

use super::Machine;
use super::branches::Truth;
use super::calls::Args;
use super::metering::over_budget;
use super::resources;
use super::val::{Class, Closure, V, Val};
use crate::eval::passes::sweep;
use crate::eval::state::Receiver;
use crate::ir::{self, Expr, Name};
use crate::source::Span;

impl Class {
    pub(super) fn parent_class(&self) -> Option<&Rc<Self>> {
        if let Some(Val {
            kind: V::Class(parent),
            ..
        }) = &self.parent
        {
            Some(parent)
        } else {
            None
        }
    }

    /// This class, then its ancestors that the program defines.
    pub fn lineage(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Self>> {
        std::iter::successors(Some(self), |class| class.parent_class())
    }

    pub fn closure(self: &Rc<Self>, function: &Arc<ir::Function>, this: &Val) -> Rc<Closure> {
        let (function, module) = (Arc::clone(function), Arc::clone(&self.module));
        Rc::new(Closure {
            function,
            module,
            scope: self.scope,
            this: Some(this.clone()),
            home: Some(Rc::clone(self)),
        })
    }
}

/// The nearest method of that name, bound to `this`, and whether it is a getter.
pub(super) fn find_method(
    class: &Rc<Class>,
    this: &Val,
    name: &str,
    is_static: bool,
) -> Option<(Rc<Closure>, bool)> {
    class.lineage().find_map(|class| {
        let mut methods = class.definition.methods.iter();
        let method =
            methods.find(|method| *method.name == *name && method.is_static == is_static)?;
        Some((class.closure(&method.function, this), method.is_getter))
    })
}

impl Machine<'_> {
    pub(super) fn define_class(&mut self, definition: &Arc<ir::Class>, span: &Span) -> Val {
        const MAX_ANCESTORS: usize = 64;
        let parent = definition
            .parent
            .as_ref()
            .map(|parent| match self.eval(parent) {
                Val {
                    kind: V::Class(class),
                    span,
                } if class.lineage().count() > MAX_ANCESTORS => over_budget(&span),
                parent => parent,
            });
        let (scope, statics) = (self.new_scope(Some(self.frame.scope)), self.new_object_id());
        self.scopes.note_captured(scope);
        let class = Rc::new(Class {
            definition: Arc::clone(definition),
            module: Arc::clone(&self.frame.module),
            scope,
            parent,
            statics,
        });
        let val = Val::new(V::Class(Rc::clone(&class)), span);
        if let Some(name) = &definition.name {
            self.in_frame(&class.module, scope, |this| this.declare(name, val.clone()));
        }
        self.initialise_fields(&class, &definition.static_fields, &val);
        self.runtime().finish_class(self, &class);
        sweep::remember_class(self, &class);
        val
    }

    pub(super) fn initialise_fields(
        &mut self,
        class: &Rc<Class>,
        fields: &[(Expr, Expr)],
        target: &Val,
    ) {
        if fields.is_empty() {
            return;
        }
        let scope = self.new_scope(Some(class.scope));
        self.scopes.set_receiver(
            scope,
            Receiver {
                this: target.clone(),
                home: Some(Rc::clone(class)),
            },
        );
        self.in_frame(&class.module, scope, |this| {
            for (key, value) in fields {
                let (key, val) = (this.eval(key), this.eval(value));
                this.set_member(target, &key, &val);
            }
        });
        self.close_scope(scope);
    }

    /// A method bound to `this`, or the value of a getter.
    pub(super) fn method(
        &mut self,
        class: &Rc<Class>,
        this: &Val,
        name: &str,
        is_static: bool,
        span: &Span,
    ) -> Option<Val> {
        let (closure, is_getter) = find_method(class, this, name, is_static)?;
        Some(if is_getter {
            self.call_closure(&closure, None, &Args::of([], span), &mut |_| {})
        } else {
            Val::new(V::Function(closure), span)
        })
    }

    pub(super) fn static_value(
        &mut self,
        class: &Rc<Class>,
        this: &Val,
        name: &Name,
        span: &Span,
    ) -> Option<Val> {
        if let Some(field) = class
            .lineage()
            .find_map(|class| self.heap[class.statics].fields.get(name))
        {
            return Some(self.settle(&field.val));
        }
        match (
            self.method(class, this, name, true, span),
            &class.definition.name,
        ) {
            (None, Some(own)) if &**name == "name" => Some(Val::string(Arc::clone(own), span)),
            (method, _) => method,
        }
    }

    pub fn has_own_method(&self, val: &Val, name: &str) -> bool {
        match &val.kind {
            V::Object(id) => {
                let cell = &self.heap[*id];
                let is_method_of = |class: &Rc<Class>| {
                    class
                        .definition
                        .methods
                        .iter()
                        .any(|method| *method.name == *name)
                };
                cell.fields.contains_key(name)
                    || cell
                        .class
                        .as_ref()
                        .is_some_and(|class| class.lineage().any(is_method_of))
            }
            V::Class(_) | V::Function(_) => true,
            _ => false,
        }
    }

    pub(super) fn call_own_method(&mut self, instance: &Val, name: &str, args: &Args) {
        if self.has_own_method(instance, name) {
            self.call_method(instance, name, args);
        }
    }

    pub(super) fn call_super_method(&mut self, this: &Val, name: &str, args: &Args) -> Val {
        let parent = self
            .scopes
            .receiver(self.frame.scope)
            .and_then(|receiver| receiver.home.as_ref()?.parent_class().cloned());
        match parent.and_then(|parent| {
            self.method(
                &parent,
                this,
                name,
                matches!(this.kind, V::Class(_)),
                &args.span,
            )
        }) {
            Some(method) => self.call(&method, None, args),
            None => self.call_unknown_method(this, name, args),
        }
    }

    pub fn is_instance(&mut self, val: &Val, class: &Val) -> Truth {
        if let V::External(external) = &class.kind
            && let Some(holds) = resources::is_resource_of_class(self, val, external, &class.span)
        {
            return Truth::Known(holds);
        }
        let question = ("instance", self.symbol(class));
        self.test(
            val,
            question,
            &mut |this, leaf| match (&leaf.kind, &class.kind) {
                (V::Object(id), V::Class(wanted)) if this.heap[*id].rest.is_none() => Some(
                    this.heap[*id]
                        .class
                        .as_ref()
                        .is_some_and(|own| own.lineage().any(|class| Rc::ptr_eq(class, wanted))),
                ),
                _ => leaf.is_nullish().then_some(false),
            },
        )
    }
}
