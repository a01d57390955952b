//! A resource as it was, whether a revision or a stack export tells of it.

use std::borrow::Cow;
use std::sync::OnceLock;

use serde_json::value::RawValue;

use crate::model::{Answer, Program, Resource, Value};
use crate::source::Span;

/// Inputs and outputs that are parsed only if the resource is paired.
pub struct Deployed<'a> {
    pub id: Option<&'a str>,
    pub(super) inputs: Option<&'a RawValue>,
    pub(super) outputs: Option<&'a RawValue>,
    pub(super) parsed: [OnceLock<Value>; 2],
}

pub struct Earlier<'a> {
    pub token: Cow<'a, str>,
    /// The types of its ancestors, outermost first, each followed by `$`.
    pub parents: String,
    pub name: Value,
    pub protect: Answer,
    /// Set for a revision.
    pub resource: Option<&'a Resource>,
    /// Set for a stack export.
    pub deployed: Option<Deployed<'a>>,
}

/// As in a URN, with `?` for a parent that is not known.
pub(super) fn parent_types(program: &Program, resource: &Resource) -> String {
    let lineage: Vec<&Resource> =
        std::iter::successors(Some(resource), |child| program.resources.get(child.parent?)).collect();
    let root = if lineage.last().is_some_and(|root| root.has_unknown_parent) { "?$" } else { "" };
    lineage.iter().skip(1).rev().fold(root.to_owned(), |types, parent| format!("{types}{}$", parent.token()))
}

impl Deployed<'_> {
    fn value(&self, slot: usize, raw: Option<&RawValue>, span: &Span) -> &Value {
        self.parsed[slot].get_or_init(|| match serde_json::from_str(raw.map_or("{}", RawValue::get)) {
            Ok(json) => Value::from_json(&json, span),
            Err(_) => Value::unknown("a state that is nested too deep", span.clone()),
        })
    }
}

impl<'a> Earlier<'a> {
    /// One for each resource, in the same order.
    pub fn all_of(program: &'a Program) -> Vec<Self> {
        let earlier = |resource: &'a Resource| Self {
            token: resource.token().into(),
            parents: parent_types(program, resource),
            name: resource.name.clone(),
            protect: resource.options.protect,
            resource: Some(resource),
            deployed: None,
        };
        program.resources.iter().map(earlier).collect()
    }

    pub fn inputs(&self) -> &Value {
        match (self.resource, &self.deployed) {
            (Some(resource), _) => &resource.inputs,
            (None, Some(deployed)) => deployed.value(0, deployed.inputs, &self.name.span),
            (None, None) => &self.name,
        }
    }

    pub fn outputs(&self) -> Option<&Value> {
        self.deployed.as_ref().map(|deployed| deployed.value(1, deployed.outputs, &self.name.span))
    }
}
