//! Edits to Python programs.

use crate::support::Sandbox;

const HEAD: &str = "import pulumi\nimport pulumi_aws as aws\nimport pulumi_aws_native as native\n";

fn after(files: &[(&str, &str)], file: &str, old: &str, new: &str) -> Vec<String> {
    let sandbox =
        Sandbox::committed(&[&[("Pulumi.yaml", "name: app\nruntime: python\n")], files].concat());
    sandbox.replace(file, old, new);
    sandbox.findings(&[])
}

#[test]
fn an_edit_counts_in_another_file_and_in_a_stack() {
    let main = format!(
        "{HEAD}from ranges import MAIN\nnative.ec2.Vpc(\"a\", cidr_block=MAIN, opts=pulumi.ResourceOptions(protect=True))\nnative.ec2.Vpc(\"b\", native.ec2.VpcArgs(cidr_block=pulumi.Config().get(\"range\", \"x\")))\n"
    );
    let files = [
        ("__main__.py", &*main),
        ("ranges.py", "MAIN = '10.0.0.0/16'\n"),
        ("Pulumi.prod.yaml", "config:\n  app:range: 10.1.0.0/16\n"),
    ];
    assert_eq!(
        after(&files, "ranges.py", "10.0", "10.9"),
        ["__main__.py:5 error replacing-edit"]
    );
    assert_eq!(
        after(&files, "Pulumi.prod.yaml", "10.1", "10.9"),
        ["__main__.py:6 warning replacing-edit"]
    );
}

#[test]
fn another_spelling_of_the_same_inputs_is_no_edit() {
    let main = format!(
        "{HEAD}native.route53.HealthCheck(\"a\", health_check_config={{\"type\": \"HTTP\", \"request_interval\": 10}})\n"
    );
    let written = "{\"type\": \"HTTP\", \"request_interval\": 10}";
    let edited = |new: &str| after(&[("__main__.py", &main)], "__main__.py", written, new);
    assert!(edited("{'requestInterval': 10, 'type': 'HTTP'}").is_empty());
    assert!(
        edited(
            "native.route53.HealthCheckConfigPropertiesArgs(type=\"HTTP\", request_interval=10)"
        )
        .is_empty()
    );
    assert_eq!(
        edited("dict(type=\"TCP\", request_interval=10)"),
        ["__main__.py:4 error create-only-edit"]
    );
}

#[test]
fn a_snake_case_ignore_holds_an_edit_back() {
    let main = format!(
        "{HEAD}native.ec2.Vpc(\"a\", cidr_block=\"one\", opts=pulumi.ResourceOptions(ignore_changes=[\"cidr_block\"]))\n"
    );
    assert_eq!(
        after(&[("__main__.py", &main)], "__main__.py", "one", "two"),
        ["__main__.py:4 info ignored-edit"]
    );
}

#[test]
fn names_built_in_a_loop_pair_and_an_alias_covers_a_rename() {
    let main = format!(
        "{HEAD}for name in [\"a\"]:\n    aws.rds.Instance(f\"db-{{name}}\", engine=\"postgres\")\n"
    );
    let edited = |old: &str, new: &str| after(&[("__main__.py", &main)], "__main__.py", old, new);
    assert!(edited("[\"a\"]", "[\"b\", \"a\"]").is_empty());
    assert_eq!(
        edited("db-", "store-"),
        ["__main__.py:5 warning renamed-resource"]
    );
    assert!(
        edited(
            "db-{name}\",",
            "store-{name}\", pulumi.ResourceOptions(aliases=[pulumi.Alias(name=\"db-\" + name)]),"
        )
        .is_empty()
    );
}

#[test]
fn fixes_write_a_spelling_that_works() {
    let main = |paths: &str| {
        format!(
            "{HEAD}aws.eks.NodeGroup(\"a\", opts=pulumi.ResourceOptions(ignore_changes=[{paths}]))\n"
        )
    };
    let sandbox = Sandbox::with(&[(
        "__main__.py",
        &main("'scaling_config.desired_size', \"arn\", 'instance_types'"),
    )]);
    sandbox.run(&["check", "--fix", "--unsafe-fixes"]);
    assert_eq!(
        sandbox.read("__main__.py"),
        main("'scalingConfig.desiredSize', 'instance_types'")
    );
}
