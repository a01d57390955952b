//! What a program of classes means, whatever its syntax.

mod builtins;
mod dispatch;
mod hierarchy;
mod inputs;
mod lists;
mod literals;
mod maps;
mod names;
mod overloads;
pub mod sdk;
mod texts;

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

pub use self::builtins::{REFLECTED, hidden, reflected};
pub use self::lists::{ListOperation, items, perform as on_list};
pub use self::literals::{ADD, FILL_MEMBER, SET_ENTRY, SET_MEMBER, decode};
pub use self::maps::{MapOperation, is_map, new_unordered, perform as on_map};
pub use self::names::MAX_PARTS;
pub use self::texts::{TextOperation, as_text, new_builder};
use super::facts::{self, Lookup, Main};
use super::{BUILTINS, ClassBased, TOP_LEVEL};
use crate::eval::resources::Declared;
use crate::eval::{
    Args, Arithmetic, Callee, Class, External, Machine, Runtime, Semantics, Spelling, Truthiness,
    V, Val, files,
};
use crate::ir::{Frontend, Name, Operator, Reach};
use crate::lang::typed::companions::export;
use crate::lang::typed::{sdk as shared, spelling};
use crate::model::Resource;
use crate::schema::TypeName;
use crate::source::Span;

static SEMANTICS: Semantics = Semantics {
    truthiness: Truthiness::Loose,
    arithmetic: Arithmetic::JoinsText,
    equality: Operator::LooseEqual,
    compares_by_content: true,
    length_members: &["length", "Length", "Count"],
    has_functions: true,
    calls_construct: false,
    instances_share_statics: false,
    record_initialisers: &[],
    component_initialiser: None,
    export_variables: None,
    reexport_marks: &[],
    sdk_spelling: Some(Spelling {
        option: engine_name,
        input: spelling::SPELLING.input,
    }),
};

fn engine_name(name: &str) -> Name {
    match &*spelling::engine_name(name) {
        "resourceTransformations" => "transformations".into(),
        "resourceTransforms" => "transforms".into(),
        other => other.into(),
    }
}

impl ClassBased {
    /// Every file counts, so that one which cannot be read is reported whether or not it is used.
    fn run_program(&self, machine: &mut Machine<'_>, module: &Val, main: &Main) {
        let (span, path) = (&module.span, module.span.path());
        if let Some(assembly) = machine.request.loader.assembly(self.language(), path) {
            for manifest in &assembly.manifests {
                machine.registry.note_file(manifest);
            }
            for file in &assembly.files {
                names::load(machine, file);
            }
        }
        let args = Args::of([machine.list_of([], span)], span);
        match main {
            Main::TopLevel => drop(
                export(machine, module, &TOP_LEVEL.into(), span)
                    .map(|function| machine.call(&function, None, &args)),
            ),
            Main::Method { holder, name } => {
                let class = names::find(machine, self.0, Lookup::Exact, "", holder, span);
                dispatch::call_main(machine, &class, name, &args);
            }
        }
    }
}

impl Runtime for ClassBased {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    fn run(&self, machine: &mut Machine<'_>, file: &Path) {
        let Some(id) = machine.load(file) else { return };
        let own = Arc::clone(&machine.modules[id].module);
        let (span, Some(facts)) = (own.file.start(), facts::of_module(&own)) else {
            return;
        };
        machine.run_file(file);
        machine.on_behalf_of(&own, |machine| {
            machine.with_own_budget(&span, |machine| match &facts.main {
                Some(main) if machine.request.starts_at_entry => {
                    self.run_program(machine, &Val::new(V::Module(id), &span), main)
                }
                _ => {
                    names::note_unfollowed(machine, &own);
                    let mut declared: Vec<&String> = facts.declared.keys().collect();
                    declared.sort();
                    for qualified in declared {
                        names::find(machine, self.0, Lookup::Exact, "", qualified, &span);
                    }
                }
            });
        });
    }

    fn import(&self, machine: &mut Machine<'_>, specifier: &str, span: &Span) -> Val {
        match Lookup::parse(specifier) {
            Some((lookup, scope, name)) => names::find(machine, self.0, lookup, scope, name, span),
            None => Val::undefined(span),
        }
    }

    fn computed_member(
        &self,
        machine: &mut Machine<'_>,
        holder: &Val,
        name: &str,
        span: &Span,
    ) -> Option<Val> {
        if let V::External(external) = &holder.kind
            && let Some(member) = names::member_of_namespace(machine, self.0, external, name, span)
        {
            return Some(member);
        }
        dispatch::member(machine, holder, name, span)
            .or_else(|| self.0.member(machine, holder, name, span))
            .or_else(|| sdk::member(machine, self.0, holder, name, span))
            .or_else(|| literals::missing_member(machine, holder, name, span))
    }

    fn operate(
        &self,
        machine: &mut Machine<'_>,
        sides: [&Val; 2],
        operator: Operator,
        span: &Span,
    ) -> Option<Val> {
        texts::operate(machine, self.0, sides, operator, span)
    }

    fn finish_class(&self, machine: &mut Machine<'_>, class: &Rc<Class>) {
        if facts::of_class(class).is_some_and(|facts| facts.is_enum) {
            machine.define_enum(class, &|_, _, name| name.clone());
        }
    }

    fn identity_members(&self) -> [&'static [&'static str]; 2] {
        [&[sdk::LOGICAL_NAME], &[sdk::TYPE]]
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
            Callee::Function(_, external) if &*external.package == BUILTINS => {
                builtins::call(machine, self.0, external.path.first()?, args)
            }
            Callee::Function(function, external) | Callee::Constructor(function, external)
                if starts_process(external) =>
            {
                Some(files::reach::call_command(machine, function, args))
            }
            Callee::Function(function, external) => {
                self.0.call_function(machine, external, args).or_else(|| {
                    let may_change_arguments = !external.is_in_sdk()
                        && self.reach_of(&external.package, &external.path) != Reach::Log;
                    files::call_reader(machine, function, args, may_change_arguments)
                })
            }
            Callee::Method(receiver, name) => {
                dispatch::call_method(machine, self.0, receiver, name, args)
            }
            Callee::Class(class) => self
                .0
                .construct(machine, class, args)
                .or_else(|| sdk::construct(machine, class, args)),
            Callee::Constructor(..) => None,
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
        shared::type_name(self.0.habits().platform, class)
    }

    fn conform(&self, resource: &mut Resource) {
        inputs::conform(resource, self.0);
    }
}

fn starts_process(external: &External) -> bool {
    const CLASSES: [&str; 4] = [
        "Process",
        "ProcessBuilder",
        "ProcessStartInfo",
        "getRuntime",
    ];
    let mut steps = external.path.iter().chain([&external.package]);
    !external.is_in_sdk() && steps.any(|step| CLASSES.contains(&&**step))
}
