//! Tells two values apart by what the cloud or Pulumi made up for one of them, such as an ID or a name's suffix.

use super::Edit;
use super::names::{generates_name, name_input};
use super::outputs::path_of;
use super::progress::Progress;
use crate::model::{Answer, Bond, Kind, Resource, Source, Symbol, Target, TextPart, Value};
use crate::schema::facts::{self, IdKind};

/// Pulumi ends a name with this many, and IDs have more.
const HEXADECIMAL_DIGITS: usize = 7;

/// What a text is made of.
#[derive(Default)]
struct Makeup {
    /// The earlier resources whose generated outputs it surely holds.
    origins: Vec<usize>,
    /// One of those has a run of hexadecimal digits.
    is_hexadecimal: bool,
    /// Its written parts may hold a copy of a generated value.
    may_be_pasted: bool,
    /// A part may be anything.
    is_open: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Generated {
    No,
    Hexadecimal,
    Otherwise,
}

pub(super) fn may_be_pasted(text: &str) -> bool {
    let mut runs = text.split(|character: char| !character.is_ascii_hexdigit());
    runs.any(|run| run.len() >= HEXADECIMAL_DIGITS)
}

impl Makeup {
    fn has_more_than(&self, other: &Self) -> bool {
        self.origins
            .iter()
            .any(|origin| !other.origins.contains(origin))
    }

    /// Whether it holds something that the other cannot.
    fn excludes(&self, other: &Self) -> bool {
        let cannot_be_written =
            self.is_hexadecimal && other.origins.is_empty() && !other.may_be_pasted;
        self.has_more_than(other)
            && !other.is_open
            && (cannot_be_written || other.has_more_than(self))
    }
}

impl Progress<'_, '_> {
    /// Makes certain the edits whose two values cannot be one.
    pub(super) fn tell_apart(&self, edits: &mut [Edit]) {
        for edit in edits.iter_mut().filter(|edit| !edit.is_certain) {
            edit.is_certain = self.surely_differ(&edit.old, &edit.new);
        }
    }

    pub(super) fn surely_differ(&self, old: &Value, new: &Value) -> bool {
        let is_absent = |value: &Value| matches!(value.kind, Kind::Absent);
        let (before, after) = (self.makeup(old), self.makeup(new));
        if is_absent(old) || is_absent(new) {
            return !before.origins.is_empty() || !after.origins.is_empty();
        }
        before.excludes(&after) || after.excludes(&before)
    }

    pub(super) fn holds_generated_part(&self, value: &Value) -> bool {
        !self.makeup(value).origins.is_empty()
    }

    fn makeup(&self, value: &Value) -> Makeup {
        let mut makeup = Makeup::default();
        match &value.kind {
            Kind::Absent => {}
            Kind::Scalar(scalar) => makeup.may_be_pasted = may_be_pasted(&scalar.to_string()),
            Kind::Text(parts) => {
                for part in parts.iter() {
                    match part {
                        TextPart::Literal(text) => makeup.may_be_pasted |= may_be_pasted(text),
                        TextPart::Hole(hole) => self.add_hole(*hole, &mut makeup),
                    }
                }
            }
            Kind::Reference(_) | Kind::Unknown(_) => {
                self.add_hole(value.fingerprint(), &mut makeup)
            }
            _ => makeup.is_open = true,
        }
        makeup
    }

    fn add_hole(&self, hole: Symbol, makeup: &mut Makeup) {
        // What is computed from an output may have any other part too.
        makeup.is_open |= hole.bond() != Bond::Itself;
        if hole.bond() == Bond::Loose {
            return;
        }
        for source in hole.sources().iter() {
            let Source::Output(target, attribute) = source else {
                makeup.is_open = true;
                continue;
            };
            let found = self.only_earlier(*target).and_then(|index| {
                Some((
                    index,
                    self.generated(self.before.resources.get(index)?.resource?, attribute),
                ))
            });
            match found {
                Some((index, how)) if how != Generated::No => {
                    makeup.origins.push(index);
                    makeup.is_hexadecimal |=
                        how == Generated::Hexadecimal && hole.bond() == Bond::Itself;
                }
                _ => makeup.is_open = true,
            }
        }
    }

    /// A source may name a resource as either version does.
    fn only_earlier(&self, target: Target) -> Option<usize> {
        let mut all: Vec<Option<usize>> = self.old_with(target).iter().copied().map(Some).collect();
        all.extend(
            self.new_with(target)
                .iter()
                .map(|index| self.pairing.old_of(*index)),
        );
        all.dedup();
        match all[..] {
            [only] => only,
            _ => None,
        }
    }

    fn generated(&self, resource: &Resource, attribute: &str) -> Generated {
        let (token, path) = (resource.token(), path_of(resource, attribute));
        if resource.inputs.has(&path.0) != Answer::No || resource.options.imports != Answer::No {
            return Generated::No;
        }
        let is_name = name_input(token) == Some(path);
        let follows_name = facts::is_naming_output(token, attribute);
        let id = facts::naming(token).map(|naming| naming.id);
        let has_generated_name = generates_name(resource) && self.names_at_random();
        if has_generated_name && (is_name || (follows_name && id == Some(IdKind::Name))) {
            // Other providers have their own alphabets.
            return if facts::regenerates_name(token) {
                Generated::Hexadecimal
            } else {
                Generated::Otherwise
            };
        }
        let is_input = resource.found().is_none_or(|found| {
            found
                .schema
                .walk(&found.schema.inputs, &path_of(resource, attribute))
                .is_ok()
        });
        let is_hexadecimal = facts::is_hexadecimal_output(token, attribute);
        let is_generated = !is_input
            && (facts::is_generated_output(token, attribute)
                || (follows_name && id == Some(IdKind::Generated)));
        match (is_generated, is_hexadecimal) {
            (true, true) => Generated::Hexadecimal,
            // A revision's number is generated, and may equal another's.
            (true, false) if facts::is_identifier(attribute) => Generated::Otherwise,
            _ => Generated::No,
        }
    }
}
