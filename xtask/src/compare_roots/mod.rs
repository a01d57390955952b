//! Asks OpenTofu for the values and plans that tests/tofu holds pulint to, and records them or checks the record.

#[path = "../../../tests/tofu/generator/mod.rs"]
mod generator;
mod planner;
#[path = "../../../tests/tofu/samples.rs"]
mod samples;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use self::generator::BASES;
use self::planner::Planner;
use crate::probe::sandbox::Sandbox;

#[derive(clap::Args)]
pub struct Arguments {
    /// A conda environment with opentofu and the random and null providers
    prefix: PathBuf,
    /// Check only this many of the bases, and not all
    #[arg(long, conflicts_with = "record")]
    bases: Option<u64>,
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

fn seed_of(line: &str) -> Option<u64> {
    line.split_once('.')?.0.parse().ok()
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (sandbox, prefix) = (Sandbox::enter()?, arguments.prefix.canonicalize()?);
    let path = crate::repository().join("tests/tofu/plans.txt");
    let recorded = fs::read_to_string(&path).unwrap_or_default();
    let planner = Planner::new(&sandbox, &prefix)?;
    compare_expressions(&planner, arguments.record)?;
    let mut lines = String::new();
    for seed in 0..arguments.bases.unwrap_or(BASES) {
        let base = generator::base(seed);
        let mut is_applied = false;
        for (nth, (edited, names)) in generator::edited(seed).into_iter().enumerate() {
            let start = format!("{seed}.{nth} {}", generator::checksum(&base, &edited));
            let known = recorded.lines().find(|line| line.starts_with(&start));
            if let Some(known) = known.filter(|_| arguments.record) {
                lines += &format!("{known}\n");
                continue;
            }
            if !is_applied {
                planner
                    .apply(&base.files())
                    .with_context(|| format!("base {seed}"))?;
                is_applied = true;
            }
            let steps = planner.plan(edited.files());
            let steps = steps.with_context(|| format!("edit {seed}.{nth}: {names:?}"))?;
            let line = format!("{start} {}", steps.join(" "));
            let line = line.trim_end();
            ensure!(
                arguments.record || known == Some(line),
                "the record lacks `{line}`"
            );
            lines += &format!("{line}\n");
        }
        if arguments.record && is_applied {
            let later = recorded.lines().filter(|line| seed_of(line) > Some(seed));
            fs::write(
                &path,
                later.fold(lines.clone(), |all, line| all + line + "\n"),
            )?;
        }
    }
    println!("{} plans are as recorded", lines.lines().count());
    Ok(())
}
