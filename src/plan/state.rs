//! The output of `pulumi stack export`, and the checkpoint files of a local backend.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Read};
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::error::Category;
use serde_json::value::RawValue;

use super::earlier::{Deployed, Earlier};
use crate::model::{Address, CliVersion, Name, Value};
use crate::source::{SourceFile, Span};

const KNOWN_VERSIONS: [u64; 2] = [3, 4];

/// Its words follow the file's name. None quotes serde's message, which may quote a secret.
#[derive(Debug, thiserror::Error)]
pub enum StateError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("it holds bytes that are not valid {0}")]
    Undecoded(&'static str),
    #[error("it is empty")]
    Empty,
    #[error("it is truncated")]
    Truncated,
    #[error("it is not valid JSON (line {line}, column {column})")]
    NotJson { line: usize, column: usize },
    #[error("its version is {0}, and pulint reads 3 and 4")]
    Version(u64),
    #[error("it is not a stack export (line {line})")]
    WrongShape { line: usize },
    #[error("it is not the output of `pulumi stack export`, nor a checkpoint")]
    NoDeployment,
    #[error("a resource has no valid URN")]
    InvalidUrn,
}

#[derive(Deserialize)]
struct Stored {
    version: Option<u64>,
    deployment: Option<Deployment>,
    checkpoint: Option<Checkpoint>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Deserialize)]
struct Checkpoint {
    stack: Option<String>,
    latest: Option<Deployment>,
}

#[derive(Default, Deserialize)]
struct Deployment {
    manifest: Option<Manifest>,
    resources: Option<Vec<Record>>,
}

#[derive(Deserialize)]
struct Manifest {
    version: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    urn: String,
    id: Option<String>,
    /// The provider's URN, and after a further `::` its ID.
    provider: Option<String>,
    inputs: Option<Box<RawValue>>,
    outputs: Option<Box<RawValue>>,
    #[serde(default)]
    protect: bool,
    #[serde(default)]
    retain_on_delete: bool,
    /// The old half of a replacement, waiting to be deleted.
    #[serde(default)]
    delete: bool,
    /// Read with `get`, and not managed.
    #[serde(default)]
    external: bool,
}

/// The stack, the project, the types and the name.
fn urn_parts(urn: &str) -> Option<[&str; 4]> {
    urn.strip_prefix("urn:pulumi:")?
        .splitn(4, "::")
        .collect::<Vec<_>>()
        .try_into()
        .ok()
}

pub struct State {
    /// `None` when nothing was deployed yet.
    pub project: Option<String>,
    pub stack: Option<String>,
    pub cli: Option<CliVersion>,
    records: Vec<Record>,
    /// Holds no text, so that no excerpt can show the state.
    span: Span,
}

impl State {
    pub fn read(path: &Path) -> Result<Self, StateError> {
        let stored = parse(read_bytes(path)?)?;
        let (deployment, named) = match (stored.version, stored.deployment, stored.checkpoint) {
            (Some(version), ..) if !KNOWN_VERSIONS.contains(&version) => {
                return Err(StateError::Version(version));
            }
            (Some(_), Some(deployment), _) => (deployment, None),
            (Some(_), None, Some(checkpoint)) => {
                (checkpoint.latest.unwrap_or_default(), checkpoint.stack)
            }
            _ => return Err(StateError::NoDeployment),
        };
        let records = deployment.resources.unwrap_or_default();
        if records
            .iter()
            .any(|record| urn_parts(&record.urn).is_none())
        {
            return Err(StateError::InvalidUrn);
        }
        let first = records.first().and_then(|record| urn_parts(&record.urn));
        Ok(Self {
            project: first.map(|[_, project, ..]| project.to_owned()),
            stack: first
                .map(|[stack, ..]| stack)
                .or(named.as_deref().and_then(|named| named.rsplit('/').next()))
                .map(str::to_owned),
            cli: deployment
                .manifest
                .and_then(|manifest| CliVersion::exact(&manifest.version?).ok()),
            span: SourceFile::new(path, "").start(),
            records,
        })
    }

    pub fn resources(&self) -> Vec<Earlier<'_>> {
        let managed = self
            .records
            .iter()
            .filter(|record| !record.delete && !record.external);
        let indexes: FxHashMap<&str, usize> = managed
            .clone()
            .map(|record| &*record.urn)
            .zip(0..)
            .collect();
        let earlier = managed.filter_map(|record| {
            let [_, _, types, name] = urn_parts(&record.urn)?;
            let name = Value::from_json(&name.into(), &self.span);
            let (inputs, outputs) = (record.inputs.as_deref(), record.outputs.as_deref());
            Some(Earlier {
                address: Cow::Owned(Address::in_urn(types, Name::of(&name))),
                name,
                protect: record.protect.into(),
                retain_on_delete: record.retain_on_delete.into(),
                resource: None,
                deployed: Some(Deployed {
                    id: record.id.as_deref(),
                    provider: record
                        .provider
                        .as_ref()
                        .and_then(|provider| indexes.get(provider.rsplit_once("::")?.0).copied()),
                    inputs,
                    outputs,
                }),
            })
        });
        earlier.collect()
    }
}

fn parse(bytes: Vec<u8>) -> Result<Stored, StateError> {
    let (text, encoding, had_errors) = encoding_rs::UTF_8.decode(&bytes);

    let stored = serde_json::from_str(&text).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        match error.classify() {
            Category::Eof if text.trim().is_empty() => StateError::Empty,
            Category::Eof => StateError::Truncated,
            Category::Data => match serde_json::from_str(&text) {
                Ok(Versioned { version }) if !KNOWN_VERSIONS.contains(&version) => {
                    StateError::Version(version)
                }
                _ => StateError::WrongShape { line },
            },
            Category::Syntax | Category::Io => StateError::NotJson { line, column },
        }
    })?;
    // A name or a value that did not decode would look edited.
    if had_errors {
        return Err(StateError::Undecoded(encoding.name()));
    }
    Ok(stored)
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
