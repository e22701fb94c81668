#!/usr/bin/env bash
# Usage: includes.sh SOURCE_FOLDER
# Fails if an #include points up or sideways among the top-level folders, reaches past the engine's
# public headers, or closes a cycle between folders.
set -euo pipefail
cd "$1"

# What each top-level folder may include, besides itself.
declare -A below=(
    [cli]="server workbench clients content protocol storage party battle base"
    [server]="workbench content protocol storage party battle base"
    [workbench]="content protocol battle base"
    [clients]="protocol base"
    [content]="battle base"
    [protocol]="party battle base"
    [storage]="party battle base"
    [party]="base"
    [battle]="base"
    [base]=""
)

# Sets `why` to the reason that FILE may not include HEADER, or to nothing.
object() {
    local file=$1 header=$2
    local from=${file%%/*} to=${header%%/*}

    why=
    if [[ $header == *../* ]]; then
        why="name headers from the top of the project"
    elif [[ ($to == tests || -v below[$to]) && " $from ${below[$from]} " != *" $to "* ]]; then
        why="$from/ may not depend on $to/"
    elif [[ $header == battle/*/* && ($from != battle || $file =~ ^battle/[^/]+\.h$) ]]; then
        why="only the headers at the top of battle/ are public"
    elif [[ $file =~ ^battle/(geometry|state|saving|formula|decision|report|rules|flow)/ &&
        $header =~ ^battle/(compiler|import)[/.] ]]; then
        why="the engine may not depend on what loads its tables"
    elif [[ $file =~ ^server/(core|players|battles|social|cluster|assembly)/ &&
        $header =~ ^server/(shell|net)/ ]]; then
        why="the core may not depend on the code that does its I/O"
    fi
}

# Turns lines of "FILE HEADER" into the pairs of folders that depend on each other, at the level
# where the two paths part. So a folder stands for all that is below it, and `a/*` for the files
# directly in `a`. The engine's public headers stand apart from the code beside them, since they
# are what its insides implement.
folder_pairs() {
    awk 'function side(path, parts, count, level) {
             if (level < count) return shared parts[level]
             return shared (path ~ "^battle/[^/]*[.]h$" ? "*.h" : "*")
         }
         {
             from_count = split($1, from, "/")
             to_count = split($2, to, "/")
             shared = ""
             for (i = 1; i < from_count && i < to_count && from[i] == to[i]; i++)
                 shared = shared from[i] "/"
             print side($1, from, from_count, i), side($2, to, to_count, i)
         }' | sort -u
}

status=0
includes=
while IFS=: read -r file line text; do
    header=${text#*[\"<]}
    object "$file" "$header"
    if [[ -n $why ]]; then
        echo "$file:$line: includes $header: $why"
        status=1
    else
        includes+="$file $header"$'\n'
    fi
done < <(grep -srnoE --include='*.[ch]' '^\s*#\s*include\s*["<][^">]*/[^">]*' "${!below[@]}")

if ! cycles=$(printf %s "$includes" | folder_pairs | LC_ALL=C tsort 2>&1 >/dev/null); then
    sed -E 's/.*contains a loop.*/these folders include each other:/; s/^tsort: /    /' <<<"$cycles"
    status=1
fi
exit "$status"
