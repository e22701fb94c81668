#!/usr/bin/env bash
# Usage: includes.sh SOURCE_FOLDER
# Fails if an #include points up or sideways among the project's layers.
set -euo pipefail
cd "$1"

# What each top-level folder may include, besides itself.
declare -A below=(
    [cli]="server protocol storage party battle clients content base"
    [server]="protocol storage party battle clients content base"
    [protocol]="party battle base"
    [storage]="party battle base"
    [party]="base"
    [battle]="base"
    [clients]="base"
    [content]="battle base"
    [base]=""
)

# Prints why FILE may not include HEADER, or nothing.
objection() {
    local file=$1 header=$2
    local from=${file%%/*} to=${header%%/*}

    if [[ $header == *../* ]]; then
        echo "name headers from the top of the project"
    elif [[ $header == */* && ($to == tests || -v below[$to]) &&
        " $from ${below[$from]} " != *" $to "* ]]; then
        echo "$from/ may not depend on $to/"
    elif [[ $file =~ ^battle/[^/]+$ && $header =~ ^(battle/)?(compiler|tables)/ ]]; then
        echo "the engine may not depend on what loads its tables"
    elif [[ $file == server/core/* && $header =~ ^server/(shell|net)/ ]]; then
        echo "the core may not depend on the code that does its I/O"
    fi
}

status=0
for folder in "${!below[@]}"; do
    [[ -d $folder ]] || continue

    while IFS=: read -r file line text; do
        header=${text#*[\"<]}
        why=$(objection "$file" "$header")
        if [[ -n $why ]]; then
            echo "$file:$line: includes $header: $why"
            status=1
        fi
    done < <(grep -rnoE --include='*.[ch]' '^\s*#\s*include\s*["<][^">]*/[^">]*' "$folder")
done
exit "$status"
