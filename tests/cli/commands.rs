//! `explain`, `schema`, and the files that `check` picks.

use pulint::Rule;

use crate::ONE_WARNING;
use crate::support::{Sandbox, outline, unchecked};

const WIDGETS: &str = r#"{"name": "widgets", "version": "1.0.0", "resources": {"widgets:index:Gear": {
    "inputProperties": {"teeth": {"type": "integer"}},
    "properties": {"teeth": {"type": "integer"}, "serial": {"type": "string"}}}}}"#;
const GEAR: &str = "name: demo
runtime: yaml
resources:
  gear: { type: 'widgets:Gear', options: { ignoreChanges: [serial] } }
";
const SERIAL: [&str; 1] = ["Pulumi.yaml:4 warning computed-ignore"];

fn widgets() -> Sandbox {
    Sandbox::with(&[("widgets.json", WIDGETS), ("Pulumi.yaml", GEAR)])
}

#[test]
fn explain_lists_the_rules_and_prints_each_page() {
    let sandbox = Sandbox::with(&[]);
    let list = sandbox.run(&["explain"]).stdout;
    assert_eq!(list.lines().count(), Rule::ALL.len());
    for (line, rule) in list.lines().zip(Rule::ALL) {
        assert!(
            line.starts_with(rule.name()) && line.ends_with(rule.summary()),
            "{line}"
        );
        let output = sandbox.run(&["explain", rule.name()]);
        assert_eq!((output.code, &*output.stdout), (0, rule.page()));
    }
}

#[test]
fn version_and_help_succeed() {
    let sandbox = Sandbox::with(&[]);
    assert_eq!(
        sandbox.run(&["--version"]).stdout.trim(),
        concat!("pulint ", env!("CARGO_PKG_VERSION"))
    );
    let help = sandbox.run(&["check", "--help"]);
    assert!(
        help.code == 0 && help.stdout.contains("--base-dir"),
        "{}",
        help.stdout
    );
}

#[test]
fn schema_list_and_show_describe_the_embedded_tables() {
    let sandbox = Sandbox::with(&[]);
    let list = sandbox.run(&["schema", "list"]).stdout;
    for provider in ["aws", "aws-native", "gcp", "kubernetes", "vsphere"] {
        assert!(
            list.lines()
                .any(|line| line.starts_with(&format!("{provider} ")) && line.contains("embedded"))
        );
    }
    assert!(
        sandbox
            .run(&["schema", "show", "random"])
            .stdout
            .contains("random:index/randomPet:RandomPet")
    );
    let vpc = sandbox
        .run(&["schema", "show", "aws-native:ec2:Vpc"])
        .stdout;
    for text in [
        "Create-only:\n  cidrBlock\n",
        "Create-only for some values:\n  instanceTenancy\n",
    ] {
        assert!(vpc.contains(text), "{vpc}");
    }
}

#[test]
fn a_provider_is_unchecked_until_its_schema_is_given() {
    let sandbox = widgets();
    let report = sandbox.check(&[]);
    assert_eq!(outline(&report), [""; 0]);
    assert!(
        matches!(unchecked(&report)[..], [reason] if reason.contains("widgets")),
        "{report}"
    );
    assert_eq!(sandbox.findings(&["--schema", "widgets.json"]), SERIAL);
}

#[test]
fn later_runs_find_an_imported_schema() {
    let sandbox = widgets();
    assert!(
        sandbox
            .run(&["schema", "import", "widgets.json"])
            .stdout
            .starts_with("Imported widgets 1.0.0 ")
    );
    assert_eq!(sandbox.findings(&[]), SERIAL);
    let list = sandbox.run(&["schema", "list"]).stdout;
    assert!(
        list.lines()
            .any(|line| line.starts_with("widgets ") && line.contains("imported")),
        "{list}"
    );
}

#[test]
fn a_table_written_to_a_file_serves_as_a_schema() {
    let sandbox = widgets();
    assert_eq!(
        sandbox
            .run(&["schema", "import", "widgets.json", "-o", "widgets.table"])
            .code,
        0
    );
    assert_eq!(sandbox.findings(&[]), [""; 0]);
    assert_eq!(sandbox.findings(&["--schema", "widgets.table"]), SERIAL);
}

#[test]
fn paths_narrow_the_check_and_dependencies_and_ignored_files_are_skipped() {
    let sandbox = Sandbox::with(&[(".gitignore", "bin\n"), (".ignore", "old\n")]);
    for name in [
        "a/index.ts",
        "b/index.ts",
        "bin/index.ts",
        "old/index.ts",
        "node_modules/lib/index.ts",
    ] {
        sandbox.write(name, ONE_WARNING);
    }
    let [a, b] = ["a", "b"].map(|folder| format!("{folder}/index.ts:1 warning computed-ignore"));
    assert_eq!(sandbox.findings(&[]), [&*a, &*b]);
    assert_eq!(sandbox.findings(&["b"]), [&*b]);
    assert_eq!(sandbox.findings(&["./a/index.ts", "a"]), [&*a]);
}

#[test]
fn every_import_style_names_the_same_type() {
    let styles = [
        (
            "import * as cloud from '@pulumi/aws';",
            "cloud.ec2.Instance",
        ),
        ("import cloud from '@pulumi/aws';", "cloud.ec2.Instance"),
        (
            "import { ec2 as compute } from '@pulumi/aws';",
            "compute.Instance",
        ),
        ("import { Instance } from '@pulumi/aws/ec2';", "Instance"),
        (
            "import { Instance } from '@pulumi/aws/ec2/instance';",
            "Instance",
        ),
        (
            "import cloud = require('@pulumi/aws');",
            "cloud.ec2.Instance",
        ),
        ("const { ec2 } = require('@pulumi/aws');", "ec2.Instance"),
        (
            "const cloud = await import('@pulumi/aws');",
            "cloud.ec2.Instance",
        ),
    ];
    for (import, class) in styles {
        let sandbox = Sandbox::with(&[(
            "index.ts",
            &format!(
                "{import}\n{}",
                ONE_WARNING.replace("aws.ec2.Instance", class)
            ),
        )]);
        assert_eq!(
            sandbox.findings(&[]),
            ["index.ts:2 warning computed-ignore"],
            "{import}"
        );
    }
}
