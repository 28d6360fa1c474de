# shellcheck shell=bash
# A stage in a generated workspace, a hand-out and a clone, on the oldest Rust that it declares.
. .ci/common.sh

install_packages jq
version=$(cargo metadata --no-deps --format-version 1 |
    jq --raw-output '.packages[] | select(.name == "stage1") | .rust_version + ".0"')
if rustup toolchain install --profile minimal --no-self-update "$version" 2>/dev/null; then
    prefix=$(rustc "+$version" --print sysroot)
else
    prefix=$(install_conda_packages "rust-$version" "rust=$version" \
        "rust-std-$(rustc --print host-tuple)=$version")
fi

build_kata
cd "$temporary_directory" || exit
"$kata" init workspace
"$kata" handout --stage 3 handout
PATH=$prefix/bin:$PATH
export CARGO_TARGET_DIR=$repository/target/rust-$version
assert_output pass "rustc $version" rustc --version
for directory in workspace handout; do
    cd "$temporary_directory/$directory" || exit
    copy_attempt stage3 right_slab
    assert_output pass "Stage 3 passes" cargo test --locked -p stage3
done
cd "$repository" || exit
cargo check --locked --all-targets -p 'stage*'
