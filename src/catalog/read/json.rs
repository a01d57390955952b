//! Reads a Pulumi package schema, as `pulumi package get-schema` prints it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Read;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::graph::{Graph, Member};
use super::marks::Replaces;
use crate::catalog::SchemaError;
use crate::catalog::files::{self, MAX_SCHEMA_BYTES};
use crate::schema::{Package, PackageInfo, Replacement, Resource, Shape};

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a JSON object")]
struct PackageSpec {
    name: String,
    namespace: Option<String>,
    version: Option<String>,
    meta: Value,
    language: Value,
    provider: Option<ResourceSpec>,
    resources: Option<BTreeMap<String, ResourceSpec>>,
    types: Option<BTreeMap<String, TypeSpec>>,
}

type Properties = Option<BTreeMap<String, TypeSpec>>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a resource")]
struct ResourceSpec {
    input_properties: Properties,
    properties: Properties,
    is_component: bool,
    is_overlay: bool,
    aliases: Option<Vec<Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a type")]
struct TypeSpec {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(rename = "$ref")]
    reference: Option<String>,
    items: Option<Box<TypeSpec>>,
    additional_properties: Option<Box<TypeSpec>>,
    one_of: Option<Vec<TypeSpec>>,
    properties: Properties,
    secret: bool,
    replace_on_changes: bool,
    will_replace_on_changes: bool,
}

impl TypeSpec {
    fn is_scalar(&self) -> bool {
        matches!(
            self.kind.as_deref(),
            Some("string" | "integer" | "number" | "boolean")
        )
    }
}

pub fn read_schema_json(bytes: &[u8]) -> Result<Package, SchemaError> {
    read_package(&decode(bytes)?)
}

/// Takes plain or gzipped text, in UTF-8 or, as PowerShell redirects it, UTF-16.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, SchemaError> {
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(files::text(bytes));
    }
    let mut inflated = Vec::new();
    let mut decoder = flate2::read::MultiGzDecoder::new(bytes).take(MAX_SCHEMA_BYTES + 1);
    decoder
        .read_to_end(&mut inflated)
        .map_err(SchemaError::Gzip)?;
    if inflated.len() as u64 > MAX_SCHEMA_BYTES {
        return Err(SchemaError::TooLarge {
            limit: MAX_SCHEMA_BYTES,
        });
    }
    Ok(files::text(&inflated).into_owned().into())
}

pub(super) fn read_package(text: &str) -> Result<Package, SchemaError> {
    let mut spec: PackageSpec = serde_json::from_str(text).map_err(SchemaError::NotPulumi)?;
    if spec.name.is_empty() {
        return Err(SchemaError::MissingKey("name"));
    }

    if spec.resources.is_none() && spec.provider.is_none() {
        return Err(SchemaError::MissingKey("resources"));
    }

    let mut graph = Graph::default();
    for (token, declared) in spec.types.take().unwrap_or_default() {
        if declared.is_scalar() {
            graph.define_scalar(&token);
        } else {
            let members = members(&mut graph, &declared.properties);
            graph.define_object(&token, members);
        }
    }
    let module_format = spec.meta["moduleFormat"]
        .as_str()
        .and_then(|format| Regex::new(format).ok());
    for (token, declared) in spec.resources.take().unwrap_or_default() {
        add_resource(
            &mut graph,
            &token,
            &declared,
            spec.classes(&token, module_format.as_ref()),
        );
    }
    // Every package has a provider resource, whether or not it declares any settings.
    let (token, implied) = (
        format!("pulumi:providers:{}", spec.name),
        ResourceSpec::default(),
    );
    let provider = spec.provider.as_ref().unwrap_or(&implied);
    add_resource(
        &mut graph,
        &token,
        provider,
        ("Provider".into(), "Provider".into()),
    );
    graph.finish(spec.info())
}

impl PackageSpec {
    fn info(&self) -> PackageInfo {
        let namespace = self
            .namespace
            .as_deref()
            .filter(|namespace| !namespace.is_empty())
            .unwrap_or("pulumi");
        let named = |language: &str| {
            self.language[language]["packageName"]
                .as_str()
                .map(str::to_owned)
        };
        PackageInfo {
            name: self.name.clone(),
            version: self
                .version
                .as_deref()
                .unwrap_or_default()
                .trim_start_matches('v')
                .to_owned(),
            node_packages: vec![
                named("nodejs").unwrap_or_else(|| format!("@{namespace}/{}", self.name)),
            ],
            python_package: named("python")
                .unwrap_or_else(|| format!("{namespace}_{}", self.name).replace('-', "_")),
        }
    }

    /// Where the Node and Python generators put the class for a token.
    fn classes(&self, token: &str, module_format: Option<&Regex>) -> (String, String) {
        let mut parts = token.splitn(3, ':').skip(1);
        let (module, name) = (
            parts.next().unwrap_or_default(),
            parts.next().unwrap_or_default(),
        );
        let module = module_format
            .and_then(|format| format.captures(module)?.get(1))
            .map_or(module, |m| m.as_str());
        let mut class = name.to_owned();
        if let Some(first) = class.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        let path = |overrides: &Value| match overrides[module].as_str().unwrap_or(module) {
            "" | "index" => class.clone(),
            module => format!("{}.{class}", module.to_lowercase().replace('/', ".")),
        };
        let python = path(&self.language["python"]["moduleNameOverrides"]).replace('-', "_");
        (path(&self.language["nodejs"]["moduleToPackage"]), python)
    }
}

fn add_resource(
    graph: &mut Graph,
    token: &str,
    spec: &ResourceSpec,
    (node_class, python_class): (String, String),
) {
    // An overlay is written by hand in each SDK, and its schema entry only documents it.
    let [inputs, outputs] = [&spec.input_properties, &spec.properties].map(|properties| {
        let members = members(graph, properties);
        if spec.is_overlay {
            Shape::Any
        } else {
            graph.anonymous_object(members)
        }
    });
    let aliases = spec
        .aliases
        .as_deref()
        .unwrap_or_default()
        .iter()
        .filter_map(|alias| alias.as_str().or(alias["type"].as_str()));
    graph.resources.push(Resource {
        token: token.to_owned(),
        node_class,
        python_class,
        aliases: aliases.map(str::to_owned).collect(),
        is_component: spec.is_component,
        inputs,
        outputs,
        replacement: Replacement::default(),
    });
}

fn members(graph: &mut Graph, properties: &Properties) -> Vec<Member> {
    let mut members = Vec::new();
    let Some(properties) = properties else {
        return members;
    };
    for (name, spec) in properties {
        let mut member = Member::new(name, shape(graph, spec));
        member.property.secret = spec.secret;
        member.mark.injected = spec.replace_on_changes;
        if spec.will_replace_on_changes {
            member.mark.by_provider = Some(Replaces::Always);
        }
        members.push(member);
    }
    members
}

fn shape(graph: &mut Graph, spec: &TypeSpec) -> Shape {
    if let Some(reference) = &spec.reference {
        // The rest are assets, `any`, resources, and types of other packages.
        let Some(token) = reference.strip_prefix("#/types/") else {
            return Shape::Any;
        };
        return graph.reference(&percent_encoding::percent_decode_str(token).decode_utf8_lossy());
    }
    if let Some(members) = &spec.one_of {
        return Shape::Union(members.iter().map(|member| shape(graph, member)).collect());
    }
    let mut inner = |item: &Option<Box<TypeSpec>>, default| {
        Box::new(item.as_ref().map_or(default, |i| shape(graph, i)))
    };
    match spec.kind.as_deref() {
        Some("array") => Shape::List(inner(&spec.items, Shape::Any)),
        // The format makes a bare `object` a map of strings.
        Some("object") if spec.properties.is_none() => {
            Shape::Map(inner(&spec.additional_properties, Shape::Scalar))
        }
        _ if spec.is_scalar() => Shape::Scalar,
        _ => Shape::Any,
    }
}
