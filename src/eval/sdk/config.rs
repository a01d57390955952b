//! Stack configuration.

use std::rc::Rc;
use std::sync::Arc;

use crate::eval::intrinsics::objects::parse_json;
use crate::eval::{Machine, V, Val};
use crate::ir::project::{ProjectFile, Setting, Stack};
use crate::ir::{Expr, Module};
use crate::model::{Origin, Scalar, Symbol, Unknown};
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

/// Calls `read` with the stack. Without one, only the project's defaults are known, and any of them may be hidden.
fn with_stack<T>(machine: &mut Machine<'_>, read: impl FnOnce(&mut Machine<'_>, &Stack) -> T) -> T {
    machine.registry.note_use_of_stack();
    if let Some(stack) = machine.request.stack {
        return read(machine, stack);
    }
    let (request, wants_all_resources) = (machine.request, machine.wants_all_resources());
    let any_stack = machine.library.any_stack.get_or_insert_with(|| {
        let folders = request.folder.ancestors().filter(|_| wants_all_resources);
        let path = folders
            .into_iter()
            .find_map(|folder| ProjectFile::path_in(&*request.loader.files, folder));
        let project =
            path.and_then(|path| ProjectFile::read(request.loader.source(&path).ok()?).ok());
        Rc::new(project.map_or_else(Stack::unread, |project| project.stack("", None)))
    });
    let any_stack = Rc::clone(any_stack);
    read(machine, &any_stack)
}

fn evaluated(machine: &mut Machine<'_>, setting: &Setting) -> Val {
    let first_list = machine.heap.next_list();
    let settings = Arc::new(Module::new(&setting.file, machine.frame.module.language));
    let val = machine.in_frame(&settings, machine.frame.scope, |machine| {
        machine.eval(&setting.value)
    });
    machine.heap.mark_computed_from(first_list);
    val
}

fn unset(key: &str, span: &Span) -> Val {
    Val::unknown((Origin::Configuration, key), Origin::Configuration, span)
}

/// Undefined only when the stack certainly does not set the key.
fn setting(machine: &mut Machine<'_>, key: &str, span: &Span) -> Val {
    machine.note_setting_read(key);
    with_stack(machine, |machine, stack| {
        let environment = stack
            .environment
            .as_ref()
            .filter(|environment| environment.may_supply(key));
        if let Some(setting) = stack.settings.get(key) {
            let val = evaluated(machine, setting);
            machine.note_named(key, &val);
            if let Some(environment) = environment {
                merge_with(
                    machine,
                    &val,
                    Symbol::of((environment.symbol_for(key), key)),
                );
            }
            return val;
        }
        if !stack.is_open && environment.is_none() {
            return Val::undefined(span);
        }
        let environment = environment.map(|environment| environment.symbol_for(key));
        let default = stack
            .hidden_defaults
            .get(key)
            .map(|default| evaluated(machine, default));
        machine.derive(
            environment,
            std::iter::once(&unset(key, span)).chain(&default),
            span,
        )
    })
}

/// An environment may add keys to an object that the stack file sets, at any depth.
fn merge_with(machine: &mut Machine<'_>, val: &Val, environment: Symbol) {
    let V::Object(id) = val.kind else { return };
    let rest = Unknown {
        symbol: environment,
        origin: Origin::Configuration,
    };
    machine.heap.set_rest(id, Some(rest));
    for (key, field) in machine.heap[id].fields.clone() {
        merge_with(machine, &field.val, Symbol::of((environment, key)));
    }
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
        (val, Some(default)) if val.is_nullish() => {
            let default = machine.eval(default);
            machine.note_named(&key, &default);
            default
        }
        (val, None) if val.is_nullish() => unset(&key, span),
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

/// What a provider's SDK offers as `config.region` and the like. One that is not set may come from a variable.
pub fn provider_setting(machine: &mut Machine<'_>, provider: &str, name: &str, span: &Span) -> Val {
    let key = format!("{provider}:{name}");
    let val = setting(machine, &key, span);
    match val.as_str() {
        Some(text) if matches!(&**text, "true" | "false") || text.starts_with(['{', '[']) => {
            parse_json(machine, &val).unwrap_or(val)
        }
        _ if val.is_nullish() => unset(&key, span),
        _ => val,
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
    let mut val = machine.each(key, &mut |machine, key| match (namespace, key.as_key()) {
        (Some(namespace), Some(key)) => {
            converted(machine, &format!("{namespace}:{key}"), getter, span)
        }
        _ => {
            let any = Val::new(V::Config(namespace.map(Into::into)), span);
            let symbol = (machine.symbol(&any), machine.symbol(key), &getter.kind);
            Val::unknown(symbol, Origin::Configuration, span)
        }
    });
    if let Some(default) = default
        && !default.is_nullish()
    {
        machine.note_named(&key.as_key().unwrap_or_default(), &default);
        let is_unset = machine.is_nullish(&val);
        val = machine.either(is_unset, |_| default, |_| val);
    }
    if getter.is_secret {
        machine.secret(&val)
    } else {
        val
    }
}

fn converted(machine: &mut Machine<'_>, key: &str, getter: &Getter, span: &Span) -> Val {
    let val = setting(machine, key, span);
    if getter.is_required && matches!(val.kind, V::Undefined | V::Unknown(_) | V::Choice(_)) {
        machine.note_throw(key);
    }
    match (&val.kind, getter.kind.as_str()) {
        // A required key that is missing fails the update, so it must be set in some other way.
        (V::Undefined, _) if getter.is_required => unset(key, span),
        (V::Scalar(scalar), "") => Val::string(scalar.to_string(), &val.span),
        (V::Scalar(Scalar::String(_)), kind) => {
            parse_json(machine, &val).unwrap_or_else(|| machine.derive(kind, [&val], span))
        }
        (V::List(_) | V::Object(_), "") => machine.derive("json", [&val], span),
        _ => val,
    }
}

/// An object of all that the stack sets in a namespace, or in any if that is not known, by full keys.
/// It is open if an environment may set more.
pub fn all_settings(machine: &mut Machine<'_>, namespace: Option<&str>, span: &Span) -> Val {
    with_stack(machine, |machine, stack| {
        let inline = stack
            .environment
            .iter()
            .flat_map(|environment| environment.keys());
        let mut settings = Vec::new();
        for key in stack
            .settings
            .keys()
            .chain(stack.hidden_defaults.keys())
            .chain(inline)
        {
            if namespace.is_none() || key.split(':').next() == namespace {
                settings.push((key.as_str(), setting(machine, key, span)));
            }
        }
        let all = machine.new_object(settings, span);
        if let (V::Object(id), Some(environment)) = (&all.kind, &stack.environment)
            && environment.has_imports
        {
            let rest = Unknown {
                symbol: Symbol::of((environment.symbol_for(""), namespace)),
                origin: Origin::Configuration,
            };
            machine.heap.set_rest(*id, Some(rest));
        }
        all
    })
}
