//! Which `provider` block a name in a module stands for.

use std::collections::BTreeSet;

use super::here::Here;
use super::tree::Tree;
use crate::eval::{Machine, Val};
use crate::model::{ProviderChoice, Symbol};
use crate::source::Span;

struct Resolved<'t> {
    /// The module that has the block, or else the last in which it was sought.
    node: usize,
    name: &'t str,
    has_block: bool,
    /// OpenTofu gives a provider instances too, which are not told apart here.
    keys: Vec<&'t str>,
}

fn resolve<'t>(tree: &'t Tree, mut node: usize, mut written: &'t str) -> Resolved<'t> {
    let mut keys = Vec::new();
    loop {
        let (name, key) = written.split_once('[').unwrap_or((written, ""));
        keys.extend(Some(key).filter(|key| !key.is_empty()));
        let block = tree.0[node]
            .folder
            .provider_blocks()
            .find(|block| block.name == name);
        let call = tree.call_of(node);
        let pairs = call.map_or(&[][..], |(_, call)| call.providers());
        let passed = pairs.iter().find(|(inner, _)| inner == name);
        (node, written) = match (call, passed) {
            (Some((caller, _)), Some((_, outer))) if block.is_none_or(|block| block.is_empty) => {
                (caller, &**outer)
            }
            (Some((caller, _)), None) if block.is_none() && !name.contains('.') => (caller, name),
            _ => {
                return Resolved {
                    node,
                    name,
                    has_block: block.is_some(),
                    keys,
                };
            }
        };
    }
}

pub fn choice(
    machine: &mut Machine<'_>,
    here: &Here,
    written: &str,
    span: &Span,
) -> ProviderChoice {
    let found = resolve(here.tree(), here.node(), written);
    // An alias without a block is set up by a caller, or in a file that is generated.
    if !found.keys.is_empty() || (!found.has_block && found.name.contains('.')) {
        let settings = settings_of(machine, here, written, span);
        let settings = settings.map(|settings| machine.symbol(&settings));
        return ProviderChoice::Unknown(Symbol::of((found.name, &found.keys, settings)));
    }
    ProviderChoice::Named(here.tree().qualified(found.node, found.name).into())
}

/// The body of the block.
pub fn settings_of(
    machine: &mut Machine<'_>,
    here: &Here,
    written: &str,
    span: &Span,
) -> Option<Val> {
    let found = resolve(here.tree(), here.node(), written);
    let defined = format!("provider.{}", found.name);
    here.ancestor(found.node)?
        .enter(machine, |machine| machine.read_if_declared(&defined, span))
}

/// Stands for the providers of a call that is not followed: those that it lists, and every default one.
pub fn passed(machine: &mut Machine<'_>, here: &Here, label: &str, span: &Span) -> Val {
    let tree = here.tree();
    let mut defaults = BTreeSet::new();
    for node in tree.ancestors(here.node()) {
        let blocks = tree.0[node].folder.provider_blocks();
        defaults.extend(blocks.map(|block| block.name.as_str()));
        let pairs = tree
            .call_of(node)
            .map_or(&[][..], |(_, call)| call.providers());
        defaults.extend(pairs.iter().map(|(inner, _)| inner.as_str()));
    }
    defaults.retain(|name| !name.contains('.'));
    let call = here.folder().calls.get(label);
    let mut listed = call.map_or(Vec::new(), |call| call.providers().to_vec());
    listed.sort();
    let mut parts = Vec::new();
    for (inner, outer) in &listed {
        parts.extend([
            Val::string(inner.as_str(), span),
            Val::string(outer.as_str(), span),
        ]);
        parts.extend(settings_of(machine, here, outer, span));
    }
    for name in defaults {
        parts.extend(settings_of(machine, here, name, span));
    }
    if parts.is_empty() {
        return Val::undefined(span);
    }
    machine.derive("providers", &parts, span)
}
