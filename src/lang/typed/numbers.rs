//! Tells a whole number from a floating one that has a whole value, since they divide and print otherwise.

use crate::eval::{Machine, Val};
use crate::source::Span;

/// A number is known by the place that gave it.
pub fn fraction(machine: &mut Machine<'_>, number: f64, span: &Span) -> Val {
    machine.note_fraction(span);
    Val::number(number, span)
}

/// For a value that is put into a variable of a floating type. `val` keeps its place for other readers.
pub fn as_fraction(machine: &mut Machine<'_>, val: &Val, span: &Span) -> Val {
    machine.each(val, &mut |machine, val| {
        val.as_number()
            .map_or(val.clone(), |number| fraction(machine, number, span))
    })
}

pub fn is_fraction(machine: &Machine<'_>, val: &Val) -> bool {
    let text = val.span.text();
    let is_written_so = text.starts_with(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '.')
        && (text.contains('.')
            || (!text.starts_with("0x") && text.ends_with(['f', 'F', 'd', 'D', 'm', 'M'])));
    val.as_number().is_some_and(|number| {
        number.fract() != 0.0 || is_written_so || machine.is_fraction(&val.span)
    })
}

/// `None` leaves it to the arithmetic of floating numbers.
pub fn calculate(
    machine: &mut Machine<'_>,
    sides: [&Val; 2],
    operator: crate::ir::Operator,
    span: &Span,
) -> Option<Val> {
    let (left, right) = (sides[0].as_number()?, sides[1].as_number()?);
    if sides.iter().any(|side| is_fraction(machine, side)) {
        machine.note_fraction(span);
        return None;
    }
    (operator == crate::ir::Operator::Divide && right != 0.0)
        .then(|| Val::number((left / right).trunc(), span))
}
