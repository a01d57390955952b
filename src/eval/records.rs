//! Classes whose constructor is implied by their fields, and models, which also convert and validate them.

use std::rc::Rc;

use super::state::{ObjectId, ObjectKind};
use super::val::{Class, Entry};
use super::{Args, Machine, V, Val};
use crate::ir::{FieldForm, FieldType, Name, Stage, Validator};
use crate::model::{Scalar, exact_number, to_bool};
use crate::source::Span;

impl Class {
    pub fn is_model(self: &Rc<Self>) -> bool {
        self.lineage().any(|class| class.definition.is_model)
    }

    /// The oldest ancestor first.
    fn ancestry(self: &Rc<Self>) -> Vec<Rc<Self>> {
        let mut classes: Vec<_> = self.lineage().cloned().collect();
        classes.reverse();
        classes
    }

    /// In the order in which the constructor takes them.
    pub fn field_names(self: &Rc<Self>) -> Vec<Name> {
        let (mut names, is_model) = (Vec::new(), self.is_model());
        for class in self.ancestry() {
            if !is_model && class.definition.record_fields.is_none() {
                continue;
            }
            for field in &class.definition.field_types {
                if !names.contains(&field.name) {
                    names.push(field.name.clone());
                }
            }
        }
        names
    }
}

impl Machine<'_> {
    /// The implied constructor.
    pub(super) fn fill_record(&mut self, instance: &Val, args: &Args) {
        let V::Object(id) = instance.kind else { return };
        let Some(class) = self.heap[id].class.clone() else {
            return;
        };
        let (by_position, mut keywords) = self.split_keywords(args);
        let names = class.field_names();
        let placed = by_position
            .entries
            .iter()
            .take_while(|entry| entry.is_certain());
        for (name, entry) in names.iter().zip(placed) {
            self.set_field(id, name, &entry.val.span, entry.val.clone());
        }
        if let Some(any) = by_position.entries.iter().find(|entry| !entry.is_certain()) {
            let unknown = self.as_unknown(&any.val);
            self.open(id, unknown);
        }
        for validator in self.validators(&class, instance, None, Stage::Before) {
            let given = self.shallow_copy(&keywords);
            keywords = self.call_with(&validator, [given], &args.span);
        }
        self.spread(id, &keywords);
        for name in &names {
            self.fill_field(&class, id, name, &args.span);
        }
        for method in self.semantics().record_initialisers {
            self.call_own_method(instance, method, &Args::of([], &args.span));
        }
        for validator in self.validators(&class, instance, None, Stage::After) {
            let fields = self.shallow_copy(instance);
            let result = self.call_with(&validator, [fields], &args.span);
            if self.is_dictionary(&result) {
                self.spread(id, &result);
            }
        }
    }

    fn fill_field(&mut self, class: &Rc<Class>, id: ObjectId, name: &Name, span: &Span) {
        let default = class
            .lineage()
            .find_map(|class| self.heap[class.statics].fields.get(name))
            .cloned();
        let alias = default
            .as_ref()
            .and_then(|default| self.library.field_aliases.get(&default.val.span));
        let cell = &self.heap[id];
        let given = alias
            .and_then(|alias| cell.fields.get(alias))
            .or(cell.fields.get(name))
            .cloned();
        let (key_span, given) = match (given, &default, &cell.rest) {
            (Some(given), ..) => (given.key_span, given.val),
            (None, Some(default), None) => (default.key_span.clone(), Val::new(V::Missing, span)),
            _ => return,
        };
        let val = self.each(&given, &mut |this, given| match (&given.kind, &default) {
            // Each instance gets a list or a dictionary of its own.
            (V::Missing, Some(default)) => this.copied(&default.val, 1),
            _ if class.is_model() => this.validated(class, id, name, given),
            _ => given.clone(),
        });
        self.heap
            .insert_field(id, name.clone(), super::val::Field { key_span, val });
    }

    fn validated(&mut self, class: &Rc<Class>, id: ObjectId, name: &Name, given: &Val) -> Val {
        let (instance, mut val) = (Val::new(V::Object(id), &given.span), given.clone());
        for stage in [Stage::Before, Stage::After] {
            if stage == Stage::After {
                val = self.converted(class, name, &val);
            }
            for validator in self.validators(class, &instance, Some(name), stage) {
                // The other fields are a second argument, or its `data`.
                let (others, data) = (self.shallow_copy(&instance), self.shallow_copy(&instance));
                self.set_member(&others, &Val::string("data", &given.span), &data);
                self.set_member(
                    &others,
                    &Val::string("field_name", &given.span),
                    &Val::string(name.clone(), &given.span),
                );
                val = self.call_with(&validator, [val, others], &given.span);
            }
        }
        val
    }

    /// Those of one field, or else those of the whole model.
    fn validators(
        &self,
        class: &Rc<Class>,
        instance: &Val,
        field: Option<&Name>,
        stage: Stage,
    ) -> Vec<Val> {
        let applies = |validator: &Validator| match field {
            Some(field) => validator
                .fields
                .iter()
                .any(|own| own == field || &**own == "*"),
            None => validator.fields.is_empty(),
        };
        let own_class = Val::new(V::Class(Rc::clone(class)), &instance.span);
        let mut functions = Vec::new();
        for ancestor in class.ancestry() {
            for method in &ancestor.definition.methods {
                if let Some(validator) = &method.validator
                    && validator.stage == stage
                    && applies(validator)
                {
                    let this = if method.is_static {
                        &own_class
                    } else {
                        instance
                    };
                    let closure = ancestor.closure(&method.function, this);
                    functions.push(Val::new(V::Function(closure), &instance.span));
                }
            }
        }
        functions
    }

    /// A dictionary that is given for a model becomes one, and so gets that model's defaults.
    fn converted(&mut self, class: &Rc<Class>, name: &Name, given: &Val) -> Val {
        let declared = class.lineage().find_map(|class| {
            let field = class
                .definition
                .field_types
                .iter()
                .find(|field| field.name == *name)?;
            Some((class, field))
        });
        if let (Some((_, field)), Some(text)) = (declared, given.as_str())
            && let FieldForm::Boolean | FieldForm::Integer = field.form
        {
            let scalar = match field.form {
                FieldForm::Boolean => to_bool(text).map(Scalar::Bool),
                _ => exact_number(text).map(Scalar::Number),
            };
            return match scalar {
                Some(scalar) => Val::new(V::Scalar(scalar), &given.span),
                None => self.derive(field.form, [given], &given.span),
            };
        }
        let Some((
            owner,
            FieldType {
                class: Some(written),
                form,
                ..
            },
        )) = declared
        else {
            return self.copied(given, 0);
        };
        let wanted = self.in_frame(&owner.module, owner.scope, |this| this.eval(written));
        self.each(given, &mut |this, given| match (form, &given.kind) {
            (FieldForm::One, _) => this.as_instance(&wanted, given),
            (FieldForm::List, V::List(_)) => {
                let mut entries = Vec::new();
                for entry in this.entries(given) {
                    let val =
                        this.assuming(&entry.when, |this| this.as_instance(&wanted, &entry.val));
                    entries.push(Entry { val, ..entry });
                }
                this.new_list(entries, true, &given.span)
            }
            (FieldForm::Dictionary, V::Object(id)) => {
                let copy = this.copy_object(*id);
                for position in 0..this.heap[copy].fields.len() {
                    let val = this.heap[copy].fields[position].val.clone();
                    let val = this.as_instance(&wanted, &val);
                    this.heap.revise_field(copy, position, val);
                }
                Val::new(V::Object(copy), &given.span)
            }
            (_, V::Unknown(_) | V::Secret(_)) => this.as_instance(&wanted, given),
            _ => given.clone(),
        })
    }

    /// Anything that does not stand for an instance of the class is left as it is.
    pub fn as_instance(&mut self, class: &Val, given: &Val) -> Val {
        let is_record = matches!(&class.kind, V::Class(class) if class.lineage().any(|class| class.definition.record_fields.is_some()));
        self.each(given, &mut |this, given| {
            let args = Args::of([given.clone()], &given.span);
            if is_record && this.is_dictionary(given) {
                let keywords = this.shallow_copy(given);
                let keywords = this.marked(keywords, ObjectKind::Keywords);
                let built =
                    this.deeper(|this| this.construct(class, &Args::of([keywords], &given.span)));
                built.unwrap_or_else(|| super::metering::over_budget(&given.span))
            } else if is_record && matches!(given.kind, V::Unknown(_) | V::Secret(_)) {
                this.derive("converted", [given, class], &given.span)
            } else if given.as_key().is_some() {
                this.enum_member_with(class, &args)
                    .unwrap_or_else(|| given.clone())
            } else {
                given.clone()
            }
        })
    }

    /// For the default of a field that the constructor takes under another name. `span` is that of its declaration.
    pub fn with_field_alias(&mut self, default: Val, alias: &Name, span: &Span) -> Val {
        self.library
            .field_aliases
            .insert(span.clone(), alias.clone());
        Val::new(default.kind, span)
    }

    /// `depth` is how many levels below the value are copied too.
    pub fn copied(&mut self, val: &Val, depth: usize) -> Val {
        let inner = |machine: &mut Self, val: &Val| match depth {
            0 => val.clone(),
            _ => machine.each(val, &mut |machine, leaf| machine.copied(leaf, depth - 1)),
        };
        match val.kind {
            V::List(id) => {
                let mut entries = self.entries(val);
                for entry in &mut entries {
                    entry.val = inner(self, &entry.val);
                }
                self.new_list(entries, self.heap[id].is_computed, &val.span)
            }
            V::Object(id)
                if self.heap[id].resource.is_none() && self.spend(self.heap[id].fields.len()) =>
            {
                let copy = self.copy_object(id);
                for position in 0..self.heap[copy].fields.len() {
                    let field = self.heap[copy].fields[position].val.clone();
                    let field = inner(self, &field);
                    self.heap.revise_field(copy, position, field);
                }
                Val::new(V::Object(copy), &val.span)
            }
            _ => val.clone(),
        }
    }
}
