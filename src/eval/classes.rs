//! Classes and their instances.

use std::rc::Rc;
use std::sync::Arc;

use super::branches::Truth;
use super::calls::Args;
use super::metering::over_budget;
use super::resources;
use super::val::{Class, Closure, V, Val};
use super::{Callee, Machine};
use crate::eval::passes::sweep;
use crate::eval::state::Receiver;
use crate::ir::{self, Element, Expr, Name};
use crate::model::{Origin, Symbol, UnreadKind};
use crate::source::Span;

impl Class {
    fn parent_class(&self) -> Option<&Rc<Self>> {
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

    fn initialise_fields(&mut self, class: &Rc<Class>, fields: &[(Expr, Expr)], target: &Val) {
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

    pub(super) fn eval_new(&mut self, class: &Expr, elements: &[Element], span: &Span) -> Val {
        let constructor = self.eval(class);
        let args = self.args(class, elements, span);
        self.construct(&constructor, &args)
    }

    pub fn construct(&mut self, constructor: &Val, args: &Args) -> Val {
        self.each(constructor, &mut |this, constructor| {
            if let V::External(class) = &constructor.kind
                && let Some(built) = this.runtime().call(this, Callee::Class(class), args)
            {
                return built;
            }
            if let V::Class(class) = &constructor.kind
                && let Some(built) = this.runtime().instantiate(this, class, args)
            {
                return built;
            }
            if this.semantics().calls_construct
                && let Some(member) = this.enum_member_with(constructor, args)
            {
                return member;
            }
            let id = this.new_object_id();
            let instance = Val::new(V::Object(id), &args.span);
            if let V::Class(class) = &constructor.kind {
                this.heap.set_class(id, class);
                this.sweep.note_instance(class, &instance);
            }
            let is_given_options = args.vals().any(|val| this.has_path_option(val));
            if is_given_options {
                this.sweep.begin_constructor_with_options();
            }
            let returned = this.initialise(constructor, &instance, args);
            if is_given_options {
                this.sweep.end_constructor_with_options();
            }
            resources::finish_component(this, &instance, args);
            let instance = this.in_place_of(&instance, &returned);
            this.or_first_instance(constructor, instance, args)
        })
    }

    /// A class that makes its own instances may give the same one each time.
    fn or_first_instance(&mut self, constructor: &Val, instance: Val, args: &Args) -> Val {
        let V::Class(class) = &constructor.kind else {
            return instance;
        };
        if !self.is_tracking()
            || !class
                .lineage()
                .any(|class| class.definition.makes_own_instances)
        {
            return instance;
        }
        let call = self.derive("instance", args.vals(), &args.span);
        let given = self.symbol(&call);
        self.note_unread(
            UnreadKind::Call,
            &args.callee_span,
            Symbol::of("instance"),
            given,
        );
        let first = self
            .library
            .first_instances
            .entry(class.scope)
            .or_insert(instance.clone())
            .clone();
        let is_shared = (Symbol::of(("is shared", &class.definition.name)), true);
        self.choose(vec![is_shared], first, instance)
    }

    /// An object that a constructor returns takes the place of its instance.
    fn in_place_of(&mut self, instance: &Val, returned: &Val) -> Val {
        self.each(returned, &mut |this, leaf| match &leaf.kind {
            V::Object(_) | V::List(_) | V::Function(_) => leaf.clone(),
            V::Unknown(unknown) if unknown.origin != Origin::Throw => {
                let given = this.symbol(leaf);
                this.note_unread(
                    UnreadKind::Definition,
                    &leaf.span,
                    Symbol::of("returned"),
                    given,
                );
                instance.clone()
            }
            _ => instance.clone(),
        })
    }

    /// Gives what the constructor returns.
    fn initialise(&mut self, constructor: &Val, instance: &Val, args: &Args) -> Val {
        self.each(constructor, &mut |this, constructor| {
            match &constructor.kind {
                V::Class(class) => return this.run_constructor(class, instance, args),
                V::Function(_) => return this.call(constructor, Some(instance), args),
                V::Missing | V::Undefined | V::Null => {}
                _ => resources::initialise_foreign(this, constructor, instance, args),
            }
            Val::undefined(&args.span)
        })
    }

    fn initialise_parent(&mut self, class: &Class, instance: &Val, args: &Args) -> Val {
        match &class.parent {
            Some(parent) => self.initialise(parent, instance, args),
            None => Val::undefined(&args.span),
        }
    }

    fn run_constructor(&mut self, class: &Rc<Class>, instance: &Val, args: &Args) -> Val {
        let Some(constructor) = &class.definition.constructor else {
            let mut returned = Val::undefined(&args.span);
            // A model inherits its parent's constructor, where other records get one of their own.
            if class.definition.record_fields.is_some()
                && !class.parent_class().is_some_and(Class::is_model)
            {
                self.fill_record(instance, args);
            } else {
                returned = self.initialise_parent(class, instance, args);
            }
            self.initialise_fields(class, &class.definition.fields, instance);
            return returned;
        };
        let mut prologue = |this: &mut Self| {
            if class.parent.is_none() {
                this.initialise_own_part(class, instance);
            }
        };
        let constructor = class.closure(constructor, instance);
        self.call_closure(&constructor, None, args, &mut prologue)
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

    /// Runs inside the constructor, where its parameters are in scope.
    fn initialise_own_part(&mut self, class: &Rc<Class>, instance: &Val) {
        let span = self.span(class.definition.range);
        for name in &class.definition.parameter_fields {
            let val = self.read(name, &span);
            self.set_member(instance, &Val::string(Arc::clone(name), &span), &val);
        }
        self.initialise_fields(class, &class.definition.fields, instance);
    }

    pub(super) fn call_super(&mut self, args: &Args) -> Val {
        if let Some(Receiver {
            this: instance,
            home: Some(class),
        }) = self.scopes.receiver(self.frame.scope).cloned()
        {
            if class.definition.is_model && !class.parent_class().is_some_and(Class::is_model) {
                self.fill_record(&instance, args);
            } else {
                let returned = self.initialise_parent(&class, &instance, args);
                if matches!(returned.kind, V::Object(_))
                    && self.symbol(&returned) != self.symbol(&instance)
                {
                    self.note_unfollowed(
                        "an object that a parent's constructor returns",
                        &args.span,
                    );
                }
            }
            self.initialise_own_part(&class, &instance);
        }
        Val::undefined(&args.span)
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
