//! Messages on stdio. lsp-server's own reader stops at the first bad one, and trusts a length before it has the bytes.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};

use lsp_server::{ErrorCode, Message};
use serde_json::json;

/// `None` at the end of the input. Lines that are no header are skipped.
fn read_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line).ok()? == 0 {
            return None;
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // What is left of a body whose length was wrong may stand before the header.
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse().ok();
        } else if let Some(length) = length
            && line.trim().is_empty()
        {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body).ok()?;
            return Some(body);
        }
    }
}

/// Gives each message, or why it could not be read.
pub fn listen() -> io::Result<Receiver<serde_json::Result<Message>>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(body) = read_body(&mut input) {
            if sender.send(serde_json::from_slice(&body)).is_err() {
                break;
            }
        }
    })?;
    Ok(receiver)
}

pub fn send(message: &Message) -> io::Result<()> {
    message.write(&mut io::stdout().lock())
}

/// The answer to a message that has no id that could be read. lsp-server's `Response` must have one.
pub fn reject(cause: &serde_json::Error) -> io::Result<()> {
    let error = json!({"code": ErrorCode::ParseError as i32, "message": cause.to_string()});
    let body = json!({"jsonrpc": "2.0", "id": null, "error": error}).to_string();
    let mut out = io::stdout().lock();
    write!(out, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    out.flush()
}
