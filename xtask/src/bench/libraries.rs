//! Edits that reach much code, in two public repositories, beside a reference build.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::Bench;
use super::edits::commit_copy;
use super::measure::{Cost, Job, compare_in, count, memory, time_ratio};

const ROUNDS: usize = 3;
/// The least and the most that an added line can reach, in TypeScript and in Python.
const EDITS: [(&str, &str, &str); 2] = [
    ("unused", "\nexport const edited = 1;\n", "\nEDITED = 1\n"),
    ("run by all", "\nconsole.log(1);\n", "\nprint(1)\n"),
];
const EDXAPP: &str = "src/ol_infrastructure/applications/edxapp";

/// A committed copy of a repository, with a line added to one file.
fn with_edit(bench: &Bench, original: &Path, file: &str, line: &str) -> Result<PathBuf> {
    let copy = bench.scratch.path().join(file.replace('/', "-"));
    if !copy.exists() {
        commit_copy(original, &copy)?;
    }
    let text = fs::read_to_string(original.join(file))?;
    fs::write(copy.join(file), text + line)?;
    Ok(copy)
}

fn spent_budgets(check: &Job) -> Result<usize> {
    let report: Value = serde_json::from_str(&check.printed(&["--format", "json"])?)?;
    let entries = report["unchecked"].as_array().into_iter().flatten();
    // The report gives a reason in words only.
    let reasons = entries.filter_map(|entry| entry["reason"].as_str());
    Ok(reasons.filter(|reason| reason.contains("budget")).count())
}

fn library_edit(
    bench: &Bench,
    what: &str,
    folder: &Path,
    reference: &Path,
    limit: f64,
) -> Result<Cost> {
    let check = Job::new(folder, &bench.pulint, &["check"]);
    let [own, other] = compare_in(ROUNDS, [&check, &Job::new(folder, reference, &["check"])])?;
    time_ratio(
        &format!("{what} / the reference"),
        own.seconds,
        other.seconds,
        limit,
    );
    count(what, "spent budgets", spent_budgets(&check)?, 0.0);
    Ok(own)
}

pub fn edited(bench: &Bench, corpus: &Path, reference: Option<&Path>) -> Result<()> {
    let (sst, mitodl) = (
        corpus.join("sst+sst"),
        corpus.join("mitodl+ol-infrastructure"),
    );
    let Some(reference) = reference.filter(|_| sst.is_dir() && mitodl.is_dir()) else {
        println!(
            "| Edits to libraries | skipped: needs `--reference` and both repositories | | | |"
        );
        return Ok(());
    };
    let reference = fs::canonicalize(reference)?;

    for (kind, in_sst, in_mitodl) in EDITS {
        let what = format!("A library edit in sst/sst, {kind}");
        let file = "platform/src/components/component.ts";
        let folder = with_edit(bench, &sst, file, in_sst)?;
        let cost = library_edit(bench, &what, &folder, &reference, 0.25)?;
        memory(&what, cost, 150.0);

        let what = format!("A library edit in mitodl/ol-infrastructure, {kind}");
        let file = "src/ol_infrastructure/lib/pulumi_helper.py";
        let folder = with_edit(bench, &mitodl, file, in_mitodl)?;
        library_edit(bench, &what, &folder, &reference, 0.4)?;
    }

    let folder = with_edit(
        bench,
        &mitodl,
        &format!("{EDXAPP}/Pulumi.yaml"),
        "\n# edited\n",
    )?;
    let jobs = [
        &bench.plan(&folder, &[EDXAPP]),
        &Job::new(&folder, &reference, &["check"]),
    ];
    let [own, other] = compare_in(ROUNDS, jobs)?;
    time_ratio(
        "The plan of mitodl's edxapp / the reference's check",
        own.seconds,
        other.seconds,
        0.25,
    );
    Ok(())
}
