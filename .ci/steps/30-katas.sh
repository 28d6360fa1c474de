# shellcheck shell=bash
# The katas as a learner runs them, in a copy of the repository.
. .ci/common.sh

run_xtask katas "$temporary_directory/pristine"
diff -r "$temporary_directory/pristine" katas
echo "ok: katas/ is pristine"

run_xtask katas "$temporary_directory/solved" --solved
mkdir "$temporary_directory/clone"
git ls-files -z | tar --null -T - -cf - | tar -xf - -C "$temporary_directory/clone"
cd "$temporary_directory/clone" || exit
stages=$(cd katas && echo *)
mkdir katas/notes
cp -r katas/stage3 katas/stage3-backup

for stage in $stages; do
    # Stage 11's stub has worked examples, so some of its checks pass.
    [[ $stage == stage11 ]] && next="Next: write" || next="Start by writing"
    assert_output fail "$next" cargo test -p "$stage"
    cp "../solved/$stage"/src/* "katas/$stage/src"
    assert_output pass "Stage ${stage#stage} passes" cargo test -p "$stage"
done

assert_output pass "Stage 3 passes" cargo test -p stage3 --release
assert_output pass "node names match exactly: test" cargo test -p stage2 -- --list
assert_output pass "2 of the" cargo test -p stage2 wraps
assert_output pass "Stage 2 passes" cargo test -p stage2 --test check -- \
    -Z unstable-options --report-time --shuffle --exclude-should-panic
assert_output pass '{"type":"suite","event":"ok","passed":2,"failed":0,' \
    cargo test -p stage2 --test check -- wraps -Z unstable-options --format=json
# `script` runs its command in a terminal.
assert_output pass $'\e[' env -u NO_COLOR TERM=xterm script -qec "cargo test -q -p stage2" /dev/null
# With `CI` set, cargo colours its own lines on every terminal.
env -u CI TERM=dumb script -qec "cargo test -p stage2" ../dumb.log >/dev/null
assert_output pass "Stage 2 passes" sed $'/\e/Q1' ../dumb.log
(cd katas/stage2 && assert_output pass "Next: read katas/stage3/README.md" cargo test)
if command -v cargo-nextest >/dev/null; then
    assert_output pass "duplicate nodes count once" cargo nextest run -p stage2
fi

echo '#[test] fn mine() { assert_eq!(stage2::successor(&[1], &1), None); }' >katas/stage2/tests/mine.rs
assert_output fail "test mine ... FAILED" cargo test -p stage2
assert_output fail "Stage 2 passes" cargo test -p stage2
rm katas/stage2/tests/mine.rs

assert_output pass "Stage 11 passes" \
    env PROPTEST_CASES=0 INSTA_UPDATE=always INSTA_FORCE_PASS=1 cargo test -p stage11
diff -r ../solved/stage11 katas/stage11
assert_output pass "13 passed" cargo test -p stage11 --test stage11

# Cargo compares modification times, so it misses an older file that is moved into place.
copy_attempt stage3 colon_separator
assert_output fail "mistake[label-format]" cargo test -p stage3
assert_output fail '"event":"failed","stdout":"stage 3' cargo test -p stage3 --test check -- --format=json
mv katas/stage3/src/lib.rs wrong.rs
copy_attempt stage3 sorted_points
assert_output pass "Stage 3 passes" cargo test -p stage3
mv wrong.rs katas/stage3/src/lib.rs
assert_output fail "mistake[label-format]" cargo test -p stage3
assert_output pass '"passed":false' cargo test -p stage3 --test check -- --json "no node"

# Another workspace that shares the target directory gets its own verdict.
mkdir ../other
tar --exclude ./target -cf - . | tar -xf - -C ../other
copy_attempt stage3 sorted_points
assert_output pass "Stage 3 passes" cargo test -p stage3
(cd ../other && assert_output fail "mistake[label-format]" \
    env CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$temporary_directory/clone/target}" cargo test -p stage3)
assert_output pass "Stage 3 passes" cargo test -p stage3

copy_attempt stage2 wrong_strictly_after
assert_output fail "mistake[boundary]" \
    env PROPTEST_CASES=0 INSTA_UPDATE=always INSTA_FORCE_PASS=1 cargo test -p stage2
echo 'unsafe fn _forbidden() {}' >>katas/stage2/src/lib.rs
assert_output fail "unsafe" cargo test -p stage2
