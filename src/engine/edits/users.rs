//! Finds, without evaluating them, the units that may use a changed file in another way than by importing it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use aho_corasick::AhoCorasick;
use rayon::prelude::*;

use super::unaccounted::{is_import_or_comment, is_of_package, may_be_input};
use crate::catalog::{is_manifest, requirements_of};
use crate::engine::units::Unit;
use crate::engine::{Run, walk};
use crate::ir::Target;
use crate::lang::{self, Reads, unread};
use crate::source::paths;

impl Run<'_> {
    pub(super) fn units_that_may_use(&self, changed: &[PathBuf]) -> BTreeSet<Unit> {
        let mut changed: Vec<&Path> = changed.iter().map(PathBuf::as_path).collect();
        changed.retain(|path| !self.targets.settings.excludes(path) || !lang::is_source(path));
        if changed.is_empty() {
            return BTreeSet::new();
        }
        let mut units = self.units_around(&changed);
        units.append(&mut self.units_reading_outside(&changed));
        units.append(&mut self.units_including(&changed));
        units.append(&mut self.units_naming_package_of(&changed));
        let mut others = self.computed_importers(&changed);
        others.append(&mut self.files_naming(&changed));
        let is_project = |unit: &Unit| unit.project_file(&*self.loader.files).is_some();
        units.extend(self.units_importing(others).into_iter().filter(is_project));
        units.retain(|unit| !self.targets.settings.excludes(&unit.root));
        units
    }

    /// A unit may read any file below it, and takes its packages from the manifests above it.
    fn units_around(&self, changed: &[&Path]) -> BTreeSet<Unit> {
        let (mut above_data, mut above_prose) = (BTreeSet::new(), BTreeSet::new());
        let mut with_manifest = BTreeSet::new();
        for path in changed {
            if unread::may_be_code(path) {
                above_data.extend(path.ancestors());
            } else {
                above_prose.extend(path.ancestors());
            }
            if is_manifest(path) || walk::steers_imports(path) {
                with_manifest.insert(paths::parent(path));
            }
        }
        let mut reading_prose = BTreeSet::new();
        if !above_prose.is_empty() {
            for (file, _) in self.index.readers().filter(|(_, reads)| reads.prose) {
                reading_prose.extend(file.ancestors());
            }
        }
        let is_near = |root: &Path| {
            above_data.contains(root)
                || (above_prose.contains(root) && reading_prose.contains(root))
                || root.ancestors().any(|above| with_manifest.contains(above))
        };
        let projects = self.index.project_files().map(Unit::of_project_file);
        let modules = self.index.module_folders().map(Unit::of_module);
        let mut units: BTreeSet<Unit> = projects
            .chain(modules)
            .filter(|unit| is_near(&unit.root))
            .collect();

        // A program without a project file, and one that imports a package whose manifest changed.
        let mut files = Vec::new();
        if changed
            .iter()
            .any(|path| !lang::is_source(path) && unread::may_be_code(path))
        {
            files.extend(self.index.declaring_files().map(Path::to_owned));
        }
        for (unit, files) in self.by_unit(self.loader, files) {
            if !is_near(&unit.root) || units.contains(&unit) {
                continue;
            }
            if with_manifest.contains(&*unit.root) {
                units.extend(self.units_importing(files));
            }
            units.insert(unit);
        }
        units
    }

    /// A requirements file may include one from anywhere.
    fn units_including(&self, changed: &[&Path]) -> BTreeSet<Unit> {
        let mut manifests = changed.to_vec();
        manifests.retain(|path| is_manifest(path));
        if manifests.is_empty() {
            return BTreeSet::new();
        }
        let projects = self.index.project_files().map(Unit::of_project_file);
        projects
            .filter(|unit| {
                let included = requirements_of(&*self.loader.files, &unit.root);
                manifests.iter().any(|path| included.contains(*path))
            })
            .collect()
    }

    /// For edited source that no import is seen to lead to.
    fn units_naming_package_of(&self, changed: &[&Path]) -> BTreeSet<Unit> {
        let mut unreached = changed.to_vec();
        unreached.retain(|path| {
            lang::language_of(path).is_some_and(|language| language.files.has_search_path)
                && self
                    .index
                    .with_importers([path.to_path_buf()], self.loader)
                    .len()
                    == 1
        });
        if unreached.is_empty() {
            return BTreeSet::new();
        }
        let names_one = |specifier: &str| {
            let package = specifier.split('.').next().unwrap_or(specifier);
            unreached.iter().any(|path| is_of_package(path, package))
        };
        let mut importers: Vec<PathBuf> = Vec::new();
        for file in self.index.declaring_files() {
            let is_unresolved = |specifier: &str| {
                lang::language_of(file).is_some_and(|language| {
                    matches!(
                        self.loader.resolve(language, file, specifier),
                        Target::Package(..)
                    )
                })
            };
            if self
                .index
                .specifiers_in(file)
                .iter()
                .any(|specifier| names_one(specifier) && is_unresolved(specifier))
            {
                importers.push(file.to_owned());
            }
        }
        self.units_importing(importers).into_iter().collect()
    }

    fn computed_importers(&self, changed: &[&Path]) -> Vec<PathBuf> {
        let mut importers = Vec::new();
        for (file, _) in self.index.readers().filter(|(_, reads)| reads.any_module) {
            let is_alike = |path: &&Path| {
                lang::is_source(path) && lang::language_of(path) == lang::language_of(file)
            };
            if changed.iter().any(is_alike) {
                importers.push(file.to_owned());
            }
        }
        importers
    }

    /// Code or data with the name of a changed data file in it, since the way there may be worked out from anything.
    fn files_naming(&self, changed: &[&Path]) -> Vec<PathBuf> {
        let data = changed
            .iter()
            .filter(|path| may_be_input(path) && !lang::is_source(path));
        let names: BTreeSet<&str> = data.map(|path| paths::file_name(path)).collect();
        if names.is_empty() || self.index.project_files().next().is_none() {
            return Vec::new();
        }
        let search = AhoCorasick::new(names);
        let names_one = |file: &&Path| match (&search, self.loader.files.read(file)) {
            (Ok(search), Ok(bytes)) => search.is_match(&bytes),
            (search, _) => search.is_err(),
        };
        let files: Vec<&Path> = self.index.text_files().collect();
        files
            .into_par_iter()
            .filter(names_one)
            .map(Path::to_owned)
            .collect()
    }

    fn units_importing(&self, files: impl IntoIterator<Item = PathBuf>) -> Vec<Unit> {
        let mut files = self.index.with_importers(files, self.loader);
        files.retain(|file| self.is_looked_at(file));
        self.by_unit(self.loader, files).into_keys().collect()
    }

    fn units_reading_outside(&self, changed: &[&Path]) -> BTreeSet<Unit> {
        let mut readers = Vec::new();
        for (file, reads) in self.index.readers() {
            if reads.leaves_its_project() && self.may_read_any(file, reads, changed) {
                readers.push(file.to_owned());
            }
        }
        self.units_importing(readers).into_iter().collect()
    }

    fn may_read_any(&self, reader: &Path, reads: Reads, changed: &[&Path]) -> bool {
        let folder = paths::parent(reader);
        let mut names = BTreeSet::new();
        for path in changed {
            let is_prose = !unread::may_be_code(path);
            let is_open_to_it = if path.starts_with(folder) {
                reads.beside_itself || reads.anywhere_above
            } else {
                // A project file goes up to its program or its settings, which may import anything.
                reads.anywhere_above || (!is_prose && super::reach::steers_project(reader))
            };
            if is_open_to_it && (!is_prose || (reads.prose && path.starts_with(folder))) {
                return true;
            }
            if !reads.above_by_name && !reads.anywhere_above && !path.starts_with(folder) {
                continue;
            }
            // A name that leads to the file must spell the first step that the two ways do not share.
            let shared = path.iter().zip(folder).take_while(|(a, b)| a == b).count();
            names.extend(path.iter().nth(shared).and_then(|step| step.to_str()));
        }
        let Ok(file) = self.loader.files.source(reader) else {
            return true;
        };
        names.into_iter().any(|name| {
            // The rest of a name may be computed.
            let start = name.split(['.', '-', '_']).find(|word| !word.is_empty());
            let mut lines = file
                .text
                .split(['\n', ';'])
                .filter(|line| !is_import_or_comment(line.trim_start()));
            lines.any(|line| line.contains(start.unwrap_or(name)))
        })
    }
}
