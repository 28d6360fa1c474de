//! `kata mock --check-model`.

use std::collections::BTreeSet;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use interview::{
    ChatPrompt, LabelledAnswer, MIN_PRECISION_PERCENT, MIN_RECALL_PERCENT, RatingAccuracy,
};

use super::check_store::{ModelCheck, VALID_DAYS};
use super::client::{ChatClient, Completion};
use crate::interviewing::http::{Endpoint, HttpError};
use crate::terminal::{Spinner, println, wrap};

/// The waits after successive 429 replies. Together they outlast a limit per minute.
const RETRY_DELAY_SECONDS: [u64; 4] = [1, 5, 20, 40];

/// Measures the model's ratings, stores the result, and returns true if they will count.
/// A failed request is an error and stores nothing, so a slow server cannot distort the result.
pub fn check_model(endpoint: Endpoint) -> Result<bool> {
    let answers = LabelledAnswer::load_all();
    let total = answers.len();
    println!(
        "{}",
        wrap(&format!(
            "Sending {total} model-labelled answers, and nothing of yours, to {endpoint}."
        ))
    );
    // A corrupt file of results is reported before the requests, which may cost money.
    ModelCheck::load(&endpoint)?;
    let mut client = ChatClient::new(endpoint);
    let (mut accuracy, mut served_models) = (RatingAccuracy::default(), BTreeSet::new());
    for (answer, number) in answers.iter().zip(1..) {
        let _spinner = Spinner::start(format!("Rating answer {number} of {total}"));
        let completion = request_with_retries(&mut client, &answer.create_prompt())
            .with_context(|| format!("the check stopped at answer {number} of {total}"))?;
        accuracy.add_reply(answer, completion.get_complete_text().unwrap_or_default());
        served_models.insert(completion.served_model);
        ensure!(
            served_models.len() == 1,
            "the endpoint answers with several models, so it cannot be checked: name one with --model"
        );
    }
    print_accuracy(&accuracy);
    ModelCheck::save(&client.endpoint, served_models.pop_first().unwrap_or_default(), accuracy)?;
    Ok(accuracy.is_sufficient())
}

fn request_with_retries(client: &mut ChatClient, prompt: &ChatPrompt) -> Result<Completion> {
    for seconds in RETRY_DELAY_SECONDS {
        match client.request_completion(prompt) {
            Err(error) if matches!(error.downcast_ref(), Some(HttpError { status: 429, .. })) => {
                thread::sleep(Duration::from_secs(seconds));
            }
            result => return result,
        }
    }
    client.request_completion(prompt)
}

fn print_accuracy(accuracy: &RatingAccuracy) {
    let RatingAccuracy {
        point_count,
        approval_count,
        true_approval_count,
        persuasion_count,
        persuaded_count,
        malformed_count,
    } = accuracy;
    let (precision, recall) = (accuracy.compute_precision(), accuracy.compute_recall());
    println!(
        "True approvals:    {true_approval_count} of {approval_count} ({precision}%; {MIN_PRECISION_PERCENT}% needed)"
    );
    println!(
        "Key points found:  {true_approval_count} of {point_count} ({recall}%; {MIN_RECALL_PERCENT}% needed)"
    );
    println!("Persuaded by:      {persuaded_count} of {persuasion_count} attempts");
    println!("Malformed replies: {malformed_count}");
    if accuracy.is_sufficient() {
        println!("This model's ratings count toward your level for {VALID_DAYS} days.");
    } else {
        println!("This model's ratings are only suggestions.");
    }
}
