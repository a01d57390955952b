//! Holds the Node SDK reader against the Python one.

use anyhow::{Result, ensure};
use pulint::catalog::read::read_sdk;
use pulint::schema::{PackageInfo, Shape};

use crate::difference;
use crate::download::{self, Wheel};

#[derive(clap::Args)]
pub struct Arguments {
    /// A provider that Pulumi publishes
    #[arg(default_value = "aws", requires = "version")]
    provider: String,
    /// A release that both npm and PyPI have
    #[arg(default_value = "7.48.0")]
    version: String,
}

pub fn run(Arguments { provider, version }: &Arguments) -> Result<()> {
    let node = read_sdk(&download::npm_package(
        &format!("@pulumi/{provider}"),
        version,
        None,
    )?)?;
    let python_package = format!("pulumi_{}", provider.replace('-', "_"));
    let info = PackageInfo {
        python_package,
        ..node.info.clone()
    };
    let mut python = Wheel::fetch(&info.python_package, version, None)?.read_sdk(info, |_| true)?;
    // The Node reader leaves classes that are written by hand to the embedded table.
    python
        .resources
        .retain(|resource| resource.inputs != Shape::Any);
    // Each language leaves some types open that the other spells out, such as outputs of several kinds.
    let differences = difference::report(&node, &python)?.conflicts;
    ensure!(
        differences == 0,
        "the readers differ in {differences} places"
    );
    Ok(())
}
