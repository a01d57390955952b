//! Declaring resources: the point at which evaluation turns into the model.

mod aliases;
mod finish;
mod links;
mod misplaced;
mod options;

use std::sync::Arc;

use super::passes::transforms;

pub(super) use self::finish::finish;
use super::Callee;
use super::Machine;
use super::calls::Args;
use super::files;
use super::sdk::constructors;
use super::val::{External, V, Val};
use crate::catalog::Query;
use crate::ir::{Block, BlockKind, Declaration, InstanceKey};

use crate::model::{
    Address, Answer, Instance, Key, Kind, Misplaced, Misplacement, Name, NoSchema, OptionName,
    Parent, Reference, Resource, Role, Route, Symbol, TypeInfo, Value,
};
use crate::schema::{TypeName, facts};
use crate::source::Span;

/// What a declaration gives the engine, in whatever language.
pub struct Declared {
    pub type_info: TypeInfo,
    pub role: Role,
    pub name: Val,
    pub inputs: Val,
    pub options: Val,
}

/// How a resource is written.
enum Form {
    Constructor,
    Declaration,
    Block(Instance),
}

pub(super) fn without_schema(token: &str, reason: NoSchema) -> TypeInfo {
    TypeInfo {
        token: token.into(),
        schema: Err(reason),
    }
}

pub fn resource_symbol(machine: &Machine<'_>, index: usize) -> Symbol {
    machine.registry.resources()[index].symbol()
}

pub(super) fn output(
    machine: &Machine<'_>,
    resource: usize,
    attribute: &Arc<str>,
    span: &Span,
) -> Val {
    let reference = Reference {
        resource,
        target: resource_symbol(machine, resource),
        attribute: Arc::clone(attribute),
        input: input_symbol(machine, resource, attribute),
    };
    referring(machine, reference, span)
}

/// The reference, or the value that the request has stored for it.
pub(super) fn referring(machine: &Machine<'_>, reference: Reference, span: &Span) -> Val {
    let address = &machine.registry.resources()[reference.resource].address;
    let stored = machine.request.stored.filter(|_| reference.input.is_none());
    match stored.and_then(|stored| stored(address, &reference.attribute, span)) {
        Some(Value {
            kind: Kind::Scalar(scalar),
            ..
        }) => Val::new(V::Scalar(scalar), span),
        _ => Val::new(V::Reference(reference), span),
    }
}

/// The logical name or the type, if the SDK keeps one of them in this attribute.
pub(super) fn identity(
    machine: &mut Machine<'_>,
    index: usize,
    attribute: &str,
    span: &Span,
) -> Option<Val> {
    let [names, types] = machine.runtime().identity_members();
    let resource = &machine.registry.resources()[index];
    if names.contains(&attribute) {
        let name = resource.name.clone();
        return Some(machine.thaw(&name));
    }
    let is_known = resource.found().is_some() || resource.is_component();
    (is_known && types.contains(&attribute)).then(|| Val::string(resource.token(), span))
}

fn input_symbol(machine: &Machine<'_>, index: usize, name: &str) -> Option<Symbol> {
    // Only a check of edits compares it.
    if !machine.wants_all_resources() {
        return None;
    }
    let inputs = &machine.registry.resources()[index].inputs;
    let field = inputs
        .field(name)
        .or_else(|| inputs.field(&(machine.semantics().sdk_spelling.as_ref()?.input)(name)));
    field.map(|field| field.value.fingerprint())
}

/// `at` is where the type is named: the packages installed there decide its version.
pub fn look_up(
    machine: &Machine<'_>,
    name: &TypeName,
    version: Option<&str>,
    at: &Span,
) -> (TypeInfo, Role) {
    let folder = match name {
        // Only the root's lock file counts, wherever the block is written.
        TypeName::Terraform { .. } => machine.request.folder,
        _ => at.file.folder(),
    };
    let found = machine.request.loader.catalog.find(&Query {
        name,
        folder,
        version,
    });
    let written = name.to_string();
    let listed = facts::component(
        name,
        found.as_ref().ok().map(|found| found.schema.token.as_str()),
    );
    let token = found
        .as_ref()
        .map_or_else(
            |_| listed.map_or(written.as_str(), |listed| listed.token),
            |found| &found.schema.token,
        )
        .into();
    let role = match listed {
        Some(listed) => Role::PackagedComponent {
            runs_in_plugin: listed.runs_in_plugin.into(),
            forwards: listed
                .forwards
                .map(|known| known.map_or(Answer::Maybe, Answer::from)),
        },
        None if found.as_ref().is_ok_and(|found| found.schema.is_component) => {
            Role::PackagedComponent {
                runs_in_plugin: Answer::Yes,
                forwards: [Answer::Maybe; 2],
            }
        }
        None => Role::Custom,
    };
    (
        TypeInfo {
            token,
            schema: found.map_err(NoSchema::from),
        },
        role,
    )
}

pub fn eval_declaration(machine: &mut Machine<'_>, declaration: &Declaration, span: &Span) -> Val {
    let at = machine.span(declaration.token_range);
    let (type_info, role) = match declaration.block.as_ref().map(|block| &block.kind) {
        Some(BlockKind::ModuleCall) => (
            without_schema(Address::MODULE, NoSchema::ModuleCall),
            Role::ModuleCall,
        ),
        _ => {
            let (name, version) = machine.runtime().type_of_declaration(machine, declaration);
            look_up(machine, &name, version.as_deref(), &at)
        }
    };
    let [name, inputs, options] = [&declaration.name, &declaration.inputs, &declaration.options]
        .map(|part| machine.eval(part));
    let form = declaration
        .block
        .as_ref()
        .map_or(Form::Declaration, |block| {
            Form::Block(instance_of(machine, block))
        });
    let instance = machine.new_object([], span);
    let resource = register(
        machine,
        Declared {
            type_info,
            role,
            name,
            inputs,
            options,
        },
        form,
        &instance,
        &Args {
            callee_span: at,
            ..Args::of([], span)
        },
    );
    for (key, range) in &declaration.stray_keys {
        if let Some(option) = OptionName::resembling(key) {
            let (key_span, how) = (machine.span(*range), Misplacement::OutsideOptions);
            machine.registry.note_misplaced(Misplaced {
                resource,
                option,
                key: key.to_string(),
                key_span,
                how,
            });
        }
    }
    instance
}

fn instance_of(machine: &mut Machine<'_>, block: &Block) -> Instance {
    let key = block.key.as_ref().map(|key| {
        let (InstanceKey::Index(expr) | InstanceKey::Text(expr)) = key;
        let val = machine.eval(expr);
        let value = machine.freeze(&val);
        match key {
            InstanceKey::Index(_) => Key::index(&value),
            InstanceKey::Text(_) => Key::Text(Name::of(&value)),
        }
    });
    Instance {
        label: Arc::clone(&block.label),
        key,
    }
}

/// Runs a constructor that the program does not define: a provider's class, a base class of the SDK, or
/// an unknown one.
pub fn initialise_foreign(
    machine: &mut Machine<'_>,
    constructor: &Val,
    instance: &Val,
    args: &Args,
) {
    let V::Object(id) = instance.kind else { return };
    if let Some(mut declared) = machine.runtime().declare(machine, constructor, args) {
        if machine.wants_all_resources()
            && matches!(declared.type_info.schema, Err(NoSchema::DynamicProvider))
        {
            declared.type_info.token = constructors::dynamic_token(machine, instance, args).into();
        }
        if declared.role == Role::Custom && constructors::is_only_read(machine, &declared.options) {
            let found = machine.derive(
                "read",
                [constructor, &declared.inputs, &declared.options],
                &args.span,
            );
            let unknown = machine.as_unknown(&found);
            return machine.open(id, unknown);
        }
        if declared.type_info.schema.is_err() && declared.role == Role::Custom {
            for val in args.vals() {
                machine.note_escape(val);
            }
        }
        let is_local = matches!(declared.role, Role::LocalComponent { .. });
        register(machine, declared, Form::Constructor, instance, args);
        if is_local && let Some(method) = machine.semantics().component_initialiser {
            let given = [2, 3, 1, 0].map(|index| machine.arg(args, index));
            machine.call_own_method(instance, method, &Args::of(given, &args.callee_span));
        }
        return;
    }
    let known = match &constructor.kind {
        V::External(external) => {
            machine
                .runtime()
                .call(machine, Callee::Constructor(constructor, external), args)
        }
        _ => None,
    };
    let mut built = known.unwrap_or_else(|| machine.call_unknown(constructor, args, true));
    // The base may read its settings from the class that derives from it.
    if let Some(class) = machine.heap[id].class.clone()
        && machine.has_counterpart()
    {
        let lineage = class.lineage();
        let statics: Vec<Val> = lineage
            .map(|class| Val::new(V::Object(class.statics), &args.span))
            .collect();
        built = machine.derive("derived", [&built].into_iter().chain(&statics), &args.span);
    }
    let unknown = machine.as_unknown(&built);
    machine.open(id, unknown);
}

fn register(
    machine: &mut Machine<'_>,
    parts: Declared,
    form: Form,
    instance: &Val,
    args: &Args,
) -> usize {
    let index = machine.registry.resources().len();
    let is_declaration = !matches!(form, Form::Constructor);
    let (parent, parents) = parent_of(machine, &parts.options);
    let inputs = match machine.settle(&parts.inputs) {
        inputs if inputs.is_nullish() => machine.new_object([], &args.callee_span),
        inputs => inputs,
    };
    machine.note_sent(&inputs, &args.callee_span);
    let name = machine.freeze(&parts.name);
    let token = Arc::clone(&parts.type_info.token);
    let address = match form {
        Form::Block(instance) => Address::Block {
            modules: machine.module_calls.clone(),
            token,
            instance,
        },
        Form::Constructor | Form::Declaration => Address::Urn {
            parents,
            token,
            name: Name::of(&name),
        },
    };
    let mut resource = Resource {
        language: machine.frame.module.language,
        address,
        name,
        span: args.callee_span.clone(),
        declaration: args.span.clone(),
        callers: machine.callers.clone(),
        inputs: machine.freeze(&inputs),
        options: machine.read_options(&parts.options, parent, Route::Direct),
        parent,
        is_speculative: machine.sweep.is_running(),
        condition: machine.condition_of_next_resource(),
        is_double: false,
        is_incomplete: machine.budget.has_skipped_code(),
        type_info: parts.type_info,
        role: parts.role,
    };
    machine.runtime().conform(&mut resource);
    if machine.wants_all_resources()
        && let Some(built) = built_token(&resource)
        && let Address::Urn { token, .. } = &mut resource.address
    {
        *token = built.into();
    }
    files::inputs::cover_files(machine, &mut resource);
    misplaced::note_misplaced(machine, index, &resource, &parts.options, is_declaration);
    machine.registry.add_resource(resource);
    machine.sweep.note_resource();
    transforms::note_transforms(machine, index, &parts.options);
    if let V::Object(id) = instance.kind {
        machine.heap.set_resource(id, Some(index));
    }
    index
}

/// The token that the engine is given, for a class such as Kubernetes' custom resource.
fn built_token(resource: &Resource) -> Option<String> {
    let mut token = String::new();
    for (nth, part) in facts::token_pattern(resource.token())?
        .split(['{', '}'])
        .enumerate()
    {
        token += if nth % 2 == 0 {
            part
        } else {
            resource.inputs.field(part)?.value.as_str()?
        };
    }
    Some(token)
}

/// The parent's index, and the ancestors as a URN lists them.
fn parent_of(machine: &mut Machine<'_>, options: &Val) -> (Option<usize>, Vec<Parent>) {
    let parent = machine.field(options, "parent");
    if let V::Object(id) = parent.kind
        && let Some(index) = machine.heap[id].resource
    {
        return (
            Some(index),
            machine.registry.resources()[index].address.lineage(),
        );
    }
    if parent.is_nullish() {
        (None, Vec::new())
    } else {
        (None, vec![Parent::Unknown])
    }
}

/// Once a component's constructor has ended, it is known what became of the options that it was given.
pub fn finish_component(machine: &mut Machine<'_>, instance: &Val, args: &Args) {
    let V::Object(id) = instance.kind else { return };
    let Some(index) = machine.heap[id].resource.filter(|index| {
        matches!(
            machine.registry.resources()[*index].role,
            Role::LocalComponent { .. }
        )
    }) else {
        return;
    };
    let holders: Vec<Val> = args
        .vals()
        .flat_map(|val| machine.option_holders(val))
        .collect();
    for holder in holders {
        let given = machine.read_paths(&holder, Route::Direct).0;
        let paths = &mut machine.registry.resources_mut()[index].options.paths;
        let unseen: Vec<_> = given
            .into_iter()
            .filter(|entry| paths.iter().all(|known| known.span != entry.span))
            .collect();
        paths.extend(unseen);
    }
    let has_paths = !machine.registry.resources()[index].options.paths.is_empty();
    let kept = if has_paths {
        machine.strings_in(instance)
    } else {
        Vec::new()
    };
    let component = &mut machine.registry.resources_mut()[index];
    // Options that are kept in a field may be used by a method that other code calls.
    component.role = Role::LocalComponent {
        is_followed: !component
            .options
            .paths
            .iter()
            .any(|entry| kept.contains(&entry.span)),
    };
    if !args.callee_span.text().is_empty() {
        component.span = args.callee_span.clone();
    }
}

/// `None` when it cannot be told.
pub fn is_resource_of_class(
    machine: &mut Machine<'_>,
    val: &Val,
    class: &External,
    at: &Span,
) -> Option<bool> {
    let wanted = look_up(machine, &machine.runtime().type_of_class(class)?, None, at).0;
    wanted.schema.as_ref().ok()?;
    match val.kind {
        V::Object(id) => {
            Some(machine.registry.resources()[machine.heap[id].resource?].token() == &*wanted.token)
        }
        _ => machine.transforms.is_probe_of_type(val, &wanted.token),
    }
}
