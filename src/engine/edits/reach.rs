//! Picks the units to plan: all that the paths name, or only those that an edit can reach.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::pairs::Earlier;
use crate::engine::layout::Layout;
use crate::engine::units::Unit;
use crate::engine::{Run, walk};
use crate::ir::Loader;
use crate::ir::project::{PROJECT_FILES, stack_name};
use crate::lang;
use crate::source::paths;

#[derive(Default)]
pub(super) struct Reach {
    /// They hold or import changed code or settings, in either version.
    pub by_code: BTreeSet<Unit>,
    /// Only evaluating them tells whether they use a file that changed.
    pub by_other_files: BTreeSet<Unit>,
    /// They import edited source, but use none of what the edit changes in it.
    pub spared: BTreeSet<Unit>,
    /// That source.
    pub followed: BTreeSet<PathBuf>,
    /// Project files and stack files that differ only in comments and layout.
    pub respelt: BTreeSet<PathBuf>,
}

pub(super) fn steers_project(path: &Path) -> bool {
    stack_name(path).is_some() || PROJECT_FILES.contains(&paths::file_name(path))
}

impl Run<'_> {
    /// The units of the current version that the paths name, lie in, or are imported by.
    pub(super) fn named_units(&self, layout: &Layout<'_>) -> BTreeSet<Unit> {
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
        let units = self.by_unit(self.loader, files).into_keys();
        let others = units.filter(|unit| !unit.is_module());
        others.chain(self.named_roots(layout)).collect()
    }

    pub(super) fn reach(&self, earlier: &Earlier<'_>) -> Reach {
        let changed = earlier.revision.changed.iter().cloned();
        let (asked, others): (Vec<_>, Vec<_>) =
            changed.partition(|path| self.is_asked_for_under_any_name(path, earlier));
        let mut reach = self.users_of(earlier, &asked);
        if !others.is_empty() {
            // A change to a file that was not asked for counts where it bears on one that was.
            let users = self.users_of(earlier, &others);
            if !users.by_code.is_empty() || !users.by_other_files.is_empty() {
                let named = self.named_units(&earlier.layout);
                reach.by_code.append(&mut (&users.by_code & &named));
                reach
                    .by_other_files
                    .append(&mut (&users.by_other_files & &named));
            }
        }
        let files = self.files_with_code(earlier, asked, others);
        let mut units = self.units_of(earlier, &files);
        if !self.session.compares_all {
            units = self.spare_unaffected(earlier, (&files, &units), &mut reach);
        }
        units.retain(|unit| !unit.is_module());
        reach.by_code.append(&mut units);
        reach
    }

    /// All but those that import one of the files.
    fn users_of(&self, earlier: &Earlier<'_>, changed: &[PathBuf]) -> Reach {
        let nearby = self.units_that_may_use(changed);
        let roots = self.roots_reached_by(&earlier.layout, changed, &nearby);
        let [by_code, mut by_other_files]: [BTreeSet<Unit>; 2] =
            [roots.by_code, roots.by_other_files].map(|units| {
                units
                    .into_iter()
                    .map(|unit| earlier.present_place(unit))
                    .collect()
            });
        let others = nearby.into_iter().chain(self.units_redirected_by(changed));
        by_other_files.extend(others.filter(|unit| !unit.is_module()));
        Reach {
            by_code,
            by_other_files,
            ..Reach::default()
        }
    }

    /// The settings of a package also steer the imports of those who use it from outside.
    fn units_redirected_by(&self, changed: &[PathBuf]) -> Vec<Unit> {
        let mut users = Vec::new();
        for settings in changed.iter().filter(|file| walk::steers_imports(file)) {
            let package = paths::parent(settings);
            if self.targets.scope_of(package) != Some(package) {
                let importers = self
                    .index
                    .with_importers(self.index.files_below(package), self.loader);
                users.extend(
                    importers
                        .into_iter()
                        .filter(|file| !file.starts_with(package) && self.is_looked_at(file)),
                );
            }
        }
        let units = self.by_unit(self.loader, users).into_keys();
        units
            .filter(|unit| unit.project_file(&*self.loader.files).is_some())
            .collect()
    }

    /// A hook names the file that was edited, and not the links that lead to it.
    fn is_asked_for_under_any_name(&self, path: &Path, earlier: &Earlier<'_>) -> bool {
        let leads_to_target = |loader: &Loader| {
            loader
                .files
                .follow_links(path)
                .is_some_and(|real| self.targets.contains(&real))
        };
        let is_in_named = |submodule: &PathBuf| {
            path.starts_with(submodule) && self.targets.files.contains(submodule)
        };
        self.targets.contains(path)
            || earlier.revision.submodules.iter().any(is_in_named)
            || leads_to_target(self.loader)
            || leads_to_target(earlier.loader)
    }

    /// The changed source and settings, and all that imports them.
    fn files_with_code(
        &self,
        earlier: &Earlier<'_>,
        asked: Vec<PathBuf>,
        others: Vec<PathBuf>,
    ) -> BTreeSet<PathBuf> {
        let mut files = self.importers_in_both(earlier, asked);
        for file in self.importers_in_both(earlier, others) {
            if self.targets.contains(&file)
                || (steers_project(&file) && self.is_in_named_unit(&file))
            {
                files.insert(file);
            }
        }
        files.retain(|file| {
            self.is_looked_at(file) && (lang::is_source(file) || steers_project(file))
        });
        files
    }

    pub(super) fn units_of(
        &self,
        earlier: &Earlier<'_>,
        files: &BTreeSet<PathBuf>,
    ) -> BTreeSet<Unit> {
        let mut units = BTreeSet::new();
        for (loader, is_present) in [(self.loader, true), (earlier.loader, false)] {
            let present = files.iter().filter(|file| loader.files.is_file(file));
            for (unit, files) in self.by_unit(loader, present.cloned()) {
                // Most code outside projects is an application's.
                if unit.project_file(&*loader.files).is_some()
                    || earlier.edited.contains_key(&unit)
                    || !self
                        .index
                        .declaring(files, self.targets, self.loader)
                        .is_empty()
                {
                    units.insert(if is_present {
                        unit
                    } else {
                        earlier.present_place(unit)
                    });
                }
            }
        }
        units
    }

    /// Only the earlier version can tell who imported a file that is gone.
    pub(super) fn importers_in_both(
        &self,
        earlier: &Earlier<'_>,
        mut files: Vec<PathBuf>,
    ) -> BTreeSet<PathBuf> {
        let is_gone = |file: &&PathBuf| lang::is_source(file) && !self.loader.files.is_file(file);
        let gone: Vec<PathBuf> = files.iter().filter(is_gone).cloned().collect();
        files.extend(self.index.former_importers(&gone, earlier.loader));
        self.index.with_importers(files, self.loader)
    }

    fn is_in_named_unit(&self, file: &Path) -> bool {
        let folder = paths::parent(file);
        let mut named = self.targets.folders.iter().chain(&self.targets.files);
        named.any(|path| path.starts_with(folder))
    }
}
