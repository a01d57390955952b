//! What the server tells a client that it can do, and asks it to watch.

use std::sync::atomic::{AtomicUsize, Ordering};

use gen_lsp_types::{
    ChangeNotifications, CodeActionKind, CodeActionOptions, CodeActionProvider, CompletionOptions,
    DidChangeWatchedFilesRegistrationOptions, ExecuteCommandOptions, FileSystemWatcher,
    GlobPattern, HoverProvider, InitializeResult, InlayHintProvider, LspNotificationMethod,
    LspRequestMethod, Registration, RegistrationParams, Save, ServerCapabilities, ServerInfo,
    TextDocumentSync, TextDocumentSyncKind, TextDocumentSyncOptions,
    WorkspaceFoldersServerCapabilities, WorkspaceOptions,
};
use lsp_server::Request;

use super::positions::Encoding;
use crate::lang;

/// A glob for the files that can bear on a program.
fn watched_files() -> String {
    let mut extensions = vec!["toml"];
    extensions.extend(lang::languages().flat_map(|language| language.files.extensions));
    extensions.extend(lang::unread::extensions());
    extensions.sort_unstable();
    extensions.dedup();
    format!("**/*.{{{}}}", extensions.join(","))
}

pub fn offered(encoding: Encoding) -> InitializeResult {
    let capabilities = ServerCapabilities {
        position_encoding: Some(encoding.kind()),
        text_document_sync: Some(TextDocumentSync::Options(TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::Incremental),
            save: Some(Save::Bool(true)),
            ..Default::default()
        })),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(["\"", "'", ".", "["].map(String::from).into()),
            ..Default::default()
        }),
        inlay_hint_provider: Some(InlayHintProvider::Bool(true)),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: vec![super::actions::APPROVE.into()],
            ..Default::default()
        }),
        hover_provider: Some(HoverProvider::Bool(true)),
        code_action_provider: Some(CodeActionProvider::CodeActionOptions(CodeActionOptions {
            code_action_kinds: Some(vec![CodeActionKind::QuickFix]),
            ..Default::default()
        })),
        workspace: Some(WorkspaceOptions {
            workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                supported: Some(true),
                change_notifications: Some(ChangeNotifications::Bool(true)),
            }),
            ..Default::default()
        }),
        ..Default::default()
    };
    let server_info = Some(ServerInfo {
        name: "pulint".into(),
        version: Some(env!("CARGO_PKG_VERSION").into()),
    });
    InitializeResult {
        capabilities,
        server_info,
    }
}

pub fn refresh_hints() -> Request {
    static SENT: AtomicUsize = AtomicUsize::new(0);
    let id = format!("hints-{}", SENT.fetch_add(1, Ordering::Relaxed));
    Request::new(
        id.into(),
        LspRequestMethod::WorkspaceInlayHintRefresh.into(),
        (),
    )
}

pub fn watch_files() -> Request {
    let watchers = vec![FileSystemWatcher {
        glob_pattern: GlobPattern::Pattern(watched_files()),
        kind: None,
    }];
    let options = DidChangeWatchedFilesRegistrationOptions { watchers };
    let registrations = vec![Registration {
        id: "files".into(),
        method: LspNotificationMethod::WorkspaceDidChangeWatchedFiles.into(),
        register_options: serde_json::to_value(options).ok(),
    }];
    Request::new(
        1.into(),
        LspRequestMethod::ClientRegisterCapability.into(),
        RegistrationParams { registrations },
    )
}
