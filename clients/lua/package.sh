#!/usr/bin/env bash
# Usage: package.sh FOLDER
#
# Leaves the SDK there as a rock, which any version of Lua can install.
set -euo pipefail

out=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp -r "$(dirname "${BASH_SOURCE[0]}")"/turnstone* "$work"
cd "$work"
luarocks make --pack-binary-rock --deps-mode=none >/dev/null
cp ./*.rock "$out"
echo ./*.rock | cut -c 3-
