//! Readers that turn a schema or an SDK's source into a [`Package`].

mod force_new;
mod graph;
mod json;
mod marks;
mod node;
mod python;
mod python_type;
pub mod terraform;
mod typescript;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use json::read_schema_json;
pub(super) use node::{node_sdk_files, node_sdk_info, read_node_sdk};
pub use python::PythonSdk;

use super::files::{self, MAX_SCHEMA_BYTES};
use super::{LoadError, SchemaError};
use crate::schema::{Package, PackageInfo, Table};
use crate::source::{Disk, EntryKind, Files};

/// azure-native 2, the largest SDK, has about half as many.
const MAX_SDK_ENTRIES: usize = 200_000;

/// An SDK's source files in order, each after its path below the SDK's root module.
pub(super) type SdkFiles = Vec<(String, PathBuf)>;

/// Reads a table, a package schema, an SDK folder, or Terraform's schemas, which alone can give several tables.
pub fn load_all(path: &Path) -> Result<Vec<Table>, LoadError> {
    let tables = if Disk::default().kind(path) == Some(EntryKind::Folder) {
        read_sdk(path).and_then(|package| Ok(vec![Table::build(&package)?]))
    } else {
        load_file(path)
    };
    tables.map_err(|cause| LoadError::Unreadable {
        path: path.to_owned(),
        cause,
    })
}

/// For a source that must describe one provider.
pub fn load(path: &Path) -> Result<Table, LoadError> {
    match <[Table; 1]>::try_from(load_all(path)?) {
        Ok([table]) => Ok(table),
        Err(all) => Err(LoadError::SeveralProviders {
            path: path.to_owned(),
            count: all.len(),
        }),
    }
}

fn load_file(path: &Path) -> Result<Vec<Table>, SchemaError> {
    let bytes = files::read(&Disk::default(), path, MAX_SCHEMA_BYTES)?;
    if Table::is_table(&bytes) {
        let table = Table::open(bytes)?;
        table.verify()?;
        return Ok(vec![table]);
    }
    let text = json::decode(&bytes)?;
    let first_key = text.split('"').nth(1);
    if matches!(first_key, Some("format_version" | "provider_schemas")) {
        return terraform::read_document(&text)?
            .iter()
            .map(|package| Ok(Table::build(package)?))
            .collect();
    }
    Ok(vec![Table::build(&json::read_package(&text)?)?])
}

/// Takes an SDK's package folder, or the folder that holds a Python one.
pub fn read_sdk(folder: &Path) -> Result<Package, SchemaError> {
    let disk = Disk::default();
    if let Some(manifest) = files::read_json(&disk, &folder.join("package.json"))
        && super::is_generated_sdk(&manifest)
    {
        return read_node_sdk(&disk, folder, node_sdk_info(&manifest));
    }
    let is_package = |folder: &Path| disk.is_file(&folder.join("pulumi-plugin.json"));
    if is_package(folder) {
        return read_python_sdk(&disk, folder);
    }
    let mut packages = disk.list(folder);
    packages.retain(|entry| is_package(entry));
    match &packages[..] {
        [only] => read_python_sdk(&disk, only),
        [] => Err(SchemaError::NotAnSdk),
        _ => Err(SchemaError::SeveralSdks),
    }
}

fn read_python_sdk(files: &dyn Files, folder: &Path) -> Result<Package, SchemaError> {
    let plugin = files::read_json(files, &folder.join("pulumi-plugin.json")).unwrap_or_default();
    let real = files.follow_links(folder).ok_or(SchemaError::NotAnSdk)?;
    let info = python_sdk_info(&real, &plugin).ok_or(SchemaError::NoProvider)?;
    read_python_package(files, folder, info)
}

/// `folder` has its links resolved, and `plugin` is its `pulumi-plugin.json`.
pub(super) fn python_sdk_info(folder: &Path, plugin: &serde_json::Value) -> Option<PackageInfo> {
    let (name, version) = plugin_identity(plugin)?;
    let python_package = folder.file_name()?.to_string_lossy().into_owned();
    let scope = python_package.split('_').next().unwrap_or_default();
    let node_packages = vec![format!("@{scope}/{name}")];
    Some(PackageInfo {
        name,
        version,
        node_packages,
        python_package,
    })
}

pub(super) fn python_sdk_files(files: &dyn Files, folder: &Path) -> Result<SdkFiles, SchemaError> {
    source_files(files, folder, PythonSdk::wants)
}

pub(super) fn read_python_package(
    files: &dyn Files,
    folder: &Path,
    info: PackageInfo,
) -> Result<Package, SchemaError> {
    let mut sdk = PythonSdk::new(info);
    for (relative, path) in python_sdk_files(files, folder)? {
        let text = files::read_text(files, &path).map_err(|error| error.in_file(&relative))?;
        sdk.add_file(&relative, &text);
    }
    sdk.finish()
}

/// The provider's name and version in `pulumi-plugin.json`, or under `pulumi` in `package.json`.
/// A parameterized SDK runs on a generic plugin but has tokens of its own.
fn plugin_identity(plugin: &serde_json::Value) -> Option<(String, String)> {
    let identity = plugin.get("parameterization").unwrap_or(plugin);
    let version = identity["version"]
        .as_str()
        .unwrap_or_default()
        .trim_start_matches('v');
    Some((identity["name"].as_str()?.to_owned(), version.to_owned()))
}

/// The wanted regular files below `folder`. Links are not followed.
#[expect(
    clippy::disallowed_methods,
    reason = "the version's changes are laid over the walk"
)]
fn source_files(
    files: &dyn Files,
    folder: &Path,
    wanted: impl Fn(&str) -> bool,
) -> Result<SdkFiles, SchemaError> {
    let changed: BTreeSet<PathBuf> = files.changed_below(folder).into_iter().collect();
    let mut found = Vec::new();
    let mut add = |path: PathBuf| {
        let relative = path.strip_prefix(folder).unwrap_or(&path);
        let relative = relative.to_string_lossy().replace('\\', "/");
        if wanted(&relative) && !relative.split('/').any(|step| step == "node_modules") {
            found.push((relative, path));
        }
    };
    // A walk of the disk needs no call for each file, and an SDK has thousands.
    if Disk::default().kind(folder).is_some() {
        let walk = walkdir::WalkDir::new(folder)
            .max_depth(8)
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || entry.file_name() != "node_modules");
        for (count, entry) in walk.enumerate() {
            let entry = entry?;
            if count > MAX_SDK_ENTRIES {
                return Err(SchemaError::TooManyFiles(MAX_SDK_ENTRIES));
            }
            if entry.file_type().is_file() && !changed.contains(entry.path()) {
                add(entry.into_path());
            }
        }
    }
    for path in changed {
        if files.is_file(&path) {
            add(path);
        }
    }
    found.sort();
    Ok(found)
}

/// The contents of the string literals on a line of generated code, which holds no escapes.
fn quoted_strings(line: &str) -> impl Iterator<Item = &str> {
    line.split(['"', '\'']).skip(1).step_by(2)
}

/// Kubernetes' custom resources compute their token from their arguments; its schema lists them under these.
fn token_of_dynamic_class(provider: &str, class: &str) -> Option<String> {
    match (provider, class) {
        ("kubernetes", "CustomResource" | "CustomResourcePatch") => {
            Some(format!("kubernetes:apiextensions.k8s.io:{class}"))
        }
        _ => None,
    }
}
