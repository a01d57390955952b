//! Keeps provider binaries away from every network and from the user's credentials.

use std::ffi::OsStr;
use std::fs;
use std::io::{Read, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

pub struct Sandbox {
    home: TempDir,
    /// The address of a server that refuses all but a few kinds of request.
    pub stub: String,
}

/// What the aws provider asks as it plans, and the least reply that lets it go on.
const REPLIES: [(&str, &str); 2] = [
    ("DynamoDB_20120810.DescribeTable", r#"{"Table":{}}"#),
    (
        "AWSStepFunctions.ValidateStateMachineDefinition",
        r#"{"result":"OK","diagnostics":[]}"#,
    ),
];

fn reply_to(request: &str) -> String {
    let known = REPLIES
        .iter()
        .find(|(operation, _)| request.contains(operation));
    // Clients do not retry after a 403.
    let (status, body) = known.map_or(("403 Forbidden", ""), |(_, body)| ("200 OK", body));
    format!(
        "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}",
        body.len()
    )
}

impl Sandbox {
    pub fn enter() -> Result<Self> {
        let devices = fs::read_to_string("/proc/net/dev").context("the probe needs Linux")?;
        let names: Vec<&str> = devices
            .lines()
            .filter_map(|line| Some(line.split_once(':')?.0.trim()))
            .collect();
        ensure!(
            names == ["lo"],
            "providers run only where loopback is the one interface; use `unshare -n`"
        );
        ensure!(
            Command::new("ip")
                .args(["link", "set", "lo", "up"])
                .status()?
                .success(),
            "cannot bring loopback up"
        );
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let stub = format!("http://{}", listener.local_addr()?);
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                std::thread::spawn(move || {
                    let mut request = [0; 1 << 16];
                    let length = stream.read(&mut request)?;
                    stream.write_all(
                        reply_to(&String::from_utf8_lossy(&request[..length])).as_bytes(),
                    )
                });
            }
        });
        Ok(Self {
            home: tempfile::tempdir()?,
            stub,
        })
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// A command that inherits no variable, and whose every endpoint and proxy is the stub.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .current_dir(self.home())
            .env("HOME", self.home())
            .env("TMPDIR", self.home())
            .env("PATH", self.home());
        command.envs([
            ("CHECKPOINT_DISABLE", "1"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
            ("ARM_USE_MSI", "false"),
        ]);
        // Otherwise azurerm lists the subscription's services as it starts, whatever its settings say.
        command.env("ARM_PROVIDER_ENHANCED_VALIDATION", "false");
        command
            .envs(["HTTP_PROXY", "HTTPS_PROXY", "AWS_ENDPOINT_URL"].map(|name| (name, &self.stub)));
        command.env("GCE_METADATA_HOST", self.stub.trim_start_matches("http://"));
        command
    }
}
