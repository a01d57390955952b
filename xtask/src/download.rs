//! Fetches SDKs with pip and npm into `target/downloads`. None of their code is run.

use std::fs;
use std::io::{Cursor, read_to_string};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use pulint::catalog::read::PythonSdk;
use pulint::schema::{Package, PackageInfo};
use sha2::{Digest, Sha256};
use zip::ZipArchive;

fn folder() -> PathBuf {
    crate::repository().join("target/downloads")
}

fn read_pinned(path: &Path, sha256: Option<&str>) -> Result<Vec<u8>> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    if let Some(expected) = sha256 {
        let actual: String = Sha256::digest(&bytes)
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        ensure!(
            actual == expected,
            "{} has SHA-256 {actual}, which the manifest does not pin",
            path.display()
        );
    }
    Ok(bytes)
}

/// The folder of the unpacked package.
pub fn npm_package(name: &str, version: &str, sha256: Option<&str>) -> Result<PathBuf> {
    let unpacked = folder().join(format!("npm{}-{version}", name.replace(['@', '/'], "-")));
    if !unpacked.exists() {
        // An interrupted download must not pass for a whole one.
        let staging = unpacked.with_file_name("npm-staging");
        let _ = fs::remove_dir_all(&staging);
        fs::create_dir_all(&staging)?;
        let pack = [
            "pack",
            "--silent",
            "--ignore-scripts",
            &format!("{name}@{version}"),
        ];
        let packed = Command::new("npm")
            .args(pack)
            .current_dir(&staging)
            .output()
            .context("cannot run npm")?;
        ensure!(
            packed.status.success(),
            "npm cannot download {name} {version}"
        );
        let archive = String::from_utf8(packed.stdout)?;
        read_pinned(&staging.join(archive.trim()), sha256)?;
        let status = Command::new("tar")
            .args(["-xzf", archive.trim()])
            .current_dir(&staging)
            .status()?;
        ensure!(status.success(), "cannot unpack {archive}");
        fs::rename(staging.join("package"), &unpacked)?;
        fs::remove_dir_all(&staging)?;
    }
    Ok(unpacked)
}

pub struct Wheel(ZipArchive<Cursor<Vec<u8>>>);

impl Wheel {
    pub fn fetch(project: &str, version: &str, sha256: Option<&str>) -> Result<Self> {
        let path = folder().join(format!(
            "{}-{version}-py3-none-any.whl",
            project.replace('-', "_")
        ));
        if !path.exists() {
            let status = Command::new("python3")
                .args([
                    "-m",
                    "pip",
                    "download",
                    "--quiet",
                    "--disable-pip-version-check",
                    "--no-deps",
                ])
                .args([
                    "--only-binary",
                    ":all:",
                    &format!("{project}=={version}"),
                    "--dest",
                ])
                .arg(folder())
                .status()
                .context("cannot run python3")?;
            ensure!(status.success(), "pip cannot download {project} {version}");
        }
        let bytes = read_pinned(&path, sha256)?;
        Ok(Self(ZipArchive::new(Cursor::new(bytes))?))
    }

    pub fn text(&mut self, name: &str) -> Result<String> {
        Ok(read_to_string(
            self.0
                .by_name(name)
                .with_context(|| format!("the wheel has no {name}"))?,
        )?)
    }

    pub fn names(&self) -> Vec<String> {
        let names = self.0.file_names().flatten();
        let mut names: Vec<String> = names.map(|name| name.into_owned()).collect();
        names.sort();
        names
    }

    /// `keep` chooses among the paths below the package.
    pub fn read_sdk(&mut self, info: PackageInfo, keep: impl Fn(&str) -> bool) -> Result<Package> {
        let prefix = format!("{}/", info.python_package);
        let names = self.names();
        let paths: Vec<&str> = names
            .iter()
            .filter_map(|name| name.strip_prefix(&prefix))
            .collect();
        let mut sdk = PythonSdk::new(info);
        for path in paths
            .iter()
            .filter(|path| PythonSdk::wants(path) && keep(path))
        {
            sdk.add_file(path, &self.text(&format!("{prefix}{path}"))?);
        }
        sdk.finish().map_err(|reason| anyhow!("{prefix}: {reason}"))
    }
}
