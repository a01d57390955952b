//! Plans of one shape at two sizes: ten times the program should cost about ten times as much.

use anyhow::Result;

use super::measure::{Job, compare, memory_ratio, time_ratio};
use super::{Bench, expect_replacements};

type Files = Vec<(String, String)>;

/// A program in which another `word` replaces as many resources as its size.
type Shape = fn(usize, &str) -> Files;

const SHAPES: [(&str, Shape, usize); 3] = [
    ("modules in a tree", module_tree, 100),
    ("knock-on steps in a chain", knock_on_chain, 200),
    ("Go packages", go_packages, 100),
];

/// Each module calls up to ten others.
fn module_tree(size: usize, word: &str) -> Files {
    let call = |source: String, nth: usize, name: &str| {
        format!("module \"m{nth}\" {{\n  source = \"{source}\"\n  name = \"{name}-{nth}\"\n}}\n")
    };
    let mut files = vec![("main.tf".into(), call("./modules/m0".into(), 0, word))];
    for nth in 0..size {
        let mut text = "variable \"name\" {}\nresource \"terraform_data\" \"disk\" {\n  triggers_replace = var.name\n}\n".to_owned();
        for child in (nth * 10 + 1..=nth * 10 + 10).filter(|child| *child < size) {
            text += &call(format!("../m{child}"), child, "${var.name}");
        }
        files.push((format!("modules/m{nth}/main.tf"), text));
    }
    files
}

/// Only the first is edited.
fn knock_on_chain(size: usize, word: &str) -> Files {
    let mut text = String::new();
    let mut trigger = format!("\"{word}\"");
    for nth in 0..size {
        text += &format!(
            "resource \"terraform_data\" \"link{nth}\" {{\n  triggers_replace = {trigger}\n}}\n"
        );
        trigger = format!("terraform_data.link{nth}.id");
    }
    vec![("main.tf".into(), text)]
}

fn go_packages(size: usize, word: &str) -> Files {
    const SDK: &str = "import \"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\n";
    const SQS: &str = "import \"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/sqs\"\n";
    let mut files: Files = vec![
        ("Pulumi.yaml".into(), "name: p\nruntime: go\n".into()),
        ("go.mod".into(), "module example.com/p\ngo 1.24\n".into()),
    ];
    let (mut imports, mut calls) = (String::new(), String::new());
    for nth in 0..size {
        imports += &format!("import \"example.com/p/part{nth}\"\n");
        calls += &format!("\t\tpart{nth}.Deploy(ctx, \"{word}\")\n");
        let queue = format!(
            "sqs.NewQueue(ctx, \"q{nth}\", &sqs.QueueArgs{{Name: pulumi.String(name + \"{nth}\")}})"
        );
        files.push((
            format!("part{nth}/part.go"),
            format!("package part{nth}\n{SDK}{SQS}func Deploy(ctx *pulumi.Context, name string) {{\n\t{queue}\n}}\n"),
        ));
    }
    files.push((
        "main.go".into(),
        format!("package main\n{SDK}{imports}func main() {{\n\tpulumi.Run(func(ctx *pulumi.Context) error {{\n{calls}\t\treturn nil\n\t}})\n}}\n"),
    ));
    files
}

fn plan(bench: &Bench, what: &str, shape: Shape, size: usize) -> Result<Job> {
    let before = bench.folder(&format!("{what}-{size}-before"), shape(size, "old"))?;
    let after = bench.folder(&format!("{what}-{size}"), shape(size, "new"))?;
    let plan = bench.plan(&after, &[".", "--base-dir", &before.to_string_lossy()]);
    expect_replacements(&plan, size)?;
    Ok(plan)
}

pub fn shapes(bench: &Bench) -> Result<()> {
    for (what, shape, size) in SHAPES {
        let [small, large] = compare([
            &plan(bench, what, shape, size)?,
            &plan(bench, what, shape, size * 10)?,
        ])?;
        let row = format!("Ten times the {what}");
        time_ratio(&format!("{row}, time"), large.seconds, small.seconds, 12.0);
        memory_ratio(
            &format!("{row}, memory"),
            large.megabytes,
            small.megabytes,
            12.0,
        );
    }
    Ok(())
}
