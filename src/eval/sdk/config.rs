//! Stack configuration.

use std::sync::Arc;

use crate::eval::intrinsics::objects::parse_json;
use crate::eval::{Machine, V, Val};
use crate::ir::{Expr, Module};
use crate::model::{Origin, Scalar};
use crate::source::Span;

/// One of the methods that read a setting.
pub struct Getter {
    is_required: bool,
    is_secret: bool,
    /// Such as `number`. Empty for text.
    kind: String,
}

impl Getter {
    /// `get`, `requireSecretNumber` and the rest, in any case and with or without underscores.
    pub fn named(method: &str) -> Option<Self> {
        let method = method.replace('_', "").to_ascii_lowercase();
        let rest = method
            .strip_prefix("get")
            .or_else(|| method.strip_prefix("require"))?;
        Some(Self {
            is_required: method.starts_with("require"),
            is_secret: rest.starts_with("secret"),
            kind: rest.trim_start_matches("secret").to_owned(),
        })
    }
}

fn own_namespace<'a>(machine: &Machine<'a>) -> &'a str {
    machine.request.project_name.unwrap_or_default()
}

pub fn new_config(machine: &mut Machine<'_>, namespace: &Val, span: &Span) -> Val {
    let known = if namespace.is_nullish() {
        Some(own_namespace(machine).into())
    } else {
        namespace.as_key()
    };
    Val::new(V::Config(known), span)
}

/// Undefined only when the stack certainly does not set the key.
fn setting(machine: &mut Machine<'_>, key: &str, span: &Span) -> Val {
    machine.registry.note_use_of_stack();
    machine.note_setting_read(key);
    let unknown = Val::unknown((Origin::Configuration, key), Origin::Configuration, span);
    let Some(stack) = machine.request.stack else {
        return unknown;
    };
    let Some(setting) = stack.settings.get(key) else {
        return if stack.is_open {
            unknown
        } else {
            Val::undefined(span)
        };
    };
    let first_list = machine.heap.next_list();
    let settings = Arc::new(Module::new(&setting.file, machine.frame.module.language));
    let val = machine.in_frame(&settings, machine.frame.scope, |machine| {
        machine.eval(&setting.value)
    });
    machine.heap.mark_computed_from(first_list);
    val
}

/// A setting that the program declares.
pub fn declared_setting(
    machine: &mut Machine<'_>,
    key: &str,
    default: Option<&Expr>,
    span: &Span,
) -> Val {
    let key = if key.contains(':') {
        key.to_owned()
    } else {
        format!("{}:{key}", own_namespace(machine))
    };
    match (setting(machine, &key, span), default) {
        (val, Some(default)) if val.is_nullish() => machine.eval(default),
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
            let default = machine.eval(default);
            machine.derive("default", [&val, &default], span)
        }
        (val, _) => val,
    }
}

pub fn get(
    machine: &mut Machine<'_>,
    namespace: Option<&str>,
    getter: &Getter,
    key: &Val,
    default: Option<Val>,
    span: &Span,
) -> Val {
    let (Some(namespace), Some(key)) = (namespace, key.as_key()) else {
        return Val::unknown(
            (Origin::Configuration, namespace, machine.symbol(key)),
            Origin::Configuration,
            span,
        );
    };
    let key = format!("{namespace}:{key}");
    let val = setting(machine, &key, span);
    let mut val = match (&val.kind, getter.kind.as_str()) {
        // A required key that is missing fails the update, so it must be set in some other way.
        (V::Undefined, _) if getter.is_required => {
            Val::unknown((Origin::Configuration, key), Origin::Configuration, span)
        }
        (V::Scalar(scalar), "") => Val::string(scalar.to_string(), &val.span),
        (V::Scalar(Scalar::String(_)), kind) => {
            parse_json(machine, &val).unwrap_or_else(|| machine.derive(kind, [&val], span))
        }
        (V::List(_) | V::Object(_), "") => machine.derive("json", [&val], span),
        _ => val,
    };
    if let Some(default) = default
        && !default.is_nullish()
    {
        let is_unset = machine.is_nullish(&val);
        val = machine.either(is_unset, |_| default, |_| val);
    }
    if getter.is_secret {
        machine.secret(&val)
    } else {
        val
    }
}

/// An object of all that the stack sets in a namespace, or in any if that is not known.
pub fn all_settings(machine: &mut Machine<'_>, namespace: Option<&str>, span: &Span) -> Val {
    machine.registry.note_use_of_stack();
    let mut settings = Vec::new();
    for key in machine
        .request
        .stack
        .into_iter()
        .flat_map(|stack| stack.settings.keys())
    {
        if namespace.is_none() || key.split(':').next() == namespace {
            settings.push((key.as_str(), setting(machine, key, span)));
        }
    }
    machine.new_object(settings, span)
}
