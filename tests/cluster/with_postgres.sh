#!/usr/bin/env bash
# Usage: with_postgres.sh COMMAND...
# Runs the command beside a private PostgreSQL on loopback, which is then removed. The command finds
# its URL in $TURNSTONE_TEST_DATABASE. Its role `guarded` needs the password `sesame`.
# $TURNSTONE_TEST_DATABASE_CONTROL is control.sh, which crashes it and makes further servers.
#
# Flushing is off, which no crash of a process can notice. Set POSTGRES_FSYNC=on to measure.
set -euo pipefail

for programs in /usr/lib/postgresql/*/bin; do
    PATH=$programs:$PATH
done
control=$(realpath "$(dirname "${BASH_SOURCE[0]}")")/control.sh
folder=$(mktemp -d /tmp/turnstone-postgres-XXXXXX)
export TURNSTONE_TEST_DATABASE_CONTROL=$control TURNSTONE_TEST_DATABASE_FOLDER=$folder
trap '"$control" clean; "$control" stop 2>/dev/null || true; rm -rf "$folder"' EXIT

port=$("$control" create)
export TURNSTONE_TEST_DATABASE=postgresql://turnstone@127.0.0.1:$port/postgres
psql -Xq -c "CREATE ROLE guarded LOGIN PASSWORD 'sesame'" "$TURNSTONE_TEST_DATABASE"
"$@"
