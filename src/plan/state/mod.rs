//! Reads the file that says what is deployed, whichever tool wrote it.

mod error;
mod instance;
mod outputs;
mod pulumi;
mod shown;
mod terraform;

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::error::Category;

pub use self::error::StateError;
pub(super) use self::instance::Marks;
use self::instance::StoredInstance;
use super::earlier::Earlier;
use crate::model::{Address, CliVersion};
use crate::source::{SourceFile, Span};

pub struct State {
    /// `None` when nothing was deployed yet, and for Terraform, whose states name no root.
    pub project: Option<String>,
    pub stack: Option<String>,
    pub cli: Option<CliVersion>,
    content: Content,
    /// The texts of secrets, of which other values may hold unmarked copies.
    pub(super) secrets: Vec<String>,
    /// Holds no text, so that no excerpt can show the state.
    pub(super) span: Span,
}

enum Content {
    Stack(Vec<pulumi::Record>),
    Root(Vec<StoredInstance>),
}

/// The keys that tell the kinds of file apart.
#[derive(Deserialize)]
struct Heading {
    version: Option<u64>,
    format_version: Option<String>,
    terraform_version: Option<IgnoredAny>,
    lineage: Option<IgnoredAny>,
    resources: Option<IgnoredAny>,
    modules: Option<IgnoredAny>,
    backend: Option<IgnoredAny>,
    encrypted_data: Option<IgnoredAny>,
}

impl State {
    pub fn read(path: &Path) -> Result<Self, StateError> {
        Self::parse(path, &read_bytes(path)?)
    }

    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, StateError> {
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(StateError::Archive);
        }
        let (text, encoding, had_errors) = encoding_rs::UTF_8.decode(bytes);
        let heading = Heading::of(&text)?;
        // A name or a value that did not decode would look edited.
        if had_errors {
            return Err(StateError::Undecoded(encoding.name()));
        }
        let span = SourceFile::new(path, "").start();
        let instances = match (&heading.format_version, heading.version) {
            _ if heading.encrypted_data.is_some() => return Err(StateError::Encrypted),
            _ if heading.backend.is_some() => {
                return Err(StateError::BackendSettings);
            }
            (Some(format), _) => shown::read(&text, format)?,
            (None, Some(version)) if heading.is_of_root() => terraform::read(&text, version)?,
            (None, version) => return pulumi::read(&text, version, span),
        };
        Ok(Self {
            project: None,
            stack: None,
            cli: None,
            secrets: outputs::sensitive_texts(&text)
                .map_err(|error| StateError::WrongTerraformShape { line: error.line() })?,
            content: Content::Root(instances),
            span,
        })
    }

    /// Whether Terraform or OpenTofu wrote it.
    pub fn is_of_root(&self) -> bool {
        matches!(self.content, Content::Root(_))
    }

    pub fn resources(&self) -> Vec<Earlier<'_>> {
        match &self.content {
            Content::Stack(records) => pulumi::resources(records, &self.span),
            Content::Root(instances) => {
                let current = instances.iter().filter(|one| !one.is_deposed);
                current.map(|one| one.earlier(&self.span)).collect()
            }
        }
    }

    /// The instances of which a replacement has left an old object behind.
    pub(super) fn deposed(&self) -> Vec<&Address> {
        let Content::Root(instances) = &self.content else {
            return Vec::new();
        };
        let deposed = instances.iter().filter(|one| one.is_deposed);
        deposed.map(|one| &one.address).collect()
    }
}

impl Heading {
    fn of(text: &str) -> Result<Self, StateError> {
        serde_json::from_str(text).map_err(|error| {
            let (line, column) = (error.line(), error.column());
            match error.classify() {
                Category::Eof if text.trim().is_empty() => StateError::Empty,
                Category::Eof => StateError::Truncated,
                Category::Data => StateError::WrongShape { line },
                Category::Syntax | Category::Io => StateError::NotJson { line, column },
            }
        })
    }

    fn is_of_root(&self) -> bool {
        let keys = [
            self.terraform_version,
            self.lineage,
            self.resources,
            self.modules,
        ];
        keys.iter().any(Option::is_some)
    }
}

/// A local backend may keep its checkpoints gzipped.
#[expect(clippy::disallowed_methods, reason = "a state is no part of a project")]
fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    const MAX_BYTES: u64 = 1 << 30;
    let mut bytes = Vec::new();
    fs::File::open(path)?
        .take(MAX_BYTES)
        .read_to_end(&mut bytes)?;
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let packed = std::mem::take(&mut bytes);
        flate2::read::GzDecoder::new(&packed[..])
            .take(MAX_BYTES)
            .read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
