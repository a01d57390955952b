//! Completion, hover and code actions.

use serde_json::Value;

use crate::client::{Editor, edited};
use crate::instance;
use crate::support::Sandbox;

const INPUTS: &str = r#"{ userData: data, ami: "😀", tags: { Name: "a", "k8s.io/role": "b" }, ebsBlockDevices: [{ iops: 1 }] }"#;

fn editor() -> Editor {
    Editor::new(Sandbox::with(&[]))
}

fn labels(list: &Value) -> Vec<&str> {
    list["items"]
        .as_array()
        .unwrap()
        .iter()
        .map(|item| item["label"].as_str().unwrap())
        .collect()
}

fn accepted(editor: &mut Editor, file: &str, marked: &str, label: &str) -> String {
    let list = editor.ask("completion", file, marked);
    let at = labels(&list).iter().position(|other| *other == label);
    edited(
        &marked.replace('|', ""),
        &list["items"][at.unwrap_or_else(|| panic!("{marked}: {:?}", labels(&list)))]["textEdit"],
    )
}

fn program(paths: &str) -> String {
    format!("// a\r\nnew aws.ec2.Instance(\"a\", {INPUTS}, {{ ignoreChanges: [{paths}] }});")
}

#[test]
fn what_the_resource_sets_comes_first_and_outputs_not_at_all() {
    let list = editor().ask("completion", "a.ts", &program("\"|\""));
    assert_eq!(
        labels(&list)[..4],
        ["ami", "ebsBlockDevices", "tags", "userData"]
    );
    assert!(labels(&list).contains(&"keyName") && !labels(&list).contains(&"arn"));
}

#[test]
fn each_step_is_completed_and_quoted() {
    let mut editor = editor();
    for (typed, label, result) in [
        ("\"inst|anceTipe\"", "instanceType", "\"instanceType\""),
        (
            "\"ami\", 'rootBlockDevice.vol|'",
            "volumeSize",
            "\"ami\", 'rootBlockDevice.volumeSize'",
        ),
        ("\"tags.|\"", "Name", "\"tags.Name\""),
        (
            "\"tags.|\"",
            "[\"k8s.io/role\"]",
            r#""tags[\"k8s.io/role\"]""#,
        ),
        (
            "'tags[\"k|\"]'",
            "[\"k8s.io/role\"]",
            "'tags[\"k8s.io/role\"]'",
        ),
        ("\"ebsBlockDevices.|\"", "[*]", "\"ebsBlockDevices[*]\""),
        (
            "\"ebsBlockDevices[|].iops\"",
            "[0]",
            "\"ebsBlockDevices[0].iops\"",
        ),
        (
            "`ebsBlockDevices[*].|`",
            "iops",
            "`ebsBlockDevices[*].iops`",
        ),
    ] {
        assert_eq!(
            accepted(&mut editor, "a.ts", &program(typed), label),
            program(result)
        );
    }
}

#[test]
fn yaml_entries_are_quoted_when_they_must_be() {
    let program = |list: &str| {
        format!(
            "resources:\n  a:\n    type: aws:ec2:Instance\n    options:\n      replaceOnChanges:{list}\n"
        )
    };
    let mut editor = editor();
    for (typed, label, result) in [
        ("\n        - |", "ami", "\n        - ami"),
        (
            "\n        - ebsBlockDevices[0].io|",
            "iops",
            "\n        - 'ebsBlockDevices[0].iops'",
        ),
        (
            " [ami, ebsBlockDevices.|]",
            "[*]",
            " [ami, 'ebsBlockDevices[*]']",
        ),
        (" [|]", "*", " ['*']"),
        (" [\"a|", "ami", " [\"ami"),
    ] {
        assert_eq!(
            accepted(&mut editor, "Pulumi.yaml", &program(typed), label),
            program(result)
        );
    }
}

#[test]
fn completion_works_wherever_the_typing_has_stopped() {
    let head = "import * as cloud from \"@pulumi/aws\";\nexport function make(name: string) {\n  if (name) {\n";
    let call = "    new cloud.ec2.Instance(name, { ami: \"a\" }, {";
    let tail = "  }\n}\nconst later = \"x\";\n";
    let mut editor = editor();
    for text in [
        format!("{head}{call} ignoreChanges: [\"|"),
        format!("{head}{call} ignoreChanges: [\"|\n{tail}"),
        format!("{head}{call} ignoreChanges: [\"a|] }});\n{tail}"),
        format!("{head}{call}\n ignoreChanges: [\"a|\n protect: true }});\n{tail}"),
        format!("{head}{call}\n ignoreChanges: [\n\"a|\n\"tags\",\n] }});\n{tail}"),
        format!("{head}{call} ignoreChanges: [\"a|, \"tags\"] }});\n{tail}"),
        format!("const broken = ;\n{head}{call} ignoreChanges: [\"|\"] }});\n{tail}let ("),
        format!("const paths = [\"|\n{head}{call} ignoreChanges: paths }});\n{tail}"),
    ] {
        assert_eq!(
            labels(&editor.ask("completion", "a.ts", &text)).first(),
            Some(&"ami"),
            "{text}"
        );
    }
    let yaml = "variables:\n  x: [\nresources:\n  a:\n    options:\n      ignoreChanges: [|\n    type: aws:ec2:Instance\n";
    for text in [
        yaml.replace("x: [", "x: 1"),
        yaml.into(),
        yaml.replace("x: [", "x: 'a"),
    ] {
        assert!(
            labels(&editor.ask("completion", "Pulumi.yaml", &text)).contains(&"ami"),
            "{text}"
        );
    }
}

#[test]
fn other_strings_get_nothing() {
    for text in [
        instance("").replace("\"a\"", "\"|\""),
        instance("").replace("// é", "// \"|"),
        "|".into(),
    ] {
        assert!(
            labels(&editor().ask("completion", "a.ts", &text)).is_empty(),
            "{text}"
        );
    }
}

#[test]
fn hover_gives_kind_role_effect_and_schema() {
    let vpc = "import * as n from \"@pulumi/aws-native\";\r\nnew n.ec2.Vpc(\"😀\", { cidrBlock: a, tags: [{ key: k }] }";
    let mut editor = editor();
    for (marked, wanted) in [
        (
            format!("{});", vpc.replace("cidrB", "cidr|B")),
            &[
                "scalar, input",
                "Editing it replaces the resource",
                "aws-native 1.",
            ][..],
        ),
        (
            format!("{});", vpc.replace("key:", "k|ey:")),
            &["tags[*].key", "in place"],
        ),
        (
            format!("{vpc}, {{ ignoreChanges: [\"ta|gs\"] }});"),
            &["list of object, input"],
        ),
        (instance("\"a|rn\""), &["output of", "version is not known"]),
    ] {
        let text = editor.ask("hover", "a.ts", &marked)["contents"]["value"].to_string();
        assert!(wanted.iter().all(|part| text.contains(part)), "{text}");
    }
    assert_eq!(editor.ask("hover", "a.ts", &instance("|")), Value::Null);
}

#[test]
fn a_finding_can_be_fixed_or_suppressed() {
    let mut editor = editor();
    let actions = editor.ask("codeAction", "a.ts", &instance("'am|ii'"));
    let uri = editor.uri("a.ts");
    let [fixed, suppressed] = [0, 1].map(|at| {
        edited(
            &instance("'amii'"),
            &actions[at]["edit"]["changes"][&uri][0],
        )
    });
    assert_eq!(fixed, instance("'ami'"));
    assert!(suppressed.contains("// é\r\n// pulint: ignore[unknown-property]\r\nnew"));
    assert!(editor.change("a.ts", &suppressed).is_empty());
}

#[test]
fn terraform_paths_are_completed_without_quotes() {
    let module = |paths: &str| {
        format!(
            "resource \"aws_instance\" \"a\" {{\n  tags = {{ \"a.b\" = 1, Name = 2 }}\n  lifecycle {{\n    ignore_changes = [{paths}\n  }}\n}}\n"
        )
    };
    let mut editor = editor();
    for (typed, label, result) in [
        ("|]", "tags", "tags]"),
        ("tags.Na|]", "[\"Name\"]", "tags[\"Name\"]]"),
        (
            "\n  ami,\n  tags.|\n]",
            "[\"a.b\"]",
            "\n  ami,\n  tags[\"a.b\"]\n]",
        ),
        (
            "ami, root_block_device[0].vol|",
            "volume_size",
            "ami, root_block_device[0].volume_size",
        ),
    ] {
        assert_eq!(
            accepted(&mut editor, "main.tf", &module(typed), label),
            module(result)
        );
    }
    assert!(
        labels(&editor.ask("completion", "main.tf", &module("ebs_block_device.|]"))).is_empty()
    );
}

#[test]
fn python_is_offered_only_spellings_that_work() {
    let program = |paths: &str| {
        format!(
            "import pulumi, pulumi_aws as aws\ndef make():\n    aws.eks.NodeGroup('a', scaling_config={{'max_size': 2}}, opts=pulumi.ResourceOptions(ignore_changes=[{paths}\n    return 1\n"
        )
    };
    let mut editor = editor();
    assert_eq!(
        labels(&editor.ask("completion", "a.py", &program("'|")))[0],
        "scalingConfig"
    );
    for typed in ["'scalingConfig.|']))", "'scaling_config.|']))"] {
        assert_eq!(
            accepted(&mut editor, "a.py", &program(typed), "maxSize"),
            program("'scalingConfig.maxSize']))")
        );
    }
}

#[test]
fn compiled_languages_get_completion_and_hover() {
    for (file, program) in [
        (
            "main.go",
            "package main\nimport (\n\"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/ec2\"\n\"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\n)\n\
             func web(ctx *pulumi.Context) { ec2.NewInstance(ctx, \"a\", &ec2.InstanceArgs{Ami: pulumi.String(\"x\")}, pulumi.IgnoreChanges([]string{\"PATH\"})) }\n",
        ),
        (
            "Program.cs",
            "new Pulumi.Aws.Ec2.Instance(\"a\", new() { Ami = \"x\" }, new() { IgnoreChanges = { \"PATH\" } });\n",
        ),
        (
            "App.java",
            "import com.pulumi.aws.ec2.*;\nclass App { void web() { new Instance(\"a\", InstanceArgs.builder().ami(\"x\").build(),\n\
             com.pulumi.resources.CustomResourceOptions.builder().ignoreChanges(\"PATH\").build()); } }\n",
        ),
    ] {
        let mut editor = editor();
        let completed = accepted(
            &mut editor,
            file,
            &program.replace("PATH", "inst|"),
            "instanceType",
        );
        assert_eq!(completed, program.replace("PATH", "instanceType"));
        let on_input = program
            .replace("PATH", "ami")
            .replacen("Ami", "A|mi", 1)
            .replacen(".ami(", ".a|mi(", 1);
        let hover = editor.ask("hover", file, &on_input).to_string();
        assert!(hover.contains("replaces"), "{file}: {hover}");
    }
}
