//! Notes what a plan's errors blame, and takes their causes out of the files.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::address::{is_within, without_keys};

pub const STATE: &str = "terraform.tfstate";

pub struct Blame {
    root: PathBuf,
    /// What comes before the addresses in each call, and its folder. The root has neither.
    calls: Vec<(String, PathBuf)>,
    pub instances: BTreeSet<String>,
    /// Those that a rejected `moved` or `removed` block names, without keys.
    pub blocks: BTreeSet<String>,
    /// Those whose `prevent_destroy` was taken away.
    freed: BTreeSet<String>,
}

impl Blame {
    pub fn new(root: &Path) -> Result<Self> {
        let mut calls = vec![(String::new(), PathBuf::new())];
        let manifest = root.join(".terraform/modules/modules.json");
        if manifest.exists() {
            let manifest: Value = serde_json::from_slice(&fs::read(manifest)?)?;
            for module in manifest["Modules"].as_array().context("no modules")? {
                let key = module["Key"].as_str().context("no key")?;
                let folder = module["Dir"].as_str().context("no folder")?;
                if !key.is_empty() {
                    let start = format!("module.{}.", key.replace('.', ".module."));
                    calls.push((start, folder.into()));
                }
            }
        }
        Ok(Self {
            root: root.into(),
            calls,
            instances: BTreeSet::new(),
            blocks: BTreeSet::new(),
            freed: BTreeSet::new(),
        })
    }

    pub fn rejects(&self, instance: &str) -> bool {
        self.blocks.iter().any(|block| is_within(instance, block))
    }

    /// Freeing a block frees it in every call of its module, also in those that the failing plan did not get to.
    pub fn protects(&self, instance: &str) -> bool {
        self.freed.contains(&without_keys(instance))
    }

    /// Gives whether a file has changed. Lines keep their numbers, which other errors of the same plan refer to.
    pub fn relax(&mut self, error: &Value) -> Result<bool> {
        let summary = error["summary"].as_str().unwrap_or_default();
        let detail = error["detail"].as_str().unwrap_or_default();
        let word_with = |part: &str| {
            let word = detail.split_whitespace().find(|word| word.contains(part));
            word.with_context(|| format!("no word has `{part}`"))
        };
        if summary == "Provider configuration not present" {
            self.instances.insert(word_with(".")?.into());
            return self.use_default_provider(word_with("provider[")?);
        }
        let (file, line) = match error["range"]["filename"].as_str() {
            Some(file) => (file, error["range"]["start"]["line"].as_u64()),
            // A circle of moves has its places in the text.
            None => {
                let (file, place) = word_with(".tf:")?.split_once(':').context("no place")?;
                (file, place.split(',').next().and_then(|n| n.parse().ok()))
            }
        };
        let line = line.context("no line")? as usize;
        if summary.contains("cannot be destroyed") {
            let instance = word_with(".")?;
            self.instances.insert(instance.into());
            let block = without_keys(instance);
            let inner = block.rmatch_indices('.').nth(1).map_or(0, |dot| dot.0 + 1);
            let everywhere = self.in_each_call(file, &block[inner..]);
            self.freed.extend(everywhere);
            self.rewrite_block(file, line, |text| {
                text.replace("prevent_destroy = true", "")
            })
        } else if file.ends_with("history.tf") && !summary.contains("mport") {
            for line in fs::read_to_string(self.root.join(file))?.lines() {
                if let Some(("from" | "to", address)) = line.trim().split_once(" = ") {
                    let everywhere = self.in_each_call(file, &without_keys(address));
                    self.blocks.extend(everywhere);
                }
            }
            self.rewrite_block(file, line, |text| "\n".repeat(text.lines().count()))
        } else {
            bail!("an error that the generator should not cause")
        }
    }

    fn in_each_call(&self, file: &str, address: &str) -> Vec<String> {
        let calls = self.calls.iter();
        let of_file = calls.filter(|(_, folder)| Path::new(file).parent() == Some(folder));
        of_file.map(|call| format!("{}{address}", call.0)).collect()
    }

    /// Hands what the state has under a lost configuration to the root's default one.
    fn use_default_provider(&self, lost: &str) -> Result<bool> {
        let start = lost.find("provider[").context("no provider")?;
        let end = lost.rfind(']').context("no provider")?;
        let [lost, default] = [lost, &lost[start..=end]].map(|one| Value::from(one).to_string());
        let state = fs::read_to_string(self.root.join(STATE))?;
        fs::write(self.root.join(STATE), state.replace(&lost, &default))?;
        Ok(state.contains(&lost))
    }

    fn rewrite_block(&self, file: &str, line: usize, change: fn(&str) -> String) -> Result<bool> {
        let path = self.root.join(file);
        let text = fs::read_to_string(&path)?;
        let earlier = text.split_inclusive('\n').take(line - 1);
        let (before, rest) = text.split_at(earlier.map(str::len).sum());
        // Another instance of the module had the same error.
        if rest.starts_with('\n') {
            return Ok(false);
        }
        let (block, after) = rest.split_at(rest.find("\n}\n").context("no end")? + 3);
        let changed = change(block);
        fs::write(path, format!("{before}{changed}{after}"))?;
        Ok(changed != block)
    }
}
