#!/usr/bin/env bash
# Plays the golden battles on engines built by gcc and clang, at -O0 and -O2. The table compiler
# and the rest are built once.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$here/../../../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

packages=(libcjson libcrypto libutf8proc libzip expat)
read -ra includes <<<"$(pkg-config --cflags "${packages[@]}")"
read -ra libraries <<<"$(pkg-config --libs "${packages[@]}") -lcsv -lm"
flags=(-std=c17 -D_GNU_SOURCE "-DTURNSTONE_SOURCE_FOLDER=\"$root\"" "-I$root" "${includes[@]}")

gcc "${flags[@]}" -r -o "$scratch/rest.o" "$root"/base/*.c \
    "$root"/battle/{cells,compiler{,/*},import{,/*}}/*.c "$here"/../games/*.c "$here/main.c"

for compiler in gcc clang; do
    for level in -O0 -O2; do
        "$compiler" "${flags[@]}" "$level" -o "$scratch/golden_battles" \
            "$root"/battle/{geometry,state,saving,formula,decision,report,rules,flow}/*.c \
            "$scratch/rest.o" "${libraries[@]}"
        printf '%s %s: ' "$compiler" "$level"
        "$scratch/golden_battles" "$here/hashes.txt"
    done
done
