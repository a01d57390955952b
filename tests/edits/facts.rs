//! What providers do with particular values. `«old→new»` marks the edits.

use crate::support::Sandbox;
use crate::{NONE, assert_says, edited, typescript};

const MORE_IMPORTS: &str = "import * as azure from '@pulumi/azure-native'; import * as awsx from '@pulumi/awsx'; \
    import * as eks from '@pulumi/eks'; import * as gcp from '@pulumi/gcp'; import * as cloudflare from '@pulumi/cloudflare';\n";

fn program(code: &str) -> Sandbox {
    typescript(&format!("{MORE_IMPORTS}{code}"))
}

fn root(text: &str) -> Sandbox {
    edited(&[("main.tf", &text.replace("; ", "\n"))])
}

fn block(token: &str, body: &str) -> Sandbox {
    root(&format!("resource \"{token}\" \"x\" {{; {body}; }}\n"))
}

/// The action of each step, in the plan's order.
fn actions(sandbox: &Sandbox) -> Vec<String> {
    let action = |step: &String| step.split(' ').nth(1).unwrap().to_owned();
    sandbox.steps(&[]).iter().map(action).collect()
}

#[test]
fn a_one_way_input_goes_by_its_direction() {
    for (token, body, action) in [
        (
            "aws_msk_cluster",
            "kafka_version = \"«3.5.1→3.10.0»\"",
            "update",
        ),
        (
            "aws_msk_cluster",
            "kafka_version = \"«3.10.0→3.5.1»\"",
            "replace",
        ),
        (
            "aws_elasticache_cluster",
            "engine_version = \"«6.x→6.2»\"",
            "unknown",
        ),
        (
            "azurerm_postgresql_flexible_server",
            "version = \"«13→17»\"",
            "update",
        ),
        (
            "azurerm_mysql_flexible_server",
            "storage {; size_gb = «64→32»; }",
            "replace",
        ),
        (
            "google_redis_instance",
            "redis_version = \"REDIS_«6_X→7_0»\"",
            "update",
        ),
        (
            "google_compute_subnetwork",
            "ip_cidr_range = \"10.0.0.0/«24→20»\"",
            "update",
        ),
        (
            "google_compute_subnetwork",
            "ip_cidr_range = \"10.«0→1».0.0/24\"",
            "replace",
        ),
        (
            "azurerm_kubernetes_cluster",
            "oidc_issuer_enabled = «false→true»",
            "update",
        ),
        (
            "azurerm_kubernetes_cluster",
            "oidc_issuer_enabled = «true→false»",
            "replace",
        ),
        (
            "azurerm_linux_virtual_machine_scale_set",
            "zones = [«→\"2\", »\"1\"]",
            "update",
        ),
        (
            "azurerm_linux_virtual_machine_scale_set",
            "zones = [\"1\"«, \"2\"→»]",
            "replace",
        ),
        ("aws_ebs_volume", "size = «20→10»", "fail"),
        ("aws_db_instance", "allocated_storage = «40→20»", "unknown"),
    ] {
        assert_eq!(actions(&block(token, body)), [action], "{token} {body}");
    }
}

#[test]
fn a_refused_direction_is_not_called_create_only() {
    let report = block("aws_ebs_volume", "size = «20→10»").check(&[]);
    assert_says(
        &report,
        &["error create-only-edit: …will fail: the cloud refuses this change"],
    );
}

#[test]
fn the_program_s_own_list_outranks_a_direction() {
    let code = "new gcp.compute.Disk('d', { size: «10→20» }, { replaceOnChanges: ['size'] });";
    assert_eq!(actions(&program(code)), ["replace"]);
}

#[test]
fn a_default_is_no_edit_and_a_departure_from_it_is_one() {
    for (body, expected) in [
        ("«→key_usage = \"ENCRYPT_DECRYPT\"»", &NONE[..]),
        ("«key_usage = \"ENCRYPT_DECRYPT\"→»", &NONE),
        ("«→key_usage = \"SIGN_VERIFY\"»", &["replace"]),
        ("«key_usage = \"SIGN_VERIFY\"→»", &["replace"]),
    ] {
        assert_eq!(actions(&block("aws_kms_key", body)), expected, "{body}");
    }
    let nested = "new gcp.bigtable.Instance('i', { clusters: [{ clusterId: 'a'«→, storageType: 'SSD'» }] });";
    assert_eq!(actions(&program(nested)), NONE);
}

#[test]
fn terraform_s_own_name_is_no_default_in_pulumi() {
    let code = "new aws.ec2.SecurityGroup('g', { «→description: 'Managed by Terraform'» });";
    assert_ne!(actions(&program(code)), NONE);
}

#[test]
fn the_provider_s_own_region_is_no_edit() {
    let with_region = |region: &str| {
        root(&format!(
            "provider \"google\" {{; region = \"europe-west1\"; }}; resource \"google_compute_address\" \"a\" {{; «→region = \"{region}\"»; }}\n"
        ))
    };
    assert_eq!(actions(&with_region("europe-west1")), NONE);
    assert_eq!(actions(&with_region("us-east1")), ["replace"]);
}

#[test]
fn a_document_is_compared_as_a_value() {
    let with_container = |fields: &str| {
        program(&format!(
            "const images = new aws.ecr.Repository('r');\nnew aws.ecs.TaskDefinition('t', {{ family: 'f', \
         containerDefinitions: pulumi.interpolate`[{{{fields}}}]` }});"
        ))
    };
    let image = "\"image\": \"${images.repositoryUrl}\"";
    assert_eq!(
        actions(&with_container(&format!(
            "«\"cpu\": 1, {image}→{image},  \"cpu\":1»"
        ))),
        NONE
    );
    assert_eq!(
        actions(&with_container(&format!("\"cpu\": «1→2», {image}"))),
        ["replace"]
    );
    assert_eq!(
        actions(&with_container(&format!("{image}«→, \"essential\": true»"))),
        ["unknown"]
    );
    assert_eq!(
        actions(&with_container(
            "\"command\": [«\"a\", \"b\"→\"b\", \"a\"»]"
        )),
        ["replace"]
    );
}

#[test]
fn azure_native_replaces_for_the_address_and_for_create_only_fields() {
    let database = |inputs: &str| {
        actions(&program(&format!(
            "new azure.sql.Database('d', {{ resourceGroupName: 'g', {inputs} }});"
        )))
    };
    assert_eq!(database("serverName: '«a→b»'"), ["replace"]);
    assert_eq!(database("collation: '«a→b»'"), ["replace"]);
    assert_eq!(database("maxSizeBytes: «1→2»"), ["update"]);
    assert_eq!(
        database("location: '«West Europe→westeurope»'"),
        ["unknown"]
    );
}

#[test]
fn kubernetes_updates_what_its_list_leaves_out() {
    let custom = |kind: &str, spec: &str| {
        format!("new k8s.apiextensions.CustomResource('c', {{ {kind}, spec: {spec} }});")
    };
    for (code, action) in [
        (
            custom(
                "apiVersion: 'acme.io/v1beta1', kind: 'Route'",
                "{ port: «1→2» }",
            ),
            "update",
        ),
        (
            custom(
                "apiVersion: 'apps/v1', kind: 'Deployment'",
                "{ selector: { matchLabels: { a: '«x→y»' } } }",
            ),
            "replace",
        ),
        (
            "new k8s.core.v1.ConfigMap('m', { data: { a: '«x→y»' } });".into(),
            "replace",
        ),
        (
            "const provider = new k8s.Provider('p', { enableConfigMapMutable: true });\n\
          new k8s.core.v1.ConfigMap('m', { data: { a: '«x→y»' } }, { provider });"
                .into(),
            "unknown",
        ),
        (
            "new k8s.helm.v3.Release('r', { chart: '«a→b»' });".into(),
            "update",
        ),
        (
            "new k8s.helm.v4.Chart('c', { chart: 'a', version: '«1→2»' });".into(),
            "unknown",
        ),
    ] {
        assert_eq!(actions(&program(&code)), [action], "{code}");
    }
}

#[test]
fn smaller_providers_have_facts() {
    for (source, token, body, action) in [
        (
            "cloudflare/cloudflare",
            "cloudflare_r2_bucket",
            "name = \"«a→b»\"",
            "replace",
        ),
        (
            "cloudflare/cloudflare",
            "cloudflare_dns_record",
            "ttl = «60→300»",
            "update",
        ),
        (
            "digitalocean/digitalocean",
            "digitalocean_droplet",
            "region = \"«ams3→fra1»\"",
            "replace",
        ),
        (
            "hetznercloud/hcloud",
            "hcloud_server",
            "server_type = \"«cx22→cx32»\"",
            "update",
        ),
        (
            "integrations/github",
            "github_repository",
            "description = \"«a→b»\"",
            "update",
        ),
        (
            "cyrilgdn/postgresql",
            "postgresql_database",
            "encoding = \"«UTF8→LATIN1»\"",
            "replace",
        ),
        (
            "DataDog/datadog",
            "datadog_monitor",
            "message = \"«a→b»\"",
            "update",
        ),
    ] {
        let name = token.split('_').next().unwrap();
        let text = format!(
            "terraform {{; required_providers {{; {name} = {{ source = \"{source}\" }}; }}; }}; resource \"{token}\" \"x\" {{; {body}; }}\n"
        );
        assert_eq!(actions(&root(&text)), [action], "{token}");
    }
}

#[test]
fn a_packaged_component_takes_the_step_of_the_child_that_an_input_reaches() {
    let service = |inputs: &str| {
        program(&format!(
            "new awsx.ecs.FargateService('s', {{ name: 'api', {inputs} }});"
        ))
    };
    assert_eq!(actions(&service("desiredCount: «1→2»")), ["update"]);
    let release = service("taskDefinitionArgs: { container: { name: 'c', image: '«a→b»' } }");
    assert_says(
        &release.check(&[]),
        &["info replacing-edit: …replaces the TaskDefinition inside FargateService"],
    );
    assert_eq!(
        actions(&program(
            "new awsx.ec2.Vpc('v', { cidrBlock: '10.«0→1».0.0/16' });"
        )),
        ["replace"]
    );
    assert_eq!(
        actions(&program(
            "new awsx.ec2.Vpc('v', { numberOfAvailabilityZones: «3→2» });"
        )),
        ["unknown"]
    );
    let ignoring = "new awsx.ecr.Repository('r', { name: '«a→b»' }, { ignoreChanges: ['name'] });";
    assert_eq!(actions(&program(ignoring)), ["unknown"]);
}

#[test]
fn a_finding_names_what_is_lost_with_a_container() {
    let sandbox = root(
        "resource \"google_bigquery_dataset\" \"d\" {; dataset_id = \"d\"; location = \"«EU→US»\"; }; \
        resource \"google_bigquery_table\" \"in\" {; dataset_id = google_bigquery_dataset.d.dataset_id; }; \
        resource \"google_bigquery_table\" \"out\" {; dataset_id = \"other\"; }\n",
    );
    let report = sandbox.check(&[]);
    assert_says(
        &report,
        &["warning …not made again: google_bigquery_table.in"],
    );
    assert!(!report.to_string().contains("table.out"));
}

#[test]
fn a_restored_resource_does_not_start_empty() {
    let report = block("aws_ebs_volume", "snapshot_id = \"«a→b»\"").check(&[]);
    assert_says(
        &report,
        &["deleted with its data, and the new one has only what `snapshot_id` restores"],
    );
}

#[test]
fn only_an_output_that_no_update_changes_has_a_safe_fix() {
    let sandbox = block(
        "aws_lambda_function",
        "lifecycle {; ignore_changes = [arn, version]; }",
    );
    sandbox.run(&["check", "--fix"]);
    let left = std::fs::read_to_string(sandbox.path("main.tf")).unwrap();
    assert!(left.contains("[version]"), "{left}");
    assert!(!sandbox.run(&["check"]).stdout.contains("no effect"));
}

#[test]
fn a_fix_only_respells_the_same_word() {
    for (written, fixed) in [
        ("etags", "etags"),
        ("api", "api"),
        ("name", "name"),
        ("instanceTpye", "instanceType"),
        ("tag", "tags"),
        ("user_data", "userData"),
    ] {
        let sandbox = program(&format!(
            "new aws.ec2.Instance('i', {{ launchTemplate: {{ name: 'n' }} }}, {{ ignoreChanges: ['{written}'] }});"
        ));
        sandbox.run(&["check", "--fix", "--unsafe-fixes"]);
        let left = std::fs::read_to_string(sandbox.path("index.ts")).unwrap();
        assert!(left.contains(&format!("['{fixed}']")), "{left}");
    }
}

#[test]
fn a_short_name_is_not_sought_inside_what_the_program_leaves_out() {
    let code = "new azure.network.SecurityRule('r', {}, { ignoreChanges: ['tags'] });";
    let report = program(code).check(&[]).to_string();
    assert!(
        report.contains("unknown-property") && !report.contains("SecurityGroups"),
        "{report}"
    );
}

#[test]
fn a_second_resource_of_a_fixed_name_is_an_error() {
    let code =
        "new aws.s3.Bucket('a', { bucket: 'b' });«→new aws.s3.Bucket('c', { bucket: 'b' });»";
    assert_says(
        &program(code).check(&[]),
        &["error renamed-resource: …another resource has its fixed name"],
    );
}

#[test]
fn a_namespace_that_comes_or_goes_is_weighed_against_the_usual_one() {
    let claim = |namespace: &str| {
        program(&format!("new k8s.core.v1.PersistentVolumeClaim('c', {{ metadata: {{ name: 'c'{namespace} }} }});")).check(&[])
    };
    assert_says(&claim("«, namespace: 'prod'→»"), &["warning …may replace"]);
    assert_says(&claim("«→, namespace: 'default'»"), &NONE);
}

#[test]
fn a_renamed_object_of_a_fixed_name_is_one_object() {
    let report =
        program("new k8s.core.v1.Namespace('«a→b»', { metadata: { name: 'web' } });").check(&[]);
    assert_says(&report, &["warning renamed-resource: …the same object"]);
}

#[test]
fn a_resource_group_takes_along_what_holds_data() {
    let code = "new azure.resources.ResourceGroup('g', { resourceGroupName: 'g', location: '«eastus→westus»' });\n\
                new azure.storage.StorageAccount('s', { resourceGroupName: 'g' });";
    assert_says(
        &program(code).check(&[]),
        &["warning …not made again: StorageAccount \"s\""],
    );
}

#[test]
fn a_smaller_claim_is_refused_and_another_unit_is_not_compared() {
    let claim = |size: &str| {
        actions(&program(&format!(
            "new k8s.core.v1.PersistentVolumeClaim('c', {{ spec: {{ resources: {{ requests: {{ storage: '{size}' }} }} }} }});"
        )))
    };
    assert_eq!(claim("«20→10»Gi"), ["fail"]);
    assert_eq!(claim("«10→20»Gi"), ["update"]);
    assert_ne!(claim("«500Gi→1Ti»"), ["fail"]);
}

#[test]
fn an_update_of_a_packaged_component_keeps_its_identifiers() {
    let code = "const vpc = new awsx.ec2.Vpc('v', { tags: { a: '«x→y»' } });\nnew aws.ec2.SecurityGroup('g', { vpcId: vpc.vpcId });";
    assert_eq!(actions(&program(code)), ["update"]);
}

#[test]
fn a_value_unless_it_is_null_is_that_value() {
    let text = "variable \"n\" {}; resource \"aws_sqs_queue\" \"q\" {; name = «var.n != null ? var.n : null→var.n»; }\n";
    assert_eq!(actions(&root(text)), NONE);
}
