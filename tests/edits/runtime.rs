//! What the standard libraries, the SDKs, files and settings give, seen through the plan.
//!
//! A case of `runtime/*.txt` starts with `== name | steps`, and `-- path` starts each of its files. `«old→new»` marks
//! each edit, and a file that is blank is not there. A line of `values.txt` is an expression and the text that it gives.

use rayon::prelude::*;

use crate::support::Sandbox;
use crate::versions;

const NODE: &str = r#"import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import * as crypto from "crypto";
import * as fs from "fs";
import * as path from "node:path";
import * as yaml from "js-yaml";
const config = new pulumi.Config();
const disk = (name, zone, opts) => new aws.ebs.Volume(name, { availabilityZone: zone }, opts);
"#;
const PYTHON: &str = r#"import base64, glob, hashlib, itertools, json, os, re, textwrap, pulumi, yaml
import pulumi_aws as aws
from pathlib import Path
config = pulumi.Config()
def disk(name, zone, **opts):
    return aws.ebs.Volume(name, availability_zone=zone, opts=pulumi.ResourceOptions(**opts))
"#;

fn lay_out(text: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    for (folder, text) in ["before", "after"].into_iter().zip(versions(text)) {
        let runtime = if text.contains("-- index.ts") {
            "nodejs"
        } else {
            "python"
        };
        sandbox.write(
            &format!("{folder}/Pulumi.yaml"),
            format!("name: shop\nruntime: {runtime}\n"),
        );
        sandbox.write(&format!("{folder}/Pulumi.prod.yaml"), "config: {}\n");
        for file in format!("\n{text}").split("\n-- ").skip(1) {
            let (path, content) = file.split_once('\n').unwrap_or((file, ""));
            let start = match path {
                "index.ts" => NODE,
                "__main__.py" => PYTHON,
                _ => "",
            };
            if !content.trim().is_empty() {
                sandbox.write(
                    &format!("{folder}/{path}"),
                    format!("{start}{}\n", content.trim_end()),
                );
            }
        }
    }
    sandbox
}

/// Each step that is not `same`, by name.
pub fn steps_of(versions: &Sandbox) -> String {
    let plan = versions
        .run(&["plan", "after", "--base-dir", "before", "--format", "json"])
        .json();
    let stack = &plan["stacks"][0];
    let mut steps = Vec::new();
    for step in stack["steps"].as_array().unwrap() {
        steps.push(format!(
            "{} {}",
            step["name"].as_str().unwrap(),
            step["action"].as_str().unwrap()
        ));
    }
    steps.sort();
    if stack["complete"] != true {
        steps.push("incomplete".into());
    }
    if steps.is_empty() {
        return format!("{} same", stack["same"]);
    }
    steps.join(", ")
}

fn assert_cases(written: &str) {
    assert_laid_out(written, lay_out);
}

pub fn assert_laid_out(written: &str, lay_out: impl Fn(&str) -> Sandbox + Sync) {
    let cases: Vec<&str> = written.trim_start_matches("== ").split("\n== ").collect();
    let wrong = |case: &&str| {
        let (heading, text) = case.split_once('\n').unwrap();
        let (name, expected) = heading.split_once(" | ").unwrap();
        let given = steps_of(&lay_out(text));
        (given != expected).then(|| format!("{name}: {given}, not {expected}"))
    };
    assert_eq!(
        cases.par_iter().filter_map(wrong).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn an_edit_to_a_file_reaches_what_reads_it() {
    assert_cases(include_str!("runtime/files.txt"));
}

#[test]
fn transforms_change_inputs_and_options_as_the_engine_does() {
    assert_cases(include_str!("runtime/transforms.txt"));
}

#[test]
fn a_setting_comes_from_the_stack_its_environment_or_the_project() {
    assert_cases(include_str!("runtime/settings.txt"));
}

#[test]
fn classes_and_libraries_pass_an_edit_on() {
    assert_cases(include_str!("runtime/libraries.txt"));
}

#[test]
fn names_of_files_and_types_reach_the_address() {
    assert_cases(include_str!("runtime/names.txt"));
}

#[test]
fn the_order_and_the_use_of_a_sequence_count() {
    assert_cases(include_str!("runtime/sequences.txt"));
}

/// Writing the text in place of the expression changes nothing only if the expression is known to give it.
#[test]
fn expressions_give_the_text_that_the_language_does() {
    for section in include_str!("runtime/values.txt").split("-- ").skip(1) {
        let (file, lines) = section.split_once('\n').unwrap();
        let mut program = format!(
            "-- data/a.txt\nfirst\n-- data/b.json\n{{\"z\": 1, \"a\": [null]}}\n-- {file}\n"
        );
        let mut count = 0;
        for (expression, text) in lines.lines().filter_map(|line| line.split_once("  =>  ")) {
            count += 1;
            program.push_str(&format!("disk(\"line {count}\", «{expression}→{text}»);\n"));
        }
        assert_eq!(
            steps_of(&lay_out(&program)),
            format!("{count} same"),
            "in {file}"
        );
    }
}

#[test]
fn a_file_outside_the_repository_is_never_printed() {
    let program = |zone: &str| format!("{NODE}disk('a', {zone});");
    let sandbox = Sandbox::with(&[
        ("outside.txt", "private words"),
        ("repository/Pulumi.yaml", "name: shop\nruntime: nodejs\n"),
        ("repository/.git/notes.txt", "private words"),
        ("repository/inside.txt", "public words"),
        ("base/Pulumi.yaml", "name: shop\nruntime: nodejs\n"),
        ("base/inside.txt", "public words"),
        ("base/index.ts", &program("'one'")),
    ]);
    let mut names = vec!["inside.txt", "../outside.txt", ".git/notes.txt"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../outside.txt", sandbox.path("repository/link.txt")).unwrap();
        names.push("link.txt");
    }
    for name in names {
        sandbox.write(
            "repository/index.ts",
            program(&format!("fs.readFileSync('{name}', 'utf8')")),
        );
        let plan = sandbox
            .run(&[
                "plan",
                "repository",
                "--base-dir",
                "base",
                "--format",
                "json",
            ])
            .json();
        let step = plan["stacks"][0]["steps"][0].to_string();
        assert!(step.contains("availabilityZone"), "{name}: {step}");
        assert_eq!(
            step.contains("words"),
            name == "inside.txt",
            "{name}: {step}"
        );
    }
}
