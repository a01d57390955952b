//! Edits in projects with several stacks, and the release of the CLI that a project states.

use crate::support::Sandbox;
use crate::{IMPORTS, NODE_PROJECT, NONE, assert_says, cases, edited};

fn stacks(key: &str, dev: &str, prod: &str) -> Sandbox {
    let code = format!(
        "{IMPORTS}const config = new pulumi.Config();\nnew native.dynamodb.Table('t', {{ tableName: {key} }});"
    );
    let [dev, prod] = [dev, prod].map(|settings| format!("config: {{ {settings} }}\n"));
    edited(&[
        NODE_PROJECT,
        ("index.ts", &code),
        ("Pulumi.dev.yaml", &dev),
        ("Pulumi.prod.yaml", &prod),
    ])
}

/// Both stacks move to another zone, each with values of its own.
fn zones(declarations: &str) -> Sandbox {
    let code = format!(
        "import * as pulumi from '@pulumi/pulumi';\nimport * as aws from '@pulumi/aws';\n\
         const config = new pulumi.Config();\n{declarations}\n"
    );
    edited(&[
        NODE_PROJECT,
        ("index.ts", &code),
        ("Pulumi.dev.yaml", "config: { zone: dev-«a→b» }\n"),
        ("Pulumi.prod.yaml", "config: { zone: prod-«a→b» }\n"),
    ])
}

const NAMED_BY_STACK: &str = "new aws.ebs.Volume(`data-${pulumi.getStack()}`, { availabilityZone: config.require('zone') });";
const NAMED_ALIKE: &str =
    "new aws.ebs.Volume('logs', { availabilityZone: config.require('zone') });";
const RETAINED_IN_PROD: &str = "new aws.ebs.Volume('v', { availabilityZone: config.require('zone') }, \
    { retainOnDelete: pulumi.getStack() === 'prod' });";
const ONE_MORE_IN_PROD: &str = "for (const name of pulumi.getStack() === 'prod' ? ['extra', 'main'] : ['main']) \
    new aws.ebs.Volume(name, { availabilityZone: config.require('zone') });";
const UNCALLED: &str = "export function make() { \
    new aws.ebs.Volume('v', { availabilityZone: pulumi.getStack() === 'prod' ? '«a→b»' : 'c' }); }";

fn prod_edited() -> Sandbox {
    stacks("config.require('key')", "demo:key: a", "demo:key: «a→b»")
}

fn pinned(required: &str, tool_versions: &str) -> Sandbox {
    let program = format!(
        "name: demo\nruntime: yaml\n{required}\nresources:\n  q: {{ type: 'aws-native:sqs:Queue', properties: {{ queueName: «a→b» }} }}\n"
    );
    edited(&[
        ("infra/Pulumi.yaml", &program),
        (".tool-versions", tool_versions),
    ])
}

const IN_PROD: [&str; 1] = ["warning replacing-edit: in stack prod, changing"];

cases! {
    one_stack_edited: prod_edited(), [] => IN_PROD;
    that_stack_picked: prod_edited(), ["--stack", "prod"] => IN_PROD;
    another_stack_picked: prod_edited(), ["--stack", "dev"] => NONE;
    the_stack_file_named: prod_edited(), ["Pulumi.prod.yaml"] => IN_PROD;
    every_stack_edited: stacks("config.require('key')", "key: «a→b»", "key: «c→d»"), [] => ["warning replacing-edit: changing"];
    default_that_one_stack_uses: stacks("config.get('key') ?? '«a→b»'", "key: c", ""), [] => IN_PROD;
    value_moved_into_configuration: stacks("«'a'→config.require('key')»", "«→key: a»", "«→key: a»"), [] => NONE;
    structured_setting: stacks("config.requireObject<any>('db').key", "db: { key: a }", "db: { key: «a→b» }"), [] => IN_PROD;
    branch_on_the_stack: stacks("pulumi.getStack() === 'prod' ? '«a→b»' : 'c'", "", ""), [] => IN_PROD;
    secret_encrypted_again: stacks("config.requireSecret('key')", "", "key: { secure: «a→b» }"), [] => NONE;
    two_resources_in_two_stacks: zones(NAMED_BY_STACK), [] => ["in stack dev, …\"data-dev\"", "in stack prod, …\"data-prod\""];
    another_outcome_in_each_stack: zones(RETAINED_IN_PROD), [] => ["in stack dev, …deleted with its data", "in stack prod, …left behind"];
    stacks_share_by_resource_and_not_by_position: zones(ONE_MORE_IN_PROD), [] => ["edit: changing…\"main\"", "in stack prod, …\"extra\""];
    a_function_that_the_entry_point_does_not_call_deploys_nothing: zones(UNCALLED), [] => crate::NONE;
    an_input_added_in_one_stack_and_changed_in_another: stacks("config.get('key')", "other: x«→, key: a»", "key: «c→d»"), [] => ["in stack dev, adding", "in stack prod, changing"];
    required_version: pinned("requiredPulumiVersion: '>=3.230.0'", ""), [] => ["warning replacing-edit"];
    wide_required_version: pinned("requiredPulumiVersion: '>=3.100.0'", ""), [] => ["warning create-only-edit"];
    tool_versions: pinned("", "nodejs 22.1.0\npulumi 3.175.0 # pinned\n"), [] => ["error create-only-edit…3.175.0"];
    the_flag_wins: pinned("", "pulumi 3.175.0\n"), ["--pulumi-version", "v3.229.0"] => ["warning replacing-edit"];
}

#[test]
fn a_shared_finding_says_whose_values_it_shows() {
    let shown = zones(NAMED_ALIKE).run(&["check"]).stdout;
    assert!(
        shown.contains("in stack dev, was \"dev-a\", now \"dev-b\""),
        "{shown}"
    );
    let alike = stacks("config.require('key')", "key: «a→b»", "key: «a→b»");
    assert!(!alike.run(&["check"]).stdout.contains("in stack"));
}

/// Release 0.1.0 wrote the file, and showed only the findings of `dev`.
#[test]
fn a_version_1_baseline_covers_what_it_was_written_for_and_not_what_that_hid() {
    let sandbox = zones(&format!("{NAMED_BY_STACK}\n{NAMED_ALIKE}"));
    sandbox.write(
        "accepted.json",
        include_str!("stacks/version-1-baseline.json"),
    );
    let report = sandbox.check(&["--baseline", "accepted.json"]);
    assert_says(&report, &["in stack prod, …\"data-prod\""]);
}

#[test]
fn a_wrong_stack_or_version_is_refused() {
    prod_edited()
        .run(&["check", "--stack", "qa"])
        .assert_refused("Pulumi.qa.yaml");
    assert_eq!(
        prod_edited()
            .run(&["check", "--pulumi-version", "new"])
            .code,
        2
    );
}
