# shellcheck shell=bash
. .ci/common.sh

run_ignored_tests commands lab::

install_packages chromium fonts-dejavu-core
command -v npm >/dev/null || install_packages npm
cd crates/kata/assets/lab/page || exit
npm ci
npm run lint
npm test
