//! Finding a Python class, and the version and SDK that a Python project uses.

use pulint::catalog::{Catalog, CatalogOptions, UserFolders};
use pulint::schema::{Found, Property, TypeName, embedded_tables, facts, snake_case};

use crate::support::{SCHEMA, Sandbox, find, outline, token};

const PROJECT: &str = "name: infra\nruntime: python\n";

fn class(path: &str) -> TypeName {
    let mut steps = path.split('.').map(str::to_owned);
    TypeName::Python {
        package: steps.next().unwrap(),
        class: steps.collect(),
    }
}

fn aws_version(sandbox: &Sandbox, folder: &str) -> Option<String> {
    sandbox
        .find(&class("pulumi_aws.s3.Bucket"), folder)
        .unwrap()
        .project_version
}

/// An SDK whose one type has one input.
fn write_sdk(sandbox: &Sandbox, folder: &str, input: &str) {
    let source = format!(
        "class GearArgs:\n    @pulumi.getter\n    def {input}(self) -> str:\n        pass\n\
         class Gear(pulumi.CustomResource):\n    def _internal_init(__self__):\n\
         \x20       __props__ = GearArgs.__new__(GearArgs)\n\
         \x20       super(Gear, __self__).__init__('acme:index:Gear', resource_name)\n"
    );
    sandbox.write(&format!("{folder}/pulumi_acme/gear.py"), source);
    sandbox.write(
        &format!("{folder}/pulumi_acme/__init__.py"),
        format!("# {input}"),
    );
    sandbox.write(
        &format!("{folder}/pulumi_acme/pulumi-plugin.json"),
        r#"{"name": "acme", "version": "1.2.0"}"#,
    );
}

fn inputs(found: Result<Found, String>) -> String {
    found.map_or_else(
        |reason| reason,
        |found| outline(&found.schema, &found.schema.inputs),
    )
}

#[test]
fn a_class_is_found_by_its_module_or_its_file() {
    let sandbox = Sandbox::with(&[]);
    for (path, expected) in [
        (
            "pulumi_aws.lambda_.Function",
            "aws:lambda/function:Function",
        ),
        (
            "pulumi_aws.ec2.launch_template.LaunchTemplate",
            "aws:ec2/launchTemplate:LaunchTemplate",
        ),
        ("pulumi_aws.Provider", "pulumi:providers:aws"),
        ("pulumi_aws_native.ec2.Vpc", "aws-native:ec2:Vpc"),
        (
            "pulumi_kubernetes.core.v1.Pod.Pod",
            "kubernetes:core/v1:Pod",
        ),
        (
            "pulumiverse_scaleway.instance.Server",
            "scaleway:instance/server:Server",
        ),
    ] {
        assert_eq!(
            sandbox.find(&class(path), "").unwrap().schema.token,
            expected
        );
    }
    assert!(sandbox.find(&class("pulumi_aws.s3.Instance"), "").is_err());
    for path in [
        "pulumi_awsx.ec2.Vpc",
        "pulumi_eks.Cluster",
        "pulumi_kubernetes.helm.v3.Chart",
    ] {
        assert!(facts::component(&class(path), None).is_some(), "{path}");
    }
}

#[test]
fn a_schema_without_python_names_gets_those_of_the_real_sdks() {
    let mut compared = 0;
    for table in embedded_tables()
        .iter()
        .filter(|table| ["aws", "kubernetes", "azure-native"].contains(&&*table.info().name))
        // This one is read from the Node SDK, so it has no real names to compare with.
        .filter(|table| table.info().release() != "aws 5.43.0")
    {
        for schema in table.entries().filter_map(|entry| table.resource(&entry)) {
            for property in schema.properties(&schema.inputs) {
                let real = &property
                    .python_name
                    .clone()
                    .unwrap_or_else(|| snake_case(&property.name));
                assert!(
                    Property {
                        python_name: None,
                        ..property.clone()
                    }
                    .is_named_in_python(real),
                    "{property:?}"
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 10_000, "{compared}");
    let sandbox = Sandbox::with(&[("acme.json", SCHEMA)]);
    let catalog = sandbox.catalog(&CatalogOptions {
        supplied: vec![sandbox.path("acme.json")],
        confine_to: None,
    });
    assert!(
        find(
            &catalog,
            &class("pulumi_acme.parts.acme.io.Gear"),
            &sandbox.path(""),
            None
        )
        .is_ok()
    );
}

#[test]
fn each_way_of_asking_for_a_version_is_read() {
    let lock = "[[package]]\nname = \"pulumi-awsx\"\nversion = \"3.0.0\"\n[[package]]\nname = \"pulumi-aws\"\nversion = \"6.5.0\"\n";
    for (file, text, expected) in [
        ("uv.lock", lock, "6.5.0"),
        ("poetry.lock", lock, "6.5.0"),
        (
            "requirements.txt",
            "pulumi-awsx==3.0.0\r\nPulumi_AWS == 6.5 # pinned\r\n",
            "6.5.0",
        ),
        (
            "requirements.txt",
            "pulumi.aws[a,b]==6.5.0rc1 ; os_name > '3' \\\n  --hash=sha256:12\n",
            "6.5.0-rc.1",
        ),
        (
            "requirements.txt",
            "# pulumi-aws==5.0.0\npulumi-aws<7,>=6.1,!=6.2.*\n",
            ">=6.1.0 <7.0.0",
        ),
        ("requirements-dev.txt", "pulumi-aws~=6.1", ">=6.1.0 <7.0.0"),
        ("requirements.txt", "pulumi-aws~=6.1.2", "~6.1.2"),
        ("requirements.txt", "pulumi-aws==6.*", "~6"),
        (
            "pyproject.toml",
            "[project]\ndependencies = ['pulumi-aws (>=6,<7)']",
            ">=6.0.0 <7.0.0",
        ),
        (
            "pyproject.toml",
            "[dependency-groups]\na = [{include-group = 'b'}, 'pulumi-aws==6.5.0']",
            "6.5.0",
        ),
        (
            "pyproject.toml",
            "[tool.poetry.dependencies]\npulumi_aws = '^6.1'",
            "^6.1",
        ),
        (
            "pyproject.toml",
            "[tool.poetry.group.a.dependencies]\npulumi-aws = {version = '>=6 <7'}",
            ">=6.0.0 <7.0.0",
        ),
    ] {
        let sandbox = Sandbox::with(&[(file, text), ("Pulumi.yaml", PROJECT)]);
        for name in [class("pulumi_aws.s3.Bucket"), token("aws:s3/bucket:Bucket")] {
            let found = sandbox.find(&name, "src").unwrap();
            assert_eq!(
                (found.project_version.as_deref(), &found.version[..2]),
                (Some(expected), "6."),
                "{text}"
            );
        }
    }
    for text in [
        "pulumi-aws",
        "pulumi-aws @ https://example.com/6.0.0.whl",
        "pulumi-aws==",
        "-r requirements.txt",
    ] {
        assert_eq!(
            aws_version(&Sandbox::with(&[("requirements.txt", text)]), ""),
            None,
            "{text}"
        );
    }
}

#[test]
fn includes_are_followed_in_any_encoding() {
    let sandbox = Sandbox::with(&[(
        "app/requirements.txt",
        "\u{feff}-r ../base.txt\npulumi-aws>=6\n",
    )]);
    sandbox.write(
        "base.txt",
        Vec::from_iter(
            "\u{feff}pulumi_aws==6.5.0\r\n"
                .encode_utf16()
                .flat_map(u16::to_le_bytes),
        ),
    );
    assert_eq!(aws_version(&sandbox, "app").unwrap(), "6.5.0");
}

#[test]
fn a_lock_file_counts_only_within_the_declared_range() {
    let sandbox = Sandbox::with(&[
        (
            "uv.lock",
            "[[package]]\nname = 'pulumi-aws'\nversion = '6.5.0'",
        ),
        ("requirements.txt", "pulumi-aws==5.0.0"),
        (
            "member/pyproject.toml",
            "[project]\ndependencies = ['pulumi-aws>=6']",
        ),
        ("other/requirements.txt", "pulumi-aws>=7"),
    ]);
    assert_eq!(
        ["", "member", "other"].map(|folder| aws_version(&sandbox, folder).unwrap()),
        ["6.5.0", "6.5.0", ">=7.0.0"]
    );
}

#[test]
fn an_sdk_is_read_from_each_usual_place_and_again_when_it_changes() {
    let project = "runtime:\n  name: python\n  options: {virtualenv: \"../my env\"} # shared\n";
    for place in [
        "my env/lib/python3.12/site-packages",
        "app/venv/Lib/site-packages",
        ".venv/lib/python3.9/site-packages",
        "app/sdks/acme",
    ] {
        let sandbox = Sandbox::with(&[("app/Pulumi.yaml", project)]);
        for input in ["size", "diameter"] {
            write_sdk(&sandbox, place, input);
            let found = sandbox.find(&class("pulumi_acme.Gear"), "app");
            assert!(found.as_ref().unwrap().exact);
            assert_eq!(inputs(found), format!("{{{input}}}"), "{place}");
        }
    }
}

#[test]
fn an_older_sdk_takes_its_version_from_pip() {
    let sandbox = Sandbox::with(&[(
        "venv/Lib/site-packages/pulumi_acme-0.9.1.dist-info/RECORD",
        "",
    )]);
    write_sdk(&sandbox, "venv/Lib/site-packages", "size");
    sandbox.write(
        "venv/Lib/site-packages/pulumi_acme/pulumi-plugin.json",
        r#"{"name": "acme"}"#,
    );
    assert_eq!(
        sandbox
            .find(&class("pulumi_acme.Gear"), "")
            .unwrap()
            .version,
        "0.9.1"
    );
}

#[test]
fn an_environment_outside_counts_only_if_it_is_trusted_and_suits() {
    let sandbox = Sandbox::with(&[
        ("active/Pulumi.yaml", PROJECT),
        (
            "named/Pulumi.yaml",
            "runtime: {name: python, options: {virtualenv: ../env}}",
        ),
        ("newer/requirements.txt", "pulumi-acme>=2"),
    ]);
    write_sdk(&sandbox, "env/Lib/site-packages", "size");
    let look = |folder: &str, is_confined: bool| {
        let options = CatalogOptions {
            confine_to: is_confined.then(|| sandbox.path(folder)),
            ..Default::default()
        };
        let folders = UserFolders {
            virtual_env: Some(sandbox.path("env")),
            ..Default::default()
        };
        let catalog = Catalog::with_folders(&options, folders).unwrap();
        inputs(find(
            &catalog,
            &class("pulumi_acme.Gear"),
            &sandbox.path(folder),
            None,
        ))
    };
    assert_eq!([look("active", false), look("named", false)], ["{size}"; 2]);
    assert_eq!(
        [
            look("active", true),
            look("named", true),
            look("newer", false)
        ],
        ["no schema for provider acme"; 3]
    );
}

#[test]
fn an_installed_sdks_prose_is_no_surer_than_the_probe() {
    let getters = ["kind", "location", "newer"].map(|input| {
        format!(
            "    @pulumi.getter\n    def {input}(self) -> str:\n        \"\"\"\n        \
             Changing this forces a new resource to be created.\n        \"\"\"\n"
        )
    });
    let source = format!(
        "class AccountArgs:\n{}class Account(pulumi.CustomResource):\n    def _internal_init(__self__):\n\
         \x20       __props__ = AccountArgs.__new__(AccountArgs)\n\
         \x20       super(Account, __self__).__init__('azure:cognitive/account:Account', resource_name)\n",
        getters.join("")
    );
    let sandbox = Sandbox::with(&[("Pulumi.yaml", PROJECT)]);
    let sdk = "venv/lib/python3.12/site-packages/pulumi_azure";
    sandbox.write(&format!("{sdk}/cognitive/account.py"), source);
    sandbox.write(&format!("{sdk}/__init__.py"), "");
    sandbox.write(
        &format!("{sdk}/pulumi-plugin.json"),
        r#"{"name": "azure", "version": "6.99.0"}"#,
    );
    let found = sandbox
        .find(&class("pulumi_azure.cognitive.Account"), "")
        .unwrap();
    assert_eq!(found.schema.replacement.by_provider, ["location", "newer"]);
    assert_eq!(found.schema.replacement.sometimes_by_provider, ["kind"]);
}
