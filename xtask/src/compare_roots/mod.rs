//! Asks OpenTofu for the values and plans that tests/tofu holds pulint to, and records them or checks the record.

#[path = "../../../tests/tofu/address.rs"]
mod address;
mod blame;
#[path = "../../../tests/tofu/generator/mod.rs"]
mod generator;
mod planner;
#[path = "../../../tests/tofu/samples.rs"]
mod samples;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use self::generator::{BASES, trees};
use self::planner::{Files, Planner};
use crate::probe::sandbox::Sandbox;

#[derive(clap::Args)]
pub struct Arguments {
    /// A conda environment with opentofu and the random and null providers
    prefix: PathBuf,
    /// Check only this many of the bases, and not all
    #[arg(long, conflicts_with = "record")]
    bases: Option<u64>,
    /// Check only this many of the module trees, and not all
    #[arg(long, conflicts_with = "record")]
    trees: Option<u64>,
    /// Record the values anew, and the plans that the record lacks
    #[arg(long)]
    record: bool,
}

fn compare_expressions(planner: &Planner<'_>, writes: bool) -> Result<()> {
    let path = crate::repository().join("tests/tofu/expressions.txt");
    let recorded = fs::read_to_string(&path)?;
    let all = samples::parse(&recorded);
    let locals: Vec<String> = all.iter().map(|sample| sample.as_json()).collect();
    let mut lines = String::new();
    for (sample, value) in all.iter().zip(planner.evaluate(&samples::FILES, &locals)?) {
        let mark = if sample.is_unknown { "? " } else { "" };
        lines += &format!("{mark}{} ⇒ {value}\n", sample.expression);
    }
    if writes {
        fs::write(&path, &lines)?;
    }
    ensure!(writes || lines == recorded, "the recorded values differ");
    println!("{} values are as recorded", all.len());
    Ok(())
}

/// A base, and its edits with their names.
type Family = (Files, Vec<(Files, Vec<&'static str>)>);

struct Record {
    file: &'static str,
    seeds: u64,
    family: fn(u64) -> Family,
    /// Each line also says how many instances stay as they are.
    counts_same: bool,
}

fn root_family(seed: u64) -> Family {
    let files = |root: generator::Root| {
        let all = root.files().into_iter();
        all.map(|(name, text)| (name.into(), text)).collect()
    };
    let edits = generator::edited(seed).into_iter();
    let edits = edits.map(|(root, names)| (files(root), names));
    (files(generator::base(seed)), edits.collect())
}

fn tree_family(seed: u64) -> Family {
    let edits = trees::edited(seed).into_iter();
    let edits = edits.map(|(tree, names)| (tree.files(), names));
    (trees::base(seed).files(), edits.collect())
}

fn seed_of(line: &str) -> Option<u64> {
    line.split_once('.')?.0.parse().ok()
}

fn compare_plans(planner: &mut Planner<'_>, record: &Record, writes: bool) -> Result<()> {
    let path = crate::repository().join("tests/tofu").join(record.file);
    let recorded = fs::read_to_string(&path).unwrap_or_default();
    let mut lines = String::new();
    for seed in 0..record.seeds {
        let (base, edits) = (record.family)(seed);
        let mut is_applied = false;
        for (nth, (edited, names)) in edits.into_iter().enumerate() {
            let start = format!("{seed}.{nth} {}", generator::checksum(&base, &edited));
            let known = recorded.lines().find(|line| line.starts_with(&start));
            if let Some(known) = known.filter(|_| writes) {
                lines += &format!("{known}\n");
                continue;
            }
            if !is_applied {
                let applied = planner.apply(&base);
                applied.with_context(|| format!("base {seed}"))?;
                is_applied = true;
            }
            let planned = planner.plan(&edited);
            let planned = planned.with_context(|| format!("edit {seed}.{nth}: {names:?}"))?;
            let mut words = vec![start];
            words.extend(record.counts_same.then(|| planned.same.to_string()));
            words.extend(planned.steps);
            let line = words.join(" ");
            ensure!(
                writes || known == Some(&line),
                "{} lacks `{line}`",
                record.file
            );
            lines += &format!("{line}\n");
        }
        if writes && is_applied {
            let later = recorded.lines().filter(|line| seed_of(line) > Some(seed));
            fs::write(
                &path,
                later.fold(lines.clone(), |all, line| all + line + "\n"),
            )?;
        }
    }
    println!("{} plans are as in {}", lines.lines().count(), record.file);
    Ok(())
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (sandbox, prefix) = (Sandbox::enter()?, arguments.prefix.canonicalize()?);
    let mut planner = Planner::new(&sandbox, &prefix, "")?;
    compare_expressions(&planner, arguments.record)?;
    let of_roots = Record {
        file: "plans.txt",
        seeds: arguments.bases.unwrap_or(BASES),
        family: root_family,
        counts_same: false,
    };
    compare_plans(&mut planner, &of_roots, arguments.record)?;

    let mut planner = Planner::new(&sandbox, &prefix, trees::ROOT_FOLDER)?;
    let of_trees = Record {
        file: "trees.txt",
        seeds: arguments.trees.unwrap_or(trees::TREES),
        family: tree_family,
        counts_same: true,
    };
    compare_plans(&mut planner, &of_trees, arguments.record)
}
