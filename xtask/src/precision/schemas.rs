//! Holds the probe's answers against what package schemas, Azure's descriptions and CloudFormation say
//! replaces a resource.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use pulint::catalog::read::read_schema_json;
use pulint::schema::{Package, Replacement, ResourceSchema, Shape, embedded_tables};

use super::Tally;
use crate::join;
use crate::tables::{Manifest, Source};
use crate::terraform::is_within;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of package schemas named NAME-VERSION.json or NAME-VERSION.json.gz
    folder: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (manifest, mut compared) = (Manifest::read()?, 0);
    for path in crate::sorted_paths(&arguments.folder)? {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let provider = file.rsplit_once('-').map(|(provider, _)| provider);
        let Some(table) = provider
            .and_then(|provider| manifest.newest(provider))
            .filter(|table| table.wraps.is_some())
        else {
            continue;
        };
        let truth = read_schema_json(&fs::read(&path)?).with_context(|| file.to_string())?;
        // The bridge cannot see the flags of a Plugin Framework provider.
        if truth
            .resources
            .iter()
            .all(|resource| resource.replacement.by_provider.is_empty())
        {
            println!("{file}: no willReplaceOnChanges to compare with");
            continue;
        }
        compare_with_package(&probed(&truth, table, &manifest)?, &truth, &file);
        compared += 1;
    }
    ensure!(
        compared > 0,
        "{} holds no schema to compare",
        arguments.folder.display()
    );
    let azure = manifest.newest("azure").context("azure is not pinned")?;
    let described = azure.read_sdk()?;
    compare_with_package(
        &probed(&described, azure, &manifest)?,
        &described,
        "Azure's descriptions",
    );
    let aws = manifest.newest("aws").context("aws is not pinned")?;
    compare_with_cloudformation(&probed(&aws.read_sdk()?, aws, &manifest)?)
}

/// The package's types with no facts but the probe's.
fn probed(package: &Package, table: &Source, manifest: &Manifest) -> Result<Package> {
    let wrapped = manifest.release(table.wraps.as_deref().unwrap_or_default())?;
    let mut probed = package.clone();
    for resource in &mut probed.resources {
        resource.replacement = Replacement::default();
    }
    join::add_facts(&mut probed, &wrapped.package()?, &wrapped.observations()?);
    Ok(probed)
}

fn compare_with_package(probed: &Package, truth: &Package, reference: &str) {
    let (mut always, mut in_place) = (Tally::default(), Tally::default());
    for (own, known) in probed.resources.iter().zip(&truth.resources) {
        let flagged = [
            known.replacement.by_provider.as_slice(),
            &known.replacement.sometimes_by_provider,
        ]
        .concat();
        for path in &own.replacement.by_provider {
            always.add(flagged.contains(path), &own.token, path);
        }
        let by_presence = [
            own.replacement.when_added.as_slice(),
            &own.replacement.when_removed,
        ]
        .concat();
        for path in own
            .replacement
            .in_place
            .iter()
            .filter(|path| !by_presence.contains(path))
        {
            in_place.add(
                !flagged.iter().any(|one| is_within(one, path)),
                &own.token,
                path,
            );
        }
    }
    always.print(reference, "always");
    in_place.print(reference, "in place");
}

/// The types of the provider's newest table, by module and class in lower case.
fn embedded_types(provider: &str) -> Result<BTreeMap<String, ResourceSchema>> {
    let tables = embedded_tables()
        .iter()
        .filter(|table| table.info().name == provider);
    let major = |version: &str| {
        version
            .split('.')
            .next()
            .and_then(|major| major.parse::<u32>().ok())
    };
    let table = tables
        .max_by_key(|table| major(&table.info().version))
        .context("no embedded table")?;
    Ok(table
        .entries()
        .filter_map(|entry| Some((entry.node_class.to_lowercase(), table.resource(&entry)?)))
        .collect())
}

/// Only top-level inputs count, since the two nest their objects differently.
fn compare_with_cloudformation(aws: &Package) -> Result<()> {
    let (mut always, mut in_place, mut joined) = (Tally::default(), Tally::default(), 0);
    let natives = embedded_types("aws-native")?;
    for own in &aws.resources {
        let Some(native) = natives.get(&own.node_class.to_lowercase()) else {
            continue;
        };
        let Shape::Object(id) = native.inputs else {
            continue;
        };
        let (facts, known) = (&own.replacement, &native.replacement);
        // A type that cfn-lint lacks has an empty list too.
        if known.create_only.is_empty() {
            continue;
        }
        let Some(inputs) = native.object(id) else {
            continue;
        };
        joined += 1;
        for path in inputs.properties.iter().map(|input| &input.name) {
            if facts.by_provider.contains(path) {
                always.add(known.create_only.contains(path), &own.token, path);
            }
            if facts.in_place.contains(path) {
                in_place.add(
                    !known.create_only.iter().any(|one| is_within(one, path)),
                    &own.token,
                    path,
                );
            }
        }
    }
    println!("CloudFormation: {joined} types joined");
    always.print("CloudFormation", "always");
    in_place.print("CloudFormation", "in place");
    Ok(())
}
