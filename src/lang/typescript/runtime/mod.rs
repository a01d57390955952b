//! What a TypeScript or JavaScript program means: its standard library, and the Node SDK.

mod files;
mod globals;
mod methods;
mod packages;
mod sdk;
mod text;

use super::TypeScript;
use crate::eval::files::{assets, call_reader};
use crate::eval::intrinsics::{maps, unstable};
use crate::eval::resources::Declared;
use crate::eval::sdk::{config, provider_of};
use crate::eval::{
    Args, Arithmetic, Callee, ExportVariables, External, Machine, Runtime, Semantics, Truthiness,
    V, Val,
};
use crate::ir::{DEFAULT_EXPORT, Name, Operator, PULUMI_SDK};
use crate::schema::{TypeName, package_of_unbound_name};
use crate::source::Span;

static SEMANTICS: Semantics = Semantics {
    truthiness: Truthiness::Loose,
    arithmetic: Arithmetic::JoinsText,
    equality: Operator::Equal,
    compares_by_content: false,
    length_members: &["length", "size"],
    has_functions: true,
    calls_construct: false,
    instances_share_statics: false,
    record_initialisers: &[],
    component_initialiser: Some("initialize"),
    export_variables: Some(ExportVariables {
        holder: "module",
        value: "exports",
    }),
    reexport_marks: &["* from", "*from", "import *"],
    sdk_spelling: None,
};

impl Runtime for TypeScript {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    /// In a pasted snippet or in SST, the name of a provider means the provider.
    fn global(&self, machine: &mut Machine<'_>, name: &Name, span: &Span) -> Val {
        if name.starts_with("__")
            && let Some(place) = files::own_place(machine, name, span)
        {
            return place;
        }
        let package = match &**name {
            "pulumi" | "$util" => Some(PULUMI_SDK),
            name => package_of_unbound_name(name),
        };
        match package {
            Some(package) => Val::package(package, span),
            None => Val::external("", [&**name], span),
        }
    }

    fn member(&self, holder: &Val, name: &str, _span: &Span) -> Option<Val> {
        (matches!(holder.kind, V::External(_)) && name == DEFAULT_EXPORT).then(|| holder.clone())
    }

    fn computed_member(
        &self,
        machine: &mut Machine<'_>,
        holder: &Val,
        name: &str,
        span: &Span,
    ) -> Option<Val> {
        match &holder.kind {
            V::External(external)
                if matches!(&external.path[..], [only] if &**only == "config")
                    && name != DEFAULT_EXPORT =>
            {
                Some(config::provider_setting(
                    machine,
                    &provider_of(&external.package)?,
                    name,
                    span,
                ))
            }
            V::External(external)
                if name == "sep" && external.package.trim_start_matches("node:") == "path" =>
            {
                Some(Val::string("/", span))
            }
            V::Unknown(_) if holder.span.text() == "import.meta" => {
                files::own_place(machine, name, span)
            }
            _ => None,
        }
    }

    fn dynamic_type(
        &self,
        machine: &mut Machine<'_>,
        _instance: &Val,
        args: &Args,
    ) -> [Option<Val>; 2] {
        [4, 5].map(|index| Some(machine.arg(args, index)))
    }

    fn lists_indices_first(&self) -> bool {
        true
    }

    fn identity_members(&self) -> [&'static [&'static str]; 2] {
        [&["__name"], &["__pulumiType"]]
    }

    fn call(&self, machine: &mut Machine<'_>, callee: Callee<'_>, args: &Args) -> Option<Val> {
        match callee {
            Callee::Function(function, external) | Callee::Constructor(function, external) => {
                let known = match &*external.package {
                    "" => globals::call(machine, &external.dotted(), args),
                    PULUMI_SDK => sdk::call(machine, &external.dotted(), args),
                    _ => packages::call(machine, function, external, args)
                        .or_else(|| sdk::call_static(machine, function, external, args)),
                };
                let known = known.or_else(|| {
                    let may_read = !globals::only_reads(external) && !external.package.is_empty();
                    may_read.then(|| call_reader(machine, function, args, !external.is_in_sdk()))?
                });
                if known.is_none() && (globals::only_reads(external) || external.is_in_sdk()) {
                    return Some(machine.call_unknown(function, args, false));
                }
                known
            }
            Callee::Class(class) => match (&*class.package, class.dotted().as_str()) {
                (PULUMI_SDK, "Config") => Some(sdk::new_config(machine, args)),
                (PULUMI_SDK, name) => {
                    let source = machine.arg(args, 0);
                    assets::new(machine, name.strip_prefix("asset.")?, &source, &args.span)
                }
                ("", "Set") => Some(globals::new_set(machine, args)),
                ("", "Array") => globals::call(machine, "Array", args),
                ("", "Map") => {
                    let pairs = machine.arg(args, 0);
                    Some(maps::new(machine, &pairs, &args.span))
                }
                ("", "Date") if args.entries.is_empty() => {
                    Some(unstable::clock(machine, "Date", &args.span))
                }
                ("" | "url" | "node:url", "URL") => files::new_url(machine, args),
                _ => None,
            },
            Callee::Method(receiver, name) => methods::call(machine, receiver, name, args),
        }
    }

    fn declare(
        &self,
        machine: &mut Machine<'_>,
        constructor: &Val,
        args: &Args,
    ) -> Option<Declared> {
        sdk::declare(machine, constructor, args)
    }

    fn type_of_class(&self, class: &External) -> Option<TypeName> {
        if class.package.is_empty() {
            return None;
        }
        Some(TypeName::Node {
            package: class.package.to_string(),
            class: class.steps(),
        })
    }
}
