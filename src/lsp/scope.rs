//! A repository, or what stands for one, with an open document in it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use gen_lsp_types::{CodeAction, Diagnostic, InlayHint, Range};

use super::actions::Actions;
use super::diagnostics::{Converter, excuse_half_typed, failure};
use super::documents::Document;
use super::features::inlay_hints;
use super::positions::Encoding;
use crate::assist::{Effect, effects};
use crate::engine::{ApprovingError, Base, Error, Live, Outcome, approve};
use crate::model::finding::Finding;
use crate::source::SourceFile;

#[derive(Default)]
pub struct Scope {
    /// `None` until it is needed, and again once the disk has changed.
    live: Option<Live>,
    /// Its diagnostics are up to date.
    is_checked: bool,
    pub base: Base,
    /// Of the open documents.
    outcome: Option<Outcome>,
    effects: Vec<Effect>,
    pub error: Option<Arc<Error>>,
    /// The files for which the client holds diagnostics.
    published: BTreeSet<String>,
}

fn paths_of<'d>(documents: &[&'d Document]) -> Vec<&'d Path> {
    documents
        .iter()
        .map(|document| document.file.path.as_path())
        .collect()
}

impl Scope {
    pub fn new(base: &Base) -> Self {
        Self {
            base: base.clone(),
            ..Self::default()
        }
    }

    /// `documents` are those that are open in it.
    pub fn live(&mut self, root: &Path, documents: &[&Document]) -> &mut Live {
        self.forget_if_stale();
        self.live.get_or_insert_with(|| {
            let mut live = Live::open(root, self.base.clone());
            for Document { file, .. } in documents {
                live.set(&file.path, Some(&file.text));
            }
            live
        })
    }

    pub fn findings(&self) -> &[Finding] {
        self.outcome
            .as_ref()
            .map_or(&[], |outcome| &outcome.findings)
    }

    pub fn unchecked(&self) -> usize {
        self.outcome
            .as_ref()
            .map_or(0, |outcome| outcome.unchecked.len())
    }

    pub fn inlay_hints(&self, document: &Document, encoding: Encoding) -> Vec<InlayHint> {
        inlay_hints(
            &self.effects,
            document,
            &Converter::new(encoding, &[document], &[]),
        )
    }

    pub fn code_actions(
        &mut self,
        document: &Document,
        asked: Range,
        documents: &[&Document],
        encoding: Encoding,
    ) -> Vec<CodeAction> {
        let (Some(outcome), Some(live)) = (&self.outcome, &mut self.live) else {
            return Vec::new();
        };
        let actions = Actions {
            outcome,
            document,
            converter: &Converter::new(encoding, documents, &self.effects),
            open: &paths_of(documents),
        };
        actions.within(asked, live)
    }

    /// Gives a line for each thing that it did.
    pub fn approve(&mut self, ids: &[String], reason: &str) -> Result<Vec<String>, ApprovingError> {
        let workspace = self.live.as_ref().and_then(|live| live.workspace().ok());
        let (Some(workspace), Some(outcome)) = (workspace, &self.outcome) else {
            return Err(ApprovingError::NoBase("the check has failed".to_owned()));
        };
        let lines = approve(workspace, outcome, ids, reason)?.save(&workspace.options.folder);
        self.forget();
        lines
    }

    pub fn set_text(&mut self, file: &SourceFile) {
        self.is_checked = false;
        if let Some(live) = &mut self.live {
            live.set(&file.path, Some(&file.text));
        }
    }

    /// Goes back to what the disk holds.
    pub fn close(&mut self, file: &Path) {
        self.is_checked = false;
        if let Some(live) = &mut self.live {
            live.set(file, None);
        }
    }

    pub fn forget(&mut self) {
        self.live = None;
        self.is_checked = false;
    }

    /// After a panic, what was cached cannot be trusted. It is not checked again before the next change.
    pub fn abandon(&mut self) {
        self.live = None;
        self.is_checked = true;
    }

    fn forget_if_stale(&mut self) {
        if self.live.as_ref().is_some_and(Live::is_stale) {
            self.forget();
        }
    }

    pub fn needs_check(&mut self) -> bool {
        if self.is_checked {
            self.forget_if_stale();
        }
        !self.is_checked
    }

    /// The diagnostics of each file that has some, had some, or is open.
    pub fn check(
        &mut self,
        root: &Path,
        documents: &[&Document],
        encoding: Encoding,
    ) -> BTreeMap<String, Vec<Diagnostic>> {
        let mut files = self.diagnose(root, documents, encoding);
        let with_diagnostics = files.keys().cloned().collect();
        let earlier = std::mem::replace(&mut self.published, with_diagnostics);
        let open = documents.iter().map(|document| document.uri.clone());
        for uri in earlier.into_iter().chain(open) {
            files.entry(uri).or_default();
        }
        self.is_checked = true;
        files
    }

    fn diagnose(
        &mut self,
        root: &Path,
        documents: &[&Document],
        encoding: Encoding,
    ) -> BTreeMap<String, Vec<Diagnostic>> {
        let mut files = BTreeMap::new();
        if documents.is_empty() {
            (self.outcome, self.error) = (None, None);
            return files;
        }
        match self.live(root, documents).check(&paths_of(documents)) {
            Ok(mut outcome) => {
                for document in documents {
                    if document.is_being_typed {
                        excuse_half_typed(&mut outcome, document, self.findings());
                    }
                }
                self.effects = effects(&outcome);
                files = Converter::new(encoding, documents, &self.effects).by_file(&outcome);
                self.outcome = Some(outcome);
                self.error = None;
            }
            Err(cause) => {
                for document in documents {
                    files.insert(document.uri.clone(), vec![failure(&cause)]);
                }
                self.outcome = None;
                self.effects.clear();
                self.error = Some(cause);
            }
        }
        files
    }
}
