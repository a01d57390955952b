//! The names and signatures of the Node SDKs.

use crate::eval::resources::Declared;
use crate::eval::sdk::{self, config, constructors};
use crate::eval::{Args, External, Machine, V, Val};
use crate::model::{Origin, Route};

pub fn call(machine: &mut Machine<'_>, name: &str, args: &Args) -> Option<Val> {
    let span = &args.span;
    Some(match name {
        "output" | "all" | "unsecret" | "Output.create" => machine.arg(args, 0),
        "secret" => {
            let content = machine.arg(args, 0);
            machine.secret(&content)
        }
        "concat" => machine.concat_all(Val::string("", span), args.vals(), span),
        "jsonStringify" => super::text::stringify(machine, args)?,
        "jsonParse" => super::globals::call(machine, "JSON.parse", args)?,
        "createUrn" => sdk::create_urn(machine, args)?,
        "mergeOptions" => {
            let first = machine.arg(args, 0);
            let second = machine.arg(args, 1);
            sdk::merge_options(machine, &first, &second, span)
        }
        "getStack" | "runtime.getStack" => sdk::stack_name(machine, span),
        "getProject" | "runtime.getProject" => sdk::project_name(machine, span)?,
        "runtime.registerStackTransformation" => {
            sdk::register_stack_transform(machine, args, Route::Transformation)
        }
        "runtime.registerResourceTransform" | "runtime.registerStackTransform" => {
            sdk::register_stack_transform(machine, args, Route::Transform)
        }
        _ => return None,
    })
}

/// `isInstance` of a provider's class.
pub fn call_static(
    machine: &mut Machine<'_>,
    function: &Val,
    external: &External,
    args: &Args,
) -> Option<Val> {
    let (method, class) = external.path.split_last()?;
    if &**method != "isInstance" {
        return None;
    }
    let class = Val::external(&external.package, class.iter().cloned(), &function.span);
    let val = machine.arg(args, 0);
    Some(machine.is_instance(&val, &class).to_val(&args.span))
}

pub fn new_config(machine: &mut Machine<'_>, args: &Args) -> Val {
    let namespace = machine.arg(args, 0);
    config::new_config(machine, &namespace, &args.span)
}

fn is_callback_function(constructor: &Val) -> bool {
    let V::External(class) = &constructor.kind else {
        return false;
    };
    &*class.package == "@pulumi/aws" && class.dotted() == "lambda.CallbackFunction"
}

pub fn declare(machine: &mut Machine<'_>, constructor: &Val, args: &Args) -> Option<Declared> {
    if !is_callback_function(constructor) {
        return constructors::declare(machine, constructor, args);
    }
    // This class is a `Function` that works out its own inputs.
    let function = Val::external("@pulumi/aws", ["lambda", "Function"], &constructor.span);
    let declared = constructors::declare(machine, &function, args)?;
    let (span, given) = (&args.span, &declared.inputs);
    let [callback, factory, role, policies] =
        ["callback", "callbackFactory", "role", "policies"].map(|key| machine.field(given, key));
    // Without a role it also makes one, and attaches the policies to it.
    let role = match role.is_nullish() {
        true => machine.call_unknown(
            constructor,
            &Args::of([declared.name.clone(), policies], span),
            false,
        ),
        false => machine.derive("role", [&role], span),
    };
    let code = machine.derive("serialized", [&callback, &factory], span);
    let inputs = machine.shallow_copy(&Val::unknown(
        "defaults",
        Origin::Package("@pulumi/aws".into()),
        span,
    ));
    let V::Object(id) = inputs.kind else {
        return None;
    };
    machine.spread(id, given);
    for key in ["callback", "callbackFactory", "policies"] {
        machine.heap.remove_field(id, key);
    }
    for (key, val) in [("code", code), ("role", role)] {
        machine.set_field(id, &key.into(), span, val);
    }
    Some(Declared { inputs, ..declared })
}
