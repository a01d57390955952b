//! The names and signatures of the Python SDKs.

use super::{builtins, text};
use crate::catalog::Query;
use crate::eval::files::assets;
use crate::eval::intrinsics::objects::parse_json;
use crate::eval::sdk::{self, config};
use crate::eval::{Args, Entry, External, Machine, ObjectKind, V, Val};
use crate::ir::PULUMI_SDK;
use crate::model::OptionName;
use crate::model::Route;
use crate::schema::TypeName;

const KUBERNETES: &str = "pulumi_kubernetes";

/// Calls a class of a package, if it is one whose instances matter.
pub fn call_class(
    machine: &mut Machine<'_>,
    class: &Val,
    external: &External,
    args: &Args,
) -> Option<Val> {
    let name = external
        .path
        .last()
        .filter(|name| name.starts_with(char::is_uppercase))?;
    let fields: &[&str] = match (&*external.package == PULUMI_SDK, &**name) {
        (true, "ResourceOptions") => &[
            "parent",
            "depends_on",
            "protect",
            "provider",
            "providers",
            "delete_before_replace",
            "ignore_changes",
        ],
        (true, "Alias") => &["name", "type_", "parent"],
        (true, "ResourceTransformationResult" | "ResourceTransformResult") => &["props", "opts"],
        (true, "FileAsset" | "FileArchive" | "StringAsset" | "AssetArchive") => {
            let named = machine
                .arguments_named(args, &["path", "text", "assets"], 1)
                .0;
            let source = named.into_iter().find(|source| !source.is_nullish())?;
            return assets::new(machine, name, &source, &args.span)
                .or_else(|| Some(machine.construct(class, args)));
        }
        (true, "Config") => {
            let args = machine.in_order(args, &["name"]);
            let namespace = machine.arg(&args, 0);
            return Some(config::new_config(machine, &namespace, &args.span));
        }
        (false, _)
            if external.package.contains("pulumi")
                && (name.ends_with("Args") || name.ends_with("ArgsDict")) =>
        {
            let fields = builtins::call(machine, "dict", args)?;
            let kind = if name.ends_with("Dict") {
                ObjectKind::Plain
            } else {
                ObjectKind::Inputs
            };
            return Some(machine.marked(fields, kind));
        }
        (false, "ChartOpts" | "LocalChartOpts" | "FetchOpts")
            if &*external.package == KUBERNETES =>
        {
            let first = if &**name == "LocalChartOpts" {
                "path"
            } else {
                "chart"
            };
            let (placed, keywords) =
                machine.arguments_named(args, &[first, "namespace", "values"], 3);
            for (key, val) in [first, "namespace", "values"].into_iter().zip(placed) {
                machine.set_member(&keywords, &Val::string(key, &val.span), &val);
            }
            return Some(machine.marked(keywords, ObjectKind::Inputs));
        }
        // A resource always has a name.
        (false, _)
            if external.package.contains("pulumi") && is_nameless(machine, external, args) =>
        {
            let fields = builtins::call(machine, "dict", args)?;
            return Some(machine.marked(fields, ObjectKind::Inputs));
        }
        _ => {
            let is_resource = external.package.contains("pulumi")
                || args.vals().any(|val| machine.has_path_option(val));
            return is_resource.then(|| machine.construct(class, args));
        }
    };
    Some(new_options(machine, fields, args))
}

/// The keywords of the logical name and of the inputs. A few classes are written by hand, with others.
fn parameter_names(class: &External) -> [&'static str; 2] {
    match (&*class.package, class.dotted().as_str()) {
        (KUBERNETES, "helm.v2.Chart" | "helm.v3.Chart") => ["release_name", "config"],
        (KUBERNETES, "yaml.ConfigFile" | "yaml.ConfigGroup" | "kustomize.Directory") => {
            ["name", "args"]
        }
        _ => ["resource_name", "args"],
    }
}

fn is_nameless(machine: &mut Machine<'_>, class: &External, args: &Args) -> bool {
    let (by_position, keywords) = machine.split_keywords(args);
    let is_named = |key: &str| key == parameter_names(class)[0] || key == "opts";
    let is_closed = matches!(keywords.kind, V::Object(id) if machine.heap[id].rest.is_none());
    by_position.entries.is_empty()
        && is_closed
        && !machine
            .written_fields(&keywords)
            .iter()
            .any(|(key, _)| is_named(key) || OptionName::resembling(key).is_some())
        && machine
            .request
            .loader
            .catalog
            .find(&Query {
                name: &TypeName::Python {
                    package: class.package.to_string(),
                    class: class.steps(),
                },
                folder: args.span.file.folder(),
                version: None,
            })
            .is_err()
}

/// An instance of one of the SDK's plain classes. `fields` names those that it takes by position.
fn new_options(machine: &mut Machine<'_>, fields: &[&str], args: &Args) -> Val {
    let (positional, keywords) = machine.split_keywords(args);
    let options = machine.new_object([], &args.span);
    let options = machine.marked(options, ObjectKind::Options);
    if let (V::Object(id), V::Object(given)) = (&options.kind, &keywords.kind) {
        machine
            .heap
            .set_rest(*id, machine.heap[*given].rest.clone());
    }
    let placed = fields
        .iter()
        .zip(&positional.entries)
        .map(|(name, entry)| (Val::string(*name, &entry.val.span), entry.val.clone()));
    let named = machine
        .written_fields(&keywords)
        .into_iter()
        .map(|(name, field)| (Val::string(name, &field.key_span), field.val));
    for (key, val) in placed.chain(named).collect::<Vec<_>>() {
        // `None` is the default of each, and does not win in a merge.
        let val = machine.each(&val, &mut |_, leaf| {
            if leaf.is_nullish() {
                Val::new(V::Missing, &leaf.span)
            } else {
                leaf.clone()
            }
        });
        machine.set_member(&options, &key, &val);
    }
    options
}

/// The arguments of a constructor, each in its place: the name, the inputs and the options.
pub fn constructor_arguments(machine: &mut Machine<'_>, constructor: &Val, args: &Args) -> Args {
    if let V::External(external) = &constructor.kind
        && &*external.package == PULUMI_SDK
    {
        let first = if external.dotted().starts_with("dynamic") {
            "provider"
        } else {
            "t"
        };
        let mut ordered = machine.in_order(args, &[first, "name", "props", "opts", "remote"]);
        ordered
            .entries
            .pop_if(|remote| remote.val.is_nullish() || matches!(remote.val.kind, V::Unknown(_)));
        return ordered;
    }
    let [first, second] = match &constructor.kind {
        V::External(class) => parameter_names(class),
        _ => ["resource_name", "args"],
    };
    let (named, keywords) = machine.arguments_named(args, &[first, second, "opts"], 3);
    let Ok([name, second, mut options]) = <[Val; 3]>::try_from(named) else {
        return args.clone();
    };
    let inputs = marked_inputs(machine, keywords, &second, &mut options, args);
    Args {
        entries: [name, inputs, options].map(Entry::certain).into(),
        ..args.clone()
    }
}

/// The second argument is the options in `(name, opts, **inputs)`, and the inputs in `(name, args, opts)`.
fn marked_inputs(
    machine: &mut Machine<'_>,
    keywords: Val,
    second: &Val,
    options: &mut Val,
    args: &Args,
) -> Val {
    let (positional, _) = machine.split_keywords(args);
    let is_placed = positional.entries.len() > 1;
    let has_keywords = !machine.written_fields(&keywords).is_empty();
    let is_options = machine.kind_of(second) == Some(ObjectKind::Options);
    let may_be_options = is_options || has_keywords || machine.has_path_option(second);
    let is_unset_or_unknown = |val: &Val| val.is_nullish() || matches!(val.kind, V::Unknown(_));
    if is_placed && may_be_options && is_unset_or_unknown(options) {
        *options = second.clone();
    } else if (is_placed && !second.is_nullish())
        || machine.kind_of(second) == Some(ObjectKind::Inputs)
    {
        return second.clone();
    } else if let V::Object(id) = keywords.kind
        && !is_unset_or_unknown(second)
    {
        // Some resources have an input of this name.
        machine.set_field(id, &"args".into(), &second.span, second.clone());
    }
    machine.marked(keywords, ObjectKind::Inputs)
}

pub fn call(machine: &mut Machine<'_>, name: &str, args: &Args) -> Option<Val> {
    let span = &args.span;
    Some(match name {
        "ResourceOptions.merge" => {
            let args = machine.in_order(args, &["opts1", "opts2"]);
            let first = machine.arg(&args, 0);
            let second = machine.arg(&args, 1);
            sdk::merge_options(machine, &first, &second, span)
        }
        "create_urn" => {
            let args = machine.in_order(args, &["name", "type_", "parent", "project", "stack"]);
            sdk::create_urn(machine, &args)?
        }
        "Output.all" => {
            let (positional, keywords) = machine.split_keywords(args);
            if positional.entries.is_empty() {
                machine.shallow_copy(&keywords)
            } else {
                machine.new_list(positional.entries, false, span)
            }
        }
        "Output.format" => {
            text::format(machine, args.entries.first()?.val.as_str()?, &args.after(1))?
        }
        "Output.from_input" | "Output.unsecret" => machine.arg(args, 0),
        "Output.json_dumps" => text::dumps(machine, args)?,
        "Output.json_loads" => {
            let text = machine.arg(args, 0);
            parse_json(machine, &text)?
        }
        "Output.secret" => {
            let content = machine.arg(args, 0);
            machine.secret(&content)
        }
        "Output.concat" => machine.concat_all(Val::string("", span), args.vals(), span),
        "runtime.register_stack_transformation" => {
            sdk::register_stack_transform(machine, args, Route::Transformation)
        }
        "runtime.register_resource_transform" | "runtime.register_stack_transform" => {
            sdk::register_stack_transform(machine, args, Route::Transform)
        }
        "set" => builtins::call(machine, "setattr", args)?,
        "get" => builtins::call(machine, "getattr", args)?,
        "export" => Val::undefined(span),
        "get_stack" => sdk::stack_name(machine, span),
        "get_project" => sdk::project_name(machine, span)?,
        _ => return None,
    })
}
