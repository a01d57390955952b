//! Holds the probe's answers against what package schemas and CloudFormation say replaces a resource.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Error, Result, ensure};
use pulint::schema::read::read_schema_json;
use pulint::schema::{Package, Replacement, ResourceSchema, Shape, embedded_tables};

use crate::join;
use crate::tables::Manifest;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of package schemas named NAME-VERSION.json or NAME-VERSION.json.gz
    folder: PathBuf,
}

#[derive(Default)]
struct Tally {
    agreed: usize,
    disputed: Vec<String>,
}

impl Tally {
    fn add(&mut self, agrees: bool, token: &str, path: &str) {
        match agrees {
            true => self.agreed += 1,
            false => self.disputed.push(format!("{token} {path}")),
        }
    }

    fn print(&self, reference: &str, answer: &str) {
        for claim in &self.disputed {
            println!("  not {answer}: {claim}");
        }
        println!("{reference}: {} of {} \"{answer}\" answers agree", self.agreed, self.agreed + self.disputed.len());
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let entries =
        fs::read_dir(&arguments.folder).with_context(|| format!("cannot read {}", arguments.folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    let (manifest, mut compared) = (Manifest::read()?, 0);
    for path in paths {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let provider = file.rsplit_once('-').map(|(provider, _)| provider);
        let is_wrapped = |name: &String| Some(name.as_str()) == provider;
        let Some(source) = manifest.terraform.iter().find(|one| one.bridged_as.as_ref().is_some_and(is_wrapped)) else {
            continue;
        };
        let truth = read_schema_json(&fs::read(&path)?).map_err(Error::msg).with_context(|| file.to_string())?;
        // The bridge cannot see the flags of a Plugin Framework provider.
        if truth.resources.iter().all(|resource| resource.replacement.by_provider.is_empty()) {
            println!("{file}: no willReplaceOnChanges to compare with");
            continue;
        }
        let mut probed = truth.clone();
        probed.resources.iter_mut().for_each(|resource| resource.replacement = Replacement::default());
        join::add_facts(&mut probed, &source.package()?, &source.observations()?);
        compare_with_schema(&probed, &truth, &file);
        compared += 1;
    }
    ensure!(compared > 0, "{} holds no schema to compare", arguments.folder.display());
    compare_with_cloudformation()
}

fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

fn compare_with_schema(probed: &Package, truth: &Package, reference: &str) {
    let (mut always, mut in_place) = (Tally::default(), Tally::default());
    for (own, known) in probed.resources.iter().zip(&truth.resources) {
        let flagged = &known.replacement.by_provider;
        for path in &own.replacement.by_provider {
            always.add(flagged.contains(path), &own.token, path);
        }
        for path in &own.replacement.in_place {
            in_place.add(!flagged.iter().any(|one| is_within(one, path)), &own.token, path);
        }
    }
    always.print(reference, "always");
    in_place.print(reference, "in place");
}

/// The types of the provider's newest table, by module and class in lower case.
fn embedded_types(provider: &str) -> Result<BTreeMap<String, ResourceSchema>> {
    let tables = embedded_tables().iter().filter(|table| table.info().name == provider);
    let major = |version: &str| version.split('.').next().and_then(|major| major.parse::<u32>().ok());
    let table = tables.max_by_key(|table| major(&table.info().version)).context("no embedded table")?;
    Ok(table.entries().filter_map(|entry| Some((entry.node_class.to_lowercase(), table.resource(&entry)?))).collect())
}

/// Only top-level inputs count, since the two nest their objects differently.
fn compare_with_cloudformation() -> Result<()> {
    let (mut always, mut in_place, mut joined) = (Tally::default(), Tally::default(), 0);
    let natives = embedded_types("aws-native")?;
    for (name, own) in embedded_types("aws")? {
        let Some(native) = natives.get(&name) else { continue };
        let Shape::Object(id) = native.inputs else { continue };
        let (facts, known) = (&own.replacement, &native.replacement);
        // A type that cfn-lint lacks has an empty list too.
        let Some(inputs) = native.object(id).filter(|_| !known.create_only.is_empty()) else { continue };
        joined += 1;
        for path in inputs.properties.iter().map(|input| &input.name) {
            if facts.by_provider.contains(path) {
                always.add(known.create_only.contains(path), &own.token, path);
            }
            if facts.in_place.contains(path) {
                in_place.add(!known.create_only.iter().any(|one| is_within(one, path)), &own.token, path);
            }
        }
    }
    println!("CloudFormation: {joined} types joined");
    always.print("CloudFormation", "always");
    in_place.print("CloudFormation", "in place");
    Ok(())
}
