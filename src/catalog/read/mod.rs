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

use std::path::{Path, PathBuf};

pub use json::read_schema_json;
pub(super) use node::{node_sdk_files, node_sdk_info, read_node_sdk};
pub use python::PythonSdk;

use super::files::{self, MAX_SCHEMA_BYTES};
use super::{LoadError, SchemaError};
use crate::schema::{Package, PackageInfo, Table};
use crate::source::{Disk, Files};

/// azure-native 2, the largest SDK, has about half as many.
const MAX_SDK_ENTRIES: usize = 200_000;

/// Reads a table, a package schema, an SDK folder, or Terraform's schemas, which alone can give several tables.
pub fn load_all(path: &Path) -> Result<Vec<Table>, LoadError> {
    let tables = if path.is_dir() {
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
    let bytes = files::read(path, MAX_SCHEMA_BYTES)?;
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
    if let Some(manifest) =
        files::read_json(&folder.join("package.json")).filter(super::is_generated_sdk)
    {
        return read_node_sdk(folder, node_sdk_info(&manifest));
    }
    let is_package = |folder: &Path| folder.join("pulumi-plugin.json").is_file();
    if is_package(folder) {
        return read_python_sdk(folder);
    }
    match &files::entries(folder)
        .into_iter()
        .filter(|entry| is_package(entry))
        .collect::<Vec<_>>()[..]
    {
        [only] => read_python_sdk(only),
        [] => Err(SchemaError::NotAnSdk),
        _ => Err(SchemaError::SeveralSdks),
    }
}

fn read_python_sdk(folder: &Path) -> Result<Package, SchemaError> {
    let plugin = files::read_json(&folder.join("pulumi-plugin.json")).unwrap_or_default();
    let real = Disk::default()
        .follow_links(folder)
        .ok_or(SchemaError::NotAnSdk)?;
    read_python_package(
        folder,
        python_sdk_info(&real, &plugin).ok_or(SchemaError::NoProvider)?,
    )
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

pub(super) fn python_sdk_files(folder: &Path) -> Result<Vec<(String, PathBuf)>, SchemaError> {
    source_files(folder, PythonSdk::wants)
}

pub(super) fn read_python_package(
    folder: &Path,
    info: PackageInfo,
) -> Result<Package, SchemaError> {
    let mut sdk = PythonSdk::new(info);
    for (relative, path) in python_sdk_files(folder)? {
        sdk.add_file(
            &relative,
            &files::read_text(&path).map_err(|error| error.in_file(&relative))?,
        );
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

/// The wanted regular files below `folder`, in order, each with its relative path. Links are not followed.
fn source_files(
    folder: &Path,
    wanted: impl Fn(&str) -> bool,
) -> Result<Vec<(String, PathBuf)>, SchemaError> {
    let walk = walkdir::WalkDir::new(folder).max_depth(8).into_iter();
    let walk = walk.filter_entry(|entry| entry.depth() == 0 || entry.file_name() != "node_modules");
    let mut found = Vec::new();
    for (count, entry) in walk.enumerate() {
        let entry = entry?;
        if count > MAX_SDK_ENTRIES {
            return Err(SchemaError::TooManyFiles(MAX_SDK_ENTRIES));
        }
        let relative = entry
            .path()
            .strip_prefix(folder)
            .unwrap_or(entry.path())
            .to_string_lossy()
            .replace('\\', "/");
        if entry.file_type().is_file() && wanted(&relative) {
            found.push((relative, entry.into_path()));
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
    (provider == "kubernetes" && matches!(class, "CustomResource" | "CustomResourcePatch"))
        .then(|| format!("kubernetes:apiextensions.k8s.io:{class}"))
}
