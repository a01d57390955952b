//! Learns from Terraform provider binaries what their resources look like, and which edits replace them.

mod experiment;
mod plugin;
mod samples;
pub mod sandbox;
mod session;
mod settings;
pub mod tofu;
mod tree;
mod wire;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use pulint::schema::facts;
use pulint::schema::read::terraform::Provider;
use serde_json::Value;

use crate::tables::Manifest;
use crate::terraform::{Observations, Source};
use experiment::{Experiment, MAX_DEPTH};
use plugin::Plugin;
use sandbox::Sandbox;
use session::Session;
use tree::Node;

#[derive(clap::Args)]
pub struct Arguments {
    /// A conda environment with opentofu and the providers that the manifest pins
    prefix: PathBuf,
    /// Providers, such as aws; all of them by default
    only: Vec<String>,
    /// Probe only these types, and keep what is stored for the others
    #[arg(long, value_delimiter = ',')]
    types: Vec<String>,
    /// The time for one type. One that holds data has ten times as much
    #[arg(long, default_value_t = 2.0)]
    seconds: f64,
    /// Go no deeper into a type after this many attributes. One that holds data has ten times as many
    #[arg(long, default_value_t = 40)]
    attributes: usize,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let sandbox = Sandbox::enter()?;
    settings::install_azure_cli_stub(&sandbox)?;
    let prefix = arguments.prefix.canonicalize()?;
    for source in Manifest::read()?.terraform {
        if arguments.only.is_empty() || arguments.only.iter().any(|name| name == source.name()) {
            let provider = tofu::schema(&sandbox, &prefix, &source)?;
            source.store_schema(&provider)?;
            if !source.is_built_in() {
                probe(&sandbox, &prefix, &source, &provider, arguments)?;
            }
        }
    }
    Ok(())
}

fn probe(sandbox: &Sandbox, prefix: &Path, source: &Source, provider: &Provider, arguments: &Arguments) -> Result<()> {
    let (name, version) = (source.name(), &source.version);
    let binary = prefix
        .join(format!("plugins/{}/{name}/{version}/linux_amd64/terraform-provider-{name}_v{version}", tofu::MIRRORED));
    let settings = Node::of_block(&provider.provider.block).entry_with(&settings::of(name, &sandbox.stub));
    let start = || Plugin::start(sandbox.command(&binary), &settings);
    let seeds: Value = serde_json::from_str(include_str!("seeds.json"))?;
    let values: Value = serde_json::from_str(include_str!("values.json"))?;
    let mut plugin = Some(start()?);
    let mut observations = if arguments.types.is_empty() { Observations::new() } else { source.observations()? };
    for (name, schema) in &provider.resource_schemas {
        if !arguments.types.is_empty() && !arguments.types.contains(name) {
            continue;
        }
        let scale = if facts::holds_data(name) { 10 } else { 1 };
        let mut root = Node::of_block(&schema.block);
        // The providers work these out, though their schemas let a module set them.
        for field in root
            .fields
            .iter_mut()
            .filter(|field| field.is_computed && ["id", "tags_all"].contains(&field.name.as_str()))
        {
            field.is_settable = false;
        }
        let began = Instant::now();
        let deadline = began + Duration::try_from_secs_f64(arguments.seconds)? * scale;
        let mut session =
            Session { name, plugin: &mut plugin, start: &start, deadline, crashes: 0, error: String::new() };
        session.choose_samples(&mut root, MAX_DEPTH);
        for (path, values) in values[name].as_object().into_iter().flatten() {
            samples::fix(&mut root, path, values).with_context(|| format!("values.json is wrong at {name} {path}"))?;
        }
        let outcome =
            Experiment { session: &mut session, root: &root }.run(&seeds[name], arguments.attributes * scale as usize);
        let note = if session.is_over() { ", cut short" } else { "" };
        match &outcome {
            Ok(effects) => println!(
                "{name}: {} answers, {} crashes, {:.1?}{note}",
                effects.len(),
                session.crashes,
                began.elapsed()
            ),
            Err(reason) => println!("{name}: no plan: {}", reason.replace('\n', " ")),
        }
        observations.insert(name.clone(), outcome.unwrap_or_default());
    }
    source.store_observations(&observations)
}
