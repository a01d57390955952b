//! Cuts an instance's stored attributes down to what its block writes, in the block's order and spelling.

use super::spelling;
use crate::model::{
    Comparison, Item, Kind, List, Object, OptionName, Origin, Presence, Resource, Symbol, Value,
};
use crate::path::{PropertyPath, Step};
use crate::plan::edit::is_zero;
use crate::schema::{Major, ResourceSchema, Shape, facts};

/// Matching the entries of a set is quadratic.
const MAX_ENTRIES_MATCHED: usize = 500;
/// Providers let a block set these, and fill them in.
const COMPUTED: [&str; 2] = ["id", "tags_all"];
/// Nothing but the block fills these in.
const ONLY_WRITTEN: [&str; 2] = ["tags", "labels"];

pub struct Aligned {
    /// Differs from the written inputs only where a plan does, or may.
    pub inputs: Value,
    /// The inputs that only the state has, each of which may be the provider's or may have been removed.
    pub leftovers: Vec<PropertyPath>,
    /// Removing one of them would replace the resource.
    pub may_be_replaced: bool,
}

struct Aligner<'r> {
    resource: &'r Resource,
    schema: Option<&'r ResourceSchema>,
    /// The provider may store a value in another spelling.
    rewrites: bool,
    leftovers: Vec<PropertyPath>,
    may_be_replaced: bool,
}

/// What the schema says of one value.
#[derive(Clone, Copy)]
struct Slot<'r> {
    shape: &'r Shape,
    is_set: bool,
}

const UNTYPED: Slot<'_> = Slot {
    shape: &Shape::Any,
    is_set: false,
};

impl Aligned {
    /// `written` are the resource's inputs, with what its references stand for.
    pub fn new(stored: &Value, written: &Value, resource: &Resource) -> Self {
        let found = resource.found();
        let is_exact = facts::stores_as_written(resource.token())
            && found.is_some_and(|found| found.major() == Major::Same);
        let mut aligner = Aligner {
            resource,
            schema: found.map(|found| &*found.schema),
            rewrites: !is_exact,
            leftovers: Vec::new(),
            may_be_replaced: false,
        };
        let slot = found.map_or(UNTYPED, |found| Slot {
            shape: &found.schema.inputs,
            is_set: false,
        });
        Self {
            inputs: aligner.align(stored, written, slot, &PropertyPath(Vec::new())),
            leftovers: aligner.leftovers,
            may_be_replaced: aligner.may_be_replaced,
        }
    }
}

fn incomparable(stored: &Value) -> Value {
    Value::unknown(Origin::UnreadableState, stored.span.clone())
}

fn is_empty(value: &Value) -> bool {
    match &value.kind {
        Kind::Absent => true,
        Kind::List(list) => list.items.is_empty(),
        Kind::Object(object) => object.fields.is_empty() && object.rest.is_none(),
        _ => value.as_str() == Some(""),
    }
}

fn list_of(entries: Vec<Value>, stored: &Value) -> Value {
    let item = |value| Item {
        value,
        presence: Presence::Always,
        condition: None,
    };
    Value {
        kind: Kind::List(List {
            items: entries.into_iter().map(item).collect(),
            is_computed: false,
        }),
        span: stored.span.clone(),
    }
}

impl<'r> Aligner<'r> {
    fn align(
        &mut self,
        stored: &Value,
        written: &Value,
        slot: Slot<'r>,
        path: &PropertyPath,
    ) -> Value {
        match (&stored.kind, &written.kind) {
            (Kind::Unknown(_), _) => stored.clone(),
            (_, Kind::OneOf(..)) => incomparable(stored),
            (_, Kind::List(list)) if list.known_length().is_none() => incomparable(stored),
            // No state keeps a write-only argument.
            (Kind::Absent, _) if is_write_only(path) => written.clone(),
            _ if self.rewrites && is_empty(stored) && is_empty(written) => written.clone(),
            // A `dynamic` block that makes nothing leaves the provider free to add one.
            (Kind::List(_), Kind::List(_))
                if self.rewrites && is_empty(written) && self.holds_blocks(slot) =>
            {
                self.note_leftover(stored, path);
                written.clone()
            }
            (Kind::Object(old), Kind::Object(new)) => Value {
                kind: Kind::Object(self.fields(old, new, slot, path)),
                span: stored.span.clone(),
            },
            (Kind::List(old), Kind::List(new)) => {
                let entry = match slot.shape {
                    Shape::List(shape) => Slot { shape, ..UNTYPED },
                    _ => UNTYPED,
                };
                let order = if slot.is_set {
                    self.match_entries(old, new, entry, path)
                } else {
                    Some((0..old.items.len()).collect())
                };
                match order {
                    Some(order) => list_of(self.entries(&order, old, new, entry, path), stored),
                    None => incomparable(stored),
                }
            }
            // Without a schema, every block is written as a list.
            (Kind::Object(_), Kind::List(_)) if self.schema.is_none() => {
                self.align(&list_of(vec![stored.clone()], stored), written, slot, path)
            }
            _ => match spelling::compare(stored, written, path, self.rewrites) {
                Comparison::Same => written.clone(),
                Comparison::Maybe => incomparable(stored),
                Comparison::Changed if self.rewrites && is_empty(stored) => {
                    Value::absent(stored.span.clone())
                }
                Comparison::Changed => match (&stored.kind, &written.kind) {
                    // Two secrets of known content can be told apart.
                    (Kind::Scalar(scalar), Kind::Secret(_)) => Value {
                        kind: Kind::Secret(Symbol::of_known(&scalar.to_string())),
                        span: stored.span.clone(),
                    },
                    _ => stored.clone(),
                },
            },
        }
    }

    fn holds_blocks(&self, slot: Slot<'_>) -> bool {
        self.schema.is_none()
            || matches!(slot.shape, Shape::List(entry) if matches!(**entry, Shape::Object(_)))
    }

    /// `None` for an attribute that no block can set.
    fn slot_of(&self, holder: Slot<'r>, key: &str) -> Option<Slot<'r>> {
        match (holder.shape, self.schema) {
            (Shape::Object(id), Some(schema)) => {
                let property = schema.object(*id)?.property(key)?;
                Some(Slot {
                    shape: &property.shape,
                    is_set: property.is_set,
                })
            }
            (Shape::Map(shape), _) => Some(Slot { shape, ..UNTYPED }),
            _ => Some(UNTYPED),
        }
    }

    fn fields(
        &mut self,
        stored: &Object,
        written: &Object,
        slot: Slot<'r>,
        path: &PropertyPath,
    ) -> Object {
        let mut aligned = Object::default();
        for (key, field) in &written.fields {
            let absent = Value::absent(field.key_span.clone());
            let old = stored.fields.get(key).map_or(&absent, |old| &old.value);
            let slot = self.slot_of(slot, key).unwrap_or(UNTYPED);
            let value = self.align(old, &field.value, slot, &path.child(Step::key(key)));
            aligned.set(key, value);
        }
        // A provider adds attributes to a block, and no keys to a map.
        let is_block = self.schema.is_none() || matches!(slot.shape, Shape::Object(_));
        for (key, field) in &stored.fields {
            if written.rest.is_some() || written.fields.contains_key(key) {
                continue;
            }
            let Some(slot) = self.slot_of(slot, key) else {
                continue;
            };
            if !is_block || self.is_removed(&field.value, slot, &path.child(Step::key(key))) {
                aligned.set(key, field.value.clone());
            }
        }
        aligned
    }

    /// Whether the block must have set an attribute that it does not set now.
    fn is_removed(&mut self, stored: &Value, slot: Slot<'_>, path: &PropertyPath) -> bool {
        let name = match &path.0[..] {
            [Step::Key(name)] => name.as_str(),
            _ => "",
        };
        if COMPUTED.contains(&name) || (self.rewrites && is_empty(stored)) {
            return false;
        }
        if let Some(default) = facts::stored_default(self.resource.token(), name) {
            let is_mirrored = default
                .twin
                .is_some_and(|twin| self.resource.inputs.field(twin).is_some());
            let default = Value::from_json(&default.value, &stored.span);
            if is_mirrored || default.compare(stored) == Comparison::Same {
                return false;
            }
            if !self.rewrites {
                return true;
            }
        }
        let is_removed = match slot.shape {
            _ if self.schema.is_none() => false,
            Shape::Map(_) if ONLY_WRITTEN.contains(&name) => true,
            _ if self.rewrites => false,
            Shape::Any | Shape::Map(_) => true,
            _ if is_empty(stored) => return false,
            _ => self.replaces_when_removed(path),
        };
        if !is_removed {
            self.note_leftover(stored, path);
        }
        is_removed
    }

    fn note_leftover(&mut self, stored: &Value, path: &PropertyPath) {
        let mut ignored = self.resource.options.entries(OptionName::IgnoreChanges);
        if ignored.any(|(entry, ignored)| entry.is_certain && ignored.contains(path)) {
            return;
        }
        self.may_be_replaced |= !is_zero(stored) && self.replaces_when_removed(path);
        self.leftovers.push(path.clone());
    }

    fn replaces_when_removed(&self, path: &PropertyPath) -> bool {
        let is_it = |listed: &String| {
            PropertyPath::parse(listed)
                .is_ok_and(|listed| listed.0.len() == path.0.len() && listed.contains(path))
        };
        self.schema
            .is_some_and(|schema| schema.replacement.when_removed.iter().any(is_it))
    }

    /// The stored entries in this order, each cut down to the written entry at its position.
    fn entries(
        &mut self,
        order: &[usize],
        stored: &List,
        written: &List,
        slot: Slot<'r>,
        path: &PropertyPath,
    ) -> Vec<Value> {
        let mut entries = Vec::new();
        for (position, &index) in order.iter().enumerate() {
            let at = path.child(Step::Index(position as i64));
            entries.push(
                match (stored.items.get(index), written.items.get(position)) {
                    (Some(old), Some(new)) => self.align(&old.value, &new.value, slot, &at),
                    (Some(old), None) => old.value.clone(),
                    (None, _) => Value::absent(self.resource.span.clone()),
                },
            );
        }
        entries
    }

    /// For each written entry of a set the index of the stored one that it is, or one past the end, and then those of
    /// the stored entries that are left. `None` if it is not clear which is which.
    fn match_entries(
        &self,
        stored: &List,
        written: &List,
        slot: Slot<'r>,
        path: &PropertyPath,
    ) -> Option<Vec<usize>> {
        let end = stored.items.len();
        if end.max(written.items.len()) > MAX_ENTRIES_MATCHED {
            return None;
        }
        let at = path.child(Step::Index(0));
        let mut pairs = Vec::new();
        for (position, new) in written.items.iter().enumerate() {
            for (index, old) in stored.items.iter().enumerate() {
                let mut trial = Aligner {
                    leftovers: Vec::new(),
                    ..*self
                };
                let aligned = trial.align(&old.value, &new.value, slot, &at);
                let likeness = aligned.compare(&new.value);
                if likeness != Comparison::Changed {
                    pairs.push((likeness, trial.leftovers.len(), position, index));
                }
            }
        }
        pairs.sort_unstable();
        let (mut order, mut is_taken) = (vec![end; written.items.len()], vec![false; end]);
        for &(_, _, position, index) in &pairs {
            if order[position] == end && !is_taken[index] {
                (order[position], is_taken[index]) = (index, true);
            }
        }
        if pairs.iter().any(|pair| order[pair.2] == end) {
            return None;
        }
        let mut left = (0..end).filter(|index| !is_taken[*index]);
        for index in order.iter_mut().filter(|index| **index == end) {
            *index = left.next().unwrap_or(end);
        }
        order.extend(left);
        Some(order)
    }
}

fn is_write_only(path: &PropertyPath) -> bool {
    let name = path.0.last().and_then(Step::as_key);
    name.is_some_and(|name| name.ends_with("_wo"))
}
