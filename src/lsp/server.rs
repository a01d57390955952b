//! What the server knows, and how each message changes it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_server::{ErrorCode, Message, Notification, Request};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::diagnostics::{Converter, excuse_half_typed, failure};
use super::documents::{Change, Document, path_of};
use super::positions::Encoding;
use super::{Failure, features};
use crate::engine::{Live, STEERING_FILES, Targets, is_searched, may_matter};
use crate::model::finding::Finding;
use crate::source::{SourceFile, paths};

const WATCHED: &str =
    "**/*.{ts,tsx,mts,cts,js,jsx,mjs,cjs,py,yaml,yml,json,toml,lock,txt,tf,tofu,tfvars,hcl}";

/// A repository, or what stands for one, with an open document in it.
#[derive(Default)]
struct Scope {
    /// `None` until it is needed, and again once the disk has changed.
    live: Option<Live>,
    /// Its diagnostics are up to date.
    is_checked: bool,
    findings: Vec<Finding>,
    unchecked: usize,
    error: Option<String>,
    /// The files for which the client holds diagnostics.
    published: BTreeSet<String>,
}

#[derive(Default)]
pub struct Server {
    pub outbox: Vec<Message>,
    pub is_shut_down: bool,
    is_initialized: bool,
    can_watch: bool,
    encoding: Encoding,
    folders: BTreeSet<PathBuf>,
    documents: BTreeMap<String, Document>,
    scopes: BTreeMap<PathBuf, Scope>,
}

fn field<T: DeserializeOwned>(params: &Value, pointer: &str) -> Result<T, Failure> {
    let invalid = |error| (ErrorCode::InvalidParams, format!("{pointer}: {error}"));
    T::deserialize(params.pointer(pointer).unwrap_or(&Value::Null)).map_err(invalid)
}

fn paths_in(entries: &Value) -> impl Iterator<Item = PathBuf> {
    entries
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|entry| path_of(entry["uri"].as_str()?))
}

impl Scope {
    fn live<'a>(
        &mut self,
        root: &Path,
        documents: impl IntoIterator<Item = &'a Document>,
    ) -> &mut Live {
        self.forget_if_stale();
        self.live.get_or_insert_with(|| {
            let mut live = Live::open(root);
            let own = documents
                .into_iter()
                .filter(|document| document.scope == root);
            own.for_each(|document| live.set(&document.file.path, Some(&document.file.text)));
            live
        })
    }

    fn forget(&mut self) {
        (self.live, self.is_checked) = (None, false);
    }

    fn forget_if_stale(&mut self) {
        if self.live.as_ref().is_some_and(Live::is_stale) {
            self.forget();
        }
    }
}

impl Server {
    fn notify(&mut self, method: &str, params: Value) {
        self.outbox
            .push(Notification::new(method.into(), params).into());
    }

    /// After a panic, what was cached cannot be trusted. It is not checked again before the next change.
    pub fn recover(&mut self, failure: Option<Failure>) {
        let Some((code, message)) = failure else {
            return;
        };
        if matches!(code, ErrorCode::InternalError) {
            self.scopes
                .values_mut()
                .for_each(|scope| (scope.live, scope.is_checked) = (None, true));
            self.notify(
                "pulint/status",
                json!({"findings": 0, "unchecked": 0, "error": message}),
            );
        }
        self.notify("window/logMessage", json!({"type": 1, "message": message}));
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let offered = params["capabilities"]["general"]["positionEncodings"]
            .as_array()
            .into_iter()
            .flatten();
        let first = offered
            .filter_map(Value::as_str)
            .find(|name| matches!(*name, "utf-8" | "utf-16"));
        self.encoding = if first == Some("utf-8") {
            Encoding::Utf8
        } else {
            Encoding::Utf16
        };
        self.can_watch = params["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"]
            == true;
        self.folders.extend(
            paths_in(&params["workspaceFolders"])
                .chain(params["rootUri"].as_str().and_then(path_of)),
        );
        self.is_initialized = true;
        json!({
            "serverInfo": {"name": "pulint", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": self.encoding,
                "textDocumentSync": {"openClose": true, "change": 2, "save": true},
                "completionProvider": {"triggerCharacters": ["\"", "'", ".", "["]},
                "hoverProvider": true,
                "codeActionProvider": {"codeActionKinds": ["quickfix"]},
                "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
            },
        })
    }

    pub fn answer(&mut self, method: &str, params: Value) -> Result<Value, Failure> {
        match method {
            _ if self.is_shut_down => {
                Err((ErrorCode::InvalidRequest, "the server is shut down".into()))
            }
            "initialize" => Ok(self.initialize(&params)),
            _ if !self.is_initialized => Err((
                ErrorCode::ServerNotInitialized,
                "send `initialize` first".into(),
            )),
            "shutdown" => {
                (self.is_shut_down, self.scopes) = (true, BTreeMap::new());
                Ok(Value::Null)
            }
            "textDocument/completion" | "textDocument/hover" => {
                let at = field(&params, "/position")?;
                let Some(document) = self
                    .documents
                    .get(&field::<String>(&params, "/textDocument/uri")?)
                else {
                    return Ok(Value::Null);
                };
                let live = self
                    .scopes
                    .entry(document.scope.clone())
                    .or_default()
                    .live(&document.scope, self.documents.values());
                Ok(match method {
                    "textDocument/hover" => features::hover(live, document, at, self.encoding),
                    _ => features::completion(live, document, at, self.encoding),
                })
            }
            "textDocument/codeAction" => {
                let (uri, range): (String, _) = (
                    field(&params, "/textDocument/uri")?,
                    field(&params, "/range")?,
                );
                let only: Option<Vec<String>> = field(&params, "/context/only")?;
                self.publish();
                let is_wanted = only.is_none_or(|only| only.iter().any(|kind| kind == "quickfix"));
                let Some(document) = self.documents.get(&uri).filter(|_| is_wanted) else {
                    return Ok(json!([]));
                };
                let findings = self
                    .scopes
                    .get(&document.scope)
                    .map_or(&[][..], |scope| &scope.findings);
                let converter = Converter {
                    encoding: self.encoding,
                    documents: &[document],
                };
                Ok(features::code_actions(
                    findings, document, range, &converter,
                ))
            }
            _ => Err((
                ErrorCode::MethodNotFound,
                format!("pulint does not answer `{method}`"),
            )),
        }
    }

    fn scope_of(&self, file: &Path) -> PathBuf {
        let folder = || {
            self.folders
                .iter()
                .map(PathBuf::as_path)
                .rfind(|folder| file.starts_with(folder))
        };
        Targets::scope_around(file)
            .or_else(folder)
            .unwrap_or(file)
            .to_owned()
    }

    /// Hands a document's text to its workspace.
    fn sync(&mut self, scope: &Path, file: &Path, text: Option<&str>) {
        let scope = self.scopes.entry(scope.to_owned()).or_default();
        scope.is_checked = false;
        scope.live.iter_mut().for_each(|live| live.set(file, text));
    }

    pub fn note(&mut self, method: &str, params: Value) -> Result<(), Failure> {
        let uri = || field::<String>(&params, "/textDocument/uri");
        let version = params["textDocument"]["version"]
            .as_i64()
            .unwrap_or_default();
        match method {
            _ if !self.is_initialized || self.is_shut_down => {}
            "initialized" if self.can_watch => {
                let options = json!({"watchers": [{"globPattern": WATCHED}]});
                let watch = json!({"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options});
                let request = Request::new(
                    1.into(),
                    "client/registerCapability".into(),
                    json!({"registrations": [watch]}),
                );
                self.outbox.push(request.into());
            }
            "textDocument/didOpen" => {
                let (uri, text): (String, String) = (uri()?, field(&params, "/textDocument/text")?);
                let Some(path) = path_of(&uri).filter(|path| may_matter(path) || is_searched(path))
                else {
                    return Ok(());
                };
                let scope = self.scope_of(&path);
                self.sync(&scope, &path, Some(&text));
                let file = SourceFile::new(path, text);
                self.documents.insert(
                    uri.clone(),
                    Document {
                        uri,
                        version,
                        file,
                        scope,
                        is_being_typed: false,
                    },
                );
            }
            "textDocument/didChange" => {
                let changes: Vec<Change> = field(&params, "/contentChanges")?;
                let Some(document) = self.documents.get_mut(&uri()?) else {
                    return Ok(());
                };
                changes
                    .into_iter()
                    .for_each(|change| document.apply(change, self.encoding));
                document.version = version;
                let (scope, file) = (document.scope.clone(), document.file.clone());
                self.sync(&scope, &file.path, Some(&file.text));
            }
            "textDocument/didSave" => {
                self.documents
                    .get_mut(&uri()?)
                    .into_iter()
                    .for_each(|document| document.is_being_typed = false);
                self.files_changed(path_of(&uri()?));
            }
            "textDocument/didClose" => {
                let Some(document) = self.documents.remove(&uri()?) else {
                    return Ok(());
                };
                self.sync(&document.scope, &document.file.path, None);
            }
            "workspace/didChangeWatchedFiles" => self.files_changed(paths_in(&params["changes"])),
            "workspace/didChangeWorkspaceFolders" => {
                paths_in(&params["event"]["removed"])
                    .for_each(|folder| _ = self.folders.remove(&folder));
                self.folders.extend(paths_in(&params["event"]["added"]));
                self.scopes.values_mut().for_each(Scope::forget);
                for mut document in std::mem::take(&mut self.documents).into_values() {
                    document.scope = self.scope_of(&document.file.path);
                    self.scopes.entry(document.scope.clone()).or_default();
                    self.documents.insert(document.uri.clone(), document);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn files_changed(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        let steers = |file: &Path| {
            file.iter().any(|step| step == ".git")
                || STEERING_FILES.contains(&paths::file_name(file))
        };
        for file in files
            .into_iter()
            .filter(|file| may_matter(file) || steers(file))
        {
            let touched = self
                .scopes
                .iter_mut()
                .filter(|(root, _)| file.starts_with(root));
            touched.for_each(|(_, scope)| scope.forget());
        }
    }

    /// Checks the workspaces in which something has changed.
    pub fn publish(&mut self) {
        self.scopes
            .values_mut()
            .filter(|scope| scope.is_checked)
            .for_each(Scope::forget_if_stale);
        let due: Vec<PathBuf> = self
            .scopes
            .iter()
            .filter(|(_, scope)| !scope.is_checked)
            .map(|(root, _)| root.clone())
            .collect();
        for root in &due {
            self.check(root)
                .into_iter()
                .for_each(|params| self.notify("textDocument/publishDiagnostics", params));
        }
        self.scopes.retain(|root, _| {
            self.documents
                .values()
                .any(|document| document.scope == *root)
        });
        if !due.is_empty() {
            let total = |count: fn(&Scope) -> usize| self.scopes.values().map(count).sum::<usize>();
            let (findings, unchecked) = (
                total(|scope| scope.findings.len()),
                total(|scope| scope.unchecked),
            );
            let error = self.scopes.values().find_map(|scope| scope.error.clone());
            self.notify(
                "pulint/status",
                json!({"files": self.documents.len(), "findings": findings, "unchecked": unchecked, "error": error}),
            );
        }
    }

    /// The diagnostics of each file that has some, had some, or is open.
    fn check(&mut self, root: &Path) -> Vec<Value> {
        let Some(scope) = self.scopes.get_mut(root) else {
            return Vec::new();
        };
        let documents: Vec<&Document> = self
            .documents
            .values()
            .filter(|document| document.scope == root)
            .collect();
        let converter = Converter {
            encoding: self.encoding,
            documents: &documents,
        };
        let mut files: BTreeMap<String, Vec<Value>> = scope
            .published
            .iter()
            .map(|uri| (uri.clone(), Vec::new()))
            .collect();
        files.extend(
            documents
                .iter()
                .map(|document| (document.uri.clone(), Vec::new())),
        );
        let open: Vec<&Path> = documents
            .iter()
            .map(|document| document.file.path.as_path())
            .collect();
        match (!open.is_empty()).then(|| scope.live(root, documents.iter().copied()).check(&open)) {
            Some(Ok(mut outcome)) => {
                let typed = documents.iter().filter(|document| document.is_being_typed);
                typed.for_each(|document| {
                    excuse_half_typed(&mut outcome, document, &scope.findings)
                });
                files.extend(
                    converter
                        .by_file(&outcome)
                        .into_iter()
                        .map(|(path, found)| (converter.uri(&path), found)),
                );
                (scope.unchecked, scope.findings, scope.error) =
                    (outcome.unchecked.len(), outcome.findings, None);
            }
            Some(Err(cause)) => {
                let cause = cause.to_string();
                files.extend(
                    documents
                        .iter()
                        .map(|document| (document.uri.clone(), vec![failure(&cause)])),
                );
                (scope.unchecked, scope.findings, scope.error) = (0, Vec::new(), Some(cause));
            }
            None => {}
        }
        scope.is_checked = true;
        scope.published = files
            .iter()
            .filter(|(_, found)| !found.is_empty())
            .map(|(uri, _)| uri.clone())
            .collect();
        let params = |(uri, diagnostics): (String, Vec<Value>)| match self.documents.get(&uri) {
            Some(document) => {
                json!({"uri": uri, "version": document.version, "diagnostics": diagnostics})
            }
            None => json!({"uri": uri, "diagnostics": diagnostics}),
        };
        files.into_iter().map(params).collect()
    }
}
