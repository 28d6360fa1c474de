#!/usr/bin/env bash
# Gradescope runs this as root for each submission. It may be a copy, outside the source directory.
set -euo pipefail
umask 022
root=${AUTOGRADER:-/autograder}
results=$root/results/results.json

# The student's code runs as nobody, who may neither read the suite nor write the results.
chmod 700 "$root/source" "$root/results"
echo '{"score": 0, "output": "The autograder did not finish. Ask your instructor."}' >"$results"

declare stages
# shellcheck source=/dev/null
. "$root/source/settings"
cd "$root/source/grader"
CARGO_NET_OFFLINE=true exec target/debug/autograder "$root/submission" "$results" "${stages[@]}"
