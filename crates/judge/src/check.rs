//! One requirement of a brief.

use std::borrow::Cow;
use std::fmt;
use std::str::Chars;

use nanoserde::{DeJson, DeJsonErr, DeJsonState, SerJson, SerJsonState};

#[derive(Clone, Debug, PartialEq, SerJson, DeJson)]
pub struct Check {
    pub id: CheckId,
    pub name: String,
    pub tier: Tier,
}

/// A check's stable identifier, unique within its stage.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CheckId(Cow<'static, str>);

/// The tiers run in this order.
#[derive(Clone, Copy, Debug, PartialEq, SerJson, DeJson)]
pub enum Tier {
    Basic,
    /// Size and speed.
    Performance,
    /// Races. They run one at a time, as they need all cores.
    Concurrency,
}

impl CheckId {
    /// The check that `get_node` takes logarithmic time.
    pub const LOOKUP_TIME: CheckId = CheckId::new("lookup-time");

    pub const fn new(id: &'static str) -> CheckId {
        CheckId(Cow::Borrowed(id))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for CheckId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

impl SerJson for CheckId {
    fn ser_json(&self, depth: usize, state: &mut SerJsonState) {
        self.0.to_string().ser_json(depth, state);
    }
}

impl DeJson for CheckId {
    fn de_json(state: &mut DeJsonState, input: &mut Chars) -> Result<Self, DeJsonErr> {
        Ok(CheckId(String::de_json(state, input)?.into()))
    }
}
