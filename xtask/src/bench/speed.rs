//! Whole trees, beside searches and other linters.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::measure::{Job, compare, memory, memory_ratio, time_ratio};
use super::{Bench, from_npm};

#[derive(Clone, Copy)]
struct Size {
    files: usize,
    resources: usize,
    paths: usize,
    has_findings: bool,
}

fn typescript(
    Size {
        resources,
        paths,
        has_findings,
        ..
    }: Size,
) -> String {
    let typo = if has_findings { "z" } else { "" };
    let paths: String = (0..paths)
        .map(|key| format!("\"tags{typo}.key{key}\", "))
        .collect();
    let queue = |number| {
        format!(
            "new aws.sqs.Queue(\"queue{number}\", {{\n    delaySeconds: {number},\n    tags: settings.tags,\n}}, {{ ignoreChanges: [{paths}] }});\n"
        )
    };
    let head = "import * as aws from \"@pulumi/aws\";\nimport * as settings from \"settings\";\n";
    let queues: String = (0..resources).map(queue).collect();
    format!("{head}{queues}")
}

fn python(size: Size) -> String {
    let changes = [
        (
            "import * as aws from \"@pulumi/aws\";",
            "import pulumi, pulumi_aws as aws",
        ),
        ("import * as settings from \"settings\";", "import settings"),
        ("new ", ""),
        (", {\n    delaySeconds: ", ",\n    delay_seconds="),
        ("tags: ", "tags="),
        (
            "}, { ignoreChanges: ",
            "    opts=pulumi.ResourceOptions(ignore_changes=",
        ),
        (" });", "))"),
    ];
    let mut text = typescript(size);
    for (old, new) in changes {
        text = text.replace(old, new);
    }
    text
}

/// Each file has one function.
fn go(size: Size) -> String {
    let changes = [
        (
            "import * as aws from \"@pulumi/aws\";",
            "package part\nimport \"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/sqs\"\nimport \"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"",
        ),
        (
            "import * as settings from \"settings\";",
            "import \"example.com/settings\"\nfunc DeployNUMBER(ctx *pulumi.Context) {",
        ),
        ("new aws.sqs.Queue(", "sqs.NewQueue(ctx, "),
        (
            ", {\n    delaySeconds: ",
            ", &sqs.QueueArgs{\n    DelaySeconds: pulumi.Int(",
        ),
        (",\n    tags: settings.tags", "),\n    Tags: settings.Tags"),
        ("{ ignoreChanges: [", "pulumi.IgnoreChanges([]string{"),
        ("] });", "}))"),
    ];
    changes
        .iter()
        .fold(typescript(size), |text, (old, new)| text.replace(old, new))
        + "}\n"
}

/// How a program is written, the end of its files' names, and its runtime.
type Language = (fn(Size) -> String, &'static str, &'static str);

const TYPESCRIPT: Language = (typescript, ".ts", "nodejs");
const PYTHON: Language = (python, ".py", "python");
const GO: Language = (go, ".go", "go");
const GO_IN_PACKAGES: Language = (go, "/part.go", "go");

/// Ten files to a project.
fn tree(bench: &Bench, size: Size, (write, ending, runtime): Language) -> Result<PathBuf> {
    let text = write(size);
    let programs = (0..size.files).map(|file| {
        (
            format!("project{}/part{file}{ending}", file / 10),
            text.replace("NUMBER", &file.to_string()),
        )
    });
    let projects = (0..size.files.div_ceil(10)).map(|number| {
        (
            format!("project{number}/Pulumi.yaml"),
            format!("name: p{number}\nruntime: {runtime}\n"),
        )
    });
    let Size {
        files,
        resources,
        paths,
        has_findings,
    } = size;
    bench.folder(
        &format!(
            "tree-{files}-{resources}-{paths}-{has_findings}{}",
            ending.replace(['/', '.'], "-")
        ),
        programs.chain(projects),
    )
}

pub fn real(bench: &Bench, folder: &Path) -> Result<()> {
    let kinds = "*.{ts,tsx,mts,cts,js,jsx,mjs,cjs,py,go,cs,java,tf,tofu,tfvars,hcl,yaml,yml}";
    let search = Job::new(
        folder,
        "rg",
        &[
            "-il",
            "-g",
            kinds,
            "ignore_?changes|replace_?on_?changes",
            ".",
        ],
    );
    let oxlint = Job::new(
        folder,
        from_npm("oxlint")?.join(".bin/oxlint"),
        &["--silent", "--disable-nested-config", "."],
    );
    let [own, search, oxlint, ast_grep] = compare([
        &bench.check(folder, &[]),
        &search,
        &oxlint,
        &bench.ast_grep(folder)?,
    ])?;
    time_ratio(
        "The whole corpus / ripgrep",
        own.seconds,
        search.seconds,
        6.0,
    );
    time_ratio(
        "The whole corpus / oxlint",
        own.seconds,
        oxlint.seconds,
        1.75,
    );
    time_ratio(
        "The whole corpus / ast-grep",
        own.seconds,
        ast_grep.seconds,
        0.6,
    );
    memory("The whole corpus", own, 200.0);
    Ok(())
}

pub fn generated(bench: &Bench) -> Result<()> {
    let size = Size {
        files: 1_000,
        resources: 10,
        paths: 2,
        has_findings: false,
    };
    let folder = tree(bench, size, TYPESCRIPT)?;
    let threads = |count: &str| bench.check(&folder, &[]).with("RAYON_NUM_THREADS", count);
    let in_python = bench.check(&tree(bench, size, PYTHON)?, &[]);
    let in_go = bench.check(&tree(bench, size, GO)?, &[]);
    let in_packages = bench.check(&tree(bench, size, GO_IN_PACKAGES)?, &[]);
    let [own, ast_grep, one, two, in_python, in_go, in_packages] = compare([
        &bench.check(&folder, &[]),
        &bench.ast_grep(&folder)?,
        &threads("1"),
        &threads("2"),
        &in_python,
        &in_go,
        &in_packages,
    ])?;
    time_ratio(
        "1,000 files that all use the options / ast-grep",
        own.seconds,
        ast_grep.seconds,
        1.5,
    );
    time_ratio(
        "The same, two threads / one",
        two.seconds,
        one.seconds,
        0.59,
    );
    time_ratio(
        "The same in Python / TypeScript",
        in_python.seconds,
        own.seconds,
        1.5,
    );
    time_ratio(
        "The same in Go / TypeScript",
        in_go.seconds,
        own.seconds,
        1.5,
    );
    time_ratio(
        "The same in Go, with a folder for each file / TypeScript",
        in_packages.seconds,
        own.seconds,
        1.5,
    );

    let small = Size { files: 100, ..size };
    let faulty = Size {
        has_findings: true,
        ..small
    };
    for (what, small, large) in [
        ("files", small, size),
        (
            "resources",
            small,
            Size {
                resources: 100,
                ..small
            },
        ),
        ("paths", small, Size { paths: 20, ..small }),
        (
            "findings",
            faulty,
            Size {
                paths: 20,
                ..faulty
            },
        ),
    ] {
        let [small, large] = compare([
            &bench.check(&tree(bench, small, TYPESCRIPT)?, &[]),
            &bench.check(&tree(bench, large, TYPESCRIPT)?, &[]),
        ])?;
        time_ratio(
            &format!("Ten times the {what}, time"),
            large.seconds,
            small.seconds,
            12.0,
        );
        memory_ratio(
            &format!("Ten times the {what}, memory"),
            large.megabytes,
            small.megabytes,
            12.0,
        );
    }
    Ok(())
}
