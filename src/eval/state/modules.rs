//! The modules that were loaded, each of which runs at most once.

use std::ops::Index;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ScopeId;
use crate::eval::val::Val;
use crate::ir::Module;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ModuleId(usize);

pub struct Instance {
    pub module: Arc<Module>,
    pub scope: ScopeId,
    /// For a module that exports by assigning to a field of this object.
    pub export_holder: Option<Val>,
}

#[derive(Default)]
pub struct Modules {
    instances: Vec<Instance>,
    has_started: Vec<bool>,
    /// `None` for a file that cannot be read.
    by_path: FxHashMap<PathBuf, Option<ModuleId>>,
    running: Option<ModuleId>,
}

impl Index<ModuleId> for Modules {
    type Output = Instance;

    fn index(&self, id: ModuleId) -> &Instance {
        &self.instances[id.0]
    }
}

impl Modules {
    pub fn was_tried(&self, path: &Path) -> bool {
        self.by_path.contains_key(path)
    }

    pub fn id_of(&self, path: &Path) -> Option<ModuleId> {
        self.by_path.get(path).copied().flatten()
    }

    pub fn add(&mut self, path: &Path, instance: Instance) -> ModuleId {
        let id = ModuleId(self.instances.len());
        self.instances.push(instance);
        self.has_started.push(false);
        self.by_path.insert(path.to_owned(), Some(id));
        id
    }

    /// For a file that gives no module.
    pub fn note_tried(&mut self, path: &Path) {
        self.by_path.entry(path.to_owned()).or_default();
    }

    /// Those that are loaded by now.
    pub fn ids(&self) -> impl Iterator<Item = ModuleId> + use<> {
        (0..self.instances.len()).map(ModuleId)
    }

    pub fn has_started(&self, id: ModuleId) -> bool {
        self.has_started[id.0]
    }

    /// False if it has been started before.
    pub fn start(&mut self, id: ModuleId) -> bool {
        !std::mem::replace(&mut self.has_started[id.0], true)
    }

    /// The module whose top level is being run.
    pub fn running(&self) -> Option<ModuleId> {
        self.running
    }

    /// Gives the one that was running before.
    pub fn set_running(&mut self, id: Option<ModuleId>) -> Option<ModuleId> {
        std::mem::replace(&mut self.running, id)
    }
}
