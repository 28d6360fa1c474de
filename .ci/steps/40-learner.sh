# shellcheck shell=bash
# The learner's commands, on real attempts and in a real terminal, and the generated workspaces.
. .ci/common.sh

install_packages tmux procps
run_ignored_tests commands learner::
# These share a target directory, and cargo releases its lock before it runs a test program.
run_ignored_tests commands handout:: --test-threads=1
run_ignored_tests generator
run_ignored_tests signatures
