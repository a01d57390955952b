//! Generated stacks of several resources, each edited and planned, against what the engine did with them.
//!
//! `PULINT_EDITS` is how many to take, `all`, or seeds that each end in a comma. `PULINT_SHOW` prints `all` of them, or
//! an example of each kind of `unknown` step.

mod catalog;
mod dice;
mod edits;
mod generate;
mod moves;
mod options;
mod program;
mod record;
mod report;
mod verdict;
mod write;

use pulint::{Base, Options, PlannedStep};

use self::edits::Case;
use self::record::Outcome;
use self::report::Judged;
use self::verdict::Verdict;
use crate::support::Sandbox;
use crate::{PAGE, by_case};

const ALL: usize = 10_000;
const QUICK: usize = 500;

fn seeds() -> Vec<usize> {
    let count = match std::env::var("PULINT_EDITS").as_deref() {
        Ok("all") => ALL,
        Ok(list) if list.contains(',') => {
            return list
                .split_terminator(',')
                .map(|seed| seed.parse().unwrap())
                .collect();
        }
        Ok(number) => number.parse().unwrap(),
        Err(_) => QUICK,
    };
    (0..count).collect()
}

fn cases(seeds: &[usize]) -> Vec<(usize, Case)> {
    seeds
        .iter()
        .map(|seed| (*seed, edits::case(*seed)))
        .collect()
}

/// Writes both versions of each case as a project of its own, in a folder that has its seed.
fn lay_out(cases: &[(usize, Case)]) -> (Sandbox, Options) {
    let sandbox = Sandbox::with(&[]);
    for (seed, case) in cases {
        for (side, program) in [("before", &case.before), ("after", &case.after)] {
            for (name, text) in write::files(program, case.language) {
                sandbox.write(&format!("{side}/{seed}/{name}"), text);
            }
        }
    }
    let mut options = Options::new(&sandbox.root);
    options.paths = vec!["after".into()];
    options.base = Base::Folder("before".into());
    options.pulumi_version = Some("3.280.0".into());
    (sandbox, options)
}

fn judge(seeds: &[usize]) -> Vec<Judged> {
    let lines = record::read();
    let mut all = Vec::new();
    for batch in seeds.chunks(100) {
        let cases = cases(batch);
        let (_sandbox, options) = lay_out(&cases);
        let (_, steps) = pulint::check_with_steps(&options).unwrap();
        let steps = by_case(&steps, |step: &PlannedStep| &step.file);
        for (seed, case) in cases {
            let steps = steps.get(&seed).map_or(&[][..], Vec::as_slice);
            let comparisons = verdict::compare(&Outcome::new(&case, &lines[seed]), steps);
            all.push(Judged {
                seed,
                case,
                comparisons,
            });
        }
    }
    all
}

#[test]
#[allow(clippy::print_stdout, reason = "the figures are for the docs")]
fn no_planned_action_contradicts_the_engine() {
    let all = judge(&seeds());
    let table = report::table(&all);
    println!("{table}");
    match std::env::var("PULINT_SHOW").as_deref() {
        Ok("all") => println!("{}", report::in_full(&all)),
        Ok("unknown") => println!("{}", report::examples(&all, Verdict::Unknown)),
        _ => {}
    }
    let contradictions = report::examples(&all, Verdict::Contradicted);
    assert!(contradictions.is_empty(), "{contradictions}");
    let comparisons = || all.iter().flat_map(|judged| &judged.comparisons);
    let changed = comparisons().filter(|each| each.is_changed()).count();
    let unknown = comparisons()
        .filter(|each| each.is_changed() && each.verdict == Verdict::Unknown)
        .count();
    assert!(
        all.len() < QUICK || unknown * 20 <= changed,
        "more than 5% of the changed resources are unknown"
    );
    assert!(
        all.len() < ALL || PAGE.contains(&table),
        "docs/engine.md has other figures"
    );
}

/// With `PULINT_RECORD` set, it writes their lines anew.
#[test]
#[ignore = "needs Go"]
fn the_record_is_what_the_engine_does() {
    let seeds = seeds();
    let mut lines = record::read();
    lines.resize(ALL, String::new());
    let is_recording = std::env::var_os("PULINT_RECORD").is_some();
    for (seed, fresh) in seeds.iter().zip(record::deploy(&cases(&seeds), None)) {
        assert!(
            is_recording || fresh == lines[*seed],
            "seed {seed}\n{fresh}\n{}",
            lines[*seed]
        );
        lines[*seed] = fresh;
    }
    if is_recording {
        record::write(&lines);
    }
}

/// Shows that the written programs mean what the Go command deploys.
#[test]
#[ignore = "needs Go, and the SDKs in the folder that PULINT_SDKS names"]
#[allow(clippy::print_stdout, reason = "the figure is for the docs")]
fn the_real_sdks_give_the_same_outcomes() {
    let mut cases = cases(&seeds());
    // The cloud learns from sdk.go what an imported object is like.
    cases.retain(|(_, case)| {
        let mut declarations = case.before.declarations().chain(case.after.declarations());
        case.language != write::Language::Yaml
            && declarations.all(|each| each.options.import.is_none())
    });
    let (sandbox, _) = lay_out(&cases);
    let (lines, recorded) = (record::deploy(&cases, Some(&sandbox.root)), record::read());
    let mut differences = String::new();
    for ((seed, _), line) in cases.iter().zip(lines) {
        if line != recorded[*seed] {
            differences += &format!(
                "seed {seed}\n  SDK:    {line}\n  record: {}\n",
                recorded[*seed]
            );
        }
    }
    println!("{} edits were run", cases.len());
    assert!(differences.is_empty(), "{differences}");
}
