//! The catalogue of mistakes. Their texts are in `mistakes.md`.

use std::fmt;

use nanoserde::{DeJson, SerJson};

use crate::language::Language;

const CATALOGUE: &str = include_str!("../mistakes.md");

macro_rules! define_mistake_ids {
    ($($variant:ident = $id:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum MistakeId {
            $($variant,)*
        }

        impl MistakeId {
            pub const ALL: &[MistakeId] = &[$(MistakeId::$variant,)*];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(MistakeId::$variant => $id,)*
                }
            }
        }
    };
}

define_mistake_ids! {
    WrongHash = "wrong-hash",
    UnstableHash = "unstable-hash",
    ByteOrder = "byte-order",
    HashWidth = "hash-width",
    LabelFormat = "label-format",
    PointCount = "point-count",
    Modulo = "modulo",
    NoWrap = "no-wrap",
    Boundary = "boundary",
    CounterClockwise = "counter-clockwise",
    Unsorted = "unsorted",
    SlowLookup = "slow-lookup",
    EmptyRing = "empty-ring",
    TieOrder = "tie-order",
    TieLost = "tie-lost",
    JoinOrder = "join-order",
    DuplicateMember = "duplicate-member",
    StalePoints = "stale-points",
    RemovesTooMuch = "removes-too-much",
    NameMangled = "name-mangled",
    StaleCache = "stale-cache",
    ReplicaRepeats = "replica-repeats",
    ReplicaOrder = "replica-order",
    ReplicaCount = "replica-count",
    WeightIgnored = "weight-ignored",
    Reweight = "reweight",
    DrainedNode = "drained-node",
    WeightRounding = "weight-rounding",
    ZeroAccepted = "zero-accepted",
    TornUpdate = "torn-update",
    LostUpdate = "lost-update",
    ArcBounds = "arc-bounds",
    WrapArc = "wrap-arc",
    Unmerged = "unmerged",
    Capacity = "capacity",
    LoadAccounting = "load-accounting",
    Panic = "panic",
    Hang = "hang",
    Crash = "crash",
}

impl MistakeId {
    pub fn from_name(name: &str) -> Option<MistakeId> {
        MistakeId::ALL.iter().copied().find(|id| id.as_str() == name)
    }

    /// Returns true if the id describes how a call failed to return, and not the cause.
    pub fn is_symptom(self) -> bool {
        matches!(self, MistakeId::Panic | MistakeId::Hang | MistakeId::Crash)
    }
}

impl fmt::Display for MistakeId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl SerJson for MistakeId {
    fn ser_json(&self, depth: usize, state: &mut nanoserde::SerJsonState) {
        self.to_string().ser_json(depth, state);
    }
}

impl DeJson for MistakeId {
    fn de_json(
        state: &mut nanoserde::DeJsonState,
        input: &mut std::str::Chars,
    ) -> Result<Self, nanoserde::DeJsonErr> {
        let name = String::de_json(state, input)?;
        MistakeId::from_name(&name).ok_or_else(|| state.err_enum(&name))
    }
}

/// A mistake's section of the catalogue.
#[derive(Clone, Debug)]
pub struct Mistake {
    pub id: MistakeId,
    pub headline: String,
    pub what_it_is: String,
    pub why_it_matters: String,
    pub how_to_find_it: String,
}

impl Mistake {
    pub fn find(id: &str) -> Option<Mistake> {
        MistakeId::from_name(id).map(Mistake::from)
    }

    /// Returns the text in `language`'s terms, with its paragraph on that language's pitfalls.
    pub fn translate(&self, language: Language) -> Mistake {
        let prefix = format!("**In {language}.**");
        let paragraphs = list_paragraphs(self.id);
        let pitfalls = paragraphs.iter().find_map(|paragraph| paragraph.strip_prefix(&prefix));
        Mistake {
            id: self.id,
            headline: language.translate(&self.headline),
            what_it_is: language.translate(&self.what_it_is),
            why_it_matters: language.translate(&self.why_it_matters),
            how_to_find_it: language.translate(&self.how_to_find_it) + pitfalls.unwrap_or_default(),
        }
    }
}

impl From<MistakeId> for Mistake {
    fn from(id: MistakeId) -> Mistake {
        let mut paragraphs = list_paragraphs(id).into_iter();
        let mut take_paragraph = |prefix: &str| {
            let paragraph = paragraphs.next().unwrap_or_default();
            let text = paragraph.strip_prefix(prefix);
            text.unwrap_or_else(|| panic!("mistakes.md has no {prefix:?} for {id}")).to_owned()
        };
        Mistake {
            id,
            headline: take_paragraph(""),
            what_it_is: take_paragraph("**What it is.** "),
            why_it_matters: take_paragraph("**Why it matters.** "),
            how_to_find_it: take_paragraph("**How to find it.** "),
        }
    }
}

/// Returns the paragraphs of a mistake's section, each as one line.
fn list_paragraphs(id: MistakeId) -> Vec<String> {
    let heading = format!("## {id}");
    let lines = CATALOGUE.lines().skip_while(|line| *line != heading).skip(2);
    let lines: Vec<&str> = lines.take_while(|line| !line.starts_with("## ")).collect();
    lines.split(|line| line.is_empty()).map(|lines| lines.join(" ")).collect()
}

#[test]
fn the_catalogue_has_one_complete_section_per_id() {
    let headings = CATALOGUE.lines().filter_map(|line| line.strip_prefix("## "));
    let ids: Vec<_> = MistakeId::ALL.iter().map(|&id| Mistake::from(id).id.as_str()).collect();
    assert_eq!(headings.collect::<Vec<_>>(), ids);
}
