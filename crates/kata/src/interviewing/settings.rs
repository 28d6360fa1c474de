//! The model and the speech programs of a session. They come only from flags and from the user's
//! own configuration directory, never from a workspace.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use course::store::{self, Versioned};
use serde::{Deserialize, Serialize};

use super::http::{BaseUrl, Endpoint, EndpointSettings};
use super::voice::{CommandTemplate, Transcriber, Voice};
use crate::terminal::{println, wrap};

const FILE_NAME: &str = "settings.toml";
const DEFAULT_TIMEOUT_SECONDS: u16 = 60;
const DEFAULT_TRANSCRIPTION_MODEL: &str = "whisper-1";

// URLs and commands are parsed later, because clap would repeat an invalid one, with any key in it.
#[derive(clap::Args)]
#[command(next_help_heading = "Model and voice")]
pub struct InterviewerOptions {
    /// The base URL of an OpenAI-compatible chat API, such as http://localhost:11434/v1
    #[arg(long, value_name = "URL")]
    endpoint: Option<String>,
    /// The chat model's name at that endpoint
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The environment variable that holds that endpoint's key [default: no key]
    #[arg(long, value_name = "VARIABLE")]
    key_env: Option<String>,
    /// How long to wait for a reply or a transcription [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u16).range(1..=3600))]
    timeout: Option<u16>,
    /// Ignore the saved endpoints
    #[arg(long, conflicts_with_all = ["endpoint", "model", "key_env", "transcribe_endpoint"])]
    offline: bool,
    /// Read the interviewer's lines aloud, and record answers with Ctrl-R
    #[arg(long)]
    voice: bool,
    /// A command that speaks its standard input [default: the system's]
    #[arg(long, value_name = "COMMAND")]
    speak_command: Option<String>,
    /// A command that records WAV to {file} until interrupted, with a duration limit of its own [default: arecord, or SoX's rec]
    #[arg(long, value_name = "COMMAND")]
    record_command: Option<String>,
    /// A command that prints the text of the recording {file}
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["transcribe_endpoint", "transcribe_model", "transcribe_key_env"])]
    transcribe_command: Option<String>,
    /// The base URL of an OpenAI-compatible transcription API
    #[arg(long, value_name = "URL")]
    transcribe_endpoint: Option<String>,
    /// The transcription model's name [default: whisper-1]
    #[arg(long, value_name = "NAME")]
    transcribe_model: Option<String>,
    /// The environment variable that holds the transcription key [default: no key]
    #[arg(long, value_name = "VARIABLE")]
    transcribe_key_env: Option<String>,
    /// Save these options, except --voice, as your defaults, and exit
    #[arg(long)]
    pub save_settings: bool,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    timeout: Option<u16>,
    speak_command: Option<CommandTemplate>,
    record_command: Option<CommandTemplate>,
    transcribe_command: Option<CommandTemplate>,
    chat: Option<EndpointSettings>,
    transcription: Option<EndpointSettings>,
    #[serde(skip)]
    has_voice: bool,
}

impl Versioned for Settings {}

impl InterviewerOptions {
    /// Returns the saved settings, overridden by these options.
    pub fn load_settings(&self) -> Result<Settings> {
        let mut saved = Settings::load()?;
        if self.offline {
            (saved.chat, saved.transcription) = (None, None);
        }
        saved.transcription.take_if(|_| self.transcribe_command.is_some());
        saved.transcribe_command.take_if(|_| self.transcribe_endpoint.is_some());
        let chat_flags = [&self.endpoint, &self.model, &self.key_env];
        let transcription_flags =
            [&self.transcribe_endpoint, &self.transcribe_model, &self.transcribe_key_env];
        let commands = [&self.speak_command, &self.record_command, &self.transcribe_command];
        Ok(Settings {
            timeout: self.timeout.or(saved.timeout),
            speak_command: parse_template("--speak-command", &self.speak_command)?
                .or(saved.speak_command),
            record_command: parse_template("--record-command", &self.record_command)?
                .or(saved.record_command),
            transcribe_command: parse_template("--transcribe-command", &self.transcribe_command)?
                .or(saved.transcribe_command),
            chat: merge_endpoint("--", chat_flags, saved.chat, None)?,
            transcription: merge_endpoint(
                "--transcribe-",
                transcription_flags,
                saved.transcription,
                Some(DEFAULT_TRANSCRIPTION_MODEL),
            )?,
            has_voice: self.voice
                || self.transcribe_endpoint.is_some()
                || commands.into_iter().any(Option::is_some),
        })
    }
}

fn parse_template(flag: &str, line: &Option<String>) -> Result<Option<CommandTemplate>> {
    line.as_deref().map(str::parse).transpose().with_context(|| format!("{flag} is invalid"))
}

/// A saved model and key variable apply only to the URL that they were saved with.
fn merge_endpoint(
    flag_prefix: &str,
    [url, model, key_env]: [&Option<String>; 3],
    saved: Option<EndpointSettings>,
    default_model: Option<&str>,
) -> Result<Option<EndpointSettings>> {
    let url = url
        .clone()
        .map(BaseUrl::try_from)
        .transpose()
        .with_context(|| format!("{flag_prefix}endpoint is invalid"))?;
    let Some(url) = url.or(saved.as_ref().map(|saved| saved.url.clone())) else {
        ensure!(
            model.is_none() && key_env.is_none(),
            "no endpoint is chosen: add {flag_prefix}endpoint URL"
        );
        return Ok(None);
    };
    let (saved_model, saved_key_env) =
        saved.filter(|saved| saved.url == url).map(|saved| (saved.model, saved.key_env)).unzip();
    let model = model.clone().or(saved_model).or(default_model.map(str::to_owned));
    let model =
        model.with_context(|| format!("no model is chosen: add {flag_prefix}model NAME"))?;
    Ok(Some(EndpointSettings { url, model, key_env: key_env.clone().or(saved_key_env.flatten()) }))
}

impl Settings {
    fn load() -> Result<Settings> {
        // A user with no configuration directory has saved nothing.
        let Ok(directory) = get_config_directory() else { return Ok(Settings::default()) };
        let settings = store::load(&directory.join(FILE_NAME)).map_err(redact_error)?;
        Ok(settings.unwrap_or_default())
    }

    pub fn save(&self) -> Result<()> {
        // This refuses a key that was given in place of a variable's name, or inside a URL.
        self.create_endpoint(&self.chat)?;
        self.create_endpoint(&self.transcription)?;
        let path = get_config_directory()?.join(FILE_NAME);
        store::save(&path, self)?;
        println!("{}", wrap(&format!("Saved the settings in {}", path.display())));
        Ok(())
    }

    pub fn create_chat_endpoint(&self) -> Result<Option<Endpoint>> {
        self.create_endpoint(&self.chat)
    }

    pub fn create_voice(&self) -> Result<Option<Voice>> {
        if !self.has_voice {
            return Ok(None);
        }
        let transcriber = match self.transcribe_command.clone() {
            Some(command) => Some(Transcriber::Command(command, self.get_timeout())),
            None => self.create_endpoint(&self.transcription)?.map(Transcriber::Endpoint),
        };
        Voice::new(self.speak_command.clone(), self.record_command.clone(), transcriber).map(Some)
    }

    fn create_endpoint(&self, settings: &Option<EndpointSettings>) -> Result<Option<Endpoint>> {
        settings.clone().map(|settings| Endpoint::new(settings, self.get_timeout())).transpose()
    }

    fn get_timeout(&self) -> Duration {
        Duration::from_secs(self.timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS).max(1).into())
    }
}

/// Removes the file's values from a parse error, since one of them may hold a key.
fn redact_error(error: anyhow::Error) -> anyhow::Error {
    let message = format!("{error:#}");
    // The other lines of a syntax error quote the file.
    let message = message.lines().next().unwrap_or_default();
    let Some((context, cause)) =
        message.split_once(": invalid type: ").or(message.split_once(": invalid value: "))
    else {
        return anyhow!("{message}");
    };
    let expected = cause.rsplit_once(", expected ").map_or("another", |(_, expected)| expected);
    anyhow!(
        "{context}: a setting has an invalid value, expected {expected}. A command is an array of strings, and `chat` and `transcription` are tables"
    )
}

pub fn get_config_directory() -> Result<PathBuf> {
    let directory = env::var_os("KATA_CONFIG").map(PathBuf::from);
    // A relative path would name a directory in the workspace.
    (directory.or_else(|| Some(dirs::config_dir()?.join("hash-ring-kata"))))
        .filter(|directory| directory.is_absolute())
        .context("the user has no configuration directory: set KATA_CONFIG to an absolute path")
}
