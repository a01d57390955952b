//! Tells two values apart by what the cloud or Pulumi made up for one of them, such as an ID or a name's suffix.

use super::Edit;
use super::names::{generates_name, name_input};
use super::outputs::{is_generated, path_of};
use super::progress::Progress;
use crate::model::{
    Answer, Bond, Comparison, Kind, Resource, Source, Symbol, Target, TextPart, Value,
};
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
    /// It ends in a generated run of hexadecimal digits, or in written text that is no such run.
    ends_in_hexadecimal: Option<bool>,
    /// A part may be anything.
    is_open: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Generated {
    No,
    /// Its end is a generated name, whose own end is hexadecimal.
    EndsInName,
    Hexadecimal,
    Otherwise,
}

pub(super) fn may_be_pasted(text: &str) -> bool {
    let mut runs = text.split(|character: char| !character.is_ascii_hexdigit());
    runs.any(|run| run.len() >= HEXADECIMAL_DIGITS)
}

impl Makeup {
    fn add_text(&mut self, text: &str) {
        self.may_be_pasted |= may_be_pasted(text);
        let mut end = text.chars().rev().take(HEXADECIMAL_DIGITS);
        self.ends_in_hexadecimal = end
            .any(|character| !character.is_ascii_hexdigit())
            .then_some(false);
    }
    fn has_more_than(&self, other: &Self) -> bool {
        self.origins
            .iter()
            .any(|origin| !other.origins.contains(origin))
    }

    /// Whether it holds something that the other cannot.
    fn excludes(&self, other: &Self) -> bool {
        let cannot_be_written =
            self.is_hexadecimal && other.origins.is_empty() && !other.may_be_pasted;
        let ends_otherwise =
            self.ends_in_hexadecimal == Some(true) && other.ends_in_hexadecimal == Some(false);
        ends_otherwise
            || (self.has_more_than(other)
                && !other.is_open
                && (cannot_be_written || other.has_more_than(self)))
    }
}

impl Progress<'_, '_> {
    /// Makes certain the edits whose two values cannot be one, and takes out those that only follow an alias.
    pub(super) fn tell_apart(&self, edits: &mut Vec<Edit>) {
        edits.retain(|edit| edit.is_certain || !self.is_same_but_for_move(&edit.old, &edit.new));
        for edit in edits.iter_mut().filter(|edit| !edit.is_certain) {
            edit.is_certain = self.surely_differ(&edit.old, &edit.new);
        }
    }

    /// A symbol names a resource by its type and name, which an alias lets change. One that comes from an output
    /// that changes has been put aside by now.
    fn is_same_but_for_move(&self, old: &Value, new: &Value) -> bool {
        let is_same = |old: Symbol, new: Symbol| {
            old == new
                || (old.is_derived_like(new)
                    && self
                        .only_owner(old)
                        .is_some_and(|owner| self.only_owner(new) == Some(owner)))
        };
        match (&old.kind, &new.kind) {
            (Kind::Text(old), Kind::Text(new)) => {
                old.len() == new.len()
                    && old.iter().zip(new.iter()).all(|parts| match parts {
                        (TextPart::Hole(old), TextPart::Hole(new)) => is_same(*old, *new),
                        (old, new) => old == new,
                    })
            }
            (Kind::Unknown(_), Kind::Unknown(_)) | (Kind::Secret(_), Kind::Secret(_)) => {
                is_same(old.fingerprint(), new.fingerprint())
            }
            _ => false,
        }
    }

    /// The one earlier resource whose outputs are all that a symbol comes from.
    fn only_owner(&self, symbol: Symbol) -> Option<usize> {
        let mut owner = None;
        for source in symbol.sources().iter() {
            let Source::Output(target, _) = source else {
                return None;
            };
            let own = self.only_earlier(*target)?;
            if *owner.get_or_insert(own) != own {
                return None;
            }
        }
        owner
    }

    /// `Same` stands for no opinion.
    pub(super) fn changed_if_apart(&self, old: &Value, new: &Value) -> Comparison {
        if self.surely_differ(old, new) {
            Comparison::Changed
        } else {
            Comparison::Same
        }
    }

    pub(super) fn surely_differ(&self, old: &Value, new: &Value) -> bool {
        let is_absent = |value: &Value| matches!(value.kind, Kind::Absent);
        if is_absent(old) || is_absent(new) {
            return self.holds_generated_part(old) || self.holds_generated_part(new);
        }
        let (before, after) = (self.makeup(old), self.makeup(new));
        before.excludes(&after) || after.excludes(&before)
    }

    pub(super) fn holds_generated_part(&self, value: &Value) -> bool {
        match value.as_object() {
            Some(object) => object
                .fields
                .values()
                .any(|field| self.holds_generated_part(&field.value)),
            None => !self.makeup(value).origins.is_empty(),
        }
    }

    fn makeup(&self, value: &Value) -> Makeup {
        let mut makeup = Makeup::default();
        match &value.kind {
            Kind::Absent => {}
            Kind::Scalar(scalar) => makeup.add_text(&scalar.to_string()),
            Kind::Text(parts) => {
                for part in parts.iter() {
                    match part {
                        TextPart::Literal(text) => makeup.add_text(text),
                        TextPart::Hole(hole) => self.add_hole(*hole, &mut makeup),
                    }
                }
            }
            Kind::Secret(symbol) if symbol.has_sources() => self.add_hole(*symbol, &mut makeup),
            Kind::Reference(_) | Kind::Unknown(_) => {
                self.add_hole(value.fingerprint(), &mut makeup)
            }
            _ => makeup.is_open = true,
        }
        makeup
    }

    fn add_hole(&self, hole: Symbol, makeup: &mut Makeup) {
        makeup.ends_in_hexadecimal = None;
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
                    if hole.bond() == Bond::Itself {
                        makeup.is_hexadecimal |= how != Generated::Otherwise;
                        makeup.ends_in_hexadecimal = (how == Generated::EndsInName).then_some(true);
                    }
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
            return match facts::regenerates_name(token) && facts::naming(token).is_some() {
                true if is_name || facts::is_identifier(attribute) => Generated::EndsInName,
                true => Generated::Hexadecimal,
                false => Generated::Otherwise,
            };
        }
        let is_generated =
            is_generated(resource, attribute) || (follows_name && id == Some(IdKind::Generated));
        match (is_generated, facts::is_hexadecimal_output(token, attribute)) {
            (true, true) => Generated::Hexadecimal,
            // A revision's number is generated, and may equal another's.
            (true, false) if facts::is_identifier(attribute) => Generated::Otherwise,
            _ => Generated::No,
        }
    }
}
