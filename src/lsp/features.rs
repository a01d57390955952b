//! Completion, hover and inlay hints, in the protocol's terms.

use std::collections::BTreeMap;

use gen_lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemTextEdit, CompletionList, Contents,
    Documentation, Hover, InlayHint, Label, MarkupContent, MarkupKind, Position, TextEdit,
};

use super::diagnostics::Converter;
use super::documents::Document;
use super::positions::Encoding;
use crate::assist::{self, Effect};
use crate::engine::Live;

fn markdown(value: String) -> MarkupContent {
    let kind = MarkupKind::Markdown;
    MarkupContent { kind, value }
}

pub fn completion(
    live: &mut Live,
    document: &Document,
    at: Position,
    encoding: Encoding,
) -> CompletionList {
    let file = &document.file;
    let mut list = CompletionList::default();
    for completion in assist::complete(live, file, encoding.offset(file, at)) {
        let rank = list.items.len();
        let mut detail = completion.detail;
        if completion.is_set {
            detail += ", set here";
        }
        list.items.push(CompletionItem {
            label: completion.label,
            kind: Some(CompletionItemKind::Property),
            detail: Some(detail),
            documentation: Some(Documentation::MarkupContent(markdown(
                completion.documentation,
            ))),
            sort_text: Some(format!("{rank:05}")),
            filter_text: Some(completion.filter),
            text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit {
                range: encoding.range(file, completion.range),
                new_text: completion.text,
            })),
            ..CompletionItem::default()
        });
    }
    list
}

pub fn hover(live: &Live, document: &Document, at: Position, encoding: Encoding) -> Option<Hover> {
    let file = &document.file;
    let assist::Hover {
        span,
        markdown: text,
    } = assist::hover(live, &file.path, encoding.offset(file, at))?;
    Some(Hover {
        contents: Contents::MarkupContent(markdown(text)),
        range: Some(encoding.range(&span.file, span.range)),
    })
}

/// What deploying does, at the end of each edited line.
pub fn inlay_hints(
    effects: &[Effect],
    document: &Document,
    converter: &Converter<'_>,
) -> Vec<InlayHint> {
    const MAX_ON_A_LINE: usize = 3;
    let file = &document.file;
    let mut by_line: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
    for effect in effects
        .iter()
        .filter(|effect| effect.place.span.path() == file.path)
    {
        if let Some(span) = converter.present(&effect.place) {
            by_line
                .entry(span.line())
                .or_default()
                .push(&effect.headline);
        }
    }
    let mut hints = Vec::new();
    for (line, mut headlines) in by_line {
        if headlines.len() > MAX_ON_A_LINE {
            headlines.truncate(MAX_ON_A_LINE);
            headlines.push("…");
        }
        hints.push(InlayHint {
            position: converter.encoding.range(file, file.line_range(line)).end,
            label: Label::String(headlines.join("; ")),
            padding_left: Some(true),
            padding_right: None,
            kind: None,
            text_edits: None,
            tooltip: None,
            data: None,
        });
    }
    hints
}
