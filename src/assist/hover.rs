//! Describes the path or property under the cursor.

use std::path::Path;

use super::describe::describe;
use crate::engine::{Evaluated, Live};
use crate::model::{Kind, Resource, Role, Value};
use crate::path::{PropertyPath, Step};
use crate::source::Span;

const MAX_TYPES: usize = 3;

pub struct Hover {
    pub span: Span,
    pub markdown: String,
}

struct Place<'a> {
    span: &'a Span,
    path: PropertyPath,
}

pub fn hover(live: &Live, file: &Path, cursor: u32) -> Option<Hover> {
    let is_here =
        |span: &Span| span.range.start <= cursor && cursor < span.range.end && span.path() == file;
    // Evaluating only as far as the options go is quicker, and enough for a path.
    hover_in(&live.options_of(file), &is_here)
        .or_else(|| hover_in(&live.resources_of(file), &is_here))
}

fn hover_in(evaluated: &[Evaluated], is_here: &dyn Fn(&Span) -> bool) -> Option<Hover> {
    let mut span = None;
    let mut texts = Vec::new();
    for Evaluated { program, cli } in evaluated {
        for resource in &program.resources {
            if matches!(resource.role, Role::LocalComponent { .. }) {
                continue;
            }
            let Some(place) = place(resource, is_here) else {
                continue;
            };
            let text = describe(resource, &place.path, cli);
            if texts.len() < MAX_TYPES && !texts.contains(&text) {
                texts.push(text);
            }
            span = Some(place.span.clone());
        }
    }
    Some(Hover {
        span: span?,
        markdown: texts.join("\n\n---\n\n"),
    })
}

fn place<'a>(resource: &'a Resource, is_here: &dyn Fn(&Span) -> bool) -> Option<Place<'a>> {
    for entry in &resource.options.paths {
        if is_here(&entry.span) {
            return Some(Place {
                span: &entry.span,
                path: entry.path.clone().ok()?,
            });
        }
    }
    key_in(&resource.inputs, &PropertyPath::default(), is_here)
}

fn key_in<'a>(
    value: &'a Value,
    path: &PropertyPath,
    is_here: &dyn Fn(&Span) -> bool,
) -> Option<Place<'a>> {
    match &value.kind {
        Kind::OneOf(options, _) => options
            .iter()
            .find_map(|option| key_in(option, path, is_here)),
        Kind::List(list) => list
            .items
            .iter()
            .find_map(|item| key_in(&item.value, &path.child(Step::Wildcard), is_here)),
        Kind::Object(object) => {
            for (key, field) in &object.fields {
                let path = path.child(Step::key(key));
                if let Some(inner) = key_in(&field.value, &path, is_here) {
                    return Some(inner);
                }
                if is_here(&field.key_span) {
                    let span = &field.key_span;
                    return Some(Place { span, path });
                }
                if is_here(&field.value.span)
                    && matches!(field.value.kind, Kind::Scalar(_) | Kind::Text(_))
                {
                    let span = &field.value.span;
                    return Some(Place { span, path });
                }
            }
            None
        }
        _ => None,
    }
}
