//! Applies a root once, and plans edits to it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use crate::probe::sandbox::Sandbox;
use crate::probe::tofu::{plugin_flag, requiring};

type Files = Vec<(&'static str, String)>;

pub struct Planner<'a> {
    sandbox: &'a Sandbox,
    program: PathBuf,
    folder: PathBuf,
}

/// What stops a plan.
#[derive(Default)]
struct Blamed {
    instances: BTreeSet<String>,
    /// Those that a rejected `moved` or `removed` block names.
    blocks: BTreeSet<String>,
}

impl<'a> Planner<'a> {
    pub fn new(sandbox: &'a Sandbox, prefix: &Path) -> Result<Self> {
        let planner = Self {
            sandbox,
            program: prefix.join("bin/tofu"),
            folder: sandbox.home().join("root"),
        };
        fs::create_dir_all(&planner.folder)?;
        let providers = [("providers.tf", requiring(&["random", "null"], None))];
        planner.run(&providers, &["init", &plugin_flag(prefix)])?;
        Ok(planner)
    }

    /// Gives its messages.
    fn run(&self, files: &[(&str, String)], args: &[&str]) -> Result<Vec<Value>> {
        for (name, text) in files {
            fs::write(self.folder.join(name), text)?;
        }
        let mut command = self.sandbox.command(&self.program);
        // A short run is faster without the garbage collector, and without a key exchange with each provider.
        command.envs([("GOGC", "off"), ("TF_DISABLE_PLUGIN_TLS", "1")]);
        let output = command
            .args(args)
            .arg("-json")
            .current_dir(&self.folder)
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

    pub fn apply(&self, files: &Files) -> Result<()> {
        fs::write(self.folder.join("terraform.tfstate"), "")?;
        let messages = self.run(files, &["apply", "-auto-approve"])?;
        match errors(&messages).next() {
            Some(error) => bail!("{error}"),
            None => Ok(()),
        }
    }

    /// Gives `ADDRESS=ACTION` for each instance that does not stay as it is.
    ///
    /// An error hides other steps, so its cause is taken away and the root is planned again. What it blamed is `fail`.
    pub fn plan(&self, mut files: Files) -> Result<Vec<String>> {
        let mut blamed = Blamed::default();
        loop {
            let messages = self.run(&files, &["plan", "-lock=false"])?;
            if errors(&messages).next().is_none() {
                return steps(&messages, &blamed);
            }
            let failing = files.clone();
            for error in errors(&messages) {
                relax(error, &mut files, &mut blamed).with_context(|| format!("{failing:?}"))?;
            }
            ensure!(files != failing, "the plan keeps failing: {messages:?}");
        }
    }
}

fn errors(messages: &[Value]) -> impl Iterator<Item = &Value> {
    let diagnostics = messages.iter().map(|message| &message["diagnostic"]);
    diagnostics.filter(|diagnostic| diagnostic["severity"] == "error")
}

fn text_of<'f>(files: &'f mut Files, name: &str) -> Result<&'f mut String> {
    let file = files.iter_mut().find(|(own, _)| *own == name);
    Ok(&mut file.context("a file is missing")?.1)
}

fn block_of(address: &str) -> &str {
    address.split('[').next().unwrap_or(address)
}

fn relax(error: &Value, files: &mut Files, blamed: &mut Blamed) -> Result<()> {
    let detail = error["detail"].as_str().unwrap_or_default();
    let named = detail.split_whitespace().find(|word| word.contains('.'));
    let named = named.unwrap_or_default();
    let summary = error["summary"].as_str().unwrap_or_default();
    if summary.contains("cannot be destroyed") {
        blamed.instances.insert(named.into());
        let (token, label) = block_of(named).split_once('.').context("no address")?;
        let main = text_of(files, "main.tf")?;
        let start = main
            .find(&format!("resource \"{token}\" \"{label}\""))
            .context("no block")?;
        let end = start + main[start..].find("\n}").context("no end")?;
        let freed = main[start..end].replace("prevent_destroy = true", "");
        main.replace_range(start..end, &freed);
    } else if summary == "Provider configuration not present" {
        blamed.instances.insert(named.into());
        let providers = text_of(files, "providers.tf")?;
        if !providers.contains("alias") {
            *providers += "provider \"random\" {\n  alias = \"other\"\n}\n";
        }
    } else if error["range"]["filename"] == "history.tf" && !summary.contains("mport") {
        let history = text_of(files, "history.tf")?;
        for line in history.lines() {
            if let Some(("from" | "to", address)) = line.trim().split_once(" = ") {
                blamed.blocks.insert(block_of(address).into());
            }
        }
        let line = error["range"]["start"]["line"]
            .as_u64()
            .context("no line")?;
        let start: usize = history
            .split_inclusive('\n')
            .take(line as usize - 1)
            .map(str::len)
            .sum();
        let length = history[start..].find("\n}\n").context("no end")?;
        history.replace_range(start..start + length + 3, "");
    } else {
        bail!("an error that the generator should not cause: {error}");
    }
    Ok(())
}

/// A deletion stands at its old address. A rejected block stands for all its instances, as `ADDRESS[*]=fail`.
fn steps(messages: &[Value], blamed: &Blamed) -> Result<Vec<String>> {
    let mut steps: Vec<String> = Vec::new();
    steps.extend(blamed.blocks.iter().map(|block| format!("{block}[*]=fail")));
    let mut unplaced = blamed.instances.clone();
    for message in messages
        .iter()
        .filter(|one| one["type"] == "planned_change")
    {
        let change = &message["change"];
        let address = change["resource"]["addr"].as_str().context("no address")?;
        let previous = change["previous_resource"]["addr"].as_str();
        let (shown, action) = match change["action"].as_str().context("no action")? {
            "read" => continue,
            _ if change["importing"].is_object() => (address, "import"),
            "delete" => (previous.unwrap_or(address), "delete"),
            "remove" => (previous.unwrap_or(address), "forget"),
            action => (address, action),
        };
        let action = if unplaced.remove(address) {
            "fail"
        } else {
            action
        };
        if !blamed.blocks.contains(block_of(shown)) {
            steps.push(format!("{shown}={action}"));
        }
    }
    ensure!(unplaced.is_empty(), "blamed, but not planned: {unplaced:?}");
    steps.sort();
    Ok(steps)
}
