//! The output formats.

mod data;
mod excerpt;
mod terminal;
mod text;

use std::io::{self, Write};
use std::path::Path;

pub use data::{Finding, Location, Related, Report, Summary, Unchecked};
pub use text::printable;

use crate::engine::Outcome;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With source excerpts
    #[default]
    Full,
    /// One line for each finding
    Concise,
    Json,
}

pub struct Style<'a> {
    pub format: Format,
    /// File names are given from here.
    pub folder: &'a Path,
    pub has_color: bool,
    pub shows_unchecked: bool,
}

pub fn write(outcome: &Outcome, style: &Style<'_>, out: &mut dyn Write) -> io::Result<()> {
    match style.format {
        Format::Full | Format::Concise => text::write(outcome, style, out),
        Format::Json => write_json(&Report::new(outcome, style.folder), out),
    }
}

fn write_json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
