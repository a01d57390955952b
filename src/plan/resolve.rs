//! Puts in place of each output what it will be, so that a change which comes through another resource is an edit
//! like any other.

use std::borrow::Cow;

use super::edit::{Defaults, Differ, References};
use super::progress::Progress;
use super::substitute::Substitution;
use super::{Edit, Through};
use crate::model::{Comparison, Kind, Value};
use crate::path::{PropertyPath, Step};

pub(super) struct Resolved<'v> {
    pub old: Cow<'v, Value>,
    pub new: Cow<'v, Value>,
    /// The places that change, or may, by something else than an edit of their own.
    pub reached: Vec<(PropertyPath, Through)>,
}

impl Resolved<'_> {
    /// Says of each edit what it comes through.
    pub fn explain<'e>(&self, edits: impl IntoIterator<Item = &'e mut Edit>) {
        for edit in edits {
            let reached = self
                .reached
                .iter()
                .find(|(path, _)| path.contains(&edit.path));
            edit.through = reached.map(|(_, through)| through.clone());
        }
    }
}

impl<'a> Progress<'a, '_> {
    pub(super) fn differ(&self) -> Differ<'_> {
        Differ {
            references: References {
                old: &self.before.resources,
                pairing: self.pairing,
            },
            defaults: Defaults::None,
        }
    }

    pub(super) fn resolve<'v>(&self, old: &'v Value, new: &'v Value) -> Resolved<'v> {
        let mut resolved = Resolved {
            old: Cow::Borrowed(old),
            new: Cow::Borrowed(new),
            reached: Vec::new(),
        };
        if self.may_differ_by_sources(old, new) {
            let Resolved { old, new, reached } = &mut resolved;
            self.resolve_below(old.to_mut(), new.to_mut(), &mut Vec::new(), reached);
        }
        resolved
    }

    fn may_differ_by_sources(&self, old: &Value, new: &Value) -> bool {
        let (old, new) = (old.fingerprint(), new.fingerprint());
        if old != new {
            return old.has_sources() || new.has_sources();
        }
        new.has_sources() && !new.sources().iter().all(|source| self.is_quiet(source))
    }

    fn resolve_below(
        &self,
        old: &mut Value,
        new: &mut Value,
        steps: &mut Vec<Step>,
        reached: &mut Vec<(PropertyPath, Through)>,
    ) {
        if !self.may_differ_by_sources(old, new) {
            return;
        }
        let mut substitution = Substitution::new(self);
        match (&mut old.kind, &mut new.kind) {
            (Kind::Object(old_object), Kind::Object(new_object)) => {
                for (key, field) in &mut new_object.fields {
                    let mut absent = Value::absent(field.key_span.clone());
                    let earlier = old_object
                        .fields
                        .get_mut(key)
                        .map_or(&mut absent, |earlier| &mut earlier.value);
                    steps.push(Step::key(key));
                    self.resolve_below(earlier, &mut field.value, steps, reached);
                    steps.pop();
                }
                for (key, field) in &mut old_object.fields {
                    if !new_object.fields.contains_key(key) {
                        substitution.in_old(&mut field.value);
                    }
                }
                if let Some(rest) = &mut new_object.rest {
                    rest.symbol = substitution.derived(rest.symbol, false);
                }
            }
            (Kind::List(old_list), Kind::List(new_list))
                if old_list.known_length().is_some() && new_list.known_length().is_some() =>
            {
                for (index, (earlier, item)) in old_list
                    .items
                    .iter_mut()
                    .zip(&mut new_list.items)
                    .enumerate()
                {
                    steps.push(Step::Index(index as i64));
                    self.resolve_below(&mut earlier.value, &mut item.value, steps, reached);
                    steps.pop();
                }
            }
            _ => {
                // A difference that is plain as it is written needs no more.
                if self.differ().references.compare(old, new) != Comparison::Changed {
                    substitution.in_old(old);
                    substitution.in_new(new);
                }
            }
        }
        if let Some(through) = substitution.through {
            reached.push((PropertyPath(steps.clone()), through));
        }
    }
}
