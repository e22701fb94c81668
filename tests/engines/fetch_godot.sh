#!/usr/bin/env bash
# Usage: fetch_godot.sh FOLDER
#
# Leaves Godot 4 as FOLDER/godot. Only Debian's unstable suite has it, so it is unpacked in FOLDER
# with every library that it needs, and run through the loader that came with them. apt works on
# lists and a cache of its own, checks the signatures as ever, and installs nothing.
set -euo pipefail

fail() {
    printf 'fetch_godot: %s; put Godot 4 on PATH as "godot"\n' "$*" >&2
    exit 1
}

mkdir -p "$1"
folder=$(cd "$1" && pwd)
keyring=/usr/share/keyrings/debian-archive-keyring.gpg
[[ -f $keyring ]] || fail "Debian's keys are not here"

# shellcheck disable=SC2016 # apt fills in the field.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
[[ -n $mirror ]] || fail "apt knows no Debian mirror (has apt-get update been run?)"

apt=$folder/apt
rm -rf "$apt" "$folder/root"
mkdir -p "$apt"/{lists,cache/archives}/partial "$apt/none"
touch "$apt/status"
echo "deb [signed-by=$keyring] $mirror unstable main" >"$apt/sources.list"
# The system's settings still say how to reach the mirror, but its hooks would tend its own caches.
cat >"$apt/apt.conf" <<END
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
Dir::Etc::SourceList "$apt/sources.list";
Dir::Etc::SourceParts "$apt/none";
Dir::Etc::Preferences "$apt/none/preferences";
Dir::Etc::PreferencesParts "$apt/none";
Dir::State "$apt";
Dir::State::Lists "$apt/lists";
Dir::State::Status "$apt/status";
Dir::Cache "$apt/cache";
Dir::Log "$apt";
Acquire::Languages "none";
Debug::NoLocking "true";
END
apt-get -qq -c "$apt/apt.conf" update --error-on=any
apt-get -qq -c "$apt/apt.conf" install --download-only --no-install-recommends godot
for package in "$apt"/cache/archives/*.deb; do
    dpkg-deb --extract "$package" "$folder/root"
done
rm -rf "$apt"

loader=$(cd "$folder" && compgen -G 'root/usr/lib/*/ld-linux*.so.*' | sed -n 1p)
program=$(cd "$folder" && compgen -G 'root/usr/*/godot' | sed -n 1p)
cat >"$folder/godot" <<END
#!/bin/sh
here=\$(dirname "\$0")
libraries=\$here/${loader%/*}
exec "\$here/$loader" --library-path "\$libraries:\$libraries/pulseaudio" "\$here/$program" "\$@"
END
chmod +x "$folder/godot"
"$folder/godot" --version >&2
