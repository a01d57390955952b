//! Files as repositories have them: rare syntax, anchors, broken manifests and templates.

use crate::support::{outline, unchecked};
use crate::{IMPORTS, NODE_PROJECT, assert_unchecked, edited, typescript, yaml};

const REPLACED: [&str; 1] = ["demo replace q"];

#[test]
fn rare_but_valid_typescript_is_planned() {
    for code in [
        "declare const sql: any; const rows = sql<{\n id: number }>`select 1`;",
        "const path = String.raw`C:\\users\\x`;",
        "interface Filter { id: string\n in: string[] }",
    ] {
        let sandbox = typescript(&format!(
            "new aws.sqs.Queue('q', {{ name: '«a→b»' }});\n{code}"
        ));
        assert_eq!(sandbox.steps(&[]), REPLACED, "{code}");
    }
}

#[test]
fn rare_but_valid_python_is_planned() {
    for code in [
        "# a comment\n".repeat(2000),
        "class Box[T = int]: pass".into(),
    ] {
        let program =
            format!("import pulumi_aws as aws\n{code}\naws.sqs.Queue('q', name='«a→b»')\n");
        let sandbox = edited(&[
            ("Pulumi.yaml", "name: demo\nruntime: python\n"),
            ("__main__.py", &program),
        ]);
        assert_eq!(sandbox.steps(&[]), REPLACED);
    }
}

#[test]
fn a_stack_file_is_read_through_anchors_and_merge_keys() {
    let program = format!(
        "{IMPORTS}new aws.sqs.Queue('q', {{ name: new pulumi.Config().requireObject<any>('queue').name }});"
    );
    for (settings, steps) in [
        ("demo:base: &n «a→b»\n  demo:queue: { name: *n }", 1),
        ("demo:base: &m { name: «a→b» }\n  demo:queue: { <<: *m }", 1),
        (
            "demo:base: &m { name: «a→b» }\n  demo:queue: { <<: *m, name: c }",
            0,
        ),
    ] {
        let sandbox = edited(&[
            NODE_PROJECT,
            ("index.ts", &program),
            ("Pulumi.dev.yaml", &format!("config:\n  {settings}\n")),
        ]);
        assert_eq!(
            sandbox.steps(&[]),
            vec!["demo/dev replace q"; steps],
            "{settings}"
        );
    }
}

#[test]
fn a_folded_scalar_is_its_text() {
    let queue = |name: &str| {
        yaml(&format!(
            "resources:\n  q:\n    type: aws:sqs:Queue\n    properties:\n      name: {name}"
        ))
        .steps(&[])
    };
    assert!(queue("«a b→>-\n        a\n        b»").is_empty());
    assert_eq!(queue("«a b→|-\n        a\n        b»"), REPLACED);
}

#[test]
fn a_broken_manifest_leaves_the_stack_incomplete() {
    let program = format!(
        "{IMPORTS}import {{ name }} from '@lib/names';\nnew aws.sqs.Queue('q', {{ name }});"
    );
    for manifest in ["tsconfig.json", "package.json"] {
        let names = ("lib/names.ts", "export const name = '«a→b»';");
        let sandbox = edited(&[
            NODE_PROJECT,
            ("index.ts", &program),
            names,
            (manifest, "{\"a\": "),
        ]);
        assert_unchecked(&sandbox.check(&[]), "imports and versions that it sets");
        assert_eq!(sandbox.steps(&[]), ["demo incomplete"]);
    }
}

#[test]
fn settings_that_redirect_an_import_are_edits() {
    let program =
        format!("{IMPORTS}import {{ name }} from 'lib';\nnew aws.sqs.Queue('q', {{ name }});");
    let files = [
        ("app/index.ts", &*program),
        ("lib/a.ts", "export const name = 'a';"),
        ("lib/b.ts", "export const name = 'b';"),
    ];
    let workspace = [
        ("app/Pulumi.yaml", NODE_PROJECT.1),
        ("package.json", r#"{"workspaces": ["app", "lib"]}"#),
        ("lib/package.json", r#"{"name": "lib", "main": "«a→b».ts"}"#),
    ];
    let named = [
        (
            "app/Pulumi.yaml",
            "name: demo\nruntime: { name: nodejs, options: { tsconfig: tsconfig.infra.json } }\n",
        ),
        (
            "app/tsconfig.infra.json",
            r#"{"compilerOptions": {"paths": {"lib": ["../lib/«a→b»"]}}}"#,
        ),
    ];
    for settings in [&workspace[..], &named] {
        assert_eq!(
            edited(&[&files, settings].concat()).findings(&[]),
            ["app/index.ts:3 warning replacing-edit"]
        );
    }
}

#[test]
fn a_template_is_unchecked_and_a_slip_is_an_error() {
    let block = |name: &str| {
        format!(
            "resource \"aws_sqs_queue\" \"q\" {{\n  name = {name}\n  lifecycle {{ ignore_changes = [name] }}\n}}\n"
        )
    };
    for name in [
        "\"${{ values.name }}\"",
        "{{ cookiecutter.name }}",
        "<%= name %>",
    ] {
        let report = edited(&[("new/main.tf", &block(name))]).check(&[]);
        assert!(
            outline(&report).is_empty() && unchecked(&report)[0].contains("template"),
            "{report}"
        );
    }
    assert_eq!(
        outline(&edited(&[("main.tf", &block("{{"))]).check(&[])).len(),
        1
    );
}
