//! Collects a provider's types by name, in any order, and links them into a package.

use rustc_hash::FxHashMap;

use super::marks::{Mark, Marks};
use crate::catalog::SchemaError;
use crate::schema::{
    Object, ObjectId, Package, PackageInfo, Property, Resource, Shape, map_objects,
};

pub(super) struct Member {
    pub property: Property,
    pub mark: Mark,
}

impl Member {
    pub fn new(name: &str, shape: Shape) -> Self {
        let property = Property {
            name: name.to_owned(),
            python_name: None,
            shape,
            secret: false,
            is_set: false,
        };
        Self {
            property,
            mark: Mark::default(),
        }
    }
}

#[derive(Default)]
pub(super) struct Graph {
    ids: FxHashMap<String, ObjectId>,
    /// What a reference to each id turns into. It stays `Any` for a name that is never defined.
    meanings: Vec<Shape>,
    objects: Vec<Object>,
    marks: Marks,
    pub resources: Vec<Resource>,
}

impl Graph {
    pub fn reference(&mut self, name: &str) -> Shape {
        Shape::Object(self.id(name))
    }

    pub fn define_scalar(&mut self, name: &str) {
        let id = self.id(name);
        self.meanings[id as usize] = Shape::Scalar;
    }

    /// A named type with no properties is how several providers spell "free-form", so it stays open.
    pub fn define_object(&mut self, name: &str, members: Vec<Member>) {
        if !members.is_empty() {
            let id = self.id(name);
            self.fill(id, members);
        }
    }

    pub fn anonymous_object(&mut self, members: Vec<Member>) -> Shape {
        let id = self.fresh_id();
        self.fill(id, members);
        Shape::Object(id)
    }

    pub fn finish(mut self, info: PackageInfo) -> Result<Package, SchemaError> {
        if self.resources.is_empty() {
            return Err(SchemaError::NoResources);
        }
        let link = |shape: &mut Shape| {
            if *shape != Shape::Scalar {
                *shape = map_objects(shape, &mut |id| {
                    self.meanings
                        .get(id as usize)
                        .cloned()
                        .unwrap_or(Shape::Any)
                });
            }
        };
        for object in &mut self.objects {
            for property in &mut object.properties {
                link(&mut property.shape);
            }
        }
        for resource in &mut self.resources {
            link(&mut resource.inputs);
            link(&mut resource.outputs);
            resource.aliases.sort();
            resource.aliases.dedup();
        }
        self.marks.add_paths(&self.objects, &mut self.resources);
        Ok(Package {
            info,
            resources: self.resources,
            objects: self.objects,
        })
    }

    fn id(&mut self, name: &str) -> ObjectId {
        if let Some(id) = self.ids.get(name) {
            return *id;
        }
        let id = self.fresh_id();
        self.ids.insert(name.to_owned(), id);
        id
    }

    fn fresh_id(&mut self) -> ObjectId {
        self.meanings.push(Shape::Any);
        self.objects.push(Object::default());
        (self.objects.len() - 1) as ObjectId
    }

    fn fill(&mut self, id: ObjectId, mut members: Vec<Member>) {
        members.sort_by(|a, b| a.property.name.cmp(&b.property.name));
        for (position, member) in members.iter().enumerate() {
            self.marks.set(id, position, member.mark);
        }
        self.meanings[id as usize] = Shape::Object(id);
        self.objects[id as usize].properties =
            members.into_iter().map(|member| member.property).collect();
    }
}
