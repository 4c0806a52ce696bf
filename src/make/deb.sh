#!/usr/bin/env bash
# Turns the tree that `make deb` has installed into a Debian package.
#     deb.sh BUILD_FOLDER VERSION
set -euo pipefail
umask 022

version=$2
architecture=$(dpkg --print-architecture)
package=$1/gelatin_${version}_$architecture.deb
output=$(realpath "$package")
cd "$1/deb"
root=debian/gelatin

binaries=("$root/usr/bin/gelatin" "$root"/usr/lib/*/"libgelatin.so.$version")
strip --strip-unneeded "${binaries[@]}"
strip --strip-debug "$root"/usr/lib/*/libgelatin.a
gzip -9n "$root/usr/share/man/man1/gelatin.1"

mkdir "$root/DEBIAN"
echo "libgelatin ${version%%.*} gelatin (>= $version)" >"$root/DEBIAN/shlibs"
echo "activate-noawait ldconfig" >"$root/DEBIAN/triggers"
printf '#!/bin/sh\nrm -rf /usr/lib/python3/dist-packages/gelatin/__pycache__\n' >"$root/DEBIAN/prerm"
chmod 755 "$root/DEBIAN/prerm"
(cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum) >"$root/DEBIAN/md5sums"
printf 'Source: gelatin\n\nPackage: gelatin\nArchitecture: any\n' >debian/control
linked=$(dpkg-shlibdeps -O "${binaries[@]}")

# The GL drivers and the font are loaded, and ffmpeg is started, at run time, so dpkg-shlibdeps cannot see them.
cat >"$root/DEBIAN/control" <<END
Package: gelatin
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-Local build} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${linked#shlibs:Depends=}, libegl-mesa0, libgl1-mesa-dri, ffmpeg, fonts-dejavu-core
Recommends: python3 (>= 3.10), python3-numpy
Section: graphics
Priority: optional
Description: turn any model, word or logo into a soft body
 Gelatin makes jelly, rubber, clay, balloons and cloth of 3D models, to play
 with in a window or to record as video, pictures and animated geometry.
 .
 The package also holds libgelatin, its physics library, with the headers
 and the Python package.
END
dpkg-deb --root-owner-group --build "$root" "$output" >/dev/null
echo "Built $package; install it with: sudo apt install $output"
