//! Which code can bear on the options, so that a check of them leaves the rest of a large program alone.
//!
//! Code that writes an option is marked, and the names that hold it become wanted. A file or an uncalled function is
//! evaluated only if it has a wanted word in it, and is marked in turn only if its own callers could add something.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sweep::{Definition, address};
use crate::eval::calls::Args;
use crate::eval::state::ModuleId;
use crate::eval::val::{Class, Closure, V, Val};
use crate::eval::{Goal, Machine};
use crate::ir::{DEFAULT_EXPORT, Expr, ExprKind, Function, Module, Name, Stmt};
use crate::model::{Answer, Kind, NoSchema, OptionName, Origin, Resource, Value};
use crate::path::Step;
use crate::source::{Range, SourceFile};

#[derive(Default)]
pub struct Demand {
    /// Importers that have no wanted word yet.
    waiting: Vec<PathBuf>,
    words: Vec<Name>,
    known_words: FxHashSet<Name>,
    /// By file: how many of the words it was searched for, and where they are.
    found: FxHashMap<Definition, (usize, BTreeSet<u32>)>,
    marks: FxHashMap<Definition, BTreeSet<u32>>,
    /// Side calls that outran their share once, and are not tried again.
    long_calls: FxHashSet<Definition>,
    /// Counts options that were written, and paths that a caller would supply.
    options_written: usize,
    paths_from_callers: usize,
}

/// What had been seen when the evaluation of an uncalled function began.
#[derive(Clone, Copy)]
pub struct Tally {
    resources: usize,
    options_written: usize,
    paths_from_callers: usize,
}

fn has_any(places: &BTreeSet<u32>, range: Range) -> bool {
    places
        .range(range.start..)
        .next()
        .is_some_and(|at| *at < range.end)
}

fn occurrences<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = u32> {
    let is_word_byte = |at: usize| {
        text.as_bytes()
            .get(at)
            .is_some_and(|b| b.is_ascii_alphanumeric() || *b == b'_')
    };
    let is_whole =
        move |at: &usize| !is_word_byte(at.wrapping_sub(1)) && !is_word_byte(at + word.len());
    memmem::find_iter(text.as_bytes(), word)
        .filter(is_whole)
        .map(|at| at as u32)
}

impl Demand {
    pub fn new(importers: &[PathBuf]) -> Self {
        Self {
            waiting: importers.to_vec(),
            ..Self::default()
        }
    }

    pub fn wait_for(&mut self, importer: PathBuf) {
        self.waiting.push(importer);
    }

    pub fn note_option_written(&mut self) {
        self.options_written += 1;
    }

    pub fn note_path_from_caller(&mut self) {
        self.paths_from_callers += 1;
    }

    pub fn is_long_call(&self, function: &Arc<Function>) -> bool {
        self.long_calls.contains(&address(function))
    }

    pub fn note_long_call(&mut self, function: &Arc<Function>) {
        self.long_calls.insert(address(function));
    }

    fn want(&mut self, word: &str) {
        if !word.is_empty() && self.known_words.insert(word.into()) {
            self.words.push(word.into());
        }
    }

    /// A default export goes by any name, so the importer is found by the name of the file.
    fn want_export(&mut self, name: &str, module: &Module) {
        self.want(if name == DEFAULT_EXPORT {
            module.language.import_word(&module.file.path)
        } else {
            name
        });
    }

    fn has_word(&mut self, file: &Arc<SourceFile>, range: Range) -> bool {
        let (searched, places) = self.found.entry(address(file)).or_default();
        places.extend(
            self.words[*searched..]
                .iter()
                .flat_map(|word| occurrences(&file.text, word)),
        );
        *searched = self.words.len();
        has_any(places, range)
    }

    fn is_marked(&self, module: &Module, range: Range) -> bool {
        module.mentions_in(range).next().is_some()
            || self
                .marks
                .get(&address(&module.file))
                .is_some_and(|marks| has_any(marks, range))
    }

    pub fn mark(&mut self, module: &Module, range: Range) {
        self.marks
            .entry(address(&module.file))
            .or_default()
            .insert(range.start);
    }

    pub fn is_relevant(&mut self, module: &Module, range: Range) -> bool {
        self.is_marked(module, range) || self.has_word(&module.file, range)
    }

    fn is_class_marked(&self, class: &std::rc::Rc<Class>) -> bool {
        class
            .lineage()
            .any(|class| self.is_marked(&class.module, class.definition.range))
    }

    /// Whether an import or an export gives a wanted name another one.
    fn is_renamed(&mut self, module: &Module, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Name(name) => self.known_words.contains(name),
            ExprKind::Import(_) | ExprKind::Require(_) => self.has_word(&module.file, value.range),
            ExprKind::Member(parts) => match parts[1].as_str() {
                Some(DEFAULT_EXPORT) => self.has_word(&module.file, parts[0].range),
                key => key.is_some_and(|key| self.known_words.contains(key)),
            },
            _ => false,
        }
    }
}

fn is_from_caller(value: &Value) -> bool {
    matches!(&value.kind, Kind::Unknown(unknown) if unknown.origin.is_from_caller())
}

/// Whether a verdict on one of its paths could change once the caller's arguments are known.
fn depends_on_caller(resource: &Resource) -> bool {
    let is_open = |steps: &[Step]| {
        let reached = resource.inputs.reach(steps);
        match resource.inputs.has(steps) {
            _ if steps.contains(&Step::Wildcard) && steps.len() > 1 => true,
            Answer::Yes => false,
            Answer::No => resource.options.imports == Answer::Maybe,
            Answer::Maybe => reached.len() > 1 || reached.iter().any(is_from_caller),
        }
    };
    let has_unknown_class = matches!(resource.type_info.schema, Err(NoSchema::UnfollowedClass(_)));
    let mut ignored = resource.options.entries(OptionName::IgnoreChanges);
    has_unknown_class || (resource.found().is_some() && ignored.any(|(_, path)| is_open(&path.0)))
}

/// Whether a side call that was given up holds the answer for one of its wildcards.
pub fn has_wildcard_over_unfinished_list(resource: &Resource) -> bool {
    let is_unfinished = |value: &Value| matches!(&value.kind, Kind::Unknown(unknown) if unknown.origin == Origin::OverBudget);
    resource
        .options
        .entries(OptionName::IgnoreChanges)
        .any(|(_, path)| {
            let mut wildcards = (1..path.0.len()).filter(|at| path.0[*at] == Step::Wildcard);
            wildcards.any(|at| {
                resource
                    .inputs
                    .reach(&path.0[..at])
                    .iter()
                    .any(is_unfinished)
            })
        })
}

/// Whether a call matters for its result alone.
pub fn is_side_call(machine: &mut Machine<'_>, closure: &Closure, args: &Args) -> bool {
    matches!(machine.request.goal, Goal::Options { .. })
        && machine
            .runtime_of(&closure.module)
            .semantics()
            .has_functions
        && !machine
            .demand
            .is_relevant(&closure.module, closure.function.range)
        && !args.vals().any(|val| machine.has_path_option(val))
}

pub fn tally(machine: &Machine<'_>) -> Tally {
    let Demand {
        options_written,
        paths_from_callers,
        ..
    } = machine.demand;
    Tally {
        resources: machine.registry.resources().len(),
        options_written,
        paths_from_callers,
    }
}

/// Whether the callers of a function that gave `result` could add to what is known of the options.
pub fn needs_callers(machine: &mut Machine<'_>, before: Tally, result: &Val) -> bool {
    let declared = &machine.registry.resources()[before.resources..];
    let mut with_paths = declared
        .iter()
        .filter(|resource| !resource.options.paths.is_empty())
        .peekable();
    let went_elsewhere =
        machine.demand.options_written > before.options_written && with_paths.peek().is_none();
    went_elsewhere
        || machine.demand.paths_from_callers > before.paths_from_callers
        || with_paths.any(depends_on_caller)
        || carries_options(machine, result)
}

pub(super) fn carries_options(machine: &mut Machine<'_>, val: &Val) -> bool {
    machine.contents(val).iter().any(|part| match &part.kind {
        V::Function(closure) => machine
            .demand
            .is_marked(&closure.module, closure.function.range),
        V::Class(class) => machine.demand.is_class_marked(class),
        V::Object(id) => {
            let cell = &machine.heap[*id];
            cell.fields
                .keys()
                .any(|key| OptionName::resembling(key).is_some())
                || (cell.resource.is_none()
                    && cell
                        .class
                        .iter()
                        .any(|class| machine.demand.is_class_marked(class)))
        }
        _ => false,
    })
}

fn want_names_of(machine: &mut Machine<'_>, id: ModuleId) {
    let module = Arc::clone(&machine.modules[id].module);

    if !machine
        .demand
        .is_relevant(&module, Range::new(0, module.file.text.len()))
    {
        return;
    }
    for statement in &module.body {
        if let Stmt::Lazy(name, value) = statement
            && machine.demand.is_renamed(&module, value)
        {
            machine.demand.want(name);
        }
    }
    for (name, val) in machine.scopes.ready_variables(machine.modules[id].scope) {
        if let V::Class(class) = &val.kind {
            for method in &class.definition.methods {
                if machine
                    .demand
                    .is_marked(&class.module, method.function.range)
                {
                    machine.demand.want(&method.name);
                }
            }
        }
        if !machine.demand.known_words.contains(&name) && carries_options(machine, &val) {
            want_variable(machine, &module, &name, &val);
        }
    }
    for (name, value) in &module.exports {
        if machine.demand.is_renamed(&module, value) {
            machine.demand.want_export(name, &module);
        }
    }
}

fn want_variable(machine: &mut Machine<'_>, module: &Module, name: &str, val: &Val) {
    let Some(names) = &machine.runtime_of(module).semantics().export_variables else {
        return machine.demand.want_export(name, module);
    };
    let is_whole_export = name == names.holder || name == names.value;
    machine.demand.want_export(
        if is_whole_export {
            DEFAULT_EXPORT
        } else {
            name
        },
        module,
    );
    if name == DEFAULT_EXPORT || name == names.holder {
        // Importers also take single names out of it.
        let exports = machine.field(val, names.value);
        for (key, _) in machine.written_fields(&exports) {
            machine.demand.want(&key);
        }
    }
}

/// Runs the importers that have a wanted word, until no more words are wanted. False if none was added.
pub fn meet(machine: &mut Machine<'_>) -> bool {
    let before = machine.demand.words.len();
    loop {
        let words = machine.demand.words.len();
        for id in machine.modules.ids() {
            machine.unmetered(|machine| want_names_of(machine, id));
        }
        let mut waiting = std::mem::take(&mut machine.demand.waiting);
        let count = waiting.len();
        waiting.retain(|path| {
            let file = machine.request.loader.source(path);
            let is_wanted = file.map_or(true, |file| {
                machine
                    .demand
                    .has_word(&file, Range::new(0, file.text.len()))
            });
            if is_wanted {
                machine.run_root(path);
            }
            !is_wanted
        });
        machine.demand.waiting = waiting;
        if (words, count) == (machine.demand.words.len(), machine.demand.waiting.len()) {
            return words > before;
        }
    }
}
