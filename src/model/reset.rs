//! What `ignoreChanges` does to new inputs: copies the old value over each ignored location.

use super::{Answer, Kind, List, Object, Origin, Value};
use crate::path::{PropertyPath, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Applied,
    /// It turns on a value that is not known. The ignored location is unknown afterwards.
    Unknown,
    /// The engine reports that it cannot ignore the path. What was copied until then stays.
    Failed,
}

/// `pairs_by_position` is the behaviour from CLI 3.194.0: lists of unequal length still share their first entries.
pub fn reset(
    path: &PropertyPath,
    old: &Value,
    new: &mut Value,
    pairs_by_position: bool,
) -> Outcome {
    Reset { pairs_by_position }.apply(&path.0, old, new)
}

struct Reset {
    pairs_by_position: bool,
}

fn applied_if(condition: bool) -> Outcome {
    if condition {
        Outcome::Applied
    } else {
        Outcome::Failed
    }
}

fn as_list(value: &Value) -> Option<&List> {
    match &value.kind {
        Kind::List(list) => Some(list),
        _ => None,
    }
}

/// Whether the value's own kind and, for a list, its length are known.
fn is_settled(value: &Value) -> bool {
    match &value.kind {
        Kind::Absent | Kind::Scalar(_) | Kind::Text(_) | Kind::Object(_) => true,
        Kind::List(list) => list.known_length().is_some(),
        _ => false,
    }
}

impl Reset {
    fn apply(&self, steps: &[Step], old: &Value, new: &mut Value) -> Outcome {
        let Some((step, rest)) = steps.split_first() else {
            return Outcome::Failed;
        };
        if !is_settled(old) || !is_settled(new) {
            if !old.is_same_as(new) {
                *new = Value::unknown(Origin::Ignored, new.span.clone());
            }
            return Outcome::Unknown;
        }
        match step {
            Step::Index(index) => self.index(*index, rest, old, new),
            Step::Key(key) => self.key(key, rest, old, new),
            Step::Wildcard => match (&old.kind, &mut new.kind) {
                (Kind::List(old), Kind::List(new)) => self.each_entry(rest, old, new),
                (Kind::Object(old), Kind::Object(new)) => self.each_field(rest, old, new),
                (_, new) => {
                    applied_if(rest.is_empty() && matches!(new, Kind::List(_) | Kind::Object(_)))
                }
            },
        }
    }

    fn copy_or_descend(&self, rest: &[Step], old: &Value, new: &mut Value) -> Outcome {
        if rest.is_empty() {
            *new = old.clone();
            return Outcome::Applied;
        }
        self.apply(rest, old, new)
    }

    fn index(&self, index: i64, rest: &[Step], old: &Value, new: &mut Value) -> Outcome {
        let Ok(index) = usize::try_from(index) else {
            return Outcome::Failed;
        };
        match (as_list(old), &mut new.kind) {
            (Some(old), Kind::List(new)) => {
                match (old.items.get(index), new.items.get_mut(index)) {
                    (Some(old), Some(new)) => {
                        self.copy_or_descend(rest, &old.value, &mut new.value)
                    }
                    (None, None) => applied_if(rest.is_empty()),
                    _ => Outcome::Failed,
                }
            }
            (old, new) => applied_if(old.is_none() && !matches!(new, Kind::List(_))),
        }
    }

    fn key(&self, key: &str, rest: &[Step], old: &Value, new: &mut Value) -> Outcome {
        let old_child = old.field_or_absent(key);
        let old_is_object = matches!(old.kind, Kind::Object(_));
        let mut new_child = new.field_or_absent(key);
        let Kind::Object(object) = &mut new.kind else {
            if !rest.is_empty() {
                return applied_if(!old_is_object);
            }
            return match old_child.is_set() {
                Answer::Yes => Outcome::Failed,
                Answer::No => Outcome::Applied,
                Answer::Maybe => Outcome::Unknown,
            };
        };
        if rest.is_empty() {
            object.set(key, old_child);
            return Outcome::Applied;
        }
        if !old_is_object {
            return Outcome::Failed;
        }
        match (old_child.is_set(), new_child.is_set()) {
            (Answer::Yes, Answer::No) => Outcome::Failed,
            (Answer::No, Answer::No) => Outcome::Applied,
            (_, Answer::No) => Outcome::Unknown,
            _ => {
                let outcome = self.apply(rest, &old_child, &mut new_child);
                object.set(key, new_child);
                outcome
            }
        }
    }

    fn each_entry(&self, rest: &[Step], old: &List, new: &mut List) -> Outcome {
        let mut outcome = applied_if(old.items.len() == new.items.len());
        if outcome == Outcome::Failed && !self.pairs_by_position {
            return outcome;
        }
        for (old, new) in old.items.iter().zip(&mut new.items) {
            match self.copy_or_descend(rest, &old.value, &mut new.value) {
                Outcome::Failed => return Outcome::Failed,
                other => outcome = outcome.max(other),
            }
        }
        outcome
    }

    fn each_field(&self, rest: &[Step], old: &Object, new: &mut Object) -> Outcome {
        if rest.is_empty() {
            *new = old.clone();
            return Outcome::Applied;
        }
        let mut outcome = if old.rest.is_some() {
            Outcome::Unknown
        } else {
            Outcome::Applied
        };
        let missing = if new.rest.is_some() {
            Outcome::Unknown
        } else {
            Outcome::Failed
        };
        for (key, old) in &old.fields {
            let result = match new.fields.get_mut(key) {
                Some(new) => self.apply(rest, &old.value, &mut new.value),
                None => missing,
            };
            if result == Outcome::Failed {
                return result;
            }
            outcome = outcome.max(result);
        }
        outcome
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value as Json, json};

    use super::*;
    use crate::source::SourceFile;

    fn path(text: &str) -> PropertyPath {
        PropertyPath::parse(text).unwrap()
    }

    fn value(json: &Json) -> Value {
        Value::from_json(json, &SourceFile::new("test", "").start())
    }

    #[track_caller]
    fn assert_reset(
        text: &str,
        [old, new, result]: [Json; 3],
        pairs_by_position: bool,
        outcome: Outcome,
    ) {
        let mut new = value(&new);
        assert_eq!(
            reset(&path(text), &value(&old), &mut new, pairs_by_position),
            outcome
        );
        assert!(new.is_same_as(&value(&result)), "{new:?}");
    }

    #[test]
    fn reset_restores_an_old_value_and_removes_a_new_one() {
        let [old, new] = [json!({"a": 1}), json!({"a": 2, "b": 3})];
        assert_reset(
            "a",
            [old.clone(), new.clone(), json!({"a": 1, "b": 3})],
            true,
            Outcome::Applied,
        );
        assert_reset("b", [old, new, json!({"a": 2})], true, Outcome::Applied);
    }

    #[test]
    fn a_resized_list_fails_and_pairs_by_position_only_on_later_releases() {
        let [old, new] = [json!({"a": [{"x": 1}, {"x": 2}]}), json!({"a": [{"x": 2}]})];
        assert_reset(
            "a[*].x",
            [old.clone(), new.clone(), json!({"a": [{"x": 1}]})],
            true,
            Outcome::Failed,
        );
        assert_reset("a[*].x", [old, new.clone(), new], false, Outcome::Failed);
    }

    #[test]
    fn a_name_on_a_list_succeeds_and_ignores_nothing() {
        let new = json!({"a": [{"x": 2}]});
        assert_reset(
            "a.x",
            [json!({"a": [{"x": 1}]}), new.clone(), new],
            true,
            Outcome::Applied,
        );
    }

    #[test]
    fn an_unknown_old_value_leaves_the_new_one_unknown() {
        let mut new = value(&json!({"a": 1}));
        let old = Value::unknown(Origin::Expression, new.span.clone());
        assert_eq!(reset(&path("a"), &old, &mut new, true), Outcome::Unknown);
        assert!(matches!(new.kind, Kind::Unknown(_)));
        assert_eq!(new.has(&path("a").0), Answer::Maybe);
    }
}
