//! The values that a function or a class reads from outside itself. Looking them up calls nothing.

use std::sync::Arc;

use super::classes::find_method;

use super::state::{ScopeId, Slot};
use super::val::{Closure, V, Val};
use super::{Args, Callee, Machine, resources};
use crate::ir::{Capture, Expr, ExprKind, Module, Name, PULUMI_SDK, Root};
use crate::source::Span;

fn is_import(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Import(_) | ExprKind::Require(_) => true,
        ExprKind::Member(parts) => is_import(&parts[0]),
        _ => false,
    }
}

impl Machine<'_> {
    /// For code of `module` that was defined in `scope`.
    pub(super) fn captured(
        &mut self,
        module: &Arc<Module>,
        scope: ScopeId,
        this: Option<&Val>,
        captures: &[Capture],
    ) -> Vec<Val> {
        let span = module.file.start();
        self.in_frame(module, scope, |machine| {
            let mut captured = Vec::new();
            for capture in captures {
                let root = match &capture.root {
                    Root::Variable(name) => machine.peek(name, &span),
                    Root::This => this.cloned().unwrap_or(Val::undefined(&span)),
                    Root::Import(specifier) => machine.runtime().import(machine, specifier, &span),
                };
                machine.narrow(root, capture, &mut captured);
            }
            captured
        })
    }

    /// All that a function reads from outside itself.
    pub(super) fn captured_by(&mut self, closure: &Closure) -> Vec<Val> {
        let outline = closure.function.outline(&closure.module.file);
        let this = if closure.function.is_arrow {
            self.scopes
                .receiver(closure.scope)
                .map(|receiver| receiver.this.clone())
        } else {
            closure.this.clone()
        };
        self.captured(
            &closure.module,
            closure.scope,
            this.as_ref(),
            &outline.captures,
        )
    }

    pub(super) fn peek(&mut self, name: &Name, span: &Span) -> Val {
        let Some((scope, slot)) = self.scopes.find(self.frame.scope, name) else {
            return self.read(name, span);
        };
        match slot {
            Slot::Ready { val, .. } => val,
            // In a cycle of imports the value may not be there yet, so it is not kept.
            Slot::Lazy(expr, module) if is_import(&expr) => {
                self.in_frame(&module, scope, |this| this.eval(&expr))
            }
            Slot::Lazy(..) | Slot::Busy => self.read(name, span),
        }
    }

    /// Adds the least part of a value that decides what the keys give.
    fn narrow(&mut self, mut val: Val, capture: &Capture, captured: &mut Vec<Val>) {
        let keys = &capture.keys;
        for (position, key) in keys.iter().enumerate() {
            let is_last = position + 1 == keys.len();
            if let (V::Config(Some(_)), Some(setting), true) =
                (&val.kind, &capture.argument, is_last)
            {
                let args = Args::of([Val::string(Arc::clone(setting), &val.span)], &val.span);
                if let Some(read) = self.runtime().call(self, Callee::Method(&val, key), &args) {
                    return captured.push(read);
                }
            }
            let Some(inner) = self.own_member(&val, key) else {
                break;
            };
            // A function that is a mere field is called with its holder for `this`.
            if is_last
                && let V::Function(closure) = &inner.kind
                && let V::Object(_) = val.kind
                && !closure.function.is_arrow
                && closure.this.is_none()
            {
                captured.push(val);
            }
            val = inner;
        }
        // Code that makes its own configuration may read any setting.
        if let V::External(external) = &val.kind
            && &*external.package == PULUMI_SDK
            && external
                .path
                .iter()
                .chain(keys)
                .any(|step| matches!(&**step, "Config" | "config" | "GetConfig"))
        {
            captured.push(Val::new(V::Config(None), &val.span));
        }
        captured.push(val);
    }

    /// `None` where the whole holder decides, as with a method of the language.
    pub fn own_member(&mut self, holder: &Val, key: &Name) -> Option<Val> {
        let method = |class, is_static| {
            let (closure, _) = find_method(class, holder, key, is_static)?;
            Some(Val::new(V::Function(closure), &holder.span))
        };
        match &holder.kind {
            V::Module(id) => Some(self.module_member(*id, key, &holder.span)),
            // A package may stand for settings, as a provider's `config` does.
            V::External(_) => Some(self.field(holder, key)),
            V::Class(class) => match self.heap[class.statics].fields.get(key) {
                Some(field) => Some(field.val.clone()),
                None => method(class, true),
            },
            V::Object(id) => {
                let object = &self.heap[*id];
                match (object.fields.get(key), &object.class, object.resource) {
                    (Some(field), ..) => Some(field.val.clone()),
                    (None, Some(class), _) => method(class, false),
                    (None, None, Some(resource)) => {
                        Some(resources::output(self, resource, key, &holder.span))
                    }
                    (None, None, None) => None,
                }
            }
            _ => None,
        }
    }
}
