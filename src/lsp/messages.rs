//! Reads the parts of a message, and says why one has no answer.

use gen_lsp_types::{LspNotificationMethod, MessageDirection, Notification};
use lsp_server::ErrorCode;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{pointer}: {cause}")]
    InvalidParams {
        pointer: &'static str,
        cause: serde_json::Error,
    },
    #[error("pulint does not answer `{0}`")]
    UnknownMethod(String),
    #[error("send `initialize` first")]
    NotInitialized,
    #[error("the server is shut down")]
    ShutDown,
    #[error(transparent)]
    Approving(#[from] crate::engine::ApprovingError),
    #[error("the edit has changed since, so nothing was approved; ask for the quick fix again")]
    EditHasChanged,
    #[error("the document is not open")]
    NotOpen,
    #[error("cancelled")]
    Cancelled,
    #[error("pulint failed on this message; its log has the cause")]
    Panic,
}

impl Failure {
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::InvalidParams { .. } => ErrorCode::InvalidParams,
            Self::Approving(_) | Self::EditHasChanged | Self::NotOpen => ErrorCode::RequestFailed,
            Self::UnknownMethod(_) => ErrorCode::MethodNotFound,
            Self::NotInitialized => ErrorCode::ServerNotInitialized,
            Self::ShutDown => ErrorCode::InvalidRequest,
            Self::Cancelled => ErrorCode::RequestCanceled,
            Self::Panic => ErrorCode::InternalError,
        }
    }
}

/// Only the parts that are needed are read, so that a client's slip in another part does not fail the message.
pub struct Params(pub Value);

impl Params {
    pub fn get<T: DeserializeOwned>(&self, pointer: &'static str) -> Result<T, Failure> {
        let part = self.0.pointer(pointer).unwrap_or(&Value::Null);
        T::deserialize(part).map_err(|cause| Failure::InvalidParams { pointer, cause })
    }
}

/// pulint's own notification, for a status bar.
pub enum StatusNotification {}

impl Notification for StatusNotification {
    type Params = Status;
    const METHOD: LspNotificationMethod<'static> = LspNotificationMethod::Custom("pulint/status");
    const MESSAGE_DIRECTION: MessageDirection = MessageDirection::ServerToClient;
}

#[derive(Default, Serialize, Deserialize)]
pub struct Status {
    /// The open documents.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<usize>,
    pub findings: usize,
    pub unchecked: usize,
    pub error: Option<String>,
}
