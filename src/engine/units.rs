//! What one command deploys, and which unit each file belongs to.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Targets;
use crate::ir::project::ProjectFile;
use crate::lang;
use crate::model::{CliVersion, Linking, Tool};
use crate::source::{Files, Memo, paths};

/// A folder may hold one unit of each tool.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Unit {
    pub root: PathBuf,
    pub tool: Tool,
}

pub type FilesByUnit = BTreeMap<Unit, BTreeSet<PathBuf>>;

impl Unit {
    /// The unit that a project file describes.
    pub fn of_project_file(file: &Path) -> Self {
        Self {
            root: paths::parent(file).to_owned(),
            tool: Tool::Pulumi,
        }
    }

    /// The unit of a folder whose files share their names.
    pub fn of_module(folder: &Path) -> Self {
        Self {
            root: folder.to_owned(),
            tool: Tool::Terraform,
        }
    }

    pub fn is_module(&self) -> bool {
        self.tool == Tool::Terraform
    }

    /// The file that names the unit and gives it its stacks.
    pub fn project_file(&self, files: &dyn Files) -> Option<PathBuf> {
        match self.tool {
            Tool::Pulumi => ProjectFile::path_in(files, &self.root),
            Tool::Terraform => None,
        }
    }

    /// For a unit that no Pulumi CLI deploys, the release that treats ignored paths as its own tool does.
    pub fn fixed_cli(&self) -> Option<CliVersion> {
        match self.tool {
            Tool::Pulumi => None,
            // It skips a path that it cannot apply, and pairs entries by position.
            Tool::Terraform => Some(CliVersion::latest()),
        }
    }
}

/// A file of no language holds settings or data, which only Pulumi's programs read.
pub fn tool_of(file: &Path) -> Tool {
    lang::language_of(file).map_or(Tool::Pulumi, |language| language.tool)
}

pub fn is_linked_by_folder(file: &Path) -> bool {
    lang::language_of(file).is_some_and(|language| language.linking == Linking::ByFolder)
}

pub fn by_unit(
    paths: impl IntoIterator<Item = PathBuf>,
    files: &dyn Files,
    targets: &Targets,
) -> FilesByUnit {
    let roots = Roots {
        files,
        targets,
        projects: Memo::default(),
        packages: Memo::default(),
    };
    let with_unit = |path: PathBuf| {
        let (root, tool) = (roots.root_of(&path).to_owned(), tool_of(&path));
        (Unit { root, tool }, path)
    };
    let paths: Vec<PathBuf> = paths.into_iter().collect();
    let placed: Vec<_> = paths
        .into_par_iter()
        .with_min_len(64)
        .map(with_unit)
        .collect();
    let mut units = FilesByUnit::new();
    for (unit, path) in placed {
        units.entry(unit).or_default().insert(path);
    }
    units
}

/// Looks at each folder once.
struct Roots<'a> {
    files: &'a dyn Files,
    targets: &'a Targets,
    projects: Memo<OsString, bool>,
    packages: Memo<OsString, bool>,
}

impl<'a> Roots<'a> {
    /// The nearest folder with a project file, or else the root of a package, or else the top of what is
    /// looked through.
    fn root_of<'p>(&self, file: &'p Path) -> &'p Path
    where
        'a: 'p,
    {
        let own = paths::parent(file);
        if is_linked_by_folder(file) {
            return own;
        }
        let top = match self.targets.scope_of(file) {
            Some(scope) if scope != file => scope,
            _ => own,
        };
        let above = || own.ancestors().take_while(|folder| folder.starts_with(top));
        let files = self.files;
        let is_project = |folder: &Path| ProjectFile::path_in(files, folder).is_some();
        let is_package =
            |folder: &Path| lang::package_files().any(|name| files.is_file(&folder.join(name)));
        above()
            .find(|folder| self.projects.get(folder.as_os_str(), || is_project(folder)))
            .or_else(|| {
                above().find(|folder| self.packages.get(folder.as_os_str(), || is_package(folder)))
            })
            .unwrap_or(top)
    }
}
