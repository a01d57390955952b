//! What the evaluator knows of standard libraries and of Pulumi's SDK.

mod arrays;
mod config;
mod javascript;
mod pulumi;
mod pulumi_python;
mod python;
mod removal;
mod strings;
mod terraform;
mod terraform_types;

pub use self::pulumi_python::engine_name;
pub(super) use self::terraform_types::terraform_arithmetic;
use super::Machine;
use super::calls::Args;
use super::val::{External, V, Val};
use crate::ir::Name;
use crate::lang::{hcl, python::BUILTINS};
use crate::schema::package_of_unbound_name;
use crate::source::Span;

pub const PULUMI: &str = "@pulumi/pulumi";

impl Machine<'_> {
    /// A name that nothing declares. In a pasted snippet or in SST, that of a provider means the provider.
    pub(super) fn global(&mut self, name: &Name, span: &Span) -> Val {
        let package = package_of_unbound_name(name)
            .or(matches!(&**name, "pulumi" | "$util").then_some(PULUMI));
        if !self.is_python() {
            return package.map_or_else(
                || Val::external("", [&**name], span),
                |package| Val::external(package, [""; 0], span),
            );
        }
        self.starred_import(name, span)
            .unwrap_or_else(|| match package {
                Some(PULUMI) => Val::external(PULUMI, [""; 0], span),
                Some(package) => Val::external(
                    &package.replace(['/', '-'], "_").replace('@', ""),
                    [""; 0],
                    span,
                ),
                None => Val::external(BUILTINS, [&**name], span),
            })
    }

    pub(super) fn call_external(
        &mut self,
        function: &Val,
        external: &External,
        args: &Args,
    ) -> Val {
        let name = external.dotted();
        let known = match &*external.package {
            "" => self.javascript_function(&name, args),
            hcl::BUILTINS => self.terraform_function(&name, args),
            BUILTINS => self.python_function(&name, args),
            package @ ("copy" | "dataclasses" | "json" | "typing") if self.is_python() => {
                self.python_function(&format!("{package}.{name}"), args)
            }
            PULUMI if self.is_python() => self
                .python_pulumi_function(&name, args)
                .or_else(|| self.python_class(function, external, args)),
            _ if self.is_python() => self.python_class(function, external, args),
            PULUMI => self.pulumi_function(&name, args),
            _ => self.class_function(function, external, args),
        };
        known.unwrap_or_else(|| {
            let only_reads = external
                .package
                .trim_start_matches('@')
                .starts_with("pulumi")
                || [hcl::BUILTINS, BUILTINS, "json", "logging", "os"].contains(&&*external.package)
                || javascript::only_reads(external);
            self.call_unknown(function, args, !only_reads)
        })
    }

    /// `isInstance` of a provider's class.
    fn class_function(&mut self, function: &Val, external: &External, args: &Args) -> Option<Val> {
        let (_, class) = external
            .path
            .split_last()
            .filter(|(last, _)| &***last == "isInstance")?;
        let val = self.arg(args, 0);
        Some(
            self.is_instance(
                &val,
                &Val::external(&external.package, class.iter().cloned(), &function.span),
            )
            .to_val(&args.span),
        )
    }

    pub(super) fn construct_from_library(&mut self, constructor: &Val, args: &Args) -> Option<Val> {
        let V::External(external) = &constructor.kind else {
            return None;
        };
        match (&*external.package, external.dotted().as_str()) {
            (PULUMI, "Config") => Some(self.new_config(args)),
            ("", "Set") => Some(self.new_set(args)),
            _ => None,
        }
    }

    /// `None` when the receiver may have a method of its own by that name.
    pub(super) fn library_method(
        &mut self,
        receiver: &Val,
        name: &str,
        args: &Args,
    ) -> Option<Val> {
        if self.is_python() {
            // The methods of Python's own types are tried for each alternative, unless they are those of any list.
            let is_shared = matches!(name, "flatMap" | "apply" | "includes" | "slice" | "at");
            if matches!(receiver.kind, V::Choice(_)) && !is_shared {
                return None;
            }
            if let Some(result) = self.python_method(receiver, name, args) {
                return Some(result);
            }
        }
        match &receiver.kind {
            V::Config(namespace) => return self.config_method(namespace.as_deref(), name, args),
            V::Function(_) => return self.function_method(receiver, name, args),
            V::Scalar(_) | V::Text(_) if !matches!(name, "apply" | "then") => {
                return Some(self.string_method(receiver, name, args));
            }
            _ => {}
        }
        if receiver.is_opaque() && matches!(name, "test" | "exec" | "includes" | "has" | "indexOf")
        {
            args.vals().for_each(|val| self.note_tested(val));
        }
        let takes_function = matches!(
            args.vals().next(),
            Some(Val {
                kind: V::Function(_),
                ..
            })
        );
        let leaves = self.leaves(receiver);
        if matches!(name, "apply" | "then")
            && takes_function
            && !leaves
                .iter()
                .any(|(_, leaf)| self.has_own_method(leaf, name))
        {
            return Some(self.apply_callback(receiver, args));
        }
        let may_be_list = |leaf: &Val| match &leaf.kind {
            V::List(_)
            | V::Missing
            | V::Undefined
            | V::Null
            | V::Unknown(_)
            | V::Reference(_)
            | V::Secret(_) => true,
            V::External(external) => {
                takes_function && !external.path.is_empty() && !javascript::only_reads(external)
            }
            _ => false,
        };
        let is_list = leaves.iter().all(|(_, leaf)| may_be_list(leaf))
            && !leaves.iter().all(|(_, leaf)| leaf.is_nullish());
        let has_nullish = leaves.iter().any(|(_, leaf)| leaf.is_nullish());
        if is_list && !has_nullish {
            self.array_method(receiver, name, args)
        } else {
            None
        }
    }

    pub(super) fn has_own_method(&self, val: &Val, name: &str) -> bool {
        match &val.kind {
            V::Object(id) => {
                let cell = &self.heap[*id];
                let mut methods = cell
                    .class
                    .iter()
                    .flat_map(|class| class.lineage())
                    .flat_map(|class| &class.definition.methods);
                cell.fields.contains_key(name) || methods.any(|method| *method.name == *name)
            }
            V::Class(_) | V::Function(_) => true,
            _ => false,
        }
    }

    /// An output or a promise stands for its own value, so its callback is called with it.
    fn apply_callback(&mut self, receiver: &Val, args: &Args) -> Val {
        let callback = self.arg(args, 0);
        let result = self.call_with(&callback, [receiver.clone()], &args.callee_span);
        let is_secret = self
            .contents(receiver)
            .iter()
            .any(|part| matches!(part.kind, V::Secret(_)));
        if is_secret {
            self.secret(&result)
        } else {
            result
        }
    }
}
