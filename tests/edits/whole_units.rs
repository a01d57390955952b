//! Which units and stacks a plan has, and where their programs start.

use std::fs;

use pulint::{Base, Options};

use crate::support::{Sandbox, unchecked};
use crate::{IMPORTS, NODE_PROJECT, NONE, edited};

const SETTINGS: &str = "config: {}\n";
const QUEUE: &str = "resource \"aws_sqs_queue\" \"jobs\" {\n  name = \"«a→b»\"\n}\n";
const SAME_QUEUE: &str = "resource \"aws_sqs_queue\" \"jobs\" {\n  name = \"a\"\n}\n";

pub fn volume(name: &str, zone: &str) -> String {
    format!("{IMPORTS}new aws.ebs.Volume('{name}', {{ availabilityZone: {zone} }});\n")
}

/// The plan's steps, after making sure that `check`, which skips units, finds what planning them all finds.
#[track_caller]
pub fn planned(sandbox: &Sandbox) -> Vec<String> {
    let options = Options::new(&sandbox.root);
    let whole = pulint::findings_of_plan(&options).unwrap();
    let mut skipping = pulint::check(&options).unwrap();
    skipping.findings.retain(|found| {
        found.rule.parse::<pulint::Rule>().unwrap().is_about_edits()
            || found.rule == "unreadable-file"
    });
    assert_eq!(skipping.findings, whole.findings);
    assert_eq!(sandbox.run(&["plan"]).code, sandbox.run(&["check"]).code);
    sandbox.steps(&[])
}

#[test]
fn an_unchanged_project_is_counted_by_plan_and_passed_over_by_check() {
    let program = volume("v", "'a'") + "import { x } from './missing'; x();";
    let sandbox = Sandbox::committed(&[
        NODE_PROJECT,
        ("index.ts", &volume("v", "'a'")),
        ("Pulumi.dev.yaml", SETTINGS),
        ("Pulumi.prod.yaml", SETTINGS),
    ]);
    let plan = pulint::plan(&Options::new(&sandbox.root)).unwrap();
    let counts: Vec<_> = plan
        .stacks
        .iter()
        .map(|stack| (stack.stack.as_deref(), stack.same, stack.complete))
        .collect();
    assert_eq!(counts, [(Some("dev"), 1, true), (Some("prod"), 1, true)]);

    sandbox.write("index.ts", program);
    sandbox.commit();
    sandbox.write("README.md", "words");
    assert_eq!(
        sandbox
            .run(&["check", "--quiet", "--with-removed", "README.md"])
            .stdout,
        ""
    );
}

#[test]
fn a_project_starts_at_its_entry_point() {
    let layouts: [(&str, &[(&str, &str)]); 6] = [
        ("index.ts", &[]),
        (
            "src/app.ts",
            &[("package.json", r#"{"main": "src/app.ts"}"#)],
        ),
        (
            "index.ts",
            &[
                ("package.json", r#"{"main": "bin/index.js"}"#),
                ("bin/index.js", "stale"),
            ],
        ),
        (
            "code/app.ts",
            &[
                ("package.json", r#"{"main": "js/app.js"}"#),
                (
                    "tsconfig.json",
                    r#"{"compilerOptions": {"outDir": "js", "rootDir": "code"}} // built"#,
                ),
            ],
        ),
        (
            "bin/app.ts",
            &[(
                "Pulumi.yaml",
                "name: demo\nruntime: nodejs\nmain: bin/app.ts\n",
            )],
        ),
        (
            "app/index.ts",
            &[("Pulumi.yaml", "name: demo\nruntime: nodejs\nmain: app/\n")],
        ),
    ];
    for (entry, others) in layouts {
        let (deployed, side) = (volume("deployed", "'«a→b»'"), volume("side", "'«a→b»'"));
        let sandbox = edited(
            &[
                &[NODE_PROJECT, (entry, &deployed), ("scripts/side.ts", &side)],
                others,
            ]
            .concat(),
        );
        assert_eq!(
            planned(&sandbox),
            ["demo replace deployed"],
            "{entry} {others:?}"
        );
    }
}

#[test]
fn a_program_and_its_settings_may_lie_outside_the_project() {
    let project = "name: demo\nruntime: nodejs\nmain: ../app\nstackConfigDir: ../settings\n";
    for (code, setting) in [
        ("'«a→b»'", "a"),
        ("new pulumi.Config().require('zone')", "«a→b»"),
    ] {
        let sandbox = edited(&[
            ("deploy/Pulumi.yaml", project),
            ("app/index.ts", &volume("v", code)),
            (
                "settings/Pulumi.dev.yaml",
                &format!("config: {{ zone: {setting} }}\n"),
            ),
        ]);
        assert_eq!(planned(&sandbox), ["demo/dev replace v"]);
        assert_eq!(sandbox.steps(&["deploy"]), ["demo/dev replace v"]);
    }
}

#[test]
fn a_side_script_is_quiet_and_a_folder_with_no_entry_point_is_still_planned() {
    let side = volume("side", "'«a→b»'");
    let sandbox = edited(&[
        NODE_PROJECT,
        ("index.ts", &volume("v", "'a'")),
        ("side.ts", &side),
    ]);
    assert_eq!(planned(&sandbox), NONE);
    assert_eq!(sandbox.run(&["check", "--quiet", "side.ts"]).stdout, "");
    assert_eq!(
        planned(&edited(&[NODE_PROJECT, ("side.ts", &side)])),
        ["demo replace side"]
    );
    assert_eq!(planned(&edited(&[("side.ts", &side)])), [". replace side"]);
}

#[test]
fn a_library_has_no_steps_for_what_a_project_deploys() {
    let sandbox = edited(&[
        ("app/Pulumi.yaml", NODE_PROJECT.1),
        ("app/index.ts", "import '../lib/volumes';"),
        ("lib/volumes.ts", &volume("v", "'«a→b»'")),
    ]);
    assert_eq!(planned(&sandbox), ["demo replace v"]);
}

#[test]
fn what_is_gone_is_deleted_and_what_is_new_is_created() {
    let sandbox = Sandbox::committed(&[
        ("a/Pulumi.yaml", NODE_PROJECT.1),
        ("a/Pulumi.dev.yaml", SETTINGS),
        ("a/index.ts", &volume("v", "'a'")),
        ("root/main.tf", SAME_QUEUE),
    ]);
    sandbox.git(&["rm", "-rq", "a", "root"]);
    assert_eq!(
        planned(&sandbox),
        ["demo/dev delete v", "root delete aws_sqs_queue.jobs"]
    );
    let report = sandbox.check(&["--with-removed"]);
    assert_eq!(
        crate::support::outline(&report),
        [
            "a/index.ts:2 warning deleted-resource",
            "root/main.tf:1 warning deleted-resource"
        ]
    );
    assert_eq!(report["findings"][0]["in_base"], true);
    assert_eq!(
        (
            &report["summary"]["stacks"],
            &report["summary"]["resources"]
        ),
        (&2.into(), &2.into())
    );
    sandbox.commit();
    sandbox.git(&["checkout", "HEAD~1", "--", "."]);
    assert_eq!(
        planned(&sandbox),
        ["demo/dev create v", "root create aws_sqs_queue.jobs"]
    );
}

#[test]
fn a_unit_that_changes_its_folder_keeps_its_resources() {
    let backend = |key: &str| {
        format!("terraform {{\n  backend \"s3\" {{\n    key = \"{key}\"\n  }}\n}}\n{SAME_QUEUE}")
    };
    let sandbox = Sandbox::committed(&[
        ("a/Pulumi.yaml", NODE_PROJECT.1),
        ("a/index.ts", &volume("v", "'a'")),
        ("one/main.tf", &backend("one")),
    ]);
    sandbox.git(&["mv", "a", "b"]);
    sandbox.git(&["mv", "one", "two"]);
    assert_eq!(planned(&sandbox), NONE);
    sandbox.write("two/main.tf", backend("two"));
    assert_eq!(
        planned(&sandbox),
        [
            "one delete aws_sqs_queue.jobs",
            "two create aws_sqs_queue.jobs"
        ]
    );
}

#[test]
fn a_new_stack_is_created_and_a_removed_one_is_not_known_to_be_destroyed() {
    let sandbox = Sandbox::committed(&[
        NODE_PROJECT,
        ("index.ts", &volume("v", "'a'")),
        ("Pulumi.dev.yaml", SETTINGS),
        ("Pulumi.old.yaml", SETTINGS),
    ]);
    sandbox.git(&["mv", "Pulumi.old.yaml", "Pulumi.new.yaml"]);
    assert_eq!(
        planned(&sandbox),
        [
            "demo/new create v",
            "demo/old unknown v",
            "demo/old incomplete"
        ]
    );
    assert_eq!(unchecked(&sandbox.check(&[])).len(), 1);
}

#[test]
fn a_file_that_does_not_parse_makes_only_its_own_stacks_incomplete() {
    for broken in ["a/index.ts", "a/Pulumi.yaml", "a/Pulumi.dev.yaml"] {
        let sandbox = edited(&[
            ("a/Pulumi.yaml", NODE_PROJECT.1),
            ("a/Pulumi.dev.yaml", SETTINGS),
            ("a/index.ts", &volume("v", "'a'")),
            ("root/main.tf", QUEUE),
        ]);
        sandbox.write(broken, "new: [ {{{ (");
        let mut steps = planned(&sandbox);
        steps.retain(|step| step != "demo/dev unknown v");
        assert_eq!(
            steps,
            ["demo/dev incomplete", "root replace aws_sqs_queue.jobs"],
            "{broken}"
        );
    }
}

#[test]
fn a_program_that_is_not_read_is_incomplete_and_has_no_deletions() {
    let sandbox = Sandbox::committed(&[NODE_PROJECT, ("index.ts", &volume("v", "'a'"))]);
    sandbox.replace("Pulumi.yaml", "nodejs", "rust");
    fs::remove_file(sandbox.path("index.ts")).unwrap();
    assert_eq!(planned(&sandbox), ["demo unknown v", "demo incomplete"]);
    sandbox.commit();
    assert_eq!(planned(&sandbox), ["demo incomplete"]);
    assert_eq!(unchecked(&sandbox.check(&[])), NONE);
}

#[test]
fn an_edit_to_a_module_does_not_look_clean_in_its_callers() {
    let call = |source: &str| format!("module \"m\" {{\n  source = \"{source}\"\n}}\n");
    let sandbox = edited(&[
        ("root/main.tf", &call("../outer")),
        ("outer/main.tf", &call("../inner")),
        ("inner/main.tf", QUEUE),
    ]);
    let replaced = ["root replace module.m.module.m.aws_sqs_queue.jobs"];
    assert_eq!(planned(&sandbox), replaced);
    assert_eq!(sandbox.steps(&["root"]), replaced);
    sandbox.write("inner/main.tf", format!("# a comment\n{SAME_QUEUE}"));
    assert_eq!(planned(&sandbox), NONE);
}

#[test]
fn a_setting_or_a_version_that_cannot_be_followed_leaves_the_stack_incomplete() {
    let program = volume("v", "'a'") + "import { Site } from 'sites'; new Site('s', {});";
    let manifest = |sites: &str, other: &str| {
        format!("{{\"dependencies\": {{\n\"sites\": \"{sites}\",\n\"other\": \"{other}\"\n}}}}")
    };
    let with = |project: &str, manifest: &str| {
        planned(&edited(&[
            ("Pulumi.yaml", project),
            ("index.ts", &program),
            ("package.json", manifest),
        ]))
    };
    assert_eq!(
        with(NODE_PROJECT.1, &manifest("«1→2».0.0", "1.0.0")),
        ["demo incomplete"]
    );
    assert_eq!(with(NODE_PROJECT.1, &manifest("1.0.0", "«1→2».0.0")), NONE);
    assert_eq!(
        with("name: «old→demo»\nruntime: nodejs\n", &manifest("1", "1")),
        ["demo incomplete"]
    );
}

#[test]
fn a_lock_file_alone_can_change_the_version_of_a_component() {
    let program = "import pulumi_awsx as awsx\nawsx.ec2.Vpc('net')\n";
    let with = |awsx: &str, other: &str| {
        let lock = format!(
            "[[package]]\nname = \"pulumi-awsx\"\nversion = \"{awsx}\"\n\n[[package]]\nname = \"ruff\"\nversion = \"{other}\"\n"
        );
        let project = ("app/Pulumi.yaml", "name: demo\nruntime: python\n");
        let sandbox = edited(&[project, ("app/__main__.py", program), ("uv.lock", &lock)]);
        (planned(&sandbox), unchecked(&sandbox.check(&[])).len())
    };
    assert_eq!(
        with("«2→3».0.0", "1.0"),
        (vec!["demo incomplete".to_owned()], 1)
    );
    assert_eq!(with("3.0.0", "1.«0→1»"), (vec![], 0));
}

#[test]
fn with_no_base_nothing_looks_clean_and_a_bad_one_is_refused() {
    let files = [NODE_PROJECT, ("index.ts", &volume("v", "'a'"))];
    let sandbox = Sandbox::with(&files);
    assert_eq!(sandbox.steps(&[]), ["demo unknown v", "demo incomplete"]);
    let shown = sandbox.run(&["plan"]).stdout;
    assert!(
        shown.contains("no base (not a git repository)") && !shown.contains("no change"),
        "{shown}"
    );

    let sandbox = Sandbox::committed(&files);
    let mut options = Options::new(&sandbox.root);
    options.base = Base::None;
    assert!(!pulint::plan(&options).unwrap().stacks[0].complete);
    sandbox
        .run(&["plan", "--base", "nowhere"])
        .assert_refused("nowhere");
    sandbox
        .run(&["plan", "--stack", "nowhere"])
        .assert_refused("nowhere");
    sandbox
        .run(&["plan", "--state", "index.ts"])
        .assert_refused("index.ts");
}

#[test]
fn only_a_comment_of_the_base_suppresses_a_deletion() {
    let comment = "// pulint: ignore[deleted-resource] scratch space\n";
    let declaration = "new aws.ebs.Volume('v', { availabilityZone: 'a' });\n";
    let before = edited(&[
        NODE_PROJECT,
        ("index.ts", &format!("{IMPORTS}«{comment}{declaration}→»")),
    ]);
    assert_eq!(
        before.check(&[])["suppressed"][0]["reason"],
        "scratch space"
    );
    let other = "new aws.sqs.Queue('q', {}); console.log('which takes its place');\n";
    let after = edited(&[
        NODE_PROJECT,
        (
            "index.ts",
            &format!(
                "{IMPORTS}«// {}\n{declaration}→{comment}{other}»",
                "x".repeat(comment.len() - 4)
            ),
        ),
    ]);
    assert_eq!(after.findings(&[]), ["index.ts:3 warning deleted-resource"]);
}

#[test]
fn an_id_changes_with_a_value_and_not_with_a_line_or_a_secret() {
    let id = |start: &str, zone: &str| {
        let sandbox = edited(&[
            NODE_PROJECT,
            ("index.ts", &format!("{start}{}", volume("v", zone))),
        ]);
        pulint::plan(&Options::new(&sandbox.root)).unwrap().stacks[0].steps[0]
            .id
            .clone()
    };
    assert_eq!(id("", "'«a→b»'"), id("\n\n", "'«a→b»'"));
    assert_ne!(id("", "'«a→b»'"), id("", "'«a→c»'"));
    assert_eq!(
        id("", "pulumi.secret('«a→b»')"),
        id("", "pulumi.secret('«a→c»')")
    );
}

#[test]
fn variables_that_are_not_loaded_do_not_look_clean() {
    let root =
        "variable \"name\" {}\nresource \"aws_sqs_queue\" \"jobs\" {\n  name = var.name\n}\n";
    let sandbox = edited(&[
        ("app/main.tf", root),
        ("other/main.tf", SAME_QUEUE),
        ("settings/prod.tfvars", "name = \"«a→b»\"\n"),
        ("live/terragrunt.hcl", "inputs = {\n  name = \"«a→b»\"\n}\n"),
    ]);
    let replaced = "app/../settings/prod.tfvars replace aws_sqs_queue.jobs";
    assert_eq!(planned(&sandbox), [replaced, "live incomplete"]);
    assert_eq!(sandbox.steps(&["app"]), [replaced]);
    assert_eq!(sandbox.steps(&["other"]), NONE);
    assert_eq!(unchecked(&sandbox.check(&[])).len(), 1);
}

#[test]
fn a_removed_file_that_only_calls_a_library_takes_its_resources_along() {
    let library =
        format!("{IMPORTS}export function make(name) {{ new aws.ebs.Volume(name, {{}}); }}");
    let call = |name: &str| format!("import {{ make }} from './make'; make('{name}');");
    let sandbox = Sandbox::committed(&[
        ("make.ts", &library),
        ("a.ts", &call("a")),
        ("b.ts", &call("b")),
    ]);
    sandbox.git(&["rm", "-q", "b.ts"]);
    assert_eq!(planned(&sandbox), [". delete b"]);
}

#[test]
fn a_submodule_at_another_commit_does_not_look_clean() {
    let sandbox = Sandbox::with(&[
        NODE_PROJECT,
        ("index.ts", &volume("v", "require('./shared/zones').zone")),
        ("shared/zones.ts", "export const zone = 'east';"),
    ]);
    let commit_inner = || {
        sandbox.git(&["-C", "shared", "add", "-A"]);
        sandbox.git(&["-C", "shared", "commit", "-qm", "change"]);
    };
    sandbox.git(&["init", "-q", "shared"]);
    commit_inner();
    sandbox.git(&["init", "-q"]);
    sandbox.commit();
    assert_eq!(planned(&sandbox), NONE);
    sandbox.replace("shared/zones.ts", "east", "west");
    commit_inner();
    assert_eq!(planned(&sandbox), ["demo incomplete"]);
    assert_eq!(unchecked(&sandbox.check(&[])).len(), 1);
}

#[test]
fn a_stack_that_only_the_base_has_can_be_asked_for() {
    let sandbox = Sandbox::committed(&[
        NODE_PROJECT,
        ("Pulumi.dev.yaml", SETTINGS),
        ("index.ts", &volume("v", "'a'")),
    ]);
    sandbox.git(&["rm", "-q", "Pulumi.yaml", "Pulumi.dev.yaml"]);
    assert!(
        sandbox
            .steps(&["--stack", "dev"])
            .contains(&"demo/dev incomplete".to_owned())
    );
    sandbox.git(&["rm", "-q", "index.ts"]);
    assert_eq!(sandbox.steps(&["--stack", "dev"]), ["demo/dev delete v"]);
}

#[test]
fn an_unstable_input_is_found_with_no_base_and_fails_the_plan_too() {
    let sandbox = Sandbox::committed(&[
        NODE_PROJECT,
        ("index.ts", &volume("v", "require('./stamp').stamp")),
        ("stamp.ts", "export const stamp = `zone-${Date.now()}`;"),
    ]);
    for args in [&["--no-base"][..], &[], &["index.ts"]] {
        assert_eq!(
            sandbox.findings(args),
            ["index.ts:2 warning unstable-input"]
        );
    }
    assert_eq!(sandbox.run(&["plan"]).code, 1);
}

#[test]
fn a_deletion_whose_code_stays_names_the_edit_that_causes_it() {
    let program = format!(
        "{IMPORTS}import {{ names }} from './names';\nconst delay = «1→2»;\n«new aws.s3.Bucket('gone', {{}});→»\n\
         for (const name of names) new aws.sqs.Queue(name, {{ delaySeconds: delay }});\n"
    );
    let names = "export const names = [\n  'kept',\n«  'exports',\n→»];\n";
    let sandbox = edited(&[NODE_PROJECT, ("index.ts", &program), ("names.ts", names)]);
    let plan = pulint::plan(&Options::new(&sandbox.root)).unwrap();
    let causes = |name: &str| -> Vec<String> {
        let step = plan.stacks[0]
            .steps
            .iter()
            .find(|step| step.name == name)
            .unwrap();
        step.causes
            .iter()
            .map(|cause| format!("{} {}:{}", cause.kind, cause.file, cause.line))
            .collect()
    };
    assert_eq!(
        causes("exports"),
        ["removed index.ts:5", "unreached names.ts:3"]
    );
    assert_eq!(causes("gone"), ["removed index.ts:4"]);
    assert!(
        sandbox
            .run(&["plan"])
            .stdout
            .contains("its code stays; see the edit at names.ts:3")
    );
}
