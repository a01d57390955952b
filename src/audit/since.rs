//! What an audit measures edits against, in each repository.

use std::fmt;
use std::path::Path;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use crate::engine::BaseError;
use crate::source::git::Repository;

#[derive(Clone)]
pub enum AuditBase {
    Revision(String),
    Since { written: String, time: Timestamp },
}

#[derive(Debug, thiserror::Error)]
pub enum DateError {
    #[error(
        "give a date such as 2025-03-31, a time such as 2025-03-31T09:00Z, or a span such as \"2 weeks ago\""
    )]
    Invalid,
    #[error("it lies in the future")]
    Future,
}

impl AuditBase {
    /// Git would take any text for a date, and what it does not understand for now.
    pub fn since(written: &str) -> Result<Self, DateError> {
        let now = Timestamp::now();
        let civil = || {
            Some(
                written
                    .parse::<DateTime>()
                    .ok()?
                    .to_zoned_datetime(TimeZone::UTC)
                    .ok()?
                    .timestamp(),
            )
        };
        let ago = || {
            let span = written.parse::<Span>().ok()?.abs();
            Some(
                now.to_zoned_datetime(TimeZone::UTC)
                    .checked_sub(span)
                    .ok()?
                    .timestamp(),
            )
        };
        let time = written
            .parse()
            .ok()
            .or_else(civil)
            .or_else(ago)
            .ok_or(DateError::Invalid)?;
        if time > now {
            return Err(DateError::Future);
        }
        let written = written.to_owned();
        Ok(Self::Since { written, time })
    }

    /// The name of a commit that the repository has.
    pub fn revision_in(&self, folder: &Path) -> Result<String, BaseError> {
        let repository = Repository::containing(folder).ok_or(BaseError::NoRepository)?;
        if !repository.owns_history() {
            return Err(BaseError::GitElsewhere);
        }
        match self {
            Self::Revision(name) => {
                // A clone has only its default branch under its own name.
                let remote = format!("origin/{name}");
                let is_remote =
                    repository.commit(name)?.is_none() && repository.commit(&remote)?.is_some();
                Ok(if is_remote { remote } else { name.clone() })
            }
            Self::Since { written, time } => {
                let commit = repository.commit_before(time.as_second())?;
                commit.ok_or_else(|| BaseError::NothingSince(written.clone()))
            }
        }
    }
}

impl fmt::Display for AuditBase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Revision(name) => write!(f, "--base {name}"),
            Self::Since { written, .. } => write!(f, "--since {written}"),
        }
    }
}

pub fn today() -> String {
    Timestamp::now()
        .to_zoned_datetime(TimeZone::UTC)
        .date()
        .to_string()
}
