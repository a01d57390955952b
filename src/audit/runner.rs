//! Checks repositories a few at a time.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::clone;
use super::error::{Error, Failure};
use super::inputs::{Identity, Place, Repository};
use super::resources::Unprotected;
use super::row::Row;
use super::since::AuditBase;
use crate::engine::{self, Base, EditCheck, Options, Skip, Workspace, catalog, on_workers};
use crate::ir::project::ProjectFile;
use crate::lang;
use crate::model::Linking;
use crate::model::finding::Rule;
use crate::model::{self, CliVersion};
use crate::policy::Settings;
use crate::report::Unchecked;
use crate::source::SourceFile;

pub struct Runner {
    options: Options,
    base: Option<AuditBase>,
    settings: String,
    clone_timeout: Duration,
}

impl Runner {
    /// Fails for flags that would fail every repository.
    pub fn new(
        mut options: Options,
        base: Option<AuditBase>,
        clone_timeout: Duration,
    ) -> Result<Self, Error> {
        options.base = Base::None;
        options.schemas = options
            .schemas
            .iter()
            .map(|schema| options.folder.join(schema))
            .collect();
        if let Some(version) = &options.pulumi_version {
            CliVersion::exact(version).map_err(engine::Error::from)?;
        }
        catalog(&options, &Settings::default())?;
        Ok(Self {
            settings: settings(&options, base.as_ref()),
            base,
            options,
            clone_timeout,
        })
    }

    /// Whether a row of an earlier run can stand for this one.
    pub fn accepts(&self, row: &Row) -> bool {
        row.failure().is_none() && row.no_base.is_none() && row.settings == self.settings
    }

    /// Plain threads take one repository each, so that at most `jobs` are in memory. They share the workers.
    pub fn check_all(
        &self,
        repositories: &[Repository],
        jobs: usize,
        mut on_row: impl FnMut(Row) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let next = AtomicUsize::new(0);
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for _ in 0..jobs.min(repositories.len()) {
                let (sender, next) = (sender.clone(), &next);
                let work = move || {
                    while let Some(repository) =
                        repositories.get(next.fetch_add(1, Ordering::Relaxed))
                    {
                        let row = guarded(&repository.identity, &self.settings, || {
                            self.check(repository)
                        });
                        if sender.send(row).is_err() {
                            break;
                        }
                    }
                };
                // Freeing a deeply nested program takes more than a thread's usual stack.
                let thread = std::thread::Builder::new().stack_size(16 << 20);
                thread.spawn_scoped(scope, work).map_err(Error::Threads)?;
            }
            drop(sender);
            for row in receiver {
                on_row(row)?;
            }
            Ok(())
        })
    }

    #[expect(clippy::disallowed_methods, reason = "an audit checks the disk alone")]
    fn check(&self, repository: &Repository) -> Result<Row, Failure> {
        match &repository.place {
            Place::Unusable(cause) => Err(cause.clone().into()),
            Place::Folder(root) => self.check_folder(&repository.identity, root),
            Place::Remote(remote) => {
                let checkout = clone::clone(remote, self.base.is_some(), self.clone_timeout)?;
                let mut row = self.check_folder(&repository.identity, &checkout.root)?;
                if let Some(report) = &mut row.report
                    && checkout.root.join(".gitmodules").is_file()
                {
                    let reason = "submodules are not cloned".to_owned();
                    report.unchecked.insert(
                        0,
                        Unchecked {
                            file: ".gitmodules".into(),
                            line: 1,
                            reason,
                        },
                    );
                }
                Ok(Row {
                    commit: Some(checkout.commit.clone()),
                    ..row
                })
            }
        }
    }

    fn check_folder(&self, identity: &Identity, root: &Path) -> Result<Row, Failure> {
        let options = Options {
            folder: root.to_owned(),
            confined_to: Some(root.to_owned()),
            ..self.options.clone()
        };
        let planned = self.base.as_ref().map(|base| {
            let base = Base::Revision(base.revision_in(root)?);
            Options {
                base,
                ..options.clone()
            }
            .open()
        });
        // A repository that lacks the base is still checked for the rest.
        let ((workspace, mut outcome), skip) = match planned {
            None => (options.open()?, Some(Skip::Audit)),
            Some(Err(engine::Error::Base(cause))) => (options.open()?, Some(Skip::NoHead(cause))),
            Some(opened) => (opened?, None),
        };
        outcome.unchecked.extend(programs_outside(&workspace, root));
        model::Unchecked::sort(&mut outcome.unchecked);
        let no_base = skip
            .as_ref()
            .filter(|skip| **skip != Skip::Audit)
            .map(Skip::to_string);
        if let Some(skip) = skip {
            outcome.edits = EditCheck::Skipped(skip);
        }
        let exposures = on_workers(|| workspace.exposures())?;
        Ok(Row {
            no_base,
            unprotected: Some(Unprotected::new(&exposures, root)),
            fails: outcome.is_blocked(),
            ..Row::checked(identity, &self.settings, &outcome, root)
        })
    }
}

/// Projects whose `main` leads out of the repository. The check itself says so only for a YAML program.
fn programs_outside(workspace: &Workspace, root: &Path) -> Vec<model::Unchecked> {
    let mut unchecked = Vec::new();
    for path in workspace.index.project_files() {
        if workspace.targets.contains(path)
            && let Ok(file) = workspace.loader.source(path)
            && let Some(main) = main_of_code(&file)
            && is_outside(&main, root)
        {
            let reason = model::Reason::MainOutsideRepository;
            unchecked.push(model::Unchecked::new(file.start(), reason));
        }
    }
    unchecked
}

fn main_of_code(file: &Arc<SourceFile>) -> Option<PathBuf> {
    if !file.text.contains("main") {
        return None;
    }
    let read = || {
        let project = ProjectFile::read(Arc::clone(file)).ok()?;
        let language = lang::language_of_runtime(project.runtime()?);
        if language.is_some_and(|language| language.linking == Linking::Alone) {
            return None;
        }
        Some(project.main())
    };
    on_workers(read).ok()?
}

#[expect(clippy::disallowed_methods, reason = "an audit checks the disk alone")]
fn is_outside(path: &Path, root: &Path) -> bool {
    !path.starts_with(root)
        || path
            .canonicalize()
            .is_ok_and(|real| !real.starts_with(root))
}

fn guarded(
    identity: &Identity,
    settings: &str,
    check: impl FnOnce() -> Result<Row, Failure>,
) -> Row {
    let checked = catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|panic| {
        let said = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(Failure::Panic {
            said: said.map(str::to_owned),
        })
    });
    checked.unwrap_or_else(|cause| Row::failed(identity, settings, &cause))
}

/// The same on every machine that checks in the same way, so a schema counts by its content.
#[expect(
    clippy::disallowed_methods,
    reason = "supplied schemas come from the disk"
)]
fn settings(options: &Options, base: Option<&AuditBase>) -> String {
    let mut words = vec![format!("pulint {}", env!("CARGO_PKG_VERSION"))];
    words.extend(base.map(AuditBase::to_string));
    for (flag, rules) in [("select", &options.select), ("ignore", &options.ignore)] {
        let names: Vec<&str> = Rule::ALL
            .iter()
            .filter(|rule| rules.contains(rule))
            .map(|rule| rule.name())
            .collect();
        if !names.is_empty() {
            words.push(format!("--{flag} {}", names.join(",")));
        }
    }
    if let Some(version) = &options.pulumi_version {
        words.push(format!("--pulumi-version {version}"));
    }
    for schema in &options.schemas {
        let name = match std::fs::read(schema) {
            Ok(bytes) => Sha256::digest(bytes)
                .iter()
                .take(6)
                .map(|byte| format!("{byte:02x}"))
                .collect(),
            Err(_) => schema.display().to_string(),
        };
        words.push(format!("--schema {name}"));
    }
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_on_a_worker_is_a_row() {
        let identity = Identity {
            repository: "a".into(),
            source: "a".into(),
        };
        let row = guarded(&identity, "", || {
            Ok(on_workers(|| {
                std::panic::resume_unwind(Box::new("out of range"))
            })?)
        });
        assert_eq!(row.failure(), Some("pulint has a bug: out of range"));
        assert_eq!(on_workers(|| 1).unwrap(), 1);
    }
}
