//! The steps that can follow a path, by the schema and by what the resource sets.

use crate::model::{Kind, Resource};
use crate::path::{PropertyPath, Step};
use crate::schema::Shape;

const MAX_INDEXES: usize = 10;

pub struct Next {
    pub step: Step,
    pub shape: Shape,
}

impl Next {
    fn new(step: Step, shape: &Shape) -> Self {
        let shape = shape.clone();
        Self { step, shape }
    }
}

/// What the program writes at a path.
#[derive(Default)]
struct Written {
    keys: Vec<Step>,
    /// Of the longest list, if there is one.
    length: Option<usize>,
}

impl Written {
    fn at(resource: &Resource, path: &PropertyPath) -> Self {
        let mut written = Self::default();
        for value in resource.inputs.reach(&path.0) {
            if let Some(object) = value.as_object() {
                written
                    .keys
                    .extend(object.fields.keys().map(|key| Step::key(key)));
            }
            if let Kind::List(list) = &value.kind {
                written.length = written.length.max(Some(list.items.len()));
            }
        }
        written
    }

    fn entries(&self, shape: &Shape) -> Vec<Next> {
        let mut steps = vec![Next::new(Step::Wildcard, shape)];
        for index in 0..self.length.unwrap_or(1).clamp(1, MAX_INDEXES) {
            steps.push(Next::new(Step::Index(index as i64), shape));
        }
        steps
    }

    fn fields(&self, shape: &Shape) -> impl Iterator<Item = Next> {
        self.keys.iter().map(|key| Next::new(key.clone(), shape))
    }
}

pub fn next_steps(resource: &Resource, parent: &PropertyPath) -> Vec<Next> {
    let conventions = resource.tool().conventions();
    let written = Written::at(resource, parent);
    let schema = resource.found().map(|found| &found.schema);
    let mut pending = match schema.map(|schema| schema.walk(&schema.inputs, parent)) {
        Some(Ok(trail)) => vec![trail.end.unwrap_or(Shape::Any)],
        Some(Err(_)) => Vec::new(),
        None => vec![Shape::Any],
    };
    let is_set = schema.is_some_and(|schema| {
        schema
            .walk(&schema.inputs, &parent.child(Step::Index(0)))
            .is_ok_and(|trail| trail.into_sets.contains(&parent.0.len()))
    });
    let mut steps = Vec::new();
    while let Some(shape) = pending.pop() {
        match shape {
            Shape::Scalar => {}
            Shape::List(_) if is_set && !conventions.indexes_sets => {}
            Shape::Union(shapes) => pending.extend(shapes),
            Shape::List(entry) => steps.extend(written.entries(&entry)),
            Shape::Map(entry) => steps.extend(written.fields(&entry)),
            Shape::Any if written.length.is_some() => steps.extend(written.entries(&Shape::Any)),
            Shape::Any => steps.extend(written.fields(&Shape::Any)),
            Shape::Object(_) => {
                let Some(schema) = schema else { continue };
                for property in schema.properties(&shape) {
                    steps.push(Next::new(Step::key(&property.name), &property.shape));
                }
            }
        }
    }
    if parent.0.is_empty() {
        steps.push(Next::new(Step::Wildcard, &Shape::Any));
    }
    if !conventions.has_wildcards {
        steps.retain(|next| next.step != Step::Wildcard);
    }
    steps
}
