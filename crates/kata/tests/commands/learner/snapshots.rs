//! The learner's main screens.

use insta::assert_snapshot;

use crate::support::TestWorkspace;
use crate::support::fixtures::{MODULO, create_ring_without_wrap};

#[test]
fn screens_before_any_check() {
    let workspace = TestWorkspace::new();
    assert_snapshot!("stage_hint", workspace.run_successfully("hint 3"));
    workspace.write_attempt(3, "// mine");
    assert_snapshot!("status_unchecked", workspace.run_successfully("status"));
    assert_snapshot!("next_without_code", workspace.run_successfully("next 2"));
}

#[test]
#[ignore = "compiles attempts"]
fn screens_after_checks() {
    let workspace = TestWorkspace::new();
    workspace.write_attempt(1, MODULO);
    assert_snapshot!("next_with_code", workspace.run_successfully("next"));
    workspace.write_attempt(2, &create_ring_without_wrap());
    workspace.run_kata("check").assert_exit_code(1);
    assert_snapshot!("mistake_hint", workspace.run_successfully("hint"));
    assert_snapshot!("status_checked", workspace.run_successfully("status"));
}
