#!/usr/bin/env bash
# Usage: control.sh ACTION [NAME [ARGUMENT]]
# Runs private servers on loopback, each in the folder NAME under $TURNSTONE_TEST_DATABASE_FOLDER.
# NAME is `main` unless given. The actions that make a server print its port.
#
#   create [NAME]         Makes an empty PostgreSQL
#   clone NAME PORT       Makes a primary from a copy of the server at PORT
#   standby NAME PORT     Makes a standby of the server at PORT
#   pooler NAME PORT      Makes a PgBouncer in session mode for the server at PORT
#   start, stop, promote  As pg_ctl does. Stopping is a crash
#   clean                 Removes every server but `main`
set -euo pipefail

for programs in /usr/lib/postgresql/*/bin; do
    PATH=$programs:$PATH
done
PATH=$PATH:/usr/sbin
root=${TURNSTONE_TEST_DATABASE_FOLDER:?}
action=$1 folder=$root/${2-main} source_port=${3-}
cd /

# Neither program will run as root.
as_owner=()
if ((EUID == 0)); then
    as_owner=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
    chown nobody "$root"
fi

control_postgres() {
    "${as_owner[@]}" pg_ctl --silent --pgdata "$folder" --log "$folder.log" --mode immediate "$1" \
        </dev/null >/dev/null
}

# start_on_any_port STARTER
# Neither program can pick a port itself. These are below those that the kernel hands out.
start_on_any_port() {
    local port
    for _ in {1..10}; do
        port=$((20000 + RANDOM % 10000))
        if "$1" "$port"; then
            echo "$port"
            return
        fi
    done
    cat "$folder.log" >&2
    return 1
}

start_postgres() {
    echo "port = $1" >>"$folder/postgresql.conf"
    control_postgres start
}

create() {
    "${as_owner[@]}" initdb --pgdata "$folder" --username turnstone --auth trust --encoding UTF8 \
        --locale C.UTF-8 --no-sync >/dev/null
    sed -i '1i host all guarded 127.0.0.1/32 scram-sha-256' "$folder/pg_hba.conf"
    cat >>"$folder/postgresql.conf" <<END
listen_addresses = '127.0.0.1'
unix_socket_directories = ''
dynamic_shared_memory_type = mmap
fsync = ${POSTGRES_FSYNC:-off}
END
    start_on_any_port start_postgres
}

# copy [FLAG...]
copy() {
    "${as_owner[@]}" pg_basebackup --pgdata "$folder" --host 127.0.0.1 --port "$source_port" \
        --username turnstone --checkpoint fast --no-sync --no-manifest "$@"
    start_on_any_port start_postgres
}

start_pooler() {
    cat >"$folder/pgbouncer.ini" <<END
[databases]
postgres = host=127.0.0.1 port=$source_port user=turnstone
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = $1
unix_socket_dir =
auth_type = any
pool_mode = session
server_login_retry = 1
END
    : >"$folder.log"
    "${as_owner[@]}" pgbouncer "$folder/pgbouncer.ini" </dev/null >>"$folder.log" 2>&1 &
    local pid=$!
    until grep -q "process up" "$folder.log"; do
        kill -0 "$pid" 2>/dev/null || return 1
        sleep 0.02
    done
    echo "$pid" >"$folder/pooler.pid"
}

clean() {
    for folder in "$root"/*/; do
        folder=${folder%/}
        if [[ $folder == "$root/main" || ! -d $folder ]]; then
            continue
        elif [[ -f $folder/pooler.pid ]]; then
            kill -KILL "$(<"$folder/pooler.pid")" || true
        else
            control_postgres stop 2>/dev/null || true
        fi
        rm -rf "$folder" "$folder.log"
    done
}

case $action in
create | clean) "$action" ;;
clone) copy ;;
standby) copy --write-recovery-conf ;;
pooler)
    mkdir -m 755 "$folder"
    umask 022
    start_on_any_port start_pooler
    ;;
start | stop | promote) control_postgres "$action" ;;
*)
    echo "control.sh: unknown action \"$action\"" >&2
    exit 2
    ;;
esac
