//! No finding about an edit shows a secret.

use serde_json::json;

use crate::state::{STATE, deployed, record};
use crate::support::Sandbox;
use crate::{IMPORTS, NODE_PROJECT, assert_unchecked, edited, typescript, yaml};

/// The edit is reported, and no format shows the word `hush`.
#[track_caller]
fn assert_hidden(sandbox: &Sandbox, flags: &[&str]) {
    for format in ["full", "concise", "json"] {
        let output =
            sandbox.run(&[&["check", "--show-unchecked", "--format", format], flags].concat());
        let text = output.stdout + &output.stderr;
        assert!(text.contains("-edit") && !text.contains("hush"), "{text}");
    }
}

#[test]
fn beside_the_edit() {
    assert_hidden(
        &typescript(
            "new aws.rds.Instance('d', { engine: '«a→b»', password: '«hush1→hush2»' }, { ignoreChanges: ['*'] });",
        ),
        &[],
    );
    assert_hidden(
        &typescript(
            "new aws.rds.Instance('d', { engine: '«a→b»', username: pulumi.secret('hush') }, { ignoreChanges: ['*'] });",
        ),
        &[],
    );
    let inputs = "{ engine: «a→b», password: hush, username: { 'fn::secret': hush } }";
    assert_hidden(
        &yaml(&format!(
            "resources:\n  d: {{ type: 'aws:rds:Instance', properties: {inputs}, options: {{ ignoreChanges: [engine] }} }}"
        )),
        &[],
    );
}

#[test]
fn of_another_resource_on_the_same_line() {
    let code = "const key = '«a→b»', password = '«hush1→hush2»';\n\
        new native.dynamodb.Table('t', { tableName: key });\nnew aws.rds.Instance('d', { password });";
    assert_hidden(&typescript(code), &[]);
}

#[test]
fn in_a_stack_file() {
    let code = format!(
        "{IMPORTS}new native.dynamodb.Table('t', {{ tableName: new pulumi.Config().require('key') }});"
    );
    let settings = "config: { key: «a→b», unused: { secure: «hush1→hush2» }, db: [{ token: { secure: hush } }] }";
    assert_hidden(
        &edited(&[
            NODE_PROJECT,
            ("index.ts", &code),
            ("Pulumi.dev.yaml", settings),
        ]),
        &[],
    );
}

#[test]
fn declared_in_the_project_file() {
    let project =
        "name: demo\nruntime: nodejs\nconfig:\n  key: { secret: true, default: «hush1→hush2» }\n";
    let code = format!(
        "{IMPORTS}new native.dynamodb.Table('t', {{ billingMode: '«a→b»', tableClass: new pulumi.Config().require('key') }}, {{ ignoreChanges: ['*'] }});"
    );
    assert_hidden(
        &edited(&[
            ("Pulumi.yaml", project),
            ("index.ts", &code),
            ("Pulumi.dev.yaml", "config: {}"),
        ]),
        &[],
    );
}

#[test]
fn in_a_state() {
    let marked = json!({"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", "plaintext": "\"hush\""});
    let code = "const v = new aws.ec2.Vpc('v', {});\n\
        new aws.rds.Instance('d', { engine: 'b', username: 'u', password: v.id }, { protect: true, replaceOnChanges: ['*'] });";
    let inputs = json!({"engine": "a", "username": marked, "password": "hush"});
    let records = [
        record("aws:ec2/vpc:Vpc::v", json!({})),
        record("aws:rds/instance:Instance::d", inputs),
    ];
    let protected = records.map(|mut record| {
        record["protect"] = json!(true);
        record
    });
    assert_hidden(&deployed(typescript(code), &protected), &STATE);
}

#[test]
fn set_inside_a_text_or_as_a_fallback() {
    for value in [
        "'DB_PASSWORD=hush«1→2»'",
        "'postgres://app:hush«1→2»@db/x'",
        "JSON.stringify([{ name: 'DB_PASSWORD', value: 'hush«1→2»' }])",
        "'«a→b»', tags: { password: process.env.P ?? 'hush' }",
    ] {
        assert_hidden(
            &typescript(&format!("new aws.sqs.Queue('q', {{ name: {value} }});")),
            &[],
        );
    }
}

#[test]
fn on_a_line_that_does_not_parse() {
    for sandbox in [
        typescript("const dbPassword: string = 'hush' «→)»; new aws.sqs.Queue('q');"),
        typescript("const a = pulumi.secret('hush')«→)»; new aws.sqs.Queue('q');"),
        yaml("config:\n  a:\n    secret: true\n    default: \"hush\"«→ x»\nresources: {}"),
    ] {
        let text = sandbox.run(&["check"]).stdout;
        assert!(
            text.contains("unreadable-file") && !text.contains("hush"),
            "{text}"
        );
    }
}

#[test]
fn a_secret_compares_as_maybe() {
    let sandbox =
        typescript("new native.dynamodb.Table('t', { tableName: pulumi.secret('«a→b»') });");
    assert_unchecked(&sandbox.check(&[]), "cannot be compared");
}
