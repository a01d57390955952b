//! Holds the Python SDK reader against true package schemas.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use pulint::catalog::read::read_schema_json;
use pulint::schema::PackageInfo;

use crate::difference;
use crate::download::Wheel;

/// Releases that have no wheel. Any other failure to download is an error, so that nothing is skipped unnoticed.
const WITHOUT_WHEEL: &[&str] = &["aws-native-0.7.1", "kubernetes-3.19.4"];

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of package schemas named NAME-VERSION.json or NAME-VERSION.json.gz
    folder: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (mut compared, mut differences) = (0, 0);
    for path in crate::sorted_paths(&arguments.folder)? {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let Some(release) = file.trim_end_matches(".gz").strip_suffix(".json") else {
            continue;
        };
        let schema = read_schema_json(&fs::read(&path)?).with_context(|| file.to_string())?;
        if WITHOUT_WHEEL.contains(&release) {
            println!(
                "{release}: {} types, no wheel to compare with",
                schema.resources.len()
            );
            continue;
        }
        let version = release
            .strip_prefix(&format!("{}-", schema.info.name))
            .context("expected NAME-VERSION.json")?;
        let info = PackageInfo {
            version: version.to_owned(),
            ..schema.info.clone()
        };
        let sdk = Wheel::fetch(&info.python_package, version, None)?.read_sdk(info, |_| true)?;
        let outcome = difference::report(&schema, &sdk)?;
        differences += outcome.conflicts + outcome.open;
        compared += 1;
    }
    ensure!(
        compared > 0,
        "{} holds no schema to compare",
        arguments.folder.display()
    );
    ensure!(
        differences == 0,
        "the readers differ in {differences} places"
    );
    Ok(())
}
