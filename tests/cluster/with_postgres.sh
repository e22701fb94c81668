#!/usr/bin/env bash
# Usage: with_postgres.sh COMMAND...
# Runs the command beside a private PostgreSQL on loopback, which is then removed. The command finds
# its URL in $TURNSTONE_TEST_DATABASE, and can crash and restart it with
# `$TURNSTONE_TEST_DATABASE_CONTROL stop` and `start`. Its role `guarded` needs the password `sesame`.
#
# Flushing is off, which no crash of a process can notice. Set POSTGRES_FSYNC=on to measure.
set -euo pipefail

for programs in /usr/lib/postgresql/*/bin; do
    PATH=$programs:$PATH
done
folder=$(mktemp -d /tmp/turnstone-postgres-XXXXXX)

# PostgreSQL refuses to run as root.
as_owner=()
if ((EUID == 0)); then
    chown nobody "$folder"
    as_owner=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
fi

cat >"$folder/control" <<END
#!/bin/sh
cd / && exec ${as_owner[*]} $(command -v pg_ctl) --silent --pgdata $folder/data \\
    --log $folder/log --mode immediate "\$1" </dev/null >/dev/null
END
chmod +x "$folder/control"
trap '"$folder/control" stop 2>/dev/null || true; rm -rf "$folder"' EXIT

(cd / && "${as_owner[@]}" initdb --pgdata "$folder/data" --username turnstone --auth trust \
    --encoding UTF8 --locale C.UTF-8 --no-sync >/dev/null)
sed -i '1i host all guarded 127.0.0.1/32 scram-sha-256' "$folder/data/pg_hba.conf"
cat >>"$folder/data/postgresql.conf" <<END
listen_addresses = '127.0.0.1'
unix_socket_directories = ''
dynamic_shared_memory_type = mmap
fsync = ${POSTGRES_FSYNC:-off}
END

# PostgreSQL cannot pick a port itself. These are below those that the kernel hands out.
for try in {1..10}; do
    port=$((20000 + RANDOM % 10000))
    echo "port = $port" >>"$folder/data/postgresql.conf"
    if "$folder/control" start; then
        break
    elif ((try == 10)); then
        cat "$folder/log" >&2
        exit 1
    fi
done

export TURNSTONE_TEST_DATABASE=postgresql://turnstone@127.0.0.1:$port/postgres
export TURNSTONE_TEST_DATABASE_CONTROL=$folder/control
psql -Xq -c "CREATE ROLE guarded LOGIN PASSWORD 'sesame'" "$TURNSTONE_TEST_DATABASE"
"$@"
