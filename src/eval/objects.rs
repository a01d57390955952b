//! Reading, writing and spreading the members of objects.

use std::rc::Rc;
use std::sync::Arc;

use super::Machine;
use super::resources;

use super::val::{Entry, External, Field, V, Val};
use crate::eval::state::{ObjectCell, ObjectId, ObjectKind};
use crate::ir::Name;
use crate::model::{Reference, Scalar, Symbol, Unknown};
use crate::source::Span;

/// Deep enough for any package's namespaces.
const MAX_EXTERNAL_PATH: usize = 10;
/// A look-up by an unknown key gives every field of an object up to this size.
const MAX_FIELDS_CHOSEN_AMONG: usize = 12;

fn may_be_missing(val: &Val) -> bool {
    match &val.kind {
        V::Choice(choice) => may_be_missing(&choice.then) || may_be_missing(&choice.otherwise),
        kind => matches!(kind, V::Missing),
    }
}

impl Machine<'_> {
    pub fn new_object_id(&mut self) -> ObjectId {
        self.heap.add_object(self.assumptions.now())
    }

    pub fn new_object<'k>(
        &mut self,
        fields: impl IntoIterator<Item = (&'k str, Val)>,
        span: &Span,
    ) -> Val {
        let id = self.new_object_id();
        for (key, val) in fields {
            self.heap.insert_field(
                id,
                key.into(),
                Field {
                    key_span: span.clone(),
                    val,
                },
            );
        }
        Val::new(V::Object(id), span)
    }

    pub fn shallow_copy(&mut self, source: &Val) -> Val {
        let id = self.new_object_id();
        match source.kind {
            V::Object(original)
                if self.is_settled(original) && self.spend(self.heap[original].fields.len()) =>
            {
                self.heap.copy_fields(id, original)
            }
            _ => self.spread(id, source),
        }
        Val::new(V::Object(id), &source.span)
    }

    /// Whether it has just the fields that it lists, each with one value.
    fn is_settled(&self, id: ObjectId) -> bool {
        let cell = &self.heap[id];
        let mut fields = cell.fields.values();
        cell.resource.is_none()
            && cell.rest.is_none()
            && fields.all(|field| !matches!(field.val.kind, V::Choice(_) | V::Missing))
    }

    /// By the engine's name, whatever the language.
    pub fn field(&mut self, object: &Val, key: &str) -> Val {
        self.each(object, &mut |this, leaf| match leaf.kind {
            V::Object(id) => this.object_member(id, leaf, &key.into(), &object.span),
            _ => this.named_member(leaf, &key.into(), &object.span),
        })
    }

    /// An empty dictionary that calls `factory` for each key that is looked up and missing.
    pub fn new_filling_dictionary(&mut self, factory: Val, span: &Span) -> Val {
        let id = self.new_object_id();
        self.library.factories.insert(id, factory);
        Val::new(V::Object(id), span)
    }

    fn fill_missing(&mut self, object: &Val, key: &Val, span: &Span) {
        let V::Object(id) = object.kind else { return };
        let Some(factory) = self.library.factories.get(&id).cloned() else {
            return;
        };
        let is_there = self.has_key(object, key);
        let fill = |this: &mut Self| {
            let val = this.call_with(&factory, [], span);
            this.set_member(object, key, &val);
            val
        };
        self.either(is_there, |_| Val::undefined(span), fill);
    }

    pub fn member(&mut self, object: &Val, key: &Val, span: &Span) -> Val {
        if !self.library.factories.is_empty() {
            self.visit_alternatives(object, &mut |this, object| {
                this.fill_missing(object, key, span)
            });
        }
        self.present_member(object, key, span)
    }

    fn present_member(&mut self, object: &Val, key: &Val, span: &Span) -> Val {
        self.each(object, &mut |this, object| {
            this.each(key, &mut |this, key| match key.as_key() {
                Some(name) => this.named_member(object, &name, span),
                None => this.any_member(object, key, span),
            })
        })
    }

    pub fn member_or(&mut self, object: &Val, key: &Val, default: Val, span: &Span) -> Val {
        let found = self.present_member(object, key, span);
        let is_missing = self.is_undefined(&found);
        self.either(is_missing, |_| default, |this| this.settle(&found))
    }

    fn named_member(&mut self, object: &Val, name: &Name, span: &Span) -> Val {
        let runtime = self.runtime();
        if let Some(member) = runtime.computed_member(self, object, name, span) {
            return member;
        }
        if !matches!(object.kind, V::Object(_))
            && let Some(member) = runtime.member(object, name, span)
        {
            return member;
        }
        match &object.kind {
            V::Missing | V::Undefined | V::Null => Val::undefined(span),
            V::Object(id) => self.object_member(*id, object, &self.stored_name(*id, name), span),
            V::List(id) => self.list_member(*id, object, name, span),
            V::Class(class) => self
                .static_value(class, object, name, span)
                .unwrap_or_else(|| self.derive(name, [object], span)),
            V::Module(id) => self.module_member(*id, name, span),

            V::External(external) if external.path.len() < MAX_EXTERNAL_PATH => {
                let path = external.path.iter().chain([name]).cloned().collect();
                Val::new(
                    V::External(Rc::new(External {
                        package: Arc::clone(&external.package),
                        path,
                    })),
                    span,
                )
            }
            V::Reference(reference) if reference.attribute.len() < 200 => {
                let attribute = format!("{}.{name}", reference.attribute).into();
                let reference = Reference {
                    attribute,
                    ..reference.clone()
                };
                resources::referring(self, reference, span)
            }
            V::Unknown(unknown) => Val::unknown(
                (self.changes.current(unknown.symbol), name),
                unknown.origin.clone(),
                span,
            ),
            V::Scalar(Scalar::String(text))
                if self.semantics().length_members.contains(&&**name) =>
            {
                Val::number(text.encode_utf16().count() as f64, span)
            }
            _ => letter_at(object, name, span).unwrap_or_else(|| self.derive(name, [object], span)),
        }
    }

    fn stored_name(&self, id: ObjectId, name: &Name) -> Name {
        if self.heap[id].kind == ObjectKind::Options
            && let Some(spelling) = &self.semantics().sdk_spelling
        {
            return (spelling.option)(name);
        }
        Arc::clone(name)
    }

    /// An object that is nothing but its fields.
    pub fn is_dictionary(&self, val: &Val) -> bool {
        let V::Object(id) = val.kind else {
            return false;
        };
        let cell = &self.heap[id];
        cell.class.is_none() && cell.resource.is_none() && cell.kind == ObjectKind::Plain
    }

    /// The same kind of object, with the same fields.
    pub fn copy_object(&mut self, id: ObjectId) -> ObjectId {
        self.heap.copy_object(id, self.assumptions.now())
    }

    fn object_member(&mut self, id: ObjectId, object: &Val, name: &Name, span: &Span) -> Val {
        let cell = &self.heap[id];
        if let Some(field) = cell.fields.get(name) {
            let val = self.settle(&field.val);
            return if matches!(val.kind, V::Missing) {
                Val::undefined(span)
            } else {
                val
            };
        }
        let (class, resource, rest) = (cell.class.clone(), cell.resource, cell.rest.clone());
        if let Some(method) = class
            .as_ref()
            .and_then(|class| self.method(class, object, name, false, span))
        {
            return method;
        }
        if let Some(class) = class
            && self
                .runtime_of(&class.module)
                .semantics()
                .instances_share_statics
        {
            match (self.static_value(&class, object, name, span), &rest) {
                (
                    None
                    | Some(Val {
                        kind: V::Unknown(_),
                        ..
                    }),
                    _,
                ) if rest.is_some() || resource.is_some() => {}
                (None, _) => return self.derive(name, [object], span),
                (Some(shared), Some(rest)) if !matches!(shared.kind, V::Function(_)) => {
                    return self.or_unknown(shared, rest.origin.clone());
                }
                (Some(shared), _) => return shared,
            }
        }
        match (resource, rest) {
            (Some(resource), _) => resources::identity(self, resource, name, span)
                .unwrap_or_else(|| resources::output(self, resource, name, span)),
            (None, Some(rest)) => Val::new(V::Unknown(rest.derive(name)), span),
            (None, None) => Val::undefined(span),
        }
    }

    /// A look-up by a key that is not known.
    fn any_member(&mut self, object: &Val, key: &Val, span: &Span) -> Val {
        let unknown = self.derive("member", [key, object], span);
        let V::Object(id) = object.kind else {
            self.note_escape(object);
            return unknown;
        };
        let fields = &self.heap[id].fields;
        let names: Vec<Name> = fields.keys().cloned().collect();
        self.spend(names.len());
        let mut chosen = if self.heap[id].rest.is_some() || self.heap[id].resource.is_some() {
            unknown.clone()
        } else {
            Val::undefined(span)
        };
        let tests: Vec<_> = names
            .iter()
            .map(|name| self.equals(key, &Val::string(Arc::clone(name), span)))
            .collect();
        if names.len() > MAX_FIELDS_CHOSEN_AMONG {
            self.note_escape(object);
            return unknown;
        }
        // The callers that are not seen may never ask for some of the fields.
        if matches!(&key.kind, V::Unknown(unknown) if unknown.origin.is_from_caller()) {
            self.note_escape(object);
        }
        for (name, is_key) in names.iter().zip(tests).rev() {
            chosen = self.either(
                is_key,
                |this| this.named_member(object, name, span),
                |_| chosen,
            );
        }
        chosen
    }

    pub fn set_field(&mut self, id: ObjectId, name: &Name, key_span: &Span, val: Val) {
        let cell = &self.heap[id];
        let born = cell.born;
        let val = if self.assumptions.has_none_since(born) {
            val
        } else {
            let old = match (cell.fields.get(name), &cell.rest) {
                (Some(field), _) => field.val.clone(),
                (None, Some(rest)) => Val::new(V::Unknown(rest.derive(name)), key_span),
                (None, None) => Val::new(V::Missing, key_span),
            };
            self.overwritten(born, old, val)
        };
        self.heap.insert_field(
            id,
            Arc::clone(name),
            Field {
                key_span: key_span.clone(),
                val,
            },
        );
    }

    pub fn set_member(&mut self, object: &Val, key: &Val, val: &Val) {
        if let (V::Object(id), Some(name)) = (&object.kind, key.as_str()) {
            return self.set_field(*id, &self.stored_name(*id, name), &key.span, val.clone());
        }
        self.visit_alternatives(object, &mut |this, object| {
            this.visit_alternatives(key, &mut |this, key| match (&object.kind, key.as_key()) {
                (V::Object(id), Some(name)) => {
                    this.set_field(*id, &this.stored_name(*id, &name), &key.span, val.clone())
                }
                (V::Class(class), Some(name)) => {
                    this.set_field(class.statics, &name, &key.span, val.clone())
                }
                (V::List(id), _) => this.set_entry(*id, key, val),
                (V::Object(id), None) => {
                    let keyed = this.derive("keyed", [key, val], &key.span);
                    let unknown = this.as_unknown(&keyed);
                    this.clobber(val, unknown.symbol);
                    this.open(*id, unknown);
                }
                _ => {
                    this.note_escape(val);
                    this.note_write(object, key, val);
                }
            });
        });
    }

    /// Lets an unknown object overwrite any field, and add others.
    pub(super) fn open(&mut self, id: ObjectId, unknown: Unknown) {
        let count = self.heap[id].fields.len();
        self.spend(count);
        for index in 0..count {
            let Some((name, field)) = self.heap[id].fields.get_index(index) else {
                break;
            };
            let other = unknown.derive(name);
            let (kept, is_overwritten) = (
                field.val.clone(),
                (Symbol::of(("has", other.symbol)), false),
            );
            let other = Val::new(V::Unknown(other), &field.val.span);
            let val = self.choose(vec![is_overwritten], kept, other);
            self.heap.revise_field(id, index, val);
        }
        let rest = match &self.heap[id].rest {
            Some(earlier) => unknown.derive(earlier.symbol),
            None => unknown,
        };
        self.heap.set_rest(id, Some(rest));
    }

    pub fn spread(&mut self, target: ObjectId, source: &Val) {
        self.visit_alternatives(source, &mut |this, source| match &source.kind {
            V::Object(id) if this.heap[*id].resource.is_none() => {
                let ObjectCell { fields, rest, .. } = this.heap[*id].clone();
                if !this.spend(fields.len()) {
                    return;
                }
                if let Some(rest) = rest {
                    this.open(target, rest);
                }
                this.heap.reserve_fields(target, fields.len());
                for (name, field) in &fields {
                    if !may_be_missing(&field.val) {
                        this.set_field(target, name, &field.key_span, this.settle(&field.val));
                        continue;
                    }
                    this.visit_alternatives(&field.val, &mut |this, val| {
                        if !matches!(val.kind, V::Missing) {
                            this.set_field(target, name, &field.key_span, val.clone());
                        }
                    });
                }
            }
            V::Missing | V::Undefined | V::Null | V::Scalar(_) | V::Text(_) => {}
            V::Module(id) if this.spread_module(target, *id, &source.span) => {}
            _ => {
                let unknown = this.as_unknown(source);
                this.open(target, unknown);
            }
        });
    }

    /// Keys are listed by rank, and within one in the order in which they were written.
    pub(super) fn rank_of_key(&self, key: &str) -> u32 {
        match key.parse::<u32>() {
            Ok(index) if self.runtime().lists_indices_first() && index.to_string() == key => index,
            _ => u32::MAX,
        }
    }

    /// The keys of an object and their values, as entries that hold a two-item list each.
    pub fn pairs(&mut self, object: &Val, span: &Span) -> Vec<Entry> {
        let mut pairs = Vec::new();
        if matches!(object.kind, V::List(_)) {
            for (index, entry) in self.indexed_entries(object) {
                let key = self.concat(&Val::string("", span), &index, span);
                pairs.push(Entry {
                    val: self.list_of([key, entry.val], span),
                    ..entry
                });
            }
            return pairs;
        }
        let copy = self.new_object_id();
        self.spread(copy, object);
        let ObjectCell {
            mut fields, rest, ..
        } = self.heap.take_object(copy);
        fields.sort_by_cached_key(|key, _| self.rank_of_key(key));
        for (name, field) in fields {
            let is_present = self.test(&field.val, "is present", &mut |_, leaf| {
                Some(!matches!(leaf.kind, V::Missing))
            });
            let pair = self.list_of([Val::string(name, &field.key_span), field.val], span);
            pairs.extend(self.entry_if(is_present, Entry::certain(pair)));
        }
        if let Some(rest) = rest {
            let [key, val] =
                ["key", "value"].map(|part| Val::new(V::Unknown(rest.derive(("any", part))), span));
            pairs.push(Entry {
                repeats: true,
                ..Entry::certain(self.list_of([key, val], span))
            });
        }
        pairs
    }

    /// The keys (part 0) or the values (part 1) of an object.
    pub fn pair_parts(&mut self, object: &Val, part: usize, span: &Span) -> Val {
        let index = Val::number(part as f64, span);
        let pairs = self.pairs(object, span);
        let parts = pairs
            .into_iter()
            .map(|pair| Entry {
                val: self.member(&pair.val, &index, span),
                ..pair
            })
            .collect();
        self.new_list(parts, true, span)
    }
}

fn letter_at(text: &Val, index: &str, span: &Span) -> Option<Val> {
    let text = text.as_str().filter(|text| text.is_ascii())?;
    Some(Val::string(
        text.get(index.parse::<usize>().ok()?..)?.get(..1)?,
        span,
    ))
}
