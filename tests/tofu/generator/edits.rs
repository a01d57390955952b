//! The kinds of edit.

use super::Dice;
use super::root::{Kind, Repetition, Root, Source, WORDS, random_repetition};

/// `None` if the root has nothing that it applies to.
type Edit = fn(&mut Root, &mut Dice) -> Option<()>;

/// With its name and its weight.
const VALUE_EDITS: [(&str, usize, Edit); 11] = [
    ("value", 10, change_value),
    ("variable", 2, change_variable),
    ("condition", 2, toggle_condition),
    ("list", 3, change_list),
    ("data file", 4, change_file),
    ("count", 2, change_count),
    ("lifecycle", 2, change_lifecycle),
    ("trigger", 1, add_trigger),
    ("provider", 1, switch_provider),
    ("addition", 1, add_block),
    ("refactoring", 1, refactor),
];

/// Two of these in one case could make a root that is not valid.
const ADDRESS_EDITS: [(&str, usize, Edit); 10] = [
    ("deletion", 3, delete_block),
    ("removed", 2, remove_block),
    ("rename", 1, rename),
    ("moved", 4, move_block),
    ("occupied move", 1, move_onto_another),
    ("invalid move", 1, add_invalid_block),
    ("repetition", 3, change_repetition),
    ("moved key", 2, move_instance),
    ("import", 2, import),
    ("provider removal", 2, remove_provider),
];

pub fn apply(root: &mut Root, dice: &mut Dice, may_change_addresses: bool) -> &'static str {
    let of_addresses = ADDRESS_EDITS.iter().filter(|_| may_change_addresses);
    let mut choices = Vec::new();
    for (name, weight, edit) in VALUE_EDITS.iter().chain(of_addresses) {
        choices.extend(std::iter::repeat_n((*name, *edit), *weight));
    }
    loop {
        let (name, edit) = dice.pick(&choices);
        let mut edited = root.clone();
        if edit(&mut edited, dice).is_some() && edited.files() != root.files() {
            *root = edited;
            return name;
        }
    }
}

fn change_value(root: &mut Root, dice: &mut Dice) -> Option<()> {
    let block = &mut root.blocks[dice.below(5)];
    let word = Source::Word(dice.pick(&WORDS));
    match block.source.as_ref()? {
        Source::Word(_) | Source::Setting(_) | Source::Key => block.source = Some(word),
        _ if block.wrapper.is_none() => block.wrapper = Some("\"${@}-2\""),
        _ => return None,
    }
    Some(())
}

fn change_variable(root: &mut Root, dice: &mut Dice) -> Option<()> {
    match dice.below(3) {
        0 => root.default_stage = "test",
        1 => root.given_stage = None,
        _ => root.given_stage = Some(dice.pick(&["dev", "live"])),
    }
    Some(())
}

fn toggle_condition(root: &mut Root, _: &mut Dice) -> Option<()> {
    root.is_enabled = !root.is_enabled;
    Some(())
}

fn change_list(root: &mut Root, dice: &mut Dice) -> Option<()> {
    let at = dice.below(root.names.len());
    match dice.below(4) {
        0 if !root.names.contains(&"pink") => root.names.insert(at, "pink"),
        1 => root.names.reverse(),
        _ => drop(root.names.remove(at)),
    }
    Some(())
}

fn change_file(root: &mut Root, dice: &mut Dice) -> Option<()> {
    let word = dice.pick(&WORDS);
    match dice.below(6) {
        0 => root.owner = word,
        1 => root.note = word,
        2 => root.greeting = word,
        3 => root.zones[0].1 = word,
        4 if root.zones.len() == 2 => root.zones.push(("north", word)),
        _ if root.zones.len() > 1 => drop(root.zones.remove(dice.below(2))),
        _ => return None,
    }
    Some(())
}

fn change_count(root: &mut Root, dice: &mut Dice) -> Option<()> {
    let at = dice.any_of(&root.managed())?;
    let Repetition::Count(count) = &mut root.blocks[at].repetition else {
        return None;
    };
    *count = dice.below(4);
    Some(())
}

fn change_lifecycle(root: &mut Root, dice: &mut Dice) -> Option<()> {
    let at = dice.any_of(&root.managed())?;
    let block = &mut root.blocks[at];
    match dice.below(3) {
        0 => block.prevents_destroy ^= true,
        1 => block.creates_first ^= true,
        _ => block.ignores_value ^= true,
    }
    if let Some(Source::Word(word)) = &mut block.source {
        *word = dice.pick(&WORDS);
    }
    Some(())
}

fn add_trigger(root: &mut Root, dice: &mut Dice) -> Option<()> {
    let managed = root.managed();
    let (target, at) = (dice.any_of(&managed)?, dice.any_of(&managed)?);
    (target < at).then(|| root.blocks[at].trigger = Some(root.random_trigger(target, dice)))
}

fn switch_provider(root: &mut Root, dice: &mut Dice) -> Option<()> {
    let at = dice.any_of(&root.managed())?;
    let block = &mut root.blocks[at];
    let has_choice = root.has_aliased_provider && matches!(block.kind, Kind::Pet | Kind::Id);
    has_choice.then(|| block.has_alias ^= true)
}

fn add_block(root: &mut Root, dice: &mut Dice) -> Option<()> {
    let mut block = root.new_block(dice);
    block.id += 100;
    block.label = format!("added{}", block.id);
    root.blocks.push(block);
    Some(())
}

fn refactor(root: &mut Root, dice: &mut Dice) -> Option<()> {
    let at = dice.below(root.blocks.len());
    let block = &mut root.blocks[at];
    match block.source.as_mut()? {
        Source::Output {
            is_through_local, ..
        } => *is_through_local ^= true,
        Source::Word(_) if block.wrapper.is_none() => block.wrapper = Some("lower(upper(@))"),
        _ => return None,
    }
    Some(())
}

/// Gives its address. Few edits delete a block whose outputs are in use.
fn take_block(root: &mut Root, dice: &mut Dice) -> Option<String> {
    let at = dice.any_of(&root.managed())?;
    let gone = root.blocks.remove(at);
    let uses_it =
        |source: &Source| matches!(source, Source::Output { block, .. } if *block == gone.id);
    let is_used = root
        .blocks
        .iter()
        .filter_map(|block| block.source.as_ref())
        .any(uses_it);
    (!is_used || dice.one_in(4)).then(|| gone.address())
}

fn delete_block(root: &mut Root, dice: &mut Dice) -> Option<()> {
    take_block(root, dice).map(drop)
}

pub fn removed(address: &str, dice: &mut Dice) -> String {
    let lifecycle = dice.pick(&[
        "",
        "  lifecycle {\n    destroy = false\n  }\n",
        "  lifecycle {\n    destroy = true\n  }\n",
    ]);
    format!("removed {{\n  from = {address}\n{lifecycle}}}\n")
}

fn remove_block(root: &mut Root, dice: &mut Dice) -> Option<()> {
    let address = take_block(root, dice)?;
    root.history.push(removed(&address, dice));
    Some(())
}

pub fn moved(from: &str, to: &str) -> String {
    format!("moved {{\n  from = {from}\n  to = {to}\n}}\n")
}

/// Gives its position, and its old and its new address.
fn relabel(root: &mut Root, dice: &mut Dice) -> Option<(usize, String, String)> {
    let at = dice.any_of(&root.managed())?;
    let old = root.blocks[at].address();
    root.blocks[at].label += "_new";
    Some((at, old, root.blocks[at].address()))
}

fn rename(root: &mut Root, dice: &mut Dice) -> Option<()> {
    relabel(root, dice).map(drop)
}

fn move_block(root: &mut Root, dice: &mut Dice) -> Option<()> {
    let (at, old, new) = relabel(root, dice)?;
    let between = format!("{old}_between");
    root.history = match dice.below(7) {
        0 => vec![moved(&between, &new), moved(&old, &between)],
        1 => vec![moved(&old, &between), moved(&between, &new)],
        2 => vec![moved(&old, &between)],
        _ => vec![moved(&old, &new)],
    };
    if dice.one_in(6) {
        root.blocks[at].repetition = dice.pick(&[Repetition::Single, Repetition::Count(1)]);
    }
    Some(())
}

fn move_onto_another(root: &mut Root, dice: &mut Dice) -> Option<()> {
    let old = take_block(root, dice)?;
    let other = root.blocks[dice.any_of(&root.managed())?].address();
    let is_of_one_type = old.split('.').next() == other.split('.').next();
    is_of_one_type.then(|| root.history.push(moved(&old, &other)))
}

fn add_invalid_block(root: &mut Root, dice: &mut Dice) -> Option<()> {
    if dice.one_in(2) {
        let (_, old, new) = relabel(root, dice)?;
        root.history = vec![moved(&old, &new), moved(&format!("{old}_other"), &new)];
        return Some(());
    }
    let address = root.blocks[dice.any_of(&root.managed())?].address();
    root.history.push(match dice.below(2) {
        0 => removed(&address, dice),
        _ => moved(&address, &format!("{address}_next")),
    });
    Some(())
}

fn change_repetition(root: &mut Root, dice: &mut Dice) -> Option<()> {
    let at = dice.any_of(&root.managed())?;
    let block = &mut root.blocks[at];
    block.repetition = match block.repetition {
        Repetition::Single => random_repetition(dice),
        _ if dice.one_in(3) => random_repetition(dice),
        _ => Repetition::Single,
    };
    Some(())
}

fn move_instance(root: &mut Root, dice: &mut Dice) -> Option<()> {
    let at = dice.any_of(&root.managed())?;
    let old_keys = root.keys(root.blocks[at].repetition);
    root.blocks[at].repetition = random_repetition(dice);
    let new_keys = root.keys(root.blocks[at].repetition);
    let address = root.blocks[at].address();
    for (old, new) in old_keys.iter().zip(new_keys.iter().rev()) {
        if !new_keys.contains(old) {
            root.history.push(moved(
                &format!("{address}{old}"),
                &format!("{address}{new}"),
            ));
        }
    }
    (!root.history.is_empty()).then_some(())
}

fn import(root: &mut Root, dice: &mut Dice) -> Option<()> {
    let import = |to: &str| format!("import {{\n  to = {to}\n  id = \"AAECAw\"\n}}\n");
    if dice.one_in(4) {
        let block = &root.blocks[dice.any_of(&root.managed())?];
        let key = root.keys(block.repetition).into_iter().next()?;
        let is_importable = block.kind == Kind::Id && block.repetition == Repetition::Single;
        let text = import(&format!("{}{key}", block.address()));
        return is_importable.then(|| root.history.push(text));
    }
    add_block(root, dice)?;
    let block = root.blocks.last_mut()?;
    (block.kind, block.source, block.trigger) = (Kind::Id, None, None);
    (block.has_alias, block.prevents_destroy, block.ignores_value) = (false, false, false);
    block.repetition = dice.pick(&[
        Repetition::Single,
        Repetition::Count(2),
        Repetition::EachName,
    ]);
    let (address, repetition) = (block.address(), block.repetition);
    root.history.push(match repetition {
        Repetition::EachName => import(&format!("{address}[each.key]"))
            .replace("  to", "  for_each = toset(slice(local.names, 0, 1))\n  to"),
        Repetition::Single => import(&address),
        _ => import(&format!("{address}[1]")),
    });
    Some(())
}

/// Its resources either go with it, or pass to the default provider.
fn remove_provider(root: &mut Root, dice: &mut Dice) -> Option<()> {
    root.has_aliased_provider = false;
    let at = root.blocks.iter().rposition(|block| block.has_alias)?;
    if !dice.one_in(3) {
        root.blocks.remove(at);
    }
    for block in &mut root.blocks {
        block.has_alias = false;
    }
    Some(())
}
