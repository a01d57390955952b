//! The operators that Python gives to paths, text, sets and whole numbers.

use super::{files, text};
use crate::eval::intrinsics::sets;
use crate::eval::intrinsics::text::repeated;
use crate::eval::{Entry, Machine, V, Val};
use crate::ir::Operator;
use crate::model::Symbol;
use crate::source::Span;

/// From here on, a float does not hold every integer.
const LEAST_ROUNDED: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

pub fn operate(
    machine: &mut Machine<'_>,
    [left, right]: [&Val; 2],
    operator: Operator,
    span: &Span,
) -> Option<Val> {
    let is = |token: &str| operator == Operator::Other(Symbol::of(token));
    let is_text = |val: &Val| val.as_str().is_some() || matches!(val.kind, V::Text(_));
    if is("/") && (is_text(left) || is_text(right)) {
        return Some(files::joined(machine, &[left.clone(), right.clone()], span));
    }
    if sets::is_set(machine, left) {
        return match operator {
            Operator::Merge => {
                let entries = [machine.entries(left), machine.entries(right)].concat();
                Some(sets::new(machine, entries, span))
            }
            _ if operator == Operator::Subtract || is("&") => {
                sets::filtered(machine, left, right, is("&"), span)
            }
            _ => None,
        };
    }
    if let Some(text) = left.as_str() {
        return match operator {
            Operator::Multiply => Some(Val::string(
                repeated(machine, text, right.as_number()?)?,
                span,
            )),
            _ if is("%") => text::interpolate(machine, text, right, span),
            _ => None,
        };
    }
    if operator == Operator::Multiply && matches!(left.kind, V::List(_)) {
        let (items, times) = (machine.known_items(left)?, right.as_number()? as usize);
        let length = items
            .len()
            .checked_mul(times)
            .filter(|length| machine.spend(*length))?;
        let entries = items
            .into_iter()
            .cycle()
            .take(length)
            .map(Entry::certain)
            .collect();
        return Some(machine.new_list(entries, true, span));
    }
    let (a, b) = (left.as_number()?, right.as_number()?);
    if a.fract() != 0.0 || b.fract() != 0.0 || b <= 0.0 {
        return None;
    }
    let results = [
        ("%", a.rem_euclid(b)),
        ("//", a.div_euclid(b)),
        ("**", a.powf(b)),
    ];
    let (_, result) = results.into_iter().find(|(token, _)| is(token))?;
    (result.abs() < LEAST_ROUNDED).then(|| Val::number(result, span))
}
