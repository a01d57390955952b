//! Asks OpenTofu for a provider's schema.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use pulint::schema::read::terraform::{Document, Provider};

use super::sandbox::Sandbox;
use crate::terraform::Source;

/// conda-forge files every provider under this namespace, whoever publishes it.
pub const MIRRORED: &str = "registry.terraform.io/hashicorp";

pub fn schema(sandbox: &Sandbox, prefix: &Path, source: &Source) -> Result<Provider> {
    let (name, version) = (source.name(), &source.version);
    let module = tempfile::tempdir_in(sandbox.home())?;
    let text = match name {
        "terraform" => "resource \"terraform_data\" \"any\" {}\n".to_owned(),
        _ => format!(
            "terraform {{\nrequired_providers {{\n{name} = {{ source = \"{MIRRORED}/{name}\", version = \"{version}\" }}\n}}\n}}\n"
        ),
    };
    fs::write(module.path().join("main.tf"), text)?;
    let tofu = |arguments: &[&str]| {
        let mut command = sandbox.command(prefix.join("bin/tofu"));
        let output = command.args(arguments).current_dir(&module).output().context("cannot run tofu")?;
        ensure!(output.status.success(), "tofu failed for {name}: {}", String::from_utf8_lossy(&output.stderr));
        Ok(output.stdout)
    };
    tofu(&["init", &format!("-plugin-dir={}", prefix.join("plugins").display())])?;
    let document: Document = serde_json::from_slice(&tofu(&["providers", "schema", "-json"])?)?;
    document.provider_schemas.into_values().next().context("tofu printed no schema")
}
