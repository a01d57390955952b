use crate::support::Sandbox;
use crate::{IMPORTS, NODE_PROJECT, NONE, cases, edited};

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
    required_version: pinned("requiredPulumiVersion: '>=3.230.0'", ""), [] => ["warning replacing-edit"];
    wide_required_version: pinned("requiredPulumiVersion: '>=3.100.0'", ""), [] => ["warning create-only-edit"];
    tool_versions: pinned("", "nodejs 22.1.0\npulumi 3.175.0 # pinned\n"), [] => ["error create-only-edit…3.175.0"];
    the_flag_wins: pinned("", "pulumi 3.175.0\n"), ["--pulumi-version", "v3.229.0"] => ["warning replacing-edit"];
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
