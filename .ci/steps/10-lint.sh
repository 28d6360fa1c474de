# shellcheck shell=bash
. .ci/common.sh

install_packages shellcheck
git ls-files -z .ci/run scripts '*.sh' | xargs -0 shellcheck --external-sources
cargo fmt --all --check
cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
# As a stage and a hand-out build them, where a warning would precede the learner's verdict.
cargo clippy --locked --package hash-ring-kata-suite -- -D warnings
cargo clippy --locked --package hash-ring-kata-judge --no-default-features --features replay -- -D warnings
