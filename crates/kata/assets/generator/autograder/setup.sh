#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
umask 022
cd "$(dirname "$0")"
declare rust_version stages
# shellcheck source=/dev/null
. ./settings

if ! command -v cc >/dev/null || ! command -v curl >/dev/null; then
    apt-get update
    apt-get install -y --no-install-recommends gcc libc6-dev curl ca-certificates
fi
if ! command -v cargo >/dev/null; then
    # Not under /root, where the user that compiles students' code could not read it.
    export RUSTUP_HOME=/opt/rustup CARGO_HOME=/opt/cargo
    curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs |
        sh -s -- -y --no-modify-path --profile minimal --default-toolchain "$rust_version"
    PATH=$CARGO_HOME/bin:$PATH
fi
for name in PATH RUSTUP_HOME CARGO_HOME; do
    if [ -v "$name" ]; then printf 'export %s=%q\n' "$name" "${!name}"; fi
done >>settings

cd grader
cargo build -p autograder
# A first run builds what attempts are linked with, and fails here if grading cannot work.
target/debug/autograder "$(mktemp -d)" "$(mktemp)" "${stages[@]}"
