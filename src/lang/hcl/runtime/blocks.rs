//! What the modules of a root say whether or not they have instances: their blocks, moves and removals.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;

use super::flavour;
use super::folder::facts_of;
use super::here::Here;
use super::tree::Tree;
use crate::eval::Machine;
use crate::ir::{Expr, Module};
use crate::lang::hcl::files::is_override;
use crate::lang::hcl::lower::{BlockFacts, ModuleFacts};
use crate::model::{
    Address, Answer, BlockName, DeclaredBlock, Gap, Move, Reason, Removal, Repetition, to_bool,
};

pub fn declare(machine: &mut Machine<'_>, root: &Here) {
    let matters = |facts: &ModuleFacts| !facts.removals.is_empty() || !facts.calls.is_empty();
    let is_fork = if root.folder().facts().any(matters) {
        flavour::is_fork(machine, machine.request.folder)
    } else {
        Answer::Maybe
    };
    // A called module's settings must hold for all its instances, so they see none of its names.
    let blank = machine.open_shared_scope(Rc::new(()));
    let blank = machine.here().in_scope(blank);
    let own = &root.instance().place;
    for (index, node) in root.tree().0.iter().enumerate() {
        let mut declarations = Declarations {
            calls: &node.labels,
            is_fork,
            blocks: IndexMap::new(),
        };
        let place = if index == Tree::ROOT { own } else { &blank };
        for module in &node.folder.lowered {
            machine.at(place, module, |machine| {
                machine.with_own_budget(&module.file.start(), |machine| {
                    declarations.add_file(machine, module)
                })
            });
        }
        for block in declarations.blocks.into_values() {
            machine.registry.add_block(block);
        }
        for file in &node.folder.unread {
            note_unread_blocks(machine, file);
        }
    }
}

/// A JSON file without expressions, or without resources, changes only by an edit of its own.
fn note_unread_blocks(machine: &mut Machine<'_>, path: &Path) {
    let Ok(file) = machine.request.loader.source(path) else {
        return;
    };
    let has = |word: &str| file.text.contains(word);
    if has("\"module\"")
        || (has("${")
            && [
                "\"resource\"",
                "\"locals\"",
                "\"output\"",
                "\"provider\"",
                "\"data\"",
            ]
            .into_iter()
            .any(has))
    {
        machine
            .registry
            .note_unread_module(file.start(), Reason::UnreadBlocks);
    }
}

/// What the files of one module declare, gathered one file at a time.
struct Declarations<'t> {
    calls: &'t [Arc<str>],
    /// Whether OpenTofu deploys it.
    is_fork: Answer,
    blocks: IndexMap<BlockName, DeclaredBlock>,
}

impl Declarations<'_> {
    fn add_file(&mut self, machine: &mut Machine<'_>, module: &Module) {
        let Some(facts) = facts_of(module) else {
            return;
        };
        for block in &facts.blocks {
            self.add_block(machine, module, block);
        }
        for moved in &facts.moves {
            machine.registry.add_move(Move {
                within: self.calls.to_vec(),
                ..moved.clone()
            });
        }
        for removal in &facts.removals {
            machine.registry.add_removal(Removal {
                from: self.placed(&removal.from),
                // Where the block does not say, Terraform destroys and OpenTofu forgets.
                destroys: match removal.destroys {
                    Answer::Maybe => !self.is_fork,
                    written => written,
                },
                span: removal.span.clone(),
            });
        }
    }

    fn placed(&self, name: &BlockName) -> BlockName {
        BlockName {
            calls: [self.calls, &name.calls].concat(),
            ..name.clone()
        }
    }

    /// A block in an override file changes what it sets.
    fn add_block(&mut self, machine: &mut Machine<'_>, module: &Module, facts: &BlockFacts) {
        let name = self.placed(&facts.name);
        if self.blocks.contains_key(&name) && !is_override(&module.file.path) {
            let span = module.file.span(facts.at);
            machine
                .registry
                .leave_unchecked(&span, Reason::Gap(Gap::RepeatedBlock));
        }
        let block = self
            .blocks
            .entry(name)
            .or_insert_with_key(|name| DeclaredBlock {
                name: name.clone(),
                span: module.file.span(facts.at),
                protect: Answer::No,
                protect_span: None,
                retains: Answer::No,
                repetition: Repetition::Single,
                implies_moves: match &*name.token {
                    Address::MODULE => self.is_fork,
                    _ => Answer::Yes,
                },
            });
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
}

fn flag(machine: &mut Machine<'_>, written: &Expr) -> Answer {
    let val = machine.eval(written);
    let holds = val.as_key().and_then(|text| to_bool(&text));
    holds.map_or(Answer::Maybe, Answer::from)
}
