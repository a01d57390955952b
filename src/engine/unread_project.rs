//! A Pulumi project whose program is not read, and the files that may be part of that program.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::units::{Unit, tool_of};
use super::walk;
use crate::ir::project::ProjectFile;
use crate::lang::unread::{self, Platform};
use crate::model::Reason;
use crate::policy::CONFIG_FILE;
use crate::source::{Files, paths};

/// One version of such a project.
pub struct UnreadProject<'a> {
    pub file: PathBuf,
    pub reason: Reason,
    files: &'a dyn Files,
    /// Its own, and the one that `main` leads to.
    folders: [PathBuf; 2],
    stack_files: Vec<PathBuf>,
    /// Its program is read, so only the parts of its build in other languages count.
    is_partly_read: bool,
    /// `None` where any file may be code.
    build: Option<Build>,
}

/// What is compiled with a program, as far as a look at the manifests tells.
struct Build {
    platform: &'static Platform,
    module: Option<PathBuf>,
    /// The workspaces that list the module, and the folders that its manifests point to.
    linked: BTreeSet<PathBuf>,
}

/// `None` for a project whose program is read, or that has none.
pub fn why_unread(project: &ProjectFile, files: &dyn Files) -> Option<Reason> {
    if project.has_compiler() {
        return Some(Reason::CompiledEdit);
    }
    let runtime = project.runtime()?;
    let is_in_other_language =
        |platform: &Platform| platform.has_unread_program(&project.main_folder(files), files);
    if unread::is_read_runtime(runtime)
        && !Platform::of_runtime(runtime).is_some_and(is_in_other_language)
    {
        return None;
    }
    Some(Reason::UnreadRuntime(runtime.into()))
}

/// Whether an edit to the file would be listed, although it is not evaluated.
pub fn may_be_unread_code(path: &Path, files: &dyn Files) -> bool {
    if Platform::of_file(path).is_some() {
        return true;
    }
    nearest_project_file(path, files)
        .and_then(|file| UnreadProject::read(&file, files))
        .is_some_and(|project| project.holds(path))
}

impl<'a> UnreadProject<'a> {
    pub fn read(path: &Path, files: &'a dyn Files) -> Option<Self> {
        let project = ProjectFile::read(files.source(path).ok()?).ok()?;
        let (reason, main) = (why_unread(&project, files), project.main_folder(files));
        let platform = match project.runtime() {
            Some(runtime) if !project.has_compiler() => Platform::of_runtime(runtime),
            _ => None,
        };
        Some(Self {
            file: path.to_owned(),
            is_partly_read: reason.is_none(),
            reason: reason.or(platform
                .and(project.runtime())
                .map(|runtime| Reason::UnreadRuntime(runtime.into())))?,
            files,
            stack_files: project.stack_files(files),
            build: platform.map(|platform| Build::around(&main, platform, files)),
            folders: [paths::parent(path).to_owned(), main],
        })
    }

    pub fn surrounds(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| path.starts_with(folder))
    }

    pub fn holds(&self, path: &Path) -> bool {
        if self.is_partly_read && unread::unread_language_of(path).is_none() {
            return false;
        }
        if path == self.file || self.stack_files.iter().any(|file| file == path) {
            return true;
        }
        let Some(build) = &self.build else {
            return self.may_be_own_code(path);
        };
        if Platform::of_file(path) != Some(build.platform) {
            return false;
        }
        let [_, main] = &self.folders;
        let is_inherited =
            build.platform.is_inherited(path) && main.starts_with(paths::parent(path));
        self.surrounds(path) || is_inherited || build.holds(path, self.files)
    }

    fn may_be_own_code(&self, path: &Path) -> bool {
        let Some(folder) = self.folders.iter().rfind(|folder| path.starts_with(folder)) else {
            return false;
        };
        if path
            .strip_prefix(folder)
            .is_ok_and(walk::is_in_skipped_folder)
            || !unread::may_be_code(path)
            || paths::file_name(path) == CONFIG_FILE
            || tool_of(path) != Unit::of_project_file(&self.file).tool
        {
            return false;
        }
        // A project further in answers for its own files.
        nearest_project_file(path, self.files)
            .is_none_or(|nearest| nearest == self.file || !nearest.starts_with(folder))
    }
}

impl Build {
    fn around(main: &Path, platform: &'static Platform, files: &dyn Files) -> Self {
        let module = module_of(main, platform, files);
        let own = module.unwrap_or(main);
        let mut linked = BTreeSet::new();
        for folder in up_to_repository(own, files) {
            for manifest in files.list(folder) {
                if !platform.marks_workspace(&manifest) {
                    continue;
                }
                // A manifest that cannot be read may list it.
                let may_list_it = files
                    .source(&manifest)
                    .map_or(true, |file| file.text.contains(paths::file_name(own)));
                if folder == own || may_list_it {
                    linked.insert(folder.to_owned());
                }
            }
        }
        let mut pending = vec![own.to_owned()];
        while let Some(folder) = pending.pop() {
            for other in referred_modules(&folder, platform, files) {
                if linked.insert(other.clone()) {
                    pending.push(other);
                }
            }
        }
        Self {
            platform,
            module: module.map(Path::to_owned),
            linked,
        }
    }

    fn holds(&self, path: &Path, files: &dyn Files) -> bool {
        if self.linked.iter().any(|folder| path.starts_with(folder)) {
            return true;
        }
        let Some(module) = &self.module else {
            return false;
        };
        path.starts_with(module)
            && module_of(paths::parent(path), self.platform, files) == Some(module)
    }
}

/// The folder and those above it.
fn up_to_repository<'p>(folder: &'p Path, files: &dyn Files) -> Vec<&'p Path> {
    let mut folders = Vec::new();
    for folder in folder.ancestors() {
        folders.push(folder);
        if files.kind(&folder.join(".git")).is_some() {
            break;
        }
    }
    folders
}

pub fn nearest_project_file(path: &Path, files: &dyn Files) -> Option<PathBuf> {
    up_to_repository(paths::parent(path), files)
        .into_iter()
        .find_map(|folder| ProjectFile::path_in(files, folder))
}

fn module_of<'p>(folder: &'p Path, platform: &Platform, files: &dyn Files) -> Option<&'p Path> {
    up_to_repository(folder, files)
        .into_iter()
        .find(|folder| is_module(folder, platform, files))
}

fn is_module(folder: &Path, platform: &Platform, files: &dyn Files) -> bool {
    files
        .list(folder)
        .iter()
        .any(|file| platform.marks_module(file))
}

/// The modules to which a module's manifests give a path that starts with `..`.
fn referred_modules(module: &Path, platform: &Platform, files: &dyn Files) -> Vec<PathBuf> {
    let mut referred = Vec::new();
    for manifest in files.list(module) {
        if !platform.marks_module(&manifest) {
            continue;
        }
        let Ok(file) = files.source(&manifest) else {
            continue;
        };
        for word in file
            .text
            .split(|c: char| c.is_whitespace() || "\"'<>".contains(c))
        {
            if !word.starts_with("..") {
                continue;
            }
            let mut folder = paths::join(module, word.replace('\\', "/"));
            if platform.marks_module(&folder) {
                folder.pop();
            }
            if is_module(&folder, platform, files) {
                referred.push(folder);
            }
        }
    }
    referred
}
