//! Functions of lists.

use rustc_hash::FxHashSet;
use unicode_segmentation::UnicodeSegmentation;

use super::call::{Call, Function, Outcome, Stop, require};
use crate::eval::{V, Val};
use crate::lang::hcl::runtime::types::primitive;
use crate::lang::hcl::runtime::{given, sets, unknowns};
use crate::model::{Scalar, TextPart};
use crate::schema::facts;

pub fn named(name: &str) -> Option<Function> {
    Some(match name {
        "length" => length,
        "element" => element,
        "concat" => concat,
        "flatten" => flatten,
        "slice" => slice,
        "chunklist" => chunks,
        "reverse" => |call| {
            let items = call.items(0)?;
            call.list(items.into_iter().rev())
        },
        "tolist" => |call| match call.items(0) {
            Ok(mut items) => {
                Call::unify(items.iter_mut());
                call.list(items)
            }
            Err(_) => Ok(call.arg(0)?.clone()),
        },
        "one" => |call| match &call.items(0)?[..] {
            [] => Ok(Val::new(V::Null, call.span)),
            [only] => Ok(only.clone()),
            _ => Err(Stop::Fails),
        },
        "compact" => |call| needing_every_entry(call, compact),
        "distinct" => |call| needing_every_entry(call, distinct),
        "sort" => |call| {
            let mut texts = call.texts_of(call.arg(0)?)?;
            texts.sort();
            call.strings(texts)
        },
        "contains" => |call| position(call).and_then(|found| call.bool(found.is_some())),
        "index" => |call| {
            let found = position(call)?.ok_or(Stop::Fails)?;
            call.exact(found as f64)
        },
        "alltrue" => |call| has_truth(call, false).and_then(|found| call.bool(!found)),
        "anytrue" => |call| has_truth(call, true).and_then(|found| call.bool(found)),
        "matchkeys" => match_keys,
        _ => return None,
    })
}

fn length(call: &mut Call<'_, '_>) -> Outcome {
    let length = match call.arg(0)?.kind {
        V::List(_) => call.items(0)?.len(),
        V::Object(_) => call.fields(0)?.len(),
        V::Scalar(Scalar::Number(_) | Scalar::Bool(_)) => return Err(Stop::Fails),
        _ => call.text(0)?.graphemes(true).count(),
    };
    call.exact(length as f64)
}

/// The index wraps around.
fn element(call: &mut Call<'_, '_>) -> Outcome {
    let (items, index) = (call.items(0)?, call.integer(1)?);
    require(!items.is_empty() && !sets::is_set(call.machine, call.arg(0)?))?;
    Ok(items[index.rem_euclid(items.len() as i64) as usize].clone())
}

fn concat(call: &mut Call<'_, '_>) -> Outcome {
    let mut entries = Vec::new();
    for list in call.args {
        require(!list.is_nullish() && !matches!(list.kind, V::Scalar(_) | V::Object(_)))?;
        entries.extend(call.machine.entries(list));
    }
    Ok(call.machine.new_list(entries, true, call.span))
}

/// An entry that is not known may be a list, unless it is an identifier of a resource.
fn flatten(call: &mut Call<'_, '_>) -> Outcome {
    let (mut flat, mut pending) = (Vec::new(), call.items(0)?);
    pending.reverse();
    while let Some(item) = pending.pop() {
        let item = given::value(call.machine, &item);
        match &item.kind {
            V::List(_) => pending.extend(call.items_of(&item)?.into_iter().rev()),
            V::Reference(reference) if facts::is_identifier(&reference.attribute) => {
                flat.push(item)
            }
            V::Choice(_) => return Err(Stop::Unknown),
            _ if item.is_opaque() => return Err(Stop::Unknown),
            _ => flat.push(item),
        }
    }
    call.list(flat)
}

fn slice(call: &mut Call<'_, '_>) -> Outcome {
    let (items, start, end) = (call.items(0)?, call.integer(1)?, call.integer(2)?);
    require(0 <= start && start <= end && end <= items.len() as i64)?;
    call.list(items[start as usize..end as usize].iter().cloned())
}

fn chunks(call: &mut Call<'_, '_>) -> Outcome {
    let (items, size) = (call.items(0)?, call.integer(1)?);
    require(size >= 0)?;
    let size = if size == 0 { usize::MAX } else { size as usize };
    let chunks = items
        .chunks(size)
        .map(|chunk| call.list(chunk.iter().cloned()));
    let chunks = chunks.collect::<Outcome<Vec<_>>>()?;
    call.list(chunks)
}

fn needing_every_entry(call: &mut Call<'_, '_>, function: Function) -> Outcome {
    match function(call) {
        Err(Stop::Unknown) => Ok(unknowns::from_all_of(
            call.machine,
            call.name,
            call.args,
            call.span,
        )),
        outcome => outcome,
    }
}

fn compact(call: &mut Call<'_, '_>) -> Outcome {
    let mut kept = Vec::new();
    for item in call.items(0)? {
        if let V::Text(parts) = &item.kind
            && parts
                .iter()
                .any(|part| matches!(part, TextPart::Literal(_)))
            && !call.machine.symbol(&item).has_sources()
        {
            kept.push(item);
        } else if !item.is_nullish() {
            let text = call.text_of(&item)?;
            kept.extend((!text.is_empty()).then(|| Val::string(text, &item.span)));
        }
    }
    call.list(kept)
}

fn distinct(call: &mut Call<'_, '_>) -> Outcome {
    let mut items = call.items(0)?;
    Call::unify(items.iter_mut());
    let (mut kept, mut seen) = (Vec::new(), FxHashSet::default());
    for item in items {
        if seen.insert(call.identity(&item)?) {
            kept.push(item);
        }
    }
    call.list(kept)
}

/// Equality also asks for equal types, which are known here only for simple values.
fn position(call: &mut Call<'_, '_>) -> Outcome<Option<usize>> {
    let (items, sought) = (call.items(0)?, call.arg(1)?);
    let identity = call.identity(sought)?;
    for (index, item) in items.iter().enumerate() {
        let is_equal = call.identity(item)? == identity;
        match (is_equal, sought.as_key()) {
            (true, Some(_)) => return Ok(Some(index)),
            (true, None) => return Err(Stop::Unknown),
            (false, Some(text)) if item.as_key().as_ref() == Some(&text) => {
                return Err(Stop::Unknown);
            }
            (false, _) => {}
        }
    }
    Ok(None)
}

fn has_truth(call: &mut Call<'_, '_>, wanted: bool) -> Outcome<bool> {
    let mut outcome = Ok(false);
    for item in call.items(0)? {
        let item = given::value(call.machine, &item);
        match primitive(&item, "bool") {
            Some(truth) if truth == Scalar::Bool(wanted) => return Ok(true),
            None if item.is_nullish() && !wanted => return Ok(true),
            None if !item.is_nullish() => outcome = Err(Stop::Unknown),
            _ => {}
        }
    }
    outcome
}

fn match_keys(call: &mut Call<'_, '_>) -> Outcome {
    let (values, keys) = (call.items(0)?, call.texts_of(call.arg(1)?)?);
    let sought: FxHashSet<_> = call.texts_of(call.arg(2)?)?.into_iter().collect();
    require(values.len() == keys.len())?;
    let matching = values
        .into_iter()
        .zip(keys)
        .filter(|(_, key)| sought.contains(key));
    call.list(matching.map(|(value, _)| value))
}
