//! Finding the version and the schema that one project uses.

use std::fs;

use pulint::catalog::CatalogOptions;
use pulint::schema::Found;

use crate::support::{
    GEAR_SOURCE, INPUTS, SCHEMA, Sandbox, class, find, outline, token, write_node_sdk,
};

const MANIFEST: &str = r#"{"name": "infra", "dependencies": {"@pulumi/aws": "^6.1.0"}}"#;

fn inputs(found: &Found) -> String {
    outline(&found.schema, &found.schema.inputs)
}

fn aws_version(sandbox: &Sandbox, folder: &str) -> Option<String> {
    sandbox
        .find(&class("@pulumi/aws", "s3.Bucket"), folder)
        .unwrap()
        .project_version
}

#[test]
fn a_workspace_gets_its_own_version_from_each_lock_file() {
    let locks = [
        (
            "package-lock.json",
            r#"{"packages":{"node_modules/@pulumi/aws":{"version":"7.0.0"},
                "apps/infra/node_modules/@pulumi/aws":{"dependencies":{"a":"1"},"version":"6.5.0"}}}"#,
        ),
        (
            "package-lock.json",
            r#"{"dependencies": {"@pulumi/aws": {"version": "6.5.0"}}}"#,
        ),
        (
            "yarn.lock",
            "\"@pulumi/aws@6.9.0\":\n  version \"6.9.0\"\n\n\"@pulumi/aws@^6.0.0\", \"@pulumi/aws@^6.1.0\":\n  version \"6.5.0\"\n",
        ),
        (
            "yarn.lock",
            "\"@pulumi/aws@npm:6.9.0\":\r\n  version: 6.9.0\r\n\r\n\"@pulumi/aws@npm:^6.0.0, @pulumi/aws@npm:^6.1.0\":\r\n  version: 6.5.0\r\n",
        ),
        (
            "pnpm-lock.yaml",
            "importers:\n  .:\n    dependencies:\n      '@pulumi/aws':\n        version: 6.9.0\n  apps/infra:\n    dependencies:\n      '@pulumi/aws':\n        specifier: ^6.1.0\n        version: 6.5.0(typescript@5.0.0)\n",
        ),
        (
            "pnpm-lock.yaml",
            "importers:\n  apps/infra:\n    specifiers:\n      '@pulumi/aws': ^6.1.0\n    dependencies:\n      '@pulumi/aws': 6.5.0_abc\n",
        ),
        (
            "bun.lock",
            r#"{"packages": {"@pulumi/aws": ["@pulumi/aws@6.9.0"], "infra/@pulumi/aws": ["@pulumi/aws@6.5.0"],}}"#,
        ),
    ];
    for lock in locks {
        let root = ("package.json", r#"{"workspaces": ["apps/*"]}"#);
        let sandbox = Sandbox::with(&[root, ("apps/infra/package.json", MANIFEST), lock]);
        assert_eq!(
            aws_version(&sandbox, "apps/infra/src").as_deref(),
            Some("6.5.0"),
            "{}",
            lock.1
        );
    }
}

#[test]
fn the_range_stands_when_no_lock_file_binds_the_project() {
    let lock = |version| {
        format!(r#"{{"packages": {{"node_modules/@pulumi/aws": {{"version": "{version}"}}}}}}"#)
    };
    let stale = Sandbox::with(&[
        ("package.json", MANIFEST),
        ("package-lock.json", &lock("5.0.0")),
    ]);
    assert_eq!(aws_version(&stale, "").as_deref(), Some("^6.1.0"));
    let unrelated = Sandbox::with(&[
        ("infra/package.json", MANIFEST),
        ("package-lock.json", &lock("6.5.0")),
    ]);
    let found = unrelated.find(&token("aws:s3:Bucket"), "infra").unwrap();
    assert!(found.version.starts_with("6.") && !found.exact);
    assert_eq!(found.project_version.as_deref(), Some("^6.1.0"));
}

#[test]
fn a_yaml_project_ignores_the_node_project_around_it() {
    let sandbox = Sandbox::with(&[
        ("package.json", MANIFEST),
        ("net/Pulumi.yaml", "name: net\nruntime: yaml\n"),
    ]);
    assert_eq!(
        sandbox
            .find(&token("aws:s3:Bucket"), "net")
            .unwrap()
            .project_version,
        None
    );
}

#[test]
fn an_npm_alias_names_the_provider_and_its_range() {
    let sandbox = Sandbox::with(&[(
        "package.json",
        r#"{"dependencies": {"old": "npm:@pulumi/aws@^6"}}"#,
    )]);
    assert!(
        sandbox
            .find(&class("old", "s3.Bucket"), "")
            .unwrap()
            .version
            .starts_with("6.")
    );
}

#[test]
fn a_generated_sdk_is_found_by_name_path_and_token() {
    let sandbox = Sandbox::with(&[]);
    write_node_sdk(&sandbox, "sdks/acme");
    let by_path = class(sandbox.path("sdks/acme").to_str().unwrap(), "parts.Gear");
    for name in [
        class("@acme/cloud", "parts.Gear"),
        by_path,
        token("acme:parts.acme.io:Gear"),
    ] {
        let found = sandbox.find(&name, "src").unwrap();
        assert_eq!(
            (inputs(&found).as_str(), found.exact, found.version.as_str()),
            (INPUTS, true, "1.2.0")
        );
    }
}

#[test]
fn the_cache_is_used_but_never_trusted_over_the_source() {
    let sandbox = Sandbox::with(&[]);
    write_node_sdk(&sandbox, "node_modules/@acme/cloud");
    let read = || {
        inputs(
            &sandbox
                .find(&class("@acme/cloud", "parts.Gear"), "")
                .unwrap(),
        )
    };
    assert_eq!(read(), INPUTS);

    let entry = fs::read_dir(sandbox.path("cache"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    fs::File::options()
        .write(true)
        .open(&entry)
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    assert_eq!(read(), INPUTS);
    assert_eq!(
        entry.metadata().unwrap().modified().unwrap(),
        std::time::UNIX_EPOCH,
        "a warm run rewrote the entry"
    );

    let mut bytes = fs::read(&entry).unwrap();
    let middle = bytes.len() * 3 / 4;
    bytes[middle] ^= 0xff;
    fs::write(&entry, bytes).unwrap();
    assert_eq!(read(), INPUTS);

    sandbox.write(
        "node_modules/@acme/cloud/parts/gear.ts",
        GEAR_SOURCE.replace("extra?", "extras?"),
    );
    assert!(read().contains("extras?"));

    fs::remove_dir_all(sandbox.path("cache")).unwrap();
    sandbox.write("cache", "a file where the folder should be");
    assert!(read().contains("extras?"));
}

#[test]
fn embedded_facts_apply_on_top_of_an_installed_sdk() {
    let source = "export class Vpc extends pulumi.CustomResource {
        public static readonly __pulumiType = 'aws-native:ec2:Vpc';
        constructor(name: string, args?: VpcArgs) { super(Vpc.__pulumiType, name, resourceInputs, opts); }
    }
    export interface VpcArgs { cidrBlock?: string; }";
    let manifest =
        r#"{"name": "@pulumi/aws-native", "version": "0.70.0", "pulumi": {"resource": true}}"#;
    let sandbox = Sandbox::with(&[
        ("node_modules/@pulumi/aws-native/package.json", manifest),
        ("node_modules/@pulumi/aws-native/ec2/vpc.ts", source),
    ]);
    let name = class("@pulumi/aws-native", "ec2.Vpc");
    let found = sandbox.find(&name, "").unwrap();
    assert!(found.exact && found.schema.replacement.injected.is_empty());
    assert_eq!(found.schema.replacement.create_only, ["cidrBlock"]);

    let pinned = find(
        &sandbox.catalog(&CatalogOptions::default()),
        &name,
        &sandbox.path(""),
        Some("1.0.0"),
    )
    .unwrap();
    assert!(pinned.version.starts_with("1.") && !pinned.exact);
}

#[test]
fn embedded_secrets_apply_on_top_of_a_supplied_schema() {
    let schema = r#"{"name": "random", "resources": {"random:index/randomPassword:RandomPassword":
        {"properties": {"length": {"type": "integer"}, "result": {"type": "string"}}}}}"#;
    let sandbox = Sandbox::with(&[("random.json", schema)]);
    let catalog = sandbox.catalog(&CatalogOptions {
        supplied: vec![sandbox.path("random.json")],
        confine_to: None,
    });
    let found = find(
        &catalog,
        &token("random:RandomPassword"),
        &sandbox.path(""),
        None,
    )
    .unwrap();
    assert_eq!(
        outline(&found.schema, &found.schema.outputs),
        "{length result!}"
    );
}

#[test]
fn embedded_sets_apply_on_top_of_a_supplied_schema() {
    let schema = r##"{"name": "aws", "version": "7.0.0",
        "types": {"aws:ec2/Rule:Rule": {"type": "object", "properties": {
            "cidrBlocks": {"type": "array", "items": {"type": "string"}},
            "securityGroups": {"type": "array", "items": {"type": "string"}}}}},
        "resources": {"aws:ec2/securityGroup:SecurityGroup": {"inputProperties": {
            "ingress": {"type": "array", "items": {"$ref": "#/types/aws:ec2/Rule:Rule"}},
            "novel": {"type": "array", "items": {"$ref": "#/types/aws:ec2/Rule:Rule"}}}}}}"##;
    let sandbox = Sandbox::with(&[("aws.json", schema)]);
    let catalog = sandbox.catalog(&CatalogOptions {
        supplied: vec![sandbox.path("aws.json")],
        confine_to: None,
    });
    let found = find(
        &catalog,
        &token("aws:ec2:SecurityGroup"),
        &sandbox.path(""),
        None,
    )
    .unwrap();
    let sets = |path| match found
        .schema
        .fit(&pulint::path::PropertyPath::parse(path).unwrap())
    {
        pulint::schema::Fit::Input(trail) => trail.into_sets.len(),
        _ => panic!("{path} is not an input"),
    };
    assert_eq!(
        [
            "ingress[0].securityGroups[0]",
            "ingress[0].cidrBlocks[0]",
            "novel[0].securityGroups[0]"
        ]
        .map(sets),
        [2, 1, 0]
    );
}

#[test]
fn pulumis_cache_serves_the_nearest_version() {
    let sandbox = Sandbox::with(&[
        ("home/schemas/acme-2.0.0-0123456789ab.json", SCHEMA),
        ("home/plugins/schema-acme-1.2.0-.json", SCHEMA),
        ("home/schemas/aws-7.0.0.json", "{ damaged"),
    ]);
    let catalog = sandbox.catalog(&CatalogOptions::default());
    let version = |name, pinned| {
        find(&catalog, &token(name), &sandbox.path(""), pinned).map(|f| (f.version, f.exact))
    };
    assert_eq!(version("acme:Cog", None), Ok(("2.0.0".into(), false)));
    assert_eq!(
        version("acme:Cog", Some("1.2.0")),
        Ok(("1.2.0".into(), true))
    );
    assert!(!version("aws:s3:Bucket", Some("7.0.0")).unwrap().1);
}

#[cfg(unix)]
#[test]
fn a_confined_catalog_stays_inside_and_caches_nothing() {
    let sandbox = Sandbox::with(&[
        ("repo/node_modules/@acme/.keep", ""),
        ("outside/package.json", MANIFEST),
    ]);
    write_node_sdk(&sandbox, "outside/sdk");
    for (target, link) in [
        ("outside/sdk", "repo/node_modules/@acme/cloud"),
        ("outside/package.json", "repo/package.json"),
    ] {
        std::os::unix::fs::symlink(sandbox.path(target), sandbox.path(link)).unwrap();
    }
    let options = CatalogOptions {
        supplied: Vec::new(),
        confine_to: Some(sandbox.path("repo")),
    };
    let confined = |name| {
        find(
            &sandbox.catalog(&options),
            &name,
            &sandbox.path("repo"),
            None,
        )
    };
    assert!(confined(class("@acme/cloud", "parts.Gear")).is_err());
    assert_eq!(
        confined(class("@pulumi/aws", "s3.Bucket"))
            .unwrap()
            .project_version,
        None
    );

    write_node_sdk(&sandbox, "repo/sdks/acme");
    assert!(confined(class("@acme/cloud", "parts.Gear")).is_ok());
    assert!(!sandbox.path("cache").exists());
}

#[cfg(unix)]
#[test]
fn a_fifo_does_not_block() {
    let sandbox = Sandbox::with(&[("package.json", MANIFEST)]);
    assert!(
        std::process::Command::new("mkfifo")
            .arg(sandbox.path("yarn.lock"))
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(aws_version(&sandbox, "").as_deref(), Some("^6.1.0"));
    assert!(
        pulint::catalog::read::load(&sandbox.path("yarn.lock"))
            .unwrap_err()
            .to_string()
            .contains("not a regular file")
    );
}
