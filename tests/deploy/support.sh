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

# Repeats the command until it succeeds.
wait_until() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || fail "still not true: $*"
        sleep 0.1
    done
}

# Starts the server with these flags, and sets $tcp, $web and $admin to its addresses.
start_server() {
    "$program" serve --data data --listen 127.0.0.1:0 --web 127.0.0.1:0 --admin 127.0.0.1:0 "$@" \
        >ready 2>server.log &
    children+=($!)
    wait_until test -s ready
    read -r _ tcp web admin <ready
    tcp=${tcp#*=} web=${web#*=} admin=${admin#*=}
}

# A party of bots plays one battle, with these further flags.
play_a_battle() {
    "$program" bots --players 5 --party-size 5 --battles 1 --think 0s --duration 2m "$@" \
        >bots.log 2>&1 || fail "the bots did not finish a battle"
}

# make_certificate IP_ADDRESS: writes cert.pem and key.pem.
make_certificate() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test \
        -addext "subjectAltName=IP:$1" -out cert.pem -keyout key.pem 2>openssl.log
}
