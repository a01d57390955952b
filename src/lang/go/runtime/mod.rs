//! What a Go program means: its packages, its types, its standard library, and the Go SDKs.

mod builtins;
mod library;
mod methods;
mod packages;
mod sdk;
mod types;

use std::path::Path;
use std::rc::Rc;

pub(super) use self::types::{ARRAY, MAP, POINTER, SLICE, UNDERLYING};
use super::{BUILTINS, Go};
use crate::eval::files::reach::call_command;
use crate::eval::resources::Declared;
use crate::eval::sdk::constructors;
use crate::eval::{
    Args, Arithmetic, Callee, Class, External, Machine, Runtime, Semantics, Truthiness, V, Val,
};
use crate::ir::{Operator, PULUMI_SDK};
use crate::lang::typed::{sdk as shared, spelling};
use crate::model::{Resource, Scalar};
use crate::schema::{Platform, TypeName};
use crate::source::Span;

static SEMANTICS: Semantics = Semantics {
    truthiness: Truthiness::Loose,
    arithmetic: Arithmetic::JoinsText,
    equality: Operator::LooseEqual,
    compares_by_content: true,
    length_members: &["length"],
    has_functions: true,
    calls_construct: true,
    instances_share_statics: false,
    record_initialisers: &[],
    component_initialiser: None,
    export_variables: None,
    reexport_marks: &[],
    sdk_spelling: Some(spelling::SPELLING),
};

impl Runtime for Go {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    fn run(&self, machine: &mut Machine<'_>, file: &Path) {
        packages::run(machine, file);
    }

    fn computed_member(
        &self,
        machine: &mut Machine<'_>,
        holder: &Val,
        name: &str,
        span: &Span,
    ) -> Option<Val> {
        match &holder.kind {
            V::Module(_) => packages::member(machine, holder, name, span),
            V::Object(id) if machine.heap[*id].class.is_some() => {
                methods::member(machine, holder, name, span)
            }
            V::Scalar(Scalar::String(text)) => {
                let byte = text.as_bytes().get(name.parse::<usize>().ok()?)?;
                Some(Val::number(f64::from(*byte), span))
            }
            _ if name.starts_with(char::is_uppercase) && shared::has_outputs(machine, holder) => {
                Some(shared::output(machine, holder, name, span))
            }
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
        builtins::operate(machine, sides, operator, span)
    }

    fn finish_class(&self, machine: &mut Machine<'_>, class: &Rc<Class>) {
        methods::attach(machine, class);
    }

    /// To call a type is to convert to it.
    fn instantiate(
        &self,
        machine: &mut Machine<'_>,
        class: &Rc<Class>,
        args: &Args,
    ) -> Option<Val> {
        let given = Some(machine.arg(args, 0)).filter(|_| !args.entries.is_empty())?;
        Some(types::named(
            machine,
            &given,
            &Val::new(V::Class(Rc::clone(class)), &args.span),
            &args.span,
        ))
    }

    fn provider_asked(
        &self,
        _machine: &mut Machine<'_>,
        function: &External,
        _args: &Args,
    ) -> Option<String> {
        shared::provider_asked(function)
    }

    fn call(&self, machine: &mut Machine<'_>, callee: Callee<'_>, args: &Args) -> Option<Val> {
        match callee {
            Callee::Function(function, external) => match &*external.package {
                BUILTINS => builtins::call(machine, function, external.path.first()?, args),
                PULUMI_SDK => sdk::call_core(machine, external, args),
                "os/exec" => Some(call_command(machine, function, args)),
                _ => sdk::call_package(machine, external, args)
                    .or_else(|| library::call(machine, function, external, args)),
            },
            Callee::Method(receiver, name) => methods::call(machine, receiver, name, args),
            Callee::Class(_) | Callee::Constructor(..) => None,
        }
    }

    fn declare(
        &self,
        machine: &mut Machine<'_>,
        constructor: &Val,
        args: &Args,
    ) -> Option<Declared> {
        constructors::declare(machine, constructor, args)
    }

    fn type_of_class(&self, class: &External) -> Option<TypeName> {
        shared::type_name(Platform::Go, class)
    }

    fn conform(&self, resource: &mut Resource) {
        spelling::translate_inputs(resource);
    }
}
