//! Everything that a check reads before it evaluates anything.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::review::review;
use super::{Base, EditCheck, Error, Index, Options, Outcome, Session, Targets, Versions, walk};
use crate::catalog::{Catalog, CatalogOptions};
use crate::ir::Loader;
use crate::model::finding::{Rule, Severity};
use crate::model::{CliVersion, Reason};
use crate::policy::{Baseline, Checked, CheckedEdits, Config, Settings};
use crate::source::git::Repository;
use crate::source::{Files, paths};

pub struct Workspace {
    /// With every path made absolute.
    pub options: Options,
    pub session: Session,
    pub targets: Targets,
    pub versions: Versions,
    pub index: Index,
    pub loader: Loader,
}

impl Workspace {
    /// Must run inside [`super::on_workers`]. `files` stands for the work tree.
    pub fn open(written: &Options, files: Arc<dyn Files>) -> Result<Self, Error> {
        let options = written.made_absolute()?;
        let cli = options
            .pulumi_version
            .as_deref()
            .map(CliVersion::exact)
            .transpose()?;
        // The version that is checked may have a file that the work tree lacks.
        let is_off_disk = matches!(options.base, Base::Staged | Base::Range { .. });
        let is_absent = |path: &&PathBuf| {
            is_off_disk && files.kind(&paths::join(&options.folder, path)).is_none()
        };
        let absent: Vec<&PathBuf> = options.paths.iter().filter(is_absent).collect();
        let present: Vec<PathBuf> = options
            .paths
            .iter()
            .filter(|path| !absent.contains(path))
            .cloned()
            .collect();
        let mut targets = Targets::new(&options.folder, &present, options.confined_to.as_deref())?;
        if !absent.is_empty() {
            targets.look_through(&options.folder, present.is_empty());
        }
        let disk = Arc::clone(&files);
        if options.with_removed {
            targets.look_through(&options.folder, options.paths.is_empty());
        }
        let (versions, mut found) = rayon::join(
            || Versions::load(&options, &targets, files),
            || walk::files_in(&targets, options.confined_to.as_deref()),
        );
        let mut versions = versions?;
        for path in absent {
            let file = paths::join(&options.folder, path);
            if versions.current.kind(&file).is_none() && options.base == Base::Staged {
                return Err(Error::Missing(path.clone()));
            }
            targets.files.insert(file);
        }
        if let Some(revision) = &mut versions.revision {
            revision.keep_saved(&options.rewritten);
        }
        if let Base::Folder(folder) = &written.base {
            versions.edit_check = EditCheck::Against(folder.display().to_string());
        }
        if options.confined_to.is_none() {
            let changed = versions
                .revision
                .iter()
                .flat_map(|revision| &revision.changed);
            walk::add_surroundings(&mut found, changed, &mut targets, &options.folder);
        }
        if let Some(missing) = options
            .var_files
            .iter()
            .position(|file| !versions.current.is_file(file))
        {
            return Err(Error::Missing(written.var_files[missing].clone()));
        }
        if let Some(revision) = &mut versions.revision {
            revision.add_aliases(&found.links, &*versions.current);
            if options.with_removed {
                // A hook names only what the work tree has.
                let is_gone = |path: &&PathBuf| {
                    versions.current.kind(path).is_none() || disk.kind(path).is_none()
                };
                let removed = revision.changed_below(&options.folder).filter(is_gone);
                targets
                    .files
                    .extend(removed.chain(&revision.submodules).cloned());
            }
        }
        let configs = std::mem::take(&mut found.configs);
        let settings = Settings::load(
            &options.config,
            &*versions.current,
            targets.starts(),
            configs,
            &options.folder,
        )?;
        let catalog = catalog(&options, &settings)?;
        targets.settings = Arc::new(settings);
        let session = Session {
            catalog,
            modules: Arc::default(),
            cli,
            stack: options.stack.clone(),
            variable_files: options.var_files.clone(),
            plans_all: options.plans_all,
            compares_all: options.compares_all,
            finds_unstable: options.reports(Rule::UnstableInput),
        };
        let loader = session.loader(Arc::clone(&versions.current));
        let mut index = Index::build(found, &versions, &targets, &loader);
        if let Some(revision) = &mut versions.revision {
            for submodule in &revision.submodules {
                revision.changed.extend(index.files_below(submodule));
            }
        }
        if options.parses_all {
            index.skip_nothing();
        }
        Ok(Self {
            options,
            session,
            targets,
            versions,
            index,
            loader,
        })
    }

    /// Must run inside [`super::on_workers`].
    pub fn check(&self, targets: &Targets) -> Result<Outcome, Error> {
        let mut outcome =
            self.session
                .analyse(targets, &self.versions, &self.index, &self.loader)?;
        review(&mut outcome, self, targets)?;
        Ok(outcome)
    }

    /// Accepts the findings, and drops the entries that this check has shown to be mended.
    pub fn update_baseline(&self, baseline: &mut Baseline, outcome: &Outcome) {
        let edits = match (&outcome.edits, &self.options.stack) {
            (EditCheck::Skipped(_), _) => CheckedEdits::None,
            // A state tells of one stack of one project.
            _ if self.versions.state.is_some() || !self.options.var_files.is_empty() => {
                CheckedEdits::None
            }
            (_, Some(stack)) => CheckedEdits::OfStack(stack),
            (_, None) => CheckedEdits::All,
        };
        // One file that cannot be read may hide the findings of those beside it.
        let all = outcome
            .findings
            .iter()
            .chain(outcome.suppressed.iter().map(|entry| &entry.finding));
        let unreadable = all
            .filter(|finding| finding.rule == Rule::UnreadableFile)
            .map(|finding| &finding.span);
        let hidden = outcome
            .unchecked
            .iter()
            .filter(|entry| matches!(entry.reason, Reason::HiddenFinding(_) | Reason::Template));
        let unread: Vec<&Path> = unreadable
            .chain(hidden.map(|entry| &entry.span))
            .map(|span| span.file.folder())
            .collect();
        let settings = &self.targets.settings;
        let is_sparse = Repository::containing(&self.options.folder)
            .is_some_and(|repository| repository.is_sparse());
        let checked = Checked {
            file: &|file| {
                self.targets.contains(file)
                    && !unread.contains(&paths::parent(file))
                    && settings.broken_over(file).is_none()
                    && (!is_sparse || self.versions.current.is_file(file))
            },
            rule: &|rule, file| {
                let is_on = |config: &Config| config.level(rule, file, Severity::Info).is_some();
                self.options.reports(rule)
                    && (self.options.select.contains(&rule)
                        || settings.governing(file).is_none_or(is_on))
            },
            edits,
        };
        baseline.replace(&outcome.findings, &checked);
    }
}

/// The schemas of the flags, and those of each configuration for the folder that it governs.
#[expect(
    clippy::disallowed_methods,
    reason = "supplied schemas come from the disk"
)]
pub fn catalog(options: &Options, settings: &Settings) -> Result<Catalog, Error> {
    let confine_to = options.confined_to.clone();
    let mut catalog = Catalog::new(&CatalogOptions {
        supplied: options.schemas.clone(),
        confine_to,
    })?;
    for (governed, config) in settings.all() {
        for schema in &config.schemas {
            let is_inside = |root: &Path| {
                schema.starts_with(root)
                    && fs::canonicalize(schema)
                        .is_ok_and(|real| real.starts_with(root) && real.is_file())
            };
            if !options.confined_to.as_deref().is_none_or(is_inside) {
                let name = paths::relative(schema, &options.folder);
                return Err(Error::SchemaOutside { name });
            }
            catalog.supply_below(governed, schema)?;
        }
    }
    Ok(catalog)
}
