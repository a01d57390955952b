//! Keeps the tables that are slow to make. Any failure here costs time only.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::time::SystemTime;

use super::SchemaError;
use super::files::{self, MAX_FILE_BYTES, file_name_part};
use crate::schema::{Package, TABLE_FORMAT, Table};
use crate::source::Disk;

pub(super) struct Key<'a> {
    pub package: &'a str,
    pub version: &'a str,
    /// Where the source lies, so that one project's files never speak for another's.
    pub location: &'a Path,
    /// A version other than the disk's has an entry of its own, so that the two do not evict each other.
    pub is_edited: bool,
    /// Changes whenever the source does.
    pub fingerprint: u64,
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Size and time of the last change.
#[expect(clippy::disallowed_methods, reason = "the cache follows the disk")]
pub(super) fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// An entry is a table followed by a seal over its bytes, its source and the reader, so one comparison finds
/// both damage and staleness.
pub(super) fn table(
    folder: Option<&Path>,
    key: &Key<'_>,
    read: impl FnOnce() -> Result<Package, SchemaError>,
) -> Result<Table, SchemaError> {
    let Some(folder) = folder else {
        return Ok(Table::build(&read()?)?);
    };
    let (package, version) = (file_name_part(key.package), file_name_part(key.version));
    let path = folder.join(format!(
        "{package}-{version}-{:016x}.format{TABLE_FORMAT}",
        hash((key.location, key.is_edited))
    ));
    let seal =
        |bytes: &[u8]| hash((env!("CARGO_PKG_VERSION"), key.fingerprint, bytes)).to_le_bytes();
    if let Ok(entry) = files::read(&Disk::default(), &path, MAX_FILE_BYTES)
        && let Some((bytes, stored)) = entry.split_last_chunk()
        && *stored == seal(bytes)
        && let Ok(table) = Table::open(bytes.to_vec())
    {
        return Ok(table);
    }
    let table = Table::build(&read()?)?;
    let _ = files::write_atomically(&path, &[table.bytes(), &seal(table.bytes())].concat());
    Ok(table)
}
