//! The result of handling one line of input.

#[derive(PartialEq)]
#[must_use]
pub enum Flow {
    /// The current step needs more input.
    Stay,
    /// The current step is complete.
    Advance,
}
