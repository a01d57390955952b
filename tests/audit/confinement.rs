//! A repository cannot make an audit read outside it. `check`, which can, shows that each test has a way out.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{Output, Sandbox, unchecked};
use crate::{audit, program, rows};

const YAML: &str = "resources:\n  a:\n    type: aws:ec2:Instance\n    options:\n      ignoreChanges: [\"OUTSIDE[\"]\n";

type Pairs<'a> = &'a [(&'a str, &'a str)];

fn sandbox(files: Pairs<'_>, links: Pairs<'_>) -> Sandbox {
    let sandbox = Sandbox::with(&[
        ("outside/index.ts", "export const path = \"OUTSIDE[\";\n"),
        (
            "outside/package.json",
            r#"{"name": "shared", "main": "index.ts"}"#,
        ),
        ("repo/.git/HEAD", ""),
    ]);
    sandbox.write_all(files);
    for (link, target) in links {
        fs::create_dir_all(sandbox.path(link).parent().unwrap()).unwrap();
        symlink(sandbox.path(target), sandbox.path(link)).unwrap();
    }
    sandbox
}

fn check(sandbox: &Sandbox) -> String {
    let mut command = sandbox.pulint();
    let output = Output::of(
        command
            .args(["check", "--no-base", "--format", "json"])
            .current_dir(sandbox.path("repo")),
    );
    output.stdout + &output.stderr
}

/// `sign` shows in a report only if the file outside was read.
#[track_caller]
fn assert_confined(sign: &str, files: Pairs<'_>, links: Pairs<'_>) {
    let sandbox = sandbox(files, links);
    assert!(check(&sandbox).contains(sign), "{}", check(&sandbox));
    let audited = audit(&sandbox, &["repo"]);
    assert!(!audited.to_string().contains(sign), "{audited}");
    let doubts = ["failed", "errors", "warnings", "unchecked"]
        .map(|key| audited["summary"][key].as_u64().unwrap());
    assert_ne!(doubts, [0; 4], "it looks clean: {audited}");
}

fn importing(module: &str) -> String {
    format!("import {{ path }} from \"{module}\";\n{}", program("path"))
}

#[test]
fn imports() {
    assert_confined("OUTSIDE", &[("repo/a.ts", &importing("../outside"))], &[]);
    assert_confined(
        "OUTSIDE",
        &[("repo/a.ts", &importing("./lib"))],
        &[("repo/lib", "outside")],
    );
    assert_confined(
        "OUTSIDE",
        &[("repo/a.ts", &importing("./b"))],
        &[("repo/b.ts", "outside/index.ts")],
    );
    let files = [
        ("repo/a.ts", &*importing("shared")),
        ("repo/package.json", "{}"),
    ];
    assert_confined(
        "OUTSIDE",
        &files,
        &[("repo/node_modules/shared", "outside")],
    );
}

#[test]
fn tsconfig() {
    let paths =
        r#"{"compilerOptions": {"baseUrl": ".", "paths": {"lib": ["../outside/index.ts"]}}}"#;
    let program = importing("lib");
    assert_confined(
        "OUTSIDE",
        &[("repo/a.ts", &program), ("repo/tsconfig.json", paths)],
        &[],
    );
    let (inward, extends) = (
        paths.replace("outside/index", "repo/b"),
        r#"{"extends": "../outside/base.json"}"#,
    );
    let files = [
        ("repo/a.ts", program.as_str()),
        ("repo/b.ts", "export const path = \"OUTSIDE[\";\n"),
        ("repo/tsconfig.json", extends),
        ("outside/base.json", &inward),
    ];
    assert_confined("OUTSIDE", &files, &[]);
}

#[test]
fn a_program_or_stack_files_outside_are_unchecked() {
    let read = "new pulumi.Config().require(\"p\")";
    let program = format!(
        "import * as pulumi from \"@pulumi/pulumi\";\n{}",
        program(read)
    );
    let files = [
        (
            "repo/a/Pulumi.yaml",
            "name: a\nruntime: yaml\nmain: ../../outside\n",
        ),
        (
            "repo/b/Pulumi.yaml",
            "name: b\nruntime: nodejs\nmain: link\n",
        ),
        (
            "repo/c/Pulumi.yaml",
            "name: c\nruntime: nodejs\nstackConfigDir: ../../outside\n",
        ),
        ("repo/c/index.ts", &program),
        ("outside/Main.yaml", YAML),
        ("outside/Pulumi.dev.yaml", "config:\n  c:p: \"OUTSIDE[\"\n"),
    ];
    let audited = audit(&sandbox(&files, &[("repo/b/link", "outside")]), &["repo"]);
    assert!(!audited.to_string().contains("OUTSIDE"), "{audited}");
    let main = "`main` leads outside the repository";
    let expected = [
        "no Pulumi YAML program is where `main` points",
        main,
        "a path in `ignoreChanges` comes from configuration",
    ];
    assert_eq!(unchecked(&audited["repositories"][0]["report"]), expected);
}

/// The link changes what `check` says, and not what an audit says.
#[track_caller]
fn assert_link_is_not_followed(files: Pairs<'_>, link: (&str, &str)) {
    let (linked, plain) = (sandbox(files, &[link]), sandbox(files, &[]));
    assert_ne!(check(&linked), check(&plain));
    let report = |sandbox: &Sandbox| audit(sandbox, &["repo"])["repositories"][0]["report"].clone();
    assert_eq!(report(&linked), report(&plain));
}

#[test]
fn version_pins() {
    let disks = "blockDeviceMappings: process.argv.map(deviceName => ({ deviceName }))";
    let program = program("\"blockDeviceMappings[*].deviceName\"")
        .replace("ami: \"a\"", disks)
        .replace("Instance", "LaunchTemplate");
    let files = [
        ("repo/index.ts", program.as_str()),
        ("outside/pins", "pulumi 3.999.0\n"),
    ];
    assert_link_is_not_followed(&files, ("repo/.tool-versions", "outside/pins"));
}

#[test]
fn installed_sdks() {
    let manifest = r#"{"name": "@pulumi/aws", "version": "6.1.0", "pulumi": {"resource": true, "name": "aws"}}"#;
    let files = [
        ("repo/index.ts", &*program("\"amii\"")),
        ("outside/sdk/package.json", manifest),
    ];
    assert_link_is_not_followed(&files, ("repo/node_modules/@pulumi/aws", "outside/sdk"));
}

#[test]
fn configuration() {
    let wrong = ("outside/pulint.toml", "OUTSIDE = 1\n");
    assert_confined(
        "OUTSIDE",
        &[wrong],
        &[("repo/pulint.toml", "outside/pulint.toml")],
    );
    assert_confined(
        "OUTSIDE",
        &[
            ("pulint.toml", "OUTSIDE = 1\n"),
            ("repo/a.ts", &program("\"a[\"")),
        ],
        &[],
    );
    let baseline = [
        ("repo/pulint.toml", "baseline = \"../outside/b\""),
        ("outside/b", r#"{"version": 777777}"#),
    ];
    assert_confined("777777", &baseline, &[]);
    let schema = [
        ("repo/pulint.toml", "schemas = [\"s\"]"),
        ("outside/s", "?"),
    ];
    assert_confined("cannot read schema", &schema, &[("repo/s", "outside/s")]);
}

#[test]
fn ignore_files() {
    let program = program("\"tags[\"");
    let files = [
        ("repo/a.ts", program.as_str()),
        ("outside/all", "*\n"),
        (".ignore", "*\n"),
    ];
    assert_eq!(
        rows(&audit(
            &sandbox(&files, &[("repo/.gitignore", "outside/all")]),
            &["repo"]
        )),
        ["repo: 1"]
    );
}

#[test]
fn a_link_among_detected_checkouts_is_not_followed() {
    let sandbox = sandbox(&[("all/a/index.ts", "")], &[("all/b", "outside")]);
    assert_eq!(
        rows(&audit(&sandbox, &["all"])),
        [
            "all/a: 0",
            "all/b: it is a link; name it, or use --checkouts"
        ]
    );
}

#[test]
fn named_pipes_do_not_block() {
    let sandbox = sandbox(&[("repo/a.ts", &program("\"tags[\""))], &[]);
    let names = [
        ".gitignore",
        ".ignore",
        "b.ts",
        "package.json",
        "tsconfig.json",
        "Pulumi.yaml",
        ".tool-versions",
    ];
    assert_eq!(
        Output::of(
            sandbox
                .command("mkfifo")
                .args(names)
                .current_dir(sandbox.path("repo"))
        )
        .code,
        0
    );
    let audited = audit(&sandbox, &["repo"]);
    assert_eq!(audited["summary"]["by_rule"]["malformed-path"]["errors"], 1);
    assert!(audited.to_string().contains("it is not a regular file"));
}
