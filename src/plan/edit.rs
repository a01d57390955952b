//! The locations at which two sets of inputs differ, as the engine would report them.

use super::Through;
use super::earlier::Earlier;
use super::outputs::is_named;
use super::pairing::Pairing;
use crate::model::{Comparison, Kind, List, Object, Reference, Resource, Scalar, Value};
use crate::path::{PropertyPath, Step};
use crate::schema::facts;
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Edit {
    pub path: PropertyPath,
    pub old: Value,
    pub new: Value,
    /// False when the values may be the same after all.
    pub is_certain: bool,
    /// It comes or goes, and is known not to be the value that stands in for it.
    pub differs_from_default: bool,
    /// The keys on the way to it in the new inputs, outermost first.
    pub keys: Vec<Span>,
    /// Further edits of the same input, which are reported as this one.
    pub others: Vec<Edit>,
    /// Set if the program does not itself edit the value.
    pub through: Option<Through>,
}

/// Tells what the outputs of other resources stand for in each version.
pub(super) struct References<'a, 'p> {
    pub old: &'a [Earlier<'a>],
    pub pairing: &'p Pairing,
}

impl References<'_, '_> {
    pub fn compare(&self, old: &Value, new: &Value) -> Comparison {
        match &new.kind {
            Kind::Reference(reference) if !new.is_fresh() => {
                self.compare_with_output(old, reference)
            }
            _ => old.compare(new),
        }
    }

    fn compare_with_output(&self, old: &Value, new: &Reference) -> Comparison {
        let target = self.pairing.old_of(new.resource);
        if let Kind::Reference(old) = &old.kind {
            return self.compare_references(old, new, target);
        }
        let Some(target) = target
            .map(|index| &self.old[index])
            .filter(|target| target.deployed.is_some())
        else {
            return old.compare(&Value {
                kind: Kind::Reference(new.clone()),
                span: old.span.clone(),
            });
        };
        let Some(stored) = target.output(&new.attribute) else {
            return Comparison::Maybe;
        };
        match old.compare(&stored) {
            Comparison::Changed => Comparison::changed_if(
                facts::is_identifier(&new.attribute) && old.as_str().is_some(),
            ),
            other => other,
        }
    }

    /// `target` is the earlier resource that the new reference names.
    fn compare_references(
        &self,
        old: &Reference,
        new: &Reference,
        target: Option<usize>,
    ) -> Comparison {
        if old.attribute != new.attribute || old.input != new.input {
            return Comparison::Maybe;
        }
        if target == Some(old.resource) || old.target == new.target {
            return Comparison::Same;
        }
        // Two resources that exist side by side cannot share an identifier.
        // A new one may be given the very name that the other has.
        let earlier = self
            .old
            .get(old.resource)
            .and_then(|earlier| earlier.resource);
        let has_fixed_name = earlier.is_some_and(|earlier| is_named(earlier, &old.attribute));
        let are_side_by_side =
            target.is_some() || (self.pairing.is_paired(old.resource) && !has_fixed_name);
        let other = target.and_then(|index| self.old[index].resource);
        let may_share = earlier
            .zip(other)
            .is_some_and(|(one, other)| may_share_id(one, other));
        let is_told_apart =
            facts::is_identifier(&new.attribute) && !(may_share && &*new.attribute == "id");
        Comparison::changed_if(are_side_by_side && is_told_apart)
    }
}

/// A name is unique only in its own cluster or account, and a bucket's settings have the bucket's ID.
fn may_share_id(one: &Resource, other: &Resource) -> bool {
    let are_apart = one.token() != other.token() || one.options.provider != other.options.provider;
    let is_generated = |resource: &Resource| facts::is_generated_output(resource.token(), "id");
    are_apart && !(is_generated(one) && is_generated(other))
}

/// What a provider may have added to the old inputs. A key that only they have is no edit if it is one of these.
#[derive(Clone, Copy)]
pub(super) enum Defaults {
    None,
    /// A generated name may be any scalar, but the only collection is the one under this key.
    ScalarsAnd(&'static str),
    Any,
}

impl Defaults {
    fn may_explain(self, key: &str, value: &Value) -> bool {
        match self {
            Self::None => false,
            Self::ScalarsAnd(collection) => {
                key == collection
                    || key.starts_with("__")
                    || !matches!(value.kind, Kind::List(_) | Kind::Object(_))
            }
            Self::Any => true,
        }
    }
}

pub(super) struct Differ<'a> {
    pub references: References<'a, 'a>,
    pub defaults: Defaults,
}

#[derive(Default)]
pub(super) struct Differences {
    pub edits: Vec<Edit>,
    /// A key that only the old inputs have was taken for a default, though they do not say that it is one.
    pub has_leftovers: bool,
}

impl Differ<'_> {
    pub fn diff(&self, old: &Value, new: &Value) -> Differences {
        let mut walk = Walk {
            differ: self,
            steps: Vec::new(),
            keys: Vec::new(),
            found: Differences::default(),
        };
        walk.descend(old, new);
        walk.found
    }
}

/// Goes down two values side by side.
struct Walk<'a> {
    differ: &'a Differ<'a>,
    steps: Vec<Step>,
    keys: Vec<Span>,
    found: Differences,
}

impl Walk<'_> {
    fn descend(&mut self, old: &Value, new: &Value) {
        let comparison = match (&old.kind, &new.kind) {
            (Kind::Object(old_object), Kind::Object(new_object)) => {
                self.fields((old, old_object), (new, new_object));
                old_object.compare_rest(new_object)
            }
            (Kind::List(old_list), Kind::List(new_list))
                if old_list.known_length().is_some() && new_list.known_length().is_some() =>
            {
                self.entries((old, old_list), (new, new_list));
                Comparison::Same
            }
            _ => self.differ.references.compare(old, new),
        };
        if comparison != Comparison::Same {
            self.found.edits.push(Edit {
                path: PropertyPath(self.steps.clone()),
                old: old.clone(),
                new: new.clone(),
                is_certain: comparison == Comparison::Changed,
                differs_from_default: false,
                keys: self.keys.clone(),
                others: Vec::new(),
                through: None,
            });
        }
    }

    fn fields(
        &mut self,
        (old, old_object): (&Value, &Object),
        (new, new_object): (&Value, &Object),
    ) {
        for (key, field) in &new_object.fields {
            self.keys.push(field.key_span.clone());
            match old_object.fields.get(key) {
                Some(earlier) => self.below(Step::key(key), &earlier.value, &field.value),
                None => self.below(Step::key(key), &old.field_or_absent(key), &field.value),
            }
            self.keys.pop();
        }
        for (key, field) in &old_object.fields {
            if new_object.fields.contains_key(key) {
                continue;
            }
            if !self.differ.defaults.may_explain(key, &field.value) {
                self.below(Step::key(key), &field.value, &new.field_or_absent(key));
            } else if !self.found.has_leftovers {
                self.found.has_leftovers = !is_marked_as_default(old, key);
            }
        }
    }

    fn entries(&mut self, (old, old_list): (&Value, &List), (new, new_list): (&Value, &List)) {
        let old_absent = Value::absent(old.span.clone());
        let new_absent = Value::absent(new.span.clone());
        for index in 0..old_list.items.len().max(new_list.items.len()) {
            let old = old_list
                .items
                .get(index)
                .map_or(&old_absent, |item| &item.value);
            let new = new_list
                .items
                .get(index)
                .map_or(&new_absent, |item| &item.value);
            self.below(Step::Index(index as i64), old, new);
        }
    }

    fn below(&mut self, step: Step, old: &Value, new: &Value) {
        self.steps.push(step);
        self.descend(old, new);
        self.steps.pop();
    }
}

/// Keys that start with `__` are the provider's own, and `__defaults` lists the inputs that it filled in.
fn is_marked_as_default(stored: &Value, key: &str) -> bool {
    if key.starts_with("__") {
        return true;
    }
    match stored.field("__defaults").map(|field| &field.value.kind) {
        Some(Kind::List(list)) => list
            .items
            .iter()
            .any(|item| item.value.as_str() == Some(key)),
        _ => false,
    }
}

/// A provider takes false, zero and the empty string for unset values.
pub(super) fn is_zero(value: &Value) -> bool {
    matches!(
        &value.kind,
        Kind::Scalar(Scalar::Bool(false) | Scalar::Number(0.0))
    ) || value.as_str() == Some("")
}

impl Edit {
    /// As opposed to an entry of a list.
    pub fn is_of_property(&self) -> bool {
        !matches!(self.path.0.last(), Some(Step::Index(_)))
    }

    /// An empty list or object comes or goes, which a provider may or may not count as a change.
    pub fn is_about_emptiness(&self) -> bool {
        [&self.old, &self.new]
            .iter()
            .all(|value| match &value.kind {
                Kind::List(list) => list.items.is_empty(),
                Kind::Object(object) => object.fields.is_empty() && object.rest.is_none(),
                other => matches!(other, Kind::Absent),
            })
    }

    /// False, zero or an empty string comes or goes, which a provider may not count as a change.
    pub(super) fn is_about_zero(&self) -> bool {
        !self.differs_from_default
            && [&self.old, &self.new]
                .iter()
                .all(|value| matches!(value.kind, Kind::Absent) || is_zero(value))
    }

    /// Whether the edit changes what `listed` names, which may lie above or below the edit.
    pub fn touches(&self, listed: &PropertyPath) -> Comparison {
        if !listed.overlaps(&self.path) {
            return Comparison::Same;
        }
        let below = listed.0.get(self.path.0.len()..).unwrap_or_default();
        if below.is_empty() {
            return Comparison::changed_if(self.is_certain);
        }
        let (old, new) = (self.old.reach(below), self.new.reach(below));
        let pairs = || {
            old.iter()
                .flat_map(|old| new.iter().map(move |new| old.compare(new)))
        };
        let is_added_or_removed =
            matches!(self.old.kind, Kind::Absent) || matches!(self.new.kind, Kind::Absent);
        if old.len() == new.len() && old.iter().zip(&new).all(|(old, new)| old.is_same_as(new)) {
            Comparison::Same
        } else if self.is_certain
            && is_added_or_removed
            && pairs().any(|comparison| comparison == Comparison::Changed)
        {
            Comparison::Changed
        } else {
            Comparison::Maybe
        }
    }
}
