//! The three calls of Terraform's plugin protocol that the probe makes. Versions 5 and 6 number their fields alike.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use bytes::Bytes;
use h2::client::SendRequest;
use prost::Message;
use serde_json::Value;
use tokio::runtime::Runtime;

use super::wire::{self, Diagnostic, Diagnostics, PlanResponse, Request};

/// The same for every provider. It tells one that it was not started by hand.
const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";
const START_LIMIT: Duration = Duration::from_secs(90);
const CALL_LIMIT: Duration = Duration::from_secs(3);

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// After any `Err` the process is dead or stuck, and must be replaced.
pub struct Plugin {
    _process: Process,
    runtime: Runtime,
    sender: SendRequest<Bytes>,
    protocol: String,
}

impl Plugin {
    pub fn start(mut command: Command, settings: &Value) -> Result<Self> {
        command.envs([
            ("TF_PLUGIN_MAGIC_COOKIE", COOKIE),
            ("PLUGIN_PROTOCOL_VERSIONS", "5,6"),
            ("GOGC", "400"),
        ]);
        command.envs(
            [
                "TF_LOG_SDK",
                "TF_LOG_SDK_PROTO",
                "TF_LOG_SDK_MUX",
                "TF_LOG_SDK_FRAMEWORK",
            ]
            .map(|name| (name, "off")),
        );
        let mut process = Process(
            command
                .stdin(Stdio::null())
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()?,
        );
        let mut greeting = String::new();
        BufReader::new(process.0.stdout.as_mut().context("no pipe")?).read_line(&mut greeting)?;
        let [_, protocol, "unix", socket, ..] = greeting.split('|').collect::<Vec<_>>()[..] else {
            bail!("the provider said {greeting:?}");
        };
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let sender = runtime.block_on(async {
            let (sender, connection) =
                h2::client::handshake(tokio::net::UnixStream::connect(socket).await?).await?;
            tokio::spawn(connection);
            anyhow::Ok(sender)
        })?;
        let plugin = Self {
            _process: process,
            runtime,
            sender,
            protocol: protocol.to_owned(),
        };
        let method = if protocol == "5" {
            "Configure"
        } else {
            "ConfigureProvider"
        };
        let answer: Diagnostics =
            plugin.call(method, &Request::new("1.11.0", &[settings])?, START_LIMIT)?;
        let errors = wire::error_text(&answer.diagnostics);
        ensure!(errors.is_empty(), "cannot configure the provider: {errors}");
        Ok(plugin)
    }

    pub fn validate(&self, name: &str, config: &Value) -> Result<Vec<Diagnostic>> {
        let method = if self.protocol == "5" {
            "ValidateResourceTypeConfig"
        } else {
            "ValidateResourceConfig"
        };
        Ok(self
            .call::<Diagnostics>(method, &Request::new(name, &[config])?, CALL_LIMIT)?
            .diagnostics)
    }

    pub fn plan(
        &self,
        name: &str,
        prior: &Value,
        proposed: &Value,
        config: &Value,
    ) -> Result<PlanResponse> {
        self.call(
            "PlanResourceChange",
            &Request::new(name, &[prior, proposed, config])?,
            CALL_LIMIT,
        )
    }

    fn call<T: Message + Default>(
        &self,
        method: &str,
        request: &Request,
        limit: Duration,
    ) -> Result<T> {
        let message = request.encode_to_vec();
        let frame = [
            &[0][..],
            &u32::try_from(message.len())?.to_be_bytes(),
            &message,
        ]
        .concat();
        let head = http::Request::post(format!(
            "http://localhost/tfplugin{}.Provider/{method}",
            self.protocol
        ))
        .header("content-type", "application/grpc")
        .header("te", "trailers")
        .body(())?;
        let exchange = async {
            let (response, mut stream) = self
                .sender
                .clone()
                .ready()
                .await?
                .send_request(head, false)?;
            stream.send_data(frame.into(), true)?;
            let (mut body, mut bytes) = (response.await?.into_body(), Vec::new());
            while let Some(chunk) = body.data().await.transpose()? {
                body.flow_control().release_capacity(chunk.len())?;
                bytes.extend_from_slice(&chunk);
            }
            Ok(T::decode(
                bytes.get(5..).context("the provider sent no message")?,
            )?)
        };
        self.runtime
            .block_on(async { tokio::time::timeout(limit, exchange).await })?
    }
}
