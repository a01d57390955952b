//! Lists the edits that cannot be compared at all.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::engine::unread_project::{UnreadProject, nearest_project_file};
use crate::engine::{Revision, Run};
use crate::ir::project::{PROJECT_FILES, ProjectFile};
use crate::lang::{unread, unread_language_of};
use crate::model::{Reason, Unchecked};
use crate::source::git::{Content, Repository};
use crate::source::{ReadError, paths};

impl Run<'_> {
    /// The outer repository knows nothing of the files of a submodule.
    pub(super) fn nested_projects(&self, revision: &Revision) -> Vec<Unchecked> {
        let mut nested = Vec::new();
        if revision.repositories.is_empty() {
            return nested;
        }
        for file in self.index.project_files() {
            if self.targets.contains(file)
                && let Some(own) = Repository::containing(paths::parent(file))
                && !revision.repositories.contains(&own.root)
            {
                nested.push(Unchecked::of_file(file, Reason::NestedRepository));
            }
        }
        nested
    }

    /// The edited files of programs that are not read.
    pub(super) fn unread_edits(&self, revision: &Revision) -> Vec<Unchecked> {
        if revision.changed.is_empty() {
            return Vec::new();
        }
        let projects = self.unread_projects(revision);
        let asked: Vec<&UnreadProject<'_>> = projects
            .iter()
            .filter(|project| self.is_asked_for(project))
            .collect();
        let mut listed = Vec::new();
        let mut libraries = BTreeMap::new();
        for path in revision.changed.iter().map(PathBuf::as_path) {
            let is_target = self.targets.contains(path);
            let holder = if is_target {
                projects.iter().find(|project| project.holds(path))
            } else {
                asked.iter().copied().find(|project| project.holds(path))
            };
            let language = unread_language_of(path);
            let reason = match (language, holder) {
                (Some(language), _) if is_target || holder.is_some() => {
                    Reason::UnreadEdit(language.name)
                }
                (_, Some(project)) => project.reason.clone(),
                _ => continue,
            };
            if self.targets.settings.excludes(path) {
                continue;
            }
            let is_general_purpose = language.is_some_and(|language| language.platform.is_some());
            if holder.is_none() && is_general_purpose && !self.is_in_broken_project(path) {
                libraries.insert(path, reason);
            } else {
                listed.push(Unchecked::of_file(path, reason));
            }
        }
        // Git is asked only for what the current version leaves open.
        for version in [&self.loader.files, &revision.files] {
            version.prefetch(&libraries.keys().copied().collect::<Vec<_>>());
            libraries.retain(|path, reason| {
                let is_listed = may_name_pulumi(&version.read(path));
                if is_listed {
                    listed.push(Unchecked::of_file(path, reason.clone()));
                }
                !is_listed
            });
        }
        listed
    }

    /// Of both versions, since a project or one of its stack files may be gone, or its runtime changed.
    fn unread_projects<'p>(&'p self, revision: &'p Revision) -> Vec<UnreadProject<'p>> {
        let mut files: BTreeSet<&Path> = self.index.doubtful_project_files().collect();
        for path in &revision.changed {
            if PROJECT_FILES.contains(&paths::file_name(path)) {
                files.insert(path);
            }
        }
        let mut projects = Vec::new();
        for version in [&*self.loader.files, &*revision.files] {
            projects.par_extend(
                files
                    .par_iter()
                    .filter_map(|file| UnreadProject::read(file, version)),
            );
        }
        projects
    }

    /// An edit anywhere in a program bears on whichever part of it is checked.
    fn is_asked_for(&self, project: &UnreadProject<'_>) -> bool {
        let targets = self.targets;
        targets.contains(&project.file)
            || targets
                .folders
                .iter()
                .any(|folder| project.surrounds(folder))
            || targets.files.iter().any(|file| project.holds(file))
    }

    /// A project file that cannot be read may name any runtime.
    fn is_in_broken_project(&self, path: &Path) -> bool {
        nearest_project_file(path, &*self.loader.files).is_some_and(|file| {
            self.loader
                .source(&file)
                .and_then(ProjectFile::read)
                .is_err()
        })
    }
}

fn may_name_pulumi(content: &Content) -> bool {
    match content {
        Ok(bytes) => unread::names_pulumi(&encoding_rs::UTF_8.decode(bytes).0),
        Err(error) => *error != ReadError::Missing,
    }
}
