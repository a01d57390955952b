//! The embedded tables, the names that find a type in them, and the `schema` commands.

use pulint::catalog::{Catalog, CatalogOptions, commands};
use pulint::path::PropertyPath;
use pulint::schema::{Found, Shape, TypeName, embedded_tables, package_of_unbound_name};

use crate::support::{SCHEMA, Sandbox, class, find, token};

fn embedded(name: &TypeName, version: Option<&str>) -> Result<Found, String> {
    find(
        &Catalog::default(),
        name,
        &Sandbox::with(&[]).path(""),
        version,
    )
}

#[test]
fn every_pinned_table_is_embedded_and_whole() {
    assert_eq!(
        embedded_tables().len(),
        include_str!("../../rules/schemas/manifest.toml")
            .matches("\n[[")
            .count()
    );
    for table in embedded_tables() {
        assert_eq!(table.verify(), Ok(()), "{table:?}");
    }
}

#[test]
fn each_way_of_naming_a_type_finds_it() {
    for (name, expected) in [
        (token("aws:s3:Bucket"), "aws:s3/bucket:Bucket"),
        (token("aws:S3:bucket"), "aws:s3/bucket:Bucket"),
        (
            token("random:RandomPet"),
            "random:index/randomPet:RandomPet",
        ),
        (token("eks:Cluster"), "eks:index:Cluster"),
        (token("pulumi:providers:aws"), "pulumi:providers:aws"),
        (
            class("@pulumi/aws", "lambda.Function"),
            "aws:lambda/function:Function",
        ),
        (
            class("@pulumi/aws", "ec2.instance.Instance"),
            "aws:ec2/instance:Instance",
        ),
        (class("@pulumi/aws", "Provider"), "pulumi:providers:aws"),
        (
            class("@pulumi/azure-native", "keyvault.Vault"),
            "azure-native:keyvault:Vault",
        ),
        (
            class("@pulumi/kubernetes", "networking.v1.Ingress"),
            "kubernetes:networking.k8s.io/v1:Ingress",
        ),
        (
            class("@muhlba91/pulumi-proxmoxve", "vm.VirtualMachine"),
            "proxmoxve:VM/virtualMachine:VirtualMachine",
        ),
    ] {
        assert_eq!(
            embedded(&name, None)
                .map(|found| found.schema.token.clone())
                .as_deref(),
            Ok(expected)
        );
    }
}

#[test]
fn a_former_token_finds_the_type_in_a_release_that_has_dropped_it() {
    let found = embedded(&token("aws:elasticloadbalancing:Attachment"), Some("7.0.0"));
    assert_eq!(found.unwrap().schema.token, "aws:elb/attachment:Attachment");
}

#[test]
fn a_miss_gives_its_reason() {
    for (name, expected) in [
        (token("acme:Gear"), "no schema for provider acme"),
        (class("express", "Router"), "no schema for package express"),
        (
            class("@acme/pulumi-aws", "s3.Bucket"),
            "no schema for package @acme/pulumi-aws",
        ),
        (token("aws:s3:Buckett"), "has no type aws:s3:Buckett"),
        (token("aws:"), "has no type aws:"),
        // A dated API version has properties of its own.
        (
            token("azure-native:storage/v20220901:StorageAccount"),
            "has no type",
        ),
        (
            class("@pulumi/azure-native", "storage.v20220901.StorageAccount"),
            "has no type",
        ),
    ] {
        let reason = embedded(&name, None).unwrap_err();
        assert!(reason.contains(expected), "{reason}");
    }
}

#[test]
fn the_version_chooses_the_table() {
    let record = class("@pulumi/aws", "opsworks.Stack");
    let older = embedded(&record, None).unwrap();
    assert!(older.version.starts_with("6.") && !older.exact);
    assert!(embedded(&record, Some(&older.version)).unwrap().exact);
    assert!(!embedded(&record, Some("6.0.0")).unwrap().exact);
    assert!(embedded(&record, Some("7.0.0")).is_err());
}

#[test]
fn replacement_facts_are_kept_apart() {
    let facts = |name| {
        embedded(&token(name), None)
            .unwrap()
            .schema
            .replacement
            .clone()
    };
    let has = |paths: &[String], path: &str| paths.iter().any(|one| one == path);
    let vpc = facts("aws-native:ec2:Vpc");
    assert!(has(&vpc.injected, "cidrBlock") && has(&vpc.create_only, "cidrBlock"));
    assert_eq!(vpc.conditionally_create_only, ["instanceTenancy"]);
    let check = facts("aws-native:route53:HealthCheck");
    assert!(has(&check.create_only, "healthCheckConfig.type") && check.injected.is_empty());
    let account = facts("azure:storage:Account");
    assert!(
        has(&account.by_provider, "location")
            && has(&account.sometimes_by_provider, "accountReplicationType")
    );
}

#[test]
fn every_aws_gcp_and_azure_type_that_holds_data_has_answers() {
    let rows = include_str!("../../rules/facts/holds-data.tsv").lines();
    let mut checked = 0;
    for row in rows.filter(|row| {
        ["aws:", "gcp:", "azure:"]
            .iter()
            .any(|start| row.starts_with(start))
    }) {
        let columns: Vec<&str> = row.split('\t').collect();
        let source = format!("hashicorp/{}", columns[1].split('_').next().unwrap());
        for name in [
            token(columns[0]),
            TypeName::Terraform {
                source,
                name: columns[1].into(),
            },
        ] {
            let facts = embedded(&name, None).unwrap().schema.replacement.clone();
            assert!(
                facts.by_provider.len() + facts.sometimes_by_provider.len() + facts.in_place.len()
                    > 0,
                "{row}"
            );
            checked += 1;
        }
    }
    assert!(checked > 100);
}

#[test]
fn nine_in_ten_types_of_every_aws_gcp_and_azure_table_have_answers() {
    let providers = ["aws", "gcp", "azure"];
    let tables: Vec<_> = embedded_tables()
        .iter()
        .filter(|table| providers.contains(&&*table.info().name))
        .collect();
    assert!(tables.len() > providers.len());
    for table in tables {
        let facts = table
            .entries()
            .map(|entry| table.resource(&entry).unwrap().replacement);
        let answered = facts
            .filter(|facts| !facts.by_provider.is_empty() || !facts.in_place.is_empty())
            .count();
        assert!(
            answered * 10 >= table.resource_count() * 9,
            "{table:?} has {answered}"
        );
    }
}

#[test]
fn a_corrected_attribute_exists_and_has_no_sure_answer() {
    let rows = include_str!("../../rules/terraform/corrections.tsv")
        .lines()
        .filter(|row| !row.starts_with('#'));
    for columns in rows.map(|row| Vec::from_iter(row.split('\t'))) {
        let provider = columns[0]
            .split('_')
            .next()
            .unwrap()
            .replace("google", "google-beta");
        let mut sources = pulint::schema::embedded_tables()
            .iter()
            .map(|table| &table.info().name);
        let name = TypeName::Terraform {
            source: sources
                .find(|source| source.ends_with(&format!("/{provider}")))
                .unwrap()
                .clone(),
            name: columns[0].into(),
        };
        let schema = embedded(&name, None).unwrap().schema;
        for attribute in columns[1].split(' ').filter(|attribute| *attribute != "*") {
            let text = attribute.replace('.', "[*].");
            let path = PropertyPath::parse(&text).unwrap();
            assert!(
                schema.walk(&schema.inputs, &path).is_ok(),
                "{} has no {attribute}",
                columns[0]
            );
            let is_sure =
                schema.replacement.by_provider.contains(&text) || schema.is_known_to_update(&path);
            assert!(!is_sure, "{} {attribute}", columns[0]);
        }
    }
}

#[test]
fn renamed_types_take_their_originals_facts() {
    for (name, input) in [
        ("random:RandomPassword", "length"),
        ("gcp:projects:IAMMember", "role"),
        ("aws:lb:LoadBalancer", "internal"),
        ("aws:ec2:RouteTable", "vpcId"),
    ] {
        let facts = embedded(&token(name), None)
            .unwrap()
            .schema
            .replacement
            .clone();
        assert!(facts.by_provider.iter().any(|path| path == input), "{name}");
    }
}

#[test]
fn classes_that_are_written_by_hand_are_open() {
    for (path, is_component) in [
        ("helm.v3.Chart", true),
        ("yaml.ConfigFile", true),
        ("apiextensions.CustomResource", false),
    ] {
        let schema = embedded(&class("@pulumi/kubernetes", path), None)
            .unwrap()
            .schema;
        assert_eq!(
            (&schema.inputs, &schema.outputs, schema.is_component),
            (&Shape::Any, &Shape::Any, is_component)
        );
    }
}

#[test]
fn unbound_names_stand_for_packages() {
    assert_eq!(package_of_unbound_name("k8s"), Some("@pulumi/kubernetes"));
    assert_eq!(
        package_of_unbound_name("azure_native"),
        Some("@pulumi/azure-native")
    );
    assert_eq!(
        package_of_unbound_name("awsNative"),
        Some("@pulumi/aws-native")
    );
    assert_eq!(
        package_of_unbound_name("scaleway"),
        Some("@pulumiverse/scaleway")
    );
    assert_eq!(package_of_unbound_name("AWS"), None);
}

#[test]
fn an_imported_schema_is_listed_and_shown() {
    let sandbox = Sandbox::with(&[("acme.json", SCHEMA)]);
    let output = sandbox.path("data/acme.table");
    assert!(
        commands::import(&sandbox.path("acme.json"), Some(&output))
            .unwrap()
            .starts_with("Imported acme 1.2.0")
    );

    let catalog = sandbox.catalog(&CatalogOptions::default());
    let list = commands::list(&catalog, std::path::Path::new("/"));
    assert!(
        list.lines()
            .any(|line| line.starts_with("acme ") && line.contains("imported")),
        "{list}"
    );
    let show =
        |name| commands::show(&catalog, name, &sandbox.path("")).map_err(|error| error.to_string());
    assert!(
        show("acme")
            .unwrap()
            .contains("  acme:parts.acme.io/gear:Gear\n")
    );
    let gear = show("acme:parts.acme.io:Gear").unwrap();
    assert!(
        gear.contains("  code: scalar, secret\n") && gear.contains("  teeth[*].depthMM: scalar\n"),
        "{gear}"
    );
    assert_eq!(show("nobody"), Err("no schema for provider nobody".into()));

    let supplied = Sandbox::with(&[]).catalog(&CatalogOptions {
        supplied: vec![output],
        confine_to: None,
    });
    assert!(
        find(
            &supplied,
            &class("@acme/cloud", "parts.Gear"),
            &sandbox.path(""),
            Some("9.0.0")
        )
        .unwrap()
        .exact
    );
}
