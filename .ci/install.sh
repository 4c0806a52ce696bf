#!/usr/bin/env bash
# Installs into a scratch folder, uses what is there as an outsider would, and uninstalls. Arguments go to make.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
prefix=/opt/gelatin
root=$scratch/stage$prefix
examples=$PWD/src/examples
export PYTHON=${PYTHON:-/usr/bin/python3}
make -s "$@" install PREFIX=$prefix DESTDIR="$scratch/stage"

(
    cd "$scratch"
    export PKG_CONFIG_PATH=$root/lib/pkgconfig PKG_CONFIG_SYSROOT_DIR=$scratch/stage LD_LIBRARY_PATH=$root/lib
    read -ra shared <<<"$(pkg-config --cflags --libs gelatin)"
    read -ra static <<<"$(pkg-config --static --cflags --libs gelatin)"
    for example in "$examples"/*.c; do
        echo "${example##*/}"
        cc -std=c11 -O2 -Wall -Wextra -Wconversion -Werror "$example" "${shared[@]}" -lm -o example
        ./example >shared.txt
    done
    cc -std=c11 -O2 -static "$example" "${static[@]}" -o example
    ./example >static.txt
    cmp shared.txt static.txt

    LD_LIBRARY_PATH='' PYTHONPATH=$(echo "$root"/lib/python*/*-packages) "$PYTHON" "$examples/swing.py"

    "$root/bin/gelatin" --no-config --frames 2 --resolution 64x48 -o picture.png
    if objdump -p "$root/bin/gelatin" | grep 'NEEDED.*libstb'; then
        echo "Only Debian and its kin have libstb." && exit 1
    fi
    desktop-file-validate "$root/share/applications/gelatin.desktop"
    bash -n "$root/share/bash-completion/completions/gelatin"
    grep -q '^\.TH' "$root/share/man/man1/gelatin.1"
)

make -s "$@" uninstall PREFIX=$prefix DESTDIR="$scratch/stage"
left=$(find "$scratch/stage" -not -type d)
[ -z "$left" ] || { echo "Left after uninstalling: $left" && exit 1; }

make -s "$@" deb
