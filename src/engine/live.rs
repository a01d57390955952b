//! A workspace that stays open while an editor changes its files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::fixing::Rewrites;
use super::project::TOOL_VERSIONS;
use super::{Base, Error, Evaluated, Options, Outcome, Run, Targets, Workspace, on_workers, walk};
use crate::lang;
use crate::policy::{APPROVALS, CONFIG_FILE};
use crate::source::git::Repository;
use crate::source::{Buffers, Disk, Files, Memo, paths};

/// Beside a program or above it, these decide how it is checked.
pub fn steering_files() -> impl Iterator<Item = &'static str> {
    let manifests = lang::languages()
        .flat_map(|language| language.files.manifests)
        .copied();
    [CONFIG_FILE, TOOL_VERSIONS, "Pulumi.yaml"]
        .into_iter()
        .chain(manifests)
}

#[derive(PartialEq, Eq)]
struct Stamp {
    modified: Option<SystemTime>,
    length: u64,
}

#[expect(clippy::disallowed_methods, reason = "watches the disk")]
fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok()?;
    Some(Stamp {
        modified: metadata.modified().ok(),
        length: metadata.len(),
    })
}

pub struct Live {
    workspace: Result<Workspace, Arc<Error>>,
    buffers: Arc<Buffers>,
    /// Editors do not all watch files, and none watches `.git` and `node_modules` in full.
    stamps: BTreeMap<PathBuf, Option<Stamp>>,
    /// Buffers that differ from the disk, and that git does not list as changed.
    unsaved: BTreeSet<PathBuf>,
    open: BTreeSet<PathBuf>,
}

impl Live {
    /// `scope` is a folder, or a file that stands alone.
    #[expect(clippy::disallowed_methods, reason = "no version is chosen yet")]
    pub fn open(scope: &Path, base: Base) -> Self {
        let mut watched = vec![scope.join(APPROVALS)];
        if let Some(repository) = Repository::containing(scope) {
            watched.extend(repository.head_files());
            watched.extend(repository.files_of_other_branches());
        }
        let stamps = watched
            .into_iter()
            .map(|path| (path.clone(), stamp(&path)))
            .collect();
        let folder = if scope.is_dir() {
            scope
        } else {
            paths::parent(scope)
        };
        let options = Options {
            paths: vec![scope.to_owned()],
            base,
            ..Options::new(folder)
        };
        let workspace = on_workers(|| Workspace::open(&options, Arc::new(Disk::default())))
            .flatten()
            .map_err(Arc::new);
        let mut live = Self {
            workspace,
            buffers: Arc::default(),
            stamps,
            unsaved: BTreeSet::new(),
            open: BTreeSet::new(),
        };
        // The base stays an overlay of the disk, which typing does not change.
        if let Ok(workspace) = &mut live.workspace {
            workspace.loader = workspace.session.loader(live.buffers.clone());
            if let Some(base) = &mut workspace.versions.revision {
                base.programs = Some(Memo::default());
            }
            let mut named = Vec::new();
            for (_, config) in workspace.targets.settings.all() {
                named.extend_from_slice(&config.schemas);
                if let Some(baseline) = &config.baseline {
                    named.push(baseline.clone());
                }
            }
            live.watch(named);
        }
        live
    }

    fn watch(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        for path in paths {
            self.stamps
                .entry(path)
                .or_insert_with_key(|path| stamp(path));
        }
    }

    fn watch_around(&mut self, file: &Path) {
        self.watch([file.to_owned()]);
        for folder in file.ancestors().skip(1) {
            self.watch(steering_files().map(|name| folder.join(name)));
            for language in lang::languages() {
                if let (Some(sdks), Some(package_file)) =
                    (language.files.installed_sdks, language.files.package_file)
                {
                    let installed = folder.join(sdks);
                    let packages = Disk::default().list(&installed);
                    self.watch(packages.iter().map(|package| package.join(package_file)));
                    self.watch([installed]);
                }
            }
        }
    }

    /// Whether the disk has changed under it, so that it must be opened again.
    pub fn is_stale(&self) -> bool {
        self.stamps
            .iter()
            .any(|(path, known)| stamp(path) != *known)
    }

    /// `None` goes back to what the disk holds.
    pub fn set(&mut self, file: &Path, text: Option<&str>) {
        if !self.stamps.contains_key(&file.with_file_name(CONFIG_FILE))
            || !self.stamps.contains_key(file)
        {
            self.watch_around(file);
        }
        self.buffers.set(file, text);
        if text.is_some() {
            self.open.insert(file.to_owned());
        } else {
            self.open.remove(file);
        }
        let Ok(workspace) = &mut self.workspace else {
            return;
        };
        workspace.loader.forget(file);
        if walk::is_searched(file) {
            let Workspace {
                index,
                targets,
                loader,
                ..
            } = workspace;
            let _ = on_workers(|| index.add(vec![file.to_owned()], targets, loader));
        }
        let Some(revision) = &mut workspace.versions.revision else {
            return;
        };
        if revision.repositories.is_empty() {
            return;
        }
        let is_saved = text.is_none_or(|text| {
            Disk::default()
                .source(file)
                .is_ok_and(|saved| saved.text == text)
        });
        if !is_saved && revision.changed.insert(file.to_owned()) {
            self.unsaved.insert(file.to_owned());
        } else if is_saved && self.unsaved.remove(file) {
            revision.changed.remove(file);
        }
    }

    fn about<'a>(workspace: &Workspace, files: impl IntoIterator<Item = &'a Path>) -> Targets {
        let files = files.into_iter().map(Path::to_owned).collect();
        Targets {
            folders: Vec::new(),
            files,
            ..workspace.targets.clone()
        }
    }

    /// What `pulint check` would say of these files.
    pub fn check(&mut self, files: &[&Path]) -> Result<Outcome, Arc<Error>> {
        let workspace = self.workspace.as_ref().map_err(Arc::clone)?;
        let outcome =
            on_workers(|| workspace.check(&Self::about(workspace, files.iter().copied())))?;
        let read = workspace.loader.files_read();
        self.watch(read);
        Ok(outcome?)
    }

    pub fn workspace(&self) -> Result<&Workspace, Arc<Error>> {
        self.workspace.as_ref().map_err(Arc::clone)
    }

    /// Like [`Self::check`], with texts that are taken back afterwards.
    pub(super) fn check_rewritten(
        &mut self,
        rewrites: &Rewrites,
        files: &[&Path],
    ) -> Result<Outcome, Error> {
        let open = self.open.clone();
        for (path, rewrite) in rewrites {
            self.set(path, Some(&rewrite.text));
        }
        let files: Vec<&Path> = rewrites
            .keys()
            .map(PathBuf::as_path)
            .chain(files.iter().copied())
            .collect();
        let outcome = self.check(&files);
        for (path, rewrite) in rewrites {
            self.set(path, open.contains(path).then_some(&rewrite.original.text));
        }
        outcome.map_err(Error::Earlier)
    }

    /// What `pulint plan` would say of these folders, or with none of the whole scope.
    pub fn plan(&mut self, folders: Vec<PathBuf>) -> Result<Outcome, Arc<Error>> {
        let workspace = self.workspace.as_mut().map_err(|error| Arc::clone(error))?;
        let mut targets = workspace.targets.clone();
        if !folders.is_empty() {
            targets.folders = folders;
        }
        (workspace.session.plans_all, workspace.options.plans_all) = (true, true);
        let outcome = on_workers(|| workspace.check(&targets));
        (workspace.session.plans_all, workspace.options.plans_all) = (false, false);
        let read = workspace.loader.files_read();
        self.watch(read);
        Ok(outcome??)
    }

    /// The programs that a file takes part in, as far as their options go.
    pub fn options_of(&self, file: &Path) -> Vec<Evaluated> {
        self.evaluate(file, |run| run.evaluate_options())
    }

    /// Every resource that a file declares.
    pub fn resources_of(&self, file: &Path) -> Vec<Evaluated> {
        self.evaluate(file, |run| run.evaluate_file(file))
    }

    fn evaluate(
        &self,
        file: &Path,
        work: impl FnOnce(&Run<'_>) -> Vec<Evaluated> + Send,
    ) -> Vec<Evaluated> {
        let Ok(workspace) = &self.workspace else {
            return Vec::new();
        };
        let targets = Self::about(workspace, [file]);
        let Workspace {
            session,
            index,
            loader,
            ..
        } = workspace;
        on_workers(|| work(&Run::new(session, &targets, index, loader, None))).unwrap_or_default()
    }
}
