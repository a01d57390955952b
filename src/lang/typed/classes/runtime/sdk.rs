//! What the SDKs of these languages do alike.

use super::hierarchy::{class_of, foreign_base, simple_name};
use super::literals;
use crate::eval::files::assets;
use crate::eval::resources::{self, Declared};
use crate::eval::sdk::{self, config, constructors};
use crate::eval::{Args, Entry, External, Machine, ObjectKind, V, Val};
use crate::ir::PULUMI_SDK;
use crate::lang::typed::classes::Dialect;
use crate::lang::typed::sdk::{has_outputs, is_provider, new_sdk_object, register_component};
use crate::model::Route;
use crate::source::Span;

/// The members that give a resource's logical name and its type.
pub const LOGICAL_NAME: &str = "logical name";
pub const TYPE: &str = "type token";

/// The options that are lists, though one entry may be given alone.
const LISTS: [&str; 7] = [
    "ignoreChanges",
    "replaceOnChanges",
    "aliases",
    "dependsOn",
    "transformations",
    "transforms",
    "additionalSecretOutputs",
];

pub fn construct(machine: &mut Machine<'_>, class: &External, args: &Args) -> Option<Val> {
    let (span, class_val) = (
        &args.span,
        Val::new(V::External(class.clone().into()), &args.span),
    );
    let name = simple_name(&class_val);
    let first = machine.arg(args, 0);
    if &*class.package == PULUMI_SDK
        && let Some(asset) = assets::new(machine, name, &first, span)
    {
        return Some(asset);
    }
    if matches!(
        name,
        "ResourceTransformationResult" | "ResourceTransformResult" | "Result"
    ) && class.is_in_sdk()
    {
        let args = machine.in_order(args, &["args", "options"]);
        let [inputs, options] = [0, 1].map(|index| machine.arg(&args, index));
        let options = engine_options(machine, &options);
        return Some(machine.new_object([("props", inputs), ("opts", options)], span));
    }
    // A resource takes at least a name. Where no using leads to another package, neither does a class that nothing has.
    let is_data = name.ends_with("Args")
        || is_provider(class)
        || class.dotted().is_empty() && !class.path.is_empty()
        || (class.is_in_sdk()
            && (name.ends_with("Options") || matches!(name, "Alias" | "CustomTimeouts")));
    (is_data && args.entries.is_empty()).then(|| {
        let object = new_sdk_object(machine, span);
        machine.set_tag(&object, Some(class_val.clone()));
        object
    })
}

fn as_list(machine: &mut Machine<'_>, given: &Val) -> Val {
    machine.each(given, &mut |machine, val| match val.kind {
        V::Object(id)
            if machine.heap[id].fields.is_empty() && machine.heap[id].resource.is_none() =>
        {
            machine.list_of([], &val.span)
        }
        V::Object(_) | V::Scalar(_) | V::Text(_) | V::Function(_) => {
            machine.list_of([val.clone()], &val.span)
        }
        _ => val.clone(),
    })
}

/// A copy in the engine's terms, without what is set to null.
pub fn engine_options(machine: &mut Machine<'_>, options: &Val) -> Val {
    machine.each(options, &mut |machine, options| {
        let V::Object(id) = options.kind else {
            return options.clone();
        };
        let copy = machine.copy_object(id);
        for (key, field) in machine.heap[id].fields.clone() {
            let is_stack = class_of(machine, &field.val)
                .and_then(|class| foreign_base(&class))
                .is_some_and(|base| simple_name(&base) == "Stack");
            if field.val.is_nullish() || is_stack || &*key == "importId" {
                machine.heap.remove_field(copy, &key);
            }
            if &*key == "importId" {
                machine.set_field(copy, &"import".into(), &field.key_span, field.val);
            } else if LISTS.contains(&&*key) && !field.val.is_nullish() {
                let list = as_list(machine, &field.val);
                machine.set_field(copy, &key, &field.key_span, list);
            }
        }
        Val::new(V::Object(copy), &options.span)
    })
}

pub fn merge_options(machine: &mut Machine<'_>, args: &Args) -> Val {
    let [first, second] = [0, 1].map(|index| {
        let given = machine.arg(args, index);
        engine_options(machine, &given)
    });
    sdk::merge_options(machine, &first, &second, &args.span)
}

pub fn declare(machine: &mut Machine<'_>, constructor: &Val, args: &Args) -> Option<Declared> {
    let V::External(class) = &constructor.kind else {
        return None;
    };
    if &*class.package == PULUMI_SDK {
        return constructors::declare(machine, constructor, args);
    }
    if !is_provider(class) && !args.vals().any(|val| machine.has_path_option(val)) {
        return None;
    }
    let mut args = machine.in_order(args, &["name", "args", "options"]);
    args.entries[2].val = engine_options(machine, &args.entries[2].val);
    constructors::declare(machine, constructor, &args)
}

/// For the options of a whole stack.
pub fn register_transforms(machine: &mut Machine<'_>, options: &Val) {
    let options = engine_options(machine, options);
    for (key, route) in [
        ("transformations", Route::Transformation),
        ("transforms", Route::Transform),
    ] {
        let list = machine.field(&options, key);
        for entry in machine.entries(&list) {
            machine.with_entry(&entry, |machine, function| {
                sdk::register_stack_transform(machine, &Args::of([function], &options.span), route)
            });
        }
    }
}

pub fn construct_base(machine: &mut Machine<'_>, base: &Val, instance: &Val, args: &Args) {
    let is_core = matches!(&base.kind, V::External(external) if &*external.package == PULUMI_SDK);
    match simple_name(base) {
        "Stack" if is_core => {
            let options = machine.in_order(args, &["options"]).entries.remove(0).val;
            register_transforms(machine, &options);
        }
        "ComponentResource" if is_core => {
            let (given, _) =
                machine.arguments_named(args, &["type", "name", "args", "options"], usize::MAX);
            let has_inputs = !given[3].is_nullish() && !matches!(given[3].kind, V::Scalar(_))
                || class_of(machine, &given[2]).is_some();
            let options = engine_options(machine, &given[if has_inputs { 3 } else { 2 }]);
            register_component(
                machine,
                instance,
                [given[0].clone(), given[1].clone(), options],
                args,
            );
        }
        name if is_core => {
            let mut args = machine.in_order(args, &["type", "name", "args", "options"]);
            args.entries[3] = Entry::certain(engine_options(machine, &args.entries[3].val));
            resources::initialise_foreign(
                machine,
                &Val::external(PULUMI_SDK, [name], &base.span),
                instance,
                &args,
            );
        }
        _ => resources::initialise_foreign(machine, base, instance, args),
    }
}

/// What a transform is handed, by the names that these SDKs give it.
pub fn transform_member(machine: &mut Machine<'_>, holder: &Val, name: &str) -> Option<Val> {
    let V::Object(id) = holder.kind else {
        return None;
    };
    if machine.heap[id].kind != ObjectKind::Options
        || !["props", "opts"]
            .iter()
            .all(|key| machine.heap[id].fields.contains_key(*key))
    {
        return None;
    }
    let key = match &*super::engine_name(name) {
        "args" => "props".to_owned(),
        "options" => "opts".to_owned(),
        other => other.to_owned(),
    };
    let found = machine.field(holder, &key);
    if let V::Object(inputs) = found.kind
        && key == "props"
        && machine.is_dictionary(&found)
    {
        for (written, field) in machine.heap[inputs].fields.clone() {
            machine.heap.remove_field(inputs, &written);
            if !field.val.is_nullish() {
                machine
                    .heap
                    .insert_field(inputs, super::engine_name(&written), field);
            }
        }
        return Some(machine.marked(found, ObjectKind::Options));
    }
    Some(found)
}

pub fn output(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    holder: &Val,
    name: &str,
    span: &Span,
) -> Option<Val> {
    let index = match &holder.kind {
        V::Object(id) => machine.heap[*id].resource?,
        V::Reference(reference) if has_outputs(machine, holder) => reference.resource,
        _ => return None,
    };
    let provider = machine.registry.resources()[index]
        .token()
        .split(':')
        .next()
        .unwrap_or_default();
    let token = machine.registry.resources()[index].token();
    // Only the property that has its class's name is renamed.
    let renamed = dialect
        .schema_names(provider, name)
        .into_iter()
        .find(|own| {
            token
                .to_lowercase()
                .ends_with(&format!(":{}", own.to_lowercase()))
        });
    let name = renamed.unwrap_or_else(|| super::engine_name(name).to_string());
    Some(machine.field(&Val::new(holder.kind.clone(), span), &name))
}

pub fn member(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    holder: &Val,
    name: &str,
    span: &Span,
) -> Option<Val> {
    if !name.starts_with(char::is_uppercase) {
        return None;
    }
    transform_member(machine, holder, name).or_else(|| output(machine, dialect, holder, name, span))
}

/// `written` is the type that an object is read as.
pub fn read_setting(
    machine: &mut Machine<'_>,
    namespace: Option<&str>,
    method: &str,
    key: &Val,
    written: &Val,
    span: &Span,
) -> Option<Val> {
    let val = config::get(
        machine,
        namespace,
        &config::Getter::named(method)?,
        key,
        None,
        span,
    );
    Some(match method {
        _ if method.ends_with("Object") => literals::decode(machine, &val, written),
        _ if method.ends_with("Double") => {
            crate::lang::typed::numbers::as_fraction(machine, &val, span)
        }
        _ => val,
    })
}
