//! What a `pulint: ignore` comment covers.

use crate::support::{Sandbox, outline, unchecked};
use crate::{instance, vpc};

fn findings(name: &str, text: &str) -> Vec<String> {
    Sandbox::with(&[(name, text)]).findings(&[])
}

#[test]
fn a_comment_covers_its_line_or_the_next_and_no_other() {
    let typo = instance("a", "\"amii\"");
    let text = format!(
        "// pulint: ignore[unknown-property] why\n// more prose\n\n{typo}{typo}{} /* pulint: ignore[unknown-property] */\n{typo}",
        typo.trim_end()
    );
    let report = Sandbox::with(&[("index.ts", &text)]).check(&[]);
    assert_eq!(
        outline(&report),
        [
            "index.ts:5 error unknown-property",
            "index.ts:7 error unknown-property"
        ]
    );
    assert_eq!(
        (
            &report["suppressed"][0]["reason"],
            &report["suppressed"][0]["by"]
        ),
        (&"why".into(), &"comment".into())
    );
}

#[test]
fn a_comment_covers_the_block_that_its_line_opens() {
    let block = "new aws.ec2.Instance(\"a\", {\n  ami: \"a\",\n}, {\n  ignoreChanges: [\n    \"amii\",\n  ],\n});\n";
    let text = format!("// pulint: ignore[unknown-property]\n{block}{block}");
    assert_eq!(
        findings("index.ts", &text),
        ["index.ts:13 error unknown-property"]
    );
    let yaml = "resources:\n  a:\n    type: aws:s3:Bucket\n    options:\n      # pulint: ignore[unknown-property]\n      ignoreChanges:\n      - tagz\n      replaceOnChanges:\n      - tagx # pulint: ignore[unknown-property]\n      - tagy\n";
    assert_eq!(
        findings("Pulumi.yaml", yaml),
        ["Pulumi.yaml:10 error unknown-property"]
    );
}

#[test]
fn a_file_comment_covers_its_rules_alone() {
    let text = instance("a", "\"amii\", \"arn\", \"userData\"")
        + "// pulint: ignore-file[unknown-property, unset-ignore]\n";
    assert_eq!(
        findings("index.ts", &text),
        ["index.ts:1 warning computed-ignore"]
    );
}

#[test]
fn text_in_a_string_or_in_prose_is_no_suppression() {
    let text = "const a = \"// pulint: ignore-file[unknown-property]\";\n// Write pulint: ignore[unknown-property] to hide it.\n";
    assert_eq!(
        findings("index.ts", &(text.to_owned() + &instance("a", "\"amii\""))),
        ["index.ts:3 error unknown-property"]
    );
}

#[test]
fn unused_and_malformed_comments_are_reported_and_the_unused_removed() {
    let text = format!(
        "// pulint: ignore[unset-ignore] gone\nconst a = 1; // pulint: ignore[malformed-path]\n// pulint: ignore[unset-ignore, computed-ignore] kept\n{}// pulint: ignore\n// pulint: ignore[unset]\n",
        instance("a", "\"arn\"")
    );
    let sandbox = Sandbox::with(&[("index.ts", &text)]);
    assert_eq!(
        sandbox.findings(&[]),
        [1, 2, 3, 5, 6].map(|line| format!("index.ts:{line} warning unused-suppression"))
    );
    sandbox.run(&["check", "--fix"]);
    assert!(
        sandbox
            .read("index.ts")
            .starts_with("const a = 1;\n// pulint: ignore[computed-ignore] kept\nnew")
    );
    assert_eq!(sandbox.findings(&[]).len(), 2);
}

#[test]
fn a_comment_is_not_unused_because_its_rule_is_not_selected() {
    let text = format!(
        "// pulint: ignore[computed-ignore]\n{}",
        instance("a", "\"arn\"")
    );
    assert!(
        Sandbox::with(&[("index.ts", &text)])
            .findings(&["--ignore", "computed-ignore"])
            .is_empty()
    );
}

#[test]
fn an_edit_is_suppressed_where_it_is_made_and_stays_quiet_once_committed() {
    let program = format!("import {{ range }} from \"./range\";\n{}", vpc("range"));
    let sandbox = Sandbox::committed(&[
        ("index.ts", &program),
        ("range.ts", "export const range = \"10.0.0.0/16\";"),
    ]);
    sandbox.write(
        "range.ts",
        "export const range = \"10.1.0.0/16\"; // pulint: ignore[replacing-edit] planned",
    );
    let report = sandbox.check(&[]);
    assert_eq!(
        (outline(&report).len(), &report["suppressed"][0]["rule"]),
        (0, &"replacing-edit".into())
    );
    sandbox.commit();
    assert!(sandbox.findings(&[]).is_empty());
}

#[test]
fn a_suppressed_unreadable_file_is_unchecked() {
    let report = Sandbox::with(&[(
        "Pulumi.yaml",
        "# pulint: ignore-file[unreadable-file] a template\na: [\n",
    )])
    .check(&[]);
    assert_eq!((outline(&report).len(), unchecked(&report).len()), (0, 1));
}

#[test]
fn a_comment_of_either_kind_counts_in_java() {
    let bucket = "new Bucket(\"a\", BucketArgs.builder().build(), CustomResourceOptions.builder().ignoreChanges(\"amii\").build());";
    let text = format!(
        "import com.pulumi.aws.s3.*;\nimport com.pulumi.resources.*;\nclass App {{ static void stack() {{\n\
         {bucket} // pulint: ignore[unknown-property]\n/* pulint: ignore[unknown-property] */\n{bucket}\n{bucket}\n}} }}\n"
    );
    let found = findings("App.java", &text);
    assert!(
        matches!(&found[..], [only] if only.starts_with("App.java:7 ")),
        "{found:?}"
    );
}
