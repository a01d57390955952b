//! File access that cannot block or exhaust memory, and the user's folders.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::SchemaError;
use crate::source::{self, Disk, Files, ReadError};

/// The largest published schema is under half of this.
pub(super) const MAX_SCHEMA_BYTES: u64 = 512 << 20;
/// For source files, lock files and tables.
pub(super) const MAX_FILE_BYTES: u64 = 128 << 20;

pub(super) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, SchemaError> {
    let bytes = Disk::default().read_up_to(path, limit);
    bytes.map_err(|error| match error {
        ReadError::TooLarge => SchemaError::TooLarge { limit },
        error => SchemaError::File(error),
    })
}

pub(super) fn read_text(path: &Path) -> Result<String, SchemaError> {
    let bytes = read(path, MAX_FILE_BYTES)?;
    Ok(String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

pub(super) fn read_json(path: &Path) -> Option<serde_json::Value> {
    let bytes = read(path, 4 << 20).ok()?;
    serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).ok()
}

/// The entries of a folder in order; none if it cannot be read.
pub(super) fn entries(folder: &Path) -> Vec<PathBuf> {
    Disk::default().list(folder)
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
