//! What a Python program means: its builtins, its imports, and the Python SDK.

mod builtins;
mod files;
mod imports;
mod library;
mod methods;
mod models;
mod operators;
mod reflection;
mod sdk;
mod sequences;
mod spelling;
mod text;

use std::rc::Rc;

use super::{BUILTINS, DYNAMIC_KEYWORDS, Python, keyword_field};
use crate::eval::files::{call_reader, names};

use crate::eval::resources::Declared;
use crate::eval::sdk::{config, constructors, provider_of};
use crate::eval::{
    Args, Arithmetic, Callee, Class, External, Machine, ModuleId, Runtime, Semantics, Spelling,
    Truthiness, V, Val,
};
use crate::ir::{Name, Operator, PULUMI_SDK};
use crate::model::{Origin, Resource, Symbol};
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
    record_initialisers: &["__post_init__", "model_post_init"],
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

    fn missing_export(
        &self,
        machine: &mut Machine<'_>,
        module: ModuleId,
        name: &Name,
        span: &Span,
    ) -> Option<Val> {
        let handler = machine.export(module, &"__getattr__".into(), span, &mut Vec::new())?;
        matches!(handler.kind, V::Function(_)).then(|| machine.derive(name, [&handler], span))
    }

    /// In a pasted snippet, the name of a provider means the provider.
    fn global(&self, machine: &mut Machine<'_>, name: &Name, span: &Span) -> Val {
        let file = &machine.module().file.path;
        match &**name {
            "__file__" => return names::of_path(machine, file, span),
            "__doc__" => {
                return Val::unknown(&machine.module().file.text, Origin::Expression, span);
            }
            "__name__" => return reflection::module_name(machine, file, span),
            "__package__" => return reflection::package_name(machine, file, span),
            _ => {}
        }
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

    fn computed_member(
        &self,
        machine: &mut Machine<'_>,
        holder: &Val,
        name: &str,
        span: &Span,
    ) -> Option<Val> {
        if let Some(member) = models::of_enum_member(machine, holder, name, span) {
            return Some(member);
        }
        match &holder.kind {
            V::Scalar(_) if name == "format" => {
                let format = Val::external(BUILTINS, ["str", name], span);
                Some(machine.partial(&format, &Args::of([holder.clone()], span), true))
            }
            V::Scalar(_) | V::Text(_) => files::member(machine, holder, name, span),
            V::External(external) if matches!(&external.path[..], [only] if &**only == "config") => {
                Some(config::provider_setting(
                    machine,
                    &provider_of(&external.package)?,
                    &camel_case(name),
                    span,
                ))
            }
            V::Class(_) | V::Object(_) | V::Function(_)
                if matches!(name, "__module__" | "__qualname__") =>
            {
                reflection::member(machine, holder, name, span)
            }
            V::Module(id) if name == "__file__" => Some(names::of_path(
                machine,
                &machine.modules[*id].module.file.path,
                span,
            )),
            V::Module(_) if name == "__dict__" => Some(machine.derive(name, [holder], span)),
            V::Module(_) | V::Class(_) | V::Function(_) | V::Object(_) if name == "__doc__" => {
                Some(reflection::documentation(machine, holder, span))
            }
            // Any name of any module can be read through it.
            V::External(module) if &*module.package == "sys" && name == "modules" => {
                Some(machine.derive(Symbol::unique(), [holder], span))
            }
            V::External(module) if &*module.package == "os" && name == "pardir" => {
                Some(Val::string("..", span))
            }
            V::Class(class) if name == "__name__" => {
                Some(Val::string(class.definition.name.clone()?, span))
            }
            V::Object(id) if name == "__class__" => {
                Some(Val::new(V::Class(machine.heap[*id].class.clone()?), span))
            }
            V::External(module) if &*module.package == "string" && name == "ascii_lowercase" => {
                Some(Val::string(('a'..='z').collect::<String>(), span))
            }
            V::Unknown(_) if name == "hex" => Some(machine.derive_strict(name, [holder], span)),

            _ => None,
        }
    }

    fn operate(
        &self,
        machine: &mut Machine<'_>,
        sides: [&Val; 2],
        operator: Operator,
        span: &Span,
    ) -> Option<Val> {
        operators::operate(machine, sides, operator, span)
    }

    fn instantiate(
        &self,
        machine: &mut Machine<'_>,
        class: &Rc<Class>,
        args: &Args,
    ) -> Option<Val> {
        let is_dictionary = models::foreign_base(class)?.dotted() == "TypedDict";
        is_dictionary.then(|| builtins::call(machine, "dict", args))?
    }

    fn finish_class(&self, machine: &mut Machine<'_>, class: &Rc<Class>) {
        models::finish_class(machine, class);
    }

    /// Each class has its own keywords, and inherits none.
    fn dynamic_type(
        &self,
        machine: &mut Machine<'_>,
        instance: &Val,
        _args: &Args,
    ) -> [Option<Val>; 2] {
        let V::Object(id) = instance.kind else {
            return [None, None];
        };
        DYNAMIC_KEYWORDS.map(|keyword| {
            let statics = machine.heap[id].class.as_ref()?.statics;
            let field = machine.heap[statics].fields.get(&keyword_field(keyword))?;
            Some(field.val.clone())
        })
    }

    fn identity_members(&self) -> [&'static [&'static str]; 2] {
        [
            &["_name", "pulumi_resource_name"],
            &["_type", "pulumi_resource_type"],
        ]
    }

    fn call(&self, machine: &mut Machine<'_>, callee: Callee<'_>, args: &Args) -> Option<Val> {
        match callee {
            Callee::Function(function, external) => {
                let name = external.dotted();
                let known = match &*external.package {
                    BUILTINS => builtins::call(machine, &name, args),

                    PULUMI_SDK => sdk::call(machine, &name, args)
                        .or_else(|| sdk::call_class(machine, function, external, args)),
                    package => library::call(machine, function, &format!("{package}.{name}"), args)
                        .or_else(|| sdk::call_class(machine, function, external, args)),
                };
                let known = known.or_else(|| {
                    let may_read = !READING_PACKAGES.contains(&&*external.package);
                    may_read.then(|| call_reader(machine, function, args, !external.is_in_sdk()))?
                });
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
