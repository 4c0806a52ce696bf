#!/usr/bin/env bash
# Times jobs whose cost should be linear, at three sizes, each twice the last. A ratio of 4 is linear, and 16 quadratic.
#     scaling.sh PROGRAM [PATTERN]
# PATTERN picks jobs by name. A time is the least processor time of RUNS runs; one of over LIMIT seconds is given up.
set -euo pipefail
program=$(realpath "$1")
pattern=${2:-}
runs=${RUNS:-3}
limit=${LIMIT:-60}
tile=$(realpath "$(dirname "$0")/../tests/data/obj-cases/tile.png")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Each of these writes the input for N, its first argument.
adds() {
    seq "$1" | awk -v line="$2" '{ printf line "\n", 2 * ($1 % 32), 2 * int($1 / 32) }' >input.gel
}

# These come after the last frame, so they are only rehearsed.
adds_then_removes() {
    { seq "$1" | sed 's/.*/@1 add cube/' && seq "$1" | sed 's/.*/@1 remove/'; } >input.gel
}

# A strip of quads, each with a material of its own. `map` is its texture, with %d for the quad's number.
materials() {
    seq 0 "$1" | awk -v map="$2" '
        NR == 1 { print "mtllib input.mtl\nvt 0 0" }
        { print "v", $1, 0, 0 "\nv", $1, 1000, 0 }
        NR > 1 {
            printf "usemtl m%d\nf -4/1 -2/1 -1/1 -3/1\n", $1
            printf "newmtl m%d\nKd %f 0.5 0.5\n" map "\n", $1, 1 / $1, $1 >"input.mtl"
        }' >input.obj
    # shellcheck disable=SC2016 # the inner shell expands them
    [[ $2 != *%d* ]] || seq -f 'tile%.0f.png' "$1" | xargs -n 500 bash -c 'tee "$@" <"$0" >/dev/null' "$tile"
    cp "$tile" tile.png
}

seconds() {
    local TIMEFORMAT='%U %S' run command=(timeout -s KILL "$limit" "$program" --no-config --headless --threads 1 "$@")
    for ((run = 0; run < runs; run++)); do
        { time "${command[@]}" >log 2>&1 || echo failed; } 2>&1
    done | awk '/failed/ { failed = 1 } NF == 2 && (!n++ || $1 + $2 < least) { least = $1 + $2 }
        END { print failed ? "-" : least }'
}

# job NAME N WRITER TEXT ARGUMENT...
job() {
    local size times=()
    [[ $1 =~ $pattern ]] || return 0
    for size in "$2" $((2 * $2)) $((4 * $2)); do
        "$3" "$size" "$4"
        times+=("$(seconds "${@:5}")")
    done
    awk -v name="$1" -v n="$2" '{ printf "%-36s %6d %8s %8s %8s %6s\n", name, n, $1, $2, $3,
        ($1 + 0 && $3 + 0 ? sprintf("%.1f", $3 / $1) : "-") }' <<<"${times[*]}"
}

printf '%-36s %6s %8s %8s %8s %6s\n' Job n 'n (s)' '2n (s)' '4n (s)' Ratio
script=(--script input.gel --frames 1)
job 'bodies: add, at given places' 250 adds 'add cube %d,0,%d' "${script[@]}"
job 'bodies: add, wherever is clear' 250 adds 'add cube' "${script[@]}"
job 'bodies: add three models in turn' 83 adds 'add cube\nadd rope\nadd torus' "${script[@]}"
job 'bodies: rehearse adds, then removes' 250 adds_then_removes '' "${script[@]}"
job 'bodies: rehearse them in turn' 250 adds '@1 add cube\n@1 remove' "${script[@]}"
model=(input.obj --material classic --frames 1)
job 'materials: GLB' 10000 materials '' "${model[@]}" -o output.glb
job 'materials: GLB, one texture' 10000 materials 'map_Kd tile.png' "${model[@]}" -o output.glb
job 'materials: GLB, a texture each' 10000 materials 'map_Kd tile%d.png' "${model[@]}" -o output.glb
job 'materials: compact GLB' 10000 materials '' "${model[@]}" --compact -o output.glb
job 'materials: OBJ' 10000 materials '' "${model[@]}" -o output.obj
job 'materials: OBJ, a texture each' 10000 materials 'map_Kd tile%d.png' "${model[@]}" -o output.obj
