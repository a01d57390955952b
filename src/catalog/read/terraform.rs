//! Reads what `terraform providers schema -json` prints.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::graph::{Graph, Member};
use crate::catalog::SchemaError;
use crate::schema::{Package, PackageInfo, Replacement, Resource, Shape};

#[derive(Deserialize)]
pub struct Document {
    /// By address, such as `registry.terraform.io/hashicorp/aws`.
    #[serde(default)]
    pub provider_schemas: BTreeMap<String, Provider>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Provider {
    /// The provider's own settings.
    pub provider: Root,
    pub resource_schemas: BTreeMap<String, Root>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Root {
    pub block: Block,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Block {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub attributes: BTreeMap<String, Attribute>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub block_types: BTreeMap<String, NestedBlock>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Attribute {
    /// Such as `"string"` or `["set", "string"]`. Null beside `nested_type`.
    #[serde(rename = "type", skip_serializing_if = "Value::is_null")]
    pub kind: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nested_type: Option<NestedType>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub computed: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sensitive: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub write_only: bool,
    #[serde(skip_serializing)]
    pub description: String,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct NestedType {
    pub nesting_mode: String,
    pub attributes: BTreeMap<String, Attribute>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct NestedBlock {
    pub nesting_mode: String,
    pub block: Block,
    #[serde(skip_serializing)]
    pub min_items: usize,
}

/// `hashicorp/aws` for `registry.terraform.io/HashiCorp/aws`.
pub fn source_of(address: &str) -> String {
    let start = address
        .rmatch_indices('/')
        .nth(1)
        .map_or(0, |(at, _)| at + 1);
    address[start..].to_lowercase()
}

/// One package for each provider that has resource types. The output states no versions.
pub(super) fn read_document(text: &str) -> Result<Vec<Package>, SchemaError> {
    let document: Document = serde_json::from_str(text).map_err(SchemaError::NotTerraform)?;
    let mut packages = Vec::new();
    for (address, provider) in &document.provider_schemas {
        if address.contains('/') && !provider.resource_schemas.is_empty() {
            packages.push(provider.package(&source_of(address), "")?);
        }
    }
    if packages.is_empty() {
        return Err(SchemaError::NoResources);
    }
    Ok(packages)
}

impl Provider {
    pub fn package(&self, source: &str, version: &str) -> Result<Package, SchemaError> {
        let mut graph = Graph::default();
        for (name, Root { block }) in &self.resource_schemas {
            let [inputs, outputs] = [true, false].map(|inputs_only| {
                Reader {
                    graph: &mut graph,
                    inputs_only,
                }
                .object(&block.attributes, &block.block_types)
            });
            graph.resources.push(Resource {
                token: name.clone(),
                node_class: String::new(),
                python_class: String::new(),
                aliases: Vec::new(),
                is_component: false,
                inputs,
                outputs,
                replacement: Replacement::default(),
            });
        }
        graph.finish(PackageInfo {
            name: source.to_owned(),
            version: version.to_owned(),
            ..PackageInfo::default()
        })
    }
}

/// The JSON parser's own limit bounds the recursion.
struct Reader<'a> {
    graph: &'a mut Graph,
    inputs_only: bool,
}

impl Reader<'_> {
    fn object(
        &mut self,
        attributes: &BTreeMap<String, Attribute>,
        blocks: &BTreeMap<String, NestedBlock>,
    ) -> Shape {
        let mut members = Vec::new();
        for (name, attribute) in attributes {
            if self.inputs_only && !attribute.required && !attribute.optional {
                continue;
            }
            let mut member = match &attribute.nested_type {
                Some(nested) => nest(
                    name,
                    &nested.nesting_mode,
                    self.object(&nested.attributes, &BTreeMap::new()),
                ),
                None => self.typed(name, &attribute.kind),
            };
            member.property.secret = attribute.sensitive;
            members.push(member);
        }
        for (name, nested) in blocks {
            let entry = self.object(&nested.block.attributes, &nested.block.block_types);
            members.push(nest(name, &nested.nesting_mode, entry));
        }
        self.graph.anonymous_object(members)
    }

    fn typed(&mut self, name: &str, kind: &Value) -> Member {
        match (kind.as_str().or(kind[0].as_str()), &kind[1]) {
            (Some("string" | "number" | "bool"), _) => Member::new(name, Shape::Scalar),
            (Some(mode @ ("list" | "set" | "map")), entry) => {
                nest(name, mode, self.typed(name, entry).property.shape)
            }
            (Some("object"), Value::Object(fields)) => {
                let members = fields
                    .iter()
                    .map(|(name, kind)| self.typed(name, kind))
                    .collect();
                Member::new(name, self.graph.anonymous_object(members))
            }
            _ => Member::new(name, Shape::Any),
        }
    }
}

fn nest(name: &str, mode: &str, entry: Shape) -> Member {
    let shape = match mode {
        "list" | "set" => Shape::List(Box::new(entry)),
        "map" => Shape::Map(Box::new(entry)),
        "single" | "group" => entry,
        _ => Shape::Any,
    };
    let mut member = Member::new(name, shape);
    member.property.is_set = mode == "set";
    member
}
