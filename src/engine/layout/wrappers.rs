//! The Terragrunt units, and the files and folders that each uses.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Layout;
use crate::engine::Revision;
use crate::engine::project::{Project, Start};
use crate::engine::units::Unit;
use crate::eval::Purpose;
use crate::ir::{Deployment, Loader};
use crate::lang::roots::{self, WRAPPER_FILE};
use crate::source::paths;

#[derive(Default)]
pub(super) struct Wrappers {
    units: BTreeMap<PathBuf, Survey>,
    /// The units that deploy each other folder.
    by_source: BTreeMap<PathBuf, Vec<PathBuf>>,
}

#[derive(Default)]
struct Survey {
    sources: BTreeSet<PathBuf>,
    included: BTreeSet<PathBuf>,
    /// Among them are the files of the units that it depends on.
    data: BTreeSet<PathBuf>,
}

impl Survey {
    fn add(&mut self, layout: &Layout<'_>, loader: &Loader, file: &Path) {
        if !loader.files.is_file(file) {
            return;
        }
        let start = Start::of_root(
            [file.to_owned()].into(),
            Deployment {
                is_survey: true,
                ..Deployment::default()
            },
        );
        let project = Project::read(Unit::of_module(paths::parent(file)), loader);
        let program = project.evaluate(Purpose::Listing, layout.run, loader, &start, None);
        self.sources.extend(program.module_folders);
        self.included
            .extend(program.files.into_iter().filter(|other| other != file));
        self.data.extend(program.data_files);
    }

    fn uses(&self, file: &Path) -> bool {
        self.included.contains(file) || file.ancestors().any(|above| self.data.contains(above))
    }
}

impl Wrappers {
    pub fn survey(
        layout: &Layout<'_>,
        files: &BTreeSet<PathBuf>,
        revision: Option<&Revision>,
    ) -> Self {
        let survey = |file: &PathBuf| {
            let mut survey = Survey::default();
            survey.add(layout, layout.run.loader, file);
            if let Some((revision, earlier)) = revision.zip(layout.versions.get(1)) {
                let has_changed = |used: &PathBuf| revision.has_changed(used);
                if has_changed(file) || survey.included.iter().chain(&survey.data).any(has_changed)
                {
                    survey.add(layout, earlier, file);
                }
            }
            (paths::parent(file).to_owned(), survey)
        };
        let files = files.par_iter().filter(|file| roots::is_wrapper(file));
        let mut units: BTreeMap<PathBuf, Survey> = files.map(survey).collect();
        // A file that holds shared settings may have a unit's name.
        let included: BTreeSet<PathBuf> = units
            .values()
            .flat_map(|unit| unit.included.clone())
            .collect();
        let below: BTreeSet<PathBuf> = units.keys().cloned().collect();
        units.retain(|folder, _| {
            let is_used = included.contains(&folder.join(WRAPPER_FILE));
            let is_above_others = below
                .range(folder.clone()..)
                .nth(1)
                .is_some_and(|next| next.starts_with(folder));
            !(is_used && is_above_others)
        });
        let mut by_source: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        for (folder, unit) in &units {
            for source in unit.sources.iter().filter(|source| *source != folder) {
                by_source
                    .entry(source.clone())
                    .or_default()
                    .push(folder.clone());
            }
        }
        Self { units, by_source }
    }

    pub fn is_unit(&self, folder: &Path) -> bool {
        self.units.contains_key(folder)
    }

    pub fn units_deploying(&self, folder: &Path) -> impl Iterator<Item = &Path> {
        self.by_source
            .get(folder)
            .into_iter()
            .flatten()
            .map(PathBuf::as_path)
    }

    pub fn has_dependents(&self, unit: &Path) -> bool {
        let file = unit.join(WRAPPER_FILE);
        self.units.values().any(|other| other.data.contains(&file))
    }

    pub fn reads(&self, file: &Path) -> bool {
        let own = roots::is_wrapper(file) && self.is_unit(paths::parent(file));
        own || self.units.values().any(|unit| unit.uses(file))
    }

    /// A file that is gone may have been read by a command.
    pub fn users_of(&self, file: &Path, current: &Loader) -> BTreeSet<PathBuf> {
        let is_gone = !self.units.is_empty() && !current.files.is_file(file);
        let mut users = BTreeSet::new();
        for (folder, unit) in &self.units {
            let is_of_other_unit = roots::is_wrapper(file) && !unit.included.contains(file);
            if (unit.uses(file) && !is_of_other_unit)
                || (is_gone && folder.starts_with(paths::parent(file)))
            {
                users.insert(folder.clone());
            }
        }
        users
    }
}
