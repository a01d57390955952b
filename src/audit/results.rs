//! The results file: JSON Lines that a killed run leaves usable.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::error::{Error, Failure};
use super::inputs::{Identity, Repository};
use super::row::{FORMAT_VERSION, Row};

const LINE_START: &[u8] = b"{\"version\":";

#[derive(Debug, thiserror::Error)]
pub enum LineError {
    #[error("it is not a line of audit results")]
    Invalid,
    #[error("it is of version {0}, and this pulint reads version {FORMAT_VERSION}")]
    Version(u64),
}

/// By source.
pub type Rows = BTreeMap<String, Row>;

/// Written before the work starts, so that a report shows what a killed run never reached.
#[derive(Serialize, Deserialize)]
struct Plan {
    version: u64,
    planned: Vec<Identity>,
}

#[derive(Deserialize)]
struct Kind {
    version: u64,
    planned: Option<IgnoredAny>,
}

fn unreadable(path: &Path, cause: io::Error) -> Error {
    let path = path.to_owned();
    Error::UnreadableResults { path, cause }
}

fn unwritable(path: &Path, cause: io::Error) -> Error {
    let path = path.to_owned();
    Error::UnwritableResults { path, cause }
}

/// A report wins over a failure, a planned one over one that is not, and otherwise the later row wins.
fn keep(rows: &mut Rows, row: Row) {
    let worth = |row: &Row| {
        let is_planned = (row.report.as_ref()).is_some_and(|report| report.summary.base.is_some());
        (row.failure().is_none(), is_planned, row.no_base.is_none())
    };
    if (rows.get(&row.identity.source)).is_none_or(|kept| worth(&row) >= worth(kept)) {
        rows.insert(row.identity.source.clone(), row);
    }
}

fn read_line(line: &[u8], rows: &mut Rows) -> Result<(), LineError> {
    let invalid = |_| LineError::Invalid;
    let kind: Kind = serde_json::from_slice(line).map_err(invalid)?;
    if kind.version != FORMAT_VERSION {
        return Err(LineError::Version(kind.version));
    }
    if kind.planned.is_none() {
        keep(rows, serde_json::from_slice(line).map_err(invalid)?);
        return Ok(());
    }
    for identity in serde_json::from_slice::<Plan>(line)
        .map_err(invalid)?
        .planned
    {
        let unreached = || Row::failed(&identity, "", &Failure::NotReached);
        rows.entry(identity.source.clone())
            .or_insert_with(unreached);
    }
    Ok(())
}

/// Gives the length of the file without a last line that was cut short, and whether that length ends a line.
fn read(file: &File, path: &Path, rows: &mut Rows) -> Result<(u64, bool), Error> {
    let (mut reader, mut line) = (BufReader::new(file), Vec::new());
    let (mut length, mut is_ended) = (0, true);
    for number in 1.. {
        line.clear();
        reader
            .read_until(b'\n', &mut line)
            .map_err(|cause| unreadable(path, cause))?;
        let is_cut = !line.ends_with(b"\n")
            && line.iter().zip(LINE_START).all(|(a, b)| a == b)
            && serde_json::from_slice::<IgnoredAny>(&line).is_err();
        if is_cut {
            break;
        }
        if !line.trim_ascii().is_empty() {
            read_line(&line, rows).map_err(|cause| Error::InvalidResults {
                path: path.to_owned(),
                line: number,
                cause,
            })?;
        }
        (length, is_ended) = (length + line.len() as u64, line.ends_with(b"\n"));
    }
    Ok((length, is_ended))
}

#[expect(
    clippy::disallowed_methods,
    reason = "results are no part of a project"
)]
pub fn merge(paths: &[PathBuf]) -> Result<Vec<Row>, Error> {
    let mut rows = Rows::new();
    for path in paths {
        let file = File::open(path).map_err(|cause| unreadable(path, cause))?;
        if read(&file, path, &mut rows)?.0 == 0 {
            return Err(Error::NoResults(path.to_owned()));
        }
    }
    Ok(rows.into_values().collect())
}

pub struct ResultsFile {
    file: File,
    path: PathBuf,
}

impl ResultsFile {
    /// Also gives the rows of earlier runs. A file that holds anything else is left as it is.
    #[expect(
        clippy::disallowed_methods,
        reason = "results are no part of a project"
    )]
    pub fn open(path: &Path) -> Result<(Self, Rows), Error> {
        let failed = |cause| unwritable(path, cause);
        if path.exists() && !path.is_file() {
            return Err(Error::ResultsNotAFile(path.to_owned()));
        }
        let mut file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .map_err(failed)?;
        // A file system without locks is no reason to stop.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Error::ResultsLocked(path.to_owned()));
        }
        let mut rows = Rows::new();
        let (length, is_ended) = read(&file, path, &mut rows)?;
        file.set_len(length)
            .and_then(|()| file.seek(SeekFrom::End(0)))
            .map_err(failed)?;
        if !is_ended {
            file.write_all(b"\n").map_err(failed)?;
        }
        Ok((
            Self {
                file,
                path: path.to_owned(),
            },
            rows,
        ))
    }

    pub fn plan(&mut self, pending: &[Repository]) -> Result<(), Error> {
        if pending.is_empty() {
            return Ok(());
        }
        let planned = pending.iter().map(|repository| repository.identity.clone());
        self.append(&Plan {
            version: FORMAT_VERSION,
            planned: planned.collect(),
        })
    }

    pub fn append(&mut self, value: &impl Serialize) -> Result<(), Error> {
        let line = serde_json::to_string(value).map_err(io::Error::other);
        line.and_then(|line| self.file.write_all((line + "\n").as_bytes()))
            .map_err(|cause| unwritable(&self.path, cause))
    }
}
