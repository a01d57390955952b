//! Text: its methods, its builders, and what other values are as text.

use super::builtins::hidden;
use super::{dispatch, hierarchy};
use crate::eval::intrinsics::{self, text};
use crate::eval::{Args, Machine, V, Val};
use crate::ir::{Intrinsic, Operator};
use crate::lang::typed::classes::Dialect;
use crate::lang::typed::numbers;
use crate::model::Scalar;
use crate::source::Span;

/// The key under which a builder has its text.
const BUILT: &str = " built text";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextOperation {
    /// It takes the same arguments as the intrinsic.
    Plain(Intrinsic),
    Length,
    IsEmpty,
    Equals,
    EqualsInAnyCase,
    /// From a start, with a length.
    Stretch,
    /// By a pattern, which is followed if it is plain text.
    ByPattern(Intrinsic),
    Trim {
        start: bool,
        end: bool,
    },
    Pad {
        start: bool,
    },
    Repeat,
    Append,
    AppendLine,
}

pub fn new_builder(machine: &mut Machine<'_>, args: &Args) -> Val {
    let first = Some(machine.arg(args, 0))
        .filter(|first| !first.is_nullish() && first.as_number().is_none());
    machine.new_object(
        [(BUILT, first.unwrap_or(Val::string("", &args.span)))],
        &args.span,
    )
}

pub fn as_text(machine: &mut Machine<'_>, dialect: &dyn Dialect, val: &Val) -> Val {
    let habits = dialect.habits();
    machine.each(val, &mut |machine, val| {
        let span = &val.span;
        let own = dispatch::call_own(machine, val, habits.text_method, &Args::of([], span));
        if let Some(text) = own.or_else(|| hidden(machine, val, BUILT)) {
            return text;
        }
        match &val.kind {
            _ if val.is_nullish() => Val::string(habits.literals[0], span),
            V::Scalar(Scalar::Bool(holds)) => {
                Val::string(habits.literals[1 + usize::from(*holds)], span)
            }
            V::Scalar(Scalar::Number(number))
                if number.fract() == 0.0 && numbers::is_fraction(machine, val) =>
            {
                machine.derive("fraction", [val], span)
            }
            _ if machine.is_unresolved_output(val) => machine.derive("text", [val], span),
            V::List(_) | V::Object(_) => machine.derive("text", [val], span),
            _ => val.clone(),
        }
    })
}

fn is_text(val: &Val) -> bool {
    matches!(val.kind, V::Text(_) | V::Scalar(Scalar::String(_)))
}

pub fn operate(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    sides: [&Val; 2],
    operator: Operator,
    span: &Span,
) -> Option<Val> {
    // A character and a member of an enum are kept as text, and are numbers to arithmetic.
    let is_number_too = |side: &Val| {
        side.as_str().is_some()
            && (side.span.text().starts_with('\'') || machine.enum_member(side).is_some())
    };
    if operator == Operator::Add
        && sides
            .iter()
            .any(|side| is_text(side) && !is_number_too(side))
    {
        let [left, right] = sides.map(|side| as_text(machine, dialect, side));
        return Some(machine.concat(&left, &right, span));
    }
    if sides.iter().any(|side| is_number_too(side)) {
        let class = sides
            .iter()
            .find_map(|side| machine.enum_member(side))
            .map(|(class, _)| Val::new(V::Class(class.clone()), span));
        return Some(machine.derive(operator, sides.into_iter().chain(&class), span));
    }
    numbers::calculate(machine, sides, operator, span)
}

pub fn call(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    receiver: &Val,
    name: &str,
    args: &Args,
) -> Option<Val> {
    let span = &args.span;
    let is_plain = hierarchy::class_of(machine, receiver).is_none()
        && !matches!(receiver.kind, V::External(_) | V::Unknown(_));
    if name == dialect.habits().text_method && args.entries.is_empty() && is_plain {
        let text = as_text(machine, dialect, receiver);
        return Some(machine.concat(&Val::string("", span), &text, span));
    }
    let operation = dialect.text_operation(name)?;
    if let Some(built) = hidden(machine, receiver, BUILT) {
        let end = match operation {
            TextOperation::Append if args.entries.len() == 1 => "",
            TextOperation::AppendLine => "\n",
            _ => return None,
        };
        let added = args.vals().next().map_or(Val::string("", span), |added| {
            as_text(machine, dialect, added)
        });
        let text = machine.concat_all(built, [added, Val::string(end, span)].iter(), span);
        machine.set_member(receiver, &Val::string(BUILT, span), &text);
        return Some(receiver.clone());
    }
    if operation == TextOperation::Equals && args.entries.len() == 1 && is_plain {
        return Some(machine.combine(receiver, Operator::LooseEqual, &args.entries[0].val, span));
    }
    is_text(receiver)
        .then(|| perform(machine, operation, receiver, args))
        .flatten()
}

fn perform(
    machine: &mut Machine<'_>,
    operation: TextOperation,
    receiver: &Val,
    args: &Args,
) -> Option<Val> {
    use TextOperation as Op;
    let (span, first, second) = (&args.span, machine.arg(args, 0), machine.arg(args, 1));
    let word = |val: &Val| val.as_str().map(ToString::to_string);
    Some(match (operation, args.entries.len()) {
        (Op::Plain(intrinsic), count)
            if count < 2 || matches!(intrinsic, Intrinsic::ReplaceAll | Intrinsic::Substring) =>
        {
            intrinsics::call(machine, intrinsic, receiver, args)
        }
        (Op::Length, 0) => machine.field(receiver, "length"),
        (Op::IsEmpty, 0) => machine.truth(receiver).not().to_val(span),
        (Op::EqualsInAnyCase, 1) => Val::bool(
            word(receiver)?.to_lowercase() == word(&first)?.to_lowercase(),
            span,
        ),
        (Op::Stretch, 1) => intrinsics::call(machine, Intrinsic::Substring, receiver, args),
        (Op::Stretch, 2) => {
            let end = machine.combine(&first, Operator::Add, &second, span);
            intrinsics::call(
                machine,
                Intrinsic::Substring,
                receiver,
                &Args::of([first, end], span),
            )
        }
        (Op::ByPattern(intrinsic), 1 | 2) => {
            let pattern = word(&first).filter(|pattern| {
                !pattern.is_empty() && !pattern.contains(|c| r"\.[]{}()*+?^$|".contains(c))
            })?;
            // Empty parts at the end are dropped, and a replacement may name a group.
            if word(receiver)?.ends_with(&pattern) && intrinsic == Intrinsic::Split
                || (!second.is_nullish() && word(&second)?.contains(['$', '\\']))
            {
                return None;
            }
            intrinsics::call(machine, intrinsic, receiver, args)
        }
        (Op::Trim { start, end }, _) => {
            let set = args.vals().map(word).collect::<Option<String>>()?;
            let is_cut = |c: char| {
                if set.is_empty() {
                    c.is_whitespace()
                } else {
                    set.contains(c)
                }
            };
            let text = word(receiver)?;
            let text = if start {
                text.trim_start_matches(is_cut)
            } else {
                &text
            };
            Val::string(
                if end {
                    text.trim_end_matches(is_cut)
                } else {
                    text
                },
                span,
            )
        }
        (Op::Pad { start }, 1 | 2) => {
            let (text, filling) = (
                word(receiver)?,
                if second.is_nullish() {
                    " ".to_owned()
                } else {
                    word(&second)?
                },
            );
            let padding = text::padding(&text, first.as_number()?, &filling)?;
            Val::string(
                if start {
                    padding + &text
                } else {
                    text + &padding
                },
                span,
            )
        }
        (Op::Repeat, 1) => Val::string(
            text::repeated(machine, &word(receiver)?, first.as_number()?)?,
            span,
        ),
        _ => return None,
    })
}
