# shellcheck shell=bash
# The commands in Python and JavaScript workspaces, and then the wheel, with no Rust on PATH.
. .ci/common.sh

python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
command -v node >/dev/null || install_packages nodejs
tools=$repository/target/venv/wheel
python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --disable-pip-version-check maturin==1.16.0 'pytest>=8,<10'
PATH=$tools/bin:$PATH run_ignored_tests commands languages::

# The install step has built the dependencies there with the same features. Those of `cargo test` differ.
"$tools/bin/maturin" build --quiet --locked --profile dev --target-dir target/install \
    --out "$temporary_directory"
cd "$temporary_directory" || exit
python3 -m venv environment
environment/bin/pip install --quiet --disable-pip-version-check --no-index ./*.whl

run_kata() {
    PATH=$temporary_directory/environment/bin "$temporary_directory/environment/bin/kata" "$@"
}

reference=$repository/solutions/python/stage3.py
run_kata init workspace --language python
cd workspace || exit
assert_output fail "Welcome to stage 3" run_kata check 3
cp "$reference" katas/stage3/ring.py
assert_output pass "Stage 3 passes" run_kata check 3
assert_output pass "To write: \`get_nodes\`" run_kata next
assert_output pass "your attempt" run_kata lab movement

# The end of the input pauses the round. Questions are skipped until it reaches the coding task.
assert_output pass "Approach" run_kata mock --form one <<<"done"
until [ -f mock/1/ring.py ]; do run_kata mock --resume <<<skip >/dev/null; done
cp "$reference" mock/1/ring.py
assert_output pass "checks pass" run_kata mock --resume <<<submit
