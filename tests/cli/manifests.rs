//! Each version of a project is checked against the schemas that its own manifests choose.

use crate::support::{Sandbox, outline, unchecked};

const NONE: [&str; 0] = [];
const OLD: &str = "6.83.4";
const NEW: &str = "7.51.1";

type File<'a> = (&'a str, &'a str);

/// aws 7 dropped the ignored input.
const TYPESCRIPT: [File; 2] = [
    ("Pulumi.yaml", "name: shop\nruntime: nodejs\n"),
    (
        "index.ts",
        "import * as aws from '@pulumi/aws';\n\
         new aws.ec2.Instance('web', { ami: 'a' }, { ignoreChanges: ['cpuCoreCount'] });\n",
    ),
];
const PYTHON: [File; 2] = [
    ("Pulumi.yaml", "name: shop\nruntime: python\n"),
    (
        "__main__.py",
        "import pulumi, pulumi_aws as aws\n\
         aws.ec2.Instance('web', opts=pulumi.ResourceOptions(ignore_changes=['cpuCoreCount']))\n",
    ),
];

fn is_refused(sandbox: &Sandbox, args: &[&str]) -> bool {
    let report = sandbox.check(args);
    assert_eq!(unchecked(&report), NONE);
    let is_refusal = |line: &String| line.ends_with("unknown-property") && !line.contains(" note ");
    outline(&report).iter().any(is_refusal)
}

/// `template` pins a release where it says `VERSION`. Only the older of `releases` has the ignored input.
fn assert_follows_the_index(program: &[File], (name, template): File, releases: [&str; 2]) {
    let [old, new] = releases.map(|release| template.replace("VERSION", release));
    let sandbox = Sandbox::committed(&[program, &[(name, &old)]].concat());
    let verdicts = || [&["--staged"][..], &[]].map(|args| is_refused(&sandbox, args));

    sandbox.write(name, &new);
    assert_eq!(verdicts(), [false, true], "{name}, not staged");
    sandbox.git(&["add", "-A"]);
    sandbox.write(name, &old);
    assert_eq!(verdicts(), [true, false], "{name}, staged and undone");
    std::fs::remove_file(sandbox.path(name)).unwrap();
    assert!(is_refused(&sandbox, &["--staged"]), "{name}, only staged");
}

#[test]
fn a_staged_check_takes_node_manifests_from_the_index() {
    let pinned = r#"{"dependencies": {"@pulumi/aws": "VERSION"}}"#;
    assert_follows_the_index(&TYPESCRIPT, ("package.json", pinned), [OLD, NEW]);

    let open = pinned.replace("VERSION", ">=6");
    let program = [&TYPESCRIPT[..], &[("package.json", &open)]].concat();
    let larger_than_a_program = " ".repeat(3 << 20)
        + r#"{"packages": {"node_modules/@pulumi/aws": {"version": "VERSION"}}}"#;
    for lock in [
        ("package-lock.json", larger_than_a_program.as_str()),
        ("yarn.lock", "\"@pulumi/aws@>=6\":\n  version \"VERSION\"\n"),
        ("pnpm-lock.yaml", "packages:\n  '@pulumi/aws@VERSION': {}\n"),
        (
            "bun.lock",
            r#"{"packages": {"@pulumi/aws": ["@pulumi/aws@VERSION"]}}"#,
        ),
    ] {
        assert_follows_the_index(&program, lock, [OLD, NEW]);
    }
}

#[test]
fn a_staged_check_takes_python_manifests_from_the_index() {
    let program = [
        &PYTHON[..],
        &[("requirements-dev.txt", "-r deps/base.txt\n")],
    ]
    .concat();
    for manifest in [
        ("requirements.txt", "pulumi-aws==VERSION\n"),
        ("deps/base.txt", "pulumi-aws==VERSION\n"),
        (
            "pyproject.toml",
            "[project]\ndependencies = ['pulumi-aws==VERSION']\n",
        ),
        (
            "uv.lock",
            "[[package]]\nname = 'pulumi-aws'\nversion = 'VERSION'\n",
        ),
    ] {
        assert_follows_the_index(&program, manifest, [OLD, NEW]);
    }
}

#[test]
fn a_staged_check_takes_yaml_packages_from_the_index() {
    let project = "name: shop\nruntime: yaml\npackages:\n  aws: aws@VERSION\nresources:\n  web:\n    \
                   type: aws:ec2:Instance\n    options:\n      ignoreChanges: [cpuCoreCount]\n";
    let sandbox = Sandbox::committed(&[("Pulumi.yaml", &project.replace("VERSION", OLD))]);
    sandbox.replace("Pulumi.yaml", OLD, NEW);
    assert!(is_refused(&sandbox, &[]) && !is_refused(&sandbox, &["--staged"]));
}

#[test]
fn a_staged_check_takes_terraforms_lock_file_from_the_index() {
    let program = "resource \"aws_instance\" \"web\" {\n  lifecycle {\n    ignore_changes = [cpu_core_count]\n  }\n}\n";
    let lock = "provider \"registry.terraform.io/hashicorp/aws\" {\n  version = \"VERSION\"\n}\n";
    assert_follows_the_index(
        &[("main.tf", program)],
        (".terraform.lock.hcl", lock),
        ["5.100.0", "6.46.0"],
    );
}

#[test]
fn a_staged_check_takes_the_cli_version_from_the_index() {
    let program = "import * as aws from '@pulumi/aws';\n\
                   const blockDeviceMappings = process.argv.map(deviceName => ({ deviceName }));\n\
                   new aws.ec2.LaunchTemplate('web', { blockDeviceMappings }, \
                   { ignoreChanges: ['blockDeviceMappings[*].deviceName'] });\n";
    let sandbox = Sandbox::committed(&[
        TYPESCRIPT[0],
        ("index.ts", program),
        (".tool-versions", "pulumi 3.150.0\n"),
    ]);
    let findings = |args: &[&str]| sandbox.check(args)["findings"].clone();
    let with_an_old_cli = findings(&[]);
    sandbox.write(".tool-versions", "pulumi 3.230.0\n");
    assert_ne!(findings(&[]), with_an_old_cli);
    assert_eq!(findings(&["--staged"]), with_an_old_cli);
}

/// An SDK with one class, which has one input.
fn write_sdk(sandbox: &Sandbox, folder: &str, [provider, version, token, input]: [&str; 4]) {
    let manifest = format!(
        r#"{{"name": "@pulumi/{provider}", "version": "{version}", "pulumi": {{"resource": true, "name": "{provider}"}}}}"#
    );
    let source = format!(
        "export class Instance extends pulumi.CustomResource {{\n\
         public static readonly __pulumiType = '{token}';\n\
         constructor(name: string, args: InstanceArgs, opts?: pulumi.CustomResourceOptions) {{\n\
         const replaceOnChanges = {{ replaceOnChanges: [\"{input}\"] }};\n\
         super(Instance.__pulumiType, name, resourceInputs, opts);\n}}\n}}\n\
         export interface InstanceArgs {{ {input}?: string; }}\n"
    );
    sandbox.write(&format!("{folder}/package.json"), manifest);
    sandbox.write(&format!("{folder}/ec2/instance.ts"), source);
}

fn pin(package: &str, version: &str) -> String {
    format!(r#"{{"dependencies": {{"@pulumi/{package}": "{version}"}}}}"#)
}

#[test]
fn an_installed_sdk_yields_only_to_a_pin_that_the_work_tree_has_left() {
    let sandbox =
        Sandbox::committed(&[&TYPESCRIPT[..], &[("package.json", &pin("aws", OLD))]].concat());
    let sdk = ["aws", NEW, "aws:ec2/instance:Instance", "ami"];
    write_sdk(&sandbox, "node_modules/@pulumi/aws", sdk);
    assert!(is_refused(&sandbox, &[]) && is_refused(&sandbox, &["--staged"]));

    sandbox.write("package.json", pin("aws", NEW));
    assert!(is_refused(&sandbox, &[]) && !is_refused(&sandbox, &["--staged"]));
}

#[test]
fn a_generated_sdk_comes_from_the_index_if_git_tracks_it() {
    let program = TYPESCRIPT[1].1.replace("@pulumi/aws", "@pulumi/acme");
    let sandbox = Sandbox::committed(&[TYPESCRIPT[0], ("index.ts", &program)]);
    let write = |input| {
        write_sdk(
            &sandbox,
            "sdks/acme",
            ["acme", "1.0.0", "acme:ec2:Instance", input],
        )
    };
    write("cpuCoreCount");
    assert!(!is_refused(&sandbox, &["--staged"]));

    sandbox.commit();
    write("cores");
    // The second time, both tables come from the cache.
    for _ in 0..2 {
        assert!(is_refused(&sandbox, &[]) && !is_refused(&sandbox, &["--staged"]));
    }
    std::fs::remove_dir_all(sandbox.path("sdks")).unwrap();
    assert!(!is_refused(&sandbox, &["--staged"]));
}

#[test]
fn an_upgrade_is_no_edit_and_hides_none() {
    let program =
        "import * as aws from '@pulumi/aws';\nnew aws.ec2.Instance('web', { ami: 'a' });\n";
    for package in ["aws", "acme"] {
        let program = program.replace("@pulumi/aws", &format!("@pulumi/{package}"));
        let sandbox = Sandbox::committed(&[
            TYPESCRIPT[0],
            ("index.ts", &program),
            ("package.json", &pin(package, OLD)),
        ]);
        sandbox.write("package.json", pin(package, NEW));
        sandbox.write("yarn.lock", "");
        let token = format!("{package}:ec2/instance:Instance");
        write_sdk(
            &sandbox,
            &format!("node_modules/@pulumi/{package}"),
            [package, NEW, &token, "ami"],
        );
        let report = sandbox.check(&[]);
        assert_eq!(
            (outline(&report).len(), unchecked(&report).len()),
            (0, 0),
            "{report}"
        );

        sandbox.replace("index.ts", "'a'", "'b'");
        let findings = sandbox.findings(&[]);
        assert!(
            matches!(&findings[..], [only] if only.ends_with("replacing-edit")),
            "{findings:?}"
        );
    }
}

#[test]
fn the_base_names_types_as_its_own_sdk_does() {
    let program =
        "import * as acme from '@pulumi/acme';\nnew acme.ec2.Instance('web', { ami: 'a' });\n";
    let sandbox = Sandbox::committed(&[TYPESCRIPT[0], ("index.ts", program)]);
    write_sdk(
        &sandbox,
        "sdks/acme",
        ["acme", "1.0.0", "acme:ec2:Instance", "ami"],
    );
    sandbox.commit();
    // The upgrade removes the class, and the program moves to its successor.
    sandbox.replace("sdks/acme/ec2/instance.ts", "Instance", "Server");
    let moved =
        "new acme.ec2.Server('web', { ami: 'b' }, { aliases: [{ type: 'acme:ec2:Instance' }] })";
    sandbox.replace(
        "index.ts",
        "new acme.ec2.Instance('web', { ami: 'a' })",
        moved,
    );
    let findings = sandbox.findings(&[]);
    assert!(
        matches!(&findings[..], [only] if only.ends_with("replacing-edit")),
        "{findings:?}"
    );
}

#[test]
fn an_edit_to_a_class_that_an_upgrade_drops_is_unchecked() {
    let program =
        "import * as aws from '@pulumi/aws';\nnew aws.opsworks.Stack('web', { region: 'a' });\n";
    let sandbox = Sandbox::committed(&[
        TYPESCRIPT[0],
        ("index.ts", program),
        ("package.json", &pin("aws", OLD)),
    ]);
    sandbox.write("package.json", pin("aws", NEW));
    sandbox.replace("index.ts", "'a'", "'b'");
    let report = sandbox.check(&[]);
    assert!(
        matches!(unchecked(&report)[..], [why] if why.ends_with("whether its type changed")),
        "{report}"
    );
}
