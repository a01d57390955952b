//! Packs a package into a table. The same package always gives the same bytes.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::codec::Encoder;
use super::merge::merge_equal_objects;
use super::{MAGIC, TABLE_FORMAT, Table, TableError};
use crate::schema::package::{Package, Resource, each_object, map_objects};
use crate::schema::{Object, ObjectId, Property, Shape};

/// A block closes once it holds this many properties and aliases: larger blocks deflate better but open more slowly.
const BLOCK_WEIGHT: usize = 2500;

type IdSet = IndexSet<ObjectId, FxBuildHasher>;

impl Table {
    pub fn build(package: &Package) -> Result<Self, TableError> {
        let mut resources: Vec<&Resource> = package.resources.iter().collect();
        resources.sort_by_key(|resource| (&resource.token, &resource.node_class));
        let merged = merge_equal_objects(&package.objects);
        let merged = |id: ObjectId| merged.get(id as usize).copied();

        let mut blocks = Vec::new();
        let mut rest = resources.as_slice();
        while !rest.is_empty() {
            let (block, later) = rest.split_at(block_length(rest, &package.objects, &merged));
            blocks.push((
                block.len(),
                deflate(&encode_block(block, &package.objects, &merged)),
            ));
            rest = later;
        }
        let index: String = resources.iter().copied().map(index_line).collect();
        let index = deflate(index.as_bytes());

        let mut encoder = Encoder {
            bytes: MAGIC.to_vec(),
        };
        // A table that needs nothing of the later format stays readable for earlier releases.
        let is_of_first_format = resources.iter().all(|resource| {
            resource.replacement.defaults.is_empty() && resource.replacement.named_by.is_empty()
        });
        encoder.number(if is_of_first_format { 1 } else { TABLE_FORMAT });
        encoder.info(&package.info);
        encoder.number(index.len());
        encoder.list(&blocks, |encoder, (count, bytes)| {
            encoder.number(*count);
            encoder.number(bytes.len());
        });
        encoder.bytes.extend(index);
        encoder
            .bytes
            .extend(blocks.into_iter().flat_map(|(_, bytes)| bytes));
        Self::open(encoder.bytes)
    }
}

fn deflate(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, 8)
}

fn index_line(resource: &Resource) -> String {
    let python_class = if resource.python_class == resource.node_class {
        ""
    } else {
        &resource.python_class
    };
    let former: Vec<&str> = resource
        .aliases
        .iter()
        .map(String::as_str)
        .filter(|alias| !names_api_version(alias))
        .collect();
    let fields = [
        &resource.token,
        &resource.node_class,
        python_class,
        &former.join(" "),
    ];
    fields
        .map(|field| field.replace(char::is_control, ""))
        .join("\t")
        + "\n"
}

/// Such an alias (`storage/v20220901`) has properties of its own, so it must not find this type.
fn names_api_version(token: &str) -> bool {
    token
        .split("/v")
        .skip(1)
        .any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// How many of `resources` go into the next block: at least one.
fn block_length(
    resources: &[&Resource],
    objects: &[Object],
    merged: &impl Fn(ObjectId) -> Option<ObjectId>,
) -> usize {
    let (mut reached, mut visited, mut weight) = (IdSet::default(), 0, 0);
    for (position, resource) in resources.iter().enumerate() {
        let before = weight;
        weight += 1 + resource.aliases.len() / 2;
        for root in [&resource.inputs, &resource.outputs] {
            each_object(root, &mut |id| reached.extend(merged(id)));
        }
        while let Some(object) = reached
            .get_index(visited)
            .and_then(|&id| objects.get(id as usize))
        {
            visited += 1;
            weight += object.properties.len();
            for property in &object.properties {
                each_object(&property.shape, &mut |id| reached.extend(merged(id)));
            }
        }
        // A resource that adds little shares its types with the block, and would repeat them in the next.
        let added = weight - before;
        if before >= BLOCK_WEIGHT && (added > 12 || before >= 2 * BLOCK_WEIGHT) {
            return position;
        }
    }
    resources.len()
}

/// Numbers the objects in the order in which the block first names them.
fn encode_block(
    resources: &[&Resource],
    objects: &[Object],
    merged: &impl Fn(ObjectId) -> Option<ObjectId>,
) -> Vec<u8> {
    let renumber = |shape: &Shape, ids: &mut IdSet| {
        map_objects(shape, &mut |id| {
            merged(id).map_or(Shape::Any, |id| Shape::Object(ids.insert_full(id).0 as u32))
        })
    };
    let mut ids = IdSet::default();
    let resources: Vec<Resource> = resources
        .iter()
        .map(|&resource| Resource {
            inputs: renumber(&resource.inputs, &mut ids),
            outputs: renumber(&resource.outputs, &mut ids),
            ..resource.clone()
        })
        .collect();
    let mut local = Vec::new();
    while let Some(object) = ids
        .get_index(local.len())
        .and_then(|&id| objects.get(id as usize))
    {
        let renumbered = |property: &Property| Property {
            shape: renumber(&property.shape, &mut ids),
            ..property.clone()
        };
        local.push(Object {
            properties: object.properties.iter().map(renumbered).collect(),
        });
    }
    let mut encoder = Encoder::default();
    encoder.block(&resources, &local);
    encoder.bytes
}
