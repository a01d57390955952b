//! Learns from Terraform provider binaries what their resources look like, and which edits replace them.

mod conclusion;
mod defaults;
mod experiment;
mod flagged;
mod hints;
mod one_way;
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

use anyhow::Result;
use pulint::catalog::read::terraform::Provider;
use pulint::schema::facts;

use crate::tables::Manifest;
use crate::terraform::{Effects, Observations, Source};
use experiment::{CROWDED_DEPTH, Experiment};
use plugin::Plugin;
use sandbox::Sandbox;
use session::Session;
use tree::Node;

#[derive(clap::Args)]
pub struct Arguments {
    /// A conda environment with opentofu and the releases to probe
    prefix: PathBuf,
    /// Releases, such as aws-6.46.0
    #[arg(required = true)]
    releases: Vec<String>,
    /// Probe only these types, and keep what is stored for the others
    #[arg(long, value_delimiter = ',')]
    types: Vec<String>,
    /// The time for one type. One that holds data has four times as much
    #[arg(long, default_value_t = 60.0)]
    seconds: f64,
    /// Go no deeper into a type after this many attributes. One that holds data has four times as many
    #[arg(long, default_value_t = 200)]
    attributes: usize,
    /// Read the defaults, and keep the stored answers about edits
    #[arg(long)]
    only_defaults: bool,
    /// Say whether the plans agree with rules/facts/one-way.tsv, and store no answer
    #[arg(long, conflicts_with = "only_defaults")]
    one_way: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let sandbox = Sandbox::enter()?;
    settings::install_files(&sandbox)?;
    let (prefix, manifest) = (arguments.prefix.canonicalize()?, Manifest::read()?);
    for release in &arguments.releases {
        let source = manifest.release(release)?;
        let provider = tofu::schema(&sandbox, &prefix, source)?;
        if !arguments.one_way {
            source.store_schema(&provider)?;
        }
        if !source.is_built_in() {
            probe(&sandbox, &prefix, source, &provider, arguments)?;
        }
    }
    Ok(())
}

fn probe(
    sandbox: &Sandbox,
    prefix: &Path,
    source: &Source,
    provider: &Provider,
    arguments: &Arguments,
) -> Result<()> {
    let (name, version) = (source.name(), &source.version);
    let binary = prefix.join(format!(
        "plugins/{}/{name}/{version}/linux_amd64/terraform-provider-{name}_v{version}",
        tofu::MIRRORED
    ));
    let settings =
        Node::of_block(&provider.provider.block).entry_with(&settings::of(name, &sandbox.stub));
    let start = || Plugin::start(sandbox.command(&binary), &settings);
    let mut all_hints = hints::read()?;
    let mut plugin = Some(start()?);
    let mut observations = if arguments.types.is_empty() && !arguments.only_defaults {
        Observations::new()
    } else {
        source.observations()?
    };
    for (name, schema) in &provider.resource_schemas {
        let rules = facts::one_way_rules(name);
        let is_left_out = !arguments.types.is_empty() && !arguments.types.contains(name);
        if is_left_out || (arguments.one_way && rules.is_empty()) {
            continue;
        }
        let scale = if facts::holds_data(name) { 4 } else { 1 };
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
        let mut session = Session {
            name,
            plugin: &mut plugin,
            start: &start,
            deadline,
            crashes: 0,
            error: String::new(),
        };
        session.choose_samples(&mut root, CROWDED_DEPTH);
        let hints = all_hints.remove(name).unwrap_or_default();
        for (path, values) in &hints.values {
            samples::fix(&mut root, path, values);
        }
        let mut experiment = Experiment {
            session: &mut session,
            root: &root,
            hints: &hints,
        };
        if arguments.one_way {
            for rule in &rules {
                let verdict = experiment
                    .confirms(rule)
                    .map(|agrees| if agrees { "agrees" } else { "DIFFERS" });
                println!("{name} {}: {}", rule.path, verdict.unwrap_or("no plan"));
            }
            continue;
        }
        let defaults = experiment.defaults();
        if arguments.only_defaults {
            observations.entry(name.clone()).or_default().defaults = defaults;
            continue;
        }
        let outcome = experiment.run(arguments.attributes * scale as usize);
        let note = if session.is_over() { ", cut short" } else { "" };
        match &outcome {
            Ok(effects) => println!(
                "{name}: {} answers, {} crashes, {:.1?}{note}",
                effects.edits.len(),
                session.crashes,
                began.elapsed()
            ),
            Err(error) => println!("{name}: {error}"),
        }
        let effects = outcome.unwrap_or_default();
        observations.insert(
            name.clone(),
            Effects {
                defaults,
                ..effects
            },
        );
    }
    if arguments.one_way {
        return Ok(());
    }
    source.store_observations(&observations)
}
