//! Turns replacement marks on the properties of types into paths from each resource.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::schema::{Object, ObjectId, Resource, Shape, each_object};

/// Shared types can give exponentially many paths. Those past the budget stay unknown.
const STEPS_PER_RESOURCE: usize = 20_000;
const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Replaces {
    Always,
    Sometimes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Mark {
    pub injected: bool,
    pub by_provider: Option<Replaces>,
}

#[derive(Default)]
pub(super) struct Marks(FxHashMap<(ObjectId, usize), Mark>);

impl Marks {
    pub fn set(&mut self, object: ObjectId, position: usize, mark: Mark) {
        if mark != Mark::default() {
            self.0.insert((object, position), mark);
        }
    }

    fn get(&self, object: ObjectId, position: usize) -> Mark {
        self.0.get(&(object, position)).copied().unwrap_or_default()
    }

    pub fn add_paths(&self, objects: &[Object], resources: &mut [Resource]) {
        if self.0.is_empty() {
            return;
        }
        let mut walk = Walk {
            objects,
            marks: self,
            useful: self.leading_to_marks(objects),
            open: Vec::new(),
            steps: 0,
        };
        for resource in resources {
            let facts = &mut resource.replacement;
            // As in the SDK generators: from the outputs, into the entries of a marked collection, and no further.
            walk.run(&resource.outputs, &mut |path, shape, mark| {
                if mark.injected {
                    facts
                        .injected
                        .push(format!("{path}{}", entries_of(shape).0));
                }
                !mark.injected
            });
            walk.run(&resource.inputs, &mut |path, shape, mark| {
                match mark.by_provider {
                    Some(Replaces::Always) if !self.is_partly_marked(objects, shape) => {
                        facts.by_provider.push(path.to_owned());
                    }
                    Some(_) => facts.sometimes_by_provider.push(path.to_owned()),
                    None => {}
                }
                true
            });
        }
    }

    /// A marked block whose fields differ in their marks is replaced when it comes or goes, but not for every edit.
    fn is_partly_marked(&self, objects: &[Object], shape: &Shape) -> bool {
        let Shape::Object(id) = *entries_of(shape).1 else {
            return false;
        };
        let count = objects
            .get(id as usize)
            .map_or(0, |object| object.properties.len());
        let marked = (0..count)
            .filter(|&position| self.get(id, position).by_provider.is_some())
            .count();
        0 < marked && marked < count
    }

    fn leading_to_marks(&self, objects: &[Object]) -> FxHashSet<ObjectId> {
        let mut parents: FxHashMap<ObjectId, Vec<ObjectId>> = FxHashMap::default();
        for (object, id) in objects.iter().zip(0..) {
            for property in &object.properties {
                each_object(&property.shape, &mut |child| {
                    parents.entry(child).or_default().push(id)
                });
            }
        }
        let mut pending: Vec<ObjectId> = self.0.keys().map(|(id, _)| *id).collect();
        let mut useful = FxHashSet::default();
        while let Some(id) = pending.pop() {
            useful.insert(id);
            pending.extend(parents.remove(&id).unwrap_or_default());
        }
        useful
    }
}

/// The wildcards that lead through lists and maps, and the shape that they arrive at.
fn entries_of(mut shape: &Shape) -> (String, &Shape) {
    let mut wildcards = String::new();
    while let Shape::List(item) | Shape::Map(item) = shape {
        wildcards.push_str(if matches!(shape, Shape::List(_)) {
            "[*]"
        } else {
            ".*"
        });
        shape = item;
    }
    (wildcards, shape)
}

struct Walk<'a> {
    objects: &'a [Object],
    marks: &'a Marks,
    useful: FxHashSet<ObjectId>,
    open: Vec<ObjectId>,
    steps: usize,
}

impl Walk<'_> {
    /// `visit` says whether to look below the property.
    fn run(&mut self, root: &Shape, visit: &mut impl FnMut(&str, &Shape, Mark) -> bool) {
        self.steps = 0;
        self.descend(root, "", visit);
    }

    fn descend(
        &mut self,
        shape: &Shape,
        path: &str,
        visit: &mut impl FnMut(&str, &Shape, Mark) -> bool,
    ) {
        let (wildcards, &Shape::Object(id)) = entries_of(shape) else {
            return;
        };
        let Some(object) = self.objects.get(id as usize) else {
            return;
        };
        let exhausted = self.steps > STEPS_PER_RESOURCE || self.open.len() > MAX_DEPTH;
        if exhausted || !self.useful.contains(&id) || self.open.contains(&id) {
            return;
        }
        self.open.push(id);
        for (position, property) in object.properties.iter().enumerate() {
            self.steps += 1;
            let path = format!(
                "{path}{wildcards}{}{}",
                if path.is_empty() { "" } else { "." },
                property.name
            );
            if visit(&path, &property.shape, self.marks.get(id, position)) {
                self.descend(&property.shape, &path, visit);
            }
        }
        self.open.pop();
    }
}
