# shellcheck shell=bash
# Sourced by each test here. It gives the test a scratch folder to work in, and stops whatever the
# test starts.
set -euo pipefail

PATH=$PATH:/usr/sbin
program=${TURNSTONE_PROGRAM:?must name the built program}
# shellcheck disable=SC2034 # The tests use these.
build=$(dirname "$program") deploy=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../deploy" && pwd)
scratch=$(mktemp -d)
children=()

clean_up() {
    if ((${#children[@]} > 0)); then
        kill "${children[@]}" 2>/dev/null || true
        wait
    fi
    rm -rf "$scratch"
}
trap clean_up EXIT
cd "$scratch"

fail() {
    echo "FAILED: $*" >&2
    tail -n 20 ./*.log >&2 2>/dev/null || true
    exit 1
}
