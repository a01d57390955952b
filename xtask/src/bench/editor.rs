//! The language server under a long run of keystrokes.

use std::fs;
use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use lsp_server::{Message, Notification, Request};
use serde_json::json;

use super::Bench;
use super::edits::largest_repository;
use super::measure::{compare, memory_ratio, time_ratio};

const EDITS: usize = 10_000;

struct Server {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn send(&mut self, message: impl Into<Message>) -> Result<()> {
        Ok(message
            .into()
            .write(self.process.stdin.as_mut().context("no input")?)?)
    }

    /// The seconds until the diagnostics that follow the notification are all there.
    fn notify(&mut self, method: &str, params: serde_json::Value) -> Result<f64> {
        let start = Instant::now();
        self.send(Notification::new(method.into(), params))?;
        let is_last = |message| matches!(message, Message::Notification(note) if note.method == "pulint/status");
        while !is_last(Message::read(&mut self.output)?.context("the server ended")?) {}
        Ok(start.elapsed().as_secs_f64())
    }

    fn megabytes(&self) -> Result<f64> {
        let output = Command::new("ps")
            .args(["-o", "rss=", "-p", &self.process.id().to_string()])
            .output()?;
        Ok(String::from_utf8(output.stdout)?.trim().parse::<f64>()? / 1024.0)
    }
}

pub fn typing(bench: &Bench, corpus: &Path) -> Result<()> {
    let (folder, file) = largest_repository(bench, corpus)?;
    let [full] = compare([&bench.check(&folder, &[])])?;
    let mut process = Command::new(&bench.pulint)
        .arg("server")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut server = Server {
        output: BufReader::new(process.stdout.take().context("no output")?),
        process,
    };
    server.send(Request::new(
        1.into(),
        "initialize".into(),
        json!({"capabilities": {}}),
    ))?;
    let (uri, text) = (
        format!("file://{}", file.display()),
        fs::read_to_string(&file)?,
    );
    server.notify(
        "textDocument/didOpen",
        json!({"textDocument": {"uri": uri, "version": 0, "text": text}}),
    )?;
    let (mut times, mut early) = (Vec::new(), 0.0);
    for version in 1..=EDITS {
        let typed = text.replacen("Changes: [", &format!("Changes: [\"typed{version}\", "), 1);
        let params = json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": typed}]});
        times.push(server.notify("textDocument/didChange", params)?);
        if version == EDITS / 10 {
            early = server.megabytes()?;
        }
    }
    times.sort_by(f64::total_cmp);
    time_ratio(
        "Keystroke to diagnostics, 95th percentile / a full check",
        times[EDITS * 95 / 100],
        full.seconds,
        0.2,
    );
    memory_ratio(
        "The server after 10,000 edits / after 1,000",
        server.megabytes()?,
        early,
        1.1,
    );
    Ok(server.process.kill()?)
}
