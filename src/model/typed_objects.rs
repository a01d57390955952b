//! Walks a value beside its shape in a schema.

use super::{Kind, Object, Value};
use crate::schema::{ObjectId, Shape};

/// Visits the outermost objects that have an object type, through alternatives, lists and maps.
pub fn visit_typed_objects(
    value: &mut Value,
    shape: &Shape,
    visit: &mut dyn FnMut(&mut Object, ObjectId),
) {
    match (&mut value.kind, shape) {
        (Kind::OneOf(options, _), _) => {
            for option in options {
                visit_typed_objects(option, shape, visit);
            }
        }
        (_, Shape::Union(shapes)) => {
            for shape in shapes {
                visit_typed_objects(value, shape, visit);
            }
        }
        (Kind::List(list), Shape::List(entry)) => {
            for item in &mut list.items {
                visit_typed_objects(&mut item.value, entry, visit);
            }
        }
        (Kind::Object(object), Shape::Map(entry)) => {
            for field in object.fields.values_mut() {
                visit_typed_objects(&mut field.value, entry, visit);
            }
        }
        (Kind::Object(object), Shape::Object(id)) => visit(object, *id),
        _ => {}
    }
}
