//! One token of a generated program is changed. The plan then has a step or a gap, or the program means the same.
//!
//! `PULINT_MUTANT_SEEDS=FIRST..END` runs other programs than the first few.

#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests work on the disk")]

mod forms;
mod meaning;
#[path = "../support/mod.rs"]
mod support;
mod tree;
mod writing;

use std::ops::Range;

use forms::Language;
use serde_json::Value;
use support::Sandbox;
use tree::{Node, Random};

const MUTANTS_PER_PROGRAM: usize = 24;
/// How many ways the unknown values are filled in.
const WORLDS: u64 = 48;

fn seeds() -> Range<u64> {
    let Ok(written) = std::env::var("PULINT_MUTANT_SEEDS") else {
        return 0..12;
    };
    let (first, end) = written.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

/// For each new version, whether its plan against `old` is complete and has no step.
fn look_clean(language: Language, old: &Node, versions: &[Node]) -> Vec<bool> {
    let sandbox = Sandbox::with(&[]);
    for (index, new) in versions.iter().enumerate() {
        for (side, program) in [("before", old), ("after", new)] {
            for (name, text) in writing::files(language, program, &format!("p{index}")) {
                let comment = if name.ends_with(".ts") { "//" } else { "#" };
                sandbox.write(
                    &format!("{side}/p{index}/{name}"),
                    format!("{comment} {side}\n{text}"),
                );
            }
        }
    }
    let report = sandbox
        .run(&["plan", "after", "--base-dir", "before", "--format", "json"])
        .json();
    let stacks = report["stacks"].as_array().unwrap();
    assert_eq!(stacks.len(), versions.len(), "{report}");
    let mut is_clean = vec![false; versions.len()];
    for stack in stacks {
        let (_, index) = stack["project"].as_str().unwrap().rsplit_once('p').unwrap();
        is_clean[index.parse::<usize>().unwrap()] =
            stack["complete"] == true && stack["steps"] == Value::Array(Vec::new());
    }
    is_clean
}

fn shown(language: Language, old: &Node, new: &Node) -> String {
    let text = |program| {
        let files = writing::files(language, program, "p").into_iter();
        files.map(|(_, text)| text).collect::<String>()
    };
    let (old, new) = (text(old), text(new));
    let edited = old.lines().zip(new.lines()).find(|(old, new)| old != new);
    format!("{edited:#?} in\n{old}")
}

#[allow(
    clippy::print_stdout,
    clippy::disallowed_macros,
    reason = "a longer run reports its counts"
)]
fn no_edit_passes_unseen(language: Language) {
    let (mut faults, mut harmful, mut harmless, mut quiet) = (Vec::new(), 0, 0, 0);
    for seed in seeds() {
        let mut random = Random::new(seed * 4 + language as u64);
        let program = Node::program(language, &mut random);
        // The first differs only by a comment.
        let mut versions = vec![program.clone()];
        for _ in 0..MUTANTS_PER_PROGRAM {
            versions.push(program.mutant(&mut random));
        }
        let is_clean = look_clean(language, &program, &versions);
        if !is_clean[0] {
            let program = shown(language, &program, &program);
            faults.push(format!("seed {seed}: a comment is no edit: {program}"));
        }
        for (mutant, is_clean) in versions.iter().zip(is_clean).skip(1) {
            let differs = |world| meaning::of(&program, world) != meaning::of(mutant, world);
            if !(0..WORLDS).any(differs) {
                harmless += 1;
                quiet += usize::from(is_clean);
                continue;
            }
            harmful += 1;
            if is_clean {
                let edit = shown(language, &program, mutant);
                faults.push(format!("seed {seed}: this edit looks clean: {edit}"));
            }
        }
    }
    println!(
        "{language:?}: {harmful} mutants change the meaning; of {harmless} others, {quiet} are quiet"
    );
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(harmful > 0 && quiet * 2 > harmless, "too little is shown");
}

#[test]
fn typescript() {
    no_edit_passes_unseen(Language::TypeScript);
}

#[test]
fn python() {
    no_edit_passes_unseen(Language::Python);
}

#[test]
fn terraform() {
    no_edit_passes_unseen(Language::Terraform);
}

#[test]
fn yaml() {
    no_edit_passes_unseen(Language::Yaml);
}
