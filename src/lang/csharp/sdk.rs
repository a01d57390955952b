//! The names and signatures of Pulumi's .NET SDK.

use super::lower::TYPE_ARGUMENT;
use crate::eval::intrinsics::objects;
use crate::eval::sdk::{self, config};
use crate::eval::{Args, Entry, External, Machine, V, Val};
use crate::ir::PULUMI_SDK;
use crate::lang::typed::classes::runtime::sdk::{
    LOGICAL_NAME, TYPE, merge_options, read_setting, register_transforms,
};
use crate::lang::typed::sdk::{is_provider, to_json};
use crate::model::Origin;
use crate::source::{Range, Span};

/// The arguments, and apart from them the first type argument.
pub fn split_type(machine: &mut Machine<'_>, args: &Args) -> (Args, Val) {
    let (mut given, named) = machine.split_keywords(args);
    for (name, field) in machine.written_fields(&named) {
        given
            .entries
            .extend((&*name != TYPE_ARGUMENT).then(|| Entry::certain(field.val)));
    }
    (given, machine.field(&named, TYPE_ARGUMENT))
}

fn run(machine: &mut Machine<'_>, args: &Args, stack: &Val) -> Val {
    // A call without text is not shown as a resource's caller.
    let start = args.span.range.start as usize;
    let at = args.span.file.span(Range::new(start, start));
    if stack.is_nullish() {
        let (program, options) = (machine.arg(args, 0), machine.arg(args, 1));
        register_transforms(machine, &options);
        machine.call_with(&program, [], &at);
    } else if let Some(services) = args.vals().next() {
        let injected = machine.derive("injected", [services], &at);
        machine.construct(stack, &Args::unknown(injected));
    } else {
        machine.construct(stack, &Args::of([], &at));
    }
    Val::number(0.0, &args.span)
}

pub fn call_function(machine: &mut Machine<'_>, function: &External, args: &Args) -> Option<Val> {
    let (args, written) = &split_type(machine, args);
    let (span, first) = (&args.span, machine.arg(args, 0));
    let [.., class, name] = &function.path[..] else {
        return None;
    };
    Some(match (&**class, &**name) {
        ("Deployment", "RunAsync") => run(machine, args, written),
        ("Output", "Create" | "Unsecret" | "Format") => first,
        ("Output", "CreateSecret") => machine.secret(&first),
        ("Output", "All") if args.entries.len() == 1 => first,
        ("Output", "Tuple" | "All") => machine.new_list(args.entries.clone(), false, span),
        ("Output", "JsonSerialize") if args.entries.len() == 1 => {
            to_json(machine, &first, false, span)
        }
        ("InputMap", "Merge") => {
            let merged = machine.new_object([], span);
            objects::assign(machine, &merged, &args.entries);
            merged
        }
        ("CustomResourceOptions" | "ComponentResourceOptions", "Merge") => {
            merge_options(machine, args)
        }
        ("Urn", "Create") => sdk::create_urn(machine, args).filter(|_| args.entries.len() <= 3)?,
        _ => return None,
    })
}

pub fn construct(machine: &mut Machine<'_>, class: &External, args: &Args) -> Option<Val> {
    (&**class.path.last()? == "Config").then(|| {
        let namespace = machine.in_order(args, &["name"]).entries.remove(0).val;
        config::new_config(machine, &namespace, &args.span)
    })
}

pub fn call_method(
    machine: &mut Machine<'_>,
    receiver: &Val,
    name: &str,
    args: &Args,
) -> Option<Val> {
    let is_resource = matches!(receiver.kind, V::Object(id) if machine.heap[id].resource.is_some());
    match (&receiver.kind, name) {
        (V::Config(namespace), _) => {
            let (args, written) = &split_type(machine, args);
            let key = machine.arg(args, 0);
            read_setting(
                machine,
                namespace.as_deref(),
                name,
                &key,
                written,
                &args.span,
            )
        }
        (_, "GetResourceName") if is_resource => Some(machine.field(receiver, LOGICAL_NAME)),
        (_, "GetResourceType") if is_resource => Some(machine.field(receiver, TYPE)),
        (V::Object(_), "RegisterOutputs") => Some(Val::undefined(&args.span)),
        (V::Object(id), "Clone") if !is_resource => Some(merge_options(
            machine,
            &Args::of([Val::new(V::Object(*id), &args.span)], &args.span),
        )),
        _ => None,
    }
}

pub fn member(machine: &mut Machine<'_>, holder: &Val, name: &str, span: &Span) -> Option<Val> {
    let V::External(external) = &holder.kind else {
        return None;
    };
    let last = &**external.path.last()?;
    match (last, name) {
        ("Instance", "StackName") if &*external.package == PULUMI_SDK => {
            Some(sdk::stack_name(machine, span))
        }
        ("Instance", "ProjectName") if &*external.package == PULUMI_SDK => {
            sdk::project_name(machine, span)
        }
        ("Instance", "IsDryRun") => Some(Val::unknown(name, Origin::Engine, span)),
        ("Config", _) if is_provider(external) && external.path.len() == 1 => {
            let setting = crate::lang::typed::spelling::engine_name(name);
            Some(config::provider_setting(
                machine,
                &sdk::provider_of(&external.package)?,
                &setting,
                span,
            ))
        }
        _ => None,
    }
}
