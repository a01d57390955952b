//! Completes a property path, one step at a time.

use std::sync::Arc;

use indexmap::IndexMap;

use super::describe::describe;
use super::half_typed::{PROBE, Typed};
use crate::engine::{Evaluated, Live};
use crate::fix::{escaped, unquoted};
use crate::lang::language_of;
use crate::model::{Answer, Kind, Resource};
use crate::path::{PropertyPath, Step};
use crate::schema::Shape;
use crate::source::{Range, SourceFile};

const MAX_INDEXES: usize = 10;

pub struct Completion {
    /// The step that it adds.
    pub label: String,
    pub detail: String,
    pub documentation: String,
    /// From the start of the string's content, to be replaced by `text`.
    pub range: Range,
    pub text: String,
    /// What the text before the cursor is matched against.
    pub filter: String,
    pub is_set: bool,
}

/// Splits what is typed into the steps that are complete, and the start of the next with its `.` or `[`.
fn split(typed: &str) -> (&str, &str) {
    let (mut start, mut is_bracketed, mut is_quoted) = (0, false, false);
    for (at, character) in typed.char_indices() {
        match character {
            '"' if is_bracketed => is_quoted = !is_quoted,
            ']' if is_bracketed && !is_quoted => (start, is_bracketed) = (at + 1, false),
            '[' | '.' if !is_bracketed => (start, is_bracketed) = (at, character == '['),
            _ => {}
        }
    }
    typed.split_at(start)
}

/// Those that the resource sets come first.
pub fn complete(live: &mut Live, file: &Arc<SourceFile>, cursor: u32) -> Vec<Completion> {
    let Some(language) = language_of(&file.path) else {
        return Vec::new();
    };
    let Some(typed) = Typed::at(file, cursor, language) else {
        return Vec::new();
    };
    let (done, started) = split(file.slice(Range {
        end: cursor,
        ..typed.content
    }));
    let parent = done.replace("\\\"", "\"");
    let Ok(parent_path) = PropertyPath::parse(parent.trim_end_matches('.')) else {
        return Vec::new();
    };
    let ahead = file.slice(Range {
        start: cursor,
        ..typed.content
    });
    let rest_of_step = if started.starts_with('[') {
        ahead.find(']').map_or(0, |end| end + 1)
    } else {
        ahead.find(['.', '[']).unwrap_or(ahead.len())
    };
    let range = Range {
        start: typed.content.start,
        end: cursor + rest_of_step as u32,
    };

    live.set(&file.path, Some(&typed.mended(file, language)));
    let programs = live.programs(&file.path, false);
    live.set(&file.path, Some(&file.text));

    let mut found: IndexMap<Step, Completion> = IndexMap::new();
    for Evaluated { program, cli } in &programs {
        let is_reached = |resource: &&Resource| {
            resource
                .options
                .paths
                .iter()
                .any(|entry| &*entry.text == PROBE)
        };
        for resource in program
            .resources
            .iter()
            .filter(is_reached)
            .filter(|resource| !resource.is_component())
        {
            let (parent, parent_path) = &respelt(resource, &parent, &parent_path);
            for (step, shape) in next_steps(resource, parent_path) {
                let path = parent_path.child(step.clone());
                let spelt = resource
                    .spell(&path)
                    .get(resource.spell(parent_path).len()..)
                    .unwrap_or_default()
                    .to_owned();
                let is_in_brackets = started.starts_with('[');
                let spelt = match &step {
                    Step::Key(key) if is_in_brackets && !spelt.starts_with('[') => {
                        format!("[\"{key}\"]")
                    }
                    _ => spelt,
                };
                let whole = format!("{parent}{spelt}");
                let text = match typed.quote {
                    Some(quote) => escaped(&whole, quote, language.quoting),
                    None if range.end == typed.content.end => {
                        unquoted(&whole, language.quoting).unwrap_or(whole)
                    }
                    None => whole,
                };
                let filter = match typed.quote {
                    _ if started.starts_with('.') => {
                        format!("{done}.{}", spelt.trim_start_matches('.'))
                    }
                    Some(_) => text.clone(),
                    None => format!("{done}{spelt}"),
                };
                let is_set = path.0 != [Step::Wildcard]
                    && resource.inputs.reach(&path.0).iter().any(|value| {
                        value.is_set() == Answer::Yes
                            || (matches!(value.kind, Kind::Unknown(_))
                                && is_written(resource, &path))
                    });
                let completion = found.entry(step).or_insert_with(|| Completion {
                    label: spelt.trim_start_matches('.').to_owned(),
                    detail: shape.to_string(),
                    documentation: describe(resource, &path, cli),
                    range,
                    text,
                    filter,
                    is_set,
                });
                completion.is_set |= is_set;
            }
        }
    }
    let mut found: Vec<Completion> = found.into_values().collect();
    found.sort_by_key(|completion| !completion.is_set);
    found
}

/// A first step in the SDK's own spelling works only alone, so it is replaced once another follows.
fn respelt(resource: &Resource, text: &str, path: &PropertyPath) -> (String, PropertyPath) {
    let first = path.0.first().and_then(Step::as_key).unwrap_or_default();
    if let Some(names) = &resource.language.input_names
        && let Some(found) = resource.found()
        && let Some(input) = found
            .schema
            .properties(&found.schema.inputs)
            .iter()
            .find(|input| (names.is_named)(input, first))
    {
        let text = text.replacen(first, &input.name, 1);
        let path = PropertyPath::parse(&text).unwrap_or_else(|_| path.clone());
        return (text, path);
    }
    (text.to_owned(), path.clone())
}

/// Whether the last key stands in the program, whatever its value.
fn is_written(resource: &Resource, path: &PropertyPath) -> bool {
    let Some((Step::Key(key), parents)) = path.0.split_last() else {
        return false;
    };
    resource
        .inputs
        .reach(parents)
        .iter()
        .any(|holder| holder.field(key).is_some())
}

fn next_steps(resource: &Resource, parent: &PropertyPath) -> Vec<(Step, Shape)> {
    let values = resource.inputs.reach(&parent.0);
    let keys = || {
        values
            .iter()
            .filter_map(|value| value.as_object())
            .flat_map(|object| object.fields.keys())
    };
    let lengths = values.iter().filter_map(|value| {
        if let Kind::List(list) = &value.kind {
            Some(list.items.len())
        } else {
            None
        }
    });
    let length = lengths.max();
    let entries = |shape: &Shape| {
        let indexes =
            (0..length.unwrap_or(1).clamp(1, MAX_INDEXES)).map(|index| Step::Index(index as i64));
        std::iter::once(Step::Wildcard)
            .chain(indexes)
            .map(|step| (step, shape.clone()))
            .collect::<Vec<_>>()
    };
    let schema = resource.found().map(|found| &found.schema);
    let mut pending = match schema.map(|schema| schema.walk(&schema.inputs, parent)) {
        Some(Ok(trail)) => vec![trail.end.unwrap_or(Shape::Any)],
        Some(Err(_)) => Vec::new(),
        None => vec![Shape::Any],
    };
    let into_entry = schema.and_then(|schema| {
        schema
            .walk(&schema.inputs, &parent.child(Step::Index(0)))
            .ok()
    });
    let is_set = into_entry.is_some_and(|trail| trail.into_sets.contains(&parent.0.len()));
    let mut steps = Vec::new();
    while let Some(shape) = pending.pop() {
        match shape {
            Shape::Scalar => {}
            Shape::List(_) if is_set && !resource.tool().conventions().indexes_sets => {}
            Shape::Union(shapes) => pending.extend(shapes),
            Shape::List(entry) => steps.extend(entries(&entry)),
            Shape::Map(entry) => steps.extend(keys().map(|key| (Step::key(key), (*entry).clone()))),
            Shape::Any if length.is_some() => steps.extend(entries(&Shape::Any)),
            Shape::Any => steps.extend(keys().map(|key| (Step::key(key), Shape::Any))),
            Shape::Object(_) => {
                let properties = schema
                    .into_iter()
                    .flat_map(|schema| schema.properties(&shape));
                steps.extend(
                    properties.map(|property| (Step::key(&property.name), property.shape.clone())),
                );
            }
        }
    }
    if parent.0.is_empty() {
        steps.push((Step::Wildcard, Shape::Any));
    }
    if !resource.tool().conventions().has_wildcards {
        steps.retain(|(step, _)| *step != Step::Wildcard);
    }
    steps
}
