//! A type's attributes and blocks as one tree, and the configurations and states that fit it.

use std::collections::BTreeMap;

use pulint::catalog::read::terraform::{Attribute, Block, NestedBlock};
use serde_json::{Value, json};

use super::wire::UNKNOWN;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    String,
    Number,
    Bool,
    Object,
    /// Dynamic values and collections of collections, which are left unset.
    #[default]
    Other,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Nesting {
    #[default]
    Single,
    List,
    Set,
    Map,
}

/// What stands for the values that only an apply would give.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Filling {
    /// As SDKv2 stores what the cloud does not report.
    Zeros,
    /// The Plugin Framework checks formats, and plans a null as unknown again, which can force a replacement.
    Samples,
    Nulls,
}

#[derive(Default)]
pub struct Node {
    pub name: String,
    pub kind: Kind,
    pub nesting: Nesting,
    pub fields: Vec<Node>,
    pub is_required: bool,
    pub is_settable: bool,
    pub is_computed: bool,
    pub is_block: bool,
    pub description: String,
    /// Distinct values of one entry, two or more, for a node that is not an object.
    pub samples: Vec<Value>,
}

fn nesting(mode: &str) -> Nesting {
    match mode {
        "list" => Nesting::List,
        "set" => Nesting::Set,
        "map" => Nesting::Map,
        _ => Nesting::Single,
    }
}

impl Node {
    pub fn of_block(block: &Block) -> Self {
        Self::object(&block.attributes, &block.block_types)
    }

    fn object(
        attributes: &BTreeMap<String, Attribute>,
        blocks: &BTreeMap<String, NestedBlock>,
    ) -> Self {
        let attributes = attributes.iter().map(|(name, attribute)| {
            let node = match &attribute.nested_type {
                Some(nested) => Self {
                    nesting: nesting(&nested.nesting_mode),
                    ..Self::object(&nested.attributes, &BTreeMap::new())
                },
                None => Self::of_type(&attribute.kind),
            };
            Self {
                name: name.clone(),
                is_required: attribute.required,
                is_settable: (attribute.required || attribute.optional)
                    && !attribute.write_only
                    && node.kind != Kind::Other,
                is_computed: attribute.computed,
                description: attribute.description.clone(),
                ..node
            }
        });
        let blocks = blocks.iter().map(|(name, nested)| Self {
            name: name.clone(),
            nesting: nesting(&nested.nesting_mode),
            is_required: nested.min_items > 0,
            is_settable: name != "timeouts",
            is_block: true,
            ..Self::of_block(&nested.block)
        });
        Self {
            kind: Kind::Object,
            fields: attributes.chain(blocks).collect(),
            ..Self::default()
        }
    }

    fn of_type(kind: &Value) -> Self {
        let plain = |kind| Self {
            kind,
            ..Self::default()
        };
        match (kind.as_str().or(kind[0].as_str()), &kind[1]) {
            (Some("string"), _) => plain(Kind::String),
            (Some("number"), _) => plain(Kind::Number),
            (Some("bool"), _) => plain(Kind::Bool),
            (Some("object"), Value::Object(fields)) => {
                let field = |(name, kind): (&String, &Value)| {
                    let node = Self::of_type(kind);
                    Self {
                        name: name.clone(),
                        is_settable: node.kind != Kind::Other,
                        ..node
                    }
                };
                Self {
                    fields: fields.iter().map(field).collect(),
                    ..plain(Kind::Object)
                }
            }
            (Some(mode @ ("list" | "set" | "map")), entry) => match Self::of_type(entry) {
                entry if entry.nesting == Nesting::Single => Self {
                    nesting: nesting(mode),
                    ..entry
                },
                _ => plain(Kind::Other),
            },
            _ => plain(Kind::Other),
        }
    }

    pub fn settable(&self) -> impl Iterator<Item = &Self> {
        self.fields.iter().filter(|field| field.is_settable)
    }

    pub fn field_mut(&mut self, name: &str) -> Option<&mut Self> {
        self.fields.iter_mut().find(|field| field.name == name)
    }

    pub fn is_leaf(&self) -> bool {
        self.kind != Kind::Object
    }

    pub fn unset(&self) -> Value {
        match self.nesting {
            Nesting::List | Nesting::Set if self.is_block => json!([]),
            Nesting::Map if self.is_block => json!({}),
            _ => Value::Null,
        }
    }

    pub fn wrap(&self, entry: Value) -> Value {
        match self.nesting {
            Nesting::Single => entry,
            Nesting::List | Nesting::Set => json!([entry]),
            Nesting::Map => json!({ "key": entry }),
        }
    }

    pub fn first_entry<'a>(&self, value: &'a mut Value) -> Option<&'a mut Value> {
        match self.nesting {
            Nesting::Single => Some(value).filter(|value| !value.is_null()),
            Nesting::List | Nesting::Set => value.get_mut(0),
            Nesting::Map => value.get_mut("key"),
        }
    }

    /// One entry, with the required fields and, for `depth` levels, the optional ones. `sample` picks their values.
    pub fn entry(&self, sample: usize, depth: usize) -> Value {
        if self.is_leaf() {
            return self.samples.get(sample).cloned().unwrap_or_default();
        }
        let value = |field: &Self| {
            if field.is_settable && (field.is_required || depth > 0) {
                field.wrap(field.entry(sample, depth.saturating_sub(1)))
            } else {
                field.unset()
            }
        };
        self.fields
            .iter()
            .map(|field| (field.name.clone(), value(field)))
            .collect()
    }

    /// An entry with nothing but the fields of `given`.
    pub fn entry_with(&self, given: &Value) -> Value {
        let value = |field: &Self| match &given[&field.name] {
            Value::Null => field.unset(),
            Value::Array(entries) if !field.is_leaf() => entries
                .iter()
                .map(|entry| field.entry_with(entry))
                .collect(),
            value => value.clone(),
        };
        self.fields
            .iter()
            .map(|field| (field.name.clone(), value(field)))
            .collect()
    }

    /// `entry`, with the fields of `given` in place of its own.
    pub fn overlaid(&self, entry: &Value, given: &Value) -> Value {
        let given_entry = self.entry_with(given);
        let value = |name: &str| {
            if given.get(name).is_some() {
                &given_entry[name]
            } else {
                &entry[name]
            }
            .clone()
        };
        self.fields
            .iter()
            .map(|field| (field.name.clone(), value(&field.name)))
            .collect()
    }

    /// Gives the unknown fields of a planned entry the values that an apply might.
    pub fn apply(&self, entry: &mut Value, filling: Filling) {
        for field in &self.fields {
            let Some(value) = entry.get_mut(&field.name) else {
                continue;
            };
            match (field.nesting, field.kind) {
                _ if *value != UNKNOWN => {
                    for entry in field.entries(value) {
                        field.apply(entry, filling);
                    }
                }
                (_, Kind::String) if field.name == "id" => *value = json!("probe"),
                _ if filling == Filling::Samples && field.is_settable && field.is_leaf() => {
                    *value = field.wrap(field.entry(0, 0))
                }
                _ if filling != Filling::Zeros => *value = Value::Null,
                (Nesting::List | Nesting::Set, _) => *value = json!([]),
                (Nesting::Map, _) => *value = json!({}),
                (_, Kind::String) => *value = json!(""),
                (_, Kind::Number) => *value = json!(0),
                (_, Kind::Bool) => *value = json!(false),
                (_, Kind::Object | Kind::Other) => *value = Value::Null,
            }
        }
    }

    /// As Terraform proposes a new state: a computed attribute that the configuration leaves out keeps its value.
    pub fn propose(&self, entry: &mut Value, prior: &Value) {
        for field in &self.fields {
            let (Some(value), prior) = (entry.get_mut(&field.name), &prior[&field.name]) else {
                continue;
            };
            if value.is_null() && field.is_computed {
                value.clone_from(prior);
            } else if !field.is_leaf() {
                for (position, entry) in field.entries(value).into_iter().enumerate() {
                    let prior = match field.nesting {
                        Nesting::Single => prior,
                        Nesting::Map => &prior["key"],
                        Nesting::List | Nesting::Set => &prior[position],
                    };
                    field.propose(entry, prior);
                }
            }
        }
    }

    fn entries<'a>(&self, value: &'a mut Value) -> Vec<&'a mut Value> {
        match (self.nesting, value) {
            (Nesting::Single, value) => vec![value],
            (_, Value::Array(entries)) => entries.iter_mut().collect(),
            (_, Value::Object(entries)) => entries.values_mut().collect(),
            _ => Vec::new(),
        }
    }
}

/// The value of the last node, within the first entry of each node before it.
pub fn slot<'a>(root: &'a mut Value, route: &[&Node]) -> Option<&'a mut Value> {
    let (last, parents) = route.split_last()?;
    parents
        .iter()
        .try_fold(root, |holder, node| {
            node.first_entry(holder.get_mut(&node.name)?)
        })?
        .get_mut(&last.name)
}

pub fn with(root: &Value, route: &[&Node], value: &Value) -> Option<Value> {
    let mut root = root.clone();
    slot(&mut root, route)?.clone_from(value);
    Some(root)
}
