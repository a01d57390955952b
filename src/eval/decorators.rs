//! Decorators and the other parts of a definition that may run it, or change it. Only a check of edits needs them.

use std::rc::Rc;
use std::sync::Arc;

use super::Machine;
use super::passes::sweep::address;
use super::state::Decorated;
use super::val::{Class, Closure, V, Val};
use crate::ir::{ExprKind, Outline};
use crate::model::{Symbol, UnreadKind};
use crate::source::Span;

fn is_seen_when_defined(class: &Rc<Class>) -> bool {
    let mut ancestors = class.lineage().skip(1);
    class.definition.has_metaclass
        || ancestors.any(|ancestor| {
            ancestor.definition.sees_subclasses || ancestor.definition.has_metaclass
        })
}

impl Machine<'_> {
    /// Whether a base that is not read may call its methods, or read its fields.
    fn overrides_unread(&self, class: &Rc<Class>) -> bool {
        let own = &class.definition;
        let has_members =
            !(own.methods.is_empty() && own.fields.is_empty() && own.static_fields.is_empty());
        let base = class.lineage().last().and_then(|root| root.parent.as_ref());
        has_members
            && base.is_some_and(|base| {
                matches!(&base.kind, V::External(external) if !external.is_in_sdk())
                    && self.is_unfollowed_code(base)
            })
    }
    /// Calls the decorators of a function, if all are the program's own.
    pub(super) fn decorate(&mut self, closure: Rc<Closure>, span: &Span) -> Val {
        let written = &closure.function.decorators;
        let decorators: Vec<Val> = written.iter().map(|expr| self.eval(expr)).collect();
        let mut function = Val::new(V::Function(Rc::clone(&closure)), span);
        let is_own = |decorator: &Val| matches!(decorator.kind, V::Function(_));
        if !decorators.iter().all(is_own) {
            self.passed
                .notes()
                .decorated
                .push(Decorated::Function(closure));
            return function;
        }
        self.passed
            .note_applied_decorators(address(&closure.function));
        for (decorator, expr) in decorators.iter().zip(written).rev() {
            function = self.call_with(decorator, [function], &self.span(expr.range));
        }
        function
    }

    pub(super) fn note_class(&mut self, class: &Val) {
        if let V::Class(class) = &class.kind
            && self.is_tracking()
        {
            let mut methods = class.definition.methods.iter();
            if !class.definition.unfollowed.is_empty()
                || is_seen_when_defined(class)
                || self.overrides_unread(class)
                || methods.any(|method| !method.function.decorators.is_empty())
            {
                let decorated = Decorated::Class(Rc::clone(class));
                self.passed.notes().decorated.push(decorated);
            }
        }
    }

    /// Only at the end is it known which definitions the program itself uses.
    pub(super) fn note_decorated(&mut self) {
        for decorated in std::mem::take(&mut self.passed.notes().decorated) {
            match decorated {
                Decorated::Function(closure) => self.note_decorators(closure),
                Decorated::Class(class) => self.note_parts_of_class(&class),
            }
        }
    }

    /// A function that the program calls is followed, so only its decorators count. They may call any other.
    fn note_decorators(&mut self, closure: Rc<Closure>) {
        let (function, module) = (Arc::clone(&closure.function), Arc::clone(&closure.module));
        let at = module.file.span(function.decorators[0].range);
        let given = if self.sweep.is_called(address(&function)) {
            let outline = Outline::of_exprs(&function.decorators, &module.file);
            self.in_frame(&module, closure.scope, |this| this.symbol_of_code(&outline))
        } else {
            self.symbol(&Val::new(V::Function(closure), &at))
        };
        self.note_unread(UnreadKind::Definition, &at, Symbol::of("function"), given);
    }

    /// It is not called, and may keep or change any part of the class.
    fn has_own_decorator(&mut self, class: &Rc<Class>) -> bool {
        let (definition, module) = (&class.definition, &class.module);
        let decorators = definition
            .unfollowed
            .iter()
            .filter(|part| !matches!(part.kind, ExprKind::Opaque(..) | ExprKind::Function(_)));
        let outline = Outline::of_exprs(decorators, &module.file);
        let captured = self.captured(module, class.scope, None, &outline.captures);
        captured
            .iter()
            .any(|val| matches!(val.kind, V::Function(_)))
    }

    fn note_parts_of_class(&mut self, class: &Rc<Class>) {
        let (definition, module) = (&class.definition, &class.module);
        let is_used = self.sweep.is_called(address(definition));
        let first = definition.unfollowed.first();
        let at = module
            .file
            .span(first.map_or(definition.range, |first| first.range));
        let outline = Outline::of_exprs(&definition.unfollowed, &module.file);
        let captured = self.captured(module, class.scope, None, &outline.captures);
        let has_code = self.on_behalf_of(module, |this| {
            captured.iter().any(|val| match &val.kind {
                V::Function(_) | V::Object(_) => true,
                V::Class(base) => base.definition.sees_subclasses,
                V::External(external) => external.is_in_sdk() || this.is_unfollowed_code(val),
                _ => false,
            })
        });
        let subject = Symbol::of("class");
        let is_base_of_use = is_used && self.overrides_unread(class);
        let is_given_away = is_seen_when_defined(class) || self.has_own_decorator(class);
        if is_given_away || is_base_of_use || (has_code && !is_used) {
            let whole = self.symbol(&Val::new(V::Class(Rc::clone(class)), &at));
            self.note_unread(UnreadKind::Definition, &at, subject, whole);
        } else if is_used && first.is_some() {
            let parts = self.in_frame(module, class.scope, |this| this.symbol_of_code(&outline));
            self.note_unread(UnreadKind::Definition, &at, subject, parts);
        }
        for method in &definition.methods {
            if is_used && !method.function.decorators.is_empty() {
                self.note_decorators(class.closure(&method.function, &Val::undefined(&at)));
            }
        }
    }
}
