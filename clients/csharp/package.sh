#!/usr/bin/env bash
# Usage: package.sh FOLDER
#
# Leaves the SDK there as a Unity tarball and, if .NET is installed, as a NuGet package.
set -euo pipefail

out=$(realpath "$1")
cd "$(dirname "${BASH_SOURCE[0]}")"
tarball=com.turnstone.client-$(sed -n 's/^  "version": "\(.*\)",$/\1/p' package.json).tgz

tar --create --gzip --file "$out/$tarball" --transform 's,^,package/,' --sort=name \
    --owner=0 --group=0 --numeric-owner {package.json,README.md,Runtime,Unity}{,.meta} Samples~
echo "$tarball"

if command -v dotnet >/dev/null; then
    scratch=$(mktemp -d)
    trap 'rm -r "$scratch"' EXIT
    # The library needs no packages, so an empty folder stands in for the registry.
    DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 dotnet pack Dotnet~ --output "$out" \
        --source "$scratch" --artifacts-path "$scratch" --disable-build-servers -warnaserror \
        --verbosity quiet
    (cd "$out" && ls Turnstone.Client.*.nupkg)
fi
