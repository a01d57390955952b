//! Lists the edits to files that give a Terraform root its variables, but that are not loaded with it.

use std::collections::BTreeSet;
use std::path::Path;

use crate::engine::units::Unit;
use crate::engine::{Revision, Run};
use crate::lang::roots;
use crate::model::{Reason, Unchecked};
use crate::source::paths;

impl Run<'_> {
    /// Each with a unit that it bears on.
    pub(super) fn unloaded_variables(&self, revision: &Revision) -> Vec<(Unit, Unchecked)> {
        let mut gaps = Vec::new();
        for path in &revision.changed {
            let folder = paths::parent(path);
            let texts = || {
                let versions = [&self.loader.files, &revision.files].into_iter();
                versions.filter_map(|files| files.source(path).ok())
            };
            let is_terragrunt = || {
                roots::may_be_terragrunt(path)
                    && texts().any(|file| roots::is_terragrunt(&file.text))
            };
            if self.targets.contains(path)
                && self.is_looked_at(path)
                && (is_terragrunt() || self.is_named_by_terragrunt(path))
            {
                let gap = Unchecked::of_file(path, Reason::UnreadEdit("Terragrunt's files"));
                gaps.push((Unit::of_module(folder), gap));
            }
            if !roots::is_variable_file(path)
                || self.has_configuration(folder)
                || self.targets.settings.excludes(path)
                || self.is_linked_to(revision, path)
            {
                continue;
            }
            let texts: Vec<_> = texts().collect();
            let names = texts
                .iter()
                .flat_map(|file| roots::assigned_names(&file.text));
            let mut users = self.nearest_declaring(folder, &names.collect());
            if !self.targets.contains(path) {
                users.retain(|root| self.targets.contains(root));
            } else if users.is_empty() && self.loader.files.is_file(path) {
                users.push(folder);
            }
            for root in users {
                gaps.push((
                    Unit::of_module(root),
                    Unchecked::of_file(path, Reason::UnloadedVariables),
                ));
            }
        }
        gaps
    }

    /// A folder of nothing but variable files is no root.
    pub(super) fn has_configuration(&self, folder: &Path) -> bool {
        let files = self.index.files_of(&Unit::of_module(folder));
        files.iter().any(|file| !roots::is_variable_file(file))
    }

    /// It is then loaded under the link's name.
    fn is_linked_to(&self, revision: &Revision, path: &Path) -> bool {
        revision.changed.iter().any(|other| {
            other != path
                && roots::is_variable_file(other)
                && self
                    .loader
                    .files
                    .follow_links(other)
                    .is_some_and(|real| real == path)
        })
    }

    fn nearest_declaring(&self, folder: &Path, names: &BTreeSet<&str>) -> Vec<&Path> {
        let declares_one = |root: &&Path| {
            let files = self.index.files_of(&Unit::of_module(root));
            let mut sources = files
                .iter()
                .filter_map(|file| self.loader.source(file).ok());
            sources
                .any(|file| roots::declared_variables(&file.text).any(|name| names.contains(name)))
        };
        for above in folder.ancestors() {
            let below = self
                .index
                .module_folders()
                .filter(|root| root.starts_with(above));
            let roots = below.filter(|root| !self.index.is_called_module(root));
            let mut found: Vec<&Path> = roots.filter(declares_one).collect();
            if found.contains(&above) {
                found.retain(|root| *root == above);
            }
            if !found.is_empty() {
                found.sort();
                return found;
            }
        }
        Vec::new()
    }

    /// For a file of inputs, such as `env.yaml`, that a Terragrunt file beside it or above it reads.
    fn is_named_by_terragrunt(&self, path: &Path) -> bool {
        let name = paths::file_name(path);
        if !roots::may_hold_inputs(name) {
            return false;
        }
        let files = &self.loader.files;
        let folders = path
            .ancestors()
            .skip(1)
            .take_while(|folder| self.targets.scope_of(folder).is_some());
        folders
            .flat_map(|folder| roots::TERRAGRUNT_FILES.map(|own| folder.join(own)))
            .any(|own| {
                files
                    .source(&own)
                    .is_ok_and(|file| file.text.contains(name))
            })
    }
}
