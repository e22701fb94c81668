#!/usr/bin/env bash
# Usage: paths.sh FILE...
# Fails if a file names a path that starts with a top-level folder and does not exist. One that has
# a capital after a slash, such as NAME.c, stands for many and is not checked.
set -euo pipefail

tops='base|battle|cli|clients|content|deploy|docs|party|protocol|server|storage|tests|workbench'
shopt -s globstar
missing=0
while IFS=: read -r file line path; do
    if [[ $path != */[A-Z]* ]] && ! compgen -G "$path" >/dev/null; then
        echo "$file:$line: there is no $path"
        missing=1
    fi
done < <(grep -HnoP "(?<![^ \`(])($tops)/[\\w./*-]*[\\w/*]" "$@")
exit "$missing"
