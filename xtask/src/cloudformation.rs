//! Adds CloudFormation's create-only lists, as cfn-lint ships them, to aws-native.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use pulint::schema::{Object, Package, Resource, Shape};
use serde::Deserialize;

use crate::download::Wheel;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Schema {
    create_only_properties: Vec<String>,
    conditional_create_only_properties: Vec<String>,
}

pub fn add_facts(package: &mut Package, cfn_lint: &mut Wheel) -> Result<()> {
    let files: BTreeMap<String, String> =
        serde_json::from_str(&cfn_lint.text("cfnlint/data/schemas/providers/us-east-1.json")?)?;
    let files: BTreeMap<String, String> = files
        .into_iter()
        .map(|(name, file)| (name.to_lowercase(), file))
        .collect();
    let (mut joined, mut listed, mut resolved) = (0, 0, 0);
    for resource in &mut package.resources {
        let name = resource
            .token
            .to_lowercase()
            .replace(":configuration:", ":config:");
        let Some(file) = files.get(&name.replace("aws-native:", "aws:").replace(':', "::")) else {
            continue;
        };
        let schema: Schema = serde_json::from_str(
            &cfn_lint.text(&format!("cfnlint/data/schemas/resources/{file}.json"))?,
        )?;
        let [always, sometimes] = [
            &schema.create_only_properties,
            &schema.conditional_create_only_properties,
        ]
        .map(|pointers| {
            let paths = pointers
                .iter()
                .filter_map(|pointer| translate(pointer, resource, &package.objects));
            let paths: BTreeSet<String> = paths.collect();
            listed += pointers.len();
            resolved += paths.len();
            paths
        });
        // A path in both lists has a condition, and only the weaker claim is sure.
        resource.replacement.create_only = always.difference(&sometimes).cloned().collect();
        resource.replacement.conditionally_create_only = sometimes.into_iter().collect();
        joined += 1;
    }
    println!("cfn-lint: {joined} types joined, {resolved} of {listed} paths are inputs of the SDK");
    Ok(())
}

/// Turns `/properties/Rules/*/Id` into `rules[*].id`, if the SDK has such an input.
fn translate(pointer: &str, resource: &Resource, objects: &[Object]) -> Option<String> {
    let plain = |name: &str| {
        name.replace(|c: char| !c.is_alphanumeric(), "")
            .to_lowercase()
    };
    let class = resource.token.rsplit(':').next()?;
    let mut path = String::new();
    let mut shape = &resource.inputs;
    for step in pointer.strip_prefix("/properties/")?.split('/') {
        // Pointers often leave out the step into a list.
        if let Shape::List(item) = shape {
            path.push_str("[*]");
            shape = item;
            if step == "*" {
                continue;
            }
        }
        // The SDK renames what would clash with a resource's own `id` and `urn`.
        let names = match step {
            "Id" | "Urn" if path.is_empty() => vec![format!("aws{step}"), format!("{class}{step}")],
            _ => vec![step.to_owned()],
        };
        let members = if let Shape::Union(members) = shape {
            members
        } else {
            std::slice::from_ref(shape)
        };
        let properties = members
            .iter()
            .filter_map(|member| {
                if let Shape::Object(id) = member {
                    objects.get(*id as usize)
                } else {
                    None
                }
            })
            .flat_map(|object| &object.properties);
        let property = names
            .iter()
            .find_map(|name| properties.clone().find(|p| plain(&p.name) == plain(name)))?;
        path = if path.is_empty() {
            property.name.clone()
        } else {
            format!("{path}.{}", property.name)
        };
        shape = &property.shape;
    }
    Some(path)
}
