#!/usr/bin/env bash
# Usage: package.sh FOLDER
#
# Leaves the SDK there as an npm tarball.
set -euo pipefail

npm pack --offline --silent --pack-destination "$1" "$(realpath "$(dirname "${BASH_SOURCE[0]}")")"
