//! Guesses which roots each variable file is given to, from the variables that they declare.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Layout;
use super::calls::is_kept_as_module;
use crate::lang::roots::{self, words_of};
use crate::source::paths;

/// A file with one of these words in its name only shows how to write one.
const SAMPLES: [&str; 5] = ["example", "examples", "sample", "template", "dist"];
/// A file that sets one of these, which its root does not declare, is for `-backend-config`.
const BACKEND_SETTINGS: [&str; 7] = [
    "bucket",
    "container_name",
    "dynamodb_table",
    "key",
    "prefix",
    "storage_account_name",
    "workspace_key_prefix",
];

pub(super) type Names = BTreeSet<String>;

#[derive(Default)]
pub(super) struct Assignment {
    /// What each file sets, in either version.
    pub names: BTreeMap<PathBuf, Names>,
    pub by_root: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
}

/// A root, and those of a file's names that it declares.
struct Fit<'l> {
    root: &'l Path,
    declared: BTreeSet<&'l str>,
}

pub(super) fn is_sample(file: &Path) -> bool {
    let is_of_tests = paths::file_name(paths::parent(file)) == "tests";
    is_of_tests || words_of(paths::file_name(file)).any(|word| SAMPLES.contains(&word))
}

impl Assignment {
    pub fn guess(layout: &Layout<'_>, files: &BTreeSet<PathBuf>) -> Self {
        let files: Vec<&PathBuf> = files
            .iter()
            .filter(|file| roots::is_variable_file(file))
            .collect();
        let linked = layout.link_targets(&files);
        let is_given = |file: &&PathBuf| {
            let folder = paths::parent(file);
            let has_root_here =
                layout.folders.contains_key(folder) || layout.wrappers.is_unit(folder);
            let is_loaded =
                (roots::is_automatic(file) && has_root_here) || layout.wrappers.reads(file);
            let is_in_module = has_root_here && !layout.is_root(folder);
            !is_loaded && !is_in_module && !linked.contains(*file) && !is_sample(file)
        };
        let given = files.into_par_iter().filter(is_given);
        let names: BTreeMap<PathBuf, Names> = given
            .map(|file| (file.clone(), layout.names_in(file)))
            .collect();
        let mut by_root: BTreeMap<PathBuf, BTreeSet<PathBuf>> = BTreeMap::new();
        let mut runners_up = Vec::new();
        for (file, own) in &names {
            let (chosen, others) = choose(file, own, layout.nearest_fits(file, own));
            for root in chosen {
                by_root
                    .entry(root.to_owned())
                    .or_default()
                    .insert(file.clone());
            }
            runners_up.extend(others.into_iter().map(|fit| (file, fit)));
        }
        // A root that has no file of its own, and cannot do without one, takes a part of another's.
        runners_up.retain(|(_, fit)| !by_root.contains_key(fit.root));
        for (file, fit) in runners_up {
            if layout
                .unset_variables(fit.root)
                .iter()
                .any(|name| fit.declared.contains(name.as_str()))
            {
                by_root
                    .entry(fit.root.to_owned())
                    .or_default()
                    .insert(file.clone());
            }
        }
        let mut assignment = Self { names, by_root };
        assignment.place_empty_files(layout);
        assignment
    }

    /// An environment that keeps every default goes with its neighbours if they agree, or with the root that holds it.
    fn place_empty_files(&mut self, layout: &Layout<'_>) {
        let placed = self.by_root.clone();
        for (file, _) in self.names.iter().filter(|(_, names)| names.is_empty()) {
            let is_neighbour = |other: &&PathBuf| {
                let (own, other) = (paths::parent(file), paths::parent(other));
                own == other
                    || (own.parent() == other.parent() && !layout.folders.contains_key(other))
            };
            let neighbours: BTreeSet<&PathBuf> =
                placed.values().flatten().filter(is_neighbour).collect();
            let has_all = |files: &BTreeSet<PathBuf>| {
                !neighbours.is_empty() && neighbours.iter().all(|other| files.contains(*other))
            };
            let beside = placed.iter().filter(|(_, files)| has_all(files));
            let mut roots: Vec<PathBuf> = beside.map(|(root, _)| root.clone()).collect();
            if roots.is_empty() {
                let above = file
                    .ancestors()
                    .find(|above| layout.folders.contains_key(*above));
                roots.extend(
                    above
                        .filter(|above| layout.is_root(above))
                        .map(Path::to_owned),
                );
            }
            for root in roots {
                self.by_root.entry(root).or_default().insert(file.clone());
            }
        }
    }
}

/// The roots that the file is for, and the others.
fn choose<'l>(file: &Path, names: &Names, fits: Vec<Fit<'l>>) -> (Vec<&'l Path>, Vec<Fit<'l>>) {
    let most = fits
        .iter()
        .map(|fit| fit.declared.len())
        .max()
        .unwrap_or_default();
    let spelt = |name: &str| format!("-{}-", words_of(name).collect::<Vec<_>>().join("-"));
    let own_name = spelt(paths::file_name(file));
    // The longest name wins, since `chat` is also a part of `chat-search`.
    let likeness = |fit: &Fit<'_>| {
        let name = spelt(paths::file_name(fit.root));
        let holds_it = file
            .starts_with(fit.root)
            .then_some(fit.root.as_os_str().len());
        let is_named = own_name.contains(&name) && 2 * fit.declared.len() > most;
        (
            holds_it.filter(|_| fit.declared.len() == most),
            is_named.then_some(name.len()),
        )
    };
    let best = fits.iter().map(likeness).max().unwrap_or_default();
    let is_best = |fit: &Fit<'_>| {
        likeness(fit) == best && (best != (None, None) || fit.declared.len() == most)
    };
    let (chosen, others): (Vec<Fit<'_>>, Vec<Fit<'_>>) = fits.into_iter().partition(is_best);
    let mut left: BTreeSet<&str> = names.iter().map(String::as_str).collect();
    left.retain(|name| chosen.iter().all(|fit| !fit.declared.contains(name)));
    // What those do not declare is meant for some other root.
    let is_needed = |fit: &Fit<'_>| best.1.is_none() && !fit.declared.is_disjoint(&left);
    let (needed, others): (Vec<Fit<'_>>, Vec<Fit<'_>>) = others.into_iter().partition(is_needed);
    (
        chosen.iter().chain(&needed).map(|fit| fit.root).collect(),
        others,
    )
}

impl Layout<'_> {
    fn link_targets(&self, files: &[&PathBuf]) -> BTreeSet<PathBuf> {
        let mut targets = BTreeSet::new();
        for version in &self.versions {
            let links = files
                .iter()
                .filter(|file| version.files.read_link(file).is_some());
            targets.extend(links.filter_map(|link| version.files.follow_links(link)));
        }
        targets
    }

    pub(super) fn names_in(&self, file: &Path) -> Names {
        let mut names = Names::new();
        for loader in &self.versions {
            match (roots::read_variable_file(loader, file), loader.source(file)) {
                (Ok(module), _) => names.extend(roots::assigned_names(&module).map(str::to_owned)),
                (_, Ok(broken)) => {
                    names.extend(roots::likely_names(&broken.text).map(str::to_owned))
                }
                _ => {}
            }
        }
        names
    }

    /// The variables of a root that have no default, and that no file sets which is loaded without being named.
    pub(super) fn unset_variables(&self, root: &Path) -> Names {
        let loader = self.run.loader;
        let mut names = Names::new();
        let files = self
            .folders
            .get(root)
            .into_iter()
            .flat_map(|own| &own.files);
        for module in files.filter_map(|file| loader.module(file).ok()) {
            names.extend(roots::required_variables(&module).map(str::to_owned));
        }
        for file in loader
            .files
            .list(root)
            .iter()
            .filter(|file| roots::is_automatic(file))
        {
            names = &names - &self.names_in(file);
        }
        names
    }

    /// Declarations that roots share through links often lie in a folder of their own, beside the variable files.
    fn does_something(&self, root: &Path) -> bool {
        let files = self
            .folders
            .get(root)
            .into_iter()
            .flat_map(|own| &own.files);
        let mut modules = files.flat_map(|file| {
            let versions = self
                .versions
                .iter()
                .filter(|loader| loader.files.is_file(file));
            versions.map(|loader| loader.module(file))
        });
        modules.any(|module| module.map_or(true, |module| roots::does_something(&module)))
    }

    /// The roots below the nearest folder above the file where most of its names are declared, or else any.
    fn nearest_fits<'l>(&'l self, file: &Path, names: &'l Names) -> Vec<Fit<'l>> {
        let mut fits = Vec::new();
        for (root, own) in &self.folders {
            let declared = names
                .iter()
                .map(String::as_str)
                .filter(|name| own.variables.contains(*name));
            let declared: BTreeSet<&str> = declared.collect();
            let is_undeclared = |name: &&str| names.contains(*name) && !declared.contains(name);
            let is_for_backend =
                2 * declared.len() <= names.len() && BACKEND_SETTINGS.iter().any(is_undeclared);
            let is_library = is_kept_as_module(root) && !file.starts_with(root);
            if !declared.is_empty()
                && !is_for_backend
                && !is_library
                && !self.wrappers.is_unit(root)
            {
                fits.push(Fit { root, declared });
            }
        }
        let (mut nearest, mut found) = (None, Vec::new());
        for above in file.ancestors().skip(1) {
            let below = fits.extract_if(.., |fit| fit.root.starts_with(above));
            found.extend(
                below.filter(|fit| self.is_root(fit.root) && self.does_something(fit.root)),
            );
            let declared: BTreeSet<&&str> = found.iter().flat_map(|fit| &fit.declared).collect();
            if 2 * declared.len() > names.len() {
                return found;
            }
            nearest = nearest.or(Some(found.len()).filter(|count| *count > 0));
        }
        found.truncate(nearest.unwrap_or_default());
        found
    }
}
