# shellcheck shell=bash
# Whole mock interviews in a real terminal, failures of a mock model server, and the timing of reads during a rebalance.
. .ci/common.sh

install_packages curl tmux
cargo test --locked -p hash-ring-kata-interview -- --ignored
run_ignored_tests commands mock:: --skip real_servers::
