//! One POST request, through the system's `curl`. A Rust client with TLS would add some 30
//! packages to the lock file, which cargo reads before every verdict.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use runner::ProcessGroup;

const MAX_REPLY_BYTES: usize = 256 << 10;

pub enum RequestBody<'a> {
    Json(&'a serde_json::Value),
    /// A multipart form with a WAV file in the field `file`.
    Audio {
        path: &'a Path,
        fields: &'a [(&'a str, &'a str)],
    },
}

pub struct Request<'a> {
    pub url: String,
    pub key: Option<&'a str>,
    pub bypasses_proxy: bool,
    pub timeout: Duration,
    pub body: RequestBody<'a>,
}

impl Request<'_> {
    /// Returns the status code and the body of the reply. A redirect is not followed.
    pub fn send(&self) -> Result<(u16, String)> {
        // `--disable` ignores the user's `.curlrc`. The options go through standard input,
        // because other users can read a process's arguments.
        let mut command = Command::new("curl");
        command.args(["--disable", "--silent", "--show-error", "--globoff", "--config", "-"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (group, mut child) = ProcessGroup::spawn(&mut command)
            .context("failed to run curl, which sends the requests: install it")?;
        child.stdin.take().expect("stdin is piped").write_all(self.format_config().as_bytes())?;
        let mut bytes = Vec::new();
        let stdout = child.stdout.as_mut().expect("stdout is piped");
        stdout.take(MAX_REPLY_BYTES as u64).read_to_end(&mut bytes)?;
        let is_complete = bytes.len() < MAX_REPLY_BYTES;
        if !is_complete {
            group.kill();
        }
        let stderr = io::read_to_string(child.stderr.take().expect("stderr is piped"));
        let exit_status = child.wait()?;
        ensure!(is_complete, "the reply did not end within {} KiB", MAX_REPLY_BYTES >> 10);
        match exit_status.code() {
            Some(0) => {}
            Some(7) => {
                bail!("the connection was refused or failed: check that the server is running")
            }
            Some(28) => {
                bail!("no complete reply arrived within --timeout ({} s)", self.timeout.as_secs())
            }
            Some(52) => bail!("the reply is empty: the server closed the connection"),
            _ => bail!("{}", stderr?.lines().next().unwrap_or("curl was terminated")),
        }
        let output = String::from_utf8_lossy(&bytes);
        let (body, status) = output.rsplit_once('\n').context("curl printed no status code")?;
        Ok((status.parse()?, body.to_owned()))
    }

    fn format_config(&self) -> String {
        let mut options = vec![
            ("url", self.url.clone()),
            ("max-time", self.timeout.as_secs().to_string()),
            ("write-out", "\n%{http_code}".into()),
            // Without this, curl waits for a `100 Continue` before it sends a large body.
            ("header", "Expect:".into()),
        ];
        options.extend(self.bypasses_proxy.then(|| ("noproxy", "*".into())));
        options.extend(self.key.map(|key| ("header", format!("Authorization: Bearer {key}"))));
        match self.body {
            RequestBody::Json(value) => options.extend([
                ("header", "Content-Type: application/json".into()),
                ("data-raw", value.to_string()),
            ]),
            RequestBody::Audio { path, fields } => {
                options.push((
                    "form",
                    format!("file=@{};type=audio/wav", quote_value(&path.to_string_lossy())),
                ));
                options.extend(
                    fields.iter().map(|(name, value)| ("form-string", format!("{name}={value}"))),
                );
            }
        }
        options.iter().map(|(name, value)| format!("{name} = {}\n", quote_value(value))).collect()
    }
}

fn quote_value(value: &str) -> String {
    format!("\"{}\"", value.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n"))
}
