#!/usr/bin/env bash
# Draws the pictures of the README and the manual, or those whose names match PATTERN.
#     gallery.sh PROGRAM FOLDER [PATTERN]
set -euo pipefail
program=$(realpath "$1")
mkdir -p "$2"
folder=$(realpath "$2")
pattern=${3:-}
project=$PWD
max_kilobytes=4000
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

gelatin() {
    "$program" --no-config "$@"
}

transcode() {
    ffmpeg -v error -y "$@"
}

# shrink NAME FILTER ARGUMENT...: draws at twice the size and halves it, which smooths highlights as well as edges.
shrink() {
    [[ $1 =~ $pattern ]] || return 0
    gelatin --resolution 1280x800 "${@:3}"
    local coding=(-pix_fmt rgb24 -pred mixed -compression_level 9)
    [[ $1 != *.jpg ]] || coding=(-pix_fmt yuvj444p -qmin 1 -q:v 2)
    transcode -i drawn/*.png -vf "$2,scale=640:400:flags=area" "${coding[@]}" "$folder/$1"
    rm -r drawn
}

# still NAME ARGUMENT...: the last frame of a run.
still() {
    shrink "$1" null "${@:2}" -o drawn/last.png
}

# example NAME FRAME ZOOM X Y WORD...: a frame of a command that the README shows. It is cropped by ZOOM, a percentage,
# and X and Y are the shares of what is cut off that come from the left and the top.
example() {
    grep -qF "\`gelatin ${*:6}\`" "$project/README.md" || { echo "The README has no 'gelatin ${*:6}'." >&2 && exit 1; }
    shrink "$1" "crop=1280:800:(iw-ow)*$4:(ih-oh)*$5" "${@:6}" --resolution $((1280 * $3 / 100))x$((800 * $3 / 100)) \
        --range "$2:$2" -o drawn/%d.png
}

# recipe NAME FRAME [OPTION...]: a frame of NAME.gel, as it stands in the recipes.
recipe() {
    shrink "$1.jpg" null "$1.gel" "${@:3}" --range "$2:$2" -o drawn/%d.png
}

# The window's icon is the desktop's, as pixels.
[[ ! gelatin.png =~ $pattern ]] ||
    transcode -i "$project/src/app/gelatin.svg" -pred mixed -compression_level 9 "$project/src/app/gelatin.png"

# As a GIF it would be twice as large, and dithered. libwebp_anim skips blocks that barely change, which smears shadows.
if [[ hero.webp =~ $pattern ]]; then
    gelatin "$project/src/tools/hero.gel" --trim 90: --loop --fps 30 --resolution 1800x600 -o hero.mov
    transcode -i hero.mov -vf scale=1200:400:flags=area,format=bgr0 -c:v libwebp -q:v 82 -compression_level 6 -loop 0 \
        "$folder/hero.webp"
fi

example letters.jpg 64 138 0.66 1 letters
example puffy.jpg 200 100 0 0 puffy
example twist.jpg 128 112 0.5 0.6 mould twist
example caustics.jpg 58 112 0.5 0.7 mould caustics
example lens.jpg 100 120 0.5 0.6 lens
example stress.jpg 200 135 0.5 0.45 mould stress

awk '/^```/ { file = "" } /^# [a-z]+\.gel$/ { file = $2 } file { print >file }' "$project/docs/recipes.md"
cp "$project/docs/images/logo.svg" .
recipe logo 22
recipe flag 130
recipe drape 119
recipe slices 88
recipe pile 239
recipe press 179
recipe wring 100
recipe swing 25 --resolution 640x400 # halving would make its legend too small
if [[ jiggle.gif =~ $pattern ]]; then
    eval "$(grep '^gelatin jiggle.gel' "$project/docs/recipes.md")"
    mv jiggle.gif "$folder"
fi

still jelly.png --frames 300 -e 'camera zoom 1.15'
still materials.png --drop 0 --frames 120 -e 'add mould -1.25,0,0' -e 'material rubber' -e 'color 0.98,0.73,0.08' \
    -e 'add sphere 0.3,0,-1.3' -e 'material balloon' -e 'color 0.04,0.62,0.93' \
    -e 'add torus 0,0,0' -e 'material clay' -e 'color 0.78,0.43,0.3' \
    -e 'add mould 1.25,0,0' -e 'color 0.97,0.12,0.16' -e 'camera orbit 8,20' -e 'camera zoom 1.1'
still finishes.png --frames 50 -e 'all material cloth' -e 'all pins none' -e 'all drop 0' \
    -e 'collider sphere 0,0.25,0.4 0.25' -e 'add sheet 0,0.6,0.4' -e 'finish silk' -e 'color 0.74,0.07,0.2' \
    -e 'add torus -1.05,0,0.3' -e 'material rubber' -e 'finish foil' -e 'color 1,0.8,0.42' \
    -e 'add mould -0.45,0,-0.8' -e 'material rubber' -e 'finish glass' -e 'color 0.93,0.985,0.98' \
    -e 'add pillow 0.85,0,-0.5' -e 'pressure 40' -e 'finish cotton' -e 'color 0.42,0.6,0.76' \
    -e 'camera orbit 0,24' -e 'camera zoom 1.25' -e 'camera pan -0.03,-0.08'
still cloth.png sheet --pins none --drop 0.6 --frames 50 -e 'collider sphere 0,0.25,0 0.25' -e 'camera zoom 1.3'
still pillow.png inflate --frames 180 -e 'camera zoom 1.25'
still strain.png drop --frames 27 --view strain -e 'camera zoom 1.7' -e 'camera pan 0,-0.42'
still lines.png torus --draw lines --drop 0 --frames 60 --background 0.06,0.05,0.1 -e 'color 0.2,0.85,0.95' \
    -e 'camera orbit 28,35' -e 'camera zoom 1.3'
still traced.jpg --frames 300 --quality traced -e 'camera zoom 1.15'
still prism.jpg prism --frames 30 -e 'camera zoom 0.85'

kilobytes=$(($(cat "$folder"/* | wc -c) / 1000))
echo "The gallery takes $kilobytes kB."
if ((kilobytes > max_kilobytes)); then
    echo "That is over $max_kilobytes kB: shorten or shrink the hero." >&2
    exit 1
fi
