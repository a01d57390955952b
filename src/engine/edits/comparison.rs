//! One unit in both versions, and what the changed files tell of it.

use std::path::{Path, PathBuf};

use super::libraries::Deployed;
use super::pairs::{Pair, Side};
use super::reach::Reach;
use crate::catalog::is_manifest;
use crate::engine::Revision;
use crate::engine::unread_project::why_unread;
use crate::ir::project::stack_name;
use crate::lang::{self, unread};
use crate::model::{Gap, Program, Reason, Unchecked};
use crate::source::paths;

pub(super) struct Comparison<'a> {
    pub revision: &'a Revision,
    /// Those that changed, but for project files.
    pub manifests: &'a [&'a PathBuf],
    pub pair: &'a Pair<'a>,
    /// What other units deploy.
    pub deployed: &'a Deployed,
    pub reach: &'a Reach,
    /// The versions can differ only through a file that the program reads, so one evaluation may rule that out.
    pub may_skip: bool,
}

impl Comparison<'_> {
    pub fn uses_changed_file(&self, stack: Option<&str>, old: &Program, new: &Program) -> bool {
        let is_spared = self.reach.spared.contains(&self.pair.new.project.unit);
        let uses_one = |side: &Side<'_>, program: &Program| {
            // The search by names knows only the imports that are written out.
            let is_unused = |file: &Path| {
                is_spared && !program.has_computed_import && self.reach.followed.contains(file)
            };
            let settings = side.settings_files(stack);
            let run = program.files.iter().chain(&side.start.files);
            let run = run.chain(&settings).map(PathBuf::as_path);
            let broken = program.problems.iter().map(|problem| problem.span.path());
            run.filter(|file| !is_unused(file) && !self.reach.respelt.contains(*file))
                .chain(program.data_files.iter().map(PathBuf::as_path))
                .chain(broken)
                .any(|file| self.revision.has_changed(file))
        };
        old.files != new.files
            || self.may_import_edited_source(new)
            || !self.unread_parts(new).is_empty()
            || uses_one(&self.pair.old, old)
            || uses_one(&self.pair.new, new)
    }

    fn may_import_edited_source(&self, program: &Program) -> bool {
        let unknown_imports = program
            .unchecked
            .iter()
            .filter(|entry| entry.reason == Reason::Gap(Gap::ComputedImport));
        let languages: Vec<_> = unknown_imports
            .map(|entry| lang::language_of(entry.span.path()))
            .collect();
        let may_be_meant =
            |file: &PathBuf| lang::is_source(file) && languages.contains(&lang::language_of(file));
        !languages.is_empty() && self.revision.changed.iter().any(may_be_meant)
    }

    pub fn may_hide_edit(&self) -> bool {
        let mut inside = self
            .revision
            .changed_below(&self.pair.new.project.unit.root);
        self.reach.by_code.contains(&self.pair.new.project.unit)
            || inside.any(|file| {
                unread::may_be_code(file)
                    && !is_manifest(file)
                    && !lang::is_source(file)
                    && stack_name(file).is_none()
            })
    }

    pub fn has_edited_settings(&self, stack: Option<&str>) -> bool {
        let sides = [&self.pair.old, &self.pair.new].into_iter();
        let mut files = sides.flat_map(|side| side.settings_files(stack));
        files.any(|file| self.revision.has_changed(&file) && !self.reach.respelt.contains(&file))
    }

    /// A resource that seems to be gone may have moved to an edited file of the module that is not read.
    pub fn unread_parts(&self, program: &Program) -> Vec<Unchecked> {
        let mut parts = Vec::new();
        for folder in &program.module_folders {
            for file in self.revision.changed_below(folder) {
                if let Some(language) = unread::unread_language_of(file)
                    && language.platform.is_none()
                    && paths::parent(file) == folder
                {
                    parts.push(Unchecked::of_file(file, Reason::UnreadEdit(language.name)));
                }
            }
        }
        parts
    }

    /// What is removed here is not known to be destroyed.
    pub fn lost_version(&self, stack: Option<&str>) -> Option<Unchecked> {
        let Pair {
            old,
            new,
            was_library,
        } = self.pair;
        if *was_library && !new.exists() {
            return Some(Unchecked::of_file(
                old.start.files.first()?,
                Reason::RemovedModule,
            ));
        }
        if let Some(file) = &old.project.file
            && !new.project.has_file()
            && new.exists()
        {
            return Some(Unchecked::of_file(
                &file.file.path,
                Reason::RemovedProjectFile,
            ));
        }
        if let Some(deployment) = old.stacks.get(stack?) {
            let file = deployment
                .variable_files
                .last()
                .or(old.start.files.first())?;
            let is_removed = !new.stacks.contains_key(stack?);
            return is_removed.then(|| Unchecked::of_file(file, Reason::RemovedStackFile));
        }
        let file = old.project.stack_file(stack?, old.loader)?;
        // Every edit to a project that is not read is listed anyway.
        let is_read = new
            .project
            .file
            .as_ref()
            .is_some_and(|file| why_unread(file, &*new.loader.files).is_none());
        let is_removed = is_read && new.project.stack_file(stack?, new.loader).is_none();
        is_removed.then(|| Unchecked::of_file(&file, Reason::RemovedStackFile))
    }
}
