//! Edits to programs that pulint does not read.

use std::fs;

use serde_json::{Value, json};

use crate::NONE;
use crate::state::{STATE, deployed, record};
use crate::support::{Sandbox, unchecked};

const GO: &str = "name: demo\nruntime: go\n";
const DOTNET: &str = "name: demo\nruntime:\n  name: dotnet\n";
const JAVA: &str = "name: demo\nruntime: java\n";
const CODE: &str = "// code\n";
const LIBRARY: &str = "import \"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\n";

fn listed(report: &Value) -> Vec<String> {
    let mut files = Vec::new();
    for entry in report["unchecked"].as_array().unwrap() {
        if entry["reason"].as_str().unwrap().starts_with("edits: ") {
            files.push(entry["file"].as_str().unwrap().to_owned());
        }
    }
    files
}

/// The files that are listed when each one is edited alone, sorted.
fn listed_of(files: &[(&str, &str)]) -> Vec<String> {
    let sandbox = Sandbox::committed(files);
    assert_eq!(listed(&sandbox.check(&[])), NONE);
    let mut all = Vec::new();
    for (path, text) in files {
        sandbox.write(path, format!("{text}\n"));
        let whole = listed(&sandbox.check(&[]));
        assert_eq!(
            listed(&sandbox.check(&[path])),
            whole,
            "as a hook names {path}"
        );
        all.extend(whole);
        sandbox.write(path, text);
    }
    all.sort();
    all
}

#[test]
fn every_base_lists_edited_added_and_deleted_files() {
    let files = [
        ("Pulumi.yaml", GO),
        ("edited.go", CODE),
        ("deleted.go", CODE),
        ("same.go", CODE),
    ];
    let (sandbox, copy) = (Sandbox::committed(&files), Sandbox::with(&files));
    sandbox.write_all(&[("edited.go", "// other\n"), ("added.go", CODE)]);
    fs::remove_file(sandbox.path("deleted.go")).unwrap();
    let all = ["added.go", "deleted.go", "edited.go"];
    let report = sandbox.check(&[]);
    assert_eq!(listed(&report), all);
    assert_eq!(unchecked(&report), ["edits: pulint does not read Go"; 3]);
    assert_eq!(listed(&sandbox.check(&["edited.go"])), all);
    assert_eq!(
        listed(&sandbox.check(&["--base-dir", copy.root.to_str().unwrap()])),
        all
    );
    assert_eq!(listed(&sandbox.check(&["--staged"])), NONE);
    sandbox.git(&["add", "-A"]);
    assert_eq!(listed(&sandbox.check(&["--staged"])), all);
    sandbox.commit();
    assert_eq!(listed(&sandbox.check(&[])), NONE);
    assert_eq!(listed(&sandbox.check(&["--base", "HEAD~1"])), all);
}

#[test]
fn a_state_is_not_taken_to_match() {
    let sandbox = Sandbox::with(&[("Pulumi.yaml", GO), ("main.go", CODE)]);
    let report = deployed(sandbox, &[record("aws:s3/bucket:Bucket::a", json!({}))]).check(&STATE);
    assert_eq!(
        unchecked(&report),
        ["edits: pulint does not read programs for the runtime `go`"]
    );
}

#[test]
fn a_go_project_holds_its_module() {
    let files = [
        ("go.mod", "module shop\n"),
        ("infra/Pulumi.yaml", GO),
        ("infra/Pulumi.dev.yaml", "config: {}\n"),
        ("infra/README.md", "Pulumi\n"),
        ("infra/main.go", CODE),
        ("names/names.go", CODE),
        ("tool/go.mod", "module tool\n"),
        ("tool/main.go", CODE),
        ("web/App.java", CODE),
    ];
    assert_eq!(
        listed_of(&files),
        [
            "go.mod",
            "infra/Pulumi.dev.yaml",
            "infra/Pulumi.yaml",
            "infra/main.go",
            "names/names.go"
        ]
    );
}

#[test]
fn a_module_of_its_own_holds_only_what_it_points_to() {
    let files = [
        ("go.mod", "module shop\n"),
        ("main.go", CODE),
        (
            "deploy/Pulumi.yaml",
            "name: demo\nruntime: go\nmain: ../infra\n",
        ),
        ("infra/go.mod", "module infra\nreplace names => ../names\n"),
        ("infra/main.go", CODE),
        ("names/go.mod", "module names\n"),
        ("names/names.go", CODE),
    ];
    assert_eq!(
        listed_of(&files),
        [
            "deploy/Pulumi.yaml",
            "infra/go.mod",
            "infra/main.go",
            "names/go.mod",
            "names/names.go"
        ]
    );
}

#[test]
fn a_solution_or_a_build_holds_its_projects() {
    let files = [
        ("Directory.Build.props", "<Project/>"),
        ("jvm/infra/Pulumi.yaml", JAVA),
        ("jvm/infra/build.gradle", CODE),
        ("jvm/infra/src/App.java", CODE),
        ("jvm/names/Names.kt", CODE),
        ("jvm/names/Sizes.scala", CODE),
        ("jvm/settings.gradle", "include 'infra', 'names'"),
        ("net/All.sln", "Infra\\Infra.csproj"),
        ("net/Infra/Infra.csproj", "<Project/>"),
        ("net/Infra/Program.cs", CODE),
        ("net/Infra/Pulumi.yaml", DOTNET),
        ("net/Names/Names.fs", CODE),
        ("net/Names/Sizes.vb", CODE),
    ];
    let apart = [
        ("app/App.cs", CODE),
        ("app/App.java", CODE),
        ("app/pom.xml", "<project/>"),
    ];
    assert_eq!(
        listed_of(&[&files[..], &apart].concat()),
        files.map(|(path, _)| path)
    );
}

#[test]
fn any_file_may_be_code_for_another_runtime_or_a_compiler() {
    for runtime in ["rust", "{ name: yaml, options: { compiler: cue export } }"] {
        let files = [
            (
                "infra/Pulumi.yaml",
                &*format!("name: demo\nruntime: {runtime}\n"),
            ),
            ("infra/README.md", "Words\n"),
            ("infra/inner/Pulumi.yaml", "name: inner\nruntime: nodejs\n"),
            ("infra/inner/index.ts", CODE),
            ("infra/main.tf", CODE),
            ("infra/src/program.any", CODE),
            ("other.any", CODE),
        ];
        assert_eq!(
            listed_of(&files),
            ["infra/Pulumi.yaml", "infra/src/program.any"]
        );
    }
}

#[test]
fn an_application_stays_silent() {
    let files = [
        ("go.mod", "module shop\n"),
        ("main.go", CODE),
        ("pom.xml", "<project/>"),
        ("src/App.java", CODE),
        ("infra/Pulumi.yaml", "name: demo\nruntime: bun\n"),
        ("infra/index.ts", CODE),
        ("infra/lambda/main.go", CODE),
    ];
    assert_eq!(listed_of(&files), NONE);
}

#[test]
fn a_library_counts_if_either_version_names_pulumi() {
    let sandbox = Sandbox::committed(&[
        ("gains.go", CODE),
        ("gone.go", LIBRARY),
        ("loses.go", LIBRARY),
        ("plain.go", CODE),
    ]);
    sandbox.write_all(&[
        ("gains.go", LIBRARY),
        ("loses.go", CODE),
        ("plain.go", "// other\n"),
    ]);
    fs::remove_file(sandbox.path("gone.go")).unwrap();
    let all = ["gains.go", "gone.go", "loses.go"];
    assert_eq!(listed(&sandbox.check(&[])), all);
    sandbox.git(&["add", "-A"]);
    sandbox.write_all(&[("gains.go", CODE), ("plain.go", LIBRARY)]);
    assert_eq!(listed(&sandbox.check(&["--staged"])), all);
}

#[test]
fn a_project_counts_when_it_is_gone_or_its_file_is_broken() {
    let sandbox = Sandbox::committed(&[
        ("Pulumi.yaml", GO),
        ("Pulumi.dev.yaml", "config: {}\n"),
        ("main.go", CODE),
    ]);
    sandbox.git(&["rm", "-q", "Pulumi.dev.yaml"]);
    assert_eq!(listed(&sandbox.check(&[])), ["Pulumi.dev.yaml"]);
    sandbox.git(&["rm", "-q", "Pulumi.yaml", "main.go"]);
    assert_eq!(
        listed(&sandbox.check(&[])),
        ["Pulumi.dev.yaml", "Pulumi.yaml", "main.go"]
    );
    sandbox.write("Pulumi.yaml", "name: [\nruntime: go\n");
    sandbox.commit();
    sandbox.write("main.go", CODE);
    assert_eq!(listed(&sandbox.check(&[])), ["main.go"]);
}

#[test]
fn an_excluded_file_is_not_listed() {
    let sandbox = Sandbox::committed(&[
        ("Pulumi.yaml", GO),
        ("pulint.toml", "exclude = [\"app/**\"]\n"),
    ]);
    sandbox.write_all(&[("app/main.go", CODE), ("main.go", CODE)]);
    assert_eq!(listed(&sandbox.check(&[])), ["main.go"]);
}
