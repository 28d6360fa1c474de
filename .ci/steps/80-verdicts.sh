# shellcheck shell=bash
# The accuracy of verdicts on the labelled attempts. See docs/verdicts.md.
. .ci/common.sh

run_xtask verdicts
