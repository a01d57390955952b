//! What the server knows, and how each message changes it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gen_lsp_types::{
    CodeAction, CodeActionKind, InitializeResult, LogMessageNotification, LogMessageParams,
    LspNotificationMethod, LspRequestMethod, MessageType, Notification, Position,
    PositionEncodingKind, PublishDiagnosticsNotification, PublishDiagnosticsParams,
};
use lsp_server::{Message, Request, Response};
use serde::Deserialize;

use super::documents::{Change, Document, path_of};
use super::messages::{Failure, Params, Status, StatusNotification};
use super::plan_view::PLAN;
use super::positions::Encoding;
use super::scope::Scope;
use super::{capabilities, features};
use crate::engine::{
    Base, Live, Targets, is_searched, may_be_unread_code, may_matter, steering_files,
};
use crate::source::{Disk, SourceFile, paths};

const VERSION: &str = "/textDocument/version";

#[derive(Default)]
pub struct Server {
    pub outbox: Vec<Message>,
    pub is_shut_down: bool,
    is_initialized: bool,
    can_watch: bool,
    can_refresh_hints: bool,
    pub(super) encoding: Encoding,
    pub(super) base: Base,
    pub(super) folders: BTreeSet<PathBuf>,
    pub(super) documents: BTreeMap<String, Document>,
    pub(super) scopes: BTreeMap<PathBuf, Scope>,
}

fn document_uri(params: &Params) -> Result<String, Failure> {
    params.get("/textDocument/uri")
}

/// The local paths in a list of workspace folders or of file events.
fn paths_at(params: &Params, pointer: &'static str) -> Vec<PathBuf> {
    #[derive(Deserialize)]
    struct Entry {
        uri: String,
    }
    let entries: Vec<Entry> = params.get(pointer).unwrap_or_default();
    entries
        .iter()
        .filter_map(|entry| path_of(&entry.uri))
        .collect()
}

pub(super) fn open_in<'a>(
    root: &Path,
    documents: &'a BTreeMap<String, Document>,
) -> Vec<&'a Document> {
    documents
        .values()
        .filter(|document| document.scope == root)
        .collect()
}

/// Whether a check can have something to say of the file, or of an edit to it.
fn is_followed(file: &Path) -> bool {
    may_matter(file) || is_searched(file) || may_be_unread_code(file, &Disk::default())
}

fn notification<N: Notification>(params: N::Params) -> Message {
    lsp_server::Notification::new(N::METHOD.into(), params).into()
}

impl Server {
    fn scope(&mut self, root: &Path) -> &mut Scope {
        self.scopes
            .entry(root.to_owned())
            .or_insert_with(|| Scope::new(&self.base))
    }

    pub(super) fn notify<N: Notification>(&mut self, params: N::Params) {
        self.outbox.push(notification::<N>(params));
    }

    /// Logs the failure, and after a panic drops what was cached.
    pub fn recover(&mut self, failure: &Failure) {
        let message = failure.to_string();
        if matches!(failure, Failure::Panic) {
            for scope in self.scopes.values_mut() {
                scope.abandon();
            }
            self.notify::<StatusNotification>(Status {
                error: Some(message.clone()),
                ..Status::default()
            });
        }
        let kind = MessageType::Error;
        self.notify::<LogMessageNotification>(LogMessageParams { kind, message });
    }

    pub fn answer(&mut self, request: Request) -> Result<Response, Failure> {
        let (id, params) = (request.id, Params(request.params));
        let method = LspRequestMethod::from(request.method.as_str());
        if self.is_shut_down {
            return Err(Failure::ShutDown);
        }
        if !self.is_initialized && method != LspRequestMethod::Initialize {
            return Err(Failure::NotInitialized);
        }
        let encoding = self.encoding;
        match method {
            LspRequestMethod::Initialize => Ok(Response::new_ok(id, self.initialize(&params))),
            LspRequestMethod::Shutdown => {
                self.is_shut_down = true;
                self.scopes.clear();
                Ok(Response::new_ok(id, ()))
            }
            LspRequestMethod::TextDocumentCompletion => {
                let list = self
                    .at_cursor(&params)?
                    .map(|(live, document, at)| features::completion(live, document, at, encoding));
                Ok(Response::new_ok(id, list))
            }
            LspRequestMethod::TextDocumentHover => {
                let hover = self
                    .at_cursor(&params)?
                    .and_then(|(live, document, at)| features::hover(live, document, at, encoding));
                Ok(Response::new_ok(id, hover))
            }
            LspRequestMethod::TextDocumentCodeAction => {
                Ok(Response::new_ok(id, self.code_actions(&params)?))
            }
            LspRequestMethod::TextDocumentInlayHint => {
                self.publish();
                let document = self.documents.get(&document_uri(&params)?);
                let hints = document.and_then(|document| {
                    Some(
                        self.scopes
                            .get(&document.scope)?
                            .inlay_hints(document, encoding),
                    )
                });
                Ok(Response::new_ok(id, hints))
            }
            LspRequestMethod::WorkspaceExecuteCommand => {
                Ok(Response::new_ok(id, self.execute(&params)?))
            }
            _ if request.method == PLAN => Ok(Response::new_ok(id, self.plan())),
            _ => Err(Failure::UnknownMethod(request.method)),
        }
    }

    fn initialize(&mut self, params: &Params) -> InitializeResult {
        let offered: Vec<PositionEncodingKind> = params
            .get("/capabilities/general/positionEncodings")
            .unwrap_or_default();
        self.encoding = offered.iter().find_map(Encoding::of).unwrap_or_default();
        self.can_watch = params
            .get("/capabilities/workspace/didChangeWatchedFiles/dynamicRegistration")
            .unwrap_or(false);
        self.can_refresh_hints = params
            .get("/capabilities/workspace/inlayHint/refreshSupport")
            .unwrap_or(false);
        self.set_base(params.get("/initializationOptions/base").ok());
        self.folders.extend(paths_at(params, "/workspaceFolders"));
        if let Ok(root) = params.get::<String>("/rootUri") {
            self.folders.extend(path_of(&root));
        }
        self.is_initialized = true;
        capabilities::offered(self.encoding)
    }

    /// `None` for a document that is not open.
    fn at_cursor(
        &mut self,
        params: &Params,
    ) -> Result<Option<(&mut Live, &Document, Position)>, Failure> {
        let at = params.get("/position")?;
        let Some(document) = self.documents.get(&document_uri(params)?) else {
            return Ok(None);
        };
        let root = &document.scope;
        let scope = self
            .scopes
            .entry(root.clone())
            .or_insert_with(|| Scope::new(&self.base));
        let live = scope.live(root, &open_in(root, &self.documents));
        Ok(Some((live, document, at)))
    }

    fn code_actions(&mut self, params: &Params) -> Result<Vec<CodeAction>, Failure> {
        let uri = document_uri(params)?;
        let range = params.get("/range")?;
        let only: Option<Vec<CodeActionKind>> = params.get("/context/only")?;
        // The actions must be for the present text.
        self.publish();
        if only.is_none_or(|only| only.contains(&CodeActionKind::QuickFix))
            && let Some(document) = self.documents.get(&uri)
            && let Some(scope) = self.scopes.get_mut(&document.scope)
        {
            let documents = open_in(&document.scope, &self.documents);
            return Ok(scope.code_actions(document, range, &documents, self.encoding));
        }
        Ok(Vec::new())
    }

    pub fn note(&mut self, method: &str, params: &Params) -> Result<(), Failure> {
        if !self.is_initialized || self.is_shut_down {
            return Ok(());
        }
        match LspNotificationMethod::from(method) {
            LspNotificationMethod::Initialized if self.can_watch => {
                self.outbox.push(capabilities::watch_files().into())
            }
            LspNotificationMethod::TextDocumentDidOpen => self.open(params)?,
            LspNotificationMethod::TextDocumentDidChange => self.change(params)?,
            LspNotificationMethod::TextDocumentDidSave => self.save(&document_uri(params)?),
            LspNotificationMethod::TextDocumentDidClose => self.close(&document_uri(params)?),
            LspNotificationMethod::WorkspaceDidChangeWatchedFiles => {
                for file in paths_at(params, "/changes") {
                    self.file_changed(&file);
                }
            }
            LspNotificationMethod::WorkspaceDidChangeConfiguration => {
                if let Ok(base) = params.get("/settings/pulint/base") {
                    self.set_base(Some(base));
                }
            }
            LspNotificationMethod::WorkspaceDidChangeWorkspaceFolders => {
                self.change_folders(params)
            }
            _ => {}
        }
        Ok(())
    }

    fn scope_of(&self, file: &Path) -> PathBuf {
        let mut folders = self.folders.iter().map(PathBuf::as_path);
        let folder = || folders.rfind(|folder| file.starts_with(folder));
        Targets::scope_around(file)
            .or_else(folder)
            .unwrap_or(file)
            .to_owned()
    }

    fn open(&mut self, params: &Params) -> Result<(), Failure> {
        let uri = document_uri(params)?;
        let text: String = params.get("/textDocument/text")?;
        let Some(path) = path_of(&uri).filter(|path| is_followed(path)) else {
            return Ok(());
        };
        let document = Document {
            uri: uri.clone(),
            version: params.get(VERSION).unwrap_or_default(),
            scope: self.scope_of(&path),
            file: SourceFile::new(path, text),
            is_being_typed: false,
        };
        self.scope(&document.scope).set_text(&document.file);
        self.documents.insert(uri, document);
        Ok(())
    }

    fn change(&mut self, params: &Params) -> Result<(), Failure> {
        let changes: Vec<Change> = params.get("/contentChanges")?;
        let Some(document) = self.documents.get_mut(&document_uri(params)?) else {
            return Ok(());
        };
        for change in changes {
            document.apply(change, self.encoding);
        }
        document.version = params.get(VERSION).unwrap_or_default();
        let (root, file) = (document.scope.clone(), document.file.clone());
        self.scope(&root).set_text(&file);
        Ok(())
    }

    fn save(&mut self, uri: &str) {
        if let Some(document) = self.documents.get_mut(uri) {
            document.is_being_typed = false;
        }
        if let Some(file) = path_of(uri) {
            self.file_changed(&file);
        }
    }

    fn close(&mut self, uri: &str) {
        if let Some(document) = self.documents.remove(uri) {
            self.scope(&document.scope).close(&document.file.path);
        }
    }

    fn change_folders(&mut self, params: &Params) {
        for folder in paths_at(params, "/event/removed") {
            self.folders.remove(&folder);
        }
        self.folders.extend(paths_at(params, "/event/added"));
        for scope in self.scopes.values_mut() {
            scope.forget();
        }
        for (uri, mut document) in std::mem::take(&mut self.documents) {
            document.scope = self.scope_of(&document.file.path);
            self.scope(&document.scope);
            self.documents.insert(uri, document);
        }
    }

    fn file_changed(&mut self, file: &Path) {
        let steers = file.iter().any(|step| step == ".git")
            || steering_files().any(|name| name == paths::file_name(file));
        if !steers && !is_followed(file) {
            return;
        }
        for (root, scope) in &mut self.scopes {
            if file.starts_with(root) {
                scope.forget();
            }
        }
    }

    /// Checks the workspaces in which something has changed.
    pub fn publish(&mut self) {
        let mut has_checked = false;
        for (root, scope) in &mut self.scopes {
            if !scope.needs_check() {
                continue;
            }
            has_checked = true;
            let documents = open_in(root, &self.documents);
            for (uri, diagnostics) in scope.check(root, &documents, self.encoding) {
                let version = self.documents.get(&uri).map(|document| document.version);
                let params = PublishDiagnosticsParams {
                    uri: uri.into(),
                    version,
                    diagnostics,
                };
                self.outbox
                    .push(notification::<PublishDiagnosticsNotification>(params));
            }
        }
        if !has_checked {
            return;
        }
        let of_folders = self.scopes_of_folders();
        self.scopes.retain(|root, _| {
            of_folders.contains(root) || !open_in(root, &self.documents).is_empty()
        });
        // An edit in one file can change what a line of another does.
        if self.can_refresh_hints {
            self.outbox.push(capabilities::refresh_hints().into());
        }
        let scopes = || self.scopes.values();
        self.notify::<StatusNotification>(Status {
            files: Some(self.documents.len()),
            findings: scopes().map(|scope| scope.findings().len()).sum(),
            unchecked: scopes().map(|scope| scope.unchecked()).sum(),
            error: scopes().find_map(|scope| Some(scope.error.as_ref()?.to_string())),
        });
    }
}
