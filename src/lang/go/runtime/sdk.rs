//! The names and signatures of the Go SDKs.

use super::builtins::{error_if_unset, result, tuple};
use crate::eval::files::assets;
use crate::eval::sdk::{self, config};
use crate::eval::{Args, Entry, External, Machine, V, Val, intrinsics};
use crate::ir::{Intrinsic, PULUMI_SDK};
use crate::lang::sdk_reach::{lists, starts_with_word};
use crate::lang::typed::format::printf;
use crate::lang::typed::sdk::{
    has_outputs, is_lookup, is_provider, join_options, new_sdk_object, output, register_component,
    to_json,
};
use crate::lang::typed::spelling::engine_name;
use crate::model::Route;
use crate::source::{Range, Span};

/// Each gives the option of its own name one value.
const OPTIONS: &str = "AdditionalSecretOutputs Aliases DeleteBeforeReplace DeletedWith DependsOn IgnoreChanges Import Parent \
    PluginDownloadURL Protect Provider ReplaceOnChanges ReplaceWith ReplacementTrigger RetainOnDelete Transformations Transforms Version";
/// The starts of the names of the functions and types that change nothing of a value.
const WRAPPERS: &str = "Any Array Bool Float64 ID Int Map String To URN Unsecret Val Ptr Cast";

pub fn zero(machine: &mut Machine<'_>, written: &Val, span: &Span) -> Option<Val> {
    let V::External(named) = &written.kind else {
        return None;
    };
    let name = &**named.path.last().filter(|_| named.is_in_sdk())?;
    Some(match name {
        "String" | "ID" | "URN" => Val::string("", span),
        "Int" | "Float64" => Val::number(0.0, span),
        "Bool" => Val::bool(false, span),
        _ if name.ends_with("Args") || name == "Alias" => {
            literal(machine, written, &Val::undefined(span), true, span)
        }
        _ => Val::new(V::Null, span),
    })
}

/// For a type that the program does not declare.
pub fn literal(
    machine: &mut Machine<'_>,
    written: &Val,
    content: &Val,
    has_fields: bool,
    span: &Span,
) -> Val {
    let name = match &written.kind {
        V::External(named) if named.is_in_sdk() => named.dotted(),
        _ => return machine.derive("literal", [written, content], span),
    };
    let is_list = matches!(content.kind, V::List(_));
    if name.ends_with("Array")
        || (is_list && !machine.entries(content).is_empty())
        || (!is_list && !has_fields)
    {
        return content.clone();
    }
    let object = new_sdk_object(machine, span);
    machine.set_is_value(&object, true);
    for (key, mut field) in machine.written_fields(content) {
        match (&*key, &object.kind) {
            ("Opts", _)
                if name == "ResourceTransformationResult"
                    && !matches!(field.val.kind, V::Object(_)) =>
            {
                let options = machine.entries(&field.val);
                field.val = join_options(machine, &options, span);
            }
            // Kubernetes' custom resource takes all but its head this way.
            ("OtherFields", V::Object(id)) => {
                machine.spread(*id, &field.val);
                continue;
            }
            _ => {}
        }
        machine.set_member(&object, &Val::string(key, &field.key_span), &field.val);
    }
    object
}

/// `NewBucket(ctx, name, args, options...)`, and a provider's conversions to its enums.
pub fn call_package(machine: &mut Machine<'_>, function: &External, args: &Args) -> Option<Val> {
    let (name, modules) = function.path.split_last()?;
    let is_constructor = starts_with_word(name, "New") && args.entries.len() > 2;
    if is_provider(function) && !is_constructor {
        if modules.last().is_some_and(|module| &**module == "config") {
            let setting = engine_name(name.strip_prefix("Get")?);
            return Some(config::provider_setting(
                machine,
                &sdk::provider_of(&function.package)?,
                &setting,
                &args.span,
            ));
        }
        let is_conversion = args.entries.len() == 1 && !is_lookup(name);
        return (is_conversion && !matches!(machine.arg(args, 0).kind, V::External(_)))
            .then(|| machine.arg(args, 0));
    }
    if !is_constructor
        || !(is_provider(function) || args.vals().skip(3).any(|val| machine.has_path_option(val)))
    {
        return None;
    }
    let path = modules.iter().cloned().chain([name["New".len()..].into()]);
    let class = Val::external(&function.package, path, &args.callee_span);
    let options = join_options(machine, &args.after(3).entries, &args.span);
    let entries = [machine.arg(args, 1), machine.arg(args, 2), options]
        .map(Entry::certain)
        .into();
    Some(machine.construct(
        &class,
        &Args {
            entries,
            ..args.clone()
        },
    ))
}

/// An unset key gives the zero of its type, or an error.
fn read_setting(
    machine: &mut Machine<'_>,
    namespace: Option<&str>,
    method: &str,
    key: &Val,
    args: &Args,
) -> Option<Val> {
    let span = &args.span;
    let getter = config::Getter::named(&method.replacen("Try", "Get", 1))?;
    let val = config::get(machine, namespace, &getter, key, None, span);
    if method.ends_with("Object") {
        return Some(val);
    }
    let zero = match method {
        _ if method.ends_with("Bool") => Val::bool(false, span),
        _ if method.ends_with("Int") || method.ends_with("64") => Val::number(0.0, span),
        _ => Val::string("", span),
    };
    let filled = machine.each(&val, &mut |_, leaf| {
        if leaf.is_nullish() {
            zero.clone()
        } else {
            leaf.clone()
        }
    });
    let filled = if method.ends_with("64") {
        crate::lang::typed::numbers::as_fraction(machine, &filled, span)
    } else {
        filled
    };
    if !method.starts_with("Try") {
        return Some(filled);
    }
    let error = error_if_unset(machine, &val, args);
    Some(tuple(machine, [filled, error], span))
}

/// For a key that may have its namespace before it.
fn read_full_key(machine: &mut Machine<'_>, method: &str, key: &Val, args: &Args) -> Option<Val> {
    let own = machine.request.project_name.unwrap_or_default();
    match key.as_str().and_then(|key| key.split_once(':')) {
        Some((namespace, name)) => read_setting(
            machine,
            Some(namespace),
            method,
            &Val::string(name, &key.span),
            args,
        ),
        None => read_setting(machine, key.as_str().map(|_| own), method, key, args),
    }
}

fn call_context(machine: &mut Machine<'_>, method: &str, args: &Args) -> Option<Val> {
    let span = &args.span;
    match method {
        "Stack" => return Some(sdk::stack_name(machine, span)),
        "Project" => return sdk::project_name(machine, span),
        "GetConfig" => {
            let key = machine.arg(args, 0);
            let both = read_full_key(machine, "Try", &key, args)?;
            let [val, error] = [0, 1].map(|index| result(machine, &both, index));
            let is_set = machine.is_nullish(&error).to_val(span);
            return Some(tuple(machine, [val, is_set], span));
        }
        "RegisterComponentResource" | "RegisterComponentResourceV2" => {
            let own = if method.ends_with("V2") { 3 } else { 2 };
            let [token, name, instance] = [0, 1, own].map(|index| machine.arg(args, index));
            let instance = if matches!(instance.kind, V::Object(_)) {
                instance
            } else {
                machine.new_object([], span)
            };
            let options = join_options(machine, &args.after(own + 1).entries, span);
            register_component(machine, &instance, [token, name, options], args);
        }
        "RegisterStackTransformation" => drop(sdk::register_stack_transform(
            machine,
            args,
            Route::Transformation,
        )),
        "RegisterResourceTransform" | "RegisterStackTransform" => {
            let transform = without_context(machine, &args.entries.first()?.val);
            sdk::register_stack_transform(machine, &Args::of([transform], span), Route::Transform);
        }
        "Export" | "RegisterResourceOutputs" => {}
        _ => return None,
    }
    Some(Val::new(V::Null, span))
}

/// A transform takes a `context.Context` before its arguments.
fn without_context(machine: &mut Machine<'_>, transform: &Val) -> Val {
    let context = Val::external("context", ["Context"], &transform.span);
    let bound = machine.partial(transform, &Args::of([context], &transform.span), false);
    Val::new(bound.kind, &transform.span)
}

pub fn call_core(machine: &mut Machine<'_>, function: &External, args: &Args) -> Option<Val> {
    let (span, first) = (&args.span, machine.arg(args, 0));
    let name = match &function.path[..] {
        [context, method] if &**context == "Context" => return call_context(machine, method, args),
        [module, method] if &**module == "config" => {
            let second = machine.arg(args, 1);
            if &**method != "New" {
                return read_full_key(machine, method, &second, args);
            }
            let is_own = second
                .as_str()
                .is_some_and(|namespace| namespace.is_empty());
            return Some(config::new_config(
                machine,
                &if is_own { Val::undefined(span) } else { second },
                span,
            ));
        }
        [name] => &**name,
        _ => return None,
    };
    Some(match name {
        "Run" | "RunErr" => {
            // A call without text is not shown as a resource's caller.
            let start = span.range.start as usize;
            let at = span.file.span(Range::new(start, start));
            machine.call_with(&first, [Val::external(PULUMI_SDK, ["Context"], span)], &at)
        }
        "Sprintf" => {
            let args = super::methods::printed(machine, args);
            printf(machine, &args)?
        }
        "All" => machine.new_list(args.entries.clone(), false, span),
        "ToSecret" => machine.secret(&first),
        "JSONMarshal" => to_json(machine, &first, true, span),
        "Composite" | "NewResourceOptions" => join_options(machine, &args.entries, span),
        "Transforms" => {
            let mut transforms = machine.entries(&first);
            for entry in &mut transforms {
                entry.val = without_context(machine, &entry.val);
            }
            let list = machine.new_list(transforms, true, span);
            machine.new_object([("transforms", list)], span)
        }
        "Providers" => {
            let list = machine.new_list(args.entries.clone(), true, span);
            machine.new_object([("providers", list)], span)
        }
        "ProviderMap" => machine.new_object([("providers", first)], span),
        "Timeouts" | "DependsOnInputs" => machine.new_object([], span),
        "URN_" => machine.new_object([("urn", first)], span),
        _ if lists(OPTIONS, name) => {
            machine.new_object([(&*engine_name(name), first)], &args.callee_span)
        }
        _ if name.starts_with("New") => assets::new(machine, &name["New".len()..], &first, span)?,
        _ if args.entries.len() == 1
            && (starts_with_word(name, WRAPPERS) || name.starts_with("Resource")) =>
        {
            first
        }
        _ => return None,
    })
}

/// The methods of outputs, resources, the configuration and the context.
pub fn call_method(
    machine: &mut Machine<'_>,
    receiver: &Val,
    name: &str,
    args: &Args,
) -> Option<Val> {
    let span = &args.span;
    let is_resource = matches!(receiver.kind, V::Object(id) if machine.heap[id].resource.is_some());
    match &receiver.kind {
        V::Config(namespace) => {
            let key = machine.arg(args, 0);
            return read_setting(machine, namespace.as_deref(), name, &key, args);
        }
        V::External(external) if external.path.is_empty() || &*external.package == PULUMI_SDK => {
            return None;
        }
        // A context that is kept in a field of something that is not known.
        V::Unknown(_)
            if name.starts_with("Register")
                || args
                    .callee_span
                    .text()
                    .to_lowercase()
                    .ends_with(&format!("ctx.{}", name.to_lowercase())) =>
        {
            return call_context(machine, name, args);
        }
        _ => {}
    }
    let is_conversion =
        name.starts_with("To") && (name.ends_with("Output") || name.ends_with("OutputWithContext"));
    Some(match (name, args.entries.len()) {
        ("ApplyT", 1) => {
            let applied = intrinsics::call(machine, Intrinsic::Apply, receiver, args);
            result(machine, &applied, 0)
        }
        ("Elem", 0) => receiver.clone(),
        _ if is_conversion => receiver.clone(),
        ("ID" | "URN", 0) if is_resource => output(machine, receiver, name, span),
        ("Index" | "MapIndex", 1)
            if matches!(receiver.kind, V::Reference(_) | V::List(_))
                || machine.is_dictionary(receiver) =>
        {
            let key = machine.arg(args, 0);
            machine.member(receiver, &key, span)
        }
        (_, 0) if !is_resource && has_outputs(machine, receiver) => {
            output(machine, receiver, name, span)
        }
        _ => return None,
    })
}
