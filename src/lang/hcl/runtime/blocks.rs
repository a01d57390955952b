//! What a module says besides its resources' inputs: its blocks, providers, imports and removals.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::flavour;
use super::folder::Folder;
use crate::eval::{Machine, Val};
use crate::ir::{Expr, Module};
use crate::lang::hcl::lower::{BlockFacts, Import, ModuleFacts};
use crate::model::{
    Address, Answer, BlockName, DeclaredBlock, Key, Name, ProviderSettings, Removal, Repetition,
    to_bool,
};

/// What the files of a module declare, gathered one file at a time.
pub struct Declarations {
    /// Whether OpenTofu deploys it.
    is_fork: Answer,
    blocks: Vec<DeclaredBlock>,
    positions: FxHashMap<BlockName, usize>,
    /// `Maybe` under a block's address without a key, where it is not known which instances are meant.
    imported: FxHashMap<Address, Answer>,
}

impl Declarations {
    pub fn new(machine: &mut Machine<'_>, folder: &Folder, path: &Path) -> Self {
        let matters = |facts: &ModuleFacts| {
            let is_call = |block: &BlockFacts| &*block.name.token == Address::MODULE;
            !facts.removals.is_empty() || facts.blocks.iter().any(is_call)
        };
        Self {
            is_fork: if folder.facts().any(matters) {
                flavour::is_fork(machine, path)
            } else {
                Answer::Maybe
            },
            blocks: Vec::new(),
            positions: FxHashMap::default(),
            imported: FxHashMap::default(),
        }
    }

    pub fn add_file(&mut self, machine: &mut Machine<'_>, module: &Module, facts: &ModuleFacts) {
        for (name, at) in &facts.configured {
            let span = module.file.span(*at);
            let settings = machine.with_own_budget(&span, |machine| {
                let val = machine.read(&format!("provider.{name}").into(), &span);
                machine.freeze(&val)
            });
            machine.registry.add_provider(ProviderSettings {
                name: name.as_str().into(),
                settings,
                span,
            });
        }
        machine.with_own_budget(&module.file.start(), |machine| {
            for block in &facts.blocks {
                self.add_block(machine, module, block);
            }
            for import in &facts.imports {
                self.add_import(machine, import);
            }
        });
        let removals: Vec<Removal> = facts.removals.iter().map(|one| self.settled(one)).collect();
        machine.registry.note_history(&facts.moves, &removals);
    }

    /// Where a `removed` block does not say, Terraform destroys and OpenTofu forgets.
    fn settled(&self, removal: &Removal) -> Removal {
        Removal {
            from: removal.from.clone(),
            destroys: match removal.destroys {
                Answer::Maybe => !self.is_fork,
                written => written,
            },
        }
    }

    /// A second block of one name is an override, which changes what it sets.
    fn add_block(&mut self, machine: &mut Machine<'_>, module: &Module, facts: &BlockFacts) {
        let position = *self.positions.entry(facts.name.clone()).or_insert_with(|| {
            self.blocks.push(DeclaredBlock {
                name: facts.name.clone(),
                span: module.file.span(facts.at),
                protect: Answer::No,
                protect_span: None,
                retains: Answer::No,
                repetition: Repetition::Single,
                implies_moves: match &*facts.name.token {
                    Address::MODULE => self.is_fork,
                    _ => Answer::Yes,
                },
            });
            self.blocks.len() - 1
        });
        let block = &mut self.blocks[position];
        if facts.repetition != Repetition::Single {
            block.repetition = facts.repetition;
        }
        if let Some(written) = &facts.prevent_destroy {
            block.protect = flag(machine, written);
            block.protect_span = Some(module.file.span(written.range));
        }
        if let Some(written) = &facts.destroy {
            block.retains = !flag(machine, written);
        }
    }

    fn add_import(&mut self, machine: &mut Machine<'_>, import: &Import) {
        let Address::Block { modules, .. } = &import.to else {
            return;
        };
        if let Some(call) = modules.first() {
            let call = Address::Block {
                modules: Vec::new(),
                token: Address::MODULE.into(),
                instance: call.clone(),
            };
            self.imported.insert(call.with_key(None), Answer::Maybe);
            return;
        }
        let Some(keys) = &import.keys else {
            self.imported.insert(import.to.clone(), Answer::Yes);
            return;
        };
        let keys = machine.eval(keys);
        for entry in machine.entries(&keys) {
            let addresses = addresses_for(&import.to, &entry.val);
            if addresses.is_empty() || !entry.is_certain() {
                self.imported
                    .insert(import.to.with_key(None), Answer::Maybe);
                continue;
            }
            for address in addresses {
                self.imported.insert(address, Answer::Yes);
            }
        }
    }

    /// `first` is the index of the module's first resource.
    pub fn finish(self, machine: &mut Machine<'_>, first: usize) {
        if !self.imported.is_empty() {
            for resource in &mut machine.registry.resources_mut()[first..] {
                resource.options.imports = self.imports(&resource.address);
            }
        }
        for block in self.blocks {
            machine.registry.add_block(block);
        }
    }

    fn imports(&self, address: &Address) -> Answer {
        if let Some(answer) = self.imported.get(address) {
            return *answer;
        }
        let block = address.with_key(None);
        let may_be_named = if address.is_known() {
            self.imported.get(&block) == Some(&Answer::Maybe)
        } else {
            self.imported.keys().any(|to| to.with_key(None) == block)
        };
        Answer::from(may_be_named).and(Answer::Maybe)
    }
}

/// None if the key is not known.
fn addresses_for(to: &Address, key: &Val) -> Vec<Address> {
    if key.is_nullish() {
        return vec![to.with_key(None)];
    }
    let key = match (key.as_number(), key.as_str()) {
        (Some(index), _) => Key::Index(index as u64),
        (_, Some(text)) => Key::Text(Name::Known(text.clone())),
        _ => return Vec::new(),
    };
    vec![to.with_key(Some(key))]
}

fn flag(machine: &mut Machine<'_>, written: &Expr) -> Answer {
    let val = machine.eval(written);
    let holds = val.as_key().and_then(|text| to_bool(&text));
    holds.map_or(Answer::Maybe, Answer::from)
}
