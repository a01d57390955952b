//! Pulumi YAML is read as its language host reads it.

use crate::support::{Sandbox, outline, unchecked};

const HEADER: &str = "name: demo\nruntime: yaml\n";
/// One line, with a warning. It is JSON as well as YAML.
const RESOURCES: &str =
    r#""resources": {"logs": {"type": "aws:s3:Bucket", "options": {"ignoreChanges": ["arn"]}}}"#;

fn program(text: &str) -> Sandbox {
    Sandbox::with(&[("Pulumi.yaml", &format!("{HEADER}{text}\n"))])
}

fn warning_at(place: &str) -> [String; 1] {
    [format!("{place} warning computed-ignore")]
}

#[test]
fn the_first_of_main_json_main_yaml_and_pulumi_yaml_is_the_program() {
    let sandbox = program(RESOURCES);
    assert_eq!(sandbox.findings(&[]), warning_at("Pulumi.yaml:3"));
    sandbox.write("Main.yaml", RESOURCES);
    assert_eq!(sandbox.findings(&[]), warning_at("Main.yaml:1"));
    sandbox.write("Main.json", format!("{{{RESOURCES}}}"));
    let report = sandbox.check(&[]);
    assert_eq!(outline(&report), warning_at("Main.json:1"));
    assert_eq!(
        unchecked(&report),
        ["Pulumi does not read resources from this file"; 2]
    );
}

#[test]
fn main_moves_the_program() {
    let sandbox = program("main: infra/");
    sandbox.write("infra/Main.yaml", RESOURCES);
    assert_eq!(sandbox.findings(&[]), warning_at("infra/Main.yaml:1"));
}

#[test]
fn pulumi_yml_is_a_project_file_but_no_program() {
    let sandbox = Sandbox::with(&[("Pulumi.yml", &format!("{HEADER}{RESOURCES}"))]);
    let report = sandbox.check(&[]);
    assert_eq!(
        (outline(&report).len(), unchecked(&report).len()),
        (0, 1),
        "{report}"
    );
    sandbox.write("Main.yaml", RESOURCES);
    assert_eq!(sandbox.findings(&[]), warning_at("Main.yaml:1"));
}

#[test]
fn the_output_of_a_compiler_is_unchecked() {
    let project = "name: demo\nruntime:\n  name: yaml\n  options:\n    compiler: cue export\n";
    let report = Sandbox::with(&[("Pulumi.yaml", project)]).check(&[]);
    assert_eq!(
        unchecked(&report),
        ["the program is the output of a compiler"]
    );
}

#[test]
fn keys_match_in_any_case_and_paths_do_not() {
    let sandbox =
        program("Resources: { a: { TYPE: 'aws:s3:Bucket', Options: { ignorechanges: [arn] } } }");
    assert_eq!(sandbox.findings(&[]), warning_at("Pulumi.yaml:3"));
    sandbox.replace("Pulumi.yaml", "arn", "Tags");
    assert_eq!(
        sandbox.findings(&[]),
        ["Pulumi.yaml:3 error unknown-property"]
    );
}

#[test]
fn shorthand_finds_the_full_token() {
    for (written, token) in [
        ("aws:s3/bucket:Bucket", "aws:s3/bucket:Bucket"),
        ("aws:s3:Bucket", "aws:s3/bucket:Bucket"),
        ("aws:S3:bucket", "aws:s3/bucket:Bucket"),
        ("random:RandomPet", "random:index/randomPet:RandomPet"),
        (
            "kubernetes:apps/v1:Deployment",
            "kubernetes:apps/v1:Deployment",
        ),
        ("pulumi:providers:aws", "pulumi:providers:aws"),
    ] {
        let sandbox = program(
            &RESOURCES
                .replace("aws:s3:Bucket", written)
                .replace("arn", "urn"),
        );
        assert_eq!(
            sandbox.check(&[])["findings"][0]["resource"]["type"],
            token,
            "{written}"
        );
    }
}

#[test]
fn name_replaces_the_key() {
    let sandbox = program(&RESOURCES.replace(r#""type""#, r#""name": "audit", "type""#));
    assert_eq!(
        sandbox.check(&[])["findings"][0]["resource"]["name"],
        "audit"
    );
}

#[test]
fn properties_may_be_one_variable_that_is_declared_later() {
    let sandbox = program(
        "resources:
  web:
    type: aws:ec2:Instance
    properties: ${settings}
    options:
      ignoreChanges:
        - ami
        - keyName
variables:
  settings: { ami: ami-1 }",
    );
    assert_eq!(sandbox.findings(&[]), ["Pulumi.yaml:10 info unset-ignore"]);
}

#[test]
fn the_resources_of_a_component_are_checked() {
    let components = format!(
        "components:\n  store:\n    inputs: {{ size: {{ type: string }} }}\n    {RESOURCES}"
    );
    assert_eq!(
        program(&components).findings(&[]),
        warning_at("Pulumi.yaml:6")
    );
    let plugin = Sandbox::with(&[
        ("PulumiPlugin.yaml", "runtime: yaml\n"),
        ("store.yaml", &components),
    ]);
    assert_eq!(plugin.findings(&[]), warning_at("store.yaml:4"));
}

#[test]
fn a_resource_that_is_only_read_gets_no_finding() {
    let report =
        program(&RESOURCES.replace(r#""type""#, r#""get": {"id": "logs"}, "type""#)).check(&[]);
    assert_eq!(
        (outline(&report).len(), &report["summary"]["paths_checked"]),
        (0, &0.into()),
        "{report}"
    );
}

#[test]
fn an_expression_in_a_list_of_paths_does_not_look_clean() {
    let report = program(&format!(
        "variables: {{ path: tags }}\n{}",
        RESOURCES.replace("arn", "${path}")
    ))
    .check(&[]);
    assert_eq!(
        outline(&report).len() + unchecked(&report).len(),
        1,
        "{report}"
    );
}

#[test]
fn an_unused_anchor_is_harmless() {
    assert_eq!(
        program(&format!("variables: &unused {{}}\n{RESOURCES}")).findings(&[]),
        warning_at("Pulumi.yaml:4")
    );
}
