//! What a Python project has installed, locked or declared.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::{Projects, admits, requirements, specifiers, within_repository};
use crate::catalog::read::python_sdk_info;
use crate::catalog::sdk::Sdk;
use crate::schema::version;
use crate::source::paths;

pub(super) const LOCK_FILES: [&str; 3] = ["uv.lock", "poetry.lock", "pdm.lock"];

impl Projects {
    pub fn is_python(&self, folder: &Path) -> bool {
        let Some((_, text)) = self.project_file(folder) else {
            return false;
        };
        let mut values = settings(&text, "runtime").chain(settings(&text, "name"));
        values.any(|value| value == "python")
    }

    /// The SDK that `import package` finds from `folder`, or would once the project is installed.
    pub fn python_sdk(&self, package: &str, folder: &Path) -> Option<Sdk> {
        // pip copies a generated SDK into the environment, where it falls behind.
        for above in within_repository(folder) {
            for generated in self.entries(&above.join("sdks")) {
                if let Some(sdk) = self.python_sdk_at(&generated.join(package)) {
                    return Some(sdk);
                }
            }
        }
        self.installed_python_sdk(package, folder)
    }

    /// The locked version, or else the declared range, in the nearest folder that gives either.
    pub fn python_version(&self, package: &str, folder: &Path) -> Option<String> {
        let mut declared = None;
        for above in within_repository(folder) {
            if declared.is_none() {
                let key = (above.to_owned(), package.to_owned());
                declared = self
                    .known
                    .python_declared
                    .get(&key, || self.declared_in(above, package));
            }
            let mut locked = self.locked_in(above, package);
            // A version outside the declared range is stale, or belongs to another project.
            locked.retain(|version| admits(declared.as_deref(), version));
            if !locked.is_empty() {
                return any_of(locked);
            }
        }
        declared
    }

    fn installed_python_sdk(&self, package: &str, folder: &Path) -> Option<Sdk> {
        let mut home = folder;
        let (mut own, mut shared) = (Vec::new(), Vec::new());
        if let Some((project, text)) = self.project_file(folder) {
            home = project;
            if let Some(named) = settings(&text, "virtualenv").next() {
                own.push(project.join(named));
            }
        }
        for above in within_repository(folder) {
            let group = if above.starts_with(home) {
                &mut own
            } else {
                &mut shared
            };
            group.extend([above.join(".venv"), above.join("venv")]);
        }
        shared.extend(self.active_environment.clone());

        let sdk_in = |environment: &PathBuf| self.sdk_in_environment(environment, package);
        if let Some(sdk) = own.iter().find_map(sdk_in) {
            return Some(sdk);
        }
        // These may have been made for another project.
        shared.iter().filter_map(sdk_in).find(|sdk| {
            let wanted = self.python_version(package, folder);
            admits(wanted.as_deref(), &sdk.info.version)
        })
    }

    fn sdk_in_environment(&self, environment: &Path, package: &str) -> Option<Sdk> {
        let mut libraries = self.entries(&environment.join("lib"));
        libraries.push(environment.join("Lib"));
        libraries
            .iter()
            .find_map(|library| self.python_sdk_at(&library.join("site-packages").join(package)))
    }

    fn python_sdk_at(&self, folder: &Path) -> Option<Sdk> {
        self.sdk_in(folder, |projects, folder| {
            let plugin = projects.json(&folder.join("pulumi-plugin.json"))?;
            let mut info = python_sdk_info(&folder, &plugin)?;
            if info.version.is_empty()
                && let Some(version) = projects.version_from_pip(&folder, &info.python_package)
            {
                info.version = version;
            }
            Some(Sdk {
                folder,
                info,
                is_parameterized: plugin.get("parameterization").is_some(),
                is_from_disk: false,
            })
        })
    }

    /// Older SDKs state their version only in the name of the `.dist-info` folder beside them.
    fn version_from_pip(&self, sdk: &Path, package: &str) -> Option<String> {
        let site_packages = sdk.parent()?;
        if !site_packages.ends_with("site-packages") {
            return None;
        }
        for entry in self.entries(site_packages) {
            if let Some(stem) = paths::file_name(&entry).strip_suffix(".dist-info")
                && let Some((name, version)) = stem.rsplit_once('-')
                && requirements::same_name(name, package)
            {
                return specifiers::version(version);
            }
        }
        None
    }

    fn locked_in(&self, folder: &Path, package: &str) -> Vec<String> {
        let key = (folder.to_owned(), package.to_owned());
        self.known.python_locked.get(&key, || {
            LOCK_FILES
                .iter()
                .filter_map(|name| self.text(&folder.join(name)))
                .map(|text| requirements::locked(&text, package))
                .find(|versions| !versions.is_empty())
                .unwrap_or_default()
        })
    }

    fn declared_in(&self, folder: &Path, package: &str) -> Option<String> {
        // A `requirements.txt` beside a lock file is an export, which falls behind.
        if self.locked_in(folder, package).is_empty()
            && let Some(range) = self.required_in(folder, package)
        {
            return Some(range);
        }
        let text = self.text(&folder.join("pyproject.toml"))?;
        any_of(requirements::in_pyproject(&text, package))
    }

    fn required_in(&self, folder: &Path, package: &str) -> Option<String> {
        if let Some(range) = self.required_by(&folder.join("requirements.txt"), package) {
            return Some(range);
        }
        let is_requirements = |path: &&PathBuf| {
            let name = paths::file_name(path);
            name.starts_with("requirements") && name.ends_with(".txt")
        };
        self.entries(folder)
            .iter()
            .filter(is_requirements)
            .find_map(|path| self.required_by(path, package))
    }

    fn required_by(&self, file: &Path, package: &str) -> Option<String> {
        let lines = requirements::follow_includes(
            &mut IndexSet::from([self.resolve(file)?]),
            |file| requirements::lines(&self.text(file).unwrap_or_default()),
            |folder, name| self.resolve(&folder.join(name)),
        );
        let ranges = lines
            .iter()
            .filter_map(|line| requirements::range_of(line, package));
        any_of(ranges)
    }
}

/// The scalars that follow `key` in a project file, in block or flow style.
fn settings<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let entries = text
        .lines()
        .filter_map(|line| line.split('#').next())
        .flat_map(|line| line.split(['{', '}', ',']));
    let unquoted = |text: &'a str| text.trim().trim_matches(['"', '\'']);
    entries.filter_map(move |entry| match entry.split_once(':')? {
        (name, value) if unquoted(name) == key => Some(unquoted(value)),
        _ => None,
    })
}

/// A pin outranks a range. Markers are not evaluated, so whatever remains is an alternative.
fn any_of(ranges: impl IntoIterator<Item = String>) -> Option<String> {
    let (pins, ranges): (IndexSet<_>, IndexSet<_>) = ranges
        .into_iter()
        .partition(|one| version::parse(one).is_some());
    let chosen = if pins.is_empty() { ranges } else { pins };
    if chosen.is_empty() {
        return None;
    }
    Some(Vec::from_iter(chosen).join(" || "))
}
