//! Describes the path or property under the cursor.

use std::path::Path;

use super::describe::describe;
use crate::engine::{Evaluated, Live};
use crate::model::{Kind, Resource, Value};
use crate::path::{PropertyPath, Step};
use crate::source::Span;

const MAX_TYPES: usize = 3;

type Place<'a> = Option<(&'a Span, PropertyPath)>;

/// The place that is described, and Markdown.
pub fn hover(live: &Live, file: &Path, cursor: u32) -> Option<(Span, String)> {
    let is_here =
        |span: &Span| span.range.start <= cursor && cursor < span.range.end && span.path() == file;
    [false, true].into_iter().find_map(|is_whole| {
        let (mut span, mut texts) = (None, Vec::new());
        for Evaluated { program, cli } in &live.programs(file, is_whole) {
            for resource in program
                .resources
                .iter()
                .filter(|resource| !resource.is_component())
            {
                let Some((at, path)) = place(resource, &is_here) else {
                    continue;
                };
                let text = describe(resource, &path, cli);
                texts.extend((texts.len() < MAX_TYPES && !texts.contains(&text)).then_some(text));
                span = Some(at.clone());
            }
        }
        Some((span?, texts.join("\n\n---\n\n")))
    })
}

fn place<'a>(resource: &'a Resource, is_here: &dyn Fn(&Span) -> bool) -> Place<'a> {
    match resource
        .options
        .paths
        .iter()
        .find(|entry| is_here(&entry.span))
    {
        Some(entry) => Some((&entry.span, entry.path.clone().ok()?)),
        None => key_in(&resource.inputs, &PropertyPath::default(), is_here),
    }
}

fn key_in<'a>(value: &'a Value, path: &PropertyPath, is_here: &dyn Fn(&Span) -> bool) -> Place<'a> {
    match &value.kind {
        Kind::OneOf(options, _) => options
            .iter()
            .find_map(|option| key_in(option, path, is_here)),
        Kind::List(list) => list
            .items
            .iter()
            .find_map(|item| key_in(&item.value, &path.child(Step::Wildcard), is_here)),
        Kind::Object(object) => object.fields.iter().find_map(|(key, field)| {
            let below = path.child(Step::key(key));
            key_in(&field.value, &below, is_here)
                .or_else(|| is_here(&field.key_span).then_some((&field.key_span, below)))
        }),
        _ => None,
    }
}
