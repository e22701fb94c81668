#!/usr/bin/env bash
# Usage: symbols.sh BUILD_FOLDER
# Fails if a part that must be deterministic calls anything that could do I/O, read a clock or draw
# a random number. Whatever is not listed here as pure is refused. The build must be without
# sanitizers.
set -euo pipefail
shopt -s globstar nullglob
cd "$1"

pure='mem(chr|rchr|cmp|cpy|pcpy|move|set|mem)|bcmp|explicit_bzero|stpn?cpy|str(n?len|n?cmp|'\
'n?casecmp|r?chr|chrnul|str|c?spn|pbrk|n?cpy|tou?ll?)|v?snprintf|qsort(_r)?|bsearch|l?l?abs|'\
'to(lower|upper)|__ctype_.*|__errno_location|__isoc23_strtou?ll?|__assert_fail|abort|'\
'__stack_chk_(fail|guard)|__u?(div|mod|mulo)ti[34]|_GLOBAL_OFFSET_TABLE_'
# uthash calls exit when memory runs out.
heap='malloc|calloc|realloc|free|strn?dup|exit'
floats='pow|exp|log|sqrt|floor|ceil|l?l?round|fabs|fmin|fmax'
libraries='cJSON_.*|utf8proc_.*|HMAC|SHA[0-9]+|EVP_.*|CRYPTO_memcmp|OPENSSL_cleanse'

status=0

# Prints "ARCHIVE:OBJECT SYMBOL" for each symbol that nm's flag selects.
symbols() {
    nm --print-file-name --extern-only "$@" | awk '{ sub(/:[0-9a-f]*$/, "", $1); print $1, $NF }'
}

# check PART ALLOWED BARRED ARCHIVE...: the archives may use outside symbols that match ALLOWED,
# and the project's own unless they are defined in an ARCHIVE:OBJECT that matches BARRED.
check() {
    local part=$1 allowed=$2 barred=$3
    shift 3
    if (($# == 0)); then
        echo "$part: no library to check"
        status=1
        return
    fi

    awk -v part="$part" -v allowed="^($allowed)\$" -v barred="$barred" '
        NR == FNR { if ($1 !~ barred) own[$2] = 1; next }
        !($2 in own) && $2 !~ allowed { print $1 ": " part " may not use " $2; found = 1 }
        END { exit found }
    ' <(symbols --defined-only {base,battle,party,protocol,storage,server}/**/*.a) \
        <(symbols --undefined-only "$@") || status=1
}

# The engine may not allocate either, so each object of base/ that it uses is held to the same rule,
# and so on from there. Taking a function's address counts as using it, which covers calls through
# pointers. Only what saves a battle is let through to the codec, which grows its caller's buffer.
check_engine() {
    if (($# == 0)); then
        echo "the engine: no library to check"
        return 1
    fi

    awk -v allowed="^($pure|__popcountdi2|__vsnprintf_chk)\$" -v saving=':(snapshot.*|stored_commands)[.]c' '
        function follow(object, path,    names, count, i, name) {
            if (seen[object]++) return
            count = split(uses[object], names, " ")
            for (i = 1; i <= count; i++) {
                name = names[i]
                if (object ~ saving && name ~ /^(codec_|buffer_grow$)/) continue
                if (!(name in home)) {
                    if (name ~ allowed && name !~ /^qsort/) continue
                    print path ": the engine may not use " name
                    found = 1
                } else if (home[name] ~ /^base/) {
                    follow(home[name], path " > " name)
                }
            }
        }
        NR == FNR { home[$2] = $1; next }
        { uses[$1] = uses[$1] " " $2 }
        END {
            for (object in uses) if (object ~ /^battle/) follow(object, object)
            exit found
        }
    ' <(symbols --defined-only base/*.a "$@") <(symbols --undefined-only base/*.a "$@")
}

check_engine battle/*.a || status=1
check "party/" "$pure|$heap|$floats" ':(file|log)[.]c' party/**/*.a
check "the core" "$pure|$heap|$floats|$libraries" \
    '^base/.*:file[.]c|^server/(api|inspect|net|shell)/' \
    server/{core,players,battles,social,cluster,assembly}/**/*.a

# refuse PART BARRED ARCHIVE...: the archives may use no symbol that matches BARRED.
refuse() {
    local part=$1 barred=$2 archive
    shift 2
    for archive; do
        if symbols --undefined-only "$archive" | sed "s| |: $part may not use |" |
            grep -E " ($barred)\$"; then
            status=1
        fi
    done
}

spreadsheets='zip_.*|XML_.*|csv_.*|tables_load.*|import_files'
refuse "battle/, outside import/," "cJSON_.*|json_.*|$spreadsheets" battle/{.,cells,compiler}/*.a
refuse "a stored pack" "$spreadsheets" battle/import/stored/*.a

# The workbench reads and writes files, but the terminal, the network and the process are its
# caller's.
callers='std(in|out|err)|(__)?v?printf(_chk)?|puts|putchar|perror|isatty|getenv|exit|'\
'socket|uv_.*|cli_.*'
refuse "the workbench" "$callers" workbench/**/*.a
exit "$status"
