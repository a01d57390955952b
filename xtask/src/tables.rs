//! Builds `rules/schemas/*.table` from the wheels that the manifest pins.

use std::fs;

use anyhow::{Context, Result, ensure};
use pulint::catalog::read::read_sdk;
use pulint::schema::{Package, PackageInfo, Table};
use rayon::prelude::*;
use serde::Deserialize;

use crate::download::{Wheel, npm_package};
use crate::{azure, cloudformation, components, join, terraform};

const SIZE_LIMIT: usize = 8_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// Write nothing, and fail if a table differs from what its source gives
    #[arg(long)]
    check: bool,
    /// Build only the tables whose file names start with one of these
    only: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    table: Vec<Source>,
    pub terraform: Vec<terraform::Source>,
}

impl Manifest {
    pub fn read() -> Result<Self> {
        Ok(toml::from_str(&fs::read_to_string(
            crate::repository().join("rules/schemas/manifest.toml"),
        )?)?)
    }

    /// The manifest lists a provider's tables from old to new.
    pub fn newest(&self, provider: &str) -> Option<&Source> {
        self.table.iter().rfind(|table| table.provider == provider)
    }

    /// With the corrections, and with the defaults of a release that could be asked for them.
    fn observations(&self, source: &terraform::Source) -> Result<terraform::Observations> {
        let mut observations = source.corrected_observations()?;
        if let Some(other) = &source.defaults_from {
            for (name, effects) in self.release(other)?.observations()? {
                if let Some(own) = observations.get_mut(&name) {
                    own.defaults = effects.defaults;
                }
            }
        }
        Ok(observations)
    }

    pub fn release(&self, name: &str) -> Result<&terraform::Source> {
        self.terraform
            .iter()
            .find(|source| source.release() == name)
            .with_context(|| format!("{name} is not pinned"))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Source {
    provider: String,
    version: String,
    /// The Terraform release that gives this table its facts.
    pub wraps: Option<String>,
    sha256: String,
    /// The release has no wheel, so its Node SDK is read, and pinned.
    #[serde(default)]
    from_npm: bool,
    pypi: Option<String>,
    npm: Option<Vec<String>>,
    #[serde(default)]
    default_api_versions_only: bool,
    cfn_lint: Option<Pin>,
    /// Azure's own SDKs give it its facts.
    #[serde(default)]
    azure_sdks: bool,
    /// The provider whose resources its components make.
    children: Option<String>,
}

impl Source {
    fn project(&self) -> String {
        self.pypi
            .clone()
            .unwrap_or_else(|| format!("pulumi-{}", self.provider))
    }

    fn wheel(&self) -> Result<Wheel> {
        Wheel::fetch(&self.project(), &self.version, Some(&self.sha256))
    }

    pub fn read_sdk(&self) -> Result<Package> {
        let info = PackageInfo {
            name: self.provider.clone(),
            version: self.version.clone(),
            node_packages: self
                .npm
                .clone()
                .unwrap_or_else(|| vec![format!("@pulumi/{}", self.provider)]),
            python_package: self.project().replace('-', "_"),
        };
        if self.from_npm {
            let name = info.node_packages.first().context("`npm` is empty")?;
            let folder = npm_package(name, &self.version, Some(&self.sha256))?;
            return Ok(Package {
                info,
                ..read_sdk(&folder)?
            });
        }
        let keep = |path: &str| !(self.default_api_versions_only && path.contains("/v20"));
        self.wheel()?.read_sdk(info, keep)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pin {
    version: String,
    sha256: String,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let folder = crate::repository().join("rules/schemas");
    let manifest = Manifest::read()?;
    let is_wanted = |name: &str| {
        arguments.only.is_empty() || arguments.only.iter().any(|start| name.starts_with(start))
    };
    let pulumi = manifest
        .table
        .par_iter()
        .map(|source| {
            (
                format!("{}-{}.table", source.provider, source.version),
                source,
            )
        })
        .filter(|(name, _)| is_wanted(name))
        .map(|(name, source)| {
            let package =
                with_facts(source, &manifest).with_context(|| format!("cannot build {name}"))?;
            Ok((name, Table::build(&package)?))
        });
    let terraform = manifest
        .terraform
        .par_iter()
        .map(|source| (format!("terraform-{}.table", source.release()), source))
        .filter(|(name, _)| is_wanted(name))
        .map(|(name, source)| Ok((name, build_terraform(source, &manifest)?)));
    let tables: Vec<(String, Table)> = pulumi.chain(terraform).collect::<Result<_>>()?;
    let total: usize = tables.iter().map(|(_, table)| table.bytes().len()).sum();

    let mut stale = Vec::new();
    for (name, table) in &tables {
        println!(
            "{name:32} {:5} types {:7} bytes",
            table.resource_count(),
            table.bytes().len()
        );
        if !fs::read(folder.join(name)).is_ok_and(|bytes| bytes == table.bytes()) {
            stale.push(name.clone());
            if !arguments.check {
                fs::write(folder.join(name), table.bytes())?;
            }
        }
    }
    for entry in fs::read_dir(&folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.ends_with(".table")
            && is_wanted(&name)
            && tables.iter().all(|(known, _)| *known != name)
        {
            if !arguments.check {
                fs::remove_file(folder.join(&name))?;
            }
            stale.push(name);
        }
    }
    println!("{} tables, {total} bytes", tables.len());
    ensure!(
        total < SIZE_LIMIT,
        "the tables must stay under {SIZE_LIMIT} bytes"
    );
    ensure!(
        !arguments.check || stale.is_empty(),
        "run `cargo xtask tables` to update {}",
        stale.join(", ")
    );
    Ok(())
}

fn build_terraform(source: &terraform::Source, manifest: &Manifest) -> Result<Table> {
    let original = source.package()?;
    let mut package = original.clone();
    join::add_facts(&mut package, &original, &manifest.observations(source)?);
    Ok(Table::build(&package)?)
}

fn with_facts(source: &Source, manifest: &Manifest) -> Result<Package> {
    let mut package = source.read_sdk()?;
    if let Some(name) = &source.wraps {
        let wrapped = manifest.release(name)?;
        join::add_facts(
            &mut package,
            &wrapped.package()?,
            &manifest.observations(wrapped)?,
        );
    }
    if let Some(pin) = &source.cfn_lint {
        cloudformation::add_facts(
            &mut package,
            &mut Wheel::fetch("cfn-lint", &pin.version, Some(&pin.sha256))?,
        )?;
    }
    if source.azure_sdks {
        azure::add_facts(&mut package, &mut source.wheel()?)?;
    }
    if let Some(provider) = &source.children {
        let children = manifest
            .newest(provider)
            .with_context(|| format!("{provider} is not pinned"))?;
        components::add_facts(&mut package, &with_facts(children, manifest)?)?;
    }
    Ok(package)
}
