//! Inputs that are built to exhaust the stack, the memory or the time, and runs that are cut short.

use std::fs;
use std::process::Stdio;

use crate::PROGRAMS;
use crate::support::{Output, Sandbox};

const GOOD: &str = "new aws.sqs.Queue(\"q\", {}, { ignoreChanges: [\"arn\"] });\n";

fn limited(sandbox: &Sandbox, flags: &str) -> Output {
    limited_run(sandbox, &format!("check --show-unchecked {flags}"))
}

/// The time limit only keeps a hang from stopping the tests.
pub fn limited_run(sandbox: &Sandbox, arguments: &str) -> Output {
    let script = format!("ulimit -v 2500000; exec timeout 120 \"$0\" {arguments}");
    Output::of(sandbox.command("sh").env("RAYON_NUM_THREADS", "2").args([
        "-c",
        &script,
        env!("CARGO_BIN_EXE_pulint"),
    ]))
}

/// The file gets a finding or an unchecked entry, and the good one beside it is checked.
fn assert_survived(name: &str, text: &str) {
    let sandbox = Sandbox::with(&[
        ("after/good/index.ts", GOOD),
        (&format!("after/bad/{name}"), text),
        (&format!("before/bad/{name}"), ""),
    ]);
    let output = limited(&sandbox, "after --base-dir before");
    let said = &output.stdout;
    let start: String = text.chars().take(200).collect();
    assert!(
        output.code == 1 && said.contains("good/index.ts") && said.contains(&format!("bad/{name}")),
        "{start}\n{said}{}",
        output.stderr
    );
}

#[test]
fn deep_and_long_expressions() {
    let nested =
        |open: &str, close: &str| format!("{}1{}", open.repeat(20_000), close.repeat(20_000));
    let values = [
        nested("[", "]"),
        nested("(", ")"),
        nested("{\"a\": ", "}"),
        nested("f(", ")"),
        nested("-", ""),
        nested("1 + ", ""),
        nested("", ".a"),
        nested("", "[0]"),
        nested("1 ? 1 : ", ""),
        nested("\"${", "}\""),
        nested("f\"{", "}\""),
        nested("[", ""),
        format!("\"{}\"", "x".repeat(100_000)),
    ];
    for (name, program) in PROGRAMS {
        for value in &values {
            assert_survived(name, &program.replace("VALUE", value));
        }
    }
}

#[test]
fn deep_blocks_and_unclosed_text() {
    let [typescript, python, _, terraform] =
        PROGRAMS.map(|(_, program)| program.replace("VALUE", "{}"));
    let indented = |opener: &str, blank: &str| {
        (0..600)
            .map(|depth| format!("{}{opener}\n", blank.repeat(depth)))
            .collect::<String>()
    };
    for tail in [
        indented("if a:", " "),
        indented("class A:", "\t"),
        indented("if a:", " \\\n"),
        "\"\"\" '".repeat(30_001),
        "lambda: ".repeat(9_000),
    ] {
        assert_survived("__main__.py", &(python.clone() + &tail));
    }
    for tail in [
        "a {\n".repeat(9_000) + &"}\n".repeat(9_000),
        "/* ".repeat(70_000),
        "a = <<LONG\n${".repeat(3_000),
        format!("a = <<{}\n", "A".repeat(5_000)),
    ] {
        assert_survived(
            "main.tf",
            &terraform.replace("  tags", &format!("{tail}\n  tags")),
        );
    }
    assert_survived("index.ts", &(typescript + &"if (a) {".repeat(9_000)));
}

#[test]
fn values_and_calls_that_double_at_each_step() {
    /// Sixty lines, each of which defines `aNEW` from the `aOLD` before it.
    fn steps(line: &str) -> String {
        let mut text = String::new();
        for step in 1..=60 {
            text += &line
                .replace("NEW", &step.to_string())
                .replace("OLD", &(step - 1).to_string());
            text.push('\n');
        }
        text
    }
    let survives = |name: &str, first: &str, line: &str, last: &str| {
        assert_survived(name, &format!("{first}{}{last}", steps(line)));
    };
    let [typescript, python, yaml, terraform] = PROGRAMS.map(|(_, program)| program);

    let last = typescript.replace("VALUE", "a60");
    for line in [
        "const aNEW = [...aOLD, ...aOLD];",
        "const aNEW = { x: aOLD, y: aOLD };",
        "const aNEW = aOLD + aOLD;",
    ] {
        survives("index.ts", "const a0 = [\"x\"];\n", line, &last);
    }
    let line = "const aNEW = () => [aOLD(), aOLD()];";
    let last = typescript.replace("VALUE", "a60()");
    survives("index.ts", "const a0 = () => 1;\n", line, &last);

    let last = python.replace("VALUE", "a60");
    for line in [
        "aNEW = aOLD + aOLD",
        "aNEW = [aOLD, aOLD]",
        "aNEW = a0; a0 += a0",
        "aNEW = copy.deepcopy([aOLD] + [aOLD])",
    ] {
        survives("__main__.py", "import copy\na0 = [\"x\"]\n", line, &last);
    }

    let last = format!("}}\n{}", terraform.replace("VALUE", "local.a60"));
    for line in [
        "aNEW = concat(local.aOLD, local.aOLD)",
        "aNEW = [for x in [1, 2] : local.aOLD]",
    ] {
        survives("main.tf", "locals {\na0 = [1]\n", line, &last);
    }
    assert_survived("main.tf", &terraform.replace("VALUE", "{}\n  count = 1e15"));

    let first = yaml.replace("VALUE", "\"${a60}\"") + "variables:\n  a0: x\n";
    let line = "  aNEW: [\"${aOLD}\", \"${aOLD}\"]";
    survives("Pulumi.yaml", &first, line, "");
}

#[test]
fn cycles_of_imports_links_names_and_types() {
    let schema = r##"{"name": "acme", "types": {"acme:index:Node": {"type": "object", "properties": {"next": {"$ref": "#/types/acme:index:Node", "replaceOnChanges": true}}}},
        "resources": {"acme:index:Tree": {"inputProperties": {"root": {"$ref": "#/types/acme:index:Node"}}}}}"##;
    let sandbox = Sandbox::with(&[
        ("acme.json", schema),
        (
            "a.ts",
            "import { b } from \"./b\";\nexport const a = b;\nexport * from \"./b\";\nnew aws.sqs.Queue(\"q\", a, { ignoreChanges: [\"tagz\"] });",
        ),
        (
            "b.ts",
            "import { a } from \"./a\";\nexport const b = a;\nexport * from \"./a\";",
        ),
        (
            "a.py",
            &format!(
                "from b import *\nfrom b import b as a\n{}",
                PROGRAMS[1].1.replace("VALUE", "[a, c]")
            ),
        ),
        ("b.py", "from a import *\nfrom a import a as b\n"),
        (
            "main.tf",
            &format!(
                "locals {{\na = local.b\nb = local.a\n}}\nmoved {{\nfrom = aws_sqs_queue.q\nto = aws_sqs_queue.q\n}}\n{}",
                PROGRAMS[3]
                    .1
                    .replace("VALUE", "[local.a, aws_sqs_queue.q.id]")
            ),
        ),
        (
            "Pulumi.yaml",
            "resources:\n  t:\n    type: acme:Tree\n    options: { ignoreChanges: [root.next.next.nexz] }\n",
        ),
    ]);
    for (link, target) in [("loop", "."), ("one.ts", "two.ts"), ("two.ts", "one.ts")] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    assert!(
        sandbox
            .command("mkfifo")
            .arg("x.ts")
            .status()
            .unwrap()
            .success()
    );
    let said = limited(&sandbox, "--schema acme.json --format concise").stdout;
    assert_eq!(
        (
            said.matches("[unknown-property]").count(),
            said.matches("[unreadable-file]").count()
        ),
        (4, 3),
        "{said}"
    );
}

#[test]
fn an_interrupted_fix_leaves_each_file_old_or_new() {
    let sandbox = Sandbox::with(&[]);
    let old = GOOD.replace("arn", "delaySecnds") + &"// filler\n".repeat(500);
    let names: Vec<String> = (100..400).map(|number| format!("{number}.ts")).collect();
    for name in &names {
        sandbox.write(name, &old);
    }
    let mut fixer = sandbox
        .pulint()
        .args(["check", "--fix", "--unsafe-fixes"])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while sandbox.read(&names[0]) == old && fixer.try_wait().unwrap().is_none() {}
    sandbox
        .command("sh")
        .args(["-c", &format!("kill -INT {}", fixer.id())])
        .output()
        .unwrap();
    fixer.wait().unwrap();
    let new = old.replace("delaySecnds", "delaySeconds");
    assert_eq!(sandbox.read(&names[0]), new);
    assert!(
        names
            .iter()
            .all(|name| [&old, &new].contains(&&sandbox.read(name)))
    );
}

#[test]
fn a_report_that_cannot_be_written_is_an_error() {
    let sandbox = Sandbox::with(&[("index.ts", GOOD)]);
    let full = fs::OpenOptions::new()
        .write(true)
        .open("/dev/full")
        .unwrap();
    Output::of(sandbox.pulint().arg("check").stdout(full))
        .assert_refused("cannot write the report");
}

#[test]
fn deep_and_long_code_in_the_compiled_languages() {
    let nested =
        |open: &str, close: &str| format!("{}1{}", open.repeat(1_000), close.repeat(1_000));
    let values = [
        ("(", ")"),
        ("f(", ")"),
        ("- ", ""),
        ("1 + ", ""),
        ("", ".a"),
        ("", ".f()"),
        ("", "[0]"),
        ("x -> ", ""),
        ("a ? 1 : ", ""),
        ("$\"{", "}\""),
        ("new A { B = ", "}"),
        ("A{B: ", "}"),
        ("a?.b(", ")"),
        ("(", ""),
    ];
    for (name, program) in [
        (
            "main.go",
            "package main\nimport \"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\nvar a = pulumi.IgnoreChanges(VALUE)\n",
        ),
        (
            "Program.cs",
            "var a = new Pulumi.CustomResourceOptions { IgnoreChanges = VALUE };\n",
        ),
        (
            "App.java",
            "class App { Object a = com.pulumi.resources.CustomResourceOptions.builder().ignoreChanges(VALUE); }\n",
        ),
    ] {
        for (open, close) in values {
            assert_survived(name, &program.replace("VALUE", &nested(open, close)));
        }
        for tail in [
            "class A { ",
            "class A : A { A a = new A(); } ",
            "namespace A { ",
            "/* ",
        ] {
            assert_survived(name, &(program.replace("VALUE", "x") + &tail.repeat(500)));
        }
    }
}
