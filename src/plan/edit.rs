//! The locations at which two sets of inputs differ, as the engine would report them.

use super::earlier::Earlier;
use super::pairing::Pairing;
use crate::model::{Comparison, Kind, Reference, Value};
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
    /// The keys on the way to it in the new inputs, outermost first.
    pub keys: Vec<Span>,
    /// Further edits of the same input, which are reported as this one.
    pub others: Vec<Edit>,
}

/// Tells what the outputs of other resources stand for in each version.
pub struct References<'a> {
    pub old: &'a [Earlier<'a>],
    pub pairing: &'a Pairing,
}

impl References<'_> {
    fn compare(&self, old: &Value, new: &Reference) -> Comparison {
        let is_identifier = facts::is_identifier(&new.attribute);
        let target = self.pairing.old_of.get(new.resource).copied().flatten();
        let changed_if = |is_certain| {
            if is_certain {
                Comparison::Changed
            } else {
                Comparison::Maybe
            }
        };
        match (&old.kind, target.map(|target| &self.old[target])) {
            (Kind::Reference(old), _) if old.attribute != new.attribute => Comparison::Maybe,
            (Kind::Reference(old), _) if old.input != new.input => Comparison::Maybe,
            (Kind::Reference(old), _) if target == Some(old.resource) => Comparison::Same,
            // Two resources that exist side by side cannot share an identifier.
            (Kind::Reference(old), _) if old.target != new.target => changed_if(
                is_identifier
                    && (target.is_some() || self.pairing.old_of.contains(&Some(old.resource))),
            ),
            (Kind::Reference(_), _) => Comparison::Same,
            (
                _,
                Some(
                    target @ Earlier {
                        deployed: Some(deployed),
                        ..
                    },
                ),
            ) => {
                let stored = match &*new.attribute {
                    "id" => deployed
                        .id
                        .map(|id| Value::from_json(&id.into(), &old.span)),
                    attribute => target
                        .outputs(|key| attribute.split('.').next() == Some(key))
                        .map(|outputs| {
                            attribute
                                .split('.')
                                .fold(outputs, |value, key| value.field_or_absent(key))
                        }),
                };
                match stored.map_or(Comparison::Maybe, |stored| old.compare(&stored)) {
                    Comparison::Changed => changed_if(is_identifier && old.as_str().is_some()),
                    other => other,
                }
            }
            _ => old.compare(&Value {
                kind: Kind::Reference(new.clone()),
                span: old.span.clone(),
            }),
        }
    }
}

/// What a provider may have added to the old inputs. A key that only they have is no edit if it is one of these.
#[derive(Clone, Copy)]
pub enum Defaults {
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

pub struct Differ<'a> {
    pub references: &'a References<'a>,
    pub defaults: Defaults,
}

impl Differ<'_> {
    pub fn diff(&self, old: &Value, new: &Value) -> Vec<Edit> {
        let mut edits = Vec::new();
        self.descend(old, new, &mut Vec::new(), &mut Vec::new(), &mut edits);
        edits
    }

    fn descend(
        &self,
        old: &Value,
        new: &Value,
        steps: &mut Vec<Step>,
        keys: &mut Vec<Span>,
        edits: &mut Vec<Edit>,
    ) {
        let comparison = match (&old.kind, &new.kind) {
            (Kind::Object(old_object), Kind::Object(new_object)) => {
                let removed = old_object
                    .fields
                    .iter()
                    .filter(|(key, old)| {
                        !new_object.fields.contains_key(*key)
                            && !self.defaults.may_explain(key, &old.value)
                    })
                    .map(|(key, _)| key);
                for key in new_object.fields.keys().chain(removed) {
                    let depth = keys.len();
                    steps.push(Step::Key(key.to_string()));
                    keys.extend(
                        new_object
                            .fields
                            .get(key)
                            .map(|field| field.key_span.clone()),
                    );
                    match (old_object.fields.get(key), new_object.fields.get(key)) {
                        (Some(old), Some(new)) => {
                            self.descend(&old.value, &new.value, steps, keys, edits)
                        }
                        _ => self.descend(
                            &old.field_or_absent(key),
                            &new.field_or_absent(key),
                            steps,
                            keys,
                            edits,
                        ),
                    }
                    steps.pop();
                    keys.truncate(depth);
                }
                let [old_rest, new_rest] = [old_object, new_object]
                    .map(|object| object.rest.as_ref().map(|rest| rest.symbol));
                if old_rest == new_rest {
                    Comparison::Same
                } else {
                    Comparison::Maybe
                }
            }
            (Kind::List(old_list), Kind::List(new_list))
                if old_list.known_length().is_some() && new_list.known_length().is_some() =>
            {
                let absent = (
                    Value::absent(old.span.clone()),
                    Value::absent(new.span.clone()),
                );
                for index in 0..old_list.items.len().max(new_list.items.len()) {
                    steps.push(Step::Index(index as i64));
                    let old = old_list
                        .items
                        .get(index)
                        .map_or(&absent.0, |item| &item.value);
                    self.descend(
                        old,
                        new_list
                            .items
                            .get(index)
                            .map_or(&absent.1, |item| &item.value),
                        steps,
                        keys,
                        edits,
                    );
                    steps.pop();
                }
                Comparison::Same
            }
            (_, Kind::Reference(reference)) => self.references.compare(old, reference),
            _ => old.compare(new),
        };
        if comparison != Comparison::Same {
            let is_certain = comparison == Comparison::Changed;
            edits.push(Edit {
                path: PropertyPath(steps.clone()),
                old: old.clone(),
                new: new.clone(),
                is_certain,
                keys: keys.clone(),
                others: Vec::new(),
            });
        }
    }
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

    /// Whether the edit changes what `listed` names, which may lie above or below the edit.
    pub fn touches(&self, listed: &PropertyPath) -> Comparison {
        if !listed.overlaps(&self.path) {
            return Comparison::Same;
        }
        let Some(below) = listed
            .0
            .get(self.path.0.len()..)
            .filter(|below| !below.is_empty())
        else {
            return if self.is_certain {
                Comparison::Changed
            } else {
                Comparison::Maybe
            };
        };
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
