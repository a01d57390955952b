//! Finds the units that have changed their folder, so that they are not taken for one gone and one new.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::engine::Revision;
use crate::engine::Run;
use crate::engine::layout::Layout;
use crate::engine::project::Project;
use crate::engine::units::{FilesByUnit, Unit};
use crate::ir::Loader;
use crate::ir::project::PROJECT_FILES;
use crate::lang;
use crate::source::paths;

/// Where a unit was, and where it is.
pub(super) type Moves = Vec<(Unit, Unit)>;

/// What a unit that only one version has is known by.
struct Traits {
    unit: Unit,
    /// A project's name, or a root's backend.
    identity: Option<String>,
    /// The names of a project's stacks, or else the text of each file.
    parts: BTreeSet<String>,
}

impl Traits {
    fn of_project(unit: Unit, loader: &Loader) -> Self {
        let project = Project::read(unit, loader);
        Self {
            identity: project.name().map(str::to_owned),
            parts: project.stack_names(loader),
            unit: project.unit,
        }
    }

    fn of_files(unit: &Unit, files: &BTreeSet<PathBuf>, loader: &Loader) -> Self {
        let sources = files.iter().filter_map(|file| loader.source(file).ok());
        let parts: BTreeSet<String> = sources.map(|file| file.text.clone()).collect();
        Self {
            unit: unit.clone(),
            identity: parts.iter().find_map(|text| lang::roots::backend_in(text)),
            parts,
        }
    }

    /// For two of the same identity. `None` if they cannot be one unit.
    fn likeness(&self, other: &Self, needs_identity: bool) -> Option<(usize, bool)> {
        let shared = self.parts.intersection(&other.parts).count();
        let has_folder_name = self.unit.root.file_name() == other.unit.root.file_name();
        let is_alike = has_folder_name || 2 * shared > self.parts.len().max(other.parts.len());
        let may_be_one = self.unit.tool == other.unit.tool
            && (self.identity.is_some() || (is_alike && !needs_identity));
        may_be_one.then_some((shared, has_folder_name))
    }
}

fn pair_up(gone: Vec<Traits>, added: Vec<Traits>, needs_identity: bool) -> Moves {
    let mut by_identity: BTreeMap<Option<String>, Vec<Traits>> = BTreeMap::new();
    for old in gone {
        by_identity
            .entry(old.identity.clone())
            .or_default()
            .push(old);
    }
    let mut moves = Moves::new();
    for new in added {
        let Some(gone) = by_identity.get_mut(&new.identity) else {
            continue;
        };
        let candidates = gone.iter().enumerate();
        let best = candidates
            .filter_map(|(nth, old)| Some((old.likeness(&new, needs_identity)?, nth)))
            .max();
        if let Some((_, nth)) = best {
            moves.push((gone.remove(nth).unit, new.unit));
        }
    }
    moves
}

impl Run<'_> {
    /// `edited` holds the changed files of the earlier version.
    pub(super) fn moves(
        &self,
        revision: &Revision,
        earlier: &Loader,
        edited: &FilesByUnit,
        layout: &Layout<'_>,
    ) -> Moves {
        let mut moves = self.moved_projects(revision, earlier);
        let has_no_file = |unit: &Unit| {
            if unit.is_module() {
                return layout.is_root(&unit.root);
            }
            [earlier, self.loader]
                .iter()
                .all(|loader| unit.project_file(&*loader.files).is_none())
        };
        let mut gone = Vec::new();
        for (unit, files) in edited {
            if !files.iter().any(|file| self.loader.files.is_file(file))
                && has_no_file(unit)
                && self.whole_unit(unit).is_empty()
            {
                gone.push(Traits::of_files(unit, files, earlier));
            }
        }
        if gone.is_empty() {
            return moves;
        }
        let is_new = |file: &PathBuf| !earlier.files.is_file(file);
        let new_files = revision
            .changed
            .iter()
            .filter(|file| lang::is_source(file) && is_new(file));
        let mut added = Vec::new();
        for unit in self.by_unit(self.loader, new_files.cloned()).keys() {
            let files = self.whole_unit(unit);
            if has_no_file(unit)
                && !files.is_empty()
                && files.iter().all(is_new)
                && !edited.contains_key(unit)
            {
                added.push(Traits::of_files(unit, &files, self.loader));
            }
        }
        moves.extend(pair_up(gone, added, false));
        moves
    }

    fn moved_projects(&self, revision: &Revision, earlier: &Loader) -> Moves {
        let mut units = BTreeSet::new();
        for path in &revision.changed {
            if PROJECT_FILES.contains(&paths::file_name(path)) {
                units.insert(Unit::of_project_file(path));
            }
        }
        let (mut gone, mut added) = (Vec::new(), Vec::new());
        let mut taken_over = Vec::new();
        for unit in units {
            let was_there = unit.project_file(&*earlier.files).is_some();
            match (was_there, unit.project_file(&*self.loader.files).is_some()) {
                (true, false) => gone.push(Traits::of_project(unit, earlier)),
                (false, true) => added.push(Traits::of_project(unit, self.loader)),
                (true, true) => {
                    let [old, new] = [earlier, self.loader]
                        .map(|loader| Traits::of_project(unit.clone(), loader));
                    if old.identity != new.identity {
                        taken_over.push((old, new));
                    }
                }
                (false, false) => {}
            }
        }
        // A folder may pass from one project to another, if the first went somewhere and the second came from somewhere.
        let was_somewhere =
            |new: &Traits, gone: &[Traits]| gone.iter().any(|old| old.identity == new.identity);
        for (old, new) in taken_over {
            if was_somewhere(&new, &gone) && was_somewhere(&old, &added) {
                gone.push(old);
                added.push(new);
            }
        }
        pair_up(gone, added, true)
    }
}
