//! What each rule about edits says, and at which level.

use crate::{
    NODE_PROJECT, NONE, assert_unchecked, cases, edited, support::Sandbox, typescript, yaml,
};

fn subnet(rest: &str) -> Sandbox {
    yaml(&format!(
        "resources:\n  lab:\n    type: aws-native:ec2:Subnet\n    properties: {{ vpcId: v, cidrBlock: «a→b» }}\n{rest}"
    ))
}

fn disks(list: &str, ignored: &str) -> Sandbox {
    let disk = |label: &str| format!("{{ label: '{label}', storagePolicyId: '{label}-policy' }},");
    let list = list.replace('A', &disk("a")).replace('B', &disk("b"));
    typescript(&format!(
        "new vsphere.VirtualMachine('vm', {{ disks: [{list}] }}, {{ ignoreChanges: ['{ignored}'] }});"
    ))
}

fn dhcp(inputs: &str, options: &str) -> Sandbox {
    typescript(&format!(
        "new native.ec2.DhcpOptions('d', {{ {inputs} }}, {{ {options} }});"
    ))
}

fn database(inputs: &str, options: &str) -> Sandbox {
    typescript(&format!(
        "new native.dynamodb.Table('t', {{ {inputs} }}, {{ {options} }});"
    ))
}

const POLICIES: &str = "disks[*].storagePolicyId";
const OLD: [&str; 2] = ["--pulumi-version", "3.175.0"];
const NEW: [&str; 2] = ["--pulumi-version", "3.250.0"];

cases! {
    yaml_on_an_old_cli_fails: subnet(""), OLD => ["error create-only-edit"];
    yaml_on_a_new_cli_replaces: subnet(""), NEW => ["warning replacing-edit…deleted before"];
    yaml_on_an_unknown_cli_names_both: subnet(""), [] => ["warning create-only-edit…3.229.0…fails…deleted"];
    yaml_that_asks_for_it: subnet("    options: { replaceOnChanges: [cidrBlock] }"), OLD => NONE;
    yaml_ignored: subnet("    options: { ignoreChanges: [cidrBlock] }"), OLD => ["info ignored-edit"];
    ignoring_wins_over_replacing: subnet("    options: { ignoreChanges: ['*'], protect: true }"), NEW => ["info ignored-edit"];
    conditional_input: typescript("new native.ec2.Vpc('v', { instanceTenancy: '«default→dedicated»' });"), [] => ["warning create-only-edit…may fail"];
    input_that_is_not_injected: typescript("new native.route53.HealthCheck('h', { healthCheckConfig: { type: '«HTTP→TCP»' } });"), [] => ["error create-only-edit"];
    collection_added: dhcp("«→ntpServers: ['a']»", ""), [] => ["error create-only-edit: adding `ntpServers`"];
    collection_removed: dhcp("«ntpServers: ['a']→»", ""), [] => ["error create-only-edit: removing `ntpServers`"];
    collection_entry_added: dhcp("ntpServers: ['a'«→, 'b'»]", ""), [] => ["warning replacing-edit"];
    wildcard_misses_a_new_collection: dhcp("«→ntpServers: ['a']»", "replaceOnChanges: ['ntpServers[*]']"), [] => ["error create-only-edit"];
    bare_name_covers_a_new_collection: dhcp("«→ntpServers: ['a']»", "replaceOnChanges: ['ntpServers']"), [] => NONE;
    a_replacement_lets_other_edits_through: dhcp("domainName: '«a→b»', «→ntpServers: ['a']»", ""), [] => ["warning replacing-edit"];
    mutable_input: typescript("new native.sqs.Queue('q', { delaySeconds: «1→2» });"), [] => NONE;
    data_is_lost: database("tableName: '«a→b»'", ""), [] => ["warning replacing-edit…deleted with its data"];
    data_is_left_behind: database("tableName: '«a→b»'", "retainOnDelete: true"), [] => ["warning replacing-edit…left behind"];
    protected: database("tableName: '«a→b»'", "protect: true"), [] => ["error replacing-edit"];
    protected_by_this_edit: database("tableName: '«a→b»'", "«→protect: true»"), [] => ["warning replacing-edit"];
    protected_though_asked_for: database("tags: { a: '«a→b»' }", "protect: true, replaceOnChanges: ['tags']"), [] => ["error replacing-edit"];
    a_replacement_deploys_ignored_edits: database("tableName: '«a→b»', tableClass: «1→2»", "ignoreChanges: ['tableClass']"), [] => ["warning replacing-edit"];
    routine_replacement: typescript("new native.ecs.TaskDefinition('t', { family: 'f', cpu: '«256→512»' });"), [] => ["info replacing-edit"];
    azure: typescript("import * as azure from '@pulumi/azure'; new azure.storage.Account('s', { name: '«a→b»' });"), [] => ["warning replacing-edit"];
    kubernetes_selector: typescript("new k8s.apps.v1.Deployment('d', { metadata: { name: 'd' }, spec: { replicas: «1→2», selector: { matchLabels: { app: '«a→b»' } } } });"), [] => ["warning replacing-edit…spec.selector"];
    append_on_an_old_cli: disks("A«→B»", POLICIES), OLD => ["error list-resized…1 to 2"];
    append_on_a_new_cli: disks("A«→B»", POLICIES), NEW => NONE;
    append_on_an_unknown_cli: disks("A«→B»", POLICIES), [] => ["warning list-resized…3.121 to 3.189"];
    append_beside_an_index: disks("A«→B»", "disks[0].storagePolicyId"), OLD => NONE;
    first_entry_removed: disks("«A→»B", POLICIES), NEW => ["warning list-resized…(\"b\") receives \"a-policy\" from \"a\""];
    reordered: disks("«AB→BA»", POLICIES), OLD => ["warning list-resized…is reordered"];
    a_replacement_shifts_nothing: typescript("new vsphere.VirtualMachine('vm', { name: '«a→b»', disks: [«{ label: 'a', size: 1 }, →»{ label: 'b', size: 2 }] }, { ignoreChanges: ['disks[*].size'], replaceOnChanges: ['name'] });"), NEW => NONE;
    whole_list_ignored: disks("A«→B»", "disks"), OLD => ["info ignored-edit"];
    in_a_constant: typescript("const key = '«a→b»';\nnew native.dynamodb.Table('t', { tableName: key });"), [] => ["warning replacing-edit"];
    in_an_argument: typescript("function make(name: string, key: string) { new native.dynamodb.Table(name, { tableName: key }); }\nmake('x', 'a'); make('y', '«a→b»');"), [] => ["warning replacing-edit…Table \"y\""];
    in_a_yaml_variable: yaml("variables: { key: «a→b» }\nresources:\n  t: { type: 'aws-native:dynamodb:Table', properties: { tableName: '${key}' } }"), NEW => ["warning replacing-edit"];
    in_a_json_file: edited(&[NODE_PROJECT, ("keys.json", "{\"key\": \"«a→b»\"}"), ("index.ts", "import * as native from '@pulumi/aws-native'; import keys from './keys.json';\nnew native.dynamodb.Table('t', { tableName: keys.key });")]), [] => ["warning replacing-edit"];
    moved_into_a_constant: typescript("«→const key = 'a';» new native.dynamodb.Table('t', { tableName: «'a'→key» });"), [] => NONE;
    reference_to_another_resource: typescript("const a = new native.ec2.Vpc('a', {}), b = new native.ec2.Vpc('b', {});\nnew native.ec2.Subnet('s', { vpcId: «a→b».id });"), [] => ["warning replacing-edit"];
}

#[test]
fn what_is_not_known_is_listed() {
    assert_unchecked(
        &database("tableName: «'a'→process.env.KEY»", "").check(&[]),
        "cannot be compared",
    );
    assert_unchecked(
        &typescript("new cloudflare.R2Bucket('b', { location: «'a'→'b'» });").check(&[]),
        "no schema says whether",
    );
}

#[test]
fn help_that_suggests_a_replacement_says_what_is_deleted() {
    let report = subnet("").check(&OLD);
    assert!(
        report["findings"][0]["help"]
            .as_str()
            .unwrap()
            .contains("deletes Subnet \"lab\"")
    );
}
