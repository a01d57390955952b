//! What other blocks and files say about the resources of a root, applied once all are declared.

use super::graph::Vertices;
use super::tree::Tree;
use crate::lang::hcl::files::is_override;
use crate::model::{Address, Answer, Kind, Origin, Resource, Symbol, Unknown};

pub fn apply(tree: &Tree, resources: &mut [Resource]) {
    let overridden: Vec<Address> = resources
        .iter()
        .filter(|resource| is_override(resource.span.path()))
        .map(|resource| resource.address.clone())
        .collect();
    for resource in resources.iter_mut() {
        let Some(node) = tree.node_of(&resource.address) else {
            continue;
        };
        // A file that is not read may hold a move.
        resource.options.may_have_other_aliases |= tree
            .ancestors(node)
            .any(|node| !tree.0[node].folder.unread.is_empty());
        let has_unread_override = tree.0[node]
            .folder
            .unread
            .iter()
            .any(|path| is_override(path));
        if has_unread_override
            || overridden
                .iter()
                .any(|other| may_be_same(other, &resource.address))
        {
            forget_inputs(resource);
        }
    }
    spread_create_before_destroy(tree, resources);
}

/// An override is not merged into its block, so the inputs of both are unknown.
fn forget_inputs(resource: &mut Resource) {
    resource.inputs.kind = Kind::Unknown(Unknown {
        symbol: Symbol::of(("overridden", resource.inputs.fingerprint())),
        origin: Origin::Override,
    });
}

/// Keys that are not known may be the same.
fn may_be_same(a: &Address, b: &Address) -> bool {
    a == b || (!a.is_known() && !b.is_known() && a.block_name() == b.block_name())
}

/// `create_before_destroy` passes to all that a resource depends on, at any remove.
fn spread_create_before_destroy(tree: &Tree, resources: &mut [Resource]) {
    let is_made_first = |resource: &Resource| resource.options.delete_before_replace == Answer::No;
    if !resources.iter().any(is_made_first) {
        return;
    }
    let block_of = |resource: &Resource| {
        let (token, instance) = resource.address.steps().last()?;
        Some((
            tree.node_of(&resource.address)?,
            format!("{token}.{}", instance.label),
        ))
    };
    let blocks: Vec<Option<(usize, String)>> = resources.iter().map(block_of).collect();
    let mut made_first = Vertices::default();
    for (resource, block) in resources.iter().zip(&blocks) {
        if let Some((node, name)) = block.as_ref().filter(|_| is_made_first(resource)) {
            made_first.insert((*node, name));
        }
    }
    let made_first = tree.with_dependencies(made_first);
    for (resource, block) in resources.iter_mut().zip(&blocks) {
        if block
            .as_ref()
            .is_some_and(|(node, name)| made_first.contains(&(*node, name.as_str())))
        {
            resource.options.delete_before_replace = Answer::No;
        }
    }
}
