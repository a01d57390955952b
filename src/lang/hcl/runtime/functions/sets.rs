//! Functions of sets.

use rustc_hash::FxHashSet;

use super::call::{Call, Function, Outcome, require};
use crate::eval::Val;
use crate::lang::hcl::runtime::sets::is_set;

pub fn named(name: &str) -> Option<Function> {
    Some(match name {
        "toset" => |call| match call.arg(0)? {
            null if null.is_nullish() => Ok(null.clone()),
            _ => call.items(0).and_then(|items| call.set(items)),
        },
        "setunion" => |call| {
            let mut all = Vec::new();
            for list in call.args {
                all.extend(call.items_of(list)?);
            }
            call.set(all)
        },
        "setintersection" => |call| filtered(call, true),
        "setsubtract" => |call| filtered(call, false),
        "setproduct" => product,
        _ => return None,
    })
}

/// A number equals its text, to which it would be converted.
fn key(call: &mut Call<'_, '_>, item: &Val) -> Outcome<String> {
    match call.text_of(item) {
        Ok(text) => Ok(format!("{text:?}")),
        Err(_) => call.identity(item),
    }
}

/// The entries of the first set that are in each of the others, or in none.
fn filtered(call: &mut Call<'_, '_>, keeps_shared: bool) -> Outcome {
    let mut items = call.items(0)?;
    for position in 1..call.args.len() {
        let mut others = FxHashSet::default();
        for item in call.items(position)? {
            others.insert(key(call, &item)?);
        }
        for item in std::mem::take(&mut items) {
            if others.contains(&key(call, &item)?) == keeps_shared {
                items.push(item);
            }
        }
    }
    call.set(items)
}

/// It is a set only if one of its arguments is.
fn product(call: &mut Call<'_, '_>) -> Outcome {
    require(call.args.len() > 1)?;
    let mut rows = vec![Vec::new()];
    for position in 0..call.args.len() {
        let items = call.items(position)?;
        call.spend(rows.len() * items.len() * (position + 1))?;
        for row in std::mem::take(&mut rows) {
            rows.extend(
                items
                    .iter()
                    .map(|item| [&row[..], std::slice::from_ref(item)].concat()),
            );
        }
    }
    let rows = rows.into_iter().map(|row| call.list(row));
    let rows = rows.collect::<Outcome<Vec<_>>>()?;
    if call.args.iter().any(|list| is_set(call.machine, list)) {
        call.set(rows)
    } else {
        call.list(rows)
    }
}
