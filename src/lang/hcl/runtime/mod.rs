//! What a Terraform module means: its scope, its functions and its conversions.

mod blocks;
mod calls;
mod data;
mod flavour;
mod folder;
mod foundations;
mod functions;
mod given;
mod graph;
mod here;
mod imports;
mod installed;
mod instances;
mod links;
mod members;
mod meta;
mod module;
mod named_files;
mod providers;
mod sets;
mod spelling;
mod syntax;
mod terragrunt;
mod tree;
mod types;
mod unknowns;
mod values;
mod variables;
mod workspaces;

use std::path::Path;

use self::folder::Folder;
use self::here::Here;
use super::{Hcl, SYNTAX};
use crate::eval::files::names;
use crate::eval::{Args, Arithmetic, Callee, Machine, Runtime, Semantics, Truthiness, V, Val};
use crate::ir::{Declaration, Name, Operator};
use crate::model::Resource;
use crate::schema::TypeName;
use crate::source::Span;

static SEMANTICS: Semantics = Semantics {
    truthiness: Truthiness::Converted,
    arithmetic: Arithmetic::Exact,
    equality: Operator::LooseEqual,
    compares_by_content: true,
    length_members: &[],
    has_functions: false,
    calls_construct: false,
    instances_share_statics: false,
    record_initialisers: &[],
    component_initialiser: None,
    export_variables: None,
    reexport_marks: &[],
    sdk_spelling: None,
};

impl Runtime for Hcl {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    fn run(&self, machine: &mut Machine<'_>, file: &Path) {
        module::run(machine, file);
    }

    fn global(&self, machine: &mut Machine<'_>, name: &Name, span: &Span) -> Val {
        let is_root = machine.request.deployment.is_none_or(|own| !own.is_library);
        let Some(here) = Here::of(machine) else {
            return Val::external("", [&**name], span);
        };
        match &**name {
            "path.module" => {
                let way = here.tree().way_to(here.node(), &machine.working_folder);
                Val::string(way, span)
            }
            "terraform.workspace" | "tofu.workspace" => workspaces::current(machine, &here, span),
            "path.root" if is_root => Val::string(".", span),
            "path.cwd" if is_root => names::working_folder(machine, span),
            _ => Val::external("", [&**name], span),
        }
    }

    /// A list or a string has no named member, which `try` and `lookup` can tell.
    fn member(&self, holder: &Val, name: &str, span: &Span) -> Option<Val> {
        let is_missing =
            matches!(holder.kind, V::List(_) | V::Scalar(_)) && name.parse::<usize>().is_err();
        is_missing.then(|| Val::undefined(span))
    }

    fn call(&self, machine: &mut Machine<'_>, callee: Callee<'_>, args: &Args) -> Option<Val> {
        let Callee::Function(function, external) = callee else {
            return None;
        };
        let name = external.path.first()?;
        let known = match &*external.package {
            SYNTAX => syntax::call(machine, name, args),
            _ => terragrunt::call(machine, name, args)
                .or_else(|| Some(functions::call(machine, name, args))),
        };
        // No function changes its arguments.
        Some(known.unwrap_or_else(|| machine.call_unknown(function, args, false)))
    }

    fn type_of_declaration(
        &self,
        machine: &Machine<'_>,
        declaration: &Declaration,
    ) -> (TypeName, Option<String>) {
        let Some(here) = Here::of(machine) else {
            return Folder::default().type_of(declaration);
        };
        let (name, _) = here.folder().type_of(declaration);
        // One version of a provider serves a root and all its modules.
        let mut constraints = Vec::new();
        for node in here.tree().ancestors(here.node()) {
            constraints.extend(here.tree().0[node].folder.type_of(declaration).1);
        }
        (
            name,
            (!constraints.is_empty()).then(|| constraints.join(", ")),
        )
    }

    fn conform(&self, resource: &mut Resource) {
        spelling::conform(resource);
    }

    /// Only a resource with no instance is left to the sweep.
    fn finish(&self, resource: &mut Resource) {
        resource.is_double |= resource.is_speculative;
    }
}
