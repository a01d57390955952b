//! Picks the units to plan: all that the paths name, or only those that an edit can reach.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::pairs::Earlier;
use crate::engine::Run;
use crate::engine::units::Unit;
use crate::ir::project::{PROJECT_FILES, stack_name};
use crate::source::paths;

pub(super) fn steers_project(path: &Path) -> bool {
    stack_name(path).is_some() || PROJECT_FILES.contains(&paths::file_name(path))
}

impl Run<'_> {
    /// The units of the current version that the paths name, lie in, or are imported by.
    pub(super) fn named_units(&self) -> BTreeSet<Unit> {
        let named = self.index.named(self.targets);
        let asked = named.into_iter().filter(|file| self.targets.contains(file));
        let mut files: BTreeSet<PathBuf> = asked.map(Path::to_owned).collect();
        if !self.targets.is_whole() {
            files = self.index.with_importers(files, self.loader);
            files.retain(|file| !self.targets.settings.excludes(file));
        }
        let settings: Vec<PathBuf> = files
            .iter()
            .filter(|file| steers_project(file))
            .cloned()
            .collect();
        files = self.index.declaring(files, self.targets, self.loader);
        files.extend(settings);
        self.by_unit(self.loader, files).into_keys().collect()
    }

    /// The units of either version that hold a changed file, or import one.
    pub(super) fn reached_units(&self, earlier: &Earlier<'_>) -> BTreeSet<Unit> {
        let changed = earlier.revision.changed.iter().cloned();
        let (asked, others): (Vec<_>, Vec<_>) =
            changed.partition(|path| self.targets.contains(path));
        let mut files = self.index.with_importers(asked, self.loader);
        for file in self.index.with_importers(others, self.loader) {
            if self.targets.contains(&file)
                || (steers_project(&file) && self.is_in_named_unit(&file))
            {
                files.insert(file);
            }
        }
        files.retain(|file| {
            self.is_looked_at(file) && (crate::lang::is_source(file) || steers_project(file))
        });
        let mut units = BTreeSet::new();
        for loader in [self.loader, earlier.loader] {
            let present = files.iter().filter(|file| loader.files.is_file(file));
            for unit in self.by_unit(loader, present.cloned()).into_keys() {
                units.insert(earlier.present_place(unit));
            }
        }
        units
    }

    fn is_in_named_unit(&self, file: &Path) -> bool {
        let folder = paths::parent(file);
        let mut named = self.targets.folders.iter().chain(&self.targets.files);
        named.any(|path| path.starts_with(folder))
    }
}
