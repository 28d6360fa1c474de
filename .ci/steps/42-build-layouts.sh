# shellcheck shell=bash
# The compile path under cargo settings that move its output, each with an empty cache.
. .ci/common.sh

build_kata
"$kata" init "$temporary_directory/workspace"
cd "$temporary_directory/workspace" || exit
echo '#[test] fn mine() { stage3::ConsistentHash::new(&[]); }' >katas/stage3/tests/mine.rs

test_compile_path() {
    KATA_CACHE=$(mktemp -d -p "$temporary_directory")
    copy_attempt stage3 wrong_from_one
    assert_output fail "mistake[" "$kata" check 3
    copy_attempt stage3 right_slab
    assert_output pass "Stage 3 passes" "$kata" check 3
    assert_output pass "Stage 3 passes" cargo test --locked -p stage3
    assert_output pass "movement" "$kata" lab movement
    mkdir "$KATA_CACHE/class"
    cp katas/stage3/src/lib.rs "$KATA_CACHE/class/student.rs"
    assert_output pass "1 of 1 passed" \
        "$kata" grade --stage 3 --unconfined "$KATA_CACHE/class" --out "$KATA_CACHE/grades"
}

# The layout of Cargo 1.100, which earlier versions have as an unstable feature.
RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT=true test_compile_path
CARGO_BUILD_TARGET=$(rustc --print host-tuple) test_compile_path
