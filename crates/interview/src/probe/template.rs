//! The templates in `data/probes.toml`, and the probes that are generated from them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use fastrand::Rng;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::expected::{Expected, Grade};
use super::instance::Instance;
use super::{concurrency, numeric, placement};
use crate::question::Level;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Template {
    pub id: String,
    pub level: Level,
    pub topic: String,
    /// The template that follows a correct answer: a harder one, or a changed constraint.
    pub next: Option<String>,
    question: String,
    pushback: String,
    working: String,
}

/// A template with its parameters filled in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    pub template_id: String,
    pub topic: String,
    pub diagram: Option<String>,
    pub question: String,
    pub expected: Expected,
    /// The question's own numbers and names.
    #[serde(default)]
    pub givens: Vec<String>,
    /// Follows a first wrong answer.
    pub pushback: String,
    /// Precedes the pushback if the answer wrongly includes this name.
    #[serde(default)]
    pub evidence: BTreeMap<String, String>,
    /// Derives the answer.
    pub working: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TemplateFile {
    templates: Vec<Template>,
    add_node_cost: Template,
}

static TEMPLATE_FILE: LazyLock<TemplateFile> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/probes.toml")).expect("probes.toml is valid")
});

impl Template {
    pub fn all() -> &'static [Template] {
        &TEMPLATE_FILE.templates
    }

    pub fn find(id: &str) -> Option<&'static Template> {
        Template::all().iter().find(|template| template.id == id)
    }

    /// Generates parameters, and computes the answer for them.
    pub fn generate_instance(&self, rng: &mut Rng) -> Instance {
        let generators = [numeric::GENERATORS, placement::GENERATORS, concurrency::GENERATORS];
        let (_, generate) = generators
            .into_iter()
            .flatten()
            .find(|(id, _)| *id == self.id)
            .expect("each template has a generator");
        loop {
            if let Some(instance) = generate(rng) {
                return instance;
            }
        }
    }

    pub fn generate_probe(&self, rng: &mut Rng) -> Probe {
        self.render(self.generate_instance(rng))
    }

    fn render(&self, instance: Instance) -> Probe {
        let Instance { mut parameters, expected, diagram, evidence } = instance;
        let values = parameters.as_object().into_iter().flat_map(|object| object.values());
        let format_scalar = |value: &Value| match value {
            Value::Number(number) => Some(number.to_string()),
            _ => value.as_str().filter(|name| name.len() == 1).map(str::to_owned),
        };
        let givens = values.filter_map(format_scalar).collect();
        parameters["answer"] = expected.to_string().into();
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        let [question, pushback, working] =
            [&self.question, &self.pushback, &self.working].map(|text| {
                environment
                    .render_str(text, Serde(&parameters))
                    .expect("the generator sets each variable")
            });
        let (template_id, topic) = (self.id.clone(), self.topic.clone());
        Probe {
            template_id,
            topic,
            diagram,
            question,
            expected,
            givens,
            pushback,
            evidence,
            working,
        }
    }
}

impl Probe {
    /// Generates a probe on the candidate's `add_node`, which took `microseconds` per call.
    pub(crate) fn from_add_node_cost(rng: &mut Rng, microseconds: u64) -> Probe {
        TEMPLATE_FILE.add_node_cost.render(numeric::generate_blocked_lookups(rng, microseconds))
    }

    pub fn grade(&self, text: &str) -> Grade {
        self.expected.grade(text, &self.givens)
    }
}
