//! `cargo xtask bench`: pulint beside its peers in one run.

mod audit;
mod editor;
mod edits;
mod growth;
mod libraries;
mod measure;
mod modules;
mod projects;
mod speed;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::Value;

use self::measure::Job;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Group {
    Corpus,
    Generated,
    Growth,
    Small,
    Sdk,
    Edit,
    Libraries,
    State,
    Modules,
    Audit,
    Editor,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of repositories, for the groups that need real code
    folder: Option<PathBuf>,
    /// Run only these groups
    #[arg(long, value_delimiter = ',')]
    only: Vec<Group>,
    /// Measure this binary, and not a fresh release build
    #[arg(long)]
    binary: Option<PathBuf>,
    /// A release build of commit 8f88896, which edits to libraries are measured against
    #[arg(long)]
    reference: Option<PathBuf>,
}

struct Bench {
    pulint: PathBuf,
    /// Outside the repository, so that its ignore files and history play no part.
    scratch: tempfile::TempDir,
}

impl Bench {
    fn check(&self, folder: &Path, args: &[&str]) -> Job {
        Job::new(
            folder,
            &self.pulint,
            &[&["check", "--format", "concise"], args].concat(),
        )
        .with("XDG_CACHE_HOME", self.scratch.path().join("cache"))
    }

    fn plan(&self, folder: &Path, args: &[&str]) -> Job {
        Job::new(folder, &self.pulint, &[&["plan"], args].concat())
            .with("XDG_CACHE_HOME", self.scratch.path().join("cache"))
    }

    fn folder(
        &self,
        name: &str,
        files: impl IntoIterator<Item = (String, String)>,
    ) -> Result<PathBuf> {
        let folder = self.scratch.path().join(name);
        fs::create_dir_all(&folder)?;
        for (file, text) in files {
            let path = folder.join(file);
            fs::create_dir_all(path.parent().unwrap_or(&folder))?;
            fs::write(path, text)?;
        }
        Ok(folder)
    }

    /// Finds the option and does nothing more.
    fn ast_grep(&self, folder: &Path) -> Result<Job> {
        let rule = "id: option\nlanguage: ts\nrule: {kind: pair, has: {field: key, regex: ^ignoreChanges$}}";
        let program = from_npm("@ast-grep/cli")?.join("@ast-grep/cli/ast-grep");
        Ok(Job::new(
            folder,
            program,
            &["scan", "--inline-rules", rule, "."],
        ))
    }
}

/// A plan that gave up would be quick for the wrong reason.
fn expect_replacements(plan: &Job, expected: usize) -> Result<()> {
    let plan: Value = serde_json::from_str(&plan.printed(&["--format", "json"])?)?;
    let stacks = plan["stacks"].as_array().into_iter().flatten();
    let steps = stacks.flat_map(|stack| stack["steps"].as_array()).flatten();
    let found = steps.filter(|step| step["action"] == "replace").count();
    ensure!(
        found == expected,
        "the plan has {found} replacements, not {expected}"
    );
    Ok(())
}

/// Gives the `node_modules` that holds the package.
fn from_npm(package: &str) -> Result<PathBuf> {
    let folder = crate::repository()
        .join("target/tools")
        .join(package.replace(['@', '/'], "-"));
    if !folder.join("node_modules").is_dir() {
        fs::create_dir_all(&folder)?;
        Job::new(
            &folder,
            "npm",
            &["install", "--silent", "--prefix", ".", package],
        )
        .run()?;
    }
    Ok(fs::canonicalize(folder.join("node_modules"))?)
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if arguments.binary.is_none() {
        Job::new(
            crate::repository(),
            "cargo",
            &["build", "--release", "--locked", "--package", "pulint"],
        )
        .run()?;
    }
    let binary = arguments
        .binary
        .clone()
        .unwrap_or_else(|| crate::repository().join("target/release/pulint"));
    let bench = Bench {
        pulint: fs::canonicalize(binary)?,
        scratch: tempfile::tempdir()?,
    };
    let corpus = arguments
        .folder
        .as_deref()
        .map(fs::canonicalize)
        .transpose()?;
    measure::heading();
    for group in <Group as clap::ValueEnum>::value_variants() {
        match (group, &corpus) {
            _ if !arguments.only.is_empty() && !arguments.only.contains(group) => {}
            (Group::Corpus, Some(corpus)) => speed::real(&bench, corpus)?,
            (Group::Generated, _) => speed::generated(&bench)?,
            (Group::Growth, _) => growth::shapes(&bench)?,
            (Group::Small, _) => projects::small(&bench)?,
            (Group::Sdk, _) => projects::installed_sdk(&bench)?,
            (Group::State, _) => edits::large_state(&bench)?,
            (Group::Modules, _) => modules::beside_tofu(&bench)?,
            (Group::Libraries, Some(corpus)) => {
                libraries::edited(&bench, corpus, arguments.reference.as_deref())?;
            }
            (Group::Edit, Some(corpus)) => edits::one_file(&bench, corpus)?,
            (Group::Audit, Some(corpus)) => audit::corpus(&bench, corpus)?,
            (Group::Editor, Some(corpus)) => editor::typing(&bench, corpus)?,
            (_, None) => {
                println!("| A group that needs a folder of repositories | skipped | | | |")
            }
        }
    }
    Ok(())
}
