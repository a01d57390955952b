//! Replaces a file whole, or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::paths;

/// Writes beside the file and renames, so that a full disk or a signal leaves either the old content or the new.
#[expect(clippy::disallowed_methods, reason = "writes to the disk")]
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(&path).ok();
    if old
        .as_ref()
        .is_some_and(|old| old.permissions().readonly() || !old.is_file())
    {
        return Err(io::Error::other("it is read-only, or not a regular file"));
    }
    let create = |path: &Path| fs::File::create_new(path);
    let mut temporary = tempfile::Builder::new()
        .prefix(".pulint-")
        .make_in(Path::new(".").join(paths::parent(&path)), create)?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only root's files would otherwise change hands.
            let _ = fchown(temporary.as_file(), Some(old.uid()), Some(old.gid()));
        }
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.as_file_mut().write_all(bytes)?;
    temporary.as_file().sync_all()?;
    temporary
        .persist(&path)
        .map(drop)
        .map_err(|error| error.error)
}
