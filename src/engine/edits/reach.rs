//! Finds the units that an edit can reach, and the files of each version to evaluate for them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::Edits;
use super::stacks::Side;
use crate::engine::project::Project;
use crate::engine::units::{FilesByUnit, Unit, tool_of};
use crate::engine::{Revision, Run, scan};
use crate::ir::Loader;
use crate::ir::project::{PROJECT_FILES, stack_name};
use crate::lang;
use crate::model::finding::Rule;
use crate::source::paths;

/// What the earlier version has among the files that changed.
struct Base<'a> {
    revision: &'a Revision,
    loader: &'a Loader,
    /// What was edited or deleted may have held a resource that has since moved.
    edited: FilesByUnit,
    /// The projects that are no longer in their folder.
    gone: Vec<Project>,
}

pub(super) fn steers_project(path: &Path) -> bool {
    stack_name(path).is_some() || PROJECT_FILES.contains(&paths::file_name(path))
}

fn may_declare(loader: &Loader, path: &Path) -> bool {
    lang::is_source(path)
        && loader
            .source(path)
            .is_ok_and(|file| scan::may_declare(&file))
}

impl Run<'_> {
    pub(super) fn against_revision(&self, revision: &Revision) -> Edits {
        if revision.changed.is_empty() {
            return Edits::default();
        }
        let base = self.base(revision);
        let mut edits = self
            .affected(&revision.changed)
            .into_par_iter()
            .map(|(unit, roots)| self.check_unit(&base, &unit, roots))
            .reduce(Edits::default, Edits::merge);
        edits.findings.retain(|finding| {
            finding.rule != Rule::UnreadableFile || self.concerns(finding.span.path())
        });
        edits
    }

    /// Every file of a unit that may declare a resource.
    pub(super) fn whole_unit(&self, unit: &Unit) -> BTreeSet<PathBuf> {
        let below = self.index.files_below(&unit.root).collect();
        let files = self.index.declaring(below, self.targets, self.loader);
        self.by_unit(self.loader, files)
            .remove(unit)
            .unwrap_or_default()
    }

    fn base<'a>(&self, revision: &'a Revision) -> Base<'a> {
        let loader = revision.loader.get_or_init(|| {
            Loader::new(
                Arc::clone(&revision.files),
                self.loader.catalog.for_base(&revision.files),
                Arc::clone(&self.session.modules),
                lang::frontends(),
            )
        });
        let mut edited = Vec::new();
        let mut gone = BTreeSet::new();
        for path in &revision.changed {
            if may_declare(loader, path) && self.targets.scope_of(path).is_some() {
                edited.push(path.clone());
            }
            if PROJECT_FILES.contains(&paths::file_name(path)) {
                let unit = Unit::of_project_file(path);
                if !self.has_project_file(&unit) {
                    gone.insert(unit);
                }
            }
        }
        Base {
            revision,
            loader,
            edited: self.by_unit(loader, edited),
            gone: gone
                .into_iter()
                .map(|unit| Project::read(unit, loader))
                .collect(),
        }
    }

    fn has_project_file(&self, unit: &Unit) -> bool {
        unit.project_file(&*self.loader.files).is_some()
    }

    /// The files that an edit can reach.
    fn affected(&self, changed: &BTreeSet<PathBuf>) -> FilesByUnit {
        let (asked, others) = changed
            .iter()
            .cloned()
            .partition(|path| self.targets.contains(path));
        let mut files = self.reached_by(asked);
        for file in self.reached_by(others) {
            if self.targets.contains(&file) {
                files.insert(file);
            }
        }
        files.retain(|file| self.loader.files.is_file(file));
        self.by_unit(
            self.loader,
            self.index.declaring(files, self.targets, self.loader),
        )
    }

    /// The files themselves, those that import them, and the whole of each project whose settings are among them.
    fn reached_by(&self, changed: Vec<PathBuf>) -> BTreeSet<PathBuf> {
        let settings = changed.iter().filter(|path| steers_project(path)).cloned();
        let steered = self.by_unit(self.loader, settings);
        let mut files = self.index.with_importers(changed, self.loader);
        for unit in steered.keys() {
            if self.has_project_file(unit) {
                files.extend(self.whole_unit(unit));
            }
        }
        files
    }

    fn check_unit(&self, base: &Base<'_>, unit: &Unit, mut roots: BTreeSet<PathBuf>) -> Edits {
        let project = Project::read(unit.clone(), self.loader);
        let in_place = Project::read(unit.clone(), base.loader);
        let mut moved_from = None;
        if in_place.file.is_none() && project.name().is_some() {
            moved_from = base.gone.iter().find(|gone| gone.name() == project.name());
        }
        let old_project = moved_from.unwrap_or(&in_place);
        let old_folder = &old_project.unit.root;
        let mut old_roots = base
            .edited
            .get(&old_project.unit)
            .cloned()
            .unwrap_or_default();
        if moved_from.is_none() {
            roots.extend(
                old_roots
                    .iter()
                    .filter(|root| self.loader.files.is_file(root))
                    .cloned(),
            );
        } else if self.targets.scope_of(old_folder).is_none() {
            // It came from outside what was asked for.
            for path in &base.revision.changed {
                if path.starts_with(old_folder)
                    && tool_of(path) == unit.tool
                    && may_declare(base.loader, path)
                {
                    old_roots.insert(path.clone());
                }
            }
        }
        for root in &roots {
            let Ok(inside) = root.strip_prefix(&unit.root) else {
                continue;
            };
            let earlier = old_folder.join(inside);
            if base.loader.files.is_file(&earlier) {
                old_roots.insert(earlier);
            }
        }
        if old_roots.is_empty() {
            return Edits::default();
        }
        let old = Side {
            project: old_project,
            loader: base.loader,
            roots: old_roots,
        };
        let new = Side {
            project: &project,
            loader: self.loader,
            roots,
        };
        self.compare_project(base.revision, &old, &new)
    }
}
