#!/usr/bin/env bash
# Runs the SDKs in real engines, and goes on after a failure. `./dev test engines` installs the
# packages, builds the server and calls this.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

if ! GODOT=$(command -v godot) || [[ $("$GODOT" --version) != 4.* ]]; then
    GODOT=$PWD/build/godot/godot
    if [[ ! -x $GODOT ]]; then
        echo "engines: fetching Godot 4 into build/godot" >&2
        tests/engines/fetch_godot.sh build/godot
    fi
fi
export GODOT

status=0
for file in tests/engines/*.test.js; do
    node "$file" || status=1
done
if command -v dotnet >/dev/null; then
    CSHARP_RUNTIME=dotnet node tests/clients/csharp.test.js || status=1
else
    echo "engines: there is no dotnet on PATH, so the C# library was not run on .NET" >&2
fi
exit "$status"
