//! Checks that the plans recorded beside the tests' Terraform edits are those that OpenTofu makes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::plan_cases::{Case, cases};
use crate::probe::sandbox::Sandbox;
use crate::probe::tofu::{plugin_flag, requiring};

#[derive(clap::Args)]
pub struct Arguments {
    /// A conda environment with opentofu and the random and null providers
    prefix: PathBuf,
}

fn write(folder: &Path, files: Vec<(String, String)>) -> Result<()> {
    for (path, text) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(
            path.with_file_name("versions.tf"),
            requiring(&["random", "null"], None),
        )?;
        fs::write(path, text)?;
    }
    Ok(())
}

/// Applies the old version, whose resources exist in the state alone, and plans the new one.
fn destroys(sandbox: &Sandbox, prefix: &Path, case: &Case) -> Result<bool> {
    let root = tempfile::tempdir_in(sandbox.home())?;
    let plugins = plugin_flag(prefix);
    let mut printed = String::new();
    for (side, step) in [&["apply", "-auto-approve"][..], &["plan"]]
        .into_iter()
        .enumerate()
    {
        let folder = root.path().join(side.to_string());
        write(&folder, case.files(side))?;
        let tofu = |args: &[&str]| {
            sandbox
                .command(prefix.join("bin/tofu"))
                .args(args)
                .current_dir(&folder)
                .output()
        };
        tofu(&["init", &plugins])?;
        let output = tofu(&[step, &["-json", "-state=../state"]].concat())?;
        printed = String::from_utf8(output.stdout)?;
        ensure!(
            output.status.success() || printed.contains("Instance cannot be destroyed"),
            "{printed}"
        );
    }
    let lines = printed
        .lines()
        .map(serde_json::from_str)
        .collect::<Result<Vec<Value>, _>>()?;
    Ok(lines.iter().any(|line| {
        matches!(
            line["change"]["action"].as_str(),
            Some("replace" | "delete")
        )
    }))
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (sandbox, prefix) = (Sandbox::enter()?, arguments.prefix.canonicalize()?);
    let (mut tally, mut wrong) = (BTreeMap::<String, usize>::new(), Vec::new());
    for case in cases() {
        let destroys = destroys(&sandbox, &prefix, &case).context(case.name)?;
        if destroys != case.destroys {
            wrong.push(case.name);
        }
        let plan = if destroys { "destroys" } else { "keeps" };
        *tally
            .entry(format!("tofu {plan}, pulint {}", case.answer))
            .or_default() += 1;
    }
    println!("{} edits: {tally:#?}", tally.values().sum::<usize>());
    ensure!(wrong.is_empty(), "the recorded plan is wrong for {wrong:?}");
    Ok(())
}
