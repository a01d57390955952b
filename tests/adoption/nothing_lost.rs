//! One broken or unusual file takes nothing away from the others.

use crate::support::{Sandbox, outline, unchecked};
use crate::{instance, queue};

#[test]
fn a_baseline_keeps_the_entries_of_files_that_were_not_read() {
    let fault = instance("a", "\"amii\"");
    let sandbox = Sandbox::with(&[
        ("a/index.ts", &fault),
        ("b/index.ts", &fault),
        ("c/index.ts", &fault),
    ]);
    let write = || {
        assert_eq!(
            sandbox
                .run(&["check", "--write-baseline", "known.json"])
                .code,
            0
        )
    };
    write();
    sandbox.write("a/index.ts", format!("const = ; {fault}"));
    sandbox.write_all(&[
        ("pulint.toml", "exclude = [\"b/\"]\n"),
        ("c/pulint.toml", "exclude = [\n"),
    ]);
    write();
    sandbox.write("a/index.ts", &fault);
    assert_eq!(
        sandbox
            .run(&["check", "--isolated", "--baseline", "known.json"])
            .code,
        0
    );
    assert_eq!(sandbox.findings(&["--isolated"]).len(), 3);
}

#[test]
fn a_baseline_keeps_the_entries_that_a_sparse_checkout_or_a_rule_that_is_off_hides() {
    let sandbox = Sandbox::committed(&[
        ("a/index.ts", &instance("a", "\"arn\"")),
        ("b/index.ts", &instance("b", "\"amii\"")),
    ]);
    let written = || {
        sandbox.run(&["check", "--write-baseline", "known.json"]);
        sandbox.read("known.json")
    };
    let whole = written();
    sandbox.git(&["sparse-checkout", "set", "a"]);
    sandbox.write("pulint.toml", "[rules]\ncomputed-ignore = \"off\"\n");
    assert_eq!(
        (written(), whole.matches("index.ts").count()),
        (whole.clone(), 2)
    );
}

#[test]
fn a_broken_configuration_stops_only_what_it_governs() {
    let program = queue("jobs", "jobs-1");
    let sandbox = Sandbox::committed(&[
        ("a/main.tf", &program),
        ("b/main.tf", &program),
        ("site/pulint.toml", "exclude = [\n"),
    ]);
    let report = sandbox.check(&[]);
    assert!(outline(&report).is_empty() && unchecked(&report)[0].contains("governs nothing"));

    sandbox.write("b/pulint.toml", "\nexclude = 1\n");
    for file in ["a/main.tf", "b/main.tf"] {
        sandbox.replace(file, "jobs-1", "jobs-2");
    }
    assert_eq!(
        sandbox.findings(&[]),
        [
            "a/main.tf:2 warning replacing-edit",
            "b/pulint.toml:2 error unreadable-file"
        ]
    );
    assert_eq!(
        sandbox.findings(&["a/main.tf"]),
        ["a/main.tf:2 warning replacing-edit"]
    );
    sandbox
        .run(&["check", "b"])
        .assert_refused("b/pulint.toml:2");
}

#[test]
fn a_suppression_reaches_past_a_text_of_many_lines() {
    let terraform = "# pulint: ignore[computed-ignore] why\nresource \"aws_instance\" \"a\" {\n  user_data = <<EOT\nrun\nEOT\n  lifecycle {\n    ignore_changes = [arn]\n  }\n}\n";
    let typescript = "// pulint: ignore[computed-ignore] why\nnew aws.ec2.Instance(\"a\", {\n  userData: `\nrun\n`,\n}, { ignoreChanges: [\"arn\"] });\n";
    let python = "import pulumi, pulumi_aws as aws\n# pulint: ignore[computed-ignore] why\naws.ec2.Instance(\"a\",\n  user_data=\"\"\"\nrun\n\"\"\",\n  opts=pulumi.ResourceOptions(ignore_changes=[\"arn\"]))\n";
    let report = Sandbox::with(&[
        ("main.tf", terraform),
        ("a.ts", typescript),
        ("a.py", python),
    ])
    .check(&[]);
    assert_eq!(
        (
            outline(&report).len(),
            report["suppressed"].as_array().unwrap().len()
        ),
        (0, 3)
    );
}

#[test]
fn the_patch_of_a_file_with_a_byte_order_mark_applies() {
    let sandbox =
        Sandbox::committed(&[("a.ts", &format!("\u{feff}{}", instance("a", "\"amii\"")))]);
    sandbox.write(
        "fix.patch",
        sandbox.run(&["check", "--diff", "--unsafe-fixes"]).stdout,
    );
    sandbox.git(&["apply", "fix.patch"]);
    assert_eq!(
        sandbox.read("a.ts"),
        format!("\u{feff}{}", instance("a", "\"ami\""))
    );
}
