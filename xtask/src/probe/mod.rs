//! Learns from Terraform provider binaries what their resources look like.

pub mod sandbox;
pub mod tofu;

use std::path::PathBuf;

use anyhow::Result;

use crate::tables::Manifest;
use sandbox::Sandbox;

#[derive(clap::Args)]
pub struct Arguments {
    /// A conda environment with opentofu and the providers that the manifest pins
    prefix: PathBuf,
    /// Providers, such as aws; all of them by default
    only: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let sandbox = Sandbox::enter()?;
    let prefix = arguments.prefix.canonicalize()?;
    for source in Manifest::read()?.terraform {
        if arguments.only.is_empty() || arguments.only.iter().any(|name| name == source.name()) {
            let provider = tofu::schema(&sandbox, &prefix, &source)?;
            source.store_schema(&provider)?;
            println!("{}: {} types", source.source, provider.resource_schemas.len());
        }
    }
    Ok(())
}
