//! What a Python project has installed, locked or declared.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::{Projects, Sdk, requirements, within_repository};
use crate::catalog::files;
use crate::catalog::read::python_sdk_info;
use crate::schema::version::{self, Wanted};

const LOCK_FILES: [&str; 3] = ["uv.lock", "poetry.lock", "pdm.lock"];
const MAX_INCLUDED_FILES: usize = 64;

impl Projects {
    pub fn is_python(&self, folder: &Path) -> bool {
        self.project_file(folder).is_some_and(|(_, text)| {
            ["runtime", "name"]
                .iter()
                .any(|key| settings(&text, key).any(|value| value == "python"))
        })
    }

    /// The SDK that `import package` finds from `folder`, or would once the project is installed.
    pub fn python_sdk(&self, package: &str, folder: &Path) -> Option<Sdk> {
        // pip copies a generated SDK into the environment, where it falls behind.
        let generated = within_repository(folder).find_map(|above| {
            let sdks = files::entries(&self.resolve(&above.join("sdks"))?);
            sdks.iter()
                .find_map(|sdk| self.python_sdk_at(&sdk.join(package)))
        });
        generated.or_else(|| self.installed_python_sdk(package, folder))
    }

    /// The locked version, or else the declared range, in the nearest folder that gives either.
    pub fn python_version(&self, package: &str, folder: &Path) -> Option<String> {
        let mut declared = None;
        for above in within_repository(folder) {
            let read = || self.declared_in(above, package);
            declared = declared.or_else(|| {
                self.python_declared
                    .get(&(above.to_owned(), package.to_owned()), read)
            });
            let read = || self.locked_in(above, package);
            let locked = self
                .python_locked
                .get(&(above.to_owned(), package.to_owned()), read);
            // A version outside the declared range is stale, or belongs to another project.
            if let Some(locked) = any_of(
                locked
                    .into_iter()
                    .filter(|found| admits(declared.as_deref(), found)),
            ) {
                return Some(locked);
            }
        }
        declared
    }

    fn installed_python_sdk(&self, package: &str, folder: &Path) -> Option<Sdk> {
        let project = self.project_file(folder);
        let named = project
            .as_ref()
            .and_then(|(home, text)| Some(home.join(settings(text, "virtualenv").next()?)));
        let home = project.map_or(folder, |(home, _)| home);
        let usual = |above: &Path| [".venv", "venv"].map(|name| above.join(name));
        let (own, above): (Vec<_>, Vec<_>) = within_repository(folder)
            .flat_map(usual)
            .partition(|e| e.starts_with(home));
        let sdk_in = |environment: &PathBuf| {
            let versioned = self
                .resolve(&environment.join("lib"))
                .map(|lib| files::entries(&lib))
                .unwrap_or_default();
            let mut libraries = versioned.into_iter().chain([environment.join("Lib")]);
            libraries.find_map(|library| {
                self.python_sdk_at(&library.join("site-packages").join(package))
            })
        };
        named.iter().chain(&own).find_map(sdk_in).or_else(|| {
            // These may have been made for another project.
            let mut shared = above
                .iter()
                .chain(&self.active_environment)
                .filter_map(sdk_in);
            shared.find(|sdk| {
                admits(
                    self.python_version(package, folder).as_deref(),
                    &sdk.info.version,
                )
            })
        })
    }

    fn python_sdk_at(&self, folder: &Path) -> Option<Sdk> {
        let plugin = files::read_json(&self.resolve(&folder.join("pulumi-plugin.json"))?)?;
        let folder = self.resolve(folder)?;
        let mut info = python_sdk_info(&folder, &plugin)?;
        if info.version.is_empty() {
            info.version = installed_version(&folder, &info.python_package).unwrap_or_default();
        }
        Some(Sdk {
            folder,
            info,
            is_parameterized: plugin.get("parameterization").is_some(),
        })
    }

    fn locked_in(&self, folder: &Path, package: &str) -> Vec<String> {
        let texts = LOCK_FILES
            .iter()
            .filter_map(|name| self.decoded(&folder.join(name)));
        texts
            .map(|text| requirements::locked(&text, package))
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    fn declared_in(&self, folder: &Path, package: &str) -> Option<String> {
        let in_pyproject = || {
            any_of(requirements::in_pyproject(
                &self.decoded(&folder.join("pyproject.toml"))?,
                package,
            ))
        };
        // A `requirements.txt` beside a lock file is an export, which falls behind.
        let is_locked = LOCK_FILES
            .iter()
            .any(|name| self.resolve(&folder.join(name)).is_some());
        if is_locked && !self.locked_in(folder, package).is_empty() {
            return in_pyproject();
        }
        let is_requirements = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with("requirements") && name.ends_with(".txt")
        };
        let others = files::entries(&self.resolve(folder)?)
            .into_iter()
            .filter(is_requirements);
        let mut paths = [folder.join("requirements.txt")].into_iter().chain(others);
        paths
            .find_map(|path| self.required_by(&path, package))
            .or_else(in_pyproject)
    }

    fn required_by(&self, file: &Path, package: &str) -> Option<String> {
        let mut paths = IndexSet::from([self.resolve(file)?]);
        let mut ranges = Vec::new();
        for index in 0..MAX_INCLUDED_FILES {
            let Some(path) = paths.get_index(index).cloned() else {
                break;
            };
            for line in requirements::lines(&self.decoded(&path).unwrap_or_default()) {
                ranges.extend(requirements::range_of(&line, package));
                paths.extend(
                    requirements::included(&line)
                        .and_then(|name| self.resolve(&path.parent()?.join(name))),
                );
            }
        }
        any_of(ranges)
    }

    /// `pip freeze >` writes UTF-16 in Windows PowerShell.
    fn decoded(&self, path: &Path) -> Option<String> {
        let bytes = files::read(&self.resolve(path)?, files::MAX_FILE_BYTES).ok()?;
        Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }

    fn project_file<'a>(&self, folder: &'a Path) -> Option<(&'a Path, String)> {
        let text = |above: &Path| {
            ["Pulumi.yaml", "Pulumi.yml"]
                .iter()
                .find_map(|name| self.decoded(&above.join(name)))
        };
        within_repository(folder).find_map(|above| Some((above, text(above)?)))
    }
}

/// The scalars that follow `key` in a project file, in block or flow style.
fn settings<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let entries = text
        .lines()
        .filter_map(|line| line.split('#').next())
        .flat_map(|line| line.split(['{', '}', ',']));
    let unquoted = |text: &'a str| text.trim().trim_matches(['"', '\'']);
    entries.filter_map(move |entry| {
        entry
            .split_once(':')
            .filter(|(name, _)| unquoted(name) == key)
            .map(|(_, value)| unquoted(value))
    })
}

/// Older SDKs state their version only in the name of the `.dist-info` folder beside them.
fn installed_version(sdk: &Path, package: &str) -> Option<String> {
    let site_packages = sdk
        .parent()
        .filter(|parent| parent.ends_with("site-packages"))?;
    files::entries(site_packages).iter().find_map(|entry| {
        let (name, version) = entry
            .file_name()?
            .to_str()?
            .strip_suffix(".dist-info")?
            .rsplit_once('-')?;
        requirements::same_name(name, package).then(|| requirements::as_npm_range(version))?
    })
}

fn admits(range: Option<&str>, version: &str) -> bool {
    range
        .and_then(Wanted::new)
        .is_none_or(|wanted| wanted.admits(version))
}

/// A pin outranks a range. Markers are not evaluated, so whatever remains is an alternative.
fn any_of(ranges: impl IntoIterator<Item = String>) -> Option<String> {
    let (pins, ranges): (IndexSet<_>, IndexSet<_>) = ranges
        .into_iter()
        .partition(|one| version::parse(one).is_some());
    let chosen = Vec::from_iter(if pins.is_empty() { ranges } else { pins });
    (!chosen.is_empty()).then(|| chosen.join(" || "))
}
