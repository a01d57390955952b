use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::support::{Output, Sandbox};
use crate::{DATABASE, approve_all, assert_has, billing};

fn comment(sandbox: &Sandbox) -> String {
    sandbox.run(&["plan", "--format", "markdown"]).stdout
}

#[test]
fn the_comment_has_a_table_and_the_worst_edit_first() {
    let others =
        "new aws.sqs.Queue(\"jobs\", { delaySeconds: 1 });\nnew aws.ec2.Eip(\"address\");\n";
    let sandbox = billing(&format!("{others}{DATABASE}"));
    assert_has(&comment(&sandbox), "### pulint: no change");
    sandbox.replace("index.ts", "\"app\"", "\"invoices\"");
    sandbox.replace("index.ts", "delaySeconds: 1", "delaySeconds: 2");
    sandbox.replace("index.ts", "new aws.ec2.Eip(\"address\");", "");
    insta::assert_snapshot!(comment(&sandbox));
    approve_all(&sandbox, &[]);
    assert_has(&comment(&sandbox), "**Approved:** `OPS-412`");
}

#[test]
fn links_lead_to_the_commit_that_has_the_line() {
    let sandbox = billing(&format!("new aws.s3.Bucket(\"gone\");\n{DATABASE}"));
    let base = sandbox.git(&["rev-parse", "HEAD"]);
    sandbox.replace("index.ts", "new aws.s3.Bucket(\"gone\");\n", "");
    sandbox.replace("index.ts", "\"app\"", "\"invoices\"");
    sandbox.commit();
    let mut command = sandbox.pulint();
    command.args(["plan", "--format", "markdown", "--base", "HEAD~1"]);
    command.envs([
        ("GITHUB_SERVER_URL", "https://forge.example"),
        ("GITHUB_REPOSITORY", "team/infra"),
    ]);
    let text = Output::of(&mut command).stdout;
    for commit in [base, sandbox.git(&["rev-parse", "HEAD"])] {
        assert_has(
            &text,
            &format!(
                "(https://forge.example/team/infra/blob/{}/index.ts#L3)",
                commit.trim()
            ),
        );
    }
}

#[test]
fn text_from_the_program_is_only_ever_code() {
    for planted in [
        "<b>zq</b>",
        "zq|zq\\|",
        "[zq](http://zq.example)",
        "@zq #1",
        "`zq``",
        "zq\n\n# zq",
        "</details>zq*_~$",
    ] {
        let text = serde_json::Value::from(planted).to_string();
        let program = format!(
            "import * as acme from \"@pulumi/acme\";\nnew aws.rds.Instance({text}, {{ dbName: \"a\" }});\nnew acme.Index({text}, {{ [{text}]: \"a\" }});\n"
        );
        let sandbox = billing(&program);
        sandbox.write("Pulumi.yaml", format!("name: {text}\nruntime: nodejs\n"));
        sandbox.commit();
        sandbox.replace("index.ts", "\"a\"", &text);
        let ids = sandbox.run(&["plan", "--format", "json"]).json();
        sandbox.run(&[
            "approve",
            ids["stacks"][0]["steps"][0]["id"].as_str().unwrap(),
            &format!("--reason={planted}"),
        ]);
        let (markdown, mut cells, mut shown) = (comment(&sandbox), 0, 0);
        for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Code(code) => shown += usize::from(code.contains("zq")),
                Event::Start(Tag::TableCell) => cells += 1,
                other => assert!(
                    !format!("{other:?}").contains("zq"),
                    "{other:?} in\n{markdown}"
                ),
            }
        }
        assert!(cells == 24 && shown > 6, "{markdown}");
    }
}

#[test]
fn a_large_plan_fits_and_says_what_it_left_out() {
    let name = "é".repeat(90);
    let buckets = |suffix: &str| -> String {
        (0..400)
            .map(|n| {
                format!(
                    "resource \"aws_s3_bucket\" \"{name}{n}\" {{\n  bucket = \"{name}{n}{suffix}\"\n}}\n"
                )
            })
            .collect()
    };
    let sandbox = Sandbox::committed(&[("main.tf", &buckets(""))]);
    sandbox.write("main.tf", buckets("x"));
    assert_has(
        &comment(&sandbox),
        "Left out: 370 more, 370 of them blocking.",
    );
    let all = sandbox
        .run(&["plan", "--format", "markdown", "--all"])
        .stdout;
    assert!((50_000..65_536).contains(&all.len()), "{}", all.len());
    assert_has(&all, "Left out: ");
}

#[test]
fn what_is_not_known_never_reads_as_no_change() {
    let sandbox = Sandbox::committed(&[
        ("Pulumi.yaml", "name: a\nruntime: dotnet\n"),
        ("Program.fs", "1"),
    ]);
    sandbox.write("Program.fs", "2");
    let text = comment(&sandbox);
    assert_has(&text, "not everything is known");
    assert_has(&text, "(incomplete)");
    assert_has(
        &sandbox
            .run(&["plan", "--format", "markdown", "--no-base"])
            .stdout,
        "nothing was planned",
    );
}
