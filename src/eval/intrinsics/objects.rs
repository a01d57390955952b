//! Making objects and taking them apart.

use crate::eval::{Entry, Machine, V, Val};

use crate::source::Span;

/// Writes the fields of each source over those of `target`.
pub fn assign(machine: &mut Machine<'_>, target: &Val, sources: &[Entry]) {
    for source in sources {
        machine.with_entry(source, |machine, source| {
            machine.visit_alternatives(target, &mut |machine, target| match target.kind {
                V::Object(id) => machine.spread(id, &source),
                _ => {
                    machine.note_escape(&source);
                    machine.note_write(target, &source, &source);
                }
            });
        });
    }
}

pub fn from_pairs(machine: &mut Machine<'_>, pairs: &Val, span: &Span) -> Val {
    let object = machine.new_object([], span);
    for pair in machine.entries(pairs) {
        machine.with_entry(&pair, |machine, pair| {
            let (key, val) = (machine.field(&pair, "0"), machine.field(&pair, "1"));
            machine.set_member(&object, &key, &val);
        });
    }
    object
}

pub fn to_pairs(machine: &mut Machine<'_>, object: &Val, span: &Span) -> Val {
    let pairs = machine.pairs(object, span);
    machine.new_list(pairs, true, span)
}

pub fn parse_json(machine: &mut Machine<'_>, text: &Val) -> Option<Val> {
    super::json::parse(machine, text)
}
