//! Picks the Terraform roots to plan, and gives each version of one its stacks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::pairs::{Pair, Side};
use super::reach::Reach;
use crate::engine::Run;
use crate::engine::layout::{Layout, Stacks};
use crate::engine::project::Project;
use crate::engine::units::Unit;
use crate::ir::{Deployment, Loader};
use crate::lang::roots;
use crate::source::paths;

fn units(roots: BTreeSet<PathBuf>) -> impl Iterator<Item = Unit> {
    roots.into_iter().map(|root| Unit::of_module(&root))
}

/// Whether `--stack` means this one. A stack that is named by a file also goes by the file's stem or folder.
pub(super) fn is_named(stack: &str, wanted: &str) -> bool {
    let file = Path::new(stack);
    let parts = [paths::stem(file), paths::file_name(paths::parent(file))];
    stack == wanted.trim_start_matches("./")
        || (roots::is_variable_file(file) && parts.contains(&wanted))
}

impl Run<'_> {
    /// Those that use a file which the paths name.
    pub(super) fn named_roots(&self, layout: &Layout<'_>) -> BTreeSet<Unit> {
        let mut files = self.index.named(self.targets);
        files.retain(|file| roots::is_of_layout(file) && self.targets.contains(file));
        // One file stands for its folder's configuration.
        let mut folders = BTreeSet::new();
        files.retain(|file| !roots::is_configuration(file) || folders.insert(paths::parent(file)));
        files
            .into_iter()
            .flat_map(|file| units(layout.users_of(file)))
            .collect()
    }

    /// `nearby` are the units that may read one of the files as data. It may hold modules in place of their roots.
    pub(super) fn roots_reached_by(
        &self,
        layout: &Layout<'_>,
        changed: &[PathBuf],
        nearby: &BTreeSet<Unit>,
    ) -> Reach {
        let mut reach = Reach::default();
        for file in changed {
            let users = units(layout.users_of(file));
            if roots::is_configuration(file)
                || roots::is_wrapper(file)
                || !self.loader.files.is_file(file)
            {
                reach.by_code.extend(users);
            } else {
                reach.by_other_files.extend(users);
            }
        }
        for unit in nearby.iter().filter(|unit| unit.is_module()) {
            reach
                .by_other_files
                .extend(units(layout.roots_of(&unit.root)));
        }
        reach
    }
}

impl<'a> Side<'a> {
    pub(super) fn of_root(layout: &Layout<'_>, unit: &Unit, loader: &'a Loader) -> Self {
        let start = layout.start_of(&unit.root, loader);
        Self {
            stacks: layout.stacks_of(&unit.root, loader, &start),
            project: Project::read(unit.clone(), loader),
            loader,
            start,
        }
    }

    /// A version without stacks may have been deployed as any of the other's.
    fn borrow_stacks(&mut self, layout: &Layout<'_>, others: &Stacks) {
        if let Some(plain) = self
            .start
            .deployment
            .as_ref()
            .filter(|_| self.stacks.is_empty())
        {
            let stand_in = |(name, other): (&String, &Deployment)| {
                (name.clone(), layout.stand_in(plain, other))
            };
            self.stacks = others.iter().map(stand_in).collect();
        }
    }
}

impl<'a> Pair<'a> {
    pub(super) fn of_root(layout: &Layout<'_>, mut old: Side<'a>, mut new: Side<'a>) -> Self {
        let (was_at, is_at) = (&old.project.unit.root, &new.project.unit.root);
        let was_library = layout.is_library(was_at);
        for deployment in old.stacks.values_mut().chain(&mut old.start.deployment) {
            deployment.initialised_in = Some(is_at.clone()).filter(|_| was_at != is_at);
        }
        rename_moved(&mut old.stacks, &new.stacks);
        old.borrow_stacks(layout, &new.stacks);
        new.borrow_stacks(layout, &old.stacks);
        Self {
            old,
            new,
            was_library,
        }
    }
}

/// A stack whose file has moved, alone or with its root, is the one whose file is most like it.
fn rename_moved(old: &mut Stacks, new: &Stacks) {
    let only_in = |own: &Stacks, other: &Stacks| -> Vec<(String, PathBuf)> {
        let left = own.iter().filter(|(name, _)| !other.contains_key(*name));
        left.filter_map(|(name, stack)| Some((name.clone(), stack.variable_files.last()?.clone())))
            .collect()
    };
    let (gone, added) = (only_in(old, new), only_in(new, old));
    let shared_steps = |a: &Path, b: &Path| {
        let steps = a.iter().rev().zip(b.iter().rev());
        usize::from(paths::stem(a) == paths::stem(b)) + steps.take_while(|(a, b)| a == b).count()
    };
    let likest = |file: &Path, among: &[(String, PathBuf)]| {
        let mut ranked: Vec<_> = among
            .iter()
            .map(|(name, other)| (shared_steps(file, other), name.clone()))
            .collect();
        ranked.sort();
        let (likeness, name) = ranked.pop()?;
        (likeness > ranked.last().map_or(0, |(next, _)| *next)).then_some(name)
    };
    for (name, file) in &added {
        if let Some(former) = likest(file, &gone)
            && let Some(was) = old
                .get(&former)
                .and_then(|stack| stack.variable_files.last())
            && likest(was, &added).as_ref() == Some(name)
            && let Some(stack) = old.remove(&former)
        {
            old.insert(name.clone(), stack);
        }
    }
}
