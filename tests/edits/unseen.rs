//! Code whose resources are out of sight, and code that no deployment runs.

use crate::steps::{between, pulumi, steps};
use crate::support::{Sandbox, unchecked};
use crate::{IMPORTS, NODE_PROJECT, edited, typescript};

const AWSX: &str = "import * as awsx from '@pulumi/awsx';";
const PIN_ZONE: &str = "a => a.type === 'aws:ec2/subnet:Subnet' ? { props: { ...a.props, availabilityZone: '«a→b»' }, opts: a.opts } : undefined";

steps! {
    a_stack_transform_may_reach_a_package_s_children: pulumi(&format!(
        "{AWSX} pulumi.runtime.registerResourceTransform({PIN_ZONE}); new awsx.ec2.Vpc('v', {{}}); new aws.sqs.Queue('q', {{}});"
    )) => ["Vpc \"v\": Unknown…transform", "Queue \"q\": Same"];
    so_may_its_own_and_no_other_s: pulumi(&format!(
        "{AWSX} new awsx.ec2.Vpc('v', {{}}, {{ transforms: [{PIN_ZONE}] }}); new awsx.ec2.Vpc('w', {{}}, {{ transforms: [a => a] }});"
    )) => ["Vpc \"v\": Unknown…transform", "Vpc \"w\": Same"];
    a_test_outside_any_project_is_not_deployed: between(&[
        ("app/Pulumi.yaml", NODE_PROJECT.1),
        ("app/index.ts", &format!("{IMPORTS}new aws.sqs.Queue('q', {{ delaySeconds: «1→2» }});")),
        ("tests/queue.ts", &format!("{IMPORTS}«new aws.s3.Bucket('b', {{}});→»")),
        ("bucket.test.ts", &format!("{IMPORTS}new aws.s3.Bucket('«b→c»', {{}});")),
    ], None) => ["Queue \"q\": Update"];
}

#[test]
fn an_edited_stack_transform_may_reach_what_unread_code_declares() {
    let code = format!(
        "import {{ Db }} from '@acme/db'; pulumi.runtime.registerStackTransformation({PIN_ZONE}); new Db('d', {{}});"
    );
    assert!(!unchecked(&typescript(&code).check(&[])).is_empty());
}

#[test]
fn a_function_that_no_project_calls_deletes_nothing_for_certain() {
    let library =
        format!("{IMPORTS}«export function spare() {{ new aws.s3.Bucket('b', {{}}); }}→»");
    let report = edited(&[
        ("app/Pulumi.yaml", NODE_PROJECT.1),
        ("app/index.ts", IMPORTS),
        ("lib/s.ts", &library),
    ])
    .check(&[]);
    assert_eq!(report["findings"].as_array().unwrap().len(), 0, "{report}");
    assert_eq!(unchecked(&report).len(), 1, "{report}");
}

#[test]
fn a_date_that_is_given_is_not_the_clock() {
    let program = |date: &str| {
        let code = format!(
            "{IMPORTS}new aws.s3.Bucket('b', {{ bucket: `b-${{new Date({date}).getTime()}}` }});"
        );
        Sandbox::with(&[NODE_PROJECT, ("index.ts", &code)])
            .findings(&[])
            .len()
    };
    assert_eq!([program(""), program("'2020-01-01'")], [1, 0]);
}

#[cfg(unix)]
#[test]
fn a_hook_that_names_a_file_plans_the_roots_that_link_to_it() {
    let sandbox = Sandbox::with(&[
        ("shared/names.tf", "locals {\n  name = \"a\"\n}\n"),
        (
            "prod/main.tf",
            "resource \"aws_s3_bucket\" \"b\" {\n  bucket = local.name\n}\n",
        ),
    ]);
    std::os::unix::fs::symlink("../shared/names.tf", sandbox.path("prod/names.tf")).unwrap();
    sandbox.git(&["init", "-q", "-b", "main"]);
    sandbox.commit();
    sandbox.replace("shared/names.tf", "\"a\"", "\"b\"");
    sandbox.git(&["add", "-A"]);
    crate::assert_says(
        &sandbox.check(&["--staged", "shared/names.tf"]),
        &["warning replacing-edit"],
    );
}

/// How many entries a check lists when only `path` is edited.
fn unchecked_after_edit(files: &[(&str, &str)], path: &str) -> usize {
    let sandbox = Sandbox::committed(&[&[NODE_PROJECT, (path, "east")], files].concat());
    sandbox.replace(path, "east", "west");
    let listed = unchecked(&sandbox.check(&[])).len();
    let plan = sandbox.run(&["plan", "--format", "json"]).json();
    assert_eq!(
        plan["stacks"][0]["unchecked"].as_array().unwrap().len(),
        listed,
        "{plan}"
    );
    listed
}

#[test]
fn a_file_that_unread_code_may_open_is_a_gap_and_no_other() {
    let with = |code: &str, path| {
        unchecked_after_edit(
            &[(
                "index.ts",
                &format!("{IMPORTS}{}", code.replace("; ", ";\n")),
            )],
            path,
        )
    };
    let globbing = "import { globSync } from 'glob'; for (const t of globSync('tenants/*.json')) new aws.s3.Bucket(t, {});";
    assert_eq!(with(globbing, "tenants/a.json"), 1);
    assert_eq!(with(globbing, "other/a.json"), 0);
    assert_eq!(with(globbing, "Makefile"), 0);
    let configured =
        "import config from 'config'; new aws.s3.Bucket('b', { bucket: config.get('name') });";
    assert_eq!(with(configured, "config/default.json"), 1);
}

#[test]
fn a_file_that_a_read_manifest_names_is_a_gap() {
    let program =
        format!("{IMPORTS}\nnew k8s.kustomize.Directory('k', {{ directory: 'k/prod' }});");
    let files = [
        ("index.ts", &*program),
        ("k/prod/kustomization.yaml", "resources:\n  - ../base\n"),
    ];
    assert_eq!(unchecked_after_edit(&files, "k/base/claim.yaml"), 1);
    assert_eq!(unchecked_after_edit(&files, "k/dev/claim.yaml"), 0);
}

#[test]
fn a_requirement_from_git_is_a_package_s_version() {
    let report = edited(&[
        ("Pulumi.yaml", "name: demo\nruntime: python\n"),
        (
            "__main__.py",
            "import pulumi\nimport acme_infra\nacme_infra.make('a')\n",
        ),
        (
            "requirements.txt",
            "git+https://example.com/infra.git@«v1→v2»#egg=acme-infra\n",
        ),
    ])
    .check(&[]);
    assert!(unchecked(&report)[0].contains("acme-infra"), "{report}");
}

#[test]
fn projects_that_shift_folders_pair_by_name() {
    let project = |name: &str| {
        format!("name: {name}\nruntime: yaml\nresources:\n  {name}:\n    type: aws:s3:Bucket\n")
    };
    let sandbox = Sandbox::committed(&[
        ("a/Pulumi.yaml", &project("one")),
        ("b/Pulumi.yaml", &project("two")),
    ]);
    sandbox.git(&["mv", "b", "c"]);
    sandbox.git(&["mv", "a", "b"]);
    assert_eq!(sandbox.steps(&[]), crate::NONE);
}

#[test]
fn the_inputs_of_a_terragrunt_unit_without_code_are_unchecked() {
    let terragrunt = "inputs = yamldecode(file(\"env.yaml\"))\n";
    let report = edited(&[
        ("live/terragrunt.hcl", terragrunt),
        ("live/env.yaml", "name: «a→b»\n"),
    ])
    .check(&[]);
    assert!(unchecked(&report)[0].contains("Terragrunt"), "{report}");
}

#[test]
fn a_package_s_own_class_of_options_misplaces_nothing() {
    let program = "import pulumi_aws as aws\nfrom pulumi_acme import Options\naws.s3.Bucket('b', opts=Options(ignore_changes=['tags']))\n";
    assert_eq!(
        Sandbox::with(&[("__main__.py", program)]).findings(&[]),
        crate::NONE
    );
}

#[test]
fn a_folder_that_a_provider_packs_may_hold_source() {
    let program = format!(
        "{IMPORTS}\nimport * as ar from '@pulumi/archive';\nar.getFileOutput({{ sourceDir: 'src' }});"
    );
    assert_eq!(
        unchecked_after_edit(&[("index.ts", &program)], "src/handler.ts"),
        1
    );
    assert_eq!(
        unchecked_after_edit(&[("index.ts", &program)], "tools/handler.ts"),
        0
    );
}

#[test]
fn a_package_of_the_repository_may_be_found_through_the_environment() {
    let report = edited(&[
        ("apps/a/Pulumi.yaml", "name: demo\nruntime: python\n"),
        (
            "apps/a/__main__.py",
            "import pulumi_aws as aws\nfrom acme import name\naws.s3.Bucket('b', bucket=name())\n",
        ),
        ("libs/acme/__init__.py", "def name():\n    return '«a→b»'\n"),
    ])
    .check(&[]);
    assert_eq!(
        report["unchecked"][0]["file"], "libs/acme/__init__.py",
        "{report}"
    );
}

#[test]
fn an_included_requirements_file_counts_by_the_packages_that_it_changes() {
    for (pins, is_listed) in [
        ("acme==«1.0→2.0»\nblack==24.1\n", true),
        ("acme==1.0\nblack==«24.1→25.1»\n", false),
    ] {
        for included in ["app/base.txt", "app/deps/base.txt", "shared/base.txt"] {
            let report = edited(&[
                ("app/Pulumi.yaml", "name: demo\nruntime: python\n"),
                (
                    "app/__main__.py",
                    "import pulumi_aws as aws\nfrom acme import name\naws.s3.Bucket('b', bucket=name())\n",
                ),
                ("app/requirements.txt", "-r all.txt\n"),
("app/all.txt", &format!("-r ../{included}\n")),
                (included, pins),
            ])
            .check(&[]);
            assert_eq!(
                !unchecked(&report).is_empty(),
                is_listed,
                "{included}: {report}"
            );
        }
    }
}
