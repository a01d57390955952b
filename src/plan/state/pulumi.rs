//! The output of `pulumi stack export`, and the checkpoint files of a local backend.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Content, State, StateError};
use crate::model::{Address, CliVersion, Name, Value};
use crate::plan::earlier::{Deployed, Earlier};
use crate::source::Span;

const KNOWN_VERSIONS: [u64; 2] = [3, 4];

#[derive(Deserialize)]
struct Stored {
    deployment: Option<Deployment>,
    checkpoint: Option<Checkpoint>,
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
pub(super) struct Record {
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

pub(super) fn read(text: &str, version: Option<u64>, span: Span) -> Result<State, StateError> {
    if let Some(version) = version.filter(|version| !KNOWN_VERSIONS.contains(version)) {
        return Err(StateError::Version(version));
    }
    let stored: Stored = serde_json::from_str(text)
        .map_err(|error| StateError::WrongShape { line: error.line() })?;
    let (deployment, named) = match (version, stored.deployment, stored.checkpoint) {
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
    Ok(State {
        secrets: super::outputs::plaintexts(text),
        project: first.map(|[_, project, ..]| project.to_owned()),
        stack: first
            .map(|[stack, ..]| stack)
            .or(named.as_deref().and_then(|named| named.rsplit('/').next()))
            .map(str::to_owned),
        cli: deployment
            .manifest
            .and_then(|manifest| CliVersion::exact(&manifest.version?).ok()),
        content: Content::Stack(records),
        span,
    })
}

pub(super) fn resources<'a>(records: &'a [Record], span: &Span) -> Vec<Earlier<'a>> {
    let managed = records
        .iter()
        .filter(|record| !record.delete && !record.external);
    let indexes: FxHashMap<&str, usize> = managed
        .clone()
        .map(|record| &*record.urn)
        .zip(0..)
        .collect();
    let earlier = managed.filter_map(|record| {
        let [_, _, types, name] = urn_parts(&record.urn)?;
        let name = Value::from_json(&name.into(), span);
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
                marks: None,
            }),
        })
    });
    earlier.collect()
}
