//! The plan of a Terraform root, beside OpenTofu's.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::measure::{Job, compare, time_ratio};
use super::{Bench, expect_replacements};

const WORK: &str = "The plan of a root with 100 module calls / `tofu plan -refresh=false`";
const FLAT_WORK: &str = "The plan of a root with 500 resources / `tofu plan -refresh=false`";
const RESOURCES: usize = 500;
const CALLS: usize = 100;
const EDITED: usize = 57;

const SERVICE: &str = r#"variable "name" {
  type = string
}
variable "size" {
  type = number
}
resource "terraform_data" "network" {
  input = "${var.name}-network"
}
resource "terraform_data" "server" {
  input = { network = terraform_data.network.id, size = var.size }
}
module "store" {
  source = "../store"
  name   = upper(var.name)
  size   = var.size * 10
}
output "id" {
  value = terraform_data.network.id
}
"#;

const STORE: &str = r#"variable "name" {
  type = string
}
variable "size" {
  type = number
}
resource "terraform_data" "disk" {
  triggers_replace = [var.name, var.size]
}
resource "terraform_data" "backup" {
  triggers_replace = terraform_data.disk.id
}
"#;

/// Every tenth call stands alone, and the next nine take its output.
fn root(edited_size: usize) -> String {
    let mut text = String::new();
    for nth in 0..CALLS {
        let size = if nth == EDITED { edited_size } else { 1 };
        let name = match nth % 10 {
            0 => format!("service-{nth}"),
            place => format!("${{module.service_{}.id}}-{nth}", nth - place),
        };
        text += &format!(
            "module \"service_{nth}\" {{\n  source = \"./modules/service\"\n  name = \"{name}\"\n  size = {size}\n}}\n"
        );
    }
    text
}

fn version(bench: &Bench, name: &str, edited_size: usize) -> Result<PathBuf> {
    let files = [
        ("main.tf", root(edited_size)),
        ("modules/service/main.tf", SERVICE.into()),
        ("modules/store/main.tf", STORE.into()),
    ];
    bench.folder(name, files.map(|(file, text)| (file.into(), text)))
}

fn expect_the_edit(tool: &str, steps: Vec<(&Value, &Value)>) -> Result<()> {
    let words =
        |(name, action): (&Value, &Value)| Some(format!("{} {}", name.as_str()?, action.as_str()?));
    let steps: Option<Vec<String>> = steps.into_iter().map(words).collect();
    let mut steps = steps.context("a step has no name or no action")?;
    steps.sort();
    let expected = [
        "module.store.terraform_data.backup replace",
        "module.store.terraform_data.disk replace",
        "terraform_data.server update",
    ];
    let expected = expected.map(|step| format!("module.service_{EDITED}.{step}"));
    ensure!(
        steps == expected,
        "{tool} plans {steps:?}, not {expected:?}"
    );
    Ok(())
}

fn check_tofu(plan: &Job) -> Result<()> {
    let printed = plan.printed(&["-json"])?;
    let messages = printed.lines().map(serde_json::from_str);
    let messages: Vec<Value> = messages.collect::<Result<_, _>>()?;
    let planned = messages
        .iter()
        .filter(|one| one["type"] == "planned_change");
    let changes = planned.map(|message| &message["change"]);
    let steps = changes.map(|change| (&change["resource"]["addr"], &change["action"]));
    expect_the_edit("tofu", steps.collect())
}

fn check_pulint(plan: &Job) -> Result<()> {
    let plan: Value = serde_json::from_str(&plan.printed(&["--format", "json"])?)?;
    let stack = &plan["stacks"][0];
    let steps = stack["steps"].as_array().context("pulint has no stack")?;
    let named = steps.iter().map(|step| (&step["name"], &step["action"]));
    expect_the_edit("pulint", named.collect())?;
    ensure!(
        stack["complete"] == true && stack["same"] == CALLS * 4 - steps.len(),
        "pulint does not plan every resource: {stack}"
    );
    Ok(())
}

fn tofu(bench: &Bench, folder: &Path, args: &[&str]) -> Job {
    Job::new(folder, "tofu", args).with("TF_CLI_CONFIG_FILE", bench.scratch.path().join("tofurc"))
}

/// Gives pulint's plan and OpenTofu's, for the edit from `write(_, 1)` to `write(_, 2)`.
fn plans(
    bench: &Bench,
    name: &str,
    write: fn(&Bench, &str, usize) -> Result<PathBuf>,
) -> Result<[Job; 2]> {
    let before = write(bench, &format!("{name}-before"), 1)?;
    let folder = write(bench, name, 1)?;
    // `terraform_data` is built in, so nothing is downloaded.
    tofu(bench, &folder, &["init"]).run()?;
    tofu(bench, &folder, &["apply", "-auto-approve"]).run()?;
    write(bench, name, 2)?;
    Ok([
        bench.plan(&folder, &[".", "--base-dir", &before.to_string_lossy()]),
        tofu(bench, &folder, &["plan", "-refresh=false"]),
    ])
}

fn flat_root(bench: &Bench, name: &str, edited_size: usize) -> Result<PathBuf> {
    let mut text = String::new();
    for nth in 0..RESOURCES {
        let size = if nth == EDITED { edited_size } else { 1 };
        text += &format!(
            "resource \"terraform_data\" \"disk_{nth}\" {{\n  input = \"disk-{nth}\"\n  triggers_replace = [{size}]\n}}\n"
        );
    }
    bench.folder(name, [("main.tf".into(), text)])
}

pub fn beside_tofu(bench: &Bench) -> Result<()> {
    let path = env::var_os("PATH").unwrap_or_default();
    if !env::split_paths(&path).any(|folder| folder.join("tofu").is_file()) {
        for work in [WORK, FLAT_WORK] {
            println!("| {work} | skipped: no `tofu` on PATH | | | |");
        }
        return Ok(());
    }
    fs::write(bench.scratch.path().join("tofurc"), "")?;
    let [own, other] = plans(bench, "calls", version)?;
    check_tofu(&other)?;
    check_pulint(&own)?;
    let [own, other] = compare([&own, &other])?;
    time_ratio(WORK, own.seconds, other.seconds, 0.1);

    let [own, other] = plans(bench, "flat", flat_root)?;
    expect_replacements(&own, 1)?;
    let [own, other] = compare([&own, &other])?;
    time_ratio(FLAT_WORK, own.seconds, other.seconds, 0.05);
    Ok(())
}
