#!/usr/bin/env bash
# The layering checks pass a tree that keeps the rules, and name each way of breaking them.
set -euo pipefail

lint=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# expect CHECK TEXT: the check fails and says TEXT; or passes, if there is no TEXT.
expect() {
    local output status=0 expected_status=$((${#2} > 0))
    output=$("$lint/$1.sh" .) || status=$?
    if ((status != expected_status)) || [[ $output != *"$2"* ]]; then
        echo "$1: expected \"$2\", got status $status and \"$output\""
        exit 1
    fi
}

# including FILE HEADER OBJECTION
including() {
    mkdir -p "$(dirname "$1")"
    echo "#include $2" >"$1"
    expect includes "$3"
    rm "$1"
}

# linking OBJECTION FILE HEADER...: the same for several files, each with its one header.
linking() {
    local objection=$1
    shift
    while (($# > 0)); do
        mkdir -p "$(dirname "$1")"
        echo "#include \"$2\"" >"$1"
        shift 2
    done
    expect includes "$objection"
    find . -name '*.[ch]' -delete
}

# library FOLDER OBJECT CODE
library() {
    mkdir -p "$1"
    echo "$3" | cc -w -fno-builtin -x c -c -o "$2.c.o" -
    ar rc "$1/lib.a" "$2.c.o"
}

# calling FOLDER FUNCTION OBJECTION
calling() {
    library "$1" caller "void $2(void); void call(void) { $2(); }"
    expect symbols "$3"
    library "$1" caller "int harmless;"
}

including cli/a.c '"server/core/core.h"' ""
including battle/compiler/a.c '"battle/import/tables.h"' ""
including base/a.c '<sys/stat.h>' ""
including base/a.h '"battle/battle.h"' "base/a.h:1: includes battle/battle.h: base/ may not depend"
including party/a.c '"battle/battle.h"' "party/ may not depend on battle/"
including storage/a.c '<protocol/message.h>' "storage/ may not depend on protocol/"
including server/shell/a.c '"cli/options.h"' "server/ may not depend on cli/"
including cli/a.c '"tests/support/world.h"' "cli/ may not depend on tests/"
including party/a.c '"../server/a.h"' "from the top of the project"
including workbench/sim/a.c '"cli/options.h"' "workbench/ may not depend on cli/"
including workbench/sim/a.c '"storage/storage.h"' "workbench/ may not depend on storage/"
including clients/c/a.c '"server/net/net.h"' "clients/ may not depend on server/"
including server/api/a.c '"clients/c/client.h"' "server/ may not depend on clients/"
including protocol/a.c '"battle/battle.h"' ""
including protocol/a.c '"battle/state/state.h"' "only the headers at the top of battle/"
including battle/a.h '"battle/state/state.h"' "only the headers at the top of battle/"
including battle/rules/a.c '"battle/compiler/a.h"' "the engine may not"
including server/social/a.c '"server/net/net.h"' "the core may not"

cycle="these folders include each other"
linking "" server/a/a.c server/b/b.h server/b/b.c server/c/c.h server/a/a.h server/a/x/x.h
linking "" battle/a.c battle/rules/b.h battle/rules/b.c battle/a.h
linking "$cycle" server/a/a.c server/b/b.h server/b/b.c server/c/c.h server/c/c.c server/a/a.h
linking "$cycle" storage/a.c storage/b/b.h storage/b/b.c storage/a.h
linking "$cycle" cli/a/x/x.c cli/a/y/y.h cli/a/y/y.c cli/a/x/x.h
linking "$cycle" server/a/x/x.c server/b/b.h server/b/b.c server/a/y/y.h

library base file "void file_read(void) {}"
library base memory "void malloc(void); void memory_new(void) { malloc(); }"
library base failure "void memory_new(void); void (*failure_set)(void) = memory_new;"
library base fixed "void memcpy(void); void fixed_round(void) { memcpy(); }"
library server/net listener "void net_listen(void) {}"
expect symbols "the engine: no library to check"
for folder in battle party server/core; do
    library "$folder" caller "int harmless;"
done

calling battle memcpy ""
calling battle/compiler malloc ""
calling battle/compiler json_parse "outside import/, may not use json_parse"
calling battle/import zip_open ""
calling battle/import/stored json_parse ""
calling battle/import/stored csv_parse "a stored pack may not use csv_parse"
calling party llabs ""
calling party memory_new ""
calling battle malloc "the engine may not use malloc"
calling battle fixed_round ""
calling battle qsort "the engine may not use qsort"
calling battle memory_new "> memory_new: the engine may not use malloc"
calling battle failure_set "> failure_set > memory_new: the engine may not use malloc"
calling battle rand "the engine may not use rand"
calling party time "party/ may not use time"
calling party file_read "party/ may not use file_read"
calling server/core uv_now "the core may not use uv_now"
calling server/core net_listen "the core may not use net_listen"
calling server/social sqlite3_step "the core may not use sqlite3_step"
calling workbench/sim file_read ""
calling workbench/sim puts "the workbench may not use puts"
calling workbench/sim exit "the workbench may not use exit"

# Paths.
echo 'See battle/gone.c, battle/lib.a and battle/NAME.c.' >page.md
[[ $("$lint/paths.sh" page.md || echo failed) == $'page.md:1: there is no battle/gone.c\nfailed' ]]
