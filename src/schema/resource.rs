//! What a provider says about one resource type.

use std::fmt;
use std::sync::Arc;

use super::Format;

/// An index into [`ResourceSchema::objects`]. Types recurse, so they form a graph and not a tree.
pub type ObjectId = u32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    /// Anything may lie below: `any`, JSON, assets, and types that could not be resolved.
    Any,
    List(Box<Shape>),
    Map(Box<Shape>),
    Object(ObjectId),
    Union(Vec<Shape>),
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar => f.write_str("scalar"),
            Self::Any => f.write_str("any"),
            Self::Object(_) => f.write_str("object"),
            Self::List(item) => write!(f, "list of {item}"),
            Self::Map(item) => write!(f, "map of {item}"),
            Self::Union(members) => {
                let kinds: indexmap::IndexSet<String> =
                    members.iter().map(Self::to_string).collect();
                f.write_str(&Vec::from_iter(kinds).join(" or "))
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Property {
    /// The name that the engine sees.
    pub name: String,
    /// The Python SDK's name, where it is not the plain snake_case of `name`.
    pub python_name: Option<String>,
    pub shape: Shape,
    pub secret: bool,
    /// A list whose entries Terraform, or a provider built on it, tells apart by value and not by position.
    pub is_set: bool,
}

impl Property {
    pub fn is_named_in_python(&self, name: &str) -> bool {
        match &self.python_name {
            Some(own) => own == name,
            // Only a table made from a Python SDK records the exceptions.
            None => super::python_name::generated(&self.name) == name,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Object {
    pub properties: Vec<Property>,
}

impl Object {
    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties
            .iter()
            .find(|property| property.name == name)
    }
}

/// Paths whose edit concerns replacement, with `a[*]` for list entries and `a.*` for map entries.
/// A path in none of the lists is unknown, never "updates in place".
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Replacement {
    /// What the SDK adds to `replaceOnChanges`, spelt as the SDK spells it.
    pub injected: Vec<String>,
    /// The cloud refuses to update these.
    pub create_only: Vec<String>,
    /// The cloud refuses to update these for some values.
    pub conditionally_create_only: Vec<String>,
    /// The provider plans the replacement itself.
    pub by_provider: Vec<String>,
    /// The provider plans a replacement for some values only.
    pub sometimes_by_provider: Vec<String>,
    /// The provider was seen to plan every change of value as an update in place.
    pub in_place: Vec<String>,
    /// Setting one for the first time replaces, though changing its value is not known to.
    pub when_added: Vec<String>,
    /// Removing one replaces. For other inputs, the provider may keep the deployed value.
    pub when_removed: Vec<String>,
    /// Each is a path, `=`, and the JSON of the value that the provider takes when the input is left out.
    pub defaults: Vec<String>,
    /// The input that the output `name` repeats, where that is called otherwise. At most one.
    pub named_by: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResourceSchema {
    pub token: String,
    /// Earlier tokens that the SDK declares as aliases.
    pub aliases: Vec<String>,
    /// A component that runs in a plugin or in the SDK, and manages no cloud object itself.
    pub is_component: bool,
    pub inputs: Shape,
    pub outputs: Shape,
    pub objects: Arc<[Object]>,
    pub replacement: Replacement,
}

impl ResourceSchema {
    pub fn format(&self) -> Format {
        Format::of_token(&self.token)
    }

    pub fn object(&self, id: ObjectId) -> Option<&Object> {
        self.objects.get(id as usize)
    }
}
