//! The limits under which schemas are read, and the user's folders that hold them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::SchemaError;
use crate::source::{self, Files, ReadError};

/// The largest published schema is under half of this.
pub(super) const MAX_SCHEMA_BYTES: u64 = 512 << 20;
/// For source files, lock files and tables.
pub(super) const MAX_FILE_BYTES: u64 = 128 << 20;
/// For `package.json` and `pulumi-plugin.json`.
const MAX_JSON_BYTES: u64 = 4 << 20;

pub(super) fn read(files: &dyn Files, path: &Path, limit: u64) -> Result<Vec<u8>, SchemaError> {
    files.read_up_to(path, limit).map_err(|error| match error {
        // What comes from git was read under a limit of its own.
        ReadError::TooLarge if files.changed_below(path).is_empty() => {
            SchemaError::TooLarge { limit }
        }
        error => SchemaError::File(error),
    })
}

pub(super) fn read_text(files: &dyn Files, path: &Path) -> Result<String, SchemaError> {
    Ok(text(&read(files, path, MAX_FILE_BYTES)?).into_owned())
}

pub(super) fn read_json(files: &dyn Files, path: &Path) -> Option<serde_json::Value> {
    let bytes = read(files, path, MAX_JSON_BYTES).ok()?;
    serde_json::from_str(&text(&bytes)).ok()
}

/// Borrows where it can, since a schema may take hundreds of megabytes.
pub(super) fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Also makes the folder.
pub(super) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(source::paths::parent(path))?;
    source::write_atomically(path, bytes)
}

/// Makes a name from a schema or a `package.json` safe as part of a file name.
pub(super) fn file_name_part(text: &str) -> String {
    text.chars()
        .take(80)
        .map(|c| {
            if c.is_ascii_alphanumeric() || matches!(c, '.' | '-') {
                c
            } else {
                '_'
            }
        })
        .collect()
}

/// The folders outside the project that hold schemas. A missing one is not used.
#[derive(Clone, Debug, Default)]
pub struct UserFolders {
    /// Tables made from installed SDKs.
    pub cache: Option<PathBuf>,
    /// Tables made by `pulint schema import`.
    pub data: Option<PathBuf>,
    pub pulumi_home: Option<PathBuf>,
    /// The Python environment that is active in the user's shell.
    pub virtual_env: Option<PathBuf>,
}

impl UserFolders {
    pub fn from_environment() -> Self {
        let variable = |name: &str| {
            std::env::var_os(name)
                .filter(|value| !value.is_empty())
                .map(PathBuf::from)
        };
        let folder = |own: &str, xdg: &str, default: fn() -> Option<PathBuf>| {
            let shared = || {
                variable(xdg)
                    .filter(|path| path.is_absolute())
                    .or_else(default)
            };
            Some(
                variable(own)
                    .or_else(|| Some(shared()?.join("pulint")))?
                    .join("schemas"),
            )
        };
        Self {
            cache: folder("PULINT_CACHE_DIR", "XDG_CACHE_HOME", dirs::cache_dir),
            data: folder("PULINT_DATA_DIR", "XDG_DATA_HOME", dirs::data_dir),
            pulumi_home: variable("PULUMI_HOME")
                .or_else(|| Some(dirs::home_dir()?.join(".pulumi"))),
            virtual_env: variable("VIRTUAL_ENV"),
        }
    }
}
