//! Writes the `moved` blocks that may keep renamed resources.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::ir::{Cure, Insertion, Renaming};
use crate::lang::brackets::end_of_line;
use crate::model::{Address, Instance, Key};
use crate::source::Span;
use crate::syntax::layout::Trees;
use crate::syntax::{self, Grammar};

/// How much one block says.
#[derive(Clone, Copy)]
struct Form {
    /// It stands in the innermost module that holds both addresses, and not in the root.
    is_near: bool,
    /// It moves the calls in which the addresses differ, with all that they hold.
    is_of_calls: bool,
    /// It moves one instance, and not all of a block's.
    has_keys: bool,
}

type Steps<'a> = [(&'a str, &'a Instance)];

fn write(steps: &Steps<'_>, has_last_key: bool) -> Option<String> {
    let mut parts = Vec::new();
    for (position, (token, instance)) in steps.iter().enumerate() {
        let key = match &instance.key {
            _ if position + 1 == steps.len() && !has_last_key => String::new(),
            None => String::new(),
            Some(Key::Index(index)) => format!("[{index}]"),
            Some(Key::Text(name)) => {
                let quoted = serde_json::Value::from(name.as_str()?).to_string();
                format!("[{}]", quoted.replace("${", "$${").replace("%{", "%%{"))
            }
            Some(Key::UnknownIndex(_)) => return None,
        };
        parts.push(format!("{token}.{}{key}", instance.label));
    }
    Some(parts.join("."))
}

/// With the number of calls that lead to the module which is to hold it.
fn block(renaming: &Renaming, form: Form) -> Option<(usize, String)> {
    let (from, to) = (&renaming.from, &renaming.new.address);
    let shared = from
        .modules()
        .iter()
        .zip(to.modules())
        .take_while(|(old, new)| old == new);
    let depth = if form.is_near { shared.count() } else { 0 };
    let [mut old, mut new]: [Vec<_>; 2] =
        [from, to].map(|address| address.steps().skip(depth).collect());
    if form.is_of_calls {
        while old.len() > 1 && new.len() > 1 && old.last() == new.last() {
            old.pop();
            new.pop();
        }
        if old.last()?.0 != Address::MODULE || new.last()?.0 != Address::MODULE {
            return None;
        }
    }
    let keeps_key = old.last()?.1.key == new.last()?.1.key;
    // Twins may only move in a way that would be right for either.
    let is_guess = renaming.has_twins && (!keeps_key || (form.has_keys && !form.is_of_calls));
    if is_guess || !(keeps_key || form.has_keys) {
        return None;
    }
    let (from, to) = (write(&old, form.has_keys)?, write(&new, form.has_keys)?);
    Some((
        depth,
        format!("\n\nmoved {{\n  from = {from}\n  to   = {to}\n}}"),
    ))
}

/// The end of the outermost block around a place.
fn after_block(code: &Span, trees: &Trees) -> Option<usize> {
    let tree = trees.of(&code.file, Grammar::Hcl)?;
    let mut end = None;
    syntax::walk(tree.root_node(), |node| {
        if node.kind() == "block" && syntax::range(node).contains(code.range) {
            end = Some(end_of_line(&code.file, node.end_byte()));
        }
        node.kind() != "block"
    });
    end
}

fn cure(renamings: &[&Renaming], trees: &Trees, form: Form) -> Option<Cure> {
    let blocks = renamings.iter().map(|renaming| block(renaming, form));
    let blocks: BTreeSet<(usize, String)> = blocks.collect::<Option<_>>()?;
    let depth = blocks.first()?.0;
    if blocks.last()?.0 != depth {
        return None;
    }
    let new = &renamings.first()?.new;
    let code = if depth == new.address.modules().len() {
        &new.code
    } else {
        // A call or a block that has instances also counts as its own caller.
        let mut calls: Vec<&Span> = new
            .callers
            .iter()
            .filter(|call| !call.text().is_empty())
            .collect();
        calls.dedup_by(|a, b| a.file.folder() == b.file.folder());
        *calls.get(depth)?
    };
    let at = after_block(code, trees)?;
    Some(Cure {
        file: Arc::clone(&code.file),
        insertions: blocks
            .into_iter()
            .map(|(_, text)| Insertion::new(at, text))
            .collect(),
        site: None,
    })
}

pub(super) fn cures(renamings: &[&Renaming], trees: &Trees) -> Vec<Cure> {
    let mut cures: Vec<Cure> = Vec::new();
    for is_near in [true, false] {
        for (is_of_calls, has_keys) in [(true, false), (true, true), (false, false), (false, true)]
        {
            if let Some(cure) = cure(
                renamings,
                trees,
                Form {
                    is_near,
                    is_of_calls,
                    has_keys,
                },
            ) && cures
                .iter()
                .all(|other| other.insertions != cure.insertions)
            {
                cures.push(cure);
            }
        }
    }
    cures
}
