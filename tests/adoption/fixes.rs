//! What `--fix` and `--diff` change, and what they leave.

use std::fs;

use crate::instance;
use crate::support::{Output, Sandbox};

const ALL: [&str; 3] = ["check", "--fix", "--unsafe-fixes"];

/// Also asserts that a second run changes nothing.
fn fixed(name: &str, text: &str) -> String {
    let sandbox = Sandbox::with(&[(name, text)]);
    assert_ne!(sandbox.run(&ALL).code, 2);
    let once = sandbox.read(name);
    assert!(!sandbox.run(&ALL).stderr.contains("Fixed"));
    assert_eq!(sandbox.read(name), once);
    once
}

#[test]
fn typescript_keeps_its_quotes_and_layout() {
    for (before, after) in [
        (
            "'instance_type', `amii`, \"all\"",
            "'instanceType', `ami`, \"*\"",
        ),
        (
            "\"tags.a.b\", 'tags.c.d'",
            "\"tags[\\\"a.b\\\"]\", 'tags[\"c.d\"]'",
        ),
        ("\"arn\", \"ami\"", "\"ami\""),
        ("\"ami\", \"arn\", \"id\", \"publicDns\"", "\"ami\""),
        ("\"arn\"", ""),
        (
            "\n  \"arn\",\n  \"id\", // why\n  \"ami\",\n  \"urn\"\n",
            "\n  // why\n  \"ami\"\n",
        ),
    ] {
        assert_eq!(
            fixed("index.ts", &instance("a", before)),
            instance("a", after)
        );
    }
}

#[test]
fn yaml_gets_quotes_only_where_it_needs_them() {
    let program = |list: &str| {
        format!(
            "resources:\n  a:\n    type: aws:ec2:Instance\n    options:\n      ignoreChanges:{list}\n"
        )
    };
    for (before, after) in [
        (
            " [instance_type, all, \"amii\", arn]",
            " [instanceType, '*', \"ami\"]",
        ),
        (" [ebsBlockDevices.iops]", " ['ebsBlockDevices[*].iops']"),
        (
            "\n        - arn\n        - 'amii' # why",
            "\n        - 'ami' # why",
        ),
        ("\n      - arn\n      - id", " []"),
    ] {
        assert_eq!(fixed("Pulumi.yaml", &program(before)), program(after));
    }
}

#[test]
fn a_misspelt_option_is_renamed() {
    let program = |options: &str| {
        format!(
            "const ignorechanges = [\"ami\"];\nnew aws.ec2.Instance(\"a\", {{ ami: \"a\" }}, {{ {options} }});\n"
        )
    };
    assert_eq!(
        fixed("index.ts", &program("'ignore_changes': ['amii']")),
        program("'ignoreChanges': ['ami']")
    );
    assert_eq!(
        fixed("index.ts", &program("ignorechanges")),
        program("ignoreChanges: ignorechanges")
    );
}

#[test]
fn what_works_or_is_built_from_parts_is_left_alone() {
    let text = instance(
        "a",
        "'tags.[\"a.b\"]', 'tags[\"c\"]', '[\"ami\"]', \"am\" + \"ii\", `${\"am\"}ix`, ...\"arn,ami\".split(\",\")",
    );
    assert_eq!(fixed("index.ts", &text), text);
}

#[test]
fn correcting_a_path_is_unsafe_and_removing_one_without_effect_is_not() {
    let native = |paths: &str| {
        format!(
            "import * as n from \"@pulumi/aws-native\";\nnew n.ec2.Vpc(\"v\", {{}}, {{ ignoreChanges: [{paths}] }});\n"
        )
    };
    let sandbox = Sandbox::with(&[
        ("a.ts", &instance("a", "\"amii\", \"arn\"")),
        ("b.ts", &native("\"vpcId\"")),
    ]);
    assert!(
        sandbox
            .run(&["check"])
            .stdout
            .contains("1 fixable with --fix, 2 more with --unsafe-fixes")
    );
    assert_eq!(sandbox.run(&["check", "--fix"]).code, 1);
    assert_eq!(
        (sandbox.read("a.ts"), sandbox.read("b.ts")),
        (instance("a", "\"amii\", \"arn\""), native(""))
    );
    assert_eq!(sandbox.run(&ALL).code, 0);
}

#[test]
fn encoding_line_ends_mode_and_links_are_kept() {
    let text = |path: &str| format!("// é\n{}", instance("a", path)).replace('\n', "\r\n");
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
    ];
    for encode in encodings {
        let sandbox = Sandbox::with(&[]);
        sandbox.write("index.ts", encode(&text("\"amii\"")));
        #[cfg(unix)]
        {
            use std::os::unix::fs::{PermissionsExt, symlink};
            fs::rename(sandbox.path("index.ts"), sandbox.path("real")).unwrap();
            fs::set_permissions(sandbox.path("real"), fs::Permissions::from_mode(0o751)).unwrap();
            symlink("real", sandbox.path("index.ts")).unwrap();
        }
        let state = || {
            (
                fs::metadata(sandbox.path("index.ts"))
                    .unwrap()
                    .permissions(),
                sandbox.path("index.ts").is_symlink(),
            )
        };
        let before = state();
        assert_eq!(sandbox.run(&ALL).code, 0);
        assert_eq!(
            (fs::read(sandbox.path("index.ts")).unwrap(), state()),
            (encode(&text("\"ami\"")), before)
        );
    }
}

#[test]
fn a_file_that_cannot_be_written_back_exactly_is_left() {
    let program = instance("a", "\"amii\"");
    let stray = [b"// caf\xe9\n", program.as_bytes()].concat();
    let sandbox = Sandbox::with(&[("sound.ts", &program)]);
    sandbox.write("stray.ts", &stray);
    let run = sandbox.run(&ALL);
    assert_eq!(run.code, 2);
    assert_eq!(
        run.stderr,
        "Fixed 1 finding in 1 file.\npulint: cannot fix stray.ts: it holds bytes that are not valid UTF-8, \
             and writing it back would change them\n"
    );
    assert_eq!(fs::read(sandbox.path("stray.ts")).unwrap(), stray);
    assert_eq!(sandbox.read("sound.ts"), instance("a", "\"ami\""));
}

#[test]
fn a_diff_applies_and_changes_nothing_itself() {
    let text = format!(
        "// one\n{}// two",
        instance("a", "\"amii\", \"arn\", \"id\"")
    );
    let sandbox = Sandbox::committed(&[("app/index.ts", &text)]);
    let diff = sandbox.run(&["check", "--diff", "--unsafe-fixes"]);
    assert_eq!((diff.code, sandbox.read("app/index.ts")), (1, text));
    sandbox.write("fix.patch", diff.stdout);
    sandbox.git(&["apply", "fix.patch"]);
    assert!(sandbox.findings(&[]).is_empty());
    assert_eq!(sandbox.run(&["check", "--diff", "--unsafe-fixes"]).code, 0);
}

#[test]
fn a_diff_shows_no_secret() {
    let text = "const key = \"hunter3\";\nnew aws.rds.Instance(\"a\", { password: \"hunter2\" }, { ignoreChanges: [\"passwrd\"] });\n";
    let diff = Sandbox::with(&[("index.ts", text)])
        .run(&["check", "--diff", "--unsafe-fixes"])
        .stdout;
    assert!(
        diff.contains("[\"password\"]") && !diff.contains("hunter"),
        "{diff}"
    );
}

#[test]
fn only_the_files_asked_for_are_changed() {
    let shared = "export const paths = [\"amii\"];\n";
    let program = format!(
        "import {{ paths }} from \"./shared\";\n{}",
        instance("a", "...paths")
    );
    let sandbox = Sandbox::committed(&[("shared.ts", shared), ("index.ts", &program)]);
    assert_eq!(sandbox.run(&[&ALL[..], &["index.ts"]].concat()).code, 1);
    assert_eq!(sandbox.read("shared.ts"), shared);
    sandbox
        .run(&["check", "--fix", "--staged"])
        .assert_refused("cannot be used with");
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_file_whole() {
    let text = instance("a", "\"amii\"") + &"// filler\n".repeat(1000);
    let sandbox = Sandbox::with(&[("index.ts", &text)]);
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" check --fix --unsafe-fixes";
    Output::of(
        sandbox
            .command("sh")
            .args(["-c", script, env!("CARGO_BIN_EXE_pulint")]),
    )
    .assert_refused("cannot fix index.ts");
    assert_eq!(
        (
            sandbox.read("index.ts"),
            fs::read_dir(&sandbox.root).unwrap().count()
        ),
        (text, 1)
    );
}
