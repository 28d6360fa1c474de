# shellcheck shell=bash
# The teaching tests that need Landlock or are slow. Some have time limits, so they run serially.
. .ci/common.sh

install_packages strace
run_ignored_tests commands teaching:: --test-threads=1

# The scores of wrong attempts, on one seed. See docs/grading.md.
run_xtask scores
