//! The stacks of a root: those that a flag or the configuration gives, or else its variable files and workspaces.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::calls::is_kept_as_module;
use super::variable_files::{Names, is_sample};
use super::{Layout, configuration_files};
use crate::engine::project::{Project, Start};
use crate::engine::units::Unit;
use crate::eval::Purpose;
use crate::ir::{Deployment, Loader};
use crate::lang::roots;
use crate::policy::ListedStack;
use crate::source::paths;

/// A file whose name is made of these words is given beneath the others in its folder or below.
const SHARED: [&str; 9] = [
    "all", "base", "common", "defaults", "global", "globals", "secret", "secrets", "shared",
];

/// By name.
pub(in crate::engine) type Stacks = BTreeMap<String, Deployment>;

impl Layout<'_> {
    fn listed_stacks<'l>(&'l self, root: &'l Path) -> impl Iterator<Item = &'l ListedStack> {
        let all = self
            .run
            .targets
            .settings
            .all()
            .flat_map(|(_, config)| &config.stacks);
        all.filter(move |stack| stack.root == root)
    }

    pub(super) fn is_listed(&self, root: &Path) -> bool {
        self.listed_stacks(root).next().is_some()
    }

    /// Whether the files of `--var-file` are for this root.
    pub fn takes_flags(&self, root: &Path) -> bool {
        let Some(own) = self.folders.get(root) else {
            return false;
        };
        let mut names = self
            .run
            .session
            .variable_files
            .iter()
            .flat_map(|file| self.names_in(file));
        names.any(|name| own.variables.contains(name.as_str()))
    }

    /// The roots that have the file in one of their stacks.
    pub(super) fn roots_given(&self, file: &Path) -> BTreeSet<PathBuf> {
        let mut found = BTreeSet::new();
        for stack in self
            .run
            .targets
            .settings
            .all()
            .flat_map(|(_, config)| &config.stacks)
        {
            if stack.variable_files.iter().any(|own| own == file) {
                found.insert(stack.root.clone());
            }
        }
        for (root, files) in &self.assignment.by_root {
            if files.contains(file) && !self.is_listed(root) {
                found.insert(root.clone());
            }
        }
        if self
            .run
            .session
            .variable_files
            .iter()
            .any(|own| own == file)
        {
            let takers = self.folders.keys().filter(|root| self.takes_flags(root));
            found.extend(takers.filter(|root| self.is_root(root)).cloned());
        }
        found
    }

    /// Whether some root reads a variable file, or one of Terragrunt's.
    pub fn accounts_for(&self, file: &Path) -> bool {
        let is_loaded = roots::is_automatic(file) && self.is_root(paths::parent(file));
        is_loaded || self.wrappers.reads(file) || !self.roots_given(file).is_empty()
    }

    /// Whether the file may be an environment of its own, though it was taken to lie beneath all the others.
    pub fn hides_edit_in_every_stack(&self, file: &Path) -> bool {
        let is_of_plain_command = roots::words_of(paths::file_name(file)).eq(["terraform"]);
        let roots = if roots::is_automatic(file) && is_of_plain_command {
            BTreeSet::from([paths::parent(file).to_owned()])
        } else if roots::is_variable_file(file) && is_shared(file) {
            self.roots_given(file)
        } else {
            return false;
        };
        let modules: Vec<_> = self
            .versions
            .iter()
            .filter_map(|loader| loader.module(file).ok())
            .collect();
        let [new, old] = &modules[..] else {
            return false;
        };
        let [new, old] =
            [new, old].map(|module| roots::assigned_texts(module).collect::<BTreeSet<_>>());
        let is_hidden_in = |root: &PathBuf| {
            let files = self.assignment.by_root.get(root).into_iter().flatten();
            let above: Vec<&Names> = files
                .filter(|other| !is_shared(other))
                .filter_map(|other| self.assignment.names.get(other))
                .collect();
            let is_overridden = |name: &str| above.iter().all(|names| names.contains(name));
            !above.is_empty()
                && new
                    .symmetric_difference(&old)
                    .any(|(name, _)| is_overridden(name))
        };
        roots
            .iter()
            .any(|root| !self.is_listed(root) && !self.takes_flags(root) && is_hidden_in(root))
    }

    pub fn is_library(&self, root: &Path) -> bool {
        let is_deployed = self.wrappers.is_unit(root)
            || self.is_listed(root)
            || self.assignment.by_root.contains_key(root)
            || self.takes_flags(root);
        is_kept_as_module(root) && !is_deployed
    }

    /// How one version of a root is evaluated, apart from what its stacks add.
    pub fn start_of(&self, root: &Path, loader: &Loader) -> Start {
        let is_library = self.is_library(root);
        let mut deployment = Deployment {
            is_library,
            has_read_outputs: is_library || self.wrappers.has_dependents(root),
            ..Deployment::default()
        };
        if is_library {
            deployment.new_variables = self.new_variables(root);
        }
        if !self.is_listed(root) && !self.takes_flags(root) {
            // A file that git ignores is no stack, and may still be given.
            for file in loader.files.list(root) {
                let is_unplaced =
                    roots::is_variable_file(&file) && !self.assignment.names.contains_key(&file);
                if is_unplaced && !is_sample(&file) && !self.accounts_for(&file) {
                    deployment.unseen_variables.extend(self.names_in(&file));
                }
            }
        }
        Start::of_root(configuration_files(loader, root), deployment)
    }

    /// None if there is no earlier version, or a file of it cannot be read.
    fn new_variables(&self, root: &Path) -> Names {
        let declared = |loader: &Loader| {
            let mut names = Names::new();
            for file in configuration_files(loader, root) {
                let module = loader.module(&file).ok()?;
                names.extend(roots::declared_variables(&module).map(str::to_owned));
            }
            Some(names)
        };
        let earlier = self
            .versions
            .get(1)
            .filter(|loader| !configuration_files(loader, root).is_empty());
        match (
            declared(self.run.loader),
            earlier.and_then(|loader| declared(loader)),
        ) {
            (Some(now), Some(before)) => &now - &before,
            _ => Names::new(),
        }
    }

    /// None for a root that is deployed in one way only.
    pub fn stacks_of(&self, root: &Path, loader: &Loader, start: &Start) -> Stacks {
        let Some(plain) = start
            .deployment
            .as_ref()
            .filter(|_| !start.files.is_empty())
        else {
            return Stacks::new();
        };
        let mut stacks = Stacks::new();
        let flags = &self.run.session.variable_files;
        if self.takes_flags(root) {
            let names: Vec<String> = flags
                .iter()
                .map(|file| paths::relative(file, root))
                .collect();
            stacks.insert(names.join("+"), self.given(plain, flags, loader));
        } else if self.is_listed(root) {
            for listed in self.listed_stacks(root) {
                let deployment = Deployment {
                    workspace: listed.workspace.clone(),
                    ..self.given(plain, &listed.variable_files, loader)
                };
                stacks.insert(listed.name.clone(), deployment);
            }
            return stacks;
        } else {
            stacks = self.guessed_stacks(root, loader, plain);
        }
        self.add_workspaces(root, loader, start, &mut stacks);
        stacks
    }

    /// The earlier version may have had a file's values from anywhere. That the current one lacks it is reported.
    fn given(&self, plain: &Deployment, files: &[PathBuf], loader: &Loader) -> Deployment {
        let mut deployment = plain.clone();
        for file in files {
            if loader.files.is_file(file) || std::ptr::eq(loader, self.run.loader) {
                deployment.variable_files.push(file.clone());
            } else {
                deployment.unseen_variables.extend(self.names_in(file));
            }
        }
        deployment
    }

    /// For a version that has no stacks, to be compared with one that has this.
    pub fn stand_in(&self, plain: &Deployment, other: &Deployment) -> Deployment {
        let mut deployment = plain.clone();
        deployment.workspace.clone_from(&other.workspace);
        for file in &other.variable_files {
            deployment.unseen_variables.extend(self.names_in(file));
        }
        deployment
    }

    fn guessed_stacks(&self, root: &Path, loader: &Loader, plain: &Deployment) -> Stacks {
        let assigned = self.assignment.by_root.get(root).into_iter().flatten();
        let files: Vec<&PathBuf> = assigned.filter(|file| loader.files.is_file(file)).collect();
        let lies_beneath = |layer: &Path, file: &Path| {
            let is_above = paths::parent(layer) != paths::parent(file);
            is_shared(layer)
                && file.starts_with(paths::parent(layer))
                && (is_above || !is_shared(file))
        };
        let required = if files.len() > 1 {
            self.unset_variables(root)
        } else {
            Names::new()
        };
        let mut stacks = Stacks::new();
        for file in &files {
            if files.iter().any(|other| lies_beneath(file, other)) {
                continue;
            }
            let layers = files.iter().filter(|layer| lies_beneath(layer, file));
            let mut own: Vec<PathBuf> = layers.map(|layer| (*layer).clone()).collect();
            own.sort_by_key(|layer| layer.components().count());
            own.extend(other_parts_of_environment(file, &files, loader));
            own.push((*file).clone());
            let mut deployment = plain.clone();
            deployment
                .unseen_variables
                .extend(self.set_by_companions(&own, &files, &required));
            deployment.variable_files = own;
            stacks.insert(paths::relative(file, root), deployment);
        }
        stacks
    }

    /// A file that sets none of a stack's variables, and one that it cannot do without, may be given together with it.
    fn set_by_companions(&self, own: &[PathBuf], files: &[&PathBuf], required: &Names) -> Names {
        let names_in =
            |file: &PathBuf| self.assignment.names.get(file).cloned().unwrap_or_default();
        let set: Names = own.iter().flat_map(names_in).collect();
        let others = files.iter().map(|file| names_in(file));
        let companions =
            others.filter(|names| names.is_disjoint(&set) && !names.is_disjoint(required));
        companions.flatten().collect()
    }

    /// A stack of variable files is taken to be deployed to the workspace that its name has, if there is one.
    fn add_workspaces(&self, root: &Path, loader: &Loader, start: &Start, stacks: &mut Stacks) {
        let mut sources = self
            .files_used_by(root)
            .into_iter()
            .filter_map(|file| loader.source(file).ok());
        if !sources.any(|file| roots::names_workspace(&file.text)) {
            return;
        }
        let project = Project::read(Unit::of_module(root), loader);
        let workspaces = |deployment: &Deployment| {
            let start = Start::of_root(start.files.clone(), deployment.clone());
            let program = project.evaluate(Purpose::Listing, self.run, loader, &start, None);
            program.workspaces.unwrap_or_default()
        };
        for (name, deployment) in stacks.iter_mut() {
            let mut named = workspaces(deployment);
            named.retain(|workspace| name.split(['/', '.']).any(|step| step == workspace));
            deployment.workspace = named.pop_first().filter(|_| named.is_empty());
        }
        // A stack whose workspace is not known stands for any.
        let taken: Option<Names> = stacks
            .values()
            .map(|stack| stack.workspace.clone())
            .collect();
        let (Some(plain), Some(taken)) = (&start.deployment, taken) else {
            return;
        };
        if self.takes_flags(root) {
            return;
        }
        let mut other = plain.clone();
        for file in stacks.values().flat_map(|stack| &stack.variable_files) {
            other.unseen_variables.extend(self.names_in(file));
        }
        for name in workspaces(plain).difference(&taken) {
            other.workspace = Some(name.clone());
            stacks.insert(name.clone(), other.clone());
        }
    }
}

/// Where each environment has a folder, the files in it that set different variables are given together.
fn other_parts_of_environment(file: &Path, files: &[&PathBuf], loader: &Loader) -> Vec<PathBuf> {
    let folder = paths::parent(file);
    let (beside, elsewhere): (Vec<&PathBuf>, Vec<&PathBuf>) = files
        .iter()
        .partition(|other| paths::parent(other) == folder);
    let has_twin = |own: &&PathBuf| {
        elsewhere.iter().any(|other| {
            other.file_name() == own.file_name() && paths::parent(other).parent() == folder.parent()
        })
    };
    if !beside.iter().any(has_twin) {
        return Vec::new();
    }
    let mut seen = Names::new();
    for part in &beside {
        let Ok(module) = roots::read_variable_file(loader, part) else {
            return Vec::new();
        };
        if !roots::assigned_names(&module).all(|name| seen.insert(name.to_owned())) {
            return Vec::new();
        }
    }
    let others = beside
        .into_iter()
        .filter(|other| *other != file && !is_shared(other));
    others.cloned().collect()
}

fn is_shared(file: &Path) -> bool {
    roots::words_of(paths::file_name(file)).all(|word| SHARED.contains(&word))
}
