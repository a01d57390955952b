//! Edits whose effect comes from the facts of Terraform's providers.

use crate::support::{Sandbox, unchecked};
use crate::{NONE, assert_says, assert_unchecked, cases, edited, typescript};

fn aws(class: &str, inputs: &str) -> Sandbox {
    typescript(&format!("new aws.{class}('r', {{ {inputs} }});"))
}

fn gcp(class: &str, inputs: &str) -> Sandbox {
    typescript(&format!(
        "import * as gcp from '@pulumi/gcp'; new gcp.{class}('r', {{ {inputs} }});"
    ))
}

fn hcl(kind: &str, body: &str) -> Sandbox {
    edited(&[(
        "main.tf",
        &format!("resource \"{kind}\" \"r\" {{\n{body}\n}}\n"),
    )])
}

cases! {
    key_of_a_table: aws("dynamodb.Table", "hashKey: '«a→b»'"), [] => ["warning replacing-edit: changing `hashKey` replaces…with its data"];
    target_group: aws("lb.TargetGroup", "port: «80→81»"), [] => ["info replacing-edit: changing `port` replaces"];
    removed_flag: aws("rds.Instance", "«storageEncrypted: true→»"), [] => ["warning replacing-edit: removing `storageEncrypted` may replace…default"];
    removed_block: aws("eks.Cluster", "«encryptionConfig: { resources: ['secrets'] }→»"), [] => ["replacing-edit: removing `encryptionConfig` may replace"];
    only_removal_replaces: aws("amp.Workspace", "«alias: 'a'→»"), [] => ["warning replacing-edit: removing `alias` may replace"];
    adding_replaces: hcl("aws_cognito_user_pool_domain", "«→certificate_arn = \"a\"»"), [] => ["warning replacing-edit: adding `certificate_arn` may replace"];
    corrected_to_sometimes: aws("opensearch.Domain", "encryptAtRest: { enabled: «false→true» }"), [] => ["warning replacing-edit…may replace"];
    switch_is_on: aws("ec2.Instance", "userData: '«a→b»', userDataReplaceOnChange: true"), [] => ["replacing-edit: changing `userData` replaces"];
    immutable_config_map: hcl("kubernetes_config_map_v1", "data = { a = \"«1→2»\" }\nimmutable = true"), [] => ["warning replacing-edit: changing `data.a` replaces"];
    type_that_only_beta_has: gcp("firebase.WebApp", "project: '«a→b»'"), [] => ["replacing-edit: changing `project` replaces"];
    beta_in_terraform: hcl("google_firebase_web_app", "provider = google-beta\nproject = \"«a→b»\""), [] => ["warning replacing-edit"];
    azurerm: hcl("azurerm_storage_account", "location = \"«westus→eastus»\""), [] => ["warning replacing-edit: changing `location` replaces…with its data"];
    a_path_is_no_long_form: aws("cloudwatch.LogGroup", "name: '«logs→app/logs»'"), [] => ["warning replacing-edit"];
    another_long_form: gcp("compute.Subnetwork", "network: '«main→projects/p/global/networks/domain»'"), [] => ["replacing-edit"];
    differs_within_a_major: aws("route53.Record", "type: '«A→CNAME»'"), [] => ["replacing-edit: changing `type` may replace"];
    json_policy: aws("ecr.LifecyclePolicy", r#"policy: '{"rules": [«1→2»]}'"#), [] => ["replacing-edit: changing `policy` replaces"];
    flag_on_effective_labels: gcp("compute.InstanceTemplate", "labels: { a: '«1→2»' }"), [] => ["replacing-edit: changing `labels.a` replaces"];
    case_counts_in_a_name: aws("rds.Instance", "dbName: '«app→App»'"), [] => ["warning replacing-edit: changing `dbName` replaces"];
    case_counts_elsewhere: hcl("random_pet", "prefix = \"«a→A»\""), [] => ["replacing-edit: changing `prefix` replaces"];
    helm: hcl("helm_release", "namespace = \"«a→b»\""), [] => ["warning replacing-edit"];
}

#[test]
fn what_updates_in_place_is_neither_reported_nor_unchecked() {
    let deployment = "spec {\ntemplate {\nspec {\ncontainer {\nimage = \"«a→b»\"\n}\n}\n}\n}";
    for sandbox in [
        aws("amp.Workspace", "alias: '«a→b»'"),
        aws("amp.Workspace", "«→alias: 'a'»"),
        aws("autoscaling.Group", "maxSize: «1→2»"),
        aws("cloudwatch.MetricAlarm", "statistic: '«Sum→Average»'"),
        aws("ec2.Instance", "userData: '«a→b»'"),
        aws(
            "ec2.Instance",
            "userData: '«a→b»', userDataReplaceOnChange: false",
        ),
        hcl(
            "aws_cognito_user_pool_domain",
            "certificate_arn = \"«a→b»\"",
        ),
        hcl("kubernetes_config_map_v1", "data = { a = \"«1→2»\" }"),
        hcl("kubernetes_deployment_v1", deployment),
        hcl("azurerm_storage_account", "tags = { a = \"«1→2»\" }"),
    ] {
        let report = sandbox.check(&[]);
        assert_says(&report, &NONE);
        assert_eq!(unchecked(&report), NONE);
    }
}

#[test]
fn what_turns_on_something_unknown_is_unchecked() {
    for (sandbox, input) in [
        // The provider keeps the deployed value of a computed input.
        (
            aws("rds.Instance", "«availabilityZone: 'a'→»"),
            "`availabilityZone`",
        ),
        (
            aws("rds.Instance", "«storageEncrypted: false→»"),
            "`storageEncrypted`",
        ),
        (
            aws("amp.Workspace", "alias: «'a'→process.env.ALIAS»"),
            "`alias`",
        ),
        // It replaces if the architecture changes.
        (
            aws("ec2.Instance", "instanceType: '«t3.micro→t4g.micro»'"),
            "`instanceType`",
        ),
        (
            aws(
                "ec2.Instance",
                "instanceType: «'t3.micro'→process.env.SIZE»",
            ),
            "`instanceType`",
        ),
        (
            aws(
                "ec2.Instance",
                "userData: '«a→b»', userDataReplaceOnChange: !process.env.KEEP",
            ),
            "`userData`",
        ),
        (
            hcl(
                "kubernetes_secret_v1",
                "data = { a = \"«1→2»\" }\nimmutable = var.is_locked",
            ),
            "`data",
        ),
    ] {
        assert_unchecked(&sandbox.check(&[]), input);
    }
}

#[test]
fn another_spelling_of_a_value_is_unchecked() {
    for sandbox in [
        hcl(
            "azurerm_storage_account",
            "location = \"«West Europe→westeurope»\"",
        ),
        hcl("google_bigquery_dataset", "location = \"«eu→EU»\""),
        hcl(
            "aws_route53_record",
            "name = \"«www.example.com→www.example.com.»\"",
        ),
        aws("route53.Record", "name: '«WWW→www»'"),
        gcp("storage.Bucket", "location: '«us→US»'"),
        gcp(
            "compute.Subnetwork",
            "network: '«main→projects/p/global/networks/main»'",
        ),
        aws(
            "ecs.TaskDefinition",
            r#"containerDefinitions: '[{"a": [«1, 2→2, 1»]}]'"#,
        ),
    ] {
        assert_unchecked(&sandbox.check(&[]), "two spellings");
    }
}

#[test]
fn each_major_has_its_own_facts() {
    let said = |version: &str| {
        let required = format!(
            "terraform {{\nrequired_providers {{\naws = {{ version = \"{version}\" }}\n}}\n}}\n"
        );
        let pool = "resource \"aws_cognito_user_pool\" \"r\" {\nname = \"«a→b»\"\n}\n";
        edited(&[("main.tf", &(required + pool))]).check(&[])
    };
    assert_says(&said("~> 5.0"), &["replacing-edit"]);
    assert_says(&said("~> 6.0"), &NONE);
}

#[test]
fn an_edit_at_the_end_of_a_large_encoded_value_is_seen() {
    let settings: String = (0..500).map(|nth| format!("k{nth:03}: 1, ")).collect();
    let task = format!(
        "new aws.ecs.TaskDefinition('a', {{ containerDefinitions: JSON.stringify({{ {settings} z: «1→2» }}) }});"
    );
    assert_says(
        &typescript(&task).check(&[]),
        &["changing `containerDefinitions` replaces"],
    );
}

#[test]
fn an_output_that_repeats_an_edited_input_has_its_new_value() {
    let program = |description: &str| {
        typescript(&format!(
            "const role = new aws.iam.Role('r', {{ description: {description}, maxSessionDuration: «3600→7200» }});\n\
             new aws.sqs.Queue('q', {{ name: role.description }});"
        ))
    };
    crate::assert_says(
        &program("«'a'→'b'»").check(&[]),
        &["warning…`name` comes from Role \"r\"…replaces Queue"],
    );
    assert_eq!(unchecked(&program("'a'").check(&[])), [""; 0]);
}
