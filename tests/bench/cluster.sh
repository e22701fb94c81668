#!/usr/bin/env bash
# Usage: tests/bench/cluster.sh [PLAYERS] [SECONDS]
# Measures what three nodes cost their PostgreSQL, and how soon play resumes after one is killed.
# Run `./dev build` first. docs/cluster.md has the figures.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
if [[ ! -v TURNSTONE_TEST_DATABASE ]]; then
    POSTGRES_FSYNC=on exec "$root/tests/cluster/with_postgres.sh" "$0" "$@"
fi

players=${1:-1500}
seconds=${2:-20}
program=$root/build/release/turnstone
scratch=$(mktemp -d)
children=()
trap 'kill "${children[@]}" 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT

query() {
    psql -XAtq -c "$1" "$TURNSTONE_TEST_DATABASE"
}

# Prints the CPU time of these processes, in microseconds.
cpu_of() {
    local pid
    for pid; do
        cat "/proc/$pid"/task/*/schedstat 2>/dev/null || true
    done | awk '{ total += $1 } END { printf "%.0f", total / 1000 }'
}

# Prints the steps stored, the database's and the nodes' CPU, the WAL's bytes and the tables'.
sample() {
    local backends
    mapfile -t backends < <(query "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()")
    echo "$(query "SELECT count(*) FROM steps WHERE step > 0")" "$(cpu_of "${backends[@]}")" \
        "$(cpu_of "${children[@]:0:3}")" "$(query "SELECT pg_current_wal_lsn() - '0/0'")" \
        "$(query "SELECT pg_database_size(current_database())")"
}

start_bots() {
    "$program" bots --connect "$addresses" --players "$players" --json --progress=off "$@" \
        >"$scratch/report" &
    bots=$!
    children+=("$bots")
}

report_member() {
    grep -o "\"$1\":[0-9.]*" "$scratch/report" | cut -d: -f2
}

# measure NAME BOT_FLAG...
measure() {
    local name=$1 before after
    shift
    start_bots --checks off --warmup 10s --duration "$((seconds + 2))s" "$@"
    sleep 10
    before=$(sample)
    sleep "$seconds"
    after=$(sample)
    wait "$bots"

    awk -v name="$name" -v seconds="$seconds" -v p99="$(report_member p99)" '{
        turns = $6 - $1
        printf "%-18s %8.0f %13.0f %10.0f %8.0f %11.0f %7.0f\n", name, turns / seconds,
            ($7 - $2) / turns, ($8 - $3) / turns, ($9 - $4) / turns, ($10 - $5) / turns, p99
    }' <<<"$before $after"
}

addresses=
for node in 0 1 2; do
    mkfifo "$scratch/ready$node"
    "$program" serve --database "$TURNSTONE_TEST_DATABASE" --data "$scratch/data$node" \
        --listen 127.0.0.1:0 --web off --admin off --rate-limit 0 --log-level warn \
        >"$scratch/ready$node" &
    children+=($!)
    read -r _ listener <"$scratch/ready$node"
    addresses+=${addresses:+,}${listener#tcp=}
done

before=$(sample)
sleep 5
awk '{ printf "An idle node costs PostgreSQL %.2f%% of a core.\n\n", ($7 - $2) / 5 / 3 / 10000 }' \
    <<<"$before $(sample)"

echo "for each turn       turns/s  database us   nodes us    WAL B    stored B  p99 ms"
measure "forest, slowly" --stage forest --think 1s,3s
measure "forest, quickly" --stage forest --think 50ms,150ms
measure "training, quickly" --stage training --think 50ms,150ms

start_bots --think 1s,3s --duration 30s
sleep 12
kill -KILL "${children[0]}"
wait "$bots"
echo
echo "After kill -9 of a node, the last of its players was back in $(report_member longest_outage_ms) ms."
