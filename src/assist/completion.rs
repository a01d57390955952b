//! Completes a property path, one step at a time.

use std::sync::Arc;

use indexmap::IndexMap;

use super::describe::describe;
use super::half_typed::{PROBE, Typed};
use super::next_steps::{Next, next_steps};
use crate::engine::{Evaluated, Live};
use crate::fix::{escaped, unquoted};
use crate::lang::language_of;
use crate::model::{Answer, Kind, Quoting, Resource};
use crate::path::{PropertyPath, Step};
use crate::source::{Range, SourceFile};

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
    let Some(parent) = Parent::parse(done) else {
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

    let request = Request {
        typed: &typed,
        quoting: language.quoting,
        done,
        started,
        range,
    };

    live.set(&file.path, Some(&typed.mended(file, language)));
    let programs = live.options_of(&file.path);
    live.set(&file.path, Some(&file.text));

    let mut found: IndexMap<Step, Completion> = IndexMap::new();
    for Evaluated { program, cli } in &programs {
        for resource in &program.resources {
            let is_reached = resource
                .options
                .paths
                .iter()
                .any(|entry| &*entry.text == PROBE);
            if !is_reached || resource.is_component() {
                continue;
            }
            let parent = parent.respelt(resource);
            for Next { step, shape } in next_steps(resource, &parent.path) {
                let path = parent.path.child(step.clone());
                let spelt = request.spell_step(resource, &parent.path, &step);
                let completion = found.entry(step).or_insert_with(|| {
                    let text = request.quoted(format!("{}{spelt}", parent.text));
                    Completion {
                        label: spelt.trim_start_matches('.').to_owned(),
                        detail: shape.to_string(),
                        documentation: describe(resource, &path, cli),
                        range,
                        filter: request.filter(&spelt, &text),
                        text,
                        is_set: false,
                    }
                });
                completion.is_set |= is_set(resource, &path);
            }
        }
    }
    let mut found: Vec<Completion> = found.into_values().collect();
    found.sort_by_key(|completion| !completion.is_set);
    found
}

/// What is typed, which decides how a completion is written.
struct Request<'a> {
    typed: &'a Typed,
    quoting: Quoting,
    /// The steps that are complete.
    done: &'a str,
    /// The start of the next, with its `.` or `[`.
    started: &'a str,
    range: Range,
}

impl Request<'_> {
    fn spell_step(&self, resource: &Resource, parent: &PropertyPath, step: &Step) -> String {
        let whole = resource.spell(&parent.child(step.clone()));
        let spelt = whole
            .get(resource.spell(parent).len()..)
            .unwrap_or_default();
        if let Step::Key(key) = step
            && self.started.starts_with('[')
            && !spelt.starts_with('[')
        {
            return format!("[\"{key}\"]");
        }
        spelt.to_owned()
    }

    fn quoted(&self, whole: String) -> String {
        match self.typed.quote {
            Some(quote) => escaped(&whole, quote, self.quoting),
            None if self.range.end == self.typed.content.end => {
                unquoted(&whole, self.quoting).unwrap_or(whole)
            }
            None => whole,
        }
    }

    fn filter(&self, step: &str, text: &str) -> String {
        if self.started.starts_with('.') {
            format!("{}.{}", self.done, step.trim_start_matches('.'))
        } else if self.typed.quote.is_some() {
            text.to_owned()
        } else {
            format!("{}{step}", self.done)
        }
    }
}

/// The steps that are complete.
#[derive(Clone)]
struct Parent {
    text: String,
    path: PropertyPath,
}

impl Parent {
    fn parse(done: &str) -> Option<Self> {
        let text = done.replace("\\\"", "\"");
        let path = PropertyPath::parse(text.trim_end_matches('.')).ok()?;
        Some(Self { text, path })
    }

    /// A first step in the SDK's own spelling works only alone, so it is replaced once another follows.
    fn respelt(&self, resource: &Resource) -> Self {
        let (Some(names), Some(found)) = (&resource.language.input_names, resource.found()) else {
            return self.clone();
        };
        let first = self
            .path
            .0
            .first()
            .and_then(Step::as_key)
            .unwrap_or_default();
        let inputs = found.schema.properties(&found.schema.inputs);
        let Some(input) = inputs.iter().find(|input| (names.is_named)(input, first)) else {
            return self.clone();
        };
        let text = self.text.replacen(first, &input.name, 1);
        let path = PropertyPath::parse(&text).unwrap_or_else(|_| self.path.clone());
        Self { text, path }
    }
}

fn is_set(resource: &Resource, path: &PropertyPath) -> bool {
    if path.0 == [Step::Wildcard] {
        return false;
    }
    resource.inputs.reach(&path.0).iter().any(|value| {
        value.is_set() == Answer::Yes
            || (matches!(value.kind, Kind::Unknown(_)) && is_written(resource, path))
    })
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
