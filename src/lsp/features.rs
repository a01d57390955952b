//! Completion, hover and code actions, in the protocol's terms.

use gen_lsp_types::{
    CodeAction, CodeActionKind, CompletionItem, CompletionItemKind, CompletionItemTextEdit,
    CompletionList, Contents, Documentation, Hover, MarkupContent, MarkupKind, Position, Range,
    TextEdit, WorkspaceEdit,
};

use super::diagnostics::Converter;
use super::documents::Document;
use super::positions::Encoding;
use crate::assist;
use crate::engine::Live;
use crate::model::finding::{self, Finding, Rule};
use crate::policy::comment_above;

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

pub fn code_actions(
    findings: &[Finding],
    document: &Document,
    asked: Range,
    converter: &Converter<'_>,
) -> Vec<CodeAction> {
    let (file, encoding) = (&document.file, converter.encoding);
    let action = |finding: &Finding, title: String, edit: &finding::TextEdit, is_preferred| {
        let edit = TextEdit {
            range: encoding.range(file, edit.range),
            new_text: edit.text.clone(),
        };
        CodeAction {
            title,
            kind: Some(CodeActionKind::QuickFix),
            is_preferred: Some(is_preferred),
            diagnostics: Some(vec![converter.finding(finding)]),
            edit: Some(WorkspaceEdit {
                changes: Some([(document.uri.as_str().into(), vec![edit])].into()),
                ..WorkspaceEdit::default()
            }),
            ..CodeAction::default()
        }
    };
    let (mut fixes, mut suppressions) = (Vec::new(), Vec::new());
    for finding in findings {
        let own = encoding.range(&finding.span.file, finding.span.range);
        if finding.is_in_base
            || finding.span.path() != file.path
            || own.start > asked.end
            || asked.start > own.end
        {
            continue;
        }
        if let Some(fix) = &finding.fix
            && let Some(edit) = fix.edit()
        {
            fixes.push(action(finding, fix.title.clone(), edit, true));
        }
        if !matches!(finding.rule, Rule::UnusedSuppression | Rule::UnreadableFile)
            && let Some(edit) = comment_above(finding)
        {
            let title = format!("Suppress `{}` on this line", finding.rule);
            suppressions.push(action(finding, title, &edit, false));
        }
    }
    fixes.append(&mut suppressions);
    fixes
}
