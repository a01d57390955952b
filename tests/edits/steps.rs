//! The action that the plan gives each resource.

use pulint::plan::Action;
use pulint::{Base, Options};
use serde_json::json;

use crate::plan_cases::versions;
use crate::support::Sandbox;
use crate::{IMPORTS, NODE_PROJECT};

/// Every step, as `address: action`. An unknown one gives the end of its reason.
pub fn planned(sandbox: &Sandbox, base: Base, cli: Option<&str>) -> Vec<String> {
    let mut options = Options::new(&sandbox.root);
    options.paths = vec!["after".into()];
    options.base = base;
    options.pulumi_version = cli.map(str::to_owned);
    let (_, steps) = pulint::check_with_steps(&options).unwrap();
    let mut lines = Vec::new();
    for step in steps {
        let action = match step.action {
            Action::Move { from } => format!("Move from {from}"),
            Action::Unknown(reason) => format!("Unknown, {reason}"),
            other => format!("{other:?}"),
        };
        lines.push(format!("{}: {action}", step.address));
    }
    lines
}

pub fn between(files: &[(&str, &str)], cli: Option<&str>) -> Vec<String> {
    let sandbox = Sandbox::with(&[]);
    for (path, marked) in files {
        for (side, text) in ["before", "after"].into_iter().zip(versions(marked)) {
            sandbox.write(&format!("{side}/{path}"), text);
        }
    }
    planned(&sandbox, Base::Folder("before".into()), cli)
}

pub fn on_cli(cli: Option<&str>, code: &str) -> Vec<String> {
    between(
        &[NODE_PROJECT, ("index.ts", &format!("{IMPORTS}{code}\n"))],
        cli,
    )
}

pub fn pulumi(code: &str) -> Vec<String> {
    on_cli(Some("3.250.0"), code)
}

pub fn terraform(code: &str) -> Vec<String> {
    between(
        &[("main.tf", &format!("{}\n", code.replace("; ", "\n")))],
        None,
    )
}

/// The patterns account for every step, so a resource with none or with two fails the test. `…` stands for any text.
#[track_caller]
pub fn assert_steps(steps: &[String], patterns: &[&str]) {
    let matches = |(step, pattern): (&String, &&str)| match pattern.split_once('…') {
        Some((start, part)) => step.starts_with(start) && step.contains(part),
        None => step == pattern,
    };
    assert!(
        steps.len() == patterns.len() && steps.iter().zip(patterns).all(matches),
        "expected {patterns:#?}, found {steps:#?}"
    );
}

macro_rules! steps {
    ($($name:ident: $steps:expr => $patterns:expr;)*) => {$(
        #[test]
        fn $name() {
            crate::steps::assert_steps(&$steps, &$patterns);
        }
    )*};
}
pub(crate) use steps;

steps! {
    each_resource_of_either_version_has_one_step: pulumi(
        "new aws.sqs.Queue('same', { delaySeconds: 1 });
         new aws.sqs.Queue('tuned', { delaySeconds: «1→2» });
         new aws.ebs.Volume('moved', { availabilityZone: '«a→b»' });
         «new aws.sns.Topic('old', {});→new aws.s3.Bucket('new', {});»"
    ) => [
        "Queue \"same\": Same",
        "Queue \"tuned\": Update",
        "Volume \"moved\": Replace(CreateFirst)",
        "Bucket \"new\": Create",
        "Topic \"old\": Delete",
    ];
    a_rename_is_a_create_and_a_delete: pulumi("new aws.sqs.Queue('«a→b»', {});")
        => ["Queue \"b\": Create", "Queue \"a\": Delete"];
    an_alias_moves: pulumi("new aws.sqs.Queue('«a→b»', {}, { aliases: [«→{ name: 'a' }»] });")
        => ["Queue \"b\": Move from Queue \"a\""];
    the_action_of_an_edit_stands_over_a_move: pulumi(
        "new aws.sqs.Queue('«a→b»', { delaySeconds: «1→2» }, { aliases: [{ name: 'a' }] });"
    ) => ["Queue \"b\": Update"];
    an_alias_that_is_not_known_may_cover_anything: pulumi(
        "«new aws.sns.Topic('a', {});→new aws.sqs.Queue('b', {}, { aliases: [process.env.URN] });»"
    ) => ["Queue \"b\": Unknown…alias", "Topic \"a\": Unknown…alias"];
    two_claims_on_one_address: pulumi(
        "«new aws.sqs.Queue('a', {});→for (const n of ['b', 'c']) new aws.sqs.Queue(n, {}, { aliases: [{ name: 'a' }] });»"
    ) => ["Queue \"b\": Move from Queue \"a\"", "Queue \"c\": Fail(InvalidMove)"];
    a_name_that_is_not_known_is_neither_new_nor_gone: pulumi("new aws.sqs.Queue(«'a'→process.env.NAME», {});")
        => ["this Queue: Unknown…pair", "Queue \"a\": Unknown…pair"];
    protection_fails_a_delete_even_if_retained: pulumi(
        "«new aws.sqs.Queue('q', {}, { protect: true, retainOnDelete: true });→»"
    ) => ["Queue \"q\": Fail(Protected)"];
    retention_forgets: pulumi("«new aws.sqs.Queue('q', {}, { retainOnDelete: true });→»") => ["Queue \"q\": Forget"];
    protection_that_is_not_known: pulumi("«new aws.sqs.Queue('q', {}, { protect: !!process.env.P });→»")
        => ["Queue \"q\": Unknown…may fail"];
    protection_on_both_sides_fails_a_replacement: pulumi(
        "new aws.ebs.Volume('kept', { availabilityZone: '«a→b»' }, { protect: true });
         new aws.ebs.Volume('added', { availabilityZone: '«a→b»' }, { protect: «false→true», deleteBeforeReplace: true });"
    ) => ["Volume \"kept\": Fail(Protected)", "Volume \"added\": Replace(DeleteFirst)"];
    a_provider_may_delete_first: pulumi("new native.ec2.Vpc('v', { cidrBlock: '«a→b»' });")
        => ["Vpc \"v\": Replace(DeleteFirst)"];
    a_refused_update_fails: pulumi("new native.ec2.DhcpOptions('o', { «→ntpServers: ['a']» });")
        => ["DhcpOptions \"o\": Fail(Refused)"];
    an_ignored_edit_is_no_change: pulumi(
        "new aws.sqs.Queue('q', { delaySeconds: «1→2» }, { ignoreChanges: ['delaySeconds'] });"
    ) => ["Queue \"q\": Same"];
    an_edit_that_may_be_ignored: pulumi(
        "new aws.sqs.Queue('q', { delaySeconds: «1→2» }, { ignoreChanges: process.env.X ? ['delaySeconds'] : [] });"
    ) => ["Queue \"q\": Update"];
    a_resize_fails_on_an_old_cli: on_cli(Some("3.150.0"), RESIZED) => ["Instance \"i\": Fail(InapplicablePath)"];
    a_resize_on_a_cli_that_is_not_known: on_cli(None, RESIZED) => ["Instance \"i\": Unknown…may fail"];

    a_condition_that_is_not_known: pulumi("«→if (process.env.X) »new aws.sqs.Queue('q', {});")
        => ["Queue \"q\": Unknown…whether it exists"];
    a_condition_that_stays_the_same: pulumi(
        "if (process.env.X) { new aws.sqs.Queue('same', {}); «new aws.sqs.Queue('gone', {});→» }"
    ) => ["Queue \"same\": Same", "Queue \"gone\": Unknown…condition"];
    deletion_protection_is_read_from_the_base: pulumi(
        "«new aws.dynamodb.Table('gone', { deletionProtectionEnabled: true });→»
         new aws.dynamodb.Table('freed', { hashKey: '«a→b»', deletionProtectionEnabled: «true→false» });"
    ) => ["Table \"freed\": Fail(DeletionRefused)", "Table \"gone\": Fail(DeletionRefused)"];
    an_import_is_no_create: pulumi("«→new aws.sqs.Queue('q', {}, { import: 'id' });»") => ["Queue \"q\": Import"];
    a_gap_may_hide_what_seems_gone: between(&[
        NODE_PROJECT,
        ("index.ts", &format!("{IMPORTS}«new aws.sqs.Queue('q', {{}});→import './more';»")),
        ("more.ts", "«→new aws.sqs.Queue('q', {»"),
    ], None) => ["Queue \"q\": Unknown…not evaluated"];
    a_packaged_component_whose_inputs_change: pulumi(
        "import * as awsx from '@pulumi/awsx';
         new awsx.ec2.Vpc('same', { cidrBlock: 'a' }); new awsx.ec2.Vpc('edited', { subnetStrategy: '«a→b»' });"
    ) => ["Vpc \"same\": Same", "Vpc \"edited\": Unknown…subnetStrategy"];

    terraform_deletes_first_unless_told: terraform(
        "resource \"random_pet\" \"a\" {; length = «1→2»; }; \
         resource \"random_pet\" \"b\" {; length = «1→2»; lifecycle {; create_before_destroy = true; }; }"
    ) => ["random_pet.a: Replace(DeleteFirst)", "random_pet.b: Replace(CreateFirst)"];
    count_implies_a_move: terraform("resource \"random_pet\" \"a\" {; «→count = 2»; }")
        => ["random_pet.a[0]: Move from random_pet.a", "random_pet.a[1]: Create"];
    moves_chain: terraform(
        "resource \"random_pet\" \"«a→c»\" {}; \
         «→moved {; from = random_pet.b; to = random_pet.c; }; moved {; from = random_pet.a; to = random_pet.b; }»"
    ) => ["random_pet.c: Move from random_pet.a"];
    a_move_into_a_module_is_not_followed: terraform(
        "«resource \"random_pet\" \"a\" {}→module \"m\" {; source = \"acme/m/aws\"; }; \
         moved {; from = random_pet.a; to = module.m.random_pet.a; }»"
    ) => ["module.m: Unknown…not at hand", "random_pet.a: Unknown…not at hand"];
    removed_forgets_or_deletes_as_it_says: terraform(
        "«resource \"random_pet\" \"a\" {}→removed {; from = random_pet.a; lifecycle {; destroy = false; }; }»; \
         «resource \"random_pet\" \"b\" {}→removed {; from = random_pet.b; lifecycle {; destroy = true; }; }»; \
         «resource \"random_pet\" \"c\" {}→removed {; from = random_pet.c; }»"
    ) => ["random_pet.a: Forget", "random_pet.b: Delete", "random_pet.c: Unknown…stays in the cloud"];
    prevent_destroy_is_read_from_the_program: terraform(
        "resource \"random_pet\" \"a\" {; length = «1→2»; lifecycle {; prevent_destroy = «false→true»; }; }; \
         resource \"random_id\" \"b\" {; count = «2→1»; byte_length = 1; lifecycle {; prevent_destroy = true; }; }"
    ) => ["random_pet.a: Fail(Protected)", "random_id.b[0]: Same", "random_id.b[1]: Fail(ProtectedInstance)"];
    a_trigger_reaches_every_instance: terraform(
        "resource \"random_pet\" \"a\" {; length = «1→2»; }; \
         resource \"random_pet\" \"b\" {; count = 2; lifecycle {; replace_triggered_by = [random_pet.a]; }; }"
    ) => [
        "random_pet.a: Replace(DeleteFirst)",
        "random_pet.b[0]: Replace(DeleteFirst)",
        "random_pet.b[1]: Replace(DeleteFirst)",
    ];
}

#[test]
fn no_block_in_a_long_chain_of_triggers_looks_the_same() {
    let mut code = "resource \"random_pet\" \"p0\" {; length = «1→2»; }".to_owned();
    for nth in 1..30 {
        let lifecycle = format!(
            "lifecycle {{; replace_triggered_by = [random_pet.p{}]; }}",
            nth - 1
        );
        code += &format!("; resource \"random_pet\" \"p{nth}\" {{; {lifecycle}; }}");
    }
    let steps = terraform(&code);
    assert_eq!(
        steps.iter().filter(|step| step.contains("Replace")).count(),
        30
    );
}

const RESIZED: &str = "new aws.ec2.Instance('i', { ebsBlockDevices: [{ deviceName: 'a', volumeSize: 1 }\
    «, { deviceName: 'b', volumeSize: 2 }→»] }, { ignoreChanges: ['ebsBlockDevices[*].volumeSize'] });";

#[test]
fn what_only_a_state_has_is_deleted_only_if_the_program_declared_it() {
    let record = |types: &str, name: &str, inputs| json!({"urn": format!("urn:pulumi:dev::demo::{types}::{name}"), "inputs": inputs});
    let queue = "aws:sqs/queue:Queue";
    let resources = [
        record("pulumi:pulumi:Stack", "demo-dev", json!({})),
        record("pulumi:providers:aws", "default_7_0_0", json!({})),
        record(
            queue,
            "same",
            json!({"__defaults": ["name"], "name": "same-1a2b"}),
        ),
        record(queue, "trimmed", json!({"delaySeconds": 5})),
        record(queue, "gone", json!({})),
        record(&format!("acme:index:Thing${queue}"), "child", json!({})),
    ];
    let state = json!({"version": 3, "deployment": {"resources": resources}});
    let code =
        format!("{IMPORTS}new aws.sqs.Queue('same', {{}}); new aws.sqs.Queue('trimmed', {{}});");
    let sandbox = Sandbox::with(&[
        ("after/Pulumi.yaml", NODE_PROJECT.1),
        ("after/index.ts", &code),
        ("state.json", &state.to_string()),
    ]);
    assert_steps(
        &planned(&sandbox, Base::State("state.json".into()), None),
        &[
            "Queue \"same\": Same",
            "Queue \"trimmed\": Unknown…may have been removed",
            "Stack \"demo-dev\": Same",
            "aws \"default_7_0_0\": Same",
            "Queue \"gone\": Delete",
            "Queue \"child\": Unknown…child of a component",
        ],
    );
}
