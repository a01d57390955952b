//! Sorting and reversing a list whose entries are all certain.

use std::cmp::Ordering;

use crate::eval::{Entry, Machine, V, Val};
use crate::model::Scalar;

pub type Compare<'c> = &'c mut dyn FnMut(&mut Machine<'_>, &Val, &Val) -> Option<Ordering>;

/// Numbers by value, ASCII text by its letters, and lists by their first entries, which have to differ.
pub fn natural(machine: &mut Machine<'_>, a: &Val, b: &Val) -> Option<Ordering> {
    match (&a.kind, &b.kind) {
        (V::Scalar(Scalar::Number(a)), V::Scalar(Scalar::Number(b))) => a.partial_cmp(b),
        (V::Scalar(Scalar::String(a)), V::Scalar(Scalar::String(b))) => {
            (a.is_ascii() && b.is_ascii()).then(|| a.cmp(b))
        }
        (V::List(_), V::List(_)) => {
            let [a, b] = [a, b].map(|list| machine.field(list, "0"));
            a.as_key()?;
            natural(machine, &a, &b).filter(|order| order.is_ne())
        }
        _ => None,
    }
}

/// Keeps equal items in their order. A merge sort of its own, as `compare` may give up or contradict itself.
pub fn sorted(machine: &mut Machine<'_>, items: &[Val], compare: Compare<'_>) -> Option<Vec<Val>> {
    if items.len() < 2 {
        return Some(items.to_vec());
    }
    let (left, right) = items.split_at(items.len() / 2);
    let (left, right) = (
        sorted(machine, left, compare)?,
        sorted(machine, right, compare)?,
    );
    let (mut left, mut right, mut merged) = (&left[..], &right[..], Vec::new());
    while let ([a, after_a @ ..], [b, after_b @ ..]) = (left, right) {
        if compare(machine, a, b)?.is_le() {
            merged.push(a.clone());
            left = after_a;
        } else {
            merged.push(b.clone());
            right = after_b;
        }
    }
    machine
        .spend(items.len())
        .then(|| [&merged, left, right].concat())
}

/// `None` leaves the list alone: its entries are not all certain, or the change is made under a condition.
pub fn rearrange(
    machine: &mut Machine<'_>,
    list: &Val,
    arrange: impl FnOnce(&mut Machine<'_>, Vec<Val>) -> Option<Vec<Val>>,
) -> Option<Val> {
    let V::List(id) = list.kind else { return None };
    let cell = &machine.heap[id];
    if !machine.assumptions.since(cell.born).0.is_empty()
        || !cell.entries.iter().all(Entry::is_certain)
    {
        return None;
    }
    let items = machine.known_items(list)?;
    let arranged = arrange(machine, items)?
        .into_iter()
        .map(Entry::certain)
        .collect();
    let all = 0..machine.heap[id].entries.len();
    machine.heap.splice(id, all, arranged);
    Some(list.clone())
}
