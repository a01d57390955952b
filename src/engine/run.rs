//! One check of one version of the files, and the evaluations that it asks for.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::project::{Project, Start};
use super::units::{self, FilesByUnit};
use super::{Index, Session, Targets};
use crate::eval::{Purpose, Stored};
use crate::ir::Loader;
use crate::model::{CliVersion, Program};
use crate::plan::State;

pub(super) struct Run<'a> {
    pub session: &'a Session,
    pub targets: &'a Targets,
    pub index: &'a Index,
    pub loader: &'a Loader,
    pub state: Option<&'a State>,
    pub stored: Option<Stored<'a>>,
    /// What they register applies to the resources of every other file of their unit.
    pub transform_files: FilesByUnit,
}

/// What one unit declares, and the release by whose behaviour it is judged.
pub struct Evaluated {
    pub program: Program,
    pub cli: CliVersion,
}

impl<'a> Run<'a> {
    pub fn new(
        session: &'a Session,
        targets: &'a Targets,
        index: &'a Index,
        loader: &'a Loader,
        state: Option<&'a State>,
    ) -> Self {
        Self {
            session,
            targets,
            index,
            loader,
            state,
            stored: None,
            transform_files: units::by_unit(index.transform_files(), &*loader.files, targets),
        }
    }

    pub fn by_unit(
        &self,
        loader: &Loader,
        files: impl IntoIterator<Item = PathBuf>,
    ) -> FilesByUnit {
        units::by_unit(files, &*loader.files, self.targets)
    }

    pub fn cli_version(&self, project: &Project) -> CliVersion {
        if let Some(fixed) = project.unit.fixed_cli() {
            return fixed;
        }
        if let Some(given) = &self.session.cli {
            return given.clone();
        }
        if let Some(config) = self.targets.settings.governing(&project.unit.root)
            && let Some(configured) = &config.cli
        {
            return configured.clone();
        }
        if let Some(state) = self.state
            && let Some(recorded) = &state.cli
        {
            return recorded.clone();
        }
        project.cli_version(self.loader)
    }

    /// Evaluates the files that mention an option, and those that import them.
    pub fn evaluate_options(&self) -> Vec<Evaluated> {
        let roots = self.index.option_roots(self.targets, self.loader);
        self.by_unit(self.loader, roots)
            .into_par_iter()
            .map(|(unit, roots)| {
                let project = Project::read(unit, self.loader);
                let mut program = project.evaluate_options(self, roots);
                program.keep_only_options();
                // Finding the release takes a look at every folder above.
                let cli = if program.resources.is_empty() {
                    CliVersion::default()
                } else {
                    self.cli_version(&project)
                };
                Evaluated { program, cli }
            })
            .collect()
    }

    /// Evaluates every resource that one file declares.
    pub fn evaluate_file(&self, file: &Path) -> Vec<Evaluated> {
        let roots = self
            .index
            .declaring([file.to_owned()].into(), self.targets, self.loader);
        let mut evaluated = Vec::new();
        for (unit, roots) in self.by_unit(self.loader, roots) {
            let project = Project::read(unit, self.loader);
            evaluated.push(Evaluated {
                program: project.evaluate(
                    Purpose::Listing,
                    self,
                    self.loader,
                    &Start {
                        edited: [file.to_owned()].into(),
                        ..Start::sweep(roots)
                    },
                    None,
                ),
                cli: self.cli_version(&project),
            });
        }
        evaluated
    }

    /// Whether trouble in a file bears on what was asked for: it is a target, or a target imports it.
    pub fn concerns(&self, file: &Path) -> bool {
        self.targets.contains(file)
            || self
                .index
                .with_importers([file.to_owned()], self.loader)
                .iter()
                .any(|importer| self.targets.contains(importer))
    }
}
