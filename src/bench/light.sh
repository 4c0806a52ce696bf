#!/usr/bin/env bash
# Times traced pictures at 1280x720 and measures their error, beside their targets. It takes about ten minutes.
#     light.sh BUILD_FOLDER [MODEL...]
set -euo pipefail
build=$(realpath "$1")
shift
first_release=29fe789
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset DISPLAY MAKEFLAGS MFLAGS MAKELEVEL
export LIBGL_ALWAYS_SOFTWARE=1 TIMEFORMAT='%U %S'

calculate() {
    awk "BEGIN { printf \"%.${2:-2}f\", $1 }"
}

# row NAME FIGURE [COMPARISON TARGET]
row() {
    local verdict=''
    (($# < 3)) || verdict="target $3 $4$(awk "BEGIN { if (!($2 $3 $4)) print \"  MISSED\" }")"
    printf '%-58s %8s  %s\n' "$1" "$2" "$verdict"
}

# record PROGRAM FRAMES ARGUMENT...: the processor seconds to write so many pictures of the mould at rest.
record() {
    { time "$1" mould --no-config --frames $((900 + $2)) --range 900:999 -o "$scratch/%03d.png" "${@:3}"; } 2>&1 |
        awk 'END { print $1 + $2 }'
}

# frame_seconds PROGRAM FRAMES ARGUMENT...: for each picture after the first, the best of three.
frame_seconds() {
    for _ in 1 2 3; do
        calculate "($(record "$1" $(($2 + 1)) "${@:3}") - $(record "$1" 1 "${@:3}")) / $2" 3
        echo
    done | sort -g | head -1
}

# measure ARGUMENT...: fills `found` with the figures of measure_light.
declare -A found
measure() {
    local pair pairs
    pairs=$("$build/bench/measure_light" --no-config --quality traced "$@")
    for pair in $pairs; do
        found[${pair%=*}]=${pair#*=}
    done
}

baseline=$build/$first_release/build/gelatin
if [ ! -x "$baseline" ] && git cat-file -e "$first_release" 2>/dev/null; then
    mkdir -p "$build/$first_release"
    git archive "$first_release" | tar -x -C "$build/$first_release"
    make -s -j"$(nproc)" -C "$build/$first_release"
fi
[ -x "$baseline" ] || { baseline=$build/gelatin first_release='this version, since there is no history'; }

high=$(frame_seconds "$baseline" 30 --quality high)
traced=$(frame_seconds "$build/gelatin" 3 --quality traced)
row "A PNG of the mould at high, s of processor ($first_release)" "$high"
row "The same traced" "$traced"
row "  times as much" "$(calculate "$traced / $high" 1)" '<=' 20

measure mould --frames 900 --sleep off
mould_seconds=${found[seconds]} mould_error=${found[bodies]}
row "Tracing alone, s on one thread" "$mould_seconds"
row "  speed on two threads" "${found[speedup]}" '>=' 1.8
row "  samples a pixel" "${found[samples]}"
row "  RMS error on jelly, 8-bit levels" "$mould_error" '<=' 2.5
row "  RMS error on the shaded floor" "${found[floor]}" '<=' 1.5
row "  flicker at rest, with sleep off" "${found[flicker]}" '<=' 0.6

measure pile
row "The pile, s on one thread" "${found[seconds]}"
row "  times the mould" "$(calculate "${found[seconds]} / $mould_seconds")" '<=' 4
row "  RMS error on the jellies and the bowl" "${found[bodies]}" '<=' 2.5
row "  RMS error on the shaded floor" "${found[floor]}" '<=' 1.5

measure caustics --frames 90
row "The caustics demo, s on one thread" "${found[seconds]}"
row "  RMS error on jelly" "${found[bodies]}"
row "  RMS error on the shaded floor" "${found[floor]}"

for model in "$@"; do
    TIME_ONLY=1 measure "$model" --frames 200
    row "$(basename "$model"), s on one thread" "${found[seconds]}"
    row "  paths that are lost inside it, %" "${found[lost]}" '<' 1
done

if ! command -v blender >/dev/null; then
    echo "Blender is not installed, so Cycles is not compared."
    exit
fi
"$build/gelatin" mould --no-config --frames 900 -o "$scratch/mould.obj"
read -r seconds samples < <(blender -b --factory-startup -P src/bench/cycles.py -- "$scratch/mould.obj" "$mould_error" |
    sed -n 's/^cycles: //p')
row "Cycles to the same error, s of processor ($samples samples)" "$seconds"
row "  times the mould" "$(calculate "$seconds / $mould_seconds" 0)" '>=' 50
