//! Whether two values are the same, differ, or cannot be told apart.

use self::Comparison::{Changed, Maybe, Same};
use super::{Answer, Kind, List, Object, Presence, Scalar, Source, Symbol, TextPart, Value};
use crate::schema::facts;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Comparison {
    Same,
    Maybe,
    Changed,
}

impl Value {
    /// Equal for values that are derived alike, whatever their place or the order of their keys.
    pub fn fingerprint(&self) -> Symbol {
        match &self.kind {
            Kind::Absent => Symbol::of("absent"),
            Kind::Scalar(scalar) => Symbol::of(("scalar", scalar.to_string())),
            Kind::Text(parts) => Symbol::strict(parts),
            Kind::List(list) => {
                let items: Vec<_> = list
                    .items
                    .iter()
                    .map(|item| (item.presence, item.condition, item.value.fingerprint()))
                    .collect();
                Symbol::of(items)
            }
            Kind::Object(object) => {
                let mut fields: Vec<_> = object
                    .fields
                    .iter()
                    .map(|(key, field)| (key, field.value.fingerprint()))
                    .collect();
                fields.sort();
                Symbol::of((fields, object.rest.as_ref().map(|rest| rest.symbol)))
            }
            Kind::Reference(reference) => reference.symbol(),
            Kind::OneOf(options, chooser) => Symbol::of((
                chooser,
                options.iter().map(Self::fingerprint).collect::<Vec<_>>(),
            )),
            Kind::Secret(symbol) => *symbol,
            Kind::Unknown(unknown) => unknown.symbol,
        }
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint()
    }

    pub fn compare(&self, new: &Self) -> Comparison {
        match (&self.kind, &new.kind) {
            (Kind::Scalar(old), Kind::Scalar(new)) => compare_scalars(old, new),
            (Kind::Object(old_object), Kind::Object(new_object)) => {
                compare_objects((self, old_object), (new, new_object))
            }
            (Kind::List(old), Kind::List(new))
                if old.known_length().is_some() && old.known_length() == new.known_length() =>
            {
                old.items
                    .iter()
                    .zip(&new.items)
                    .map(|(old, new)| old.value.compare(&new.value))
                    .max()
                    .unwrap_or(Same)
            }
            _ if self.is_same_as(new) => Same,
            _ if new.is_fresh() => Changed,
            (Kind::Secret(old), Kind::Secret(new)) => {
                Comparison::changed_if(old.is_of_known() && new.is_of_known())
            }
            (Kind::OneOf(..), _) | (_, Kind::OneOf(..)) => {
                let differs = |old: &Self| {
                    new.alternatives()
                        .iter()
                        .all(|new| old.compare(new) == Changed)
                };
                Comparison::changed_if(self.alternatives().iter().all(differs))
            }
            (Kind::List(old), Kind::List(new)) => {
                Comparison::changed_if(is_always_longer(old, new) || is_always_longer(new, old))
            }
            (Kind::Absent, _) => Comparison::changed_if(new.has_content()),
            (_, Kind::Absent) => Comparison::changed_if(self.has_content()),
            _ => match (text_parts(self), text_parts(new)) {
                (Some(old), Some(new)) => Comparison::changed_if(texts_differ(&old, &new)),
                _ => Maybe,
            },
        }
    }

    /// Whether a plan has put it, or a part of its text, in place of a value that nothing has had before.
    pub fn is_fresh(&self) -> bool {
        let is_fresh = |symbol: &Symbol| symbol.follows(&Source::Fresh);
        match &self.kind {
            Kind::Unknown(unknown) => is_fresh(&unknown.symbol),
            Kind::Secret(symbol) => is_fresh(symbol),
            Kind::Reference(reference) => is_fresh(&reference.target),
            Kind::Text(parts) => parts
                .iter()
                .any(|part| matches!(part, TextPart::Hole(hole) if is_fresh(hole))),
            _ => false,
        }
    }

    /// Providers treat an empty collection and a missing one alike, and another resource's output may be empty.
    fn has_content(&self) -> bool {
        match &self.kind {
            Kind::Scalar(_) | Kind::Text(_) => true,
            Kind::List(list) => list
                .items
                .iter()
                .any(|item| item.presence == Presence::Always),
            Kind::Object(object) => object
                .fields
                .values()
                .any(|field| field.value.is_set() == Answer::Yes),
            Kind::Reference(reference) => facts::is_identifier(&reference.attribute),
            Kind::Secret(symbol) => symbol.is_of_known() && *symbol != Symbol::of_known(""),
            _ => false,
        }
    }
}

impl Comparison {
    /// For values that are not known to be the same.
    pub fn changed_if(is_certain: bool) -> Self {
        if is_certain { Changed } else { Maybe }
    }
}

impl Object {
    /// Compares the keys that two objects may hold besides their fields.
    pub fn compare_rest(&self, new: &Self) -> Comparison {
        let rest = |object: &Self| object.rest.as_ref().map(|rest| rest.symbol);
        if rest(self) == rest(new) { Same } else { Maybe }
    }
}

/// Hosts and providers convert between `5` and `"5"`.
fn compare_scalars(old: &Scalar, new: &Scalar) -> Comparison {
    if old == new || old.to_string() == new.to_string() {
        Same
    } else {
        Changed
    }
}

fn compare_objects(
    (old, old_object): (&Value, &Object),
    (new, new_object): (&Value, &Object),
) -> Comparison {
    let mut comparison = old_object.compare_rest(new_object);
    for (key, field) in &old_object.fields {
        let of_field = match new_object.fields.get(key) {
            Some(new_field) => field.value.compare(&new_field.value),
            None => field.value.compare(&new.field_or_absent(key)),
        };
        comparison = comparison.max(of_field);
    }
    for (key, field) in &new_object.fields {
        if !old_object.fields.contains_key(key) {
            comparison = comparison.max(old.field_or_absent(key).compare(&field.value));
        }
    }
    comparison
}

fn is_always_longer(list: &List, other: &List) -> bool {
    let least = list
        .items
        .iter()
        .filter(|item| item.presence == Presence::Always)
        .count();
    let is_bounded = other
        .items
        .iter()
        .all(|item| item.presence != Presence::Repeated);
    is_bounded && least > other.items.len()
}

#[derive(PartialEq)]
enum Atom {
    Character(char),
    Hole(Symbol),
}

fn text_parts(value: &Value) -> Option<Vec<Atom>> {
    let atoms = |part: &TextPart| match part {
        TextPart::Literal(text) => text.chars().map(Atom::Character).collect(),
        TextPart::Hole(symbol) => vec![Atom::Hole(*symbol)],
    };
    match &value.kind {
        Kind::Scalar(scalar) => Some(scalar.to_string().chars().map(Atom::Character).collect()),
        Kind::Text(parts) => Some(parts.iter().flat_map(atoms).collect()),
        Kind::Unknown(_) | Kind::Reference(_) => Some(vec![Atom::Hole(value.fingerprint())]),
        _ => None,
    }
}

/// With the shared start and end removed, no filling of the holes can make the two equal.
fn texts_differ(old: &[Atom], new: &[Atom]) -> bool {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old
        .iter()
        .rev()
        .zip(new.iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);
    let is_character = |atom: &Atom| matches!(atom, Atom::Character(_));
    let clash = |a: Option<&Atom>, b: Option<&Atom>| {
        a.is_some_and(is_character) && b.is_some_and(is_character)
    };
    if old.is_empty() || new.is_empty() {
        return old.iter().chain(new).any(is_character);
    }
    clash(old.first(), new.first()) || clash(old.last(), new.last())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::source::SourceFile;

    fn value(json: serde_json::Value) -> Value {
        Value::from_json(&json, &SourceFile::new("a", "").start())
    }

    /// `$x` is a hole named x.
    fn text(parts: &[&str]) -> Value {
        let part = |part: &&str| match part.strip_prefix('$') {
            Some(name) => TextPart::Hole(Symbol::of(name)),
            None => TextPart::Literal((*part).into()),
        };
        Value {
            kind: Kind::Text(parts.iter().map(part).collect()),
            ..value(json!(null))
        }
    }

    #[test]
    fn key_order_is_no_change() {
        assert_eq!(
            value(json!({"a": 1, "b": [2]})).compare(&value(json!({"b": [2], "a": 1}))),
            Same
        );
        assert_eq!(
            value(json!({"a": [1, 2]})).compare(&value(json!({"a": [2, 1]}))),
            Changed
        );
    }

    #[test]
    fn an_empty_collection_may_equal_a_missing_one() {
        assert_eq!(value(json!({})).compare(&value(json!({"a": []}))), Maybe);
        assert_eq!(value(json!({})).compare(&value(json!({"a": [1]}))), Changed);
    }

    #[test]
    fn partly_known_strings_differ_only_when_no_filling_makes_them_equal() {
        assert_eq!(
            text(&["$env", "-a"]).compare(&text(&["$env", "-b"])),
            Changed
        );
        assert_eq!(
            text(&["$env", "-a"]).compare(&text(&["$env", "-a2"])),
            Changed
        );
        assert_eq!(
            text(&["$env", "-a"]).compare(&text(&["$region", "-a"])),
            Maybe
        );
        assert_eq!(
            text(&["$env", "-a"]).compare(&value(json!("prod-a"))),
            Maybe
        );
        assert_eq!(text(&["x-", "$env"]).compare(&text(&["$env", "-x"])), Maybe);
    }
}
