# shellcheck shell=bash
# Functions for the steps, which run in the repository's root.

repository=$PWD
temporary_directory=$(mktemp -d)
trap 'rm -rf "$temporary_directory"' EXIT
export KATA_CACHE=$repository/target/tmp/cache
export KATA_CONFIG=$temporary_directory/config

# install_packages DEBIAN_PACKAGE...
install_packages() {
    if dpkg --status "$@" >/dev/null 2>&1; then return; fi
    local sudo=()
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# install_conda_packages NAME PACKAGE...
# Installs from conda-forge, without dependencies, and prints the prefix.
install_conda_packages() {
    local prefix=$repository/target/conda/$1
    shift
    [ -f "$prefix/installed" ] ||
        micromamba create -q -y -p "$prefix" -c conda-forge --no-deps "$@" >&2 || return
    touch "$prefix/installed"
    echo "$prefix"
}

# Cargo rebuilds dependencies when the selected packages change their features. So these
# functions always select the default members, and share the build of bare `cargo test`.

# run_ignored_tests TEST_TARGET [ARGUMENT...]
run_ignored_tests() {
    cargo test --locked --test "$1" -- --ignored "${@:2}"
}

# Builds every test, and with them the program $kata.
build_kata() {
    cargo test --locked --quiet --no-run
    export kata=$repository/target/debug/kata
}

run_xtask() {
    (cd "$repository" && cargo run --locked --quiet --bin xtask -- "$@")
}

# assert_output pass|fail TEXT COMMAND...
assert_output() {
    local expected=$1 text=$2 actual=pass output=$temporary_directory/output
    shift 2
    "$@" >"$output" 2>&1 || actual=fail
    if [ "$actual" != "$expected" ] || ! grep -qF -- "$text" "$output"; then
        cat "$output"
        echo "FAILED: expected \`$*\` to $expected and to print: $text"
        exit 1
    fi
    echo "ok: $* ($expected: $text)"
}

# copy_attempt STAGE NAME
# Replaces the source of katas/STAGE with a labelled attempt.
copy_attempt() {
    rm -f "katas/$1"/src/*
    cp "$repository/crates/xtask/attempts/$1/$2.rs" "katas/$1/src/lib.rs"
}
