//! Completion, hover and code actions, in the protocol's terms.

use serde_json::{Value, json};

use super::diagnostics::Converter;
use super::documents::Document;
use super::positions::{Encoding, Position, Range};
use crate::assist::{self, Completion};
use crate::engine::Live;
use crate::model::finding::{Finding, Rule, TextEdit};
use crate::policy::comment_above;

const PROPERTY_KIND: u8 = 10;

fn markdown(text: &str) -> Value {
    json!({"kind": "markdown", "value": text})
}

pub fn completion(live: &mut Live, document: &Document, at: Position, encoding: Encoding) -> Value {
    let file = &document.file;
    let item = |(rank, completion): (usize, Completion)| {
        json!({
            "label": completion.label,
            "kind": PROPERTY_KIND,
            "detail": if completion.is_set { completion.detail + ", set here" } else { completion.detail },
            "documentation": markdown(&completion.documentation),
            "sortText": format!("{rank:05}"),
            "filterText": completion.filter,
            "textEdit": {"range": encoding.range(file, completion.range), "newText": completion.text},
        })
    };
    let items = assist::complete(live, file, encoding.offset(file, at))
        .into_iter()
        .enumerate()
        .map(item);
    json!({"isIncomplete": false, "items": items.collect::<Vec<_>>()})
}

pub fn hover(live: &Live, document: &Document, at: Position, encoding: Encoding) -> Value {
    let found = assist::hover(
        live,
        &document.file.path,
        encoding.offset(&document.file, at),
    );
    found.map_or(
        Value::Null,
        |(span, text)| json!({"contents": markdown(&text), "range": encoding.range(&span.file, span.range)}),
    )
}

pub fn code_actions(
    findings: &[Finding],
    document: &Document,
    asked: Range,
    converter: &Converter<'_>,
) -> Value {
    let (file, encoding) = (&document.file, converter.encoding);
    let is_asked = |finding: &&Finding| {
        let own = encoding.range(&finding.span.file, finding.span.range);
        finding.span.path() == file.path && own.start <= asked.end && asked.start <= own.end
    };
    let action = |finding: &Finding, title: String, edit: &TextEdit, is_preferred: bool| {
        let edit = json!({"range": encoding.range(file, edit.range), "newText": edit.text});
        json!({
            "title": title,
            "kind": "quickfix",
            "isPreferred": is_preferred,
            "diagnostics": [converter.finding(finding)],
            "edit": {"changes": {&document.uri: [edit]}},
        })
    };
    let fixes = findings.iter().filter(is_asked).filter_map(|finding| {
        let fix = finding.fix.as_ref()?;
        Some(action(finding, fix.title.clone(), fix.edit()?, true))
    });
    let can_suppress = |finding: &&Finding| {
        !matches!(finding.rule, Rule::UnusedSuppression | Rule::UnreadableFile)
    };
    let suppressions = findings
        .iter()
        .filter(is_asked)
        .filter(can_suppress)
        .filter_map(|finding| {
            Some(action(
                finding,
                format!("Suppress `{}` on this line", finding.rule),
                &comment_above(finding)?,
                false,
            ))
        });
    fixes.chain(suppressions).collect()
}
