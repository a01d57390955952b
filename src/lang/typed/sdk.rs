//! What the compiled SDKs do alike.

use super::spelling::engine_name;
use crate::eval::intrinsics::json;
use crate::eval::{Args, Entry, External, Machine, ObjectKind, V, Val, resources, sdk};
use crate::ir::{Name, PULUMI_SDK, Reach};
use crate::lang::sdk_reach::starts_with_word;
use crate::schema::{COMPILED_SDK, Platform, TypeName};
use crate::source::Span;

/// The package of a provider whose name is written without its hyphens, in any case.
pub fn package_of(written: &str) -> String {
    const HYPHENATED: &str = "aws-native azure-native google-native docker-build aws-apigateway synced-folder \
        kubernetes-cert-manager kubernetes-ingress-nginx kubernetes-coredns";
    let known = HYPHENATED
        .split_ascii_whitespace()
        .find(|name| super::spelling::have_same_letters(name, written));
    format!(
        "{COMPILED_SDK}{}",
        known.map_or_else(|| written.to_lowercase(), str::to_owned)
    )
}

pub fn is_provider(external: &External) -> bool {
    external.package.starts_with(COMPILED_SDK)
}

pub fn type_name(platform: Platform, class: &External) -> Option<TypeName> {
    (!class.package.is_empty()).then(|| TypeName::Compiled {
        platform,
        package: class.package.to_string(),
        class: class.steps(),
    })
}

pub fn is_lookup(name: &str) -> bool {
    starts_with_word(name, "Get get Lookup List list Invoke")
}

pub fn provider_asked(function: &External) -> Option<String> {
    let provider = function.package.strip_prefix(COMPILED_SDK)?;
    function
        .path
        .iter()
        .any(|step| is_lookup(step))
        .then(|| provider.to_owned())
}

/// Constructors are followed, so what else a provider's SDK offers declares nothing.
pub fn reach_of_sdk(package: &str, path: &[Name]) -> Option<Reach> {
    if package == PULUMI_SDK && path.iter().any(|step| &**step == "Log") {
        return Some(Reach::Log);
    }
    if package == PULUMI_SDK && path.last().is_some_and(|name| name.starts_with("Register")) {
        return Some(Reach::Resources);
    }
    (package == PULUMI_SDK || package.starts_with(COMPILED_SDK)).then_some(Reach::Result)
}

/// An empty object of an SDK's class, whose fields the program names in the SDK's way.
pub fn new_sdk_object(machine: &mut Machine<'_>, span: &Span) -> Val {
    let object = machine.new_object([], span);
    machine.marked(object, ObjectKind::Options)
}

/// Later options win, and lists add up.
pub fn join_options(machine: &mut Machine<'_>, options: &[Entry], span: &Span) -> Val {
    if let [only] = options
        && only.is_certain()
    {
        return only.val.clone();
    }
    let mut joined = new_sdk_object(machine, span);
    for entry in options {
        let given = machine.choose(entry.when.clone(), entry.val.clone(), Val::undefined(span));
        joined = sdk::merge_options(machine, &joined, &given, span);
    }
    joined
}

/// Runs the SDK's constructor of a component on an instance of the program's own.
pub fn register_component(
    machine: &mut Machine<'_>,
    instance: &Val,
    [token, name, options]: [Val; 3],
    call: &Args,
) {
    let base = Val::external(PULUMI_SDK, ["ComponentResource"], &call.callee_span);
    let args = Args {
        entries: [token, name, Val::undefined(&call.span), options]
            .map(Entry::certain)
            .into(),
        ..call.clone()
    };
    resources::initialise_foreign(machine, &base, instance, &args);
}

/// Whether it is a provider's resource or one of its outputs, whose members have the engine's names.
pub fn has_outputs(machine: &Machine<'_>, val: &Val) -> bool {
    match val.kind {
        V::Object(id) => machine.heap[id].resource.is_some() && machine.heap[id].class.is_none(),
        V::Reference(_) => true,
        _ => false,
    }
}

pub fn output(machine: &mut Machine<'_>, holder: &Val, name: &str, span: &Span) -> Val {
    let holder = Val::new(holder.kind.clone(), span);
    machine.field(&holder, &engine_name(name))
}

/// For lists, maps and scalars. How a class is written depends on more than its fields.
pub fn to_json(machine: &mut Machine<'_>, val: &Val, sorts_keys: bool, span: &Span) -> Val {
    let parts = [machine.contents(val), vec![val.clone()]].concat();
    let is_instance =
        |part: &Val| matches!(part.kind, V::Object(id) if machine.heap[id].class.is_some());
    if parts.iter().any(is_instance) {
        return machine.derive("json", [val], span);
    }
    let layout = json::Layout {
        sorts_keys,
        ..json::Layout::compact()
    };
    json::write(machine, val, &layout, span)
}
