//! Makes an instance, and runs its constructors.

use std::rc::Rc;
use std::sync::Arc;

use super::calls::Args;
use super::resources;
use super::state::Receiver;
use super::val::{Class, V, Val};
use super::{Callee, Machine};
use crate::ir::{Element, Expr};
use crate::model::{Origin, Symbol, UnreadKind};
use crate::source::Span;

impl Machine<'_> {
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
}
