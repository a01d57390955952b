//! Programs compared with the state of a stack.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::{NONE, assert_says, assert_unchecked, cases, typescript, yaml};

pub const STATE: [&str; 2] = ["--state", "state.json"];
const TABLE: &str = "aws-native:dynamodb:Table::t";
const CODE: &str = "new native.dynamodb.Table('t', { tableName: 'b' });";
const REPLACED: [&str; 1] = ["warning replacing-edit"];

pub fn record(types_and_name: &str, inputs: Value) -> Value {
    json!({"urn": format!("urn:pulumi:dev::demo::{types_and_name}"), "id": "id-1", "inputs": inputs, "outputs": inputs})
}

fn with(mut record: Value, key: &str, value: Value) -> Value {
    record[key] = value;
    record
}

fn table() -> Value {
    record(
        TABLE,
        json!({"tableName": "a", "tags": [{"key": "a", "value": "b"}], "__defaults": []}),
    )
}

fn export(records: &[Value]) -> Value {
    json!({"version": 3, "deployment": {"manifest": {"version": "v3.175.0"}, "resources": records}})
}

pub fn deployed(sandbox: Sandbox, records: &[Value]) -> Sandbox {
    sandbox.write("state.json", export(records).to_string());
    sandbox
}

cases! {
    edited_since: deployed(typescript(CODE), &[table()]), STATE => REPLACED;
    defaults_are_no_edit: deployed(typescript(&CODE.replace("'b'", "'a'")), &[table()]), STATE => NONE;
    the_manifest_gives_the_cli: deployed(yaml("resources:\n  q: { type: 'aws-native:sqs:Queue', properties: { queueName: b } }"), &[record("aws-native:sqs:Queue::q", json!({"queueName": "a"}))]), STATE => ["error create-only-edit…3.175.0"];
    collection_removed: deployed(typescript("new native.ec2.DhcpOptions('d', {});"), &[record("aws-native:ec2:DhcpOptions::d", json!({"ntpServers": ["a"]}))]), STATE => ["error create-only-edit: removing `ntpServers`"];
    generated_name: deployed(typescript("new native.sqs.Queue('q', {});"), &[record("aws-native:sqs:Queue::q", json!({"queueName": "q-1a2b3c4"}))]), STATE => NONE;
    waiting_for_deletion: deployed(typescript(CODE), &[with(table(), "delete", json!(true)), record(TABLE, json!({"tableName": "b"}))]), STATE => NONE;
    reference_unchanged: deployed(typescript("const v = new native.ec2.Vpc('v', {}); new native.ec2.Subnet('s', { vpcId: v.id });"), &[record("aws-native:ec2:Vpc::v", json!({})), record("aws-native:ec2:Subnet::s", json!({"vpcId": "id-1"}))]), STATE => NONE;
    renamed: deployed(typescript("new aws.s3.Bucket('b');"), &[record("aws:s3/bucket:Bucket::a", json!({}))]), STATE => ["warning renamed-resource…with its data"];
    renamed_but_retained: deployed(typescript("new aws.s3.Bucket('b');"), &[with(record("aws:s3/bucket:Bucket::a", json!({})), "retainOnDelete", json!(true))]), STATE => ["renamed-resource…stop managing"];
    child_of_a_packaged_component_is_not_gone: deployed(typescript("import * as awsx from '@pulumi/awsx'; new awsx.cloudtrail.Trail('a', {}); new aws.s3.Bucket('b');"), &[record("awsx:cloudtrail:Trail::a", json!({})), record("awsx:cloudtrail:Trail$aws:s3/bucket:Bucket::a", json!({}))]), STATE => NONE;
    made_by_an_unknown_loop_is_not_gone: deployed(typescript("for (const n of names()) new aws.s3.Bucket(`log-${n}`); new aws.s3.Bucket('b');"), &[record("aws:s3/bucket:Bucket::log-1", json!({}))]), STATE => NONE;
}

#[test]
fn a_name_that_is_not_known_is_listed() {
    let sandbox = deployed(
        typescript(&CODE.replace("'t'", "process.env.NAME")),
        &[table()],
    );
    assert_unchecked(&sandbox.check(&STATE), "not known well enough");
}

#[test]
fn unset_ignore_warns_when_the_state_holds_nothing() {
    let sandbox = || {
        typescript(
            "new native.dynamodb.Table('t', { tableName: 'a' }, { ignoreChanges: ['billingMode'] });",
        )
    };
    let findings = |record| deployed(sandbox(), &[record]).findings(&STATE);
    assert_eq!(findings(table()), ["index.ts:2 warning unset-ignore"]);
    assert_eq!(
        findings(with(table(), "outputs", json!({"billingMode": "r"}))),
        ["index.ts:2 info unset-ignore"]
    );
    assert_eq!(
        findings(record(TABLE, json!({"tableName": "a", "billingMode": "r"}))),
        NONE
    );
}

#[test]
fn every_form_of_the_file_reads_alike() {
    let export = export(&[table()]);
    let text = export.to_string();
    let checkpoint = json!({"version": 3, "checkpoint": {"stack": "org/demo/dev", "latest": export["deployment"]}});
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}\r\n")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(checkpoint.to_string().as_bytes()).unwrap();
    let sandbox = typescript(CODE);
    let forms: [Vec<u8>; 5] = [
        format!("\u{feff}{text}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        checkpoint.to_string().into(),
        packed.finish().unwrap(),
    ];
    for form in forms {
        sandbox.write("state.json", form);
        assert_says(&sandbox.check(&STATE), &REPLACED);
    }
}

#[test]
fn a_bad_file_is_refused_with_the_cause() {
    let text = export(&[table(), table()]).to_string();
    let sandbox = typescript(CODE);
    let run = |flags: &[&str]| sandbox.run(&[&["check"], &STATE[..], flags].concat());
    run(&[]).assert_refused("state.json");
    for (content, cause) in [
        (&text[..text.len() / 2], "truncated"),
        ("", "empty"),
        ("error: no stack selected", "not valid JSON"),
        ("[]", "not a stack export"),
        (
            r#"{"version": 4, "terraform_version": "1.9.0", "resources": []}"#,
            "no Terraform root",
        ),
        (
            r#"{"version": 9, "deployment": {"resources": {}}}"#,
            "version is 9",
        ),
        (&text.replace("::demo::", "::other::"), "project `other`"),
        (&export(&[table(), json!({"urn": "x"})]).to_string(), "URN"),
    ] {
        sandbox.write("state.json", content);
        run(&[]).assert_refused(cause);
    }
    let (start, end) = text.split_once("id-1").unwrap();
    sandbox.write(
        "state.json",
        [start.as_bytes(), b"\xe9", end.as_bytes()].concat(),
    );
    run(&[]).assert_refused("not valid UTF-8");
    sandbox.write("state.json", &text);
    run(&["--stack", "prod"]).assert_refused("stack `dev`");
}
