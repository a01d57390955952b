//! Programs that never end, or that end after more work than a plan may take.

use crate::hostile::limited_run;
use crate::support::Sandbox;

/// The edit adds `code`, before a bucket that both versions have.
fn assert_no_deletion(runtime: &str, entry: &str, program: &str, code: &str) {
    let project = format!("name: demo\nruntime: {runtime}\n");
    let sandbox = Sandbox::with(&[
        ("before/Pulumi.yaml", &project),
        ("after/Pulumi.yaml", &project),
        (&format!("before/{entry}"), &program.replace("CODE", "")),
        (&format!("after/{entry}"), &program.replace("CODE", code)),
    ]);
    let report = limited_run(&sandbox, "plan after --base-dir before --format json").json();
    let stack = &report["stacks"][0];
    assert_eq!(stack["complete"], false, "{code}");
    let steps = stack["steps"].as_array().unwrap();
    assert!(
        steps.iter().all(|step| step["action"] != "delete"),
        "{code}"
    );
}

#[test]
fn a_typescript_program_that_does_not_end_is_incomplete() {
    let program = "import * as aws from '@pulumi/aws';\n\
        function main() { CODE\nnew aws.s3.Bucket('kept', {}); }\nmain();\n";
    for code in [
        "for (;;) for (;;) for (;;) {}",
        "for (let i = 0; ; i++) for (let j = 0; j < 9000; j++) new aws.sqs.Queue(`q${i}-${j}`, {});",
        "const f = n => { f(n + 1); f(n + 2); }; f(0);",
    ] {
        assert_no_deletion("nodejs", "index.ts", program, code);
    }
}

#[test]
fn a_python_program_that_does_not_end_is_incomplete() {
    let program = "import os, pulumi_aws as aws\n\
        def main():\n  CODE\n  aws.s3.Bucket('kept')\nmain()\n";
    for code in [
        "all = [1]\n  while True:\n    all = all + all",
        "for a in range(9000):\n    for b in range(9000):\n      try:\n        os.stat(b)\n      except OSError:\n        continue",
    ] {
        assert_no_deletion("python", "__main__.py", program, code);
    }
}

#[test]
fn values_under_a_great_many_conditions_spend_the_budget() {
    let program = "import * as aws from '@pulumi/aws';\n\
        function main() { CODE\nnew aws.s3.Bucket('kept', {}); }\nmain();\n";
    let exits: String = (0..400)
        .map(|nth| format!("if (process.env.S{nth}) return; seen.push('n{nth}');\n"))
        .collect();
    let code = format!(
        "const seen = []; (() => {{ {exits} }})(); for (let i = 0; i < 9000; i++) JSON.stringify(seen);"
    );
    assert_no_deletion("nodejs", "index.ts", program, &code);
}

#[test]
fn python_values_under_a_great_many_conditions_spend_the_budget() {
    let program = "import json, os, pulumi_gcp as gcp\n\
        def main():\n  CODE\n  gcp.storage.Bucket('kept')\nmain()\n";
    let exits: String = (0..400)
        .map(|nth| format!("    if os.getenv('S{nth}'): return\n    seen.append('n{nth}')\n"))
        .collect();
    let code = format!(
        "seen = []\n  def fill():\n{exits}  fill()\n  for _ in range(9000): json.dumps(seen)"
    );
    assert_no_deletion("python", "__main__.py", program, &code);
}
