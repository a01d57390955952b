use crate::support::Sandbox;
use crate::{DATABASE, approve_all, assert_has, billing};

const DEV_ONLY_REPORTS: &str = "[[overrides]]\nstacks = [\"dev\"]\nat-most = \"info\"\n";

fn code(sandbox: &Sandbox, flags: &[&str]) -> i32 {
    let [plan, check] =
        ["plan", "check"].map(|command| sandbox.run(&[&[command], flags].concat()).code);
    assert_eq!(plan, check);
    plan
}

#[test]
fn prod_blocks_and_dev_reports() {
    let sandbox = billing(DATABASE);
    sandbox.write("pulint.toml", DEV_ONLY_REPORTS);
    sandbox.replace("index.ts", "\"app\"", "\"invoices\"");
    assert_eq!(sandbox.findings(&[]), ["index.ts:3 warning replacing-edit"]);
    assert_has(
        &sandbox.run(&["check"]).stdout,
        "(warning only in billing/prod)",
    );
    assert_eq!(code(&sandbox, &["--stack", "dev"]), 0);
    assert_eq!(approve_all(&sandbox, &[]).len(), 1);
    assert_eq!(sandbox.findings(&[]), ["index.ts:3 info replacing-edit"]);
}

#[test]
fn a_terraform_stack_goes_by_its_variable_file_or_its_folder() {
    let root = "variable \"name\" {\n  default = \"a\"\n}\nresource \"aws_s3_bucket\" \"logs\" {\n  bucket = var.name\n}\n";
    let sandbox = Sandbox::committed(&[
        ("app/main.tf", root),
        ("app/envs/dev.tfvars", "name = \"a\"\n"),
        ("app/envs/prod.tfvars", "name = \"a\"\n"),
        ("live/dev/main.tf", root),
        ("pulint.toml", DEV_ONLY_REPORTS),
    ]);
    for (file, wanted) in [
        ("app/envs/dev.tfvars", 0),
        ("live/dev/main.tf", 0),
        ("app/envs/prod.tfvars", 1),
    ] {
        sandbox.replace(file, "\"a\"", "\"b\"");
        assert_eq!(code(&sandbox, &[]), wanted, "{file}");
    }
}

#[test]
fn types_have_levels_and_may_be_precious() {
    let sandbox = billing("new aws.ec2.Eip(\"address\");\n");
    sandbox.replace("index.ts", "new aws.ec2.Eip(\"address\");", "");
    for (config, level) in [
        ("", "info"),
        ("precious = [\"aws:ec2:Eip\"]", "warning"),
        ("precious = [\"aws:s3*\"]", "info"),
        (
            "[[overrides]]\ntypes = [\"aws:ec2*\"]\nstacks = [\"billing/p*\"]\nrules = { deleted-resource = \"error\" }",
            "error",
        ),
        (
            "[[overrides]]\ntypes = [\"aws:ec2*\"]\nstacks = [\"staging\"]\nrules = { deleted-resource = \"error\" }",
            "info",
        ),
    ] {
        sandbox.write("pulint.toml", config);
        assert_eq!(
            sandbox.findings(&[]),
            [format!("index.ts:3 {level} deleted-resource")],
            "{config}"
        );
    }
    assert_has(
        &sandbox.run(&["plan"]).stderr,
        "an override for `staging`, and no stack",
    );
    sandbox.write("pulint.toml", "precious = [\"aws:ec2:EIP\"]");
    assert_has(&sandbox.run(&["plan"]).stdout, "PRECIOUS");
    sandbox.write("pulint.toml", "[[overrides]]\nstacks = [\"dev\"]\n");
    sandbox
        .run(&["plan"])
        .assert_refused("pulint.toml:1: an override needs `rules` or `at-most`");
}

#[test]
fn what_is_unchecked_can_fail_the_run_and_be_approved() {
    let sandbox = billing(
        "import * as acme from \"@pulumi/acme\";\nnew acme.Index(\"search\", { shards: 1 });\n",
    );
    let strict = ["--fail-on", "unchecked"];
    assert_eq!(code(&sandbox, &strict), 0);
    sandbox.replace("index.ts", "shards: 1", "shards: 2");
    assert_eq!((code(&sandbox, &[]), code(&sandbox, &strict)), (0, 1));
    sandbox.write(
        "pulint.toml",
        format!("fail-on = \"unchecked\"\n{DEV_ONLY_REPORTS}"),
    );
    assert_has(
        &sandbox.run(&["check"]).stdout,
        "Not checked, which fails the run",
    );
    assert_eq!(approve_all(&sandbox, &[]).len(), 1);
    assert_eq!(code(&sandbox, &[]), 0);
    sandbox.replace("index.ts", "shards: 2", "shards: 3");
    assert_eq!(code(&sandbox, &[]), 1);
}

#[test]
fn a_missing_base_is_unchecked() {
    let sandbox = Sandbox::with(&[("main.tf", "resource \"aws_s3_bucket\" \"a\" {}\n")]);
    assert_eq!(code(&sandbox, &["--fail-on", "unchecked"]), 1);
    assert_eq!(
        sandbox
            .run(&["check", "--fail-on", "unchecked", "--no-base"])
            .code,
        0
    );
}
