# shellcheck shell=bash
# A learner's clone of the first release pulls this commit, by the steps in docs/kata.md.
. .ci/common.sh

first_release=0cbd7f8
if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
    git fetch --quiet --unshallow
fi
build_kata
fixture=$repository/crates/kata/tests/fixtures/format-1
export GIT_{AUTHOR,COMMITTER}_NAME=learner GIT_{AUTHOR,COMMITTER}_EMAIL=learner@example.com
export CARGO_TARGET_DIR=$temporary_directory/target
git clone --quiet --bare . "$temporary_directory/origin"
git -C "$temporary_directory/origin" update-ref refs/heads/release "$(git rev-parse HEAD)"

for work in uncommitted committed; do
    git clone --quiet --branch release "$temporary_directory/origin" "$temporary_directory/$work"
    cd "$temporary_directory/$work" || exit
    git reset --quiet --hard "$first_release"
    cp -r "$fixture/katas" .
    cp -r "$fixture/state" .kata
    if [ "$work" = uncommitted ]; then
        git pull --quiet
        echo "ok: solved stages do not block the pull"
        git reset --quiet --keep "$first_release"
    fi

    cargo add --quiet --package stage3 --dev fastrand
    echo '#[test] fn mine() { fastrand::bool(); }' >katas/stage3/tests/mine.rs
    if [ "$work" = uncommitted ]; then
        assert_output fail Cargo.lock git pull
        git restore Cargo.lock
        git pull --quiet --autostash
    else
        git add --all
        git commit --quiet --message "Solve stage 1"
        # Whether the lock file conflicts depends on the crate that was added, so force it to.
        echo "Cargo.lock -merge" >.git/info/attributes
        assert_output fail "Merge conflict in Cargo.lock" git pull --no-rebase
        git checkout --quiet --theirs Cargo.lock
        git commit --quiet --all --no-edit
    fi

    diff -r "$fixture/state" .kata
    assert_output pass "Stage 1 passes the new suite" "$kata" update
    assert_output pass "passed, 2 hints, solution seen" "$kata" status
    assert_output pass "Attempt 1 is back" "$kata" restore 1
    assert_output pass "Stage 2 passes" "$kata" check 2
    assert_output pass "fastrand" cargo tree --package stage3 --depth 1
done
assert_output pass "Stage 2 passes" cargo test -p stage1 -p stage2
assert_output pass "1 passed" cargo test -p stage3 --test mine
