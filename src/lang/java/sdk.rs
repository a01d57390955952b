//! The names and signatures of Pulumi's Java SDK, and the builders of every provider's.

use super::{Java, library, optionals};
use crate::eval::intrinsics::objects;
use crate::eval::sdk::{self, config};
use crate::eval::{Args, External, Machine, ObjectKind, V, Val};
use crate::ir::PULUMI_SDK;
use crate::lang::sdk_reach::lists;
use crate::lang::typed::classes::runtime::sdk::{
    LOGICAL_NAME, TYPE, merge_options, output, read_setting, register_transforms, transform_member,
};
use crate::lang::typed::classes::runtime::{REFLECTED, hidden};
use crate::lang::typed::sdk::{new_sdk_object, to_json};
use crate::lang::typed::spelling::engine_name;
use crate::source::{Range, Span};

/// The key under which a builder has what it builds. It gives that very object each time.
const BUILDING: &str = " building";
/// The options whose setters take any number of entries.
const LISTS: &str = "ignoreChanges replaceOnChanges aliases dependsOn additionalSecretOutputs resourceTransformations providers";

fn run(machine: &mut Machine<'_>, program: &Val, span: &Span) -> Val {
    // A call without text is not shown as a resource's caller.
    let start = span.range.start as usize;
    machine.call_with(
        program,
        [Val::external(PULUMI_SDK, ["Context"], span)],
        &span.file.span(Range::new(start, start)),
    )
}

pub fn call_function(machine: &mut Machine<'_>, function: &External, args: &Args) -> Option<Val> {
    let (span, first) = (&args.span, machine.arg(args, 0));
    let [.., class, name] = &function.path[..] else {
        return None;
    };
    if &**name == "builder" {
        let object = new_sdk_object(machine, span);
        machine.set_tag(
            &object,
            Some(Val::external(&function.package, [class.clone()], span)),
        );
        objects::assign(machine, &object, &args.entries);
        return Some(machine.new_object([(BUILDING, object)], span));
    }
    if &*function.package != PULUMI_SDK {
        return None;
    }
    Some(match (&**class, &**name) {
        ("Pulumi", "run" | "runAsync") => run(machine, &first, span),
        ("Pulumi", "withOptions") => {
            register_transforms(machine, &first);
            Val::external(PULUMI_SDK, ["Pulumi"], span)
        }
        ("Deployment", "getInstance") => Val::external(PULUMI_SDK, ["Context"], span),
        ("Context", "stackName" | "getStackName") => sdk::stack_name(machine, span),
        ("Context", "projectName" | "getProjectName") => sdk::project_name(machine, span)?,
        ("Context", "config") | ("Config", "of") => config::new_config(machine, &first, span),
        ("Context", "export") => Val::external(PULUMI_SDK, ["Context"], span),
        ("Context", "output")
        | ("Output", "of" | "ofNullable" | "ofLeft" | "ofRight" | "copyOfList" | "copyOfMap")
        | ("Either", "ofLeft" | "ofRight") => first,
        ("Output", "ofSecret") | ("Context", "secret") => machine.secret(&first),
        ("Output", "format") => {
            machine.with_outputs_resolved(|machine| library::format(machine, args))?
        }
        ("Output", "all")
            if matches!(first.kind, V::List(_) | V::Unknown(_)) && args.entries.len() == 1 =>
        {
            first
        }
        ("Output", "all" | "tuple" | "ofList")
        | ("Serialization", "jsonArray" | "jsonProperty") => {
            machine.new_list(args.entries.clone(), false, span)
        }
        ("Output", "ofMap") => library::map_of(machine, args)?,
        ("Serialization", "jsonObject") => {
            let pairs = machine.new_list(args.entries.clone(), false, span);
            objects::from_pairs(machine, &pairs, span)
        }
        ("Serialization", "serializeJson") => to_json(machine, &first, false, span),
        ("CustomResourceOptions" | "ComponentResourceOptions", "merge")
            if args.entries.len() == 2 =>
        {
            merge_options(machine, args)
        }
        ("Alias", "noParent") => machine.new_object([("noParent", Val::bool(true, span))], span),
        ("Alias", "withUrn") => machine.new_object([("urn", first)], span),
        ("TypeShape", "list" | "map") => {
            let entry = written_type(machine, args.vals().last()?);
            machine.list_of([Val::string(name.clone(), span), entry], span)
        }
        _ => return None,
    })
}

fn written_type(machine: &mut Machine<'_>, given: &Val) -> Val {
    hidden(machine, given, REFLECTED).unwrap_or(given.clone())
}

/// A second call of a setter takes the place of the first.
fn call_builder(
    machine: &mut Machine<'_>,
    builder: &Val,
    object: Val,
    name: &str,
    args: &Args,
) -> Val {
    if name == "build" && args.entries.is_empty() {
        return object;
    }
    let val = match &args.entries[..] {
        [only]
            if only.is_certain()
                && !(lists(LISTS, name) && matches!(only.val.kind, V::Scalar(_) | V::Text(_))) =>
        {
            only.val.clone()
        }
        entries => machine.new_list(entries.to_vec(), false, &args.span),
    };
    machine.set_member(&object, &Val::string(name, &args.callee_span), &val);
    builder.clone()
}

pub fn call_method(
    machine: &mut Machine<'_>,
    receiver: &Val,
    name: &str,
    args: &Args,
) -> Option<Val> {
    let span = &args.span;
    if let Some(object) = hidden(machine, receiver, BUILDING) {
        return Some(call_builder(machine, receiver, object, name, args));
    }
    let is_resource = matches!(receiver.kind, V::Object(id) if machine.heap[id].resource.is_some());
    let is_plain_resource =
        is_resource && matches!(receiver.kind, V::Object(id) if machine.heap[id].class.is_none());
    Some(match (&receiver.kind, name, args.entries.len()) {
        (V::Config(namespace), _, 1 | 2) => {
            let (key, given) = (machine.arg(args, 0), machine.arg(args, 1));
            let written = written_type(machine, &given);
            let val = read_setting(machine, namespace.as_deref(), name, &key, &written, span)?;
            if name.starts_with("get") {
                optionals::new(machine, val, span)
            } else {
                val
            }
        }
        // A context that is kept in a field of something that is not known.
        (V::Unknown(_), "stackName", 0) => sdk::stack_name(machine, span),
        (_, "asSecret", 0) => machine.secret(receiver),
        (_, "asPlaintext", 0) => receiver.clone(),
        (V::Object(_), "registerOutputs", _) => Val::undefined(span),
        (_, "pulumiResourceName" | "getResourceName", 0) if is_resource => {
            machine.field(receiver, LOGICAL_NAME)
        }
        (_, "pulumiResourceType" | "getResourceType", 0) if is_resource => {
            machine.field(receiver, TYPE)
        }
        (_, "getId" | "getUrn" | "id" | "urn", 0) if is_resource => output(
            machine,
            &Java,
            receiver,
            name.trim_start_matches("get"),
            span,
        )?,
        (V::Reference(_), _, 0) if library::is_named_as_method(name) => return None,
        (V::Reference(_), _, 0) => output(machine, &Java, receiver, name, span)?,
        (_, _, 0) if is_plain_resource => output(machine, &Java, receiver, name, span)?,
        (V::Object(_), _, 0) if machine.kind_of(receiver) == Some(ObjectKind::Options) => {
            getter(machine, receiver, name, span)?
        }
        _ => return None,
    })
}

/// Whether a getter of arguments gives an `Optional` depends on the schema, so only the options' are followed.
fn getter(machine: &mut Machine<'_>, object: &Val, name: &str, span: &Span) -> Option<Val> {
    if let Some(part) = transform_member(machine, object, name) {
        return Some(part);
    }
    let key = engine_name(name.strip_prefix("get").or(name.strip_prefix("is"))?);
    let val = machine.field(object, &key);
    Some(match name {
        _ if lists(LISTS, &key) => {
            let entries = if matches!(val.kind, V::Object(_)) {
                vec![crate::eval::Entry::certain(val)]
            } else {
                machine.entries(&val)
            };
            machine.new_list(entries, true, span)
        }
        _ if name.starts_with("is") => machine.truth(&val).to_val(span),
        "getParent" | "getProvider" | "getVersion" | "getImportId" => {
            optionals::new(machine, val, span)
        }
        _ => return None,
    })
}

pub fn member(machine: &mut Machine<'_>, holder: &Val, name: &str, span: &Span) -> Option<Val> {
    (name == "Empty" && matches!(&holder.kind, V::External(class) if class.is_in_sdk()))
        .then(|| new_sdk_object(machine, span))
        .or_else(|| {
            let position = name
                .strip_prefix('t')?
                .parse::<usize>()
                .ok()?
                .checked_sub(1)?;
            matches!(holder.kind, V::List(_)).then(|| machine.field(holder, &position.to_string()))
        })
}
