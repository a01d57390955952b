//! Maintenance commands, run as `cargo xtask`.

#![allow(clippy::print_stdout, reason = "the commands report to a terminal")]
#![allow(clippy::disallowed_methods, reason = "the commands work on the disk")]

mod azure;
mod bench;
mod cloudformation;
mod compare_plans;
mod compare_readers;
mod compare_roots;
mod compare_sdks;
mod compare_tofu;
mod components;
mod difference;
mod download;
mod join;
#[path = "../../tests/edits/plan_cases.rs"]
mod plan_cases;
mod precision;
mod probe;
mod tables;
mod terraform;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Measure pulint beside its peers. Needs npm, ripgrep and GNU time
    Bench(bench::Arguments),
    /// Regenerate the embedded schema tables from rules/schemas/manifest.toml
    Tables(tables::Arguments),
    /// Read and probe Terraform provider binaries, inside a network namespace that has loopback alone
    Probe(probe::Arguments),
    /// Measure the probe's answers against package schemas, Azure's descriptions and CloudFormation
    CompareFacts(precision::schemas::Arguments),
    /// Measure the probe's answers against a provider's Go source
    CompareCode(precision::provider_code::Arguments),
    /// Check that package schemas and the Python SDKs of the same versions read alike
    CompareReaders(compare_readers::Arguments),
    /// Check that the Node and Python SDKs of one release read alike
    CompareSdks(compare_sdks::Arguments),
    /// Compare verdicts with `tofu validate`, inside a network namespace that has loopback alone
    CompareTofu(compare_tofu::Arguments),
    /// Check the plans in tests/edits/plans.txt with `tofu plan`, inside a network namespace that has loopback alone
    ComparePlans(compare_plans::Arguments),
    /// Check or record the plans of the generated edits in tests/tofu, inside a network namespace that has loopback alone
    CompareRoots(compare_roots::Arguments),
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Bench(arguments) => bench::run(&arguments),
        Command::Tables(arguments) => tables::run(&arguments),
        Command::Probe(arguments) => probe::run(&arguments),
        Command::CompareFacts(arguments) => precision::schemas::run(&arguments),
        Command::CompareCode(arguments) => precision::provider_code::run(&arguments),
        Command::CompareReaders(arguments) => compare_readers::run(&arguments),
        Command::CompareSdks(arguments) => compare_sdks::run(&arguments),
        Command::CompareTofu(arguments) => compare_tofu::run(&arguments),
        Command::ComparePlans(arguments) => compare_plans::run(&arguments),
        Command::CompareRoots(arguments) => compare_roots::run(&arguments),
    }
}

fn repository() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

fn sorted_paths(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
