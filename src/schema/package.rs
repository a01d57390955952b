//! A whole provider, as a reader produces it and a table stores it.

use super::{Format, Object, ObjectId, Replacement, Shape};

/// Lists, maps and unions nest no deeper than this within one property.
pub(crate) const MAX_SHAPE_DEPTH: usize = 24;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PackageInfo {
    /// The provider's name, which starts its tokens. For Terraform, its source: `hashicorp/aws`.
    pub name: String,
    /// Empty when the source does not say.
    pub version: String,
    pub node_packages: Vec<String>,
    /// The name that Python programs import. Empty when the source does not say.
    pub python_package: String,
}

impl PackageInfo {
    pub fn format(&self) -> Format {
        Format::of_provider(&self.name)
    }

    /// The name, and the version if there is one: `aws 7.1.0`.
    pub fn release(&self) -> String {
        let release = format!("{} {}", self.name, self.version);
        release.trim().to_owned()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource {
    pub token: String,
    /// Modules and class below the npm package: `lambda.Function`.
    pub node_class: String,
    /// Modules and class below the Python package: `lambda_.Function`.
    pub python_class: String,
    pub aliases: Vec<String>,
    pub is_component: bool,
    pub inputs: Shape,
    pub outputs: Shape,
    pub replacement: Replacement,
}

#[derive(Clone, Debug, Default)]
pub struct Package {
    pub info: PackageInfo,
    pub resources: Vec<Resource>,
    pub objects: Vec<Object>,
}

/// The simplest shape that admits each of `members`.
fn union_of(members: impl IntoIterator<Item = Shape>) -> Shape {
    let mut distinct = Vec::new();
    for member in members {
        let parts = match member {
            Shape::Any => return Shape::Any,
            Shape::Union(parts) => parts,
            single => vec![single],
        };
        for part in parts {
            if !distinct.contains(&part) {
                distinct.push(part);
            }
        }
    }
    if distinct.len() > 1 {
        Shape::Union(distinct)
    } else {
        distinct.pop().unwrap_or(Shape::Any)
    }
}

/// Copies `shape` with each object that it names directly put through `replace`.
pub(crate) fn map_objects(shape: &Shape, replace: &mut impl FnMut(ObjectId) -> Shape) -> Shape {
    fn map(shape: &Shape, replace: &mut impl FnMut(ObjectId) -> Shape, depth: usize) -> Shape {
        match shape {
            _ if depth >= MAX_SHAPE_DEPTH => Shape::Any,
            Shape::Scalar | Shape::Any => shape.clone(),
            Shape::Object(id) => replace(*id),
            Shape::List(item) => Shape::List(Box::new(map(item, replace, depth + 1))),
            Shape::Map(item) => Shape::Map(Box::new(map(item, replace, depth + 1))),
            Shape::Union(members) => {
                union_of(members.iter().map(|member| map(member, replace, depth + 1)))
            }
        }
    }
    map(shape, replace, 0)
}

/// Calls `visit` with each object that `shape` names directly.
pub(crate) fn each_object(shape: &Shape, visit: &mut impl FnMut(ObjectId)) {
    match shape {
        Shape::Scalar | Shape::Any => {}
        Shape::Object(id) => visit(*id),
        Shape::List(item) | Shape::Map(item) => each_object(item, visit),
        Shape::Union(members) => {
            for member in members {
                each_object(member, visit);
            }
        }
    }
}
