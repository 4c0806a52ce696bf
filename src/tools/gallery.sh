#!/usr/bin/env bash
# Draws the gallery from the bundled models and demos. Usage: gallery.sh PROGRAM FOLDER
set -euo pipefail
program=$1
folder=$2
max_kilobytes=4000
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$folder"

# The window's icon is the desktop's, as pixels.
ffmpeg -v error -y -i src/app/gelatin.svg -pred mixed -compression_level 9 src/app/gelatin.png

# Draws at twice the size and halves it, which smooths highlights as well as edges. It is a PNG unless named .jpg.
still() {
    local name=$1
    shift
    "$program" --no-config --resolution 1280x800 "$@" -o "$scratch/$name.png"
    local coding=(-pix_fmt rgb24 -pred mixed -compression_level 9 "$folder/$name.png")
    [[ $name != *.jpg ]] || coding=(-pix_fmt yuvj444p -qmin 1 -q:v 1 "$folder/$name")
    ffmpeg -v error -y -i "$scratch/$name.png" -vf scale=640:400:flags=area "${coding[@]}"
}

# A still camera and one palette let each frame of the GIF hold only what has moved.
"$program" --no-config drop --frames 144 --resolution 1600x720 -o "$scratch/hero/%03d.png" \
    -e 'camera orbit 7,16' -e 'camera follow off' -e 'camera zoom 1.72' -e 'camera pan 0,-0.23' \
    -e '@18 add torus -1.3,1.75,0.1' -e '@18 color 0.99,0.55,0.06' \
    -e '@36 add mould 1.3,1.75,-0.1' -e '@36 color 0.45,0.85,0.12'
ffmpeg -v error -y -framerate 60 -i "$scratch/hero/%03d.png" -vf 'fps=30,scale=800:360:flags=area,split[a][b];
    [a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle' "$folder/hero.gif"

still jelly --frames 300 -e 'camera zoom 1.15'
still pile pile -e 'camera orbit 28,46' -e 'camera zoom 1.55'
still materials --drop 0 --frames 120 -e 'add mould -1.25,0,0' -e 'material rubber' -e 'color 0.98,0.73,0.08' \
    -e 'add sphere 0.3,0,-1.3' -e 'material balloon' -e 'color 0.04,0.62,0.93' \
    -e 'add torus 0,0,0' -e 'material clay' -e 'color 0.78,0.43,0.3' \
    -e 'add mould 1.25,0,0' -e 'color 0.97,0.12,0.16' -e 'camera orbit 8,20' -e 'camera zoom 1.1'
still finishes --frames 50 -e 'all material cloth' -e 'all pins none' -e 'all drop 0' \
    -e 'collider sphere 0,0.25,0.4 0.25' -e 'add sheet 0,0.6,0.4' -e 'finish silk' -e 'color 0.74,0.07,0.2' \
    -e 'add torus -1.05,0,0.3' -e 'material rubber' -e 'finish foil' -e 'color 1,0.8,0.42' \
    -e 'add mould -0.45,0,-0.8' -e 'material rubber' -e 'finish glass' -e 'color 0.93,0.985,0.98' \
    -e 'add pillow 0.85,0,-0.5' -e 'pressure 40' -e 'finish cotton' -e 'color 0.42,0.6,0.76' \
    -e 'camera orbit 0,24' -e 'camera zoom 1.25' -e 'camera pan -0.03,-0.08'
still cloth sheet --pins none --drop 0.6 --frames 50 -e 'collider sphere 0,0.25,0 0.25' -e 'camera zoom 1.3'
still pillow inflate --frames 180 -e 'camera zoom 1.25'
still strain drop --frames 27 --view strain -e 'camera zoom 1.7' -e 'camera pan 0,-0.42'
still lines torus --draw lines --drop 0 --frames 60 --background 0.06,0.05,0.1 -e 'color 0.2,0.85,0.95' \
    -e 'camera orbit 28,35' -e 'camera zoom 1.3'
still letters.jpg letters --frames 64 -e 'camera zoom 1.45' -e 'camera pan -0.03,-0.2'
still traced.jpg --frames 300 --quality traced -e 'camera zoom 1.15'
still caustics.jpg caustics --frames 58 -e 'camera zoom 1.22' -e 'camera pan 0.4,-0.17'
still prism.jpg prism --frames 30 -e 'camera zoom 0.85'
still stress.jpg stress --frames 200 -e 'camera zoom 1.6'

kilobytes=$(($(cat "$folder"/*.gif "$folder"/*.png "$folder"/*.jpg | wc -c) / 1000))
echo "The gallery takes $kilobytes kB."
if ((kilobytes > max_kilobytes)); then
    echo "That is over $max_kilobytes kB: shorten or shrink the hero." >&2
    exit 1
fi
