//! The language server. It answers one message at a time, and checks whenever none is waiting.

mod actions;
mod capabilities;
mod diagnostics;
mod documents;
mod features;
mod messages;
mod plan_view;
mod planning;
mod positions;
mod scope;
mod server;
mod transport;

use std::collections::VecDeque;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use gen_lsp_types::LspNotificationMethod;
use lsp_server::{Message, Request, RequestId, Response};
use serde::Deserialize;

use self::messages::{Failure, Params};
use self::server::Server;

/// How often the disk is looked at while nothing is typed.
const POLL: Duration = Duration::from_millis(700);

type Waiting = VecDeque<serde_json::Result<Message>>;

/// A fault in one message must not take the editor's server with it.
fn guarded<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Failure::Panic))
}

/// Serves stdio until the client leaves. True if it asked for a shutdown first.
pub fn serve() -> io::Result<bool> {
    let incoming = transport::listen()?;
    let mut server = Server::default();
    let mut waiting = Waiting::new();
    loop {
        waiting.extend(incoming.try_iter());
        match waiting.pop_front() {
            None => {
                publish(&mut server)?;
                match incoming.recv_timeout(POLL) {
                    Ok(message) => waiting.push_back(message),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return Ok(server.is_shut_down),
                }
            }
            Some(Ok(Message::Request(request))) => {
                transport::send(&respond(&mut server, request, &waiting).into())?
            }
            Some(Ok(Message::Notification(note))) => {
                if note.method == LspNotificationMethod::Exit.as_str() {
                    return Ok(server.is_shut_down);
                }
                if let Err(failure) = guarded(|| server.note(&note.method, &Params(note.params))) {
                    server.recover(&failure);
                }
            }
            Some(Ok(Message::Response(_))) => {}
            Some(Err(cause)) => transport::reject(&cause)?,
        }
    }
}

fn publish(server: &mut Server) -> io::Result<()> {
    let published = guarded(|| {
        server.publish();
        Ok(())
    });
    if let Err(failure) = published {
        server.recover(&failure);
    }
    for message in server.outbox.drain(..) {
        transport::send(&message)?;
    }
    Ok(())
}

fn respond(server: &mut Server, request: Request, waiting: &Waiting) -> Response {
    let id = request.id.clone();
    let answer = if is_cancelled(&id, waiting) {
        Err(Failure::Cancelled)
    } else {
        guarded(|| server.answer(request))
    };
    answer.unwrap_or_else(|failure| {
        if matches!(failure, Failure::Panic) {
            server.recover(&failure);
        }
        Response::new_err(id, failure.code() as i32, failure.to_string())
    })
}

fn is_cancelled(id: &RequestId, waiting: &Waiting) -> bool {
    waiting.iter().any(|message| {
        let Ok(Message::Notification(note)) = message else {
            return false;
        };
        note.method == LspNotificationMethod::CancelRequest.as_str()
            && RequestId::deserialize(&note.params["id"]).is_ok_and(|cancelled| cancelled == *id)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let result: Result<(), Failure> = guarded(|| panic!("on purpose"));
        assert!(matches!(result, Err(Failure::Panic)));
    }
}
