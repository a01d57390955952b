//! A repository, or what stands for one, with an open document in it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use gen_lsp_types::Diagnostic;

use super::diagnostics::{Converter, excuse_half_typed, failure};
use super::documents::Document;
use super::positions::Encoding;
use crate::engine::{Error, Live};
use crate::model::finding::Finding;
use crate::source::SourceFile;

#[derive(Default)]
pub struct Scope {
    /// `None` until it is needed, and again once the disk has changed.
    live: Option<Live>,
    /// Its diagnostics are up to date.
    is_checked: bool,
    pub findings: Vec<Finding>,
    pub unchecked: usize,
    pub error: Option<Arc<Error>>,
    /// The files for which the client holds diagnostics.
    published: BTreeSet<String>,
}

impl Scope {
    /// `documents` are those that are open in it.
    pub fn live(&mut self, root: &Path, documents: &[&Document]) -> &mut Live {
        self.forget_if_stale();
        self.live.get_or_insert_with(|| {
            let mut live = Live::open(root);
            for Document { file, .. } in documents {
                live.set(&file.path, Some(&file.text));
            }
            live
        })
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
            return files;
        }
        let open: Vec<&Path> = documents
            .iter()
            .map(|document| document.file.path.as_path())
            .collect();
        match self.live(root, documents).check(&open) {
            Ok(mut outcome) => {
                for document in documents {
                    if document.is_being_typed {
                        excuse_half_typed(&mut outcome, document, &self.findings);
                    }
                }
                files = Converter {
                    encoding,
                    documents,
                }
                .by_file(&outcome);
                self.unchecked = outcome.unchecked.len();
                self.findings = outcome.findings;
                self.error = None;
            }
            Err(cause) => {
                for document in documents {
                    files.insert(document.uri.clone(), vec![failure(&cause)]);
                }
                self.unchecked = 0;
                self.findings.clear();
                self.error = Some(cause);
            }
        }
        files
    }
}
