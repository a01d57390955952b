//! What Pulumi's SDKs do alike in every language. A runtime gives these their names and signatures.

pub mod config;
pub mod constructors;
pub(super) mod inline;

pub use super::passes::transforms::{register_for_class, register_stack_transform};
use super::{Args, Machine, ObjectKind, V, Val};
use crate::ir::PULUMI_SDK;
use crate::model::{Origin, Parent};
use crate::source::Span;

/// Starts the type of a provider that the program makes.
pub const PROVIDER_PREFIX: &str = "pulumi:providers:";

/// The options whose lists are joined when options are merged.
const JOINED_OPTIONS: [&str; 8] = [
    "replaceWith",
    "ignoreChanges",
    "replaceOnChanges",
    "aliases",
    "transforms",
    "transformations",
    "dependsOn",
    "additionalSecretOutputs",
];

/// `aws-native`, of `@pulumi/aws-native` and of `pulumi_aws_native`. `None` for a package that is no provider's SDK.
pub fn provider_of(package: &str) -> Option<String> {
    let starts = ["@pulumi/", "@pulumiverse/", "pulumi_", "pulumiverse_"];
    let last = package.rsplit('/').next()?;
    let name = starts
        .iter()
        .find_map(|start| package.strip_prefix(start))
        .or_else(|| {
            Some(
                last.split_once("pulumi-")
                    .or_else(|| last.split_once("pulumi_"))?
                    .1,
            )
        })?;
    (package != PULUMI_SDK).then(|| name.replace('_', "-"))
}

pub fn stack_name(machine: &mut Machine<'_>, span: &Span) -> Val {
    machine.registry.note_use_of_stack();
    match machine.request.stack {
        Some(stack) => Val::string(stack.name.as_str(), span),
        None => Val::unknown("stack", Origin::StackName, span),
    }
}

pub fn project_name(machine: &Machine<'_>, span: &Span) -> Option<Val> {
    Some(Val::string(machine.request.project_name?, span))
}

/// From a name, a type, a parent, a project and a stack. `None` if the parent's types are not known.
pub fn create_urn(machine: &mut Machine<'_>, args: &Args) -> Option<Val> {
    let span = &args.span;
    let [name, token, parent, mut project, mut stack] =
        [0, 1, 2, 3, 4].map(|index| machine.arg(args, index));
    let text = |text: &str| Val::string(text, span);
    if let Some(urn) = parent.as_str() {
        let start = text(&format!("{}$", urn.rsplit_once("::")?.0));
        return Some(machine.concat_all(start, [token, text("::"), name].iter(), span));
    }
    let index = match &parent.kind {
        V::Object(id) => Some(machine.heap[*id].resource?),
        V::Reference(reference) if &*reference.attribute == "urn" => Some(reference.resource),
        _ if parent.is_nullish() => None,
        _ => return None,
    };
    let mut ancestors = String::new();
    if let Some(index) = index {
        for ancestor in machine.registry.resources()[index].address.lineage() {
            let Parent::Type(token) = ancestor else {
                return None;
            };
            ancestors.push_str(&format!("{token}$"));
        }
    }
    // A parent brings its own project and stack.
    if index.is_some() || stack.is_nullish() {
        stack = stack_name(machine, span);
    }
    if index.is_some() || project.is_nullish() {
        project = project_name(machine, span)
            .unwrap_or_else(|| Val::unknown("project", Origin::Expression, span));
    }
    let parts = [
        stack,
        text("::"),
        project,
        text("::"),
        text(&ancestors),
        token,
        text("::"),
        name,
    ];
    Some(machine.concat_all(text("urn:pulumi:"), parts.iter(), span))
}

/// Lets the program read an object that holds the engine's names by those of its SDK.
pub fn as_options(machine: &mut Machine<'_>, object: Val) -> Val {
    if machine.semantics().sdk_spelling.is_none() {
        return object;
    }
    machine.marked(object, ObjectKind::Options)
}

pub fn merge_options(machine: &mut Machine<'_>, first: &Val, second: &Val, span: &Span) -> Val {
    let id = machine.new_object_id();
    machine.spread(id, first);
    machine.spread(id, second);
    for option in JOINED_OPTIONS {
        let Some((name, field)) = machine.heap[id].fields.get_key_value(option) else {
            continue;
        };
        let (name, key_span) = (name.clone(), field.key_span.clone());
        let lists = [machine.field(first, option), machine.field(second, option)];
        let entries = lists
            .iter()
            .flat_map(|list| machine.entries(list))
            .collect();
        let joined = machine.new_list(entries, true, &lists[1].span);
        machine.set_field(id, &name, &key_span, joined);
    }
    as_options(machine, Val::new(V::Object(id), span))
}
