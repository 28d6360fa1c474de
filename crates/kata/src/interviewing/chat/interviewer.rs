//! Sends a round's prompts to the model, and falls back to the offline interviewer.

use anyhow::Result;
use interview::{ChatPrompt, ModelRole, Round, RoundMode};

use super::check_store::ModelCheck;
use super::client::ChatClient;
use crate::interviewing::http::Endpoint;
use crate::invocation::get_program_name;

/// After this many consecutive failures, the model is not asked again in the session.
const MAX_FAILURES: usize = 2;

pub struct ModelInterviewer {
    client: ChatClient,
    check: Option<ModelCheck>,
    failure_count: usize,
}

impl ModelInterviewer {
    pub fn new(endpoint: Endpoint) -> Result<ModelInterviewer> {
        let check = ModelCheck::load(&endpoint)?;
        Ok(ModelInterviewer { client: ChatClient::new(endpoint), check, failure_count: 0 })
    }

    pub fn get_role(&self) -> ModelRole {
        match &self.check {
            _ if self.failure_count >= MAX_FAILURES => ModelRole::Absent,
            Some(check) if check.accuracy.is_sufficient() => ModelRole::Rater,
            _ => ModelRole::Adviser,
        }
    }

    /// Says what is sent and where, and whether the ratings count.
    pub fn format_notice(&self, mode: RoundMode) -> String {
        let data = match mode {
            RoundMode::Quiz => "Your answers to open questions",
            _ => {
                "Your clarifying questions, answers to open questions, submitted code and its verdict"
            }
        };
        let ratings = match (self.get_role(), &self.check) {
            (ModelRole::Rater, _) => {
                "It passed --check-model, so its ratings count toward your level.".into()
            }
            (_, Some(_)) => "It failed --check-model, so its ratings are only suggestions.".into(),
            (_, None) => format!(
                "Its ratings are only suggestions until it passes `{} mock --check-model`.",
                get_program_name()
            ),
        };
        format!("{data} will be sent to {}. {ratings}", self.client.endpoint)
    }

    /// Resolves the round's pending `prompt`, with or without a reply. Returns a note to show.
    pub fn resolve_prompt(&mut self, round: &mut Round, prompt: &ChatPrompt) -> Option<String> {
        let error = match self.record_completion(round, prompt) {
            Ok(note) => return note,
            Err(error) => error,
        };
        self.failure_count += 1;
        round.set_model_role(self.get_role());
        round.skip_prompt();
        let scope = if self.failure_count < MAX_FAILURES {
            "this step"
        } else {
            "the rest of this session"
        };
        Some(format!("The model failed: {error:#}. The offline interviewer takes {scope}."))
    }

    fn record_completion(
        &mut self,
        round: &mut Round,
        prompt: &ChatPrompt,
    ) -> Result<Option<String>> {
        let completion = self.client.request_completion(prompt)?;
        let text = completion.get_complete_text()?;
        let stale_check = self.check.take_if(|check| check.served_model != completion.served_model);
        round.set_model_role(self.get_role());
        round.record_reply(text)?;
        self.failure_count = 0;
        Ok(stale_check.map(|_| "The server now has another model than the one that was checked, so its ratings are only suggestions.".into()))
    }
}
