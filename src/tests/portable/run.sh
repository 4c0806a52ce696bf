#!/usr/bin/env bash
# Holds the Windows and WebAssembly builds to this system's: the same models, the same refusals and the pinned hashes.
#     run.sh BUILD_FOLDER
set -euo pipefail

build=$(realpath "$1")
project=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export LC_ALL=C.UTF-8 WINEPREFIX=$build/windows/wine WINEPATH=$build/windows WINEDEBUG=-all
export WINEDLLOVERRIDES='winemenubuilder.exe,mscoree,mshtml=' # no desktop entries, and no offer to download anything
unset DISPLAY WAYLAND_DISPLAY

cd "$scratch"
cp -r "$project"/src/tests/data/{obj-cases,mesh} "$project/models" .
foreign='würfel/立方体 😀'
mkdir -p elsewhere "$foreign/Карты"
printf 'mtllib FARBE.mtl\nusemtl rot\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >"$foreign/größe.obj"
printf 'newmtl rot\nmap_Kd Карты\\ete.png\n' >"$foreign/färbe.mtl"
touch "$foreign/Карты/été.png"
printf 'v 0 0 0\nf 1 2 3\n' >bad.obj
printf '%s\n' "$foreign/größe.obj" bad.obj missing.obj {obj-cases,mesh,models}/*.obj mesh/*.gelmesh >models.txt

windows() {
    timeout 600 wine "$build/windows/tests/$1.exe" | tr -d '\r'
}

wasm() {
    # Debian 12's Emscripten takes node's `fetch` for a browser's.
    timeout 600 node --no-experimental-fetch "$build/wasm/tests/$1"
}

# says FILE PATTERN...
says() {
    local pattern
    for pattern in "${@:2}"; do
        grep -q -- "$pattern" "$1" || { echo "Nothing matches '$pattern' in:" && cat "$1" && return 1; }
    done
}

"$build/tests/survey" >native.txt
textured='0 warnings, rot Карты/été.png; moved: .* 0 warnings, rot \.\./würfel/立方体 😀/Карты/été.png$'
says native.txt "größe.obj: hash .* $textured" '^bad.obj: refused (4): bad.obj:2: ' \
    '^missing.obj: refused (3): .* No such file' '^threads meet: yes' '^sizes do not wrap: yes'

for system in windows wasm; do
    echo "== $system"
    "$system" survey | diff -u native.txt -
    echo "$(grep -c ': hash' native.txt) models are read and $(grep -c ': refused' native.txt) refused, as natively"
    (cd "$project" && "$system" determinism)
done

echo "== Windows paths, and the DLL's exports"
for path in "$foreign" "$scratch/$foreign" "Z:$scratch/$foreign"; do
    printf '%s\\größe.obj\n' "${path//\//\\}"
done >models.txt
windows survey >paths.txt
says paths.txt "^würfel.* $textured" "^\\\\.* $textured" "^Z:.* $textured"
x86_64-w64-mingw32-objdump -p "$build/windows/gelatin.dll" | sed -n '/Ordinal\/Name Pointer/,/^$/p' |
    grep -oP '\] .*?\K\w+$' | grep -vx Table | LC_ALL=C sort | diff -u "$project/.ci/exports.txt" -
echo "The library is the same on Windows and WebAssembly"
