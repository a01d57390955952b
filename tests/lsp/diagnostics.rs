//! Diagnostics, as buffers and the disk change.

use serde_json::json;

use crate::client::{Editor, codes, covered};
use crate::instance;
use crate::support::Sandbox;

const VPC: &str = "import * as native from \"@pulumi/aws-native\";\nimport { range } from \"./range\";\nnew native.ec2.Vpc(\"main\", { cidrBlock: range });\n";
const RANGE: &str = "export const range = \"10.0.0.0/16\";\n";

#[test]
fn an_unsaved_buffer_is_checked_as_it_changes() {
    let mut editor = Editor::new(Sandbox::with(&[("my app/index.ts", "")]));
    let text = instance("\"amii\"");
    let found = editor.open("my app/index.ts", &text);
    assert_eq!(
        (codes(&found), covered(&text, &found[0]["range"])),
        (vec!["unknown-property"], "\"amii\"")
    );
    assert_eq!(
        covered(
            &text,
            &found[0]["relatedInformation"][0]["location"]["range"]
        ),
        "aws.ec2.Instance"
    );
    let change =
        json!({"contentChanges": [{"range": found[0]["range"], "text": "\"ami\", \"arn\""}]});
    assert_eq!(
        codes(&editor.tell("didChange", "my app/index.ts", change)),
        ["computed-ignore"]
    );
    assert!(
        editor
            .change("my app/index.ts", &instance("\"\""))
            .is_empty()
    );
    editor.change("my app/index.ts", &text);
    assert!(
        editor
            .tell("didClose", "my app/index.ts", json!({}))
            .is_empty()
    );
}

#[test]
fn positions_are_in_utf8_when_the_client_prefers_it() {
    let mut editor = Editor::with(
        Sandbox::with(&[]),
        json!({"general": {"positionEncodings": ["utf-8", "utf-16"]}}),
        &[""],
    );
    let text = instance("\"amii\"");
    let range = editor.open("new.ts", &text)[0]["range"].clone();
    assert_eq!(editor.capabilities["positionEncoding"], "utf-8");
    assert_eq!(
        range["start"],
        json!({"line": 1, "character": text.lines().nth(1).unwrap().find("\"amii\"")})
    );
    assert!(
        editor
            .tell(
                "didChange",
                "new.ts",
                json!({"contentChanges": [{"range": range, "text": "'ami'"}]})
            )
            .is_empty()
    );
}

#[test]
fn an_edit_to_a_constant_shows_where_it_is_used_until_it_is_committed() {
    let mut editor = Editor::new(Sandbox::committed(&[
        ("index.ts", VPC),
        ("range.ts", RANGE),
    ]));
    let edit = RANGE.replace("10.0", "10.1");
    editor.open("range.ts", RANGE);
    for (text, wanted) in [
        (&*edit, &["replacing-edit"][..]),
        (RANGE, &[]),
        (&edit, &["replacing-edit"]),
    ] {
        editor.change("range.ts", text);
        assert_eq!(codes(&editor.diagnostics("index.ts")), wanted);
    }
    editor.sandbox.write("range.ts", &edit);
    editor.tell("didSave", "range.ts", json!({}));
    assert_eq!(codes(&editor.diagnostics("index.ts")), ["replacing-edit"]);
    editor.sandbox.commit();
    editor.await_codes("index.ts", &[]);
}

#[test]
fn changes_on_disk_are_picked_up_without_a_watcher() {
    let text = format!(
        "import {{ more }} from \"./more\";\n{}",
        instance("\"userData\", ...more")
    );
    let mut editor = Editor::new(Sandbox::with(&[
        ("index.ts", &text),
        ("more.ts", "export const more = [];"),
    ]));
    assert_eq!(codes(&editor.open("index.ts", &text)), ["unset-ignore"]);
    editor.sandbox.write("pulint.toml", "rulez = 1");
    editor.await_codes("index.ts", &["none"]);
    assert!(
        editor.diagnostics("index.ts")[0]["message"]
            .as_str()
            .unwrap()
            .contains("did you mean `rules`")
    );
    editor
        .sandbox
        .write("pulint.toml", "rules.unset-ignore = \"off\"");
    editor.await_codes("index.ts", &[]);
    editor
        .sandbox
        .write("more.ts", "export const more = [\"amii\"];");
    editor.await_codes("more.ts", &["unknown-property"]);
    let lock =
        r#"{"lockfileVersion": 3, "packages": {"node_modules/@pulumi/aws": {"version": "6.1.0"}}}"#;
    editor.sandbox.write_all(&[
        ("package-lock.json", lock),
        ("package.json", r#"{"dependencies": {"@pulumi/aws": "6"}}"#),
    ]);
    while !editor.diagnostics("more.ts")[0]["message"]
        .as_str()
        .unwrap()
        .contains("the project uses 6.1.0")
    {
        editor.settle();
    }
}

#[test]
fn an_sdk_that_is_installed_later_is_used() {
    let text = "import * as acme from \"@pulumi/acme\";\nnew acme.Widget(\"w\", {}, { ignoreChanges: [\"sise\"] });";
    let mut editor = Editor::new(Sandbox::with(&[("package.json", "{}")]));
    assert_eq!(editor.open("index.ts", text)[0]["severity"], 4);
    editor.sandbox.write_all(&[
        ("staged/@pulumi/acme/package.json", r#"{"name": "@pulumi/acme", "version": "1.0.0", "pulumi": {"resource": true, "name": "acme"}}"#),
        ("staged/@pulumi/acme/widget.js", "class Widget extends pulumi.CustomResource {\n    constructor(name, args, opts) {\n        super(Widget.__pulumiType, name, resourceInputs, opts);\n    }\n}\nWidget.__pulumiType = 'acme:index/widget:Widget';"),
        ("staged/@pulumi/acme/widget.d.ts", "export declare class Widget extends pulumi.CustomResource {\n    constructor(name: string, args: WidgetArgs, opts?: pulumi.CustomResourceOptions);\n}\nexport interface WidgetArgs {\n    size?: pulumi.Input<number>;\n}\n"),
    ]);
    std::fs::rename(
        editor.sandbox.path("staged"),
        editor.sandbox.path("node_modules"),
    )
    .unwrap();
    editor.await_codes("index.ts", &["unknown-property"]);
}

#[test]
fn a_watcher_tells_of_a_new_user_of_a_constant() {
    let watches = json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}});
    let paths = "export const paths = [\"amii\"];";
    let mut editor = Editor::with(Sandbox::with(&[("paths.ts", paths)]), watches, &[""]);
    editor.until(|message| message["method"] == "client/registerCapability");
    assert!(editor.open("paths.ts", paths).is_empty());
    editor.sandbox.write(
        "index.ts",
        format!(
            "import {{ paths }} from \"./paths\";\n{}",
            instance("...paths")
        ),
    );
    editor.notify(
        "workspace/didChangeWatchedFiles",
        json!({"changes": [{"uri": editor.uri("index.ts"), "type": 1}]}),
    );
    editor.await_codes("paths.ts", &["unknown-property"]);
}

#[test]
fn each_root_has_its_own_configuration_and_roots_can_be_added() {
    let user = format!(
        "import {{ paths }} from \"./paths\";\n{}",
        instance("...paths")
    );
    let sandbox = Sandbox::with(&[
        ("a/pulint.toml", "rules.unset-ignore = \"error\""),
        ("b/x.ts", ""),
        ("c/paths.ts", ""),
        ("c/index.ts", &user),
    ]);
    let mut editor = Editor::with(sandbox, json!({}), &["a", "b"]);
    assert_eq!(
        ["a/x.ts", "b/x.ts"]
            .map(|file| editor.open(file, &instance("\"userData\""))[0]["severity"].clone()),
        [1, 3]
    );
    assert!(
        editor
            .open("c/paths.ts", "export const paths = [\"amii\"];")
            .is_empty()
    );
    editor.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({"event": {"added": [{"uri": editor.uri("c")}], "removed": []}}),
    );
    editor.await_codes("c/paths.ts", &["unknown-property"]);
}

#[test]
fn half_typed_code_keeps_its_findings_and_is_unreadable_only_once_saved() {
    let text = "name: a\nresources:\n  a:\n    type: aws:s3:Bucket\n    options:\n      ignoreChanges: [tagz]\n";
    let mut editor = Editor::new(Sandbox::with(&[("Pulumi.yaml", text)]));
    editor.open("Pulumi.yaml", text);
    let broken = text.replace("name: a\n", "name: a\nvariables: [\"\n");
    let found = editor.change("Pulumi.yaml", &broken);
    assert_eq!(
        (codes(&found), covered(&broken, &found[0]["range"])),
        (vec!["unknown-property", "unchecked"], "tagz")
    );
    editor.sandbox.write("Pulumi.yaml", &broken);
    assert_eq!(
        codes(&editor.tell("didSave", "Pulumi.yaml", json!({}))),
        ["unreadable-file"]
    );
}

#[test]
fn an_option_in_a_language_that_is_not_read_does_not_look_clean() {
    let mut editor = Editor::new(Sandbox::with(&[("Main.fs", "")]));
    assert!(editor.open("Main.fs", "").is_empty());
    let typed = editor.change(
        "Main.fs",
        "let keep = Pulumi.CustomResourceOptions(IgnoreChanges = paths)\n",
    );
    assert_eq!(codes(&typed), ["unchecked"]);
}

#[test]
fn an_unsaved_manifest_chooses_the_schema() {
    let pin = |version| format!(r#"{{"dependencies": {{"@pulumi/aws": "{version}"}}}}"#);
    // aws 7 dropped this input.
    let text = instance("\"cpuCoreCount\"");
    let files = [("package.json", &*pin("6.83.4")), ("index.ts", &text)];
    let mut editor = Editor::new(Sandbox::committed(&files));
    assert_eq!(codes(&editor.open("index.ts", &text)), ["unset-ignore"]);
    editor.open("package.json", &pin("7.51.1"));
    editor.await_codes("index.ts", &["unknown-property"]);
    editor.tell("didClose", "package.json", json!({}));
    editor.await_codes("index.ts", &["unset-ignore"]);
}

#[test]
fn typing_in_a_program_that_is_not_read_gives_a_hint() {
    for (runtime, file) in [
        ("scala", "Main.scala"),
        ("scala", "build.sbt"),
        ("rust", "main.rs"),
    ] {
        let project = format!("name: demo\nruntime: {runtime}\n");
        let mut editor = Editor::new(Sandbox::committed(&[
            ("Pulumi.yaml", &project),
            (file, "a\n"),
        ]));
        assert!(editor.open(file, "a\n").is_empty());
        assert_eq!(codes(&editor.change(file, "b\n")), ["unchecked"]);
        assert!(editor.change(file, "a\n").is_empty());
    }
}

#[test]
fn a_deletion_shows_where_its_text_was_taken_out() {
    let (head, tail) = (
        "import * as aws from \"@pulumi/aws\";\n",
        "new aws.sqs.Queue(\"kept\", {});\n",
    );
    let text =
        format!("{head}// for the auditors\n\n\nnew aws.s3.Bucket(\"records\", {{}});\n{tail}");
    let mut editor = Editor::new(Sandbox::committed(&[("index.ts", &text)]));
    editor.open("index.ts", &text);
    let found = editor.change("index.ts", &format!("{head}{tail}"));
    assert_eq!(codes(&found), ["deleted-resource"]);
    assert_eq!(found[0]["range"]["start"]["line"], 1);
}
