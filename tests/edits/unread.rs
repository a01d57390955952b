//! Edits to programs that pulint does not read.

use std::fs;

use serde_json::{Value, json};

use crate::NONE;
use crate::state::{STATE, deployed, record};
use crate::support::{Sandbox, unchecked};

const SCALA: &str = "name: demo\nruntime: scala\n";
const DOTNET: &str = "name: demo\nruntime:\n  name: dotnet\n";
const JAVA: &str = "name: demo\nruntime: java\n";
const CODE: &str = "// code\n";
const LIBRARY: &str = "import com.pulumi.Context\n";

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
        ("Pulumi.yaml", SCALA),
        ("edited.scala", CODE),
        ("deleted.scala", CODE),
        ("same.scala", CODE),
    ];
    let (sandbox, copy) = (Sandbox::committed(&files), Sandbox::with(&files));
    sandbox.write_all(&[("edited.scala", "// other\n"), ("added.scala", CODE)]);
    fs::remove_file(sandbox.path("deleted.scala")).unwrap();
    let all = ["added.scala", "deleted.scala", "edited.scala"];
    let report = sandbox.check(&[]);
    assert_eq!(listed(&report), all);
    assert_eq!(unchecked(&report), ["edits: pulint does not read Scala"; 3]);
    assert_eq!(listed(&sandbox.check(&["edited.scala"])), all);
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
    let sandbox = Sandbox::with(&[("Pulumi.yaml", SCALA), ("main.scala", CODE)]);
    let report = deployed(sandbox, &[record("aws:s3/bucket:Bucket::a", json!({}))]).check(&STATE);
    assert_eq!(
        unchecked(&report),
        ["edits: pulint does not read programs for the runtime `scala`"]
    );
}

#[test]
fn a_program_that_is_read_lists_the_other_languages_of_its_build() {
    let project = r#"<Project><ItemGroup><ProjectReference Include="../Names/Names.fsproj" /></ItemGroup></Project>"#;
    let files = [
        ("Infra/Infra.csproj", project),
        ("Infra/Program.cs", "return 0;\n"),
        ("Infra/Pulumi.yaml", DOTNET),
        ("Names/Names.fs", CODE),
        ("Names/Names.fsproj", "<Project/>"),
        ("Other/Other.fs", CODE),
    ];
    assert_eq!(listed_of(&files), ["Names/Names.fs"]);
}

#[test]
fn a_solution_or_a_build_holds_its_projects() {
    let files = [
        ("Directory.Build.props", "<Project/>"),
        ("jvm/infra/Pulumi.yaml", JAVA),
        ("jvm/infra/build.gradle", CODE),
        ("jvm/infra/src/main/kotlin/App.kt", CODE),
        ("jvm/names/Names.kt", CODE),
        ("jvm/names/Sizes.scala", CODE),
        ("jvm/settings.gradle", "include 'infra', 'names'"),
        ("net/All.sln", "Infra\\Infra.fsproj"),
        ("net/Infra/Infra.fsproj", "<Project/>"),
        ("net/Infra/Program.fs", CODE),
        ("net/Infra/Pulumi.yaml", DOTNET),
        ("net/Names/Names.cs", CODE),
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
        ("gains.scala", CODE),
        ("gone.scala", LIBRARY),
        ("loses.scala", LIBRARY),
        ("plain.scala", CODE),
    ]);
    sandbox.write_all(&[
        ("gains.scala", LIBRARY),
        ("loses.scala", CODE),
        ("plain.scala", "// other\n"),
    ]);
    fs::remove_file(sandbox.path("gone.scala")).unwrap();
    let all = ["gains.scala", "gone.scala", "loses.scala"];
    assert_eq!(listed(&sandbox.check(&[])), all);
    sandbox.git(&["add", "-A"]);
    sandbox.write_all(&[("gains.scala", CODE), ("plain.scala", LIBRARY)]);
    assert_eq!(listed(&sandbox.check(&["--staged"])), all);
}

#[test]
fn a_project_counts_when_it_is_gone_or_its_file_is_broken() {
    let sandbox = Sandbox::committed(&[
        ("Pulumi.yaml", SCALA),
        ("Pulumi.dev.yaml", "config: {}\n"),
        ("main.scala", CODE),
    ]);
    sandbox.git(&["rm", "-q", "Pulumi.dev.yaml"]);
    assert_eq!(listed(&sandbox.check(&[])), ["Pulumi.dev.yaml"]);
    sandbox.git(&["rm", "-q", "Pulumi.yaml", "main.scala"]);
    assert_eq!(
        listed(&sandbox.check(&[])),
        ["Pulumi.dev.yaml", "Pulumi.yaml", "main.scala"]
    );
    sandbox.write("Pulumi.yaml", "name: [\nruntime: go\n");
    sandbox.commit();
    sandbox.write("main.scala", CODE);
    assert_eq!(listed(&sandbox.check(&[])), ["main.scala"]);
}

#[test]
fn an_excluded_file_is_not_listed() {
    let sandbox = Sandbox::committed(&[
        ("Pulumi.yaml", SCALA),
        ("pulint.toml", "exclude = [\"app/**\"]\n"),
    ]);
    sandbox.write_all(&[("app/main.scala", CODE), ("main.scala", CODE)]);
    assert_eq!(listed(&sandbox.check(&[])), ["main.scala"]);
}
