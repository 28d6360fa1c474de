# shellcheck shell=bash
# Runs the autograder's two scripts as Gradescope would: as root, in its directory layout and limits.
. .ci/common.sh

if [ "$(id -u)" != 0 ]; then
    echo "Skipped: the autograder runs as root."
    exit
fi
install_packages curl jq procps strace unzip
build_kata

chmod 755 "$temporary_directory"
export AUTOGRADER=$temporary_directory/autograder
results=$AUTOGRADER/results/results.json
mkdir -p "$AUTOGRADER"/{source,results}
printf '[weights.stage1]\nnames = 110\n' >"$temporary_directory/course.toml"
"$kata" handout --through 3 --course "$temporary_directory/course.toml" --gradescope "$temporary_directory/autograder.zip"
unzip -q "$temporary_directory/autograder.zip" -d "$AUTOGRADER/source"
cp "$AUTOGRADER/source/run_autograder" "$AUTOGRADER"

# In place of rustup's download: a copy of this toolchain that every user can read.
mkdir "$temporary_directory/rust"
cp -a "$(rustc --print sysroot)"/{bin,lib} "$temporary_directory/rust"
env -u CARGO_TARGET_DIR PATH="$temporary_directory/rust/bin:/usr/bin:/bin" "$AUTOGRADER/source/setup.sh"

# One core for 5 minutes equals Gradescope's half core for 10. Arguments are a wrapper command.
run_autograder() {
    env -i PATH=/usr/bin:/bin AUTOGRADER="$AUTOGRADER" \
        setsid taskset --cpu-list 0 timeout 300 "$@" "$AUTOGRADER/run_autograder" &
    while kill -0 $! 2>/dev/null; do
        { ps -o rss= --sid $! --user 65534 || true; } |
            awk '{ total += $1 } END { if (total > 768 * 1024) { print "More than 768 MB."; exit 1 } }'
        sleep 0.05
    done
    wait $!
}
assert_results() {
    jq --exit-status "$1" "$results" >/dev/null || { cat "$results"; echo "FAILED: expected $1"; exit 1; }
}
# Submits a correct attempt at stage 1 whose `position` first runs the statement $1.
submit_attempt() {
    local source_directory=$AUTOGRADER/submission/work/katas/stage1/src
    rm -rf "$AUTOGRADER/submission"
    mkdir -p "$source_directory"
    cp crates/xtask/attempts/stage1/right_sorted_vec.rs "$source_directory/correct.rs"
    echo "mod correct; pub use correct::ModuloHash;
        pub fn position(label: &str) -> u32 { $1; correct::position(label) }" >"$source_directory/lib.rs"
}
without_landlock=(strace -f -o /dev/null -e trace=landlock_create_ruleset
    -e inject=landlock_create_ruleset:error=ENOSYS)
with_landlock_abi_1=(strace -f -o /dev/null -e trace=landlock_create_ruleset
    -e inject=landlock_create_ruleset:retval=1:when=1)

submit_attempt ''
run_autograder
assert_results '.score == 33.33 and [.tests[].status] == ["passed", "failed", "failed"]'
assert_results '.tests[0].output | contains("55/55  passed: Node names")'
run_autograder "${with_landlock_abi_1[@]}"
assert_results '.score == 33.33'

# A timeout during stage 2, whose compilation never ends, keeps the score of stage 1.
mkdir -p "$AUTOGRADER/submission/work/katas/stage2/src"
echo '#[allow(long_running_const_eval)] const _: () = loop {};' >"$AUTOGRADER/submission/work/katas/stage2/src/lib.rs"
rm "$results"
env -i PATH=/usr/bin:/bin AUTOGRADER="$AUTOGRADER" "$AUTOGRADER/run_autograder" &
until jq --exit-status .tests "$results" >/dev/null 2>&1; do kill -0 $! && sleep 0.2 || exit 1; done
kill $!
wait $! || true
assert_results '.score == 33.33 and (.tests[1].output | contains("stopped before"))'

submit_attempt 'let mut blocks = vec![]; while true { blocks.push(vec![1u8; 1 << 20]) }'
run_autograder
assert_results '.tests[0].output | contains("mistake[crash]")'

# Without Landlock, the attempt can read world-readable files, but not the suite, and cannot
# write the results.
submit_attempt "use std::fs::*; if true { todo!(\"{:?}\", [read(\"$temporary_directory/autograder.zip\").is_ok(), \
read(\"$AUTOGRADER/source/grader/crates/suite/src/lib.rs\").is_ok(), write(\"$results\", \"\").is_ok()]) }"
run_autograder "${without_landlock[@]}"
assert_results '.tests[0].output | contains("[true, false, false]")'
run_autograder
assert_results '.tests[0].output | contains("[false, false, false]")'

submit_attempt "include_str!(\"$AUTOGRADER/source/grader/crates/suite/src/lib.rs\")"
run_autograder "${without_landlock[@]}"
assert_results '.score == 0 and (.tests[0].output | contains("Permission denied"))'
