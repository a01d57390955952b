//! What a Terraform module means: its scope, its functions and its conversions.

mod blocks;
mod data;
mod flavour;
mod folder;
mod foundations;
mod functions;
mod given;
mod instances;
mod links;
mod members;
mod meta;
mod module;
mod named_files;
mod sets;
mod spelling;
mod syntax;
mod types;
mod unknowns;
mod variables;

use std::path::Path;

use self::folder::Folder;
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
        let is_root = !machine.request.is_called_module;
        match &**name {
            "path.module" => Val::string(".", span),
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
            _ => Some(functions::call(machine, name, args)),
        };
        // No function changes its arguments.
        Some(known.unwrap_or_else(|| machine.call_unknown(function, args, false)))
    }

    fn type_of_declaration(
        &self,
        machine: &Machine<'_>,
        declaration: &Declaration,
    ) -> (TypeName, Option<String>) {
        machine
            .context::<Folder>()
            .unwrap_or_default()
            .type_of(declaration)
    }

    fn conform(&self, resource: &mut Resource) {
        spelling::conform(resource);
    }

    /// Only a resource with no instance is left to the sweep.
    fn finish(&self, resource: &mut Resource) {
        resource.is_double |= resource.is_speculative;
    }
}
