//! Edit checks.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;
use walkdir::WalkDir;

use super::Bench;
use super::measure::{Job, compare, memory_ratio, time_ratio};

fn typescript_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .map(walkdir::DirEntry::into_path);
    paths.filter(|path| {
        path.extension()
            .is_some_and(|extension| extension == "ts" || extension == "tsx")
    })
}

pub fn commit_copy(original: &Path, copy: &Path) -> Result<()> {
    Job::new(original, "cp", &["-r", ".", &copy.to_string_lossy()]).run()?;
    let commit = [
        "-c",
        "user.name=bench",
        "-c",
        "user.email=bench@example.com",
        "commit",
        "-qm",
        "base",
    ];
    for args in [&["init", "-q"][..], &["add", "-A"], &commit] {
        Job::new(copy, "git", args).run()?;
    }
    Ok(())
}

/// A committed copy of the repository with the most TypeScript files, and its first file that declares a resource
/// with one of the options.
pub fn largest_repository(bench: &Bench, corpus: &Path) -> Result<(PathBuf, PathBuf)> {
    let copy = bench.scratch.path().join("largest");
    if !copy.exists() {
        let repositories = fs::read_dir(corpus)?.flatten().map(|entry| entry.path());
        let largest = repositories
            .max_by_key(|path| typescript_files(path).count())
            .context("the folder is empty")?;
        commit_copy(&largest, &copy)?;
    }
    let has_option = |path: &PathBuf| {
        fs::read_to_string(path)
            .is_ok_and(|text| text.contains("Changes: [") && text.contains("new "))
    };
    let file = typescript_files(&copy)
        .find(has_option)
        .context("no file uses the options")?;
    Ok((copy, file))
}

pub fn one_file(bench: &Bench, corpus: &Path) -> Result<()> {
    let (folder, file) = largest_repository(bench, corpus)?;
    fs::write(
        &file,
        fs::read_to_string(&file)? + "\nexport const edited = 1;\n",
    )?;
    let hook = bench.check(&folder, &[&file.to_string_lossy()]);
    let status = Job::new(&folder, "git", &["status", "--porcelain"]);
    let search = Job::new(
        &folder,
        "rg",
        &["-il", "ignore_?changes|replace_?on_?changes", "."],
    );
    let [edit, plain, hook, status, search] = compare([
        &bench.check(&folder, &[]),
        &bench.check(&folder, &["--no-base"]),
        &hook,
        &status,
        &search,
    ])?;
    time_ratio(
        "One-file edit in the largest repository / `--no-base`",
        edit.seconds,
        plain.seconds,
        2.0,
    );
    time_ratio(
        "The hook on that edit / `git status` + ripgrep",
        hook.seconds,
        status.seconds + search.seconds,
        3.0,
    );
    Ok(())
}

pub fn large_state(bench: &Bench) -> Result<()> {
    let queue = |number: usize| {
        let tags: serde_json::Map<_, _> = (0..20)
            .map(|tag| (format!("tag-{tag}"), json!("a value")))
            .collect();
        let values = json!({"name": format!("queue-{number}"), "delaySeconds": 5, "tags": tags});
        let urn = format!("urn:pulumi:prod::large::aws:sqs/queue:Queue::queue-{number}");
        json!({"urn": urn, "type": "aws:sqs/queue:Queue", "custom": true, "inputs": values, "outputs": values})
    };
    let resources: Vec<_> = (0..50_000).map(queue).collect();
    let state = json!({"version": 3, "deployment": {"manifest": {"version": "v3.200.0"}, "resources": resources}});
    let state = state.to_string();
    let size = state.len() as f64 / f64::from(1 << 20);
    let program = "name: large\nruntime: yaml\nresources:\n  queue-1:\n    type: aws:sqs:Queue\n";
    let folder = bench.folder(
        "state",
        [
            ("Pulumi.yaml".into(), program.into()),
            ("state.json".into(), state),
        ],
    )?;
    let [cost] = compare([&bench.check(&folder, &["--state", "state.json"])])?;
    memory_ratio(
        "A large state, memory / its size",
        cost.megabytes,
        size,
        4.0,
    );
    Ok(())
}
