//! Turns the evaluator's values into the model's, which no later statement can change, and back.

use super::Machine;
use super::metering::over_budget;
use super::resources;
use super::val::{Entry, Field, V, Val};
use crate::eval::state::{ObjectId, ObjectKind};
use crate::model::{self, Item, Kind, List, Object, Origin, Presence, Reference, Symbol, Value};

/// Also ends an object that holds itself.
const MAX_VALUE_DEPTH: usize = 64;

impl Machine<'_> {
    pub fn freeze(&mut self, val: &Val) -> Value {
        self.freeze_within(val, MAX_VALUE_DEPTH)
    }

    fn freeze_within(&mut self, val: &Val, depth: usize) -> Value {
        let val = self.settle(val);
        if depth == 0 || !self.spend(1) {
            return Value::unknown(Origin::OverBudget, val.span);
        }
        let depth = depth - 1;
        let kind = match &val.kind {
            V::Missing | V::Undefined | V::Null => Kind::Absent,
            V::Scalar(scalar) => Kind::Scalar(scalar.clone()),
            V::Text(parts) => Kind::Text(parts.clone()),
            V::Reference(reference) => Kind::Reference(reference.clone()),
            V::Secret(symbol) => Kind::Secret(*symbol),
            V::List(id) => {
                let entries = self.entries(&val);
                let items = entries
                    .iter()
                    .map(|entry| self.freeze_entry(entry, depth))
                    .collect();
                Kind::List(List {
                    items,
                    is_computed: self.heap[*id].is_computed,
                })
            }
            V::Object(id) => match self.heap[*id].resource {
                Some(resource) => Kind::Reference(Reference {
                    resource,
                    target: resources::resource_symbol(self, resource),
                    attribute: "id".into(),
                    input: None,
                }),
                None => Kind::Object(self.freeze_object(*id, depth)),
            },
            V::Choice(_) => {
                let (start, mut options, mut guards) =
                    (self.assumptions.now(), Vec::new(), Vec::new());
                self.visit_alternatives(&val, &mut |this, leaf| {
                    guards.push(this.assumptions.symbol_of(&this.assumptions.since(start).0));
                    options.push(this.freeze_within(leaf, depth));
                });
                Kind::OneOf(options, Symbol::of(guards))
            }
            V::External(external) if self.is_tracking() && !external.is_in_sdk() => {
                self.note_package(external, &val.span);
                Kind::Unknown(self.as_unknown(&val))
            }
            _ => Kind::Unknown(self.as_unknown(&val)),
        };
        Value {
            kind,
            span: val.span,
        }
    }

    fn freeze_entry(&mut self, entry: &Entry, depth: usize) -> Item {
        let presence = match entry {
            Entry { repeats: true, .. } => Presence::Repeated,
            _ if entry.when.is_empty() => Presence::Always,
            _ => Presence::Maybe,
        };
        let condition = (!entry.when.is_empty()).then(|| self.assumptions.symbol_of(&entry.when));
        Item {
            value: self.assuming(&entry.when, |this| this.freeze_within(&entry.val, depth)),
            presence,
            condition,
        }
    }

    fn freeze_object(&mut self, id: ObjectId, depth: usize) -> Object {
        let mut object = Object {
            rest: self.heap[id].rest.clone(),
            ..Object::default()
        };
        for (name, field) in self.heap[id].fields.clone() {
            let value = self.freeze_within(&field.val, depth);
            if value.is_set() != model::Answer::No {
                let name = match (&self.semantics().sdk_spelling, self.heap[id].kind) {
                    (Some(spelling), ObjectKind::Inputs) => (spelling.input)(&name).into(),
                    _ => name,
                };
                object.fields.insert(
                    name,
                    model::Field {
                        key_span: field.key_span,
                        value,
                    },
                );
            }
        }
        object
    }

    pub fn thaw(&mut self, value: &Value) -> Val {
        let span = &value.span;
        if !self.spend(1) {
            return over_budget(span);
        }
        let kind = match &value.kind {
            Kind::Absent => V::Undefined,
            Kind::Scalar(scalar) => V::Scalar(scalar.clone()),
            Kind::Text(parts) => V::Text(parts.clone()),
            Kind::Reference(reference) => V::Reference(reference.clone()),
            Kind::Secret(symbol) => V::Secret(*symbol),
            Kind::Unknown(unknown) => V::Unknown(unknown.clone()),
            Kind::List(list) => {
                let entry = |item: &Item| Entry {
                    when: match item.condition {
                        Some(condition) => {
                            vec![(Symbol::of((condition, item.value.fingerprint())), true)]
                        }
                        None => Vec::new(),
                    },
                    repeats: item.presence == Presence::Repeated,
                    val: self.thaw(&item.value),
                };
                let entries = list.items.iter().map(entry).collect();
                return self.new_list(entries, list.is_computed, span);
            }
            Kind::Object(object) => {
                let id = self.new_object_id();
                self.heap.set_rest(id, object.rest.clone());
                for (name, field) in &object.fields {
                    let val = self.thaw(&field.value);
                    self.heap.insert_field(
                        id,
                        name.clone(),
                        Field {
                            key_span: field.key_span.clone(),
                            val,
                        },
                    );
                }
                V::Object(id)
            }
            Kind::OneOf(options, chooser) => {
                let options: Vec<_> = options
                    .iter()
                    .map(|option| self.thaw(option))
                    .enumerate()
                    .collect();
                let chosen = options
                    .into_iter()
                    .rev()
                    .reduce(|(_, later), (index, val)| {
                        (
                            index,
                            self.choose(vec![(Symbol::of((chooser, index)), true)], val, later),
                        )
                    });
                return chosen.map_or_else(|| Val::undefined(span), |(_, val)| val);
            }
        };
        Val::new(kind, span)
    }
}
