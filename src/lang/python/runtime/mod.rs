//! What a Python program means: its builtins, its imports, and the Python SDK.

mod builtins;
mod imports;
mod methods;
mod sdk;
mod spelling;

use super::{BUILTINS, Python};
use crate::eval::resources::Declared;
use crate::eval::sdk::constructors;
use crate::eval::{
    Args, Arithmetic, Callee, External, Machine, Runtime, Semantics, Spelling, Truthiness, V, Val,
};
use crate::ir::{Name, Operator, PULUMI_SDK};
use crate::model::Resource;
use crate::schema::{TypeName, camel_case, package_of_unbound_name};
use crate::source::Span;

static SEMANTICS: Semantics = Semantics {
    truthiness: Truthiness::EmptyIsFalse,
    arithmetic: Arithmetic::JoinsCollections,
    equality: Operator::LooseEqual,
    compares_by_content: true,
    length_members: &[],
    has_functions: true,
    calls_construct: true,
    instances_share_statics: true,
    record_initialiser: Some("__post_init__"),
    component_initialiser: None,
    export_variables: None,
    reexport_marks: &["import *"],
    sdk_spelling: Some(Spelling {
        option: spelling::engine_name,
        input: camel_case,
    }),
};

/// Their functions leave their arguments as they are.
const READING_PACKAGES: [&str; 5] = [BUILTINS, "json", "logging", "os", "yaml"];

impl Runtime for Python {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    fn import(&self, machine: &mut Machine<'_>, specifier: &str, span: &Span) -> Val {
        match specifier.split_once(':') {
            Some((package, name)) => imports::import_from(machine, package, name, span),
            None => machine.import(specifier, span),
        }
    }

    /// In a pasted snippet, the name of a provider means the provider.
    fn global(&self, machine: &mut Machine<'_>, name: &Name, span: &Span) -> Val {
        if let Some(imported) = imports::starred(machine, name, span) {
            return imported;
        }
        if &**name == "pulumi" {
            return Val::package(PULUMI_SDK, span);
        }
        match package_of_unbound_name(name) {
            Some(package) => Val::package(&package.replace(['/', '-'], "_").replace('@', ""), span),
            None => Val::external(BUILTINS, [&**name], span),
        }
    }

    /// A member of an enum stands for its value.
    fn member(&self, holder: &Val, name: &str, _span: &Span) -> Option<Val> {
        (matches!(holder.kind, V::Scalar(_)) && name == "value").then(|| holder.clone())
    }

    fn call(&self, machine: &mut Machine<'_>, callee: Callee<'_>, args: &Args) -> Option<Val> {
        match callee {
            Callee::Function(function, external) => {
                let name = external.dotted();
                let known = match &*external.package {
                    BUILTINS => builtins::call(machine, &name, args),
                    package @ ("copy" | "dataclasses" | "json" | "typing") => {
                        builtins::call(machine, &format!("{package}.{name}"), args)
                    }
                    PULUMI_SDK => sdk::call(machine, &name, args)
                        .or_else(|| sdk::call_class(machine, function, external, args)),
                    _ => sdk::call_class(machine, function, external, args),
                };
                if known.is_none() && READING_PACKAGES.contains(&&*external.package) {
                    return Some(machine.call_unknown(function, args, false));
                }
                known
            }
            Callee::Constructor(constructor, class) if class.package.contains("pulumi") => {
                Some(machine.call_unknown(constructor, args, false))
            }
            Callee::Constructor(..) | Callee::Class(_) => None,
            Callee::Method(receiver, name) => methods::call(machine, receiver, name, args),
        }
    }

    fn declare(
        &self,
        machine: &mut Machine<'_>,
        constructor: &Val,
        args: &Args,
    ) -> Option<Declared> {
        let args = sdk::constructor_arguments(machine, constructor, args);
        constructors::declare(machine, constructor, &args)
    }

    fn type_of_class(&self, class: &External) -> Option<TypeName> {
        if &*class.package == BUILTINS {
            return None;
        }
        Some(TypeName::Python {
            package: class.package.to_string(),
            class: class.steps(),
        })
    }

    fn conform(&self, resource: &mut Resource) {
        spelling::translate_inputs(resource);
    }

    fn finish(&self, resource: &mut Resource) {
        spelling::translate_paths(resource);
    }
}
