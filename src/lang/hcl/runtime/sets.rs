//! Sets, in the order in which Terraform goes through them.

use super::given;
use crate::eval::{Machine, V, Val};
use crate::ir::Name;
use crate::model::Scalar;
use crate::source::Span;

/// A set with an entry that is not known is unknown, but the same in every order.
pub fn set_of(machine: &mut Machine<'_>, items: Vec<Val>, span: &Span) -> Val {
    let mut items: Vec<Val> = items
        .iter()
        .map(|item| given::value(machine, item))
        .collect();
    let Some(sorted) = sorted(machine, &items) else {
        items.sort_by_cached_key(|item| machine.symbol(item).as_target());
        return machine.derive("set", &items, span);
    };
    let set = machine.list_of(sorted, span);
    if let V::List(id) = set.kind {
        machine.heap.mark_as_set(id);
    }
    set
}

pub fn is_set(machine: &Machine<'_>, val: &Val) -> bool {
    matches!(val.kind, V::List(id) if machine.heap[id].is_set)
}

/// Without repeats.
fn sorted(machine: &mut Machine<'_>, items: &[Val]) -> Option<Vec<Val>> {
    let mut items = items.to_vec();
    if items.iter().all(|item| item.as_number().is_some()) {
        let number = |item: &Val| item.as_number().unwrap_or_default();
        items.sort_by(|a, b| number(a).total_cmp(&number(b)));
        items.dedup_by_key(|item| item.as_number());
        return Some(items);
    }
    let has_text = items.iter().any(|item| item.as_str().is_some());
    let mut keyed = Vec::new();
    for item in items {
        keyed.push(match item.as_key() {
            Some(text) if has_text => (text.to_string(), Val::string(text, &item.span)),
            _ if has_text => return None,
            _ => (identity(machine, &item)?, item),
        });
    }
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    keyed.dedup_by(|a, b| a.0 == b.0);
    Some(keyed.into_iter().map(|(_, item)| item).collect())
}

/// Equal for equal values, and in the order that a set gives to collections. `None` unless all of it is known.
pub fn identity(machine: &mut Machine<'_>, val: &Val) -> Option<String> {
    let val = given::value(machine, val);
    let parts = match &val.kind {
        V::Null => return Some("~".into()),
        V::Scalar(Scalar::String(text)) => {
            return machine.spend(text.len() / 64).then(|| format!("{text:?}"));
        }
        V::Scalar(scalar) => return Some(scalar.to_string()),
        V::List(_) => {
            let items = machine.known_items(&val)?.into_iter();
            items.map(|item| ("".into(), item)).collect()
        }
        _ => known_fields(machine, &val)?,
    };
    let mut text = String::from(if matches!(val.kind, V::List(_)) {
        "["
    } else {
        "{"
    });
    for (key, part) in parts {
        let part = machine.deeper(|machine| identity(machine, &part))??;
        text += &format!("{key:?}:{part};");
    }
    Some(text + "]")
}

/// By key, if it is certain which keys there are.
pub fn known_fields(machine: &mut Machine<'_>, val: &Val) -> Option<Vec<(Name, Val)>> {
    let V::Object(id) = val.kind else {
        return None;
    };
    if machine.heap[id].rest.is_some() || !machine.is_dictionary(val) {
        return None;
    }
    let mut fields = Vec::new();
    for pair in machine.pairs(val, &val.span) {
        let parts = machine
            .known_items(&pair.val)
            .filter(|_| pair.is_certain())?;
        let [key, val] = <[Val; 2]>::try_from(parts).ok()?;
        fields.push((key.as_key()?, val));
    }
    fields.sort_by(|a, b| a.0.cmp(&b.0));
    machine.spend(0).then_some(fields)
}
