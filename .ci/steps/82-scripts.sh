# shellcheck shell=bash
# The Python and JavaScript workers, stubs and references, and the lab's hash functions.
. .ci/common.sh

tools=$repository/target/script-tools
if [ ! -f "$tools/installed" ]; then
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
    command -v npm >/dev/null || install_packages nodejs npm
    python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install --quiet mypy==2.5.0 pytest==9.2.0 ruff==0.17.8
    npm install --silent --prefix "$tools" \
        eslint@9.39.5 @eslint/js@9.39.5 globals@17.16.0 typescript@5.9.3 @types/node@20.19.43
    touch "$tools/installed"
fi
PATH=$tools/python/bin:$tools/node_modules/.bin:$PATH

python_files=(crates/runner/workers/*.py solutions/python/*.py crates/interview/data/mutation/*.py)
python_files+=(crates/kata/assets/lab/hashes/*.py)
ruff check --no-cache "${python_files[@]}" crates/course/stages/*/ring.py
ruff format --no-cache --check "${python_files[@]}" crates/course/stages/*/ring.py
mypy --strict --cache-dir "$tools/mypy" "${python_files[@]}"

javascript_files=(crates/runner/workers/*.cjs solutions/javascript/*.js crates/course/stages/*/ring.js)
javascript_files+=(crates/interview/data/mutation/*js crates/kata/assets/lab/hashes/*.js)
cp .ci/eslint.config.js "$tools"
eslint --config "$tools/eslint.config.js" "${javascript_files[@]}"
tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --target es2022 --module nodenext \
    --typeRoots "$tools/node_modules/@types" --types node "${javascript_files[@]}"

run_ignored_tests references scripts::
for language in python javascript; do
    run_xtask verdicts --language "$language" --suite live
done
