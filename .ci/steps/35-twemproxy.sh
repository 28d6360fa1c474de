# shellcheck shell=bash
. .ci/common.sh

install_packages memcached nutcracker
PATH=$PATH:/usr/sbin run_ignored_tests twemproxy --test-threads=1
