//! The language server. It answers one message at a time, and checks whenever none is waiting.

mod diagnostics;
mod documents;
mod features;
mod positions;
mod server;
mod transport;

use std::collections::VecDeque;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Request, Response};
use serde_json::Value;

use self::server::Server;

/// How often the disk is looked at while nothing is typed.
const POLL: Duration = Duration::from_millis(700);

type Failure = (ErrorCode, String);

/// A fault in one message must not take the editor's server with it.
fn guarded<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    let panicked = |_| {
        Err((
            ErrorCode::InternalError,
            "pulint failed on this message; its log has the cause".into(),
        ))
    };
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(panicked)
}

fn is_cancelled(request: &Request, waiting: &VecDeque<Result<Message, String>>) -> bool {
    waiting.iter().flatten().any(|message| {
        matches!(message, Message::Notification(note) if note.method == "$/cancelRequest"
            && serde_json::to_value(&request.id).is_ok_and(|id| id == note.params["id"]))
    })
}

/// Serves stdio until the client leaves. True if it asked for a shutdown first.
pub fn serve() -> io::Result<bool> {
    let incoming = transport::listen()?;
    let (mut server, mut waiting) = (Server::default(), VecDeque::new());
    loop {
        waiting.extend(incoming.try_iter());
        if waiting.is_empty() {
            let published = guarded(|| {
                server.publish();
                Ok(())
            });
            server.recover(published.err());
            server
                .outbox
                .drain(..)
                .try_for_each(|message| transport::send(&message))?;
            match incoming.recv_timeout(POLL) {
                Ok(message) => waiting.push_back(message),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(server.is_shut_down),
            }
            continue;
        }
        match waiting.pop_front() {
            Some(Ok(Message::Request(request))) => {
                let result: Result<Value, Failure> = if is_cancelled(&request, &waiting) {
                    Err((ErrorCode::RequestCanceled, "cancelled".into()))
                } else {
                    guarded(|| server.answer(&request.method, request.params))
                };
                server.recover(
                    result
                        .clone()
                        .err()
                        .filter(|(code, _)| matches!(code, ErrorCode::InternalError)),
                );
                transport::send(&match result {
                    Ok(value) => Response::new_ok(request.id, value).into(),
                    Err((code, message)) => {
                        Response::new_err(request.id, code as i32, message).into()
                    }
                })?;
            }
            Some(Ok(Message::Notification(note))) if note.method == "exit" => {
                return Ok(server.is_shut_down);
            }
            Some(Ok(Message::Notification(note))) => {
                let noted = guarded(|| server.note(&note.method, note.params));
                server.recover(noted.err());
            }
            Some(Err(cause)) => transport::reject(&cause)?,
            Some(Ok(Message::Response(_))) | None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let result: Result<(), Failure> = guarded(|| panic!("on purpose"));
        assert!(matches!(result, Err((ErrorCode::InternalError, _))));
    }
}
