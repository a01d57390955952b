//! Finds the object types that are equal, so that a table holds each once.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::schema::{Object, ObjectId, Shape, each_object};

const MAX_MERGE_ROUNDS: usize = 100;

/// Maps each object to the first one that is equal at every depth. SDKs declare most types twice, and some
/// hundreds of times. Types recurse, so this splits groups of look-alikes until none splits further.
pub(super) fn merge_equal_objects(objects: &[Object]) -> Vec<ObjectId> {
    fn outline(shape: &Shape, out: &mut Vec<usize>) {
        match shape {
            Shape::Scalar => out.push(0),
            Shape::Any => out.push(1),
            Shape::Object(_) => out.push(2),
            Shape::List(item) => {
                out.push(3);
                outline(item, out);
            }
            Shape::Map(item) => {
                out.push(4);
                outline(item, out);
            }
            Shape::Union(members) => {
                out.push(5 + members.len());
                for member in members {
                    outline(member, out);
                }
            }
        }
    }
    let mut groups = first_with_same_key(objects.iter().map(|object| {
        let mut shapes = Vec::new();
        for property in &object.properties {
            outline(&property.shape, &mut shapes);
        }
        let names: Vec<_> = object
            .properties
            .iter()
            .map(|p| (&p.name, &p.python_name, p.secret, p.is_set))
            .collect();
        (names, shapes)
    }));
    for _ in 0..MAX_MERGE_ROUNDS {
        let finer = first_with_same_key(objects.iter().zip(&groups).map(|(object, group)| {
            let mut children = Vec::new();
            for property in &object.properties {
                each_object(&property.shape, &mut |id| {
                    children.push(groups.get(id as usize))
                });
            }
            (group, children)
        }));
        if finer == groups {
            return groups;
        }
        groups = finer;
    }
    (0..).take(objects.len()).collect()
}

fn first_with_same_key<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> Vec<ObjectId> {
    let mut first = FxHashMap::default();
    keys.zip(0..)
        .map(|(key, id)| *first.entry(key).or_insert(id))
        .collect()
}
