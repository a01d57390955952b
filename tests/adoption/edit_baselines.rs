//! What accepting an edit in a baseline covers, and what it does not.

use crate::support::Sandbox;

const IMPORTS: &str = "import * as pulumi from '@pulumi/pulumi'; import * as aws from '@pulumi/aws'; \
    import * as k8s from '@pulumi/kubernetes'; import * as vsphere from '@pulumi/vsphere';\n";
const PROJECT: (&str, &str) = ("Pulumi.yaml", "name: demo\nruntime: nodejs\n");
const DEV: [&str; 2] = ["--stack", "dev"];
const PROD: [&str; 2] = ["--stack", "prod"];

fn accept(sandbox: &Sandbox, flags: &[&str]) {
    let run = sandbox.run(&[&["check", "--write-baseline", "base.json"], flags].concat());
    assert_eq!(run.code, 0, "{}", run.stderr);
}

/// How many findings the baseline leaves.
fn left(sandbox: &Sandbox, flags: &[&str]) -> usize {
    sandbox
        .findings(&[&["--baseline", "base.json"], flags].concat())
        .len()
}

/// `VALUE` in the code is edited from `old` to `new`, and that edit is accepted.
struct Accepted {
    sandbox: Sandbox,
    code: String,
}

impl Accepted {
    fn new(code: &str, old: &str, new: &str) -> Self {
        let code = format!("{IMPORTS}{code}\n");
        let sandbox = Sandbox::committed(&[PROJECT, ("index.ts", &code.replace("VALUE", old))]);
        sandbox.write("index.ts", code.replace("VALUE", new));
        accept(&sandbox, &[]);
        let accepted = Self { sandbox, code };
        assert!(accepted.covers(new));
        accepted
    }

    fn covers(&self, value: &str) -> bool {
        self.sandbox
            .write("index.ts", self.code.replace("VALUE", value));
        let report =
            self.sandbox
                .check(&["--baseline", "base.json", "--ignore", "wildcard-on-list"]);
        let count = |key: &str| report[key].as_array().unwrap().len();
        assert_eq!(count("findings") + count("suppressed"), 1, "{report:#}");
        count("findings") == 0
    }
}

#[test]
fn the_whole_of_a_value_counts() {
    let code = format!(
        "new aws.s3.Bucket('b', {{ bucket: '{}VALUE' }});",
        "x".repeat(70)
    );
    assert!(!Accepted::new(&code, "a", "b").covers("c"));

    let code = "new aws.s3.Bucket('b', { bucket: `${process.env.A}-VALUE` });";
    assert!(!Accepted::new(code, "a", "b").covers("c"));
}

#[test]
fn the_content_of_an_object_counts_and_the_order_of_its_keys_does_not() {
    let code = "new aws.sqs.Queue('q', { VALUE }, { ignoreChanges: ['tags'] });";
    let accepted = Accepted::new(code, "", "tags: { a: '1', b: '2' }");
    assert!(accepted.covers("tags: {\n  b: \"2\",\n  a: \"1\",\n}"));
    assert!(!accepted.covers("tags: { a: '1', b: '3' }"));
}

#[test]
fn every_edit_that_one_finding_stands_for_counts() {
    let code =
        "new k8s.apps.v1.Deployment('d', { spec: { selector: { matchLabels: { VALUE } } } });";
    let accepted = Accepted::new(code, "a: '1', b: '1'", "a: '2', b: '2'");
    assert!(accepted.covers("b: '2', a: '2'"));
    assert!(!accepted.covers("a: '2', b: '3'"));
}

#[test]
fn a_reference_counts_by_the_address_of_its_target() {
    let code = "const [a, b, c] = ['a', 'b', 'c'].map(name => new aws.ec2.Vpc(name));\nVALUE";
    let subnet = |vpc: &str| format!("new aws.ec2.Subnet('s', {{ vpcId: {vpc}.id }});");
    let accepted = Accepted::new(code, &subnet("a"), &subnet("b"));
    assert!(accepted.covers(&format!("const other = b; {}", subnet("other"))));
    assert!(!accepted.covers(&subnet("c")));
}

#[test]
fn another_consequence_is_not_accepted_and_another_level_is() {
    let code = "new aws.s3.Bucket('b', VALUE);";
    let retained = "{ bucket: 'b' }, { retainOnDelete: true }";
    let accepted = Accepted::new(code, "{ bucket: 'a' }", retained);
    assert!(!accepted.covers("{ bucket: 'b' }"));
    accepted
        .sandbox
        .write("pulint.toml", "rules = { replacing-edit = \"error\" }");
    assert!(accepted.covers(retained));
}

#[test]
fn the_labels_of_a_finding_do_not_count() {
    let inline = |name: &str| format!("new aws.s3.Bucket('b', {{ bucket: '{name}' }});");
    let accepted = Accepted::new("VALUE", &inline("a"), &inline("b"));
    assert!(accepted.covers("const bucket = 'b';\nnew aws.s3.Bucket('b', { bucket });"));
}

#[test]
fn a_rename_counts_by_both_names() {
    let accepted = Accepted::new("new aws.s3.Bucket('VALUE');", "a", "b");
    assert!(!accepted.covers("c"));
    accepted.sandbox.commit();
    assert!(!accepted.covers("b"));
}

#[test]
fn a_resized_list_counts_by_its_entries() {
    let code = "new vsphere.VirtualMachine('vm', { disks: [{ label: 'a', size: 1 }, VALUE] }, \
        { ignoreChanges: ['disks[*].size'] });";
    let accepted = Accepted::new(code, "", "{ label: 'b', size: 2 }");
    assert!(!accepted.covers("{ label: 'c', size: 2 }"));
}

#[test]
fn a_secret_leaves_no_trace() {
    let marked_by_the_program = |password: &str| {
        let code = "new aws.mq.Broker('b', { VALUE }, { ignoreChanges: ['users'] });";
        let users = format!("users: [{{ password: pulumi.secret('{password}') }}]");
        Accepted::new(code, "", &users).sandbox.read("base.json")
    };
    assert_eq!(marked_by_the_program("one"), marked_by_the_program("two"));

    let marked_by_the_schema = |password: &str| {
        let code = "resource \"aws_mq_broker\" \"b\" {\n#user\nlifecycle {\nignore_changes = [user]\n}\n}\n";
        let sandbox = Sandbox::committed(&[("main.tf", code)]);
        let user = format!("user {{\npassword = \"{password}\"\n}}");
        sandbox.replace("main.tf", "#user", &user);
        accept(&sandbox, &["--select", "ignored-edit"]);
        sandbox.read("base.json")
    };
    let written = marked_by_the_schema("one");
    assert!(written.contains("ignored-edit"));
    assert_eq!(written, marked_by_the_schema("two"));
}

#[test]
fn an_entry_covers_one_finding() {
    let code = "const [x, y] = [VALUE];\n\
        new aws.s3.Bucket(process.env.A, { bucket: x });\n\
        new aws.s3.Bucket(process.env.B, { bucket: y });";
    let accepted = Accepted::new(code, "'a', 'a'", "'b', 'a'");
    accepted.sandbox.replace("index.ts", "'b', 'a'", "'b', 'b'");
    assert_eq!(left(&accepted.sandbox, &[]), 1);
}

#[test]
fn two_projects_that_share_a_finding_are_accepted_apart() {
    let shared = format!(
        "{IMPORTS}export function make(bucket: string) {{ new aws.s3.Bucket('b', {{ bucket }}); }}"
    );
    let program = "import { make } from '../shared';\nmake('old');";
    let sandbox = Sandbox::committed(&[
        ("shared.ts", &shared),
        ("a/Pulumi.yaml", PROJECT.1),
        ("a/index.ts", program),
        ("b/Pulumi.yaml", PROJECT.1),
        ("b/index.ts", program),
    ]);
    sandbox.replace("a/index.ts", "old", "one");
    accept(&sandbox, &[]);
    assert_eq!(left(&sandbox, &[]), 0);
    sandbox.replace("b/index.ts", "old", "other");
    assert_eq!(left(&sandbox, &[]), 1);
}

/// Each stack makes its own edit, and the two share a finding.
fn stacks() -> Sandbox {
    let code = format!(
        "{IMPORTS}new aws.s3.Bucket('b', {{ bucket: new pulumi.Config().require('name') }});"
    );
    let sandbox = Sandbox::committed(&[
        PROJECT,
        ("index.ts", &code),
        ("Pulumi.dev.yaml", "config: { demo:name: dev-old }"),
        ("Pulumi.prod.yaml", "config: { demo:name: prod-old }"),
    ]);
    sandbox.replace("Pulumi.dev.yaml", "old", "new");
    sandbox.replace("Pulumi.prod.yaml", "old", "new");
    sandbox
}

#[test]
fn a_baseline_for_all_stacks_covers_each() {
    let sandbox = stacks();
    accept(&sandbox, &[]);
    assert_eq!(
        [&[][..], &DEV, &PROD].map(|flags| left(&sandbox, flags)),
        [0, 0, 0]
    );
}

#[test]
fn a_baseline_for_one_stack_hides_no_edit_of_another() {
    let sandbox = stacks();
    accept(&sandbox, &PROD);
    assert_eq!(
        [&[][..], &DEV, &PROD].map(|flags| left(&sandbox, flags)),
        [1, 1, 0]
    );
    sandbox.replace("Pulumi.dev.yaml", "new", "old");
    assert_eq!(left(&sandbox, &[]), 0);
}

#[test]
fn writing_for_one_stack_replaces_only_its_entries() {
    let sandbox = stacks();
    accept(&sandbox, &[]);
    sandbox.replace("Pulumi.prod.yaml", "new", "newer");
    accept(&sandbox, &PROD);
    assert_eq!(left(&sandbox, &[]), 0);
    sandbox.replace("Pulumi.prod.yaml", "newer", "new");
    assert_eq!([DEV, PROD].map(|flags| left(&sandbox, &flags)), [0, 1]);
}

#[test]
fn writing_keeps_the_edits_that_were_not_checked() {
    let sandbox = stacks();
    accept(&sandbox, &[]);
    let written = sandbox.read("base.json");
    sandbox.write("state.json", r#"{"version": 3, "deployment": {}}"#);
    for flags in [
        &["--no-base"][..],
        &["--state", "state.json"],
        &["--select", "unknown-property"],
        &["--ignore", "replacing-edit"],
    ] {
        accept(&sandbox, flags);
        assert_eq!(sandbox.read("base.json"), written, "{flags:?}");
    }
    sandbox.commit();
    accept(&sandbox, &[]);
    assert!(!sandbox.read("base.json").contains("replacing-edit"));
}
