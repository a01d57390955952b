//! Walks a value beside its shape in a schema.

use crate::model::{Kind, Object, Value};
use crate::schema::{ObjectId, Shape};

/// Visits the outermost objects that have an object type, through alternatives, lists and maps.
pub(super) fn for_each_typed_object(
    value: &mut Value,
    shape: &Shape,
    visit: &mut dyn FnMut(&mut Object, ObjectId),
) {
    match (&mut value.kind, shape) {
        (Kind::OneOf(options, _), _) => options
            .iter_mut()
            .for_each(|option| for_each_typed_object(option, shape, visit)),
        (_, Shape::Union(shapes)) => shapes
            .iter()
            .for_each(|shape| for_each_typed_object(value, shape, visit)),
        (Kind::List(list), Shape::List(entry)) => list
            .items
            .iter_mut()
            .for_each(|item| for_each_typed_object(&mut item.value, entry, visit)),
        (Kind::Object(object), Shape::Map(entry)) => object
            .fields
            .values_mut()
            .for_each(|field| for_each_typed_object(&mut field.value, entry, visit)),
        (Kind::Object(object), Shape::Object(id)) => visit(object, *id),
        _ => {}
    }
}
