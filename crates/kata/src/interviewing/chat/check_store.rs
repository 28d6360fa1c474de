//! The latest result of `--check-model` for each model, in the user's configuration directory.

use std::collections::BTreeMap;

use anyhow::Result;
use chrono::NaiveDate;
use course::store::{self, FileLock, Versioned};
use interview::{LabelledAnswer, RatingAccuracy};
use md5::{Digest, Md5};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::interviewing::context::get_today;
use crate::interviewing::http::Endpoint;
use crate::interviewing::settings::get_config_directory;

const FILE_NAME: &str = "model-checks.json";
/// A provider can change the model behind a name.
pub const VALID_DAYS: i64 = 30;

#[derive(Default, Deserialize, Serialize)]
struct CheckFile {
    /// By "MODEL at URL".
    checks: BTreeMap<String, ModelCheck>,
}

impl Versioned for CheckFile {}

#[derive(Deserialize, Serialize)]
pub struct ModelCheck {
    pub served_model: String,
    pub accuracy: RatingAccuracy,
    date: NaiveDate,
    /// Identifies the prompts and the labels that were used.
    digest: String,
}

impl ModelCheck {
    /// Returns the check of `endpoint`, unless it has expired or used other prompts.
    pub fn load(endpoint: &Endpoint) -> Result<Option<ModelCheck>> {
        let file: Option<CheckFile> = store::load(&get_config_directory()?.join(FILE_NAME))?;
        Ok(file.unwrap_or_default().checks.remove(&endpoint.to_string()).filter(|check| {
            (0..=VALID_DAYS).contains(&(get_today() - check.date).num_days())
                && check.digest == compute_digest()
        }))
    }

    pub fn save(endpoint: &Endpoint, served_model: String, accuracy: RatingAccuracy) -> Result<()> {
        let path = get_config_directory()?.join(FILE_NAME);
        let _lock = FileLock::acquire(&path.with_extension("lock"))?;
        let mut file: CheckFile = store::load(&path)?.unwrap_or_default();
        let check =
            ModelCheck { served_model, accuracy, date: get_today(), digest: compute_digest() };
        file.checks.insert(endpoint.to_string(), check);
        store::save(&path, &file)
    }
}

fn compute_digest() -> String {
    let answers = LabelledAnswer::load_all();
    let cases: Vec<_> =
        answers.iter().map(|answer| (answer.create_prompt(), &answer.points)).collect();
    runner::format_digest(Md5::new_with_prefix(json!(cases).to_string()))
}
