# shellcheck shell=bash
# Type-checks the workspace for Windows, which needs its standard library but no linker.
. .ci/common.sh

target=x86_64-pc-windows-msvc
if ! rustup target add "$target" 2>/dev/null; then
    read -r _ version _ <<<"$(rustc --version)"
    sysroot=$(install_conda_packages "windows-$version" "rust-std-$target=$version")
    export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS=--sysroot=$sysroot
fi
cargo check --locked --workspace --all-targets --target "$target"
