//! The instances that a root's `import` blocks name.

use rustc_hash::FxHashSet;

use super::folder::facts_of;
use super::here::Here;
use crate::eval::{Machine, Val};
use crate::lang::hcl::lower::Import;
use crate::model::{Address, Answer, BlockName, Key, Name};

#[derive(Default)]
struct Imported {
    instances: FxHashSet<Address>,
    /// Those of which it is not known which instances are meant.
    doubtful: FxHashSet<BlockName>,
    /// Every block that is named, with the calls that lead to it.
    blocks: FxHashSet<BlockName>,
}

/// `first` is the index of the root's first resource.
pub fn apply(machine: &mut Machine<'_>, root: &Here, first: usize) {
    let mut imported = Imported::default();
    for module in &root.folder().lowered {
        for import in facts_of(module).iter().flat_map(|facts| &facts.imports) {
            machine.at(&root.instance().place, module, |machine| {
                machine.with_own_budget(&module.file.start(), |machine| {
                    imported.add(machine, import)
                })
            });
        }
    }
    if !imported.blocks.is_empty() {
        for resource in &mut machine.registry.resources_mut()[first..] {
            resource.options.imports = imported.has(&resource.address);
        }
    }
}

impl Imported {
    fn add(&mut self, machine: &mut Machine<'_>, import: &Import) {
        let Some(block) = import.to.block_name() else {
            return;
        };
        self.blocks.extend(block.clone().with_calls());
        let Some(keys) = &import.keys else {
            self.instances.insert(import.to.clone());
            return;
        };
        let keys = machine.eval(keys);
        for entry in machine.entries(&keys) {
            let keys = machine
                .known_items(&entry.val)
                .filter(|_| entry.is_certain());
            match keys.and_then(|keys| with_keys(&import.to, &keys)) {
                Some(address) => self.instances.insert(address),
                None => self.doubtful.insert(block.clone()),
            };
        }
    }

    fn has(&self, address: &Address) -> Answer {
        if self.instances.contains(address) {
            return Answer::Yes;
        }
        let may_be_named = address.block_name().is_some_and(|block| {
            let is_unclear = address.is_call() || !address.is_known();
            self.doubtful.contains(&block) || (is_unclear && self.blocks.contains(&block))
        });
        Answer::from(may_be_named).and(Answer::Maybe)
    }
}

/// `keys` has one for each step of `outline` that has any. `None` if one is not known.
fn with_keys(outline: &Address, keys: &[Val]) -> Option<Address> {
    let mut address = outline.clone();
    let Address::Block {
        modules, instance, ..
    } = &mut address
    else {
        return None;
    };
    let steps = modules.iter_mut().chain([instance]);
    for (step, key) in steps.filter(|step| step.key.is_some()).zip(keys) {
        step.key = Some(match key.as_number() {
            Some(index) => Key::Index(index as u64),
            None => Key::Text(Name::Known(key.as_str()?.clone())),
        });
    }
    Some(address)
}
