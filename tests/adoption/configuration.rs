//! What `pulint.toml` does, and which file governs.

use crate::support::{Output, Sandbox, outline, unchecked};
use crate::{documented, instance};

#[test]
fn the_documented_file_does_what_it_says() {
    let config = documented(
        include_str!("../../docs/configuration.md"),
        "toml pulint.toml",
    );
    let wildcard = "new aws.ec2.LaunchTemplate(\"w\", { blockDeviceMappings: disks }, { ignoreChanges: [\"blockDeviceMappings[*].ebs\"] });";
    let sandbox = Sandbox::with(&[
        ("pulint.toml", &config),
        (
            "index.ts",
            &(instance("a", "\"userData\", \"keyName\"") + wildcard),
        ),
        ("legacy/index.ts", wildcard),
        ("vendor/lib/index.ts", &instance("v", "\"amii\"")),
    ]);
    let report = sandbox.check(&[]);
    assert_eq!(
        outline(&report),
        [
            "index.ts:1 error unset-ignore",
            "index.ts:2 warning wildcard-on-list"
        ]
    );
    assert!(
        !report["findings"][1]["message"]
            .as_str()
            .unwrap()
            .contains("3.121")
    );
    assert_eq!(
        (
            &report["suppressed"][0]["path"],
            &report["suppressed"][0]["by"]
        ),
        (&"userData".into(), &"configuration".into())
    );
    assert!(sandbox.run(&["check"]).stdout.contains("1 excluded file"));
    assert!(sandbox.findings(&["vendor/lib/index.ts"]).is_empty());
    assert_eq!(sandbox.findings(&["--isolated"]).len(), 5);
    assert_eq!(
        sandbox
            .findings(&["legacy", "--select", "wildcard-on-list"])
            .len(),
        1
    );
}

#[test]
fn the_nearest_file_governs_from_wherever_the_check_starts() {
    let program = instance("a", "\"userData\"");
    let sandbox = Sandbox::with(&[
        ("pulint.toml", "[rules]\nunset-ignore = \"error\""),
        ("a/deep/index.ts", &program),
        ("b/pulint.toml", "fail-on = \"info\""),
        ("b/index.ts", &program),
        ("other.toml", "[rules]\nunset-ignore = \"off\""),
    ]);
    assert_eq!(
        sandbox.findings(&[]),
        [
            "a/deep/index.ts:1 error unset-ignore",
            "b/index.ts:1 info unset-ignore"
        ]
    );
    assert_eq!(
        Output::of(
            sandbox
                .pulint()
                .current_dir(sandbox.path("a/deep"))
                .arg("check")
        )
        .code,
        1
    );
    assert_eq!(sandbox.run(&["check", "b"]).code, 1);
    assert_eq!(sandbox.run(&["check", "b", "--fail-on", "warning"]).code, 0);
    assert!(sandbox.findings(&["--config", "other.toml"]).is_empty());
}

#[test]
fn a_configured_schema_serves_its_own_folder() {
    let schema = r#"{"name": "acme", "version": "1.0.0", "resources": {"acme:index:Widget": {"inputProperties": {"size": {"type": "integer"}}}}}"#;
    let program =
        "resources:\n  w:\n    type: acme:Widget\n    options:\n      ignoreChanges: [sise]\n";
    let sandbox = Sandbox::with(&[
        ("a/pulint.toml", "schemas = [\"acme.json\"]"),
        ("a/acme.json", schema),
        ("a/Pulumi.yaml", program),
        ("b/Pulumi.yaml", program),
    ]);
    let report = sandbox.check(&[]);
    assert_eq!(outline(&report), ["a/Pulumi.yaml:5 error unknown-property"]);
    assert_eq!(unchecked(&report), ["`sise`: no schema for provider acme"]);
    assert!(
        Output::of(
            sandbox
                .pulint()
                .current_dir(sandbox.path("a"))
                .args(["schema", "list"])
        )
        .stdout
        .contains("acme")
    );
}

#[test]
fn a_wrong_file_is_refused_with_its_line() {
    for (text, cause) in [
        (
            "\nexlude = []",
            "pulint.toml:2: unknown key `exlude`; did you mean `exclude`?",
        ),
        (
            "pulumi_version = \"3.1.0\"",
            "did you mean `pulumi-version`?",
        ),
        ("unset-ignore = \"error\"", "put it under `[rules]`"),
        (
            "[rules]\nunset-ignor = \"error\"",
            "pulint.toml:2: no rule is named `unset-ignor`; did you mean `unset-ignore`?",
        ),
        (
            "[rules]\nunset-ignore = \"warn\"",
            "did you mean `warning`?",
        ),
        ("[[overrides]]\npath = []", "did you mean `paths`?"),
        ("[deliberate]\n\"aws:*\" = [\"a[\"]", "is no property path"),
        ("version = 2\nnew-key = 1", "of version 2"),
        ("exclude = [", "pulint.toml:1"),
        ("pulumi-version = \"new\"", "pulint.toml:1"),
        ("schemas = [\"gone.json\"]", "gone.json"),
    ] {
        Sandbox::with(&[("pulint.toml", text)])
            .run(&["check"])
            .assert_refused(cause);
    }
}

#[test]
fn an_excluded_folder_may_hold_anything() {
    let files = [
        ("pulint.toml", "\u{feff}exclude = [\"./fixtures\"]\r\n"),
        ("fixtures/pulint.toml", "["),
        ("fixtures/Pulumi.yaml", "["),
    ];
    assert_eq!(Sandbox::with(&files).run(&["check"]).code, 0);
}

#[test]
fn an_unreadable_file_stays_unchecked_when_its_rule_is_off() {
    let report = Sandbox::with(&[
        ("pulint.toml", "rules.unreadable-file = \"off\""),
        ("Pulumi.yaml", "a: ["),
    ])
    .check(&[]);
    assert_eq!((outline(&report).len(), unchecked(&report).len()), (0, 1));
}
