//! Files that cannot be used get a finding that names the cause, and never stop the run.

use crate::ONE_WARNING;
use crate::support::{Sandbox, outline};

const HEADER: &str = "name: demo\nruntime: yaml\n";

/// Also asserts that a good file beside it is checked, and that the full format can show the finding.
#[track_caller]
fn assert_unreadable(name: &str, content: impl AsRef<[u8]>, cause: &str) {
    let sandbox = Sandbox::with(&[("good.ts", ONE_WARNING)]);
    sandbox.write(name, content);
    let report = sandbox.check(&[]);
    assert_eq!(outline(&report).len(), 2, "{report}");
    assert!(
        outline(&report).contains(&"good.ts:1 warning computed-ignore".to_owned()),
        "{report}"
    );
    let found = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|found| found["file"] == name)
        .unwrap();
    assert!(
        found["rule"] == "unreadable-file" && found["severity"] == "error",
        "{found}"
    );
    assert!(
        found["message"].as_str().unwrap().contains(cause),
        "{found}"
    );
    let output = sandbox.run(&["check"]);
    assert!(
        output.code == 1 && output.stdout.contains(cause),
        "{}",
        output.stdout
    );
}

#[test]
fn yaml_that_would_abort_the_parser_is_refused() {
    for marker in ["- ", "? ", ": "] {
        assert_unreadable("Pulumi.yaml", marker.repeat(255), "nested too deep");
    }
    for line_end in ["\n", "\r"] {
        let levels: String = (0..300)
            .map(|depth| format!("{}a:{line_end}", " ".repeat(depth)))
            .collect();
        assert_unreadable("Pulumi.yaml", levels, "nested too deep");
    }
}

#[test]
fn blocks_that_open_in_the_middle_of_a_line_are_counted_too() {
    for start in ["... ", "[a] ", "\"a\" ", "*a ", "\"\n# \" "] {
        assert_unreadable(
            "Pulumi.yaml",
            format!("{start}{}", "- ".repeat(300)),
            "nested too deep",
        );
    }
    let ruled = format!("{HEADER}# {}\n", "- ".repeat(60));
    assert_eq!(
        Sandbox::with(&[("Pulumi.yaml", &ruled)]).findings(&[]),
        [""; 0]
    );
}

#[test]
fn yaml_that_the_parser_would_cut_short_is_refused() {
    assert_unreadable(
        "Pulumi.yaml",
        format!("{HEADER}{}resources: {{}}", "#\n".repeat(33_000)),
        "lines",
    );
    assert_unreadable("Pulumi.yaml", format!("{HEADER}\0resources: {{}}"), "NUL");
}

#[test]
fn common_yaml_slips_are_named() {
    for (text, cause) in [
        ("resources:\n\tweb: {}", "tab"),
        ("resources: {}\nresources: {}", "twice"),
        ("variables: { a: &a 1, b: *a }", "alias"),
        ("variables:\n  a: [disks[*].size]", "brackets"),
        ("variables:\n  a:\n    - *\n", "bare `*`"),
    ] {
        assert_unreadable("Pulumi.yaml", format!("{HEADER}{text}"), cause);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let brackets = format!("{}{}", "[".repeat(20_000), "]".repeat(20_000));
    assert_unreadable(
        "Pulumi.yaml",
        format!("{HEADER}variables: {brackets}"),
        "nested",
    );
    assert_unreadable(
        "deep.ts",
        format!("const ignoreChanges = {brackets};"),
        "nested",
    );
}

#[test]
fn a_long_chain_of_operators_is_read() {
    let program = format!("{ONE_WARNING}\nconst sum = 1{};", " + 1".repeat(20_000));
    assert_eq!(
        Sandbox::with(&[("index.ts", &program)]).findings(&[]),
        ["index.ts:1 warning computed-ignore"]
    );
}

#[test]
fn a_large_file_is_refused_only_if_it_matters() {
    let padding = "// padding\n".repeat(200_000);
    assert_unreadable(
        "large.ts",
        format!("{ONE_WARNING}\n{padding}"),
        "larger than",
    );
    assert_eq!(
        Sandbox::with(&[("bundle.js", &padding)]).findings(&[]),
        [""; 0]
    );
}

#[test]
fn unclosed_comments_do_not_hang_the_parser() {
    assert_unreadable(
        "bad.ts",
        format!("const ignoreChanges = [];\n{}", "/* ".repeat(70_000)),
        "too long",
    );
}

#[test]
fn a_syntax_error_is_reported() {
    assert_unreadable(
        "bad.ts",
        "new aws.s3.Bucket('b', { tags: {} }, { ignoreChanges: ['tags' });",
        "could not parse",
    );
}

#[test]
fn valid_typescript_that_the_grammar_lacks_is_read() {
    for line in [
        "export type * from 'a';",
        "export { a } from 'a' with { type: 'json' };",
        "import defer * as a from 'a';",
        "class A { static accessor a = 1; }",
        "for (using a of []) {}",
        "class A<in out T> {}",
        "let a: import('a').B<string>[] = [];",
        "let a: keyof readonly string[];",
    ] {
        let sandbox = Sandbox::with(&[("index.ts", &format!("{line}\n{ONE_WARNING}"))]);
        assert_eq!(
            sandbox.findings(&[]),
            ["index.ts:2 warning computed-ignore"],
            "{line}"
        );
    }
}

#[test]
fn files_are_read_however_an_editor_saved_them() {
    let yaml = format!(
        "{HEADER}# é\nresources:\n  a: {{ type: 'aws:s3:Bucket', options: {{ ignoreChanges: [arn] }} }}\n"
    );
    let python = "# é\nimport pulumi\nimport pulumi_aws as aws\nif True:\n    \
                  aws.s3.Bucket('a', opts=pulumi.ResourceOptions(ignore_changes=['arn']))\n";
    for (name, text, line) in [
        ("index.ts", format!("// é\n{ONE_WARNING}\n"), 2),
        ("Pulumi.yaml", yaml, 5),
        ("__main__.py", python.to_owned(), 5),
    ] {
        let marked = format!("\u{feff}{text}");
        let stored: [Vec<u8>; 6] = [
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.chars().map(|character| character as u8).collect(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into(),
        ];
        for bytes in stored {
            let sandbox = Sandbox::with(&[]);
            sandbox.write(name, &bytes);
            let wanted = [format!("{name}:{line} warning computed-ignore")];
            assert_eq!(sandbox.findings(&[]), wanted, "{}", bytes.escape_ascii());
        }
    }
}
