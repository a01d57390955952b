//! What a root's variables are given from outside its configuration.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::folder::facts_of;
use crate::eval::{Machine, V, Val};
use crate::ir::Module;
use crate::lang::hcl::roots::{is_automatic, read_variable_file};
use crate::model::Symbol;
use crate::source::paths;

#[derive(Default)]
pub struct Values {
    /// The strongest file that sets each name, and the position there.
    from_files: FxHashMap<String, (Arc<Module>, usize)>,
    /// Terragrunt's, which any file beats.
    pub inputs: Option<Val>,
    /// Stands for something that may set any variable, and is not followed.
    pub unread: Option<Symbol>,
}

/// The files that are loaded from a root without being named, weakest first.
pub fn automatic_files(machine: &Machine<'_>, folders: &[&Path]) -> Vec<PathBuf> {
    let listed = folders
        .iter()
        .flat_map(|folder| machine.request.loader.files.list(folder));
    let mut files: Vec<PathBuf> = listed.filter(|file| is_automatic(file)).collect();
    files.sort_by_cached_key(|file| {
        let name = paths::file_name(file);
        (name.contains(".auto.tfvars"), name.to_owned())
    });
    files
}

impl Values {
    /// Each beats those before it.
    pub fn add_files(&mut self, machine: &mut Machine<'_>, files: &[PathBuf]) {
        for file in files {
            machine.registry.note_file(file);
            let module = &match read_variable_file(machine.request.loader, file) {
                Ok(module) => module,
                Err(problem) => {
                    machine.registry.note_problem(problem);
                    self.unread = Some(Symbol::of((self.unread, "broken")));
                    continue;
                }
            };
            machine.grant_for(module.file.text.len());
            for problem in &module.problems {
                machine.registry.note_problem(problem.clone());
            }
            let values = facts_of(module).map_or(&[][..], |facts| &facts.values);
            for (position, (name, _)) in values.iter().enumerate() {
                self.from_files
                    .insert(name.clone(), (Arc::clone(module), position));
            }
        }
    }

    pub fn get(&self, machine: &mut Machine<'_>, name: &str) -> Option<Val> {
        if let Some((module, position)) = self.from_files.get(name) {
            let (_, value) = facts_of(module)?.values.get(*position)?;
            let blank = machine.open_shared_scope(Rc::new(()));
            return Some(machine.in_frame(module, blank, |machine| machine.eval(value)));
        }
        let input = machine.field(self.inputs.as_ref()?, name);
        // Terragrunt passes no null on.
        Some(machine.each(&input, &mut |_, leaf| match leaf.kind {
            V::Null => Val::undefined(&leaf.span),
            _ => leaf.clone(),
        }))
    }

    /// Whether it is not known if Terragrunt sets it.
    pub fn may_be_input(&self, machine: &Machine<'_>, name: &str) -> bool {
        let Some(Val {
            kind: V::Object(id),
            ..
        }) = &self.inputs
        else {
            return false;
        };
        let inputs = &machine.heap[*id];
        inputs.rest.is_some()
            && !inputs.fields.contains_key(name)
            && !self.from_files.contains_key(name)
    }
}
