//! An editor that talks to the real binary.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::Message;
use serde_json::{Value, json};

use crate::support::Sandbox;

pub struct Editor {
    pub sandbox: Sandbox,
    pub server: Child,
    pub capabilities: Value,
    messages: Receiver<Value>,
    diagnostics: BTreeMap<String, Vec<Value>>,
    version: i64,
}

/// The position of an offset, in UTF-16.
pub fn position(text: &str, offset: usize) -> Value {
    let before = &text[..offset];
    json!({"line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().encode_utf16().count()})
}

pub fn offset(text: &str, at: &Value) -> usize {
    (0..=text.len())
        .find(|offset| text.is_char_boundary(*offset) && position(text, *offset) == *at)
        .unwrap()
}

pub fn covered<'t>(text: &'t str, range: &Value) -> &'t str {
    &text[offset(text, &range["start"])..offset(text, &range["end"])]
}

pub fn edited(text: &str, edit: &Value) -> String {
    let [start, end] = ["start", "end"].map(|side| offset(text, &edit["range"][side]));
    format!(
        "{}{}{}",
        &text[..start],
        edit["newText"].as_str().unwrap(),
        &text[end..]
    )
}

pub fn codes(diagnostics: &[Value]) -> Vec<&str> {
    diagnostics
        .iter()
        .map(|diagnostic| diagnostic["code"].as_str().unwrap_or("none"))
        .collect()
}

impl Editor {
    pub fn new(sandbox: Sandbox) -> Self {
        Self::with(sandbox, json!({}), &[""])
    }

    pub fn with(sandbox: Sandbox, capabilities: Value, folders: &[&str]) -> Self {
        let mut server = sandbox
            .pulint()
            .arg("server")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        // lsp-server cannot read the answer to a message without an id, which is passed on as text.
        std::thread::spawn(move || {
            while let Some(message) = Message::read(&mut output).transpose() {
                let _ = sender.send(
                    message.map_or_else(|error| json!(error.to_string()), |message| json!(message)),
                );
            }
        });
        let mut editor = Self {
            sandbox,
            server,
            capabilities: json!({}),
            messages,
            diagnostics: BTreeMap::new(),
            version: 0,
        };
        let folders: Vec<Value> = folders
            .iter()
            .map(|folder| json!({"uri": editor.uri(folder), "name": folder}))
            .collect();
        editor.capabilities = editor.request(
            "initialize",
            json!({"capabilities": capabilities, "workspaceFolders": folders}),
        )["result"]["capabilities"]
            .take();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, file: &str) -> String {
        format!("file://{}", self.sandbox.path(file).display()).replace(' ', "%20")
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server
            .stdin
            .as_mut()
            .unwrap()
            .write_all(bytes)
            .unwrap();
    }

    /// In one write, so that they wait together.
    pub fn send(&mut self, bodies: &[String]) {
        let framed: String = bodies
            .iter()
            .map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len()))
            .collect();
        self.send_bytes(framed.as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&[json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string()]);
    }

    /// The limit only keeps a broken server from hanging the tests.
    pub fn until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.messages.recv_timeout(Duration::from_secs(40)).unwrap();
            if message["method"] == "textDocument/publishDiagnostics" {
                let params = &message["params"];
                self.diagnostics.insert(
                    params["uri"].as_str().unwrap().into(),
                    params["diagnostics"].as_array().unwrap().clone(),
                );
            }
            if is_wanted(&message) {
                return message;
            }
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(&[
            json!({"jsonrpc": "2.0", "id": "asked", "method": method, "params": params})
                .to_string(),
        ]);
        self.until(|message| message["id"] == "asked")
    }

    /// Waits for the next check to end.
    pub fn settle(&mut self) -> Value {
        self.until(|message| message["method"] == "pulint/status")["params"].take()
    }

    pub fn diagnostics(&self, file: &str) -> Vec<Value> {
        self.diagnostics
            .get(&self.uri(file))
            .cloned()
            .unwrap_or_default()
    }

    /// Waits until a file has diagnostics with these codes.
    pub fn await_codes(&mut self, file: &str, wanted: &[&str]) {
        while codes(&self.diagnostics(file)) != wanted {
            self.settle();
        }
    }

    pub fn tell(&mut self, event: &str, file: &str, mut params: Value) -> Vec<Value> {
        self.version += 1;
        params["textDocument"]["uri"] = self.uri(file).into();
        params["textDocument"]["version"] = self.version.into();
        self.notify(&format!("textDocument/{event}"), params);
        self.settle();
        self.diagnostics(file)
    }

    pub fn open(&mut self, file: &str, text: &str) -> Vec<Value> {
        self.tell(
            "didOpen",
            file,
            json!({"textDocument": {"text": text, "languageId": ""}}),
        )
    }

    pub fn change(&mut self, file: &str, text: &str) -> Vec<Value> {
        self.tell(
            "didChange",
            file,
            json!({"contentChanges": [{"text": text}]}),
        )
    }

    /// Opens the text, and asks about the place of the `|` in it.
    pub fn ask(&mut self, feature: &str, file: &str, marked: &str) -> Value {
        let text = marked.replace('|', "");
        self.open(file, &text);
        let at = position(&text, marked.find('|').unwrap());
        let params = json!({"textDocument": {"uri": self.uri(file)}, "position": at, "range": {"start": at, "end": at}, "context": {"diagnostics": []}});
        self.request(&format!("textDocument/{feature}"), params)["result"].take()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
