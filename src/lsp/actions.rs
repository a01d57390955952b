//! Quick fixes, and the command that approves steps.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use gen_lsp_types::{CodeAction, CodeActionKind, Command, Range, TextEdit, WorkspaceEdit};
use serde::{Deserialize, Serialize};

use super::diagnostics::Converter;
use super::documents::Document;
use crate::engine::{Live, Outcome};
use crate::fix::Rewrite;
use crate::lang;
use crate::model::finding::{self, Finding, Rule};
use crate::policy::comment_above;
use crate::source::{self, SourceFile};

pub const APPROVE: &str = "pulint.approve";

/// The argument of [`APPROVE`]. A client that can ask for a reason adds it.
#[derive(Serialize, Deserialize)]
pub struct Approving {
    /// An open document of the repository.
    pub uri: String,
    pub ids: Vec<String>,
    pub reason: Option<String>,
}

pub struct Actions<'a> {
    pub outcome: &'a Outcome,
    pub document: &'a Document,
    pub converter: &'a Converter<'a>,
    /// The files that `outcome` is of.
    pub open: &'a [&'a Path],
}

/// One edit, from the first character that differs to the last.
fn as_edit(rewrite: &Rewrite) -> finding::TextEdit {
    let (old, new) = (&rewrite.original.text, &rewrite.text);
    let same = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs
            .take_while(|(a, b)| a == b)
            .map(|(a, _)| a.len_utf8())
            .sum()
    };
    // A position cannot lie inside a line end.
    let start = old[..same(&mut old.chars().zip(new.chars()))]
        .trim_end_matches('\r')
        .len();
    let mut end = same(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
    if end > 0 && old[..old.len() - end].ends_with('\r') {
        end -= 1;
    }
    finding::TextEdit {
        range: source::Range::new(start, old.len() - end),
        text: new[start..new.len() - end].to_owned(),
    }
}

impl Actions<'_> {
    fn edit<'f>(
        &self,
        edits: impl IntoIterator<Item = (&'f SourceFile, finding::TextEdit)>,
    ) -> Option<WorkspaceEdit> {
        let mut changes = HashMap::new();
        for (file, edit) in edits {
            let edit = TextEdit {
                range: self.converter.encoding.range(file, edit.range),
                new_text: edit.text,
            };
            changes.insert(self.converter.uri(&file.path).into(), vec![edit]);
        }
        Some(WorkspaceEdit {
            changes: Some(changes.into_iter().collect()),
            ..WorkspaceEdit::default()
        })
    }

    /// Those that lift the block, or all if nothing blocks.
    fn ids_and_stacks(&self, finding: &Finding) -> [Vec<String>; 2] {
        let (mut ids, mut stacks) = (BTreeSet::new(), BTreeSet::new());
        for own in &finding.steps {
            let Some(stack) = self
                .outcome
                .stacks
                .iter()
                .find(|stack| stack.key == own.stack)
            else {
                continue;
            };
            let standing = &stack.steps[own.index].standing;
            if standing.blocks == finding.blocks && standing.approval.is_none() {
                ids.extend(standing.offer.map(|offer| stack.offers[offer].id.clone()));
                stacks.extend(stack.stack.clone());
            }
        }
        [ids, stacks].map(Vec::from_iter)
    }

    fn approval(&self, finding: &Finding) -> Option<Command> {
        let [ids, stacks] = self.ids_and_stacks(finding);
        let title = if stacks.is_empty() {
            "Approve this edit, once".to_owned()
        } else {
            source::printable(&format!("Approve this edit in {}, once", stacks.join(", ")))
        };
        let approving = Approving {
            uri: self.document.uri.clone(),
            ids,
            reason: None,
        };
        if approving.ids.is_empty() || finding.rule == Rule::IgnoredEdit {
            return None;
        }
        Some(Command {
            title,
            command: APPROVE.into(),
            arguments: Some(vec![serde_json::to_value(approving).ok()?]),
            tooltip: None,
        })
    }

    pub fn within(&self, asked: Range, live: &mut Live) -> Vec<CodeAction> {
        let file = &*self.document.file;
        let (mut fixes, mut others) = (Vec::new(), Vec::<CodeAction>::new());
        for finding in &self.outcome.findings {
            let is_asked = |(span, _): &(source::Span, _)| {
                let own = self.converter.range(span);
                span.path() == file.path && own.start <= asked.end && asked.start <= own.end
            };
            let Some((place, effect)) = self.converter.places(finding).into_iter().find(is_asked)
            else {
                continue;
            };
            let action = |title: String, is_preferred| CodeAction {
                title,
                kind: Some(CodeActionKind::QuickFix),
                is_preferred: Some(is_preferred),
                diagnostics: Some(vec![self.converter.finding(finding, &place, effect)]),
                ..CodeAction::default()
            };
            let is_own_place = !finding.is_in_base && place == finding.span;
            if let Some(fix) = finding.fix.as_ref().filter(|_| is_own_place)
                && let Some(edit) = fix.edit()
            {
                let edit = self.edit([(file, edit.clone())]);
                fixes.push(CodeAction {
                    edit,
                    ..action(fix.title.clone(), true)
                });
            }
            // One line may rename many resources, and each cure takes a plan.
            if finding.rule == Rule::RenamedResource
                && fixes.is_empty()
                && let Some(language) = lang::language_of(finding.span.path())
                && let Some(cure) = live.cure(self.outcome, finding, self.open)
            {
                let title = format!("Keep the resource: add the {}", language.tool.words().link);
                let edit = self.edit(
                    cure.iter()
                        .map(|rewrite| (&*rewrite.original, as_edit(rewrite))),
                );
                fixes.push(CodeAction {
                    edit,
                    ..action(title, true)
                });
            }
            if let Some(command) = self.approval(finding) {
                if others
                    .iter()
                    .all(|other| other.command.as_ref() != Some(&command))
                {
                    let title = command.title.clone();
                    others.push(CodeAction {
                        command: Some(command),
                        ..action(title, false)
                    });
                }
            } else if is_own_place
                && !matches!(finding.rule, Rule::UnusedSuppression | Rule::UnreadableFile)
                && let Some(edit) = comment_above(finding)
            {
                let title = format!("Suppress `{}` on this line", finding.rule);
                others.push(CodeAction {
                    edit: self.edit([(file, edit)]),
                    ..action(title, false)
                });
            }
        }
        fixes.append(&mut others);
        fixes
    }
}
