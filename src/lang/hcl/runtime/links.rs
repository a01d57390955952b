//! What other blocks and files of a module say about its resources, applied once all are declared.

use rustc_hash::FxHashMap;

use super::folder::Folder;
use crate::lang::hcl::files::is_override;
use crate::model::{Address, Answer, Kind, Origin, Resource, Symbol, Unknown};

pub fn apply(folder: &Folder, resources: &mut [Resource], moves_by_callers: &[&str]) {
    for resource in resources.iter_mut() {
        note_history(folder, resource, moves_by_callers);
    }
    forget_overridden_inputs(folder, resources);
    let instances = Instances::among(resources);
    spread_create_before_destroy(folder, resources, &instances);
}

/// The indexes of each block's resources, by the name that expressions give the block.
struct Instances(FxHashMap<String, Vec<usize>>);

impl Instances {
    fn among(resources: &[Resource]) -> Self {
        let mut by_block: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, resource) in resources.iter().enumerate() {
            if let Some(block) = resource.address.block_name() {
                by_block.entry(block.to_string()).or_default().push(index);
            }
        }
        Self(by_block)
    }

    fn of(&self, block: &str) -> &[usize] {
        self.0.get(block).map_or(&[], Vec::as_slice)
    }
}

/// Notes where a move may be written that the program does not carry.
fn note_history(folder: &Folder, resource: &mut Resource, moves_by_callers: &[&str]) {
    let Some(block) = resource.address.block_name() else {
        return;
    };
    // Callers are searched, and not parsed.
    let in_module = format!(".{block}");
    resource.options.may_have_other_aliases |= !folder.unread.is_empty()
        || moves_by_callers
            .iter()
            .any(|target| target.contains(&in_module));
}

/// An override is not merged into its block, so the inputs of both are unknown.
fn forget_overridden_inputs(folder: &Folder, resources: &mut [Resource]) {
    let overridden: Vec<Address> = resources
        .iter()
        .filter(|resource| is_override(resource.span.path()))
        .map(|resource| resource.address.clone())
        .collect();
    let has_unread_override = folder.unread.iter().any(|path| is_override(path));
    for resource in resources {
        let address = &resource.address;
        if has_unread_override || overridden.iter().any(|other| may_be_same(other, address)) {
            let symbol = Symbol::of(("overridden", resource.inputs.fingerprint()));
            resource.inputs.kind = Kind::Unknown(Unknown {
                symbol,
                origin: Origin::Override,
            });
        }
    }
}

/// Keys that are not known may be the same.
fn may_be_same(a: &Address, b: &Address) -> bool {
    a == b || (!a.is_known() && !b.is_known() && a.block_name() == b.block_name())
}

/// `create_before_destroy` passes to all that a resource depends on, at any remove.
fn spread_create_before_destroy(
    folder: &Folder,
    resources: &mut [Resource],
    instances: &Instances,
) {
    let mut dependencies: FxHashMap<&String, &Vec<String>> = folder
        .facts()
        .flat_map(|facts| &facts.dependencies)
        .map(|(name, others)| (name, others))
        .collect();
    let is_made_first =
        |&index: &usize| resources[index].options.delete_before_replace == Answer::No;
    let mut pending: Vec<&String> = instances
        .0
        .keys()
        .filter(|name| instances.of(name).iter().any(is_made_first))
        .collect();
    while let Some(name) = pending.pop() {
        let Some(others) = dependencies.remove(name) else {
            continue;
        };
        for &index in instances.of(name) {
            resources[index].options.delete_before_replace = Answer::No;
        }
        pending.extend(others);
    }
}
