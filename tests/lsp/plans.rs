//! What deploying an edit does, as it is typed.

use serde_json::{Value, json};

use crate::client::{Editor, codes, edited};
use crate::support::Sandbox;

const PROGRAM: &str = r#"import * as pulumi from "@pulumi/pulumi";
import * as aws from "@pulumi/aws";
const volume = new aws.ebs.Volume("data", { availabilityZone: new pulumi.Config().require("zone") });
new aws.ebs.Snapshot("backup", { volumeId: volume.id });
new aws.s3.Bucket("exports", { tags: { a: "1" } });
new aws.sqs.Queue("jobs", { delaySeconds: 1 });
"#;
const SETTINGS: &str = "config:\n  billing:zone: east\n";

fn billing() -> Editor {
    Editor::new(Sandbox::committed(&[
        ("Pulumi.yaml", "name: billing\nruntime: nodejs\n"),
        ("Pulumi.dev.yaml", SETTINGS),
        ("Pulumi.prod.yaml", SETTINGS),
        ("index.ts", PROGRAM),
    ]))
}

fn headline(diagnostic: &Value) -> (u64, &str) {
    let line = diagnostic["range"]["start"]["line"].as_u64().unwrap();
    (
        line,
        diagnostic["message"]
            .as_str()
            .unwrap()
            .lines()
            .next()
            .unwrap(),
    )
}

fn actions(editor: &mut Editor, file: &str, diagnostic: &Value) -> Vec<Value> {
    let params = json!({"textDocument": {"uri": editor.uri(file)}, "range": diagnostic["range"], "context": {"diagnostics": []}});
    editor.request("textDocument/codeAction", params)["result"]
        .as_array()
        .unwrap()
        .clone()
}

fn outline(nodes: &Value, depth: usize) -> String {
    let mut text = String::new();
    for node in nodes.as_array().unwrap() {
        let line = &node["location"]["range"]["start"]["line"];
        text += &format!("{:depth$}{} @{line}\n", "", node["label"].as_str().unwrap());
        text += &outline(&node["children"], depth + 1);
    }
    text
}

#[test]
fn the_line_of_an_edit_says_what_it_does_and_what_follows() {
    let mut editor = billing();
    let found = editor.open("Pulumi.prod.yaml", &SETTINGS.replace("east", "west"));
    assert_eq!(
        found.iter().map(headline).collect::<Vec<_>>(),
        [(1, "replaces data in prod: data lost")]
    );
    let last = found[0]["relatedInformation"]
        .as_array()
        .unwrap()
        .last()
        .unwrap();
    assert_eq!(last["message"], "and so replaces backup: data lost");
    assert_eq!(last["location"]["uri"], editor.uri("index.ts"));
    assert_eq!(last["location"]["range"]["start"]["line"], 3);
}

#[test]
fn a_deleted_resource_is_shown_where_it_stood_and_an_update_gets_a_hint() {
    let mut editor = billing();
    let text = PROGRAM.replace(
        "new aws.s3.Bucket(\"exports\", { tags: { a: \"1\" } });\n",
        "",
    );
    let text = format!("// one\n// two\n// three\n{text}").replace("Seconds: 1", "Seconds: 2");
    let found = editor.open("index.ts", &text);
    assert_eq!(
        headline(&found[0]),
        (7, "deletes exports in dev, prod: data lost")
    );
    let hints = editor.request(
        "textDocument/inlayHint",
        json!({"textDocument": {"uri": editor.uri("index.ts")}}),
    );
    assert_eq!(
        hints["result"][0]["label"],
        "deletes exports in dev, prod: data lost; updates jobs in dev, prod"
    );
    assert_eq!(hints["result"][0]["position"]["line"], 7);
}

#[test]
fn a_quick_fix_adds_the_alias_or_the_moved_block() {
    let root = "resource \"aws_s3_bucket\" \"exports\" {\r\n}\r\n";
    for (mut editor, file, text) in [
        (billing(), "index.ts", PROGRAM),
        (
            Editor::new(Sandbox::committed(&[("main.tf", root)])),
            "main.tf",
            root,
        ),
    ] {
        let renamed = text.replace("exports", "reports");
        let found = editor.open(file, &renamed);
        let action = actions(&mut editor, file, &found[0]).remove(0);
        assert_eq!(codes(&editor.change(file, &renamed)), ["renamed-resource"]);
        let cured = edited(&renamed, &action["edit"]["changes"][editor.uri(file)][0]);
        assert!(
            cured.contains("{ name: \"exports\" }")
                || cured.ends_with("to   = aws_s3_bucket.reports\r\n}\r\n"),
            "{cured}"
        );
        assert_eq!(editor.change(file, &cured), Vec::<Value>::new());
    }
}

#[test]
fn a_quick_fix_approves_the_step_for_the_hook_too() {
    let mut editor = billing();
    let text = SETTINGS.replace("east", "west");
    let found = editor.open("Pulumi.prod.yaml", &text);
    let mut command = actions(&mut editor, "Pulumi.prod.yaml", &found[0])[0]["command"].take();
    command["arguments"][0]["reason"] = "OPS-412".into();
    assert_eq!(
        editor.request("workspace/executeCommand", command.clone())["error"],
        Value::Null
    );
    editor.await_codes("Pulumi.prod.yaml", &[]);
    editor.sandbox.write("Pulumi.prod.yaml", &text);
    assert_eq!(
        editor.sandbox.check(&[])["suppressed"][0]["reason"],
        "OPS-412"
    );

    editor.change("Pulumi.prod.yaml", &SETTINGS.replace("east", "north"));
    assert_ne!(
        editor.request("workspace/executeCommand", command)["error"],
        Value::Null
    );
    assert_eq!(
        codes(&editor.diagnostics("Pulumi.prod.yaml")),
        ["replacing-edit"]
    );
}

#[test]
fn the_plan_is_by_stack_and_against_the_chosen_base() {
    let mut editor = billing();
    editor.sandbox.git(&["checkout", "-qb", "edit"]);
    editor.sandbox.replace("Pulumi.prod.yaml", "east", "west");
    editor.sandbox.commit();
    let mut plan = |base: &str| {
        editor.notify(
            "workspace/didChangeConfiguration",
            json!({"settings": {"pulint": {"base": base}}}),
        );
        outline(&editor.request("pulint/plan", json!({}))["result"], 0)
    };
    assert_eq!(plan(""), "billing/dev @null\nbilling/prod @null\n");
    assert_eq!(
        plan("main"),
        "billing/prod @null\n replace data @1\n  replace backup @3\nbilling/dev @null\n"
    );
    assert_eq!(plan("nowhere"), "pulint cannot plan @null\n");
}

#[test]
fn hover_says_what_an_edit_would_do_in_every_language() {
    for (file, text) in [
        (
            "index.ts",
            "import * as aws from \"@pulumi/aws\";\nnew aws.rds.Instance(\"a\", { db|Name: \"app\" });\n",
        ),
        (
            "index.ts",
            "import * as aws from \"@pulumi/aws\";\nconst name = \"a|pp\";\nnew aws.rds.Instance(\"a\", { dbName: name });\n",
        ),
        (
            "__main__.py",
            "import pulumi_aws as aws\naws.rds.Instance(\"a\", db_|name=\"app\")\n",
        ),
        (
            "Pulumi.yaml",
            "name: a\nruntime: yaml\nresources:\n  a:\n    type: aws:rds:Instance\n    properties:\n      db|Name: app\n",
        ),
        (
            "main.tf",
            "resource \"aws_db_instance\" \"a\" {\n  db_|name = var.name\n}\n",
        ),
    ] {
        let hover = Editor::new(Sandbox::with(&[])).ask("hover", file, text);
        let words = hover["contents"]["value"].as_str().unwrap_or_default();
        assert!(
            words.contains("replaces the resource") && words.contains("holds data"),
            "{text}: {hover}"
        );
    }
}

#[test]
fn hover_knows_of_ignored_inputs_and_of_edits_that_go_one_way() {
    for (body, expected) in [
        (
            "availability_|zone = \"a\"\nlifecycle {\nignore_changes = [availability_zone]\n}",
            "an edit is not deployed",
        ),
        ("si|ze = 10", "Lowering it fails the update"),
    ] {
        let text = format!("resource \"aws_ebs_volume\" \"a\" {{\n{body}\n}}\n");
        let hover = Editor::new(Sandbox::with(&[])).ask("hover", "main.tf", &text);
        assert!(
            hover["contents"]["value"]
                .as_str()
                .unwrap()
                .contains(expected),
            "{hover}"
        );
    }
}

#[test]
fn a_renamed_module_call_is_marked_and_cured_on_its_own_line() {
    let root = "\nmodule \"old\" {\n  source = \"./mod\"\n}\n";
    let mut editor = Editor::new(Sandbox::committed(&[
        ("main.tf", root),
        (
            "mod/main.tf",
            "resource \"aws_s3_bucket\" \"exports\" {\n}\n",
        ),
    ]));
    let found = editor.open("main.tf", &root.replace("old", "new"));
    assert_eq!(
        headline(&found[0]),
        (1, "deletes module.old.aws_s3_bucket.exports: data lost")
    );
    let title = actions(&mut editor, "main.tf", &found[0])[0]["title"].take();
    assert!(title.as_str().unwrap().contains("moved"), "{title}");
}

#[test]
fn an_approved_edit_stays_quiet_when_another_stack_gets_the_same() {
    let mut editor = billing();
    let text = SETTINGS.replace("east", "west");
    let found = editor.open("Pulumi.prod.yaml", &text);
    let command = actions(&mut editor, "Pulumi.prod.yaml", &found[0])[0]["command"].take();
    assert_eq!(command["title"], "Approve this edit in prod, once");
    editor.request("workspace/executeCommand", command);
    editor.await_codes("Pulumi.prod.yaml", &[]);
    assert_eq!(
        codes(&editor.open("Pulumi.dev.yaml", &text)),
        ["replacing-edit"]
    );
    assert_eq!(editor.diagnostics("Pulumi.prod.yaml"), Vec::<Value>::new());
}
