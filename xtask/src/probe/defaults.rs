//! Reads what a provider fills in for the attributes that a configuration leaves out.

use std::collections::VecDeque;

use serde_json::Value;

use super::experiment::{Base, CROWDED_DEPTH, Experiment, Route, dotted, value_at};
use super::tree::Node;
use super::wire::UNKNOWN;
use crate::terraform::Defaults;

/// Some types branch without end.
const MAX_BLOCKS: usize = 40;
/// These come from the provider's settings.
const INHERITED: [&str; 4] = ["location", "project", "region", "zone"];
/// A value that holds one of these was made from another attribute, or from a setting.
const MADE_UP: [&str; 3] = ["first", "second", "dummy"];

impl<'a> Experiment<'a, '_> {
    pub fn defaults(&mut self) -> Defaults {
        let mut defaults = Defaults::new();
        let first = self.first_base().map(|base| (Vec::new(), base));
        let mut pending: VecDeque<(Route<'a>, Base)> = first.into_iter().collect();
        let mut blocks = 0;
        while let Some((parents, base)) = pending.pop_front() {
            let Some(created) = self.plan(&Value::Null, &base.config) else {
                continue;
            };
            for node in parents.last().map_or(self.root, |last| *last).settable() {
                let route = [&parents[..], &[node]].concat();
                if node.is_leaf() {
                    let planned = value_at(&created.state, &route);
                    let is_left_out = value_at(&base.config, &route).is_null();
                    if is_left_out && is_fixed(node, &planned, created.is_legacy) {
                        defaults.insert(dotted(&route), planned);
                    }
                } else if route.len() < CROWDED_DEPTH && blocks < MAX_BLOCKS {
                    blocks += 1;
                    pending.extend(
                        self.base_with_block(&base, &route)
                            .map(|inner| (route, inner)),
                    );
                }
            }
        }
        defaults
    }
}

/// SDKv2 allows no default on a computed attribute, so a value there comes from a rule. The Plugin Framework requires
/// that an attribute with a default be computed.
fn is_fixed(node: &Node, planned: &Value, is_legacy: bool) -> bool {
    let is_constant = match planned {
        Value::Bool(_) | Value::Number(_) => true,
        Value::String(text) => {
            !text.is_empty()
                && *planned != UNKNOWN
                && !MADE_UP.iter().any(|word| text.contains(word))
        }
        _ => false,
    };
    is_constant && !(is_legacy && node.is_computed) && !INHERITED.contains(&node.name.as_str())
}
