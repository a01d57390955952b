//! Plans one type against a provider that may crash or hang.

use std::collections::BTreeSet;
use std::time::Instant;

use anyhow::Result;
use serde_json::Value;

use super::plugin::Plugin;
use super::tree::Node;
use super::{samples, wire};

const MAX_CRASHES: usize = 8;
const VALIDATION_ROUNDS: usize = 4;

/// Attribute names, without the steps into collections.
pub type Names = Vec<String>;

pub struct Planned {
    pub state: Value,
    pub replaces: BTreeSet<Names>,
    pub is_legacy: bool,
}

pub struct Session<'a> {
    pub name: &'a str,
    pub plugin: &'a mut Option<Plugin>,
    pub start: &'a dyn Fn() -> Result<Plugin>,
    pub deadline: Instant,
    pub crashes: usize,
    /// Why the last plan gave no answer.
    pub error: String,
}

impl Session<'_> {
    pub fn is_over(&self) -> bool {
        self.crashes >= MAX_CRASHES || Instant::now() > self.deadline
    }

    fn ask<T>(&mut self, call: impl FnOnce(&Plugin) -> Result<T>) -> Option<T> {
        if self.is_over() {
            return None;
        }
        let began = Instant::now();
        let answer = self
            .plugin
            .take()
            .map_or_else(self.start, Ok)
            .and_then(|plugin| {
                self.deadline += began.elapsed();
                Ok((call(&plugin)?, plugin))
            });
        match answer {
            Ok((answer, plugin)) => {
                *self.plugin = Some(plugin);
                Some(answer)
            }
            Err(error) => {
                self.crashes += 1;
                self.deadline += began.elapsed();
                self.error = format!("crashed or hung: {error}");
                None
            }
        }
    }

    pub fn choose_samples(&mut self, root: &mut Node, depth: usize) {
        samples::guess(root);
        for round in 0..VALIDATION_ROUNDS {
            let (name, config) = (self.name, root.entry(round % 2, depth));
            let mut has_changed = false;
            for diagnostic in self
                .ask(|plugin| plugin.validate(name, &config))
                .unwrap_or_default()
            {
                let path = diagnostic
                    .attribute
                    .as_ref()
                    .map(wire::AttributePath::names)
                    .unwrap_or_default();
                has_changed |= samples::correct(root, &path, &wire::error_text(&[diagnostic]));
            }
            if !has_changed {
                break;
            }
        }
    }

    /// A null `prior` plans a creation. `None` if the provider rejects the configuration.
    pub fn plan(&mut self, root: &Node, prior: &Value, config: &Value) -> Option<Planned> {
        let (name, mut proposed) = (self.name, config.clone());
        root.propose(&mut proposed, prior);
        let response = self.ask(|plugin| plugin.plan(name, prior, &proposed, config))?;
        self.error = wire::error_text(&response.diagnostics);
        if !self.error.is_empty() {
            return None;
        }
        let state = response.planned()?;
        // SDKv2 adds `id` to any other path. Terraform and Pulumi drop a path whose value the plan does not change.
        let counts = |names: &Names| {
            names != &["id"] && (prior.is_null() || below(prior, names) != below(&state, names))
        };
        let replaces = response
            .requires_replace
            .iter()
            .map(wire::AttributePath::names)
            .filter(counts)
            .collect();
        Some(Planned {
            state,
            replaces,
            is_legacy: response.is_legacy,
        })
    }
}

/// The values at `names`, in every entry of the collections on the way.
fn below<'a>(value: &'a Value, names: &[String]) -> Vec<&'a Value> {
    let Some((name, rest)) = names.split_first() else {
        return vec![value];
    };
    match value {
        Value::Array(entries) => entries
            .iter()
            .flat_map(|entry| below(entry, names))
            .collect(),
        Value::Object(fields) => match fields.get(name) {
            Some(field) => below(field, rest),
            None => fields
                .values()
                .flat_map(|entry| below(entry, names))
                .collect(),
        },
        _ => Vec::new(),
    }
}
