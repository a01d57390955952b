//! Picks the files to evaluate.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::Index;
use crate::engine::Targets;
use crate::engine::scan::FileScan;
use crate::ir::{Loader, Standing, Surroundings};
use crate::model::Linking;

/// A guess at how many files one leads to, at any remove.
const IMPORTS_PER_FILE: usize = 32;

impl Index {
    /// `None` for a file that is not scanned, or is in no language that is read.
    pub(super) fn standing(
        &self,
        file: &Path,
        targets: &Targets,
        loader: &Loader,
    ) -> Option<Standing> {
        let scan = self.scans.get(file)?;
        let around = Surroundings {
            scan: &scan.code,
            mentions_option: scan.mention.is_some(),
            is_named: targets.files.contains(file),
            has_file: &|other| self.has_file(other),
            loader,
        };
        Some(scan.frontend?.standing(file, &around))
    }

    fn is_program(&self, file: &Path, targets: &Targets, loader: &Loader) -> bool {
        targets.scope_of(file).is_some()
            && self.standing(file, targets, loader) == Some(Standing::Program)
    }

    /// Whether a file of [`Self::option_roots`] is there only because it imports another.
    pub fn is_mere_importer(&self, file: &Path, targets: &Targets) -> bool {
        let Some(scan) = self.scans.get(file) else {
            return false;
        };
        scan.linking() == Some(Linking::ByFile)
            && scan.mention.is_none()
            && !scan.code.registers_transform
            && !targets.files.contains(file)
            && !self.with_missing_imports.contains(file)
    }

    /// The files to evaluate for the rules about options.
    pub fn option_roots(&self, targets: &Targets, loader: &Loader) -> BTreeSet<PathBuf> {
        let mut seeds = Vec::new();
        for (file, scan) in &self.scans {
            if scan.mention.is_some() || scan.code.may_be_entry {
                seeds.push(file.to_path_buf());
            }
        }
        // What imports build output may be a program.
        let may_be_program = |file: &PathBuf| {
            let standing = self.standing(file, targets, loader);
            matches!(standing, Some(Standing::Program | Standing::BuildOutput))
        };
        let seeds: Vec<PathBuf> = seeds
            .into_par_iter()
            .with_min_len(64)
            .filter(may_be_program)
            .collect();
        let mut roots = self.with_importers(seeds, loader);
        if !targets.is_whole() {
            // A string is judged by all its uses, so the importers of each file that a target reaches are kept.
            let asked = self
                .named(targets)
                .into_iter()
                .filter(|file| targets.contains(file))
                .map(Path::to_owned);
            let touched = &self.with_importers(asked, loader) & &roots;
            let reached = self.with_imports(&touched, loader, |file| roots.contains(file));
            roots = self.with_importers(&reached & &roots, loader);
        }
        for file in &targets.files {
            if self
                .scans
                .get(file.as_path())
                .is_some_and(|scan| scan.code.may_declare)
            {
                roots.insert(file.clone());
            }
        }
        for file in &self.with_missing_imports {
            if targets.contains(file) {
                roots.insert(file.to_path_buf());
            }
        }
        roots.retain(|file| self.is_program(file, targets, loader));
        roots
    }

    /// The files that may declare a resource with a value from the clock or a random call, where that bears on a target.
    pub fn chance_roots(&self, targets: &Targets, loader: &Loader) -> BTreeSet<PathBuf> {
        let with_chance = self.scans.iter().filter(|(_, scan)| scan.may_use_chance);
        let mut seeds: BTreeSet<PathBuf> =
            with_chance.map(|(file, _)| file.to_path_buf()).collect();
        if seeds.is_empty() {
            return seeds;
        }
        // Application code is full of clocks, so the search starts from whichever end has fewer files.
        let starts: BTreeSet<PathBuf> = if targets.is_whole() {
            self.declaring_files().map(Path::to_owned).collect()
        } else {
            self.named(targets)
                .into_iter()
                .map(Path::to_owned)
                .collect()
        };
        if starts.len() < seeds.len() || !targets.is_whole() {
            seeds = &seeds & &self.with_imports(&starts, loader, |_| true);
        }
        let mut roots = self.with_importers(seeds, loader);
        roots.retain(|file| {
            self.scans
                .get(file.as_path())
                .is_some_and(|scan| scan.code.may_declare)
        });
        self.declaring(roots, targets, loader)
    }

    /// Those of the files that may declare a resource, themselves or through what they import.
    pub fn declaring(
        &self,
        mut files: BTreeSet<PathBuf>,
        targets: &Targets,
        loader: &Loader,
    ) -> BTreeSet<PathBuf> {
        let declares = |file: &Path| self.scans.get(file).is_some_and(FileScan::may_declare);
        files.retain(|file| self.is_program(file, targets, loader));
        let others = files.iter().filter(|file| !declares(file)).count();
        if others == 0 {
            return files;
        }
        // An application's file leads to many others and few of those declare, so the search may start from them.
        let most = others * IMPORTS_PER_FILE;
        let declaring = self.scans.iter().filter(|(_, scan)| scan.may_declare());
        let all: Vec<&Path> = declaring.map(|(file, _)| &**file).take(most).collect();
        if all.len() < most {
            let find = || {
                self.with_importers(all.into_iter().map(Path::to_owned), loader)
                    .into()
            };
            let leading: Arc<BTreeSet<PathBuf>> = self.leading_to_resources.get(&(), find);
            return &files & &leading;
        }
        let reached = self.with_imports(&files, loader, |file| !declares(file));
        &files & &self.with_importers(reached.into_iter().filter(|file| declares(file)), loader)
    }
}
