//! One instance of a Terraform resource, in the form that both kinds of file are read into.

use std::borrow::Cow;

use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::StateError;
use crate::model::{Address, Answer, Instance, Key, Name, Value};
use crate::path::{PropertyPath, Step};
use crate::plan::earlier::{Deployed, Earlier};
use crate::source::Span;

pub(super) struct StoredInstance {
    pub address: Address,
    /// `None` for the flat attributes of Terraform 0.11, and for those that cannot be read.
    pub attributes: Option<Box<RawValue>>,
    pub marks: Marks,
    pub is_deposed: bool,
}

/// What a Terraform state says of an instance besides its attributes.
pub struct Marks {
    pub sensitive: Vec<PropertyPath>,
    pub is_tainted: bool,
    /// That of the root's provider block which manages it. `show -json` does not say.
    pub provider_alias: Option<String>,
}

impl StoredInstance {
    pub fn earlier(&self, span: &Span) -> Earlier<'_> {
        let name = match &self.address {
            Address::Block { instance, .. } => instance.to_string(),
            Address::Urn { name, .. } => name.to_string(),
        };
        let attributes = Some(self.attributes.as_deref().unwrap_or(RawValue::NULL));
        Earlier {
            address: Cow::Borrowed(&self.address),
            name: Value::from_json(&name.into(), span),
            protect: Answer::No,
            retain_on_delete: Answer::No,
            resource: None,
            deployed: Some(Deployed {
                id: None,
                provider: None,
                inputs: attributes,
                outputs: attributes,
                marks: Some(&self.marks),
            }),
        }
    }
}

/// `module` is the address of a call's instance, such as `module.a["x"].module.b`.
pub(super) fn address(
    module: Option<&str>,
    token: &str,
    label: &str,
    key: &Json,
) -> Result<Address, StateError> {
    let key = match key {
        Json::Null => None,
        Json::String(text) => Some(text_key(text)),
        other => Some(Key::Index(
            other.as_u64().ok_or(StateError::InvalidAddress)?,
        )),
    };
    Ok(Address::Block {
        modules: calls(module.unwrap_or_default()).ok_or(StateError::InvalidAddress)?,
        token: token.into(),
        instance: Instance {
            label: label.into(),
            key,
        },
    })
}

fn text_key(text: &str) -> Key {
    Key::Text(Name::Known(text.into()))
}

fn calls(written: &str) -> Option<Vec<Instance>> {
    let mut calls = Vec::new();
    if written.is_empty() {
        return Some(calls);
    }
    let (path, are_quoted) = PropertyPath::parse_traversal(written).ok()?;
    let mut steps = path.0.iter().zip(are_quoted).peekable();
    while let Some((word, _)) = steps.next() {
        if word.as_key() != Some(Address::MODULE) {
            return None;
        }
        let label = steps.next()?.0.as_key()?.into();
        let key = match steps.next_if(|(step, is_quoted)| *is_quoted || step.as_key().is_none()) {
            Some((Step::Key(text), _)) => Some(text_key(&text.replace("%%{", "%{"))),
            Some((Step::Index(index), _)) => Some(Key::Index(u64::try_from(*index).ok()?)),
            Some((Step::Wildcard, _)) | None => None,
        };
        calls.push(Instance { label, key });
    }
    Some(calls)
}
