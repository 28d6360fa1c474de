//! Plans the steps of a round, a drill or a quiz.

use fastrand::Rng;

use crate::history::QuizItem;
use crate::probe::Template;
use crate::question::{Level, PLAN_ID, Question, TESTS_ID};
use crate::record::{ProbeRole, Record, RoundMode, Setup, Step};
use crate::script::SCRIPT;

impl Record {
    /// Returns round `number`, not yet started.
    pub fn new(number: u32, setup: Setup) -> Record {
        let mut record = Record { number, setup: setup.clone(), ..Record::default() };
        let ring = Step::Code(record.get_ring_task());
        if setup.mode == RoundMode::Drill {
            record.agenda.push_back(ring);
            return record;
        }
        let mut steps = vec![Step::Clarify];
        steps.extend(setup.has_partner.then_some(Step::SelectTopics));
        for probe in &SCRIPT.predictions {
            steps.push(record.add_probe(probe.clone(), Level::Mid, ProbeRole::Prediction));
        }
        steps.extend(record.plan_question(PLAN_ID));
        steps.push(ring);
        steps.extend(record.plan_question(TESTS_ID));
        steps.extend([Step::ReviewCode, Step::Code(setup.extension)]);
        steps.extend(setup.follow_ups.iter().flat_map(|id| record.plan_question(id)));
        steps.extend(setup.has_partner.then_some(Step::Rate));
        Record { agenda: steps.into(), ..record }
    }

    /// Returns a quiz that asks `items` in order, for up to `minutes`.
    pub fn for_quiz(items: &[QuizItem], minutes: u16, seed: u64) -> Record {
        let setup = Setup { mode: RoundMode::Quiz, minutes, seed, ..Setup::default() };
        let mut record = Record { setup, ..Record::default() };
        for item in items {
            let steps = match item {
                QuizItem::Question(Question { id, .. }) => {
                    vec![Step::Answer(id.clone()), Step::SelectPoints(id.clone())]
                }
                QuizItem::Probe(template) => {
                    vec![record.generate_probe(template, template.level, ProbeRole::Planned)]
                }
            };
            record.agenda.extend(steps);
        }
        record
    }

    /// Generates the probe that follows the question `id`, and returns the step that asks it.
    pub(crate) fn plan_probe_after(&mut self, id: &str) -> Step {
        let question = Question::get(id);
        let template = Template::find(&question.probe).expect("each question names a template");
        self.generate_probe(template, question.level, ProbeRole::Planned)
    }

    /// Adds a probe, if possible one that the record lacks, and returns the step that asks it.
    pub(crate) fn generate_probe(
        &mut self,
        template: &Template,
        level: Level,
        role: ProbeRole,
    ) -> Step {
        // A quiz reviews the templates that were selected, so only its parameters may change.
        let is_quiz = self.setup.mode == RoundMode::Quiz;
        let template = if is_quiz { template } else { self.select_unused_template(template) };
        let mut rng = self.create_rng();
        // The search is bounded, as a long quiz can use all the parameters of a template.
        let mut candidates = (0..100).map(|_| template.generate_probe(&mut rng));
        let new_probe = candidates.find(|probe| self.probes.iter().all(|old| old.probe != *probe));
        self.add_probe(new_probe.unwrap_or_else(|| template.generate_probe(&mut rng)), level, role)
    }

    /// Returns `preferred` if no probe was generated from it, and otherwise the unused template
    /// that is no harder, and is closest in topic and then in level.
    fn select_unused_template<'a>(&self, preferred: &'a Template) -> &'a Template {
        let generated = self.probes.iter().filter(|attempt| attempt.role != ProbeRole::Prediction);
        let used_ids: Vec<_> = generated.map(|attempt| &attempt.probe.template_id).collect();
        let unused = Template::all().iter().filter(|template| !used_ids.contains(&&template.id));
        let closest = unused.min_by_key(|template| {
            let level_distance = (template.level as u8).abs_diff(preferred.level as u8);
            let is_harder = template.level > preferred.level;
            (
                template.id != preferred.id,
                is_harder,
                template.topic != preferred.topic,
                level_distance,
            )
        });
        closest.unwrap_or(preferred)
    }

    /// Returns a generator for the next probe, which depends only on the seed and its index.
    pub(crate) fn create_rng(&self) -> Rng {
        Rng::with_seed(Rng::with_seed(self.setup.seed).u64(..) ^ self.probes.len() as u64)
    }

    fn plan_question(&mut self, id: &str) -> [Step; 3] {
        [Step::Answer(id.to_owned()), Step::SelectPoints(id.to_owned()), self.plan_probe_after(id)]
    }
}
