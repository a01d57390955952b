//! Picks the files to evaluate.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Index, is_terraform};
use crate::engine::Targets;
use crate::engine::scan::Scan;
use crate::frontend::{Loader, language_of, yaml};
use crate::model::Language;

impl Index {
    /// Build output beside its source, and generated SDKs, are no programs.
    fn is_program(&self, file: &Path, targets: &Targets, loader: &Loader) -> bool {
        if !matches!(
            language_of(file),
            Some(Language::TypeScript | Language::Python)
        ) {
            return language_of(file).is_some() || yaml::is_yaml(file);
        }
        let is_output = file.extension().is_some_and(|extension| extension == "js")
            && self.scans.contains_key(file.with_extension("ts").as_path());
        targets.scope_of(file).is_some() && !is_output && !loader.is_in_generated_sdk(file)
    }

    /// Whether a file of [`Self::option_roots`] is there only because it imports another.
    pub fn is_mere_importer(&self, file: &Path, targets: &Targets) -> bool {
        let is_plain = |scan: &Scan| {
            scan.mention.is_none() && !scan.may_be_yaml_program && !scan.registers_transform
        };
        self.scans.get(file).is_some_and(is_plain)
            && !is_terraform(file)
            && !targets.files.contains(file)
            && !self.with_missing_imports.contains(file)
    }

    /// The files to evaluate for the rules about options.
    pub fn option_roots(&self, targets: &Targets, loader: &Loader) -> BTreeSet<PathBuf> {
        let is_seed = |file: &Path, scan: &Scan| match language_of(file) {
            Some(Language::TypeScript | Language::Python) => {
                scan.mention.is_some() && !loader.is_in_generated_sdk(file)
            }
            Some(Language::Hcl) => scan.mention.is_some(),
            _ => {
                (scan.may_be_yaml_program || scan.mention.is_some())
                    && self.is_yaml_root(file, targets)
            }
        };
        let noted = self
            .scans
            .iter()
            .filter(|(_, scan)| scan.mention.is_some() || scan.may_be_yaml_program);
        let seeds = noted
            .filter(|(file, scan)| is_seed(file, scan))
            .map(|(file, _)| file.to_path_buf());
        let mut roots = self.with_importers(seeds, loader);
        if !targets.is_whole() {
            // A string is judged by all its uses, so the importers of each file that a target reaches are kept.
            let asked = self
                .named(targets)
                .filter(|file| targets.contains(file))
                .map(Path::to_owned);
            let touched = &self.with_importers(asked, loader) & &roots;
            let reached = self.with_imports(&touched, loader, |file| roots.contains(file));
            roots = self.with_importers(&reached & &roots, loader);
        }
        let named = targets.files.iter().filter(|file| {
            self.scans
                .get(file.as_path())
                .is_some_and(|scan| scan.may_declare)
        });
        roots.extend(
            named.cloned().chain(
                self.with_missing_imports
                    .iter()
                    .filter(|file| targets.contains(file))
                    .map(|file| file.to_path_buf()),
            ),
        );
        roots.retain(|file| self.is_program(file, targets, loader));
        roots
    }

    /// Those of the files that may declare a resource, themselves or through what they import.
    pub fn declaring(
        &self,
        mut files: BTreeSet<PathBuf>,
        targets: &Targets,
        loader: &Loader,
    ) -> BTreeSet<PathBuf> {
        let declares = |file: &Path| {
            self.scans.get(file).is_some_and(|scan| {
                scan.may_declare || scan.mention.is_some() || scan.may_be_yaml_program
            })
        };
        files.retain(|file| {
            self.is_program(file, targets, loader)
                && (language_of(file).is_some_and(|language| language != Language::Yaml)
                    || self.is_yaml_root(file, targets))
        });
        if files.iter().all(|file| declares(file)) {
            return files;
        }
        let reached = self.with_imports(&files, loader, |file| !declares(file));
        &files & &self.with_importers(reached.into_iter().filter(|file| declares(file)), loader)
    }
}
