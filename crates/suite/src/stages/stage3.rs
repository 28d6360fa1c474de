//! Stage 3: virtual nodes.

use std::io;

use judge::Session;

use crate::check::CheckSpec;
use crate::checks::{self, growth, placement, random, ties, vectors};
use crate::lesson;
use crate::oracle::Oracle;
use crate::stage::StageSuite;

pub const STAGE: StageSuite =
    StageSuite { number: 3, name: "vnodes", list_checks, measure_lesson, ..StageSuite::RING };

fn list_checks() -> Vec<CheckSpec> {
    let mut checks = vec![
        CheckSpec::new(
            "placement",
            "keys map to virtual nodes labelled node#0, node#1, …",
            &[placement::test_ordinary_keys],
        ),
        CheckSpec::new(
            "default-count",
            "the default is 150 virtual nodes per node",
            &[placement::test_default_virtual_nodes],
        ),
        checks::create_empty_ring_check(),
        checks::create_wrap_check(&[placement::test_wrap_around]),
        checks::create_boundary_check(&[
            placement::test_exact_matches,
            placement::test_prefix_collisions,
        ]),
    ];
    checks.extend(checks::list_member_checks());
    checks.extend([
        checks::create_tie_check(&[ties::test_ties]),
        checks::create_random_check(&[vectors::test_md5_vectors, random::test_random_sequences]),
        growth::create_lookup_time_check(),
    ]);
    checks.extend(checks::list_size_checks(|_| {}));
    checks
}

fn measure_lesson(oracle: &Oracle, session: &Session) -> io::Result<Vec<String>> {
    let [before, after] = lesson::measure_join(oracle, session)?;
    let moved = lesson::compute_moved_percent(&before, &after);
    Ok(lesson::format_lesson(
        "With 150 virtual nodes per node, three nodes share 1,000 keys like this:",
        lesson::draw_load_chart(&before),
        &format!(
            "A fourth node takes {moved:.0}% of the keys, and no other key moves. Balanced load and minimal remapping: that is the interview answer."
        ),
    ))
}
