//! Every wording of a finding about an edit.
//!
//! Fingerprints and version 1 baselines hash the message and the labels. A snapshot that changes here means that
//! stored entries no longer cover their findings, unless the old words are kept for reading them.

use std::fmt::Write;

use insta::assert_snapshot;

use crate::edited;
use crate::support::Sandbox;

const IMPORTS: &str = "import * as pulumi from '@pulumi/pulumi'; import * as aws from '@pulumi/aws'; \
    import * as native from '@pulumi/aws-native'; import * as k8s from '@pulumi/kubernetes'; \
    import * as vsphere from '@pulumi/vsphere';\n";
const NODE_PROJECT: (&str, &str) = ("Pulumi.yaml", "name: demo\nruntime: nodejs\n");
const COMPONENT: &str = "class Store extends pulumi.ComponentResource { \
    constructor(name: string) { super('demo:index:Store', name); } }\n";

fn typescript(code: &str) -> Sandbox {
    edited(&[NODE_PROJECT, ("index.ts", &format!("{IMPORTS}{code}\n"))])
}

fn python(code: &str) -> Sandbox {
    let program = format!("import pulumi\nimport pulumi_aws as aws\n{code}\n");
    edited(&[
        ("Pulumi.yaml", "name: demo\nruntime: python\n"),
        ("__main__.py", &program),
    ])
}

fn yaml(resources: &str) -> Sandbox {
    let program = format!("name: demo\nruntime: yaml\nresources:\n{resources}\n");
    edited(&[("Pulumi.yaml", &program)])
}

fn terraform(code: &str) -> Sandbox {
    edited(&[("main.tf", &format!("{code}\n"))])
}

/// The words of one rule's findings, case by case.
struct Words {
    rule: &'static str,
    text: String,
}

impl Words {
    fn of(rule: &'static str) -> Self {
        let text = String::new();
        Self { rule, text }
    }

    fn add(&mut self, case: &str, sandbox: &Sandbox) {
        self.add_with(case, sandbox, &[]);
    }

    fn add_on(&mut self, case: &str, sandbox: &Sandbox, cli: &str) {
        self.add_with(case, sandbox, &["--pulumi-version", cli]);
    }

    fn add_with(&mut self, case: &str, sandbox: &Sandbox, flags: &[&str]) {
        let report = sandbox.check(&[&["--select", self.rule], flags].concat());
        let findings = report["findings"].as_array().unwrap();
        assert!(!findings.is_empty(), "{case}: {report:#}");
        let out = &mut self.text;
        writeln!(out, "== {case}").unwrap();
        for finding in findings {
            let text = |key: &str| finding[key].as_str().unwrap();
            writeln!(out, "{}: {}", text("severity"), text("message")).unwrap();
            writeln!(out, "help: {}", text("help")).unwrap();
            for label in finding["related"].as_array().unwrap() {
                writeln!(out, "related: {}", label["message"].as_str().unwrap()).unwrap();
            }
            writeln!(out, "fingerprint: {}", text("fingerprint")).unwrap();
        }
        // Only the terminal shows the finding's own label, and not for an info.
        let config = format!("rules = {{ {} = \"warning\" }}", self.rule);
        sandbox.write("loud.toml", config);
        let args = ["check", "--config", "loud.toml", "--select", self.rule];
        for line in sandbox.run(&[&args, flags].concat()).stdout.lines() {
            if let Some((_, label)) = line.split_once("╰── ") {
                writeln!(out, "shown: {label}").unwrap();
            }
        }
        out.push('\n');
    }
}

#[test]
fn replacing_edit() {
    let mut words = Words::of("replacing-edit");
    for (case, code) in [
        (
            "harmless",
            "new aws.lb.TargetGroup('g', { port: «80→81» });",
        ),
        (
            "routine",
            "new native.ecs.TaskDefinition('t', { cpu: '«256→512»' });",
        ),
        ("added", "new aws.s3.Bucket('b', { «→bucket: 'b'» });"),
        (
            "removed",
            "new aws.rds.Instance('d', { «storageEncrypted: true→» });",
        ),
        (
            "for some values",
            "new aws.route53.Record('r', { type: '«A→CNAME»' });",
        ),
        (
            "protected",
            "new aws.s3.Bucket('b', { bucket: '«a→b»' }, { protect: true });",
        ),
        (
            "protected, for some values",
            "new aws.route53.Record('r', { type: '«A→CNAME»' }, { protect: true });",
        ),
        ("data", "new aws.s3.Bucket('b', { bucket: '«a→b»' });"),
        (
            "data, retained",
            "new aws.s3.Bucket('b', { bucket: '«a→b»' }, { retainOnDelete: true });",
        ),
        (
            "deleted first",
            "new aws.lb.TargetGroup('g', { port: «80→81» }, { deleteBeforeReplace: true });",
        ),
        (
            "fixed name",
            "new aws.iam.Role('r', { name: 'r', path: '«/a/→/b/»' });",
        ),
        (
            "fixed name, retained",
            "new aws.iam.Role('r', { name: 'r', path: '«/a/→/b/»' }, { retainOnDelete: true });",
        ),
        (
            "fixed name in Kubernetes",
            "new k8s.apps.v1.Deployment('d', { metadata: { name: 'd' }, spec: { selector: { matchLabels: { app: '«a→b»' } } } });",
        ),
        (
            "edited elsewhere, through a call",
            "function make(bucket: string) {\n  new aws.s3.Bucket('b', { bucket });\n}\nmake('«a→b»');",
        ),
        (
            "name not known",
            "new aws.s3.Bucket(process.env.NAME, { bucket: '«a→b»' });",
        ),
    ] {
        words.add(case, &typescript(code));
    }
    words.add(
        "Python",
        &python("aws.s3.Bucket('b', bucket_prefix='«a→b»')"),
    );
    let record = "resource \"aws_route53_record\" \"r\" {\ntype = \"«A→CNAME»\"\n";
    let bucket = "resource \"aws_s3_bucket\" \"b\" {\nbucket = \"«a→b»\"\n";
    let role = "resource \"aws_iam_role\" \"r\" {\nname = \"r\"\npath = \"«/a/→/b/»\"\n";
    for (case, start, lifecycle) in [
        ("Terraform", bucket, ""),
        ("Terraform, deleted first", role, ""),
        (
            "Terraform, made first",
            role,
            "create_before_destroy = true",
        ),
        ("Terraform, protected", bucket, "prevent_destroy = true"),
        (
            "Terraform, protected, for some values",
            record,
            "prevent_destroy = true",
        ),
    ] {
        let code = format!("{start}lifecycle {{\n{lifecycle}\n}}\n}}");
        words.add(case, &terraform(&code));
    }
    assert_snapshot!(words.text);
}

#[test]
fn create_only_edit() {
    let mut words = Words::of("create-only-edit");
    for (case, code) in [
        (
            "refused",
            "new native.route53.HealthCheck('h', { healthCheckConfig: { type: '«HTTP→TCP»' } });",
        ),
        (
            "added",
            "new native.ec2.DhcpOptions('d', { «→ntpServers: ['a']» });",
        ),
        (
            "unless replaced",
            "new native.ec2.DhcpOptions('d', { «ntpServers: ['a'], →»domainName: «'a'→process.env.NAME» });",
        ),
        (
            "empty",
            "new native.ec2.DhcpOptions('d', { «→ntpServers: []» });",
        ),
        (
            "for some values",
            "new native.ec2.Vpc('v', { instanceTenancy: '«default→dedicated»' });",
        ),
    ] {
        words.add(case, &typescript(code));
    }
    let table = "  t:\n    type: aws-native:dynamodb:Table\n    properties: { tableName: «a→b» }";
    let servers =
        "  d:\n    type: aws-native:ec2:DhcpOptions\n    properties: { ntpServers: [«a→b»] }";
    words.add_on("old YAML, with data", &yaml(table), "3.175.0");
    words.add_on("old YAML, in a list", &yaml(servers), "3.175.0");
    words.add("YAML on any CLI", &yaml(table));
    words.add(
        "YAML on any CLI, protected",
        &yaml(&format!("{table}\n    options: {{ protect: true }}")),
    );
    assert_snapshot!(words.text);
}

#[test]
fn list_resized() {
    let disks = |list: &str, ignored: &str| {
        let mut entries = String::new();
        for letter in list.chars() {
            if letter.is_ascii_lowercase() {
                write!(
                    entries,
                    "{{ label: '{letter}', storagePolicyId: '{letter}-policy' }},"
                )
                .unwrap();
            } else {
                entries.push(letter);
            }
        }
        typescript(&format!(
            "new vsphere.VirtualMachine('vm', {{ disks: [{entries}] }}, {{ ignoreChanges: ['{ignored}'] }});"
        ))
    };
    let all = "disks[*].storagePolicyId";
    let mut words = Words::of("list-resized");
    words.add_on("fails", &disks("a«→b»", all), "3.175.0");
    words.add("may fail", &disks("a«→b»", all));
    words.add("may fail or shift", &disks("«a→»b", all));
    words.add(
        "may fail at an index",
        &disks("a«b→»", "disks[1].storagePolicyId"),
    );
    words.add_on("ignores nothing", &disks("a«→b»", all), "3.191.0");
    words.add_on("shifts", &disks("«a→»b", all), "3.250.0");
    words.add_on("reordered", &disks("«ab→ba»", all), "3.250.0");
    words.add_on("many shift", &disks("«a→»bcdef", all), "3.250.0");
    let unnamed = "new vsphere.VirtualMachine('vm', { disks: [«{ size: 1, storagePolicyId: 'a' }, →»\
        { size: 2, storagePolicyId: 'b' }] }, { ignoreChanges: ['disks[*].storagePolicyId'] });";
    words.add_on("entries without names", &typescript(unnamed), "3.250.0");
    let missing = "new vsphere.VirtualMachine('vm', { «→clone: { customize: { timeout: 1 } }» }, \
        { ignoreChanges: ['clone.customize.timeout'] });";
    words.add_on("a parent is missing", &typescript(missing), "3.175.0");
    let blocks = "resource \"aws_lb_listener\" \"l\" {\n\
        «default_action {\ntype = \"a\"\norder = 1\n}\n→»default_action {\ntype = \"b\"\norder = 2\n}\n\
        lifecycle {\nignore_changes = [default_action[0].order]\n}\n}";
    words.add("Terraform", &terraform(blocks));
    assert_snapshot!(words.text);
}

#[test]
fn ignored_edit() {
    let mut words = Words::of("ignored-edit");
    let long = "x".repeat(60);
    // These also pin how each kind of value is told.
    for (case, value) in [
        ("changed", "«1→true»"),
        ("added", "«undefined→'a \"b\"'»"),
        ("removed", "«{ a: 1 }→undefined»"),
        ("long", &format!("'{long}«a→b»'")),
        ("partly known", "`${process.env.A}-«a→b»`"),
        ("list", "«undefined→[1, 2]»"),
        ("list of unknown length", "«undefined→[1, ...others()]»"),
        ("reference", "«undefined→key.arn»"),
        ("alternatives", "«'a'→process.env.A ? 'b' : 'c'»"),
    ] {
        let code = format!(
            "const key = new aws.kms.Key('k');\n\
             new aws.sqs.Queue('q', {{ policy: {value} }}, {{ ignoreChanges: ['policy'] }});"
        );
        words.add(case, &typescript(&code));
    }
    let queue = "resource \"aws_sqs_queue\" \"q\" {\ndelay_seconds = «1→2»\n\
        lifecycle {\nignore_changes = [delay_seconds]\n}\n}";
    words.add("Terraform", &terraform(queue));
    assert_snapshot!(words.text);
}

#[test]
fn renamed_resource() {
    let mut words = Words::of("renamed-resource");
    for (case, code) in [
        ("data", "new aws.s3.Bucket('«a→b»');"),
        ("no data", "new aws.iam.Role('«a→b»', { path: '/' });"),
        (
            "protected",
            "new aws.s3.Bucket('«a→b»', {}, { protect: true });",
        ),
        (
            "retained",
            "new aws.s3.Bucket('«a→b»', {}, { retainOnDelete: true });",
        ),
        (
            "through a call",
            "function make(name: string) {\n  new aws.s3.Bucket(name);\n}\nmake('«a→b»');",
        ),
    ] {
        words.add(case, &typescript(code));
    }
    for (case, parent) in [("gains", "«→parent»"), ("loses", "«parent→»")] {
        let code = format!(
            "{COMPONENT}const parent = new Store('s');\nnew aws.s3.Bucket('b', {{}}, {{ {parent} }});"
        );
        words.add(&format!("{case} a parent"), &typescript(&code));
    }
    words.add("Python", &python("aws.s3.Bucket('«a→b»')"));
    for (case, parent) in [("gains", "«→parent=key»"), ("loses", "«parent=key→»")] {
        let code = format!(
            "key = aws.kms.Key('k')\naws.s3.Bucket('b', opts=pulumi.ResourceOptions({parent}))"
        );
        words.add(&format!("Python, {case} a parent"), &python(&code));
    }
    words.add("YAML", &yaml("  «a→b»: { type: 'aws:s3:Bucket' }"));
    let child = "  k: { type: 'aws:kms:Key' }\n  b: { type: 'aws:s3:Bucket'«→, options: { parent: '${k}' }» }";
    words.add("YAML, gains a parent", &yaml(child));
    let bucket = "resource \"aws_s3_bucket\" \"«a→b»\" {\nbucket = \"b\"\n\
        lifecycle {\nprevent_destroy = true\n}\n}";
    words.add("Terraform", &terraform(bucket));
    assert_snapshot!(words.text);
}

#[test]
fn stacks_and_states() {
    let code = format!(
        "{IMPORTS}new aws.s3.Bucket('b', {{ bucket: new pulumi.Config().require('name') }});"
    );
    let stacks = |names: [&str; 3]| {
        let [dev, prod, test] = names.map(|name| format!("config:\n  demo:name: {name}\n"));
        edited(&[
            NODE_PROJECT,
            ("index.ts", &code),
            ("Pulumi.dev.yaml", &dev),
            ("Pulumi.prod.yaml", &prod),
            ("Pulumi.test.yaml", &test),
        ])
    };
    let mut words = Words::of("replacing-edit");
    words.add("one stack", &stacks(["a", "«a→b»", "a"]));
    words.add("two stacks", &stacks(["a", "«a→b»", "«a→b»"]));
    let all = stacks(["«a→b»"; 3]);
    words.add("every stack", &all);
    words.add_with("every stack, one picked", &all, &["--stack", "prod"]);

    let deployed = typescript("new aws.s3.Bucket('b', { bucket: 'b' });");
    let state = r#"{"version": 3, "deployment": {"resources": [
        {"urn": "urn:pulumi:dev::demo::aws:s3/bucket:Bucket::b", "inputs": {"bucket": "a"}}]}}"#;
    deployed.write("state.json", state);
    words.add_with("a state", &deployed, &["--state", "state.json"]);
    assert_snapshot!(words.text);
}
