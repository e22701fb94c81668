#!/usr/bin/env bash
# Runs the named checks, or all of them, and goes on after a failure. `./dev lint` installs the
# tools and calls this.
set -uo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit

checks=(format includes paths shell javascript lua csharp gcc clang symbols tidy)
node_tools=tests/clients/node_modules/.bin

# each_file PATTERN COMMAND...: runs the command on the project's files that match, if any do.
each_file() {
    local pattern=$1
    shift
    find . \( -path './build*' -o -name .git -o -name node_modules -o -name CMakeFiles \
        -o -name obj -o -path ./tests/fuzz/seeds \) -prune -o -type f -regextype posix-extended \
        -regex "$pattern" -printf '%P\0' | sort -z | xargs -0 --no-run-if-empty "$@"
}

compile() {
    cmake --preset "$1" --log-level=WARNING >/dev/null &&
        ninja -C "build/$1" -j "$(nproc)" -k 0 --quiet
}

check_format() {
    each_file '.*\.[ch]' clang-format --dry-run --Werror
}

check_includes() {
    tests/lint/includes.sh .
}

check_paths() {
    each_file '.*\.(md|[ch]|m?js|lua|cs|sql)' tests/lint/paths.sh
}

check_shell() {
    each_file '.*\.(sh|bash)|\./dev|\./\.ci/run|.*/debian/(pre|post)(inst|rm)' \
        shellcheck --external-sources --source-path=SCRIPTDIR
}

check_javascript() {
    local status=0
    each_file '.*\.([cm]?js|jslib)' "$node_tools/eslint" --max-warnings 0 \
        --config tests/clients/eslint.config.mjs || status=1
    each_file '.*/tsconfig[^/]*\.json' -n 1 "$node_tools/tsc" --strict --noEmit --project ||
        status=1
    return "$status"
}

check_lua() {
    each_file '.*\.lua' luacheck --quiet --no-color
}

# First the library alone, which may not need Unity. Then all of it, as the editor and as a WebGL
# build see it. Each public member must have its comment.
check_csharp() {
    local out=build/lint-csharp
    local compile=(mcs -langversion:7 -warn:4 -warnaserror -target:library
        "-out:$out/all.dll" "-doc:$out/all.xml")
    mkdir -p "$out" &&
        each_file '\./clients/csharp/Runtime/.*\.cs' "${compile[@]}" &&
        each_file '.*\.cs' "${compile[@]}" -define:UNITY_EDITOR &&
        each_file '.*\.cs' "${compile[@]}" -define:UNITY_WEBGL
}

# Optimised, since many of gcc's warnings come from its optimiser. The sanitize preset gives the
# tests the same flags.
check_gcc() {
    compile strict-gcc
}

check_clang() {
    compile strict-clang
}

check_symbols() {
    compile strict-clang && tests/lint/symbols.sh build/strict-clang
}

# One file a process: given several, version 14 misreads va_start in all but the first.
check_tidy() {
    compile strict-clang &&
        each_file '.*\.c' -n 1 -P "$(nproc)" clang-tidy -p build/strict-clang --quiet 2>&1 |
        sed -E '/^[0-9]+ warnings? generated\.$/d'
}

for check; do
    if [[ " ${checks[*]} " != *" $check "* ]]; then
        echo "lint: unknown check \"$check\"; there are: ${checks[*]}" >&2
        exit 2
    fi
done
if (($# == 0)); then
    set -- "${checks[@]}"
fi

failed=()
for check; do
    started=$SECONDS
    verdict=ok
    if ! "check_$check"; then
        verdict=FAILED
        failed+=("$check")
    fi
    echo "lint: $check $verdict ($((SECONDS - started)) s)"
done

if ((${#failed[@]} > 0)); then
    echo "lint: failed: ${failed[*]}"
    exit 1
fi
