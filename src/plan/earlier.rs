//! A resource as it was, whether a revision or a state tells of it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::state::Marks;
use crate::model::finding::ResourceName;
use crate::model::{Address, Answer, Kind, Origin, Resource, Symbol, Value};
use crate::path::{PropertyPath, Step};
use crate::schema::ResourceSchema;
use crate::source::Span;

/// Inputs and outputs that are parsed only when they are needed.
pub struct Deployed<'a> {
    pub(super) id: Option<&'a str>,
    /// An index into the state's resources.
    pub(super) provider: Option<usize>,
    pub(super) inputs: Option<&'a RawValue>,
    pub(super) outputs: Option<&'a RawValue>,
    /// Set for Terraform, whose state has one set of attributes for both.
    pub(super) marks: Option<&'a Marks>,
}

impl Deployed<'_> {
    pub fn is_component(&self) -> bool {
        self.id.is_none() && self.marks.is_none()
    }
}

pub struct Earlier<'a> {
    pub address: Cow<'a, Address>,
    pub name: Value,
    pub protect: Answer,
    pub retain_on_delete: Answer,
    /// Set for a revision.
    pub resource: Option<&'a Resource>,
    /// Set for a state.
    pub deployed: Option<Deployed<'a>>,
}

/// Makes a secret of what the schema calls one, or what is marked in `output`, the output at the same path.
fn hide(
    value: &mut Value,
    output: Option<&Value>,
    path: &PropertyPath,
    schema: Option<&ResourceSchema>,
) {
    let is_marked = output.is_some_and(|output| matches!(output.kind, Kind::Secret(_)));
    let is_listed = |schema: &ResourceSchema| {
        schema
            .walk(&schema.inputs, path)
            .is_ok_and(|trail| trail.is_secret)
    };
    match &mut value.kind {
        _ if is_marked => value.kind = Kind::Secret(Symbol::unique()),
        Kind::Scalar(_) if schema.is_some_and(is_listed) => {
            value.kind = Kind::Secret(Symbol::unique())
        }
        Kind::List(list) => {
            for (index, item) in list.items.iter_mut().enumerate() {
                let below = output.and_then(|output| match &output.kind {
                    Kind::List(list) => Some(&list.items.get(index)?.value),
                    _ => None,
                });
                hide(
                    &mut item.value,
                    below,
                    &path.child(Step::Index(index as i64)),
                    schema,
                );
            }
        }
        Kind::Object(object) => {
            for (key, field) in &mut object.fields {
                let below = output.and_then(|output| Some(&output.field(key)?.value));
                hide(&mut field.value, below, &path.child(Step::key(key)), schema);
            }
        }
        _ => {}
    }
}

/// Only the properties that are asked for. Nothing is kept, because values take many times the room of their text.
fn parse(raw: Option<&RawValue>, is_wanted: impl Fn(&str) -> bool, span: &Span) -> Value {
    let read = || {
        let members: BTreeMap<String, &RawValue> =
            serde_json::from_str(raw.map_or("{}", RawValue::get))?;
        let wanted = members.into_iter().filter(|(key, _)| is_wanted(key));
        wanted
            .map(|(key, member)| Ok((key, serde_json::from_str(member.get())?)))
            .collect::<serde_json::Result<_>>()
    };
    match read() {
        Ok(members) => Value::from_json(&serde_json::Value::Object(members), span),
        Err(_) => Value::unknown(Origin::UnreadableState, span.clone()),
    }
}

impl<'a> Earlier<'a> {
    pub(super) fn of(resource: &'a Resource) -> Self {
        Self {
            address: Cow::Borrowed(&resource.address),
            name: resource.name.clone(),
            protect: resource.options.protect,
            retain_on_delete: resource.options.retain_on_delete,
            resource: Some(resource),
            deployed: None,
        }
    }

    pub fn resource_name(&self) -> ResourceName {
        ResourceName {
            token: self.address.token().to_string(),
            name: self.name.as_str().map(str::to_owned),
        }
    }

    pub(super) fn is_speculative(&self) -> bool {
        self.resource
            .is_some_and(|resource| resource.is_speculative)
    }

    /// Of a state's inputs, only those that are asked for.
    pub fn inputs(&self, is_wanted: impl Fn(&str) -> bool) -> Cow<'a, Value> {
        if let Some(resource) = self.resource {
            return Cow::Borrowed(&resource.inputs);
        }
        let raw = self.deployed.as_ref().and_then(|deployed| deployed.inputs);
        Cow::Owned(parse(raw, is_wanted, &self.name.span))
    }

    pub fn outputs(&self, is_wanted: impl Fn(&str) -> bool) -> Option<Value> {
        self.deployed
            .as_ref()
            .map(|deployed| parse(deployed.outputs, is_wanted, &self.name.span))
    }

    /// Only an instance in a Terraform state has them.
    pub(super) fn marks(&self) -> Option<&'a Marks> {
        self.deployed.as_ref()?.marks
    }

    /// What a Terraform state has for a reference such as `ingress.0.port`. `None` unless it has that very attribute.
    pub(super) fn attribute(&self, attribute: &str, span: &Span) -> Option<Value> {
        self.marks()?;
        let mut raw = self.deployed.as_ref()?.outputs?;
        for step in attribute.split('.') {
            raw = match step.parse::<usize>() {
                Ok(index) if raw.get().starts_with('[') => {
                    *serde_json::from_str::<Vec<&RawValue>>(raw.get())
                        .ok()?
                        .get(index)?
                }
                _ => *serde_json::from_str::<BTreeMap<String, &RawValue>>(raw.get())
                    .ok()?
                    .get(step)?,
            };
        }
        Some(Value::from_json(
            &serde_json::from_str(raw.get()).ok()?,
            span,
        ))
    }

    /// What a state has for a reference to this resource, such as `id` or `status.address`.
    pub(super) fn output(&self, attribute: &str) -> Option<Value> {
        if attribute == "id" {
            let id = self.deployed.as_ref()?.id?;
            return Some(Value::from_json(&id.into(), &self.name.span));
        }
        let mut value = self.outputs(|key| attribute.split('.').next() == Some(key))?;
        for key in attribute.split('.') {
            value = value.field_or_absent(key);
        }
        Some(value)
    }

    /// A state holds a secret in the clear if it was written without the mark, or if only its outputs carry it.
    pub(super) fn printable_inputs(&self, schema: Option<&ResourceSchema>) -> Cow<'a, Value> {
        if self.deployed.is_none() {
            return self.inputs(|_| true);
        }
        let mut inputs = self.inputs(|_| true).into_owned();
        hide(
            &mut inputs,
            self.outputs(|_| true).as_ref(),
            &PropertyPath(Vec::new()),
            schema,
        );
        Cow::Owned(inputs)
    }
}
