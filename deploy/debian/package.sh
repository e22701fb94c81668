#!/usr/bin/env bash
# Usage: package.sh BUILD_FOLDER OUTPUT_FOLDER
# Makes a .deb of a finished build and prints its path. $DEBFULLNAME and $DEBEMAIL name its
# maintainer.
set -euo pipefail
umask 022

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$(realpath "$1")
output=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

version=$("$build/turnstone" --version)
version=${version##* }
architecture=$(dpkg --print-architecture)

# dpkg-shlibdeps expects to be in a source package.
tree=$scratch/debian/turnstone
mkdir -p "$tree/DEBIAN"
touch "$scratch/debian/control"
cd "$scratch"

DESTDIR=$tree cmake --install "$build" --prefix /usr --strip >/dev/null
gzip -9n "$tree/usr/share/man/man1/turnstone.1"
install -D -m 644 "$here/../turnstone.env" "$tree/etc/turnstone/turnstone.env"
install -d -m 700 "$tree/etc/turnstone/secrets"
install -m 755 "$here"/{postinst,prerm,postrm} "$tree/DEBIAN"
echo /etc/turnstone/turnstone.env >"$tree/DEBIAN/conffiles"
(cd "$tree" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)

libraries=$(dpkg-shlibdeps --warnings=0 -O "$tree/usr/bin/turnstone")
cat >"$tree/DEBIAN/control" <<END
Package: turnstone
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-Turnstone} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk --apparent-size "$tree" | cut -f 1)
Depends: ${libraries#*=}, init-system-helpers, passwd
Section: games
Priority: optional
Description: authoritative multiplayer battle server for turn-based games
 Turnstone runs parties, battles and rewards for a game's clients, over TCP and
 WebSocket. A game's rules are tables. Every turn is on disk before a player
 hears of it, so battles survive crashes and upgrades.
END

package=$output/turnstone_${version}_$architecture.deb
dpkg-deb --root-owner-group -Zgzip --build "$tree" "$package" >/dev/null
echo "$package"
