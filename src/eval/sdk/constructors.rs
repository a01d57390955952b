//! The constructors of resources, which take a name, inputs and options.

use super::{PROVIDER_PREFIX, provider_of};
use crate::eval::resources::{self, Declared, without_schema};
use crate::eval::{Args, External, Machine, V, Val};
use crate::ir::PULUMI_SDK;
use crate::model::{Answer, NoSchema, Role, TypeInfo};
use crate::schema::TypeName;

/// For a provider's class, a base class of the SDK, or an unknown one. `args` are in their places.
pub fn declare(machine: &mut Machine<'_>, constructor: &Val, args: &Args) -> Option<Declared> {
    let external = if let V::External(external) = &constructor.kind {
        Some(&**external)
    } else {
        None
    };
    if let Some(external) = external
        && &*external.package == PULUMI_SDK
    {
        return of_base_class(machine, &external.dotted(), args);
    }
    let (name, inputs) = (machine.arg(args, 0), machine.arg(args, 1));
    // Some components take their options after further arguments.
    let holder = (2..args.entries.len())
        .rev()
        .find(|index| machine.has_path_option(&args.entries[*index].val));
    let options = machine.arg(args, holder.unwrap_or(2));

    let type_name = external.and_then(|class| machine.runtime().type_of_class(class));
    let (mut type_info, role) = match &type_name {
        Some(type_name) => {
            let version = machine.field(&options, "version");
            resources::look_up(
                machine,
                type_name,
                version.as_str().map(|version| &**version),
                &constructor.span,
            )
        }
        None => (of_unfollowed_class(external, args), Role::Custom),
    };
    let provider = external.and_then(provider_token);
    if let Some(token) = provider.as_deref().filter(|_| type_info.schema.is_err()) {
        type_info = resources::look_up(
            machine,
            &TypeName::Token(token.into()),
            None,
            &constructor.span,
        )
        .0;
    }
    let is_in_sdk = external.is_some_and(|external| external.package.contains("pulumi"));
    let is_resource = type_info.schema.is_ok()
        || provider.is_some()
        || role != Role::Custom
        || holder.is_some()
        || (is_in_sdk
            && (args.entries.len() > 1
                || name.as_str().is_some()
                || matches!(name.kind, V::Text(_))));
    is_resource.then_some(Declared {
        type_info,
        role,
        name,
        inputs,
        options,
    })
}

/// With one of these options, a constructor looks up a resource that the stack does not manage.
pub fn is_only_read(machine: &mut Machine<'_>, options: &Val) -> bool {
    let is_set = |val: &Val| !val.is_nullish() && !matches!(val.kind, V::Choice(_));
    let fields = machine.written_fields(options);
    !matches!(options.kind, V::Choice(_))
        && fields
            .iter()
            .any(|(key, field)| matches!(&**key, "id" | "urn") && is_set(&field.val))
}

fn provider_token(class: &External) -> Option<String> {
    let is_provider = matches!(class.dotted().as_str(), "Provider" | "provider.Provider");
    let name = provider_of(&class.package).filter(|_| is_provider)?;
    Some(format!("{PROVIDER_PREFIX}{name}"))
}

fn of_unfollowed_class(class: Option<&External>, args: &Args) -> TypeInfo {
    let written: String = args.callee_span.text().chars().take(60).collect();
    let token = class.map_or("resource".into(), External::dotted);
    without_schema(&token, NoSchema::UnfollowedClass(written.into()))
}

fn of_base_class(machine: &mut Machine<'_>, class: &str, args: &Args) -> Option<Declared> {
    let first = machine.arg(args, 0);
    let token = first
        .as_key()
        .unwrap_or_else(|| format!("{:?}:component", machine.symbol(&first)).into());
    let (type_info, role) = match class {
        "ComponentResource" if machine.arg(args, 4).is_nullish() || args.entries.len() < 5 => (
            without_schema(&token, NoSchema::Component),
            Role::LocalComponent { is_followed: true },
        ),
        "ComponentResource" => (
            without_schema(&token, NoSchema::RemoteComponent),
            Role::PackagedComponent {
                runs_in_plugin: Answer::Maybe,
                forwards: [Answer::Maybe; 2],
            },
        ),
        "CustomResource" => resources::look_up(
            machine,
            &TypeName::Token(token.to_string()),
            None,
            &args.span,
        ),
        "ProviderResource" => {
            let token = TypeName::Token(format!("{PROVIDER_PREFIX}{token}"));
            resources::look_up(machine, &token, None, &args.span)
        }
        "dynamic.Resource" | "dynamic.dynamic.Resource" => {
            let host = machine.module().language.runtime.unwrap_or_default();
            let token = format!("pulumi-{host}:dynamic:Resource");
            (
                without_schema(&token, NoSchema::DynamicProvider),
                Role::Custom,
            )
        }
        _ => return None,
    };
    let [name, inputs, options] = [1, 2, 3].map(|index| machine.arg(args, index));
    let inputs = match type_info.schema {
        Err(NoSchema::DynamicProvider) => with_provider_code(machine, &inputs, &first),
        _ => inputs,
    };
    // A component's arguments are not compared or checked, and can be large.
    let inputs = if matches!(role, Role::LocalComponent { .. }) {
        Val::undefined(&inputs.span)
    } else {
        inputs
    };
    Some(Declared {
        type_info,
        role,
        name,
        inputs,
        options,
    })
}

/// The SDK sends a dynamic provider's code as one more input.
fn with_provider_code(machine: &mut Machine<'_>, inputs: &Val, provider: &Val) -> Val {
    if !machine.wants_all_resources() {
        return inputs.clone();
    }
    let all = machine.shallow_copy(inputs);
    let code = machine.derive("serialized", [provider], &provider.span);
    machine.set_member(&all, &Val::string("__provider", &provider.span), &code);
    all
}

/// The type of a dynamic resource, which may have a module and a name of its own.
pub fn dynamic_token(machine: &mut Machine<'_>, instance: &Val, args: &Args) -> String {
    let [module, name] = machine
        .runtime()
        .dynamic_type(machine, instance, args)
        .map(|part| {
            let part = part.filter(|part| !part.is_nullish())?;
            Some(
                part.as_key()
                    .unwrap_or_else(|| format!("{:?}", machine.symbol(&part)).into()),
            )
        });
    let host = machine.module().language.runtime.unwrap_or_default();
    let name = name.as_deref().unwrap_or("Resource");
    match module.filter(|module| !module.is_empty()) {
        Some(module) => format!("pulumi-{host}:dynamic/{module}:{name}"),
        None => format!("pulumi-{host}:dynamic:{name}"),
    }
}
