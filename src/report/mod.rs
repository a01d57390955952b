//! The output formats.

mod data;
mod diff;
mod excerpt;
mod forges;
pub mod plan;
pub mod sarif;
mod secrets;
mod summary;
mod terminal;
mod text;
mod words;

use std::io::{self, Write};
use std::path::Path;

pub use data::{Finding, Fix, Location, Related, Report, Summary, Suppressed, Unchecked};
pub use diff::diff;
pub use excerpt::{Excerpt, excerpt};
pub use summary::summary;
pub use words::{count, printable, printable_char, short_type};

use crate::engine::Outcome;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With source excerpts
    #[default]
    Full,
    /// One line for each finding
    Concise,
    /// Everything, for programs
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// GitHub Actions annotations
    Github,
    /// A GitLab Code Quality report
    Gitlab,
}

pub struct Style<'a> {
    pub format: Format,
    /// File names are given from here.
    pub folder: &'a Path,
    pub has_color: bool,
    pub shows_unchecked: bool,
    /// For SARIF. JSON always lists them.
    pub shows_suppressed: bool,
}

pub fn write(outcome: &Outcome, style: &Style<'_>, out: &mut dyn Write) -> io::Result<()> {
    let report = || Report::new(outcome, style.folder);
    match style.format {
        Format::Full | Format::Concise => text::write(outcome, style, out),
        Format::Json => write_json(&report(), out),
        Format::Sarif if style.shows_suppressed => write_json(
            &sarif::log(vec![sarif::run_with_suppressed(&report())]),
            out,
        ),
        Format::Sarif => write_json(&sarif::log(vec![sarif::run(&report())]), out),
        Format::Github => forges::write_github(&report(), style.shows_unchecked, out),
        Format::Gitlab => write_json(&forges::gitlab(&report()), out),
    }
}

pub fn write_json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
