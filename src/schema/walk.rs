//! How a property path fits a resource type.

use super::{Property, ResourceSchema, Shape, facts};
use crate::path::{PropertyPath, Step};

/// Longer paths are cut short here, which also bounds the search through unions and wildcards.
const MAX_STEPS_TRIED: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fit {
    Input(Trail),
    OutputOnly,
    Miss(Miss),
}

/// What a path passed through.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trail {
    /// The positions of the steps that go into a list.
    pub into_lists: Vec<usize>,
    /// Those of them that go into a set.
    pub into_sets: Vec<usize>,
    /// The positions of the steps that are keys of a map.
    pub into_maps: Vec<usize>,
    /// The positions of the steps that name a property, as opposed to a map key.
    pub properties: Vec<usize>,
    /// The position from which the schema allows anything.
    pub open_from: Option<usize>,
    pub is_secret: bool,
    /// The shape at the end.
    pub end: Option<Shape>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Miss {
    /// The position of the step that does not fit.
    pub at: usize,
    pub kind: MissKind,
    /// What that step was applied to.
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MissKind {
    UnknownName,
    IndexOnObject,
    NameOnList,
    BelowScalar,
    /// The steps from the one before are the parts of one map key.
    DottedKey,
    NegativeIndex,
}

impl ResourceSchema {
    pub fn properties(&self, shape: &Shape) -> &[Property] {
        match shape {
            Shape::Object(id) => self
                .object(*id)
                .map(|object| &object.properties[..])
                .unwrap_or_default(),
            _ => &[],
        }
    }

    pub fn walk(&self, root: &Shape, path: &PropertyPath) -> Result<Trail, Miss> {
        Walk {
            schema: self,
            steps: &path.0,
            fuel: MAX_STEPS_TRIED,
        }
        .from(root, 0)
    }

    /// CloudFormation lists every input that cannot be updated.
    /// For other providers, only what was seen to update counts.
    pub fn is_known_to_update(&self, path: &PropertyPath) -> bool {
        let is_seen =
            |listed: &String| PropertyPath::parse(listed).is_ok_and(|listed| listed.contains(path));
        // A document may be written as an object, where the schema has a string.
        let typed = match facts::is_document(&self.token, &path.prefix(1)) {
            true => &path.prefix(1),
            false => path,
        };
        facts::replaces_only_listed(&self.token)
            || (facts::updates_unlisted_inputs(&self.token)
                || facts::updates_in_place(&self.token, path)
                || self.replacement.in_place.iter().any(is_seen))
                && self.walk(&self.inputs, typed).is_ok()
    }

    /// What the provider takes for an input that is left out.
    pub fn default_of(&self, path: &PropertyPath) -> Option<serde_json::Value> {
        let name = path.0.last()?.as_key()?;
        let entries = self
            .replacement
            .defaults
            .iter()
            .filter_map(|entry| entry.split_once('='));
        let (_, value) =
            entries
                .filter(|(listed, _)| listed.ends_with(name))
                .find(|(listed, _)| {
                    PropertyPath::parse(listed)
                        .is_ok_and(|listed| listed.0.len() == path.0.len() && listed.contains(path))
                })?;
        serde_json::from_str(value).ok()
    }

    /// Whether the path goes into an input that may hold anything.
    pub fn is_untyped(&self, path: &PropertyPath) -> bool {
        self.walk(&self.inputs, path)
            .is_ok_and(|trail| trail.open_from.is_some())
    }

    pub fn fit(&self, path: &PropertyPath) -> Fit {
        let input_miss = match self.walk(&self.inputs, path) {
            Ok(trail) => return Fit::Input(trail),
            Err(miss) => miss,
        };
        if let [Step::Key(name)] = &path.0[..]
            && self.format().unlisted_outputs().contains(&name.as_str())
        {
            return Fit::OutputOnly;
        }
        match self.walk(&self.outputs, path) {
            Ok(trail) if trail.open_from.is_none_or(|open| open > input_miss.at) => Fit::OutputOnly,
            Err(miss) if miss.at > input_miss.at => Fit::Miss(miss),
            _ => Fit::Miss(input_miss),
        }
    }
}

struct Walk<'a> {
    schema: &'a ResourceSchema,
    steps: &'a [Step],
    fuel: usize,
}

impl Walk<'_> {
    fn from(&mut self, shape: &Shape, at: usize) -> Result<Trail, Miss> {
        const MAX_LENGTH: usize = 200;
        let Some(step) = self.steps.get(at) else {
            return Ok(Trail {
                end: Some(shape.clone()),
                ..Trail::default()
            });
        };
        let miss = |kind| Miss {
            at,
            kind,
            shape: shape.clone(),
        };
        self.fuel = self.fuel.saturating_sub(1);
        match (shape, step) {
            _ if *shape == Shape::Any || self.fuel == 0 || at > MAX_LENGTH => Ok(Trail {
                open_from: Some(at),
                ..Trail::default()
            }),
            (Shape::Union(shapes), _) => self
                .best(shapes.iter(), at)
                .unwrap_or_else(|| Err(miss(MissKind::BelowScalar))),
            (Shape::List(_), Step::Index(index)) if *index < 0 => {
                Err(miss(MissKind::NegativeIndex))
            }
            (Shape::List(entry), Step::Index(_) | Step::Wildcard) => {
                let mut trail = self.from(entry, at + 1)?;
                trail.into_lists.push(at);
                Ok(trail)
            }
            (Shape::List(_), Step::Key(_)) => Err(miss(MissKind::NameOnList)),
            (Shape::Map(_) | Shape::Object(_), Step::Index(_)) => {
                Err(miss(MissKind::IndexOnObject))
            }
            (Shape::Map(entry), _) => self.map_entry(entry, at),
            (Shape::Object(_), Step::Key(name)) => {
                let property = self
                    .schema
                    .properties(shape)
                    .iter()
                    .find(|property| property.name == *name)
                    .ok_or_else(|| miss(MissKind::UnknownName))?;
                let mut trail = self.from(&property.shape, at + 1)?;
                trail.properties.push(at);
                if property.is_set && trail.into_lists.contains(&(at + 1)) {
                    trail.into_sets.push(at + 1);
                }
                trail.is_secret |= property.secret;
                Ok(trail)
            }
            (Shape::Object(_), Step::Wildcard) if at + 1 == self.steps.len() => {
                Ok(Trail::default())
            }
            (Shape::Object(_), Step::Wildcard) => {
                // `block[*].x`, written for a list, when the object has `x` itself.
                let is_meant_for_list = at > 0 && self.from(shape, at + 1).is_ok();
                let shapes = self
                    .schema
                    .properties(shape)
                    .iter()
                    .map(|property| &property.shape);
                let shapes =
                    shapes.filter(|shape| !is_meant_for_list || matches!(shape, Shape::Object(_)));
                self.best(shapes, at + 1)
                    .filter(Result::is_ok)
                    .unwrap_or_else(|| Err(miss(MissKind::IndexOnObject)))
            }
            (Shape::Scalar | Shape::Any, _) => Err(miss(MissKind::BelowScalar)),
        }
    }

    fn map_entry(&mut self, entry: &Shape, at: usize) -> Result<Trail, Miss> {
        let mut miss = match self.from(entry, at + 1) {
            Ok(mut trail) => {
                trail.into_maps.push(at);
                return Ok(trail);
            }
            Err(miss) => miss,
        };
        if miss.kind == MissKind::BelowScalar
            && miss.at == at + 1
            && self.steps[at..].iter().all(|step| step.as_key().is_some())
        {
            miss.kind = MissKind::DottedKey;
        }
        Err(miss)
    }

    /// The first shape that fits, or else the miss that got furthest.
    fn best<'s>(
        &mut self,
        shapes: impl Iterator<Item = &'s Shape>,
        at: usize,
    ) -> Option<Result<Trail, Miss>> {
        let mut misses = Vec::new();
        for shape in shapes {
            match self.from(shape, at) {
                Ok(trail) => return Some(Ok(trail)),
                Err(miss) => misses.push(miss),
            }
        }
        misses
            .into_iter()
            .max_by_key(|miss| (miss.at, miss.kind == MissKind::UnknownName))
            .map(Err)
    }
}
