//! Gives inputs the names and the shapes of the schema. These SDKs take one entry in place of a list.

use crate::lang::typed::classes::Dialect;
use crate::lang::typed::spelling::have_same_letters;
use crate::model::{Item, Kind, List, Object, Origin, Presence, Resource, Symbol, Unknown, Value};
use crate::schema::{ResourceSchema, Shape};

struct Conforming<'a> {
    schema: &'a ResourceSchema,
    provider: &'a str,
    dialect: &'a dyn Dialect,
}

pub fn conform(resource: &mut Resource, dialect: &dyn Dialect) {
    if let Ok(found) = &resource.type_info.schema {
        Conforming {
            schema: &found.schema,
            provider: &found.provider,
            dialect,
        }
        .value(&mut resource.inputs, &found.schema.inputs);
    }
}

fn is_one_entry(value: &Value) -> bool {
    match &value.kind {
        Kind::Scalar(_) | Kind::Text(_) | Kind::Object(_) => true,
        // An output that is a list has a plural for its name.
        Kind::Reference(reference) => {
            !reference.attribute.ends_with('s') || reference.attribute.ends_with("ress")
        }
        _ => false,
    }
}

impl Conforming<'_> {
    fn value(&self, value: &mut Value, shape: &Shape) {
        let is_single = is_one_entry(value);
        match (&mut value.kind, shape) {
            (Kind::OneOf(options, _), _) => options
                .iter_mut()
                .for_each(|option| self.value(option, shape)),
            (kind, Shape::Union(shapes)) => {
                let is_list = matches!(kind, Kind::List(_));
                let fitting = shapes.iter().filter(|shape| {
                    if is_list {
                        matches!(shape, Shape::List(_))
                    } else {
                        matches!(shape, Shape::Object(_) | Shape::Map(_))
                    }
                });
                let known = |shape: &&Shape| {
                    value.as_object().map_or(0, |object| {
                        object
                            .fields
                            .keys()
                            .filter(|key| self.name_in(shape, key).is_some())
                            .count()
                    })
                };
                if let Some(closest) = fitting.max_by_key(known) {
                    self.value(value, closest);
                }
            }
            (Kind::Object(object), Shape::List(_))
                if object.fields.is_empty()
                    && object.rest.is_none()
                    && !is_made_by_name(&value.span) =>
            {
                value.kind = Kind::List(List::default())
            }
            (Kind::List(list), Shape::Map(_) | Shape::Object(_)) if list.items.is_empty() => {
                value.kind = Kind::Object(Object::default())
            }
            (Kind::List(list), Shape::Map(entry)) => {
                if let [
                    Item {
                        value: only,
                        presence: Presence::Always,
                        ..
                    },
                ] = &list.items[..]
                {
                    *value = only.clone();
                    self.value(value, &Shape::Map(entry.clone()));
                }
            }
            (Kind::List(list), Shape::List(entry)) => self.list(list, entry),
            (_, Shape::List(entry)) if is_single => {
                let mut only = value.clone();
                self.value(&mut only, entry);
                value.kind = Kind::List(List {
                    items: vec![Item {
                        value: only,
                        presence: Presence::Always,
                        condition: None,
                    }],
                    is_computed: false,
                });
            }
            (Kind::Object(object), Shape::Map(entry)) => object
                .fields
                .values_mut()
                .for_each(|field| self.value(&mut field.value, entry)),
            (Kind::Object(object), Shape::Object(_)) => self.object(object, shape),
            _ => {}
        }
    }

    /// A list that is added to one gives it its entries.
    fn list(&self, list: &mut List, entry: &Shape) {
        for mut item in std::mem::take(&mut list.items) {
            match item.value.kind {
                Kind::List(inner)
                    if item.presence == Presence::Always
                        && matches!(entry, Shape::Scalar | Shape::Object(_)) =>
                {
                    list.is_computed |= inner.is_computed;
                    list.items.extend(inner.items);
                }
                kind => {
                    item.value.kind = kind;
                    list.items.push(item);
                }
            }
        }
        for item in &mut list.items {
            self.value(&mut item.value, entry);
        }
    }

    fn name_in(&self, shape: &Shape, key: &str) -> Option<&crate::schema::Property> {
        let properties = self.schema.properties(shape);
        let named = |name: &str| {
            properties.iter().find(|own| own.name == name).or_else(|| {
                properties
                    .iter()
                    .find(|own| have_same_letters(&own.name, name))
            })
        };
        named(key).or_else(|| {
            self.dialect
                .schema_names(self.provider, key)
                .iter()
                .find_map(|name| named(name))
        })
    }

    /// A field that no input answers to may be any of them under another name.
    fn object(&self, object: &mut Object, shape: &Shape) {
        for (mut key, mut field) in std::mem::take(&mut object.fields) {
            if let Some(property) = self.name_in(shape, &key) {
                self.value(&mut field.value, &property.shape);
                key = property.name.as_str().into();
            } else if self.dialect.habits().renames_properties {
                let symbol = Symbol::of((
                    object.rest.as_ref().map(|rest| rest.symbol),
                    &key,
                    field.value.fingerprint(),
                ));
                object.rest = Some(Unknown {
                    symbol,
                    origin: Origin::Expression,
                });
            }
            object.fields.insert(key, field);
        }
    }
}

/// As opposed to `{}` and `new()`, which are empty lists where a list belongs.
fn is_made_by_name(place: &crate::source::Span) -> bool {
    place.text().contains("Args")
}
