//! The edits of a tree that need no `moved`, `removed` or `import` block.

use super::super::Dice;
use super::super::root::WORDS;
use super::Choice;
use super::random::{ARGUMENTS, KEYS, VARIABLE_FILES, random_kind};
use super::tree::{APP, BASE, Block, Body, Module, NAMES, ROOT, Repetition, STORE, Source, Tree};

pub const ALL: [Choice; 16] = [
    ("value", 4, change_value),
    ("name argument", 4, change_name),
    ("argument", 5, change_argument),
    ("default", 3, change_default),
    ("nullable", 2, toggle_nullable),
    ("optional", 2, change_optional),
    ("output", 3, change_output),
    ("variable file", 6, change_variable_file),
    ("data file", 3, change_file),
    ("instances", 3, change_instances),
    ("providers", 1, switch_provider),
    ("depends_on", 3, change_awaited),
    ("lifecycle", 3, change_lifecycle),
    ("addition", 2, add_block),
    ("source", 1, change_source),
    ("folder", 1, move_folder),
];

fn any_module<'a>(tree: &'a mut Tree, dice: &mut Dice) -> &'a mut Module {
    let at = dice.pick(&tree.reached());
    &mut tree.modules[at]
}

fn any_block<'a>(
    tree: &'a mut Tree,
    fits: fn(&Block) -> bool,
    dice: &mut Dice,
) -> Option<&'a mut Block> {
    let module = any_module(tree, dice);
    let at = dice.any_of(&module.positions(fits))?;
    Some(&mut module.blocks[at])
}

fn reword(block: &mut Block, dice: &mut Dice) {
    if dice.one_in(2) {
        block.value.source = Source::Word(dice.pick(&WORDS));
    } else {
        block.value.wrapper = Some("\"${@}-2\"");
    }
}

fn change_value(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    reword(any_block(tree, |block| !block.is_call(), dice)?, dice);
    Some(())
}

fn change_name(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    reword(any_block(tree, Block::is_call, dice)?, dice);
    Some(())
}

fn change_argument(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    let Body::Call(call) = &mut any_block(tree, Block::is_call, dice)?.body else {
        return None;
    };
    let (name, values) = dice.pick(&ARGUMENTS);
    if dice.one_in(3) {
        call.arguments.remove(name);
    } else {
        call.arguments.insert(name, dice.pick(values));
    }
    Some(())
}

fn change_default(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    let module = any_module(tree, dice);
    if dice.one_in(2) {
        module.default_tier = dice.pick(&WORDS);
    } else {
        module.default_keys = dice.pick(&KEYS);
    }
    Some(())
}

/// Of a module that is passed `null`.
fn toggle_nullable(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    let Body::Call(call) = any_block(tree, Block::is_call, dice)?.body.clone() else {
        return None;
    };
    tree.modules[call.module].is_tier_nullable ^= true;
    (call.arguments.get("tier") == Some(&"null")).then_some(())
}

fn change_optional(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    any_module(tree, dice).default_owner = dice.pick(&WORDS);
    Some(())
}

fn change_output(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    let at = dice.pick(&tree.reached()[1..]);
    let module = &mut tree.modules[at];
    module.outputs[dice.below(2)] = module.random_value(module.blocks.len(), dice);
    Some(())
}

fn change_variable_file(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    let files = &mut tree.variable_files;
    let name = dice.any_of(&files.keys().copied().collect::<Vec<_>>())?;
    match dice.below(5) {
        0 => drop(files.remove(name)),
        1 => drop(files.get_mut(name)?.pop_first()),
        2 => {
            let values = files.remove(name)?;
            files.insert(dice.pick(&VARIABLE_FILES), values);
        }
        _ => tree.set_variable(dice),
    }
    Some(())
}

/// Of a module that reads a file.
fn change_file(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    let module = any_module(tree, dice);
    let outputs = module.outputs.iter();
    let mut values = outputs.chain(module.blocks.iter().map(|block| &block.value));
    let reads_file = values.any(|value| {
        matches!(value.source, Source::Setting(text) if text.contains("note.txt"))
            || value.wrapper.is_some_and(|text| text.contains("greeting"))
    });
    (module.note, module.greeting) = (dice.pick(&WORDS), dice.pick(&WORDS));
    (reads_file || dice.one_in(10)).then_some(())
}

fn change_instances(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    match &mut any_block(tree, Block::is_call, dice)?.repetition {
        Repetition::Count(count) => *count = dice.below(4),
        Repetition::EachWord(words) => *words = dice.pick(&[&["one"][..], &["two", "six"], &[]]),
        _ => return None,
    }
    Some(())
}

fn switch_provider(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    any_block(tree, Block::is_call, dice)?.has_alias ^= true;
    Some(())
}

/// Edits what a call waits for, which defers the data sources inside the call.
fn change_awaited(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    let caller = dice.pick(&tree.reached());
    let at = dice.any_of(&tree.modules[caller].positions(Block::is_call))?;
    let callee = tree.modules[caller].blocks[at].callee()?;
    let mut below = tree.modules[callee..=BASE.max(callee)].iter();
    let may_look_up = below.any(|module| module.blocks.iter().any(Block::is_lookup));
    let module = &mut tree.modules[caller];
    let awaited = module.blocks[at].depends_on;
    let awaited = awaited.or_else(|| module.random_earlier(at, dice))?;
    module.blocks[at].depends_on = Some(awaited).filter(|_| !dice.one_in(6));
    reword(
        module.blocks.iter_mut().find(|one| one.id == awaited)?,
        dice,
    );
    may_look_up.then_some(())
}

fn change_lifecycle(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    let block = any_block(tree, Block::is_managed, dice)?;
    if !dice.one_in(4) {
        reword(block, dice);
    }
    let Body::Resource(resource) = &mut block.body else {
        return None;
    };
    if dice.one_in(3) {
        resource.creates_first ^= true;
    } else {
        resource.prevents_destroy ^= true;
    }
    Some(())
}

fn add_block(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    let at = dice.pick(&tree.reached());
    if dice.one_in(3) {
        tree.add_resource(at, random_kind(dice), dice);
        return Some(());
    }
    let callee = dice.pick(&[APP, STORE, BASE, NAMES]);
    tree.add_call(dice.pick(&[ROOT, at]), callee, dice);
    tree.delete_uncalled_folders();
    Some(())
}

fn change_source(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    let Body::Call(call) = &mut any_block(tree, Block::is_call, dice)?.body else {
        return None;
    };
    call.module = dice.pick(&[APP, STORE, BASE, NAMES]);
    Some(())
}

fn move_folder(tree: &mut Tree, dice: &mut Dice) -> Option<()> {
    let (at, folder) = dice.pick(&[
        (APP, "shared/app"),
        (STORE, "live/modules/app/store"),
        (BASE, "live/modules/base"),
    ]);
    tree.modules[at].folder = folder;
    Some(())
}
