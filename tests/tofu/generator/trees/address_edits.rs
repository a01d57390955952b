//! The edits of a tree that change addresses.

use super::super::Dice;
use super::super::edits::{moved, removed};
use super::super::root::Kind;
use super::Choice;
use super::tree::{Block, Body, LEGACY, ROOT, Repetition, Source, Tree};

/// Picks calls, or resources.
type Sort = fn(&Block) -> bool;
const CALL: Sort = Block::is_call;
const RESOURCE: Sort = Block::is_managed;

pub const ALL: [Choice; 19] = [
    ("call deleted", 3, |tree, dice| delete(tree, CALL, dice)),
    ("resource deleted", 1, |tree, dice| {
        delete(tree, RESOURCE, dice)
    }),
    ("call removed", 3, |tree, dice| remove(tree, CALL, dice)),
    ("resource removed", 4, |tree, dice| {
        remove(tree, RESOURCE, dice)
    }),
    ("call renamed", 2, rename_call),
    ("call moved", 4, |tree, dice| move_label(tree, CALL, dice)),
    ("resource moved", 4, |tree, dice| {
        move_label(tree, RESOURCE, dice)
    }),
    ("call repeated", 5, repeat_call),
    ("call's key moved", 5, |tree, dice| {
        move_keys(tree, CALL, dice)
    }),
    ("resource's key moved", 2, |tree, dice| {
        move_keys(tree, RESOURCE, dice)
    }),
    ("call moved across", 2, |tree, dice| {
        move_across(tree, CALL, dice)
    }),
    ("resource moved across", 6, |tree, dice| {
        move_across(tree, RESOURCE, dice)
    }),
    ("moves on each level", 3, move_on_each_level),
    ("occupied move", 1, move_onto_another),
    ("import", 3, import),
    ("own provider", 3, remove_own_provider),
    ("passed provider", 1, remove_passed_provider),
    ("invalid for a call", 2, |tree, dice| {
        add_invalid(tree, CALL, dice)
    }),
    ("invalid for a resource", 2, |tree, dice| {
        add_invalid(tree, RESOURCE, dice)
    }),
];

/// The way from the module that holds a `moved`, `removed` or `import` block down to the module that it is about.
struct Way {
    start: usize,
    end: usize,
    /// What comes before an address, with and without an instance's key for each call.
    to_instance: String,
    to_all: String,
    /// The instance is certain to exist.
    is_literal: bool,
}

impl Way {
    fn down_from(start: usize, tree: &Tree, dice: &mut Dice) -> Option<Self> {
        let mut way = Self {
            start,
            end: start,
            to_instance: String::new(),
            to_all: String::new(),
            is_literal: true,
        };
        while dice.one_in(2) {
            let module = &tree.modules[way.end];
            let Some(at) = dice.any_of(&module.positions(CALL)) else {
                break;
            };
            let call = &module.blocks[at];
            let key = dice.any_of(&call.repetition.keys())?;
            way.to_instance += &format!("{}{key}.", call.address());
            way.to_all += &format!("{}.", call.address());
            way.is_literal &= call.repetition.is_literal();
            way.end = call.callee()?;
        }
        Some(way)
    }

    /// With the position of a block at its end.
    fn to_block(tree: &Tree, sort: Sort, dice: &mut Dice) -> Option<(Self, usize)> {
        let way = Self::down_from(dice.pick(&tree.reached()), tree, dice)?;
        let at = dice.any_of(&tree.modules[way.end].positions(sort))?;
        Some((way, at))
    }

    fn write_move(&self, tree: &mut Tree, from: &str, to: &str) {
        let [from, to] = [from, to].map(|address| format!("{}{address}", self.to_instance));
        tree.modules[self.start].history.push(moved(&from, &to));
    }
}

/// The folder of a module that is no longer called may stay.
fn take(tree: &mut Tree, module: usize, at: usize, dice: &mut Dice) -> Block {
    let block = tree.modules[module].blocks.remove(at);
    if dice.one_in(2) {
        tree.delete_uncalled_folders();
    }
    block
}

/// Gives the old and the new address.
fn relabel(block: &mut Block) -> (String, String) {
    let old = block.address();
    block.label += "_new";
    (old, block.address())
}

fn delete(tree: &mut Tree, sort: Sort, dice: &mut Dice) -> Option<()> {
    let (way, at) = Way::to_block(tree, sort, dice)?;
    take(tree, way.end, at, dice);
    Some(())
}

fn remove(tree: &mut Tree, sort: Sort, dice: &mut Dice) -> Option<()> {
    let (way, at) = Way::to_block(tree, sort, dice)?;
    let block = take(tree, way.end, at, dice);
    let mut address = way.to_all + &block.address();
    // Of a call that goes, it may name just one resource.
    if let Some(callee) = block.callee().filter(|_| dice.one_in(4)) {
        let inner = &tree.modules[callee];
        let at = dice.any_of(&inner.positions(RESOURCE))?;
        address += &format!(".{}", inner.blocks[at].address());
    }
    let history = &mut tree.modules[way.start].history;
    history.push(removed(&address, dice));
    Some(())
}

fn rename_call(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    let (way, at) = Way::to_block(tree, CALL, dice)?;
    relabel(&mut tree.modules[way.end].blocks[at]);
    Some(())
}

fn move_label(tree: &mut Tree, sort: Sort, dice: &mut Dice) -> Option<()> {
    let (way, at) = Way::to_block(tree, sort, dice)?;
    let block = &mut tree.modules[way.end].blocks[at];
    let (old, new) = relabel(block);
    if dice.one_in(6) {
        block.repetition = dice.pick(&[Repetition::Single, Repetition::Count(1)]);
    }
    let between = format!("{old}_between");
    let moves = match dice.below(7) {
        0 => vec![(&between, &new), (&old, &between)],
        1 => vec![(&old, &between), (&between, &new)],
        2 => vec![(&old, &between)],
        _ => vec![(&old, &new)],
    };
    for (from, to) in moves {
        way.write_move(tree, from, to);
    }
    Some(())
}

/// Gives the keys that the block had.
fn repeat(tree: &mut Tree, module: usize, at: usize, dice: &mut Dice) -> Option<Vec<String>> {
    let module = &mut tree.modules[module];
    let (old, any) = (
        module.blocks[at].repetition,
        module.random_repetition(at, dice),
    );
    let new = match old {
        Repetition::Single => dice.pick(&[Repetition::Count(1), any, any]),
        _ => dice.pick(&[Repetition::Single, any]),
    };
    module.blocks[at].repetition = new;
    (new != old).then(|| old.keys())
}

fn repeat_call(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    let (way, at) = Way::to_block(tree, CALL, dice)?;
    repeat(tree, way.end, at, dice)?;
    // A move of long ago may keep the present one from being implied.
    if dice.one_in(5) {
        let address = tree.modules[way.end].blocks[at].address();
        way.write_move(tree, &format!("{address}_old"), &address);
    }
    Some(())
}

fn move_keys(tree: &mut Tree, sort: Sort, dice: &mut Dice) -> Option<()> {
    let (way, at) = Way::to_block(tree, sort, dice)?;
    let old_keys = repeat(tree, way.end, at, dice)?;
    let block = &tree.modules[way.end].blocks[at];
    let (address, mut new_keys) = (block.address(), block.repetition.keys());
    if dice.one_in(3) {
        new_keys.reverse();
    }
    for (old, new) in old_keys.iter().zip(&new_keys) {
        if !new_keys.contains(old) {
            way.write_move(tree, &format!("{address}{old}"), &format!("{address}{new}"));
        }
    }
    (!tree.modules[way.start].history.is_empty()).then_some(())
}

/// Into a module, out of one, or between two.
fn move_across(tree: &mut Tree, sort: Sort, dice: &mut Dice) -> Option<()> {
    let (from, at) = Way::to_block(tree, sort, dice)?;
    let mut block = tree.modules[from.end].blocks.remove(at);
    let to = Way::down_from(from.start, tree, dice)?;
    if to.end == from.end {
        return None;
    }
    let old = from.to_instance + &block.address();
    if dice.one_in(3) {
        // The module that takes it carries the move on.
        let (between, new) = relabel(&mut block);
        tree.modules[to.end].history.push(moved(&between, &new));
        let between = to.to_instance + &between;
        tree.modules[from.start].history.push(moved(&old, &between));
    } else if !dice.one_in(6) {
        let new = to.to_instance + &block.address();
        tree.modules[from.start].history.push(moved(&old, &new));
    }
    tree.modules[to.end].blocks.push(block);
    Some(())
}

/// Renames the calls on a way down and a resource at its end, each with a move in its own module.
fn move_on_each_level(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    let mut next = Some(ROOT);
    while let Some(at) = next {
        let module = &mut tree.modules[at];
        let call = dice.any_of(&module.positions(CALL));
        let call = call.filter(|_| at == ROOT || !dice.one_in(4));
        let position = call.or_else(|| dice.any_of(&module.positions(RESOURCE)))?;
        let (old, new) = relabel(&mut module.blocks[position]);
        module.history.push(moved(&old, &new));
        next = module.blocks[position].callee();
    }
    Some(())
}

fn move_onto_another(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    let (way, at) = Way::to_block(tree, CALL, dice)?;
    let gone = take(tree, way.end, at, dice);
    let module = &tree.modules[way.end];
    let other = module.blocks[dice.any_of(&module.positions(CALL))?].address();
    way.write_move(tree, &gone.address(), &other);
    Some(())
}

fn import(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    let way = Way::down_from(ROOT, tree, dice)?;
    if way.end == ROOT || !way.is_literal {
        return None;
    }
    let block = tree.add_resource(way.end, Kind::Id, dice);
    block.value = Source::Nothing.into();
    block.repetition = dice.pick(&[Repetition::Single, Repetition::Count(2)]);
    if let Body::Resource(resource) = &mut block.body {
        resource.trigger = None;
    }
    let key = block.repetition.keys().pop()?;
    let mut to = format!("to = {}{}{key}", way.to_instance, block.address());
    if to.contains("[\"one\"]") {
        to = to.replacen("[\"one\"]", "[each.key]", 1) + "\n  for_each = toset([\"one\"])";
    }
    let text = format!("import {{\n  {to}\n  id = \"AAECAw\"\n}}\n");
    tree.modules[ROOT].history.push(text);
    Some(())
}

/// The block goes with its module's call, by itself, or with a resource.
fn remove_own_provider(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    let calls = tree.modules[ROOT].positions(|block| block.callee() == Some(LEGACY));
    let at = dice.any_of(&calls)?;
    match dice.below(6) {
        0 | 1 => drop(take(tree, ROOT, at, dice)),
        2 => {
            let address = take(tree, ROOT, at, dice).address();
            tree.modules[ROOT].history.push(removed(&address, dice));
        }
        3 => {
            let (old, new) = relabel(&mut tree.modules[ROOT].blocks[at]);
            let history = &mut tree.modules[ROOT].history;
            history.extend(dice.one_in(2).then(|| moved(&old, &new)));
        }
        4 => tree.modules[LEGACY].has_provider_block = false,
        _ => {
            tree.modules[LEGACY].has_provider_block = false;
            tree.modules[LEGACY].blocks.pop();
        }
    }
    Some(())
}

/// A call that was passed the root's aliased provider may go with it.
fn remove_passed_provider(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    let root = &mut tree.modules[ROOT];
    root.has_provider_block = false;
    let at = dice.any_of(&root.positions(|block| block.is_call() && block.has_alias))?;
    if !dice.one_in(4) {
        take(tree, ROOT, at, dice);
    }
    Some(())
}

fn add_invalid(tree: &mut Tree, sort: Sort, dice: &mut Dice) -> Option<()> {
    let (way, at) = Way::to_block(tree, sort, dice)?;
    let block = &mut tree.modules[way.end].blocks[at];
    let old = block.address();
    let other = format!("{old}_other");
    let choice = dice.below(5);
    if choice == 0 {
        let text = removed(&(way.to_all + &old), dice);
        tree.modules[way.start].history.push(text);
        return Some(());
    }
    let new = if choice == 1 {
        other.clone()
    } else {
        relabel(block).1
    };
    let moves = match choice {
        1 => vec![(&old, &new)],
        2 => vec![(&old, &new), (&other, &new)],
        3 => vec![(&old, &new), (&old, &other)],
        _ => vec![(&old, &other), (&other, &old)],
    };
    for (from, to) in moves {
        way.write_move(tree, from, to);
    }
    Some(())
}
