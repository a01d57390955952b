//! Holds pulint's verdicts on generated `ignore_changes` entries against those of `tofu validate`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::probe::sandbox::Sandbox;
use crate::probe::tofu::{plugin_flag, requiring};

const PROVIDERS: [(&str, usize); 3] = [("aws", 30), ("google", 45), ("azurerm", 45)];
const MALFORMED: [&str; 12] = [
    "[tags[*]]",
    "[tags.*.a]",
    "[tags[var.any]]",
    "[lower(tags)]",
    "[[\"tags\"]]",
    "[\"*\"]",
    "[\"a b\"]",
    "[1]",
    "[tags[\"${var.any}\"]]",
    "[tags[-1]]",
    "var.any",
    "tags",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// A conda environment with opentofu and the aws, google and azurerm providers
    prefix: PathBuf,
    /// The pulint binary to compare
    binary: PathBuf,
}

struct Entry {
    block: String,
    value: String,
}

fn members<'a>(block: &'a Value, kind: &str) -> impl Iterator<Item = (&'a String, &'a Value)> {
    block[kind].as_object().into_iter().flatten()
}

/// `tofu` looks at `ignore_changes` only once the required arguments are there.
fn required(block: &Value) -> String {
    let attributes =
        members(block, "attributes").filter(|(_, attribute)| attribute["required"] == true);
    let blocks =
        members(block, "block_types").filter(|(_, nested)| nested["min_items"].as_u64() > Some(0));
    let blocks = blocks.map(|(name, nested)| {
        format!(
            "dynamic \"{name}\" {{\nfor_each = var.any\ncontent {{\n{}}}\n}}\n",
            required(&nested["block"])
        )
    });
    attributes
        .map(|(name, _)| format!("{name} = var.any\n"))
        .chain(blocks)
        .collect()
}

/// A spread of right and wrong paths. `turn` picks among a block's members.
fn paths(block: &Value, turn: usize, depth: usize) -> Vec<String> {
    let nth = |kind: &str, offset: usize| {
        members(block, kind).nth((turn * 7 + offset * 3) % members(block, kind).count().max(1))
    };
    let endings = ["", "", "x", "[0]", ".name", "[\"a.b\"]", ".0", ""];
    let attribute = |offset: usize| {
        Some(format!(
            "{}{}",
            nth("attributes", offset)?.0,
            endings[(turn + offset) % endings.len()]
        ))
    };
    let mut found: Vec<String> = (0..if depth == 0 { 6 } else { 2 })
        .filter_map(attribute)
        .collect();
    if depth < 2
        && let Some((name, nested)) = nth("block_types", 0)
    {
        let steps = ["[0].", "[0].", ".", ".0.", "[\"0\"].", "[1]."]
            .into_iter()
            .cycle()
            .skip(turn % 6);
        found.push(name.clone());
        found.extend(
            paths(&nested["block"], turn + 1, depth + 1)
                .iter()
                .zip(steps)
                .map(|(path, step)| format!("{name}{step}{path}")),
        );
    }
    found
}

struct Module<'a> {
    sandbox: &'a Sandbox,
    arguments: &'a Arguments,
    folder: PathBuf,
}

impl Module<'_> {
    fn output(&self, program: &Path, args: &[&str]) -> Result<Vec<u8>> {
        Ok(self
            .sandbox
            .command(program)
            .args(args)
            .current_dir(&self.folder)
            .output()?
            .stdout)
    }

    fn tofu(&self, args: &[&str]) -> Result<Value> {
        serde_json::from_slice(&self.output(&self.arguments.prefix.join("bin/tofu"), args)?)
            .context("tofu printed no JSON")
    }

    fn init(&self, provider: &str) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        fs::write(
            self.folder.join("main.tf"),
            requiring(&[provider], None) + "variable \"any\" {}\n",
        )?;
        let plugins = plugin_flag(&self.arguments.prefix);
        self.output(&self.arguments.prefix.join("bin/tofu"), &["init", &plugins])
            .map(drop)
    }

    /// Each entry has a file, with `ignore_changes` on its third line. Gives the verdicts of tofu, then of pulint.
    fn judge(&self, entries: &[Entry]) -> Result<Vec<[String; 2]>> {
        let file = |index: usize| format!("entry{index}.tf");
        for (index, Entry { block, value }) in entries.iter().enumerate() {
            let (token, body) = block.split_once('\n').unwrap_or((block, ""));
            let text = format!(
                "resource \"{token}\" \"r{index}\" {{\nlifecycle {{\nignore_changes = {value}\n}}\n{body}}}\n"
            );
            fs::write(self.folder.join(file(index)), text)?;
        }
        let mut verdicts: BTreeMap<String, [String; 2]> = BTreeMap::new();
        let start = Instant::now();
        let report: pulint::Report = serde_json::from_slice(
            &self.output(&self.arguments.binary, &["check", "--format", "json"])?,
        )?;
        let (own_time, start) = (start.elapsed(), Instant::now());
        ensure!(
            report.unchecked.is_empty(),
            "unchecked: {:?}",
            report.unchecked
        );
        for finding in report
            .findings
            .iter()
            .filter(|finding| finding.severity > pulint::Severity::Info)
        {
            verdicts.entry(finding.location.file.clone()).or_default()[1] =
                format!("{} ({})", finding.severity, finding.rule);
        }
        // A malformed entry keeps tofu from looking at any schema, so it runs again without those that it rejected.
        let rounds = if entries.len() == 1 { 1 } else { 2 };
        for _ in 0..rounds {
            for said in self.tofu(&["validate", "-json"])?["diagnostics"]
                .as_array()
                .into_iter()
                .flatten()
            {
                let (place, summary) =
                    (&said["range"], said["summary"].as_str().unwrap_or_default());
                if summary.starts_with("Redundant")
                    || (place["start"]["line"] == 3 && said["severity"] == "error")
                {
                    let name = place["filename"].as_str().unwrap_or_default();
                    verdicts.entry(name.into()).or_default()[0] = format!(
                        "{} ({summary})",
                        said["severity"].as_str().unwrap_or_default()
                    );
                    fs::write(self.folder.join(name), "")?;
                }
            }
        }
        if entries.len() == 1 {
            println!(
                "One module with one resource: tofu validate {:.1?}, pulint {own_time:.1?}",
                start.elapsed()
            );
        }
        for index in 0..entries.len() {
            fs::remove_file(self.folder.join(file(index)))?;
        }
        Ok((0..entries.len())
            .map(|index| verdicts.remove(&file(index)).unwrap_or_default())
            .collect())
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let sandbox = Sandbox::enter()?;
    let arguments = Arguments {
        prefix: arguments.prefix.canonicalize()?,
        binary: arguments.binary.canonicalize()?,
    };
    let mut tally: BTreeMap<String, usize> = BTreeMap::new();
    for (provider, every) in PROVIDERS {
        let module = Module {
            sandbox: &sandbox,
            arguments: &arguments,
            folder: sandbox.home().join(provider),
        };
        module.init(provider)?;
        let schemas = module.tofu(&["providers", "schema", "-json"])?;
        let (_, own) = members(&schemas, "provider_schemas")
            .next()
            .context("no schema")?;
        let mut entries = Vec::new();
        for (turn, (token, schema)) in members(own, "resource_schemas").step_by(every).enumerate() {
            let block = format!("{token}\n{}", required(&schema["block"]));
            let listed = paths(&schema["block"], turn, 0).into_iter().enumerate();
            let quoted = listed.map(|(nth, path)| {
                if nth == turn % 9 {
                    format!("[{path:?}]")
                } else {
                    format!("[{path}]")
                }
            });
            let whole = ["all", "[all]", "[id]"][turn % 3].to_owned();
            entries.extend(quoted.chain([whole]).map(|value| Entry {
                block: block.clone(),
                value,
            }));
        }
        let queue = |value: &str| Entry {
            block: "aws_sqs_queue".into(),
            value: value.into(),
        };
        let mut batches = vec![entries];
        if provider == "aws" {
            batches.push(MALFORMED.map(queue).into());
            batches.push(vec![queue("[tags]")]);
        }
        for batch in &batches {
            for (entry, [tofu, own]) in batch.iter().zip(module.judge(batch)?) {
                let level = |verdict: &str| {
                    verdict
                        .split(' ')
                        .next()
                        .filter(|level| !level.is_empty())
                        .unwrap_or("nothing")
                        .to_owned()
                };
                if level(&tofu) != level(&own) {
                    println!(
                        "{} {}: tofu {tofu}; pulint {own}",
                        entry.block.lines().next().unwrap_or_default(),
                        entry.value
                    );
                }
                *tally
                    .entry(format!("tofu {}, pulint {}", level(&tofu), level(&own)))
                    .or_default() += 1;
            }
        }
    }
    println!("{} entries: {tally:#?}", tally.values().sum::<usize>());
    Ok(())
}
