//! Applies a root once, and plans edits to it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use super::blame::{Blame, STATE};
use crate::probe::sandbox::Sandbox;
use crate::probe::tofu::{plugin_flag, requiring};

pub type Files = Vec<(String, String)>;

pub struct Planner<'a> {
    sandbox: &'a Sandbox,
    program: PathBuf,
    /// Where the files go.
    folder: tempfile::TempDir,
    root: PathBuf,
    written: Vec<PathBuf>,
    applied: String,
}

pub struct Planned {
    /// `ADDRESS=ACTION` for each instance that does not stay as it is.
    pub steps: Vec<String>,
    /// How many do.
    pub same: usize,
}

impl<'a> Planner<'a> {
    /// `root` is the root's folder among the files.
    pub fn new(sandbox: &'a Sandbox, prefix: &Path, root: &str) -> Result<Self> {
        let folder = tempfile::tempdir_in(sandbox.home())?;
        let planner = Self {
            sandbox,
            program: prefix.join("bin/tofu"),
            root: folder.path().join(root),
            folder,
            written: Vec::new(),
            applied: String::new(),
        };
        fs::create_dir_all(&planner.root)?;
        let providers = requiring(&["random", "null"], None);
        fs::write(planner.root.join("providers.tf"), providers)?;
        planner.run(&["init", &plugin_flag(prefix)])?;
        Ok(planner)
    }

    /// Puts these files and the applied state in place of the last ones.
    fn write(&mut self, files: &Files) -> Result<()> {
        for path in self.written.drain(..) {
            fs::remove_file(path)?;
        }
        for (name, text) in files {
            let path = self.folder.path().join(name);
            fs::create_dir_all(path.parent().context("no folder")?)?;
            fs::write(&path, text)?;
            self.written.push(path);
        }
        fs::write(self.root.join(STATE), &self.applied)?;
        let installed = self.root.join(".terraform/modules");
        if installed.exists() {
            fs::remove_dir_all(installed)?;
        }
        if files.iter().any(|(_, text)| text.contains("module \"")) {
            self.run_without_error(&["get"])?;
        }
        Ok(())
    }

    fn run_without_error(&self, args: &[&str]) -> Result<()> {
        match errors(&self.run(args)?).next() {
            Some(error) => bail!("{error}"),
            None => Ok(()),
        }
    }

    /// Gives its messages.
    fn run(&self, args: &[&str]) -> Result<Vec<Value>> {
        let mut command = self.sandbox.command(&self.program);
        // A short run is faster without the garbage collector, and without a key exchange with each provider.
        command.envs([("GOGC", "off"), ("TF_DISABLE_PLUGIN_TLS", "1")]);
        let output = command
            .args(args)
            .arg("-json")
            .current_dir(&self.root)
            .output()?;
        let printed = String::from_utf8(output.stdout)?;
        let messages = printed.lines().map(serde_json::from_str);
        let messages: Vec<Value> = messages.collect::<Result<_, _>>()?;
        ensure!(
            output.status.success() || errors(&messages).next().is_some(),
            "tofu failed: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(messages)
    }

    /// Asks `tofu console` for expressions that give text.
    pub fn evaluate(&self, files: &[(&str, &str)], expressions: &[String]) -> Result<Vec<String>> {
        let folder = self.sandbox.home().join("console");
        for (name, text) in files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&folder))?;
            fs::write(path, text)?;
        }
        let list = expressions.join(",\n");
        fs::write(
            folder.join("main.tf"),
            format!("locals {{\nall = [\n{list}\n]\n}}\n"),
        )?;
        let question = folder.join("question");
        fs::write(&question, "base64encode(join(\"\\n\", local.all))\n")?;
        let mut command = self.sandbox.command(&self.program);
        command.args(["console", "-no-color"]).current_dir(&folder);
        let output = command.stdin(fs::File::open(question)?).output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success() && said.is_empty(), "{said}");
        let answer = STANDARD.decode(String::from_utf8(output.stdout)?.trim().trim_matches('"'))?;
        Ok(String::from_utf8(answer)?
            .lines()
            .map(String::from)
            .collect())
    }

    pub fn apply(&mut self, files: &Files) -> Result<()> {
        self.applied.clear();
        self.write(files)?;
        self.run_without_error(&["apply", "-auto-approve"])?;
        self.applied = fs::read_to_string(self.root.join(STATE))?;
        Ok(())
    }

    /// An error hides other steps, so its cause is taken away and the root is planned again. What it blamed is `fail`.
    pub fn plan(&mut self, files: &Files) -> Result<Planned> {
        self.write(files)?;
        let mut blame = Blame::new(&self.root)?;
        loop {
            let messages = self.run(&["plan", "-lock=false"])?;
            if errors(&messages).next().is_none() {
                return self.planned(&messages, &blame);
            }
            let mut has_changed = false;
            for error in errors(&messages) {
                has_changed |= blame.relax(error).with_context(|| error.to_string())?;
            }
            ensure!(has_changed, "the plan keeps failing: {messages:?}");
        }
    }

    /// A deletion stands at its old address. A rejected block stands for all that it holds, as `ADDRESS[*]=fail`.
    fn planned(&self, messages: &[Value], blame: &Blame) -> Result<Planned> {
        let rejected = blame.blocks.iter();
        let mut steps: Vec<String> = rejected.map(|block| format!("{block}[*]=fail")).collect();
        let mut unplaced = blame.instances.clone();
        let mut untouched = instances(&self.applied)?;
        for message in messages
            .iter()
            .filter(|one| one["type"] == "planned_change")
        {
            let change = &message["change"];
            let address = change["resource"]["addr"].as_str().context("no address")?;
            let previous = change["previous_resource"]["addr"].as_str();
            let previous = previous.unwrap_or(address);
            let (shown, action) = match change["action"].as_str().context("no action")? {
                "read" => continue,
                _ if change["importing"].is_object() => (address, "import"),
                "delete" => (previous, "delete"),
                "remove" => (previous, "forget"),
                action => (address, action),
            };
            untouched.retain(|one| one != previous);
            let is_refused = matches!(action, "delete" | "replace") && blame.protects(address);
            let action = if unplaced.remove(address) || is_refused {
                "fail"
            } else {
                action
            };
            if !blame.rejects(shown) {
                steps.push(format!("{shown}={action}"));
            }
        }
        ensure!(unplaced.is_empty(), "blamed, but not planned: {unplaced:?}");
        steps.sort();
        let same = untouched.iter().filter(|one| !blame.rejects(one)).count();
        Ok(Planned { steps, same })
    }
}

fn errors(messages: &[Value]) -> impl Iterator<Item = &Value> {
    let diagnostics = messages.iter().map(|message| &message["diagnostic"]);
    diagnostics.filter(|diagnostic| diagnostic["severity"] == "error")
}

/// The addresses in a state, but for those of data sources.
fn instances(state: &str) -> Result<Vec<String>> {
    let state: Value = serde_json::from_str(state)?;
    let mut addresses = Vec::new();
    for resource in state["resources"].as_array().context("no resources")? {
        if resource["mode"] != "managed" {
            continue;
        }
        let parts = ["module", "type", "name"].map(|part| resource[part].as_str());
        let block = Vec::from_iter(parts.into_iter().flatten()).join(".");
        for instance in resource["instances"].as_array().context("no instances")? {
            addresses.push(match &instance["index_key"] {
                Value::Null => block.clone(),
                key => format!("{block}[{key}]"),
            });
        }
    }
    Ok(addresses)
}
