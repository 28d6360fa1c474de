# shellcheck shell=bash
# `kata` installed outside the checkout in both ways, and then used in an empty directory.
# Both builds take the workspace's profiles and target directory, so they reuse its dependencies.
. .ci/common.sh

options=(--debug --quiet --target-dir "$repository/target")
cargo install --locked --path crates/kata --root "$temporary_directory/path" "${options[@]}"
scripts/install-from-packages --root "$temporary_directory/packages" "${options[@]}"

cd "$temporary_directory" || exit
for source in path packages; do
    "$source/bin/kata" init "$source/generated/workspace"
    "$source/bin/kata" handout --stage 2 "$source/generated/handout"
done
diff -r path/generated packages/generated

cd packages/generated/workspace || exit
assert_output fail "Welcome to stage 2" cargo test --locked -p stage2
copy_attempt stage2 right_sorted_pairs
assert_output pass "Stage 2 passes" cargo test --locked -p stage2
assert_output pass "Stage 2 passes" ../../bin/kata check 2
assert_output pass "carried in" ../../bin/kata next
cargo check --locked --quiet --workspace --all-targets
