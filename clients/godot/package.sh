#!/usr/bin/env bash
# Usage: package.sh FOLDER
#
# Leaves the add-on there as a zip, to be unpacked at the top of a Godot project.
set -euo pipefail

out=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cd "$(dirname "${BASH_SOURCE[0]}")"
name=turnstone-godot-$(sed -n 's/^version="\(.*\)"$/\1/p' addons/turnstone/plugin.cfg).zip
cp -r addons "$work"
cp README.md "$work/addons/turnstone"
cd "$work"
zip -qr "$name" addons
cp "$name" "$out"
echo "$name"
