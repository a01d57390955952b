//! Stack configuration.

use std::sync::Arc;

use crate::eval::Machine;
use crate::eval::branches::Truth;
use crate::eval::calls::Args;
use crate::eval::val::{V, Val};
use crate::ir::{Expr, Module};
use crate::model::{Origin, Scalar};
use crate::source::Span;

impl Machine<'_> {
    pub(in crate::eval) fn stack_name(&mut self, span: &Span) -> Val {
        self.registry.note_use_of_stack();
        self.request.stack.map_or_else(
            || Val::unknown("stack", Origin::StackName, span),
            |stack| Val::string(stack.name.as_str(), span),
        )
    }

    fn own_namespace(&self) -> &str {
        self.request.project_name.unwrap_or_default()
    }

    pub(super) fn new_config(&mut self, args: &Args) -> Val {
        let namespace = self.arg(args, 0);
        let known = if namespace.is_nullish() {
            Some(self.own_namespace().into())
        } else {
            namespace.as_key()
        };
        Val::new(V::Config(known), &args.span)
    }

    /// Undefined only when the stack certainly does not set the key.
    fn setting(&mut self, key: &str, span: &Span) -> Val {
        self.registry.note_use_of_stack();
        let unknown = Val::unknown((Origin::Configuration, key), Origin::Configuration, span);
        let Some(stack) = self.request.stack else {
            return unknown;
        };
        let Some(setting) = stack.settings.get(key) else {
            return if stack.is_open {
                unknown
            } else {
                Val::undefined(span)
            };
        };
        let first_list = self.heap.next_list();
        let settings = Arc::new(Module::new(&setting.file, self.frame.module.language));
        let val = self.in_frame(&settings, self.frame.scope, |this| {
            this.eval(&setting.value)
        });
        self.heap.mark_computed_from(first_list);
        val
    }

    /// A setting that a YAML program declares.
    pub(in crate::eval) fn declared_setting(
        &mut self,
        key: &str,
        default: Option<&Expr>,
        span: &Span,
    ) -> Val {
        let key = if key.contains(':') {
            key.to_owned()
        } else {
            format!("{}:{key}", self.own_namespace())
        };
        match (self.setting(&key, span), default) {
            (val, Some(default)) if val.is_nullish() => self.eval(default),
            (val, None) if val.is_nullish() => {
                Val::unknown((Origin::Configuration, key), Origin::Configuration, span)
            }
            // An edited default changes what the setting may be.
            (
                val @ Val {
                    kind: V::Unknown(_),
                    ..
                },
                Some(default),
            ) => {
                let default = self.eval(default);
                self.derive("default", [&val, &default], span)
            }
            (val, _) => val,
        }
    }

    /// `get`, `requireSecretNumber` and the rest, in either spelling.
    pub(super) fn config_method(
        &mut self,
        namespace: Option<&str>,
        method: &str,
        args: &Args,
    ) -> Option<Val> {
        let span = &args.span;
        let method = method.replace('_', "").to_ascii_lowercase();
        let kind = method
            .strip_prefix("get")
            .or_else(|| method.strip_prefix("require"))?;
        let args = &self.in_order(args, &["key", "default"]);
        let (key, default) = (self.arg(args, 0), self.arg(args, 1));
        let (Some(namespace), Some(key)) = (namespace, key.as_key()) else {
            return Some(Val::unknown(
                (Origin::Configuration, namespace, self.symbol(&key)),
                Origin::Configuration,
                span,
            ));
        };
        let key = format!("{namespace}:{key}");
        let val = self.setting(&key, span);
        let val = match (&val.kind, kind.trim_start_matches("secret")) {
            // A required key that is missing fails the update, so it must be set in some other way.
            (V::Undefined, _) if method.starts_with("require") => {
                Val::unknown((Origin::Configuration, key), Origin::Configuration, span)
            }
            (V::Scalar(scalar), "") => Val::string(scalar.to_string(), &val.span),
            (V::Scalar(Scalar::String(_)), _) => self
                .parse_json(&val)
                .unwrap_or_else(|| self.derive(kind, [&val], span)),
            (V::List(_) | V::Object(_), "") => self.derive("json", [&val], span),
            _ => val,
        };
        // Python's getters take a default.
        let is_unset = if self.is_python() && !default.is_nullish() {
            self.is_nullish(&val)
        } else {
            Truth::Known(false)
        };
        let val = self.either(is_unset, |_| default, |_| val);
        Some(if kind.starts_with("secret") {
            self.secret(&val)
        } else {
            val
        })
    }
}
