//! The options of a resource as they pass through its transforms.

use super::Transform;
use crate::eval::{Machine, ObjectId, V, Val, sdk};
use crate::ir::Name;
use crate::model::{OptionName, PathEntry, Role, Route, Symbol};

/// A copy that shares no list with the original, and leaves out the transforms themselves.
pub(super) fn copied(machine: &mut Machine<'_>, options: &Val) -> Val {
    let copy = machine.shallow_copy(options);
    let V::Object(id) = copy.kind else {
        return copy;
    };
    for key in ["transforms", "transformations"] {
        machine.heap.remove_field(id, key);
    }
    for position in 0..machine.heap[id].fields.len() {
        let val = machine.heap[id].fields[position].val.clone();
        let val = machine.each(&val, &mut |machine, leaf| match leaf.kind {
            V::List(list) => {
                let entries = machine.entries(leaf);
                machine.new_list(entries, machine.heap[list].is_computed, &leaf.span)
            }
            _ => leaf.clone(),
        });
        machine.heap.revise_field(id, position, val);
    }
    sdk::as_options(machine, copy)
}

/// One object for all the alternatives of `after`. `None` if that is what `before` was.
pub(super) fn changed(
    machine: &mut Machine<'_>,
    before: &Val,
    after: &Val,
    doubt: Option<Symbol>,
) -> Option<Val> {
    let after = match doubt {
        Some(runs) => machine.choose(vec![(runs, true)], after.clone(), before.clone()),
        None => after.clone(),
    };
    let merged = copied(machine, &after);
    let (V::Object(old), V::Object(new)) = (&before.kind, &merged.kind) else {
        return None;
    };
    let rest = |id: ObjectId| machine.heap[id].rest.as_ref().map(|rest| rest.symbol);
    let mut is_changed = rest(*old) != rest(*new);
    let mut keys: Vec<Name> = machine.heap[*old].fields.keys().cloned().collect();
    keys.extend(machine.heap[*new].fields.keys().cloned());
    for key in keys {
        // No transform may move a resource to another parent.
        if &*key != "parent" && !is_kept(machine, before, &after, &key) {
            is_changed = true;
            continue;
        }
        match machine.heap[*old].fields.get(&key).cloned() {
            Some(own) => machine.heap.insert_field(*new, key, own),
            None => machine.heap.remove_field(*new, &key),
        }
    }
    if !machine.heap[*new].fields.contains_key("parent") && machine.heap[*new].rest.is_some() {
        let parent = machine.field(before, "parent");
        machine.set_field(*new, &"parent".into(), &before.span, parent);
    }
    is_changed.then_some(merged)
}

fn is_kept(machine: &mut Machine<'_>, before: &Val, after: &Val, key: &str) -> bool {
    let own = machine.field(before, key);
    let symbol = machine.symbol(&own);
    machine.leaves(after).iter().all(|(_, options)| {
        let val = machine.field(options, key);
        (val.is_nullish() && own.is_nullish()) || machine.symbol(&val) == symbol
    })
}

/// Takes the paths from the options that a transform left. One that was there before keeps its route.
pub(super) fn update_paths(
    machine: &mut Machine<'_>,
    index: usize,
    transform: &Transform,
    options: &Val,
) {
    let (mut paths, open_lists) = machine.read_paths(options, transform.route);
    let wants_all_resources = machine.wants_all_resources();
    let resource = &mut machine.registry.resources_mut()[index];
    let is_same =
        |a: &PathEntry, b: &PathEntry| (a.option, &a.span, &a.text) == (b.option, &b.span, &b.text);
    let mut own = std::mem::take(&mut resource.options.paths);
    own.retain_mut(|entry| {
        let kept = paths.iter().find(|kept| is_same(kept, entry));
        entry.is_certain &= kept.is_some_and(|kept| kept.is_certain);
        // A path that is dropped was still meant for this resource, and is checked as such.
        kept.is_some() || open_lists.contains(&entry.option) || !wants_all_resources
    });
    // On a component, a path is meant for the children, which the probe stands for.
    paths.retain(|entry| {
        resource.role == Role::Custom && !own.iter().any(|own| is_same(own, entry))
    });
    own.extend(paths);
    resource.options.paths = own;
    for option in OptionName::ALL {
        if open_lists.contains(&option) && !resource.options.open_lists.contains(&option) {
            resource.options.open_lists.push(option);
        }
    }
}

/// Reads every option but the paths again, also for what it inherits from a parent whose own have changed.
pub(super) fn read_again(machine: &mut Machine<'_>, index: usize) {
    let options = machine.transforms.by_resource[index].options.clone();
    let options = machine.shallow_copy(&options);
    for option in OptionName::ALL {
        let (key, unset) = (
            Val::string(option.key(), &options.span),
            Val::undefined(&options.span),
        );
        machine.set_member(&options, &key, &unset);
    }
    let parent = machine.registry.resources()[index].parent;
    let mut read = machine.read_options(&options, parent, Route::Direct);
    let own = &mut machine.registry.resources_mut()[index].options;
    read.paths = std::mem::take(&mut own.paths);
    read.open_lists = std::mem::take(&mut own.open_lists);
    read.transforms = own.transforms;
    *own = read;
}
