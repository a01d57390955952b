//! Tells the transforms that cannot give a resource a path, which a check of the options need try only once.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::eval::passes::sweep::{Definition, address};
use crate::eval::state::ScopeId;
use crate::eval::{Machine, V, Val};
use crate::ir::Module;
use crate::model::{OptionName, Origin};
use crate::source::Range;

/// Past so many functions and classes, a transform is taken to add a path.
const MAX_DEFINITIONS: usize = 64;

/// A function or a class, with the variables that it sees.
pub type Code = (Definition, ScopeId);

fn names_option(module: &Module, range: Range) -> bool {
    let text = module.file.slice(range);
    let mut options = OptionName::ALL.iter();
    module.mentions_in(range).next().is_some()
        || options.any(|option| {
            text.contains(module.language.option(*option)) || text.contains(option.key())
        })
}

/// Whether an option is named in its code, or in any code or value that it can get at.
pub fn may_add_path(machine: &mut Machine<'_>, function: &Val) -> bool {
    if !matches!(function.kind, V::Function(_)) {
        return true;
    }
    let mut seen = FxHashSet::default();
    let is_found = machine.unmetered(|machine| {
        let mut pending = vec![function.clone()];
        while let Some(val) = pending.pop() {
            for part in machine.contents(&val) {
                if seen.len() > MAX_DEFINITIONS || visit(machine, &part, &mut seen, &mut pending) {
                    return true;
                }
            }
        }
        !machine.spend(0)
    });
    if !is_found {
        machine.transforms.without_options.extend(seen);
    }
    is_found
}

/// True if the part itself may hold an option. What it leads to is added to `pending`.
fn visit(
    machine: &mut Machine<'_>,
    part: &Val,
    seen: &mut FxHashSet<Code>,
    pending: &mut Vec<Val>,
) -> bool {
    let mut is_new =
        |code: Code| !machine.transforms.without_options.contains(&code) && seen.insert(code);
    match &part.kind {
        V::Function(closure) if is_new((address(&closure.function), closure.scope)) => {
            pending.extend(machine.captured_by(closure));
            pending.extend(closure.this.clone());
            names_option(&closure.module, closure.function.range)
        }
        V::Function(closure) => closure.this.is_some(),
        V::Class(class) if is_new((address(&class.definition), class.scope)) => {
            let (definition, module) = (Arc::clone(&class.definition), &class.module);
            let captures = &definition.outline(&module.file).captures;
            pending.extend(machine.captured(module, class.scope, None, captures));
            pending.push(Val::new(V::Object(class.statics), &part.span));
            names_option(module, definition.range)
        }
        V::Object(id) => {
            let object = &machine.heap[*id];
            pending.extend(
                object
                    .class
                    .clone()
                    .map(|class| Val::new(V::Class(class), &part.span)),
            );
            object
                .fields
                .keys()
                .any(|key| OptionName::resembling(key).is_some())
        }
        V::Module(_) => true,
        V::Unknown(unknown) => {
            matches!(unknown.origin, Origin::Package(_)) && !machine.is_from_sdk(&unknown.origin)
        }
        _ => part
            .as_str()
            .is_some_and(|text| OptionName::resembling(text).is_some()),
    }
}
