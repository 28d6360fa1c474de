//! Selects the code to carry.

use course::{FileTree, StageSpec};

#[derive(Debug)]
pub struct CarriedCode {
    pub files: FileTree,
    /// The names of the functions that were added with a `todo!()` body.
    pub added_stubs: Vec<String>,
    pub dropped_tests: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CarryScope {
    WholeCrate,
    /// `position` and the items that it depends on.
    PositionFunction,
    /// The whole crate, as the module `ring`.
    Submodule,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TestPolicy {
    /// Keep the tests that remain valid under the new stage's rules.
    Keep,
    Drop,
}

/// Adding virtual nodes changes every placement, which invalidates tests of the type.
pub fn adds_virtual_nodes(from: &StageSpec, to: &StageSpec) -> bool {
    let has_vnodes = |stage: &StageSpec| stage.api.iter().any(|name| name == "with_virtual_nodes");
    !has_vnodes(from) && has_vnodes(to)
}

impl CarryScope {
    pub fn from_stages(from: &StageSpec, to: &StageSpec) -> CarryScope {
        if from.type_name == to.type_name {
            CarryScope::WholeCrate
        } else if from.api.iter().any(|name| name == "position") {
            CarryScope::PositionFunction
        } else {
            CarryScope::Submodule
        }
    }
}
