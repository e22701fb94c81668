#!/usr/bin/env bash
# The .deb holds a working program and all that goes with it, and its units are sound and confined.
source "$(dirname "${BASH_SOURCE[0]}")/support.sh"

exposure_tenths_max=20

package=$("$deploy/debian/package.sh" "$build" .)
dpkg-deb --raw-extract "$package" tree

for file in etc/turnstone/turnstone.env usr/lib/sysusers.d/turnstone.conf \
    usr/share/{man/man1/turnstone.1.gz,bash-completion/completions/turnstone} \
    usr/share/{turnstone/{nginx.conf,alerts.yml},doc/turnstone/docs/deploying.md}; do
    [[ -s tree/$file ]] || fail "the package lacks /$file"
done
[[ $(tree/usr/bin/turnstone --version) == "turnstone $(dpkg-deb --field "$package" Version)" ]] ||
    fail "the package and its program differ in version"
[[ $(dpkg-deb --field "$package" Depends) == *libcjson* ]] || fail "no libraries are depended on"
[[ ! -e tree/var ]] || fail "dpkg would own, and so remove, something under /var"
grep -qx /etc/turnstone/turnstone.env tree/DEBIAN/conffiles || fail "upgrades would reset settings"
cmp "$deploy/turnstone.service" tree/usr/lib/systemd/system/turnstone.service

# Verifying a unit needs its program to exist, as it does under a prefix.
cmake --install "$build" --prefix prefix >install.log
units=$scratch/prefix/lib/systemd/system
grep -qx "ExecStart=$scratch/prefix/bin/turnstone serve" "$units/turnstone.service" ||
    fail "the unit does not follow the prefix"
systemd-analyze verify --recursive-errors=no --man=no "$units"/*

for unit in "$units"/*.service; do
    systemd-analyze security --offline=true --threshold=$exposure_tenths_max "$unit" >security.log ||
        fail "$unit is too exposed"
    tail -n 1 security.log
done
