//! What the interviewer says, from `data/script.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::probe::Probe;
use crate::question::Level;

pub static SCRIPT: LazyLock<Script> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/script.toml")).expect("script.toml is valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Script {
    pub help: String,
    pub quiz_help: String,
    pub drill_commands: String,
    pub how_to_answer: String,
    pub how_to_answer_model: String,
    pub how_to_select: String,
    pub partner_selection: String,
    pub hint_offer: String,
    pub clarifying_hint: String,
    pub time_up: String,
    pub intents: Intents,
    pub phases: [PhaseScript; 6],
    /// The probes that open every round.
    pub predictions: [Probe; 3],
    /// The probe template that follows each mistake, by mistake id.
    pub mistake_probes: BTreeMap<String, String>,
    /// The level and topic of each follow-up, by the round's target level.
    pub follow_ups: BTreeMap<Level, Vec<(Level, String)>>,
    pub rubric: Vec<RubricSkill>,
    forms: BTreeMap<Form, FormSpec>,
    tasks: BTreeMap<Task, TaskScript>,
}

/// Patterns for lines that are neither commands nor answers.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Intents {
    pub stuck: String,
    pub give_up: String,
    pub correction: String,
    pub repeat: String,
    pub no_more_questions: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Clarify,
    Approach,
    Code,
    Test,
    Extension,
    Summary,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PhaseScript {
    pub title: String,
    pub minutes: u64,
    pub intro: String,
    pub commands: String,
    pub partner_commands: String,
    pub hurry: String,
    /// Instructions on the partner's sheet.
    pub partner: String,
}

/// The two forms of the question: stage 3's and stage 6's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    One,
    Two,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FormSpec {
    pub prompt: String,
    pub task: Task,
    pub extensions: Vec<Task>,
}

/// A coding task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    Ring,
    Shared,
    Replicas,
    Weights,
    Reads,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TaskScript {
    pub title: String,
    pub stage: u32,
    pub prompt: String,
    pub hints: Vec<String>,
    pub examples: String,
}

/// A row of the partner's rubric, with the descriptions of ratings 1 and 4.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RubricSkill {
    pub name: String,
    pub low: String,
    pub high: String,
}

impl Phase {
    pub const ALL: [Phase; 6] = [
        Phase::Clarify,
        Phase::Approach,
        Phase::Code,
        Phase::Test,
        Phase::Extension,
        Phase::Summary,
    ];

    pub fn get_script(self) -> &'static PhaseScript {
        &SCRIPT.phases[self as usize]
    }

    /// Returns this phase's share of `time_limit`, in seconds.
    pub fn get_duration(self, time_limit: u64) -> u64 {
        time_limit * self.get_script().minutes
            / SCRIPT.phases.iter().map(|phase| phase.minutes).sum::<u64>()
    }
}

impl Form {
    pub fn name(self) -> &'static str {
        ["one", "two"][self as usize]
    }

    pub fn get_script(self) -> &'static FormSpec {
        &SCRIPT.forms[&self]
    }
}

impl Task {
    pub fn get_script(self) -> &'static TaskScript {
        &SCRIPT.tasks[&self]
    }

    pub fn is_extension(self) -> bool {
        !matches!(self, Task::Ring | Task::Shared)
    }

    pub fn get_suite(self) -> &'static suite::StageSuite {
        let stage =
            suite::StageSuite::find(self.get_script().stage).expect("the stage has a suite");
        stage.without_replicas.unwrap_or(stage)
    }
}
