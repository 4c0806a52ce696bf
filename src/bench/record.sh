#!/usr/bin/env bash
# Times a recording: the processor time of the whole command, with its threads and ffmpeg, for each frame. Given another
# build's program, the two take turns.
#     [OTHER=PROGRAM] [ROUNDS=3] [DURATION=2] record.sh PROGRAM [MODEL] [OPTION ...]
set -euo pipefail
programs=("$1" ${OTHER:+"$OTHER"})
shift
duration=${DURATION:-2}
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

# record PROGRAM SECONDS [ARGUMENT ...]: prints user and system seconds.
record() {
    local TIMEFORMAT='%U %S'
    { time "$1" --no-config --duration "$2" -o "$folder/clip.mp4" "${@:3}" 2>"$folder/log"; } 2>&1 ||
        { cat "$folder/log" >&2 && false; }
}

median() {
    sort -g | awk '{ value[NR] = $1 } END { printf "%.2f", (value[int((NR + 1) / 2)] + value[int(NR / 2) + 1]) / 2 }'
}

# This fills the driver's cache of shaders.
for program in "${programs[@]}"; do
    record "$program" 0.1 "$@" >/dev/null
done

for ((round = 0; round < ${ROUNDS:-3}; round++)); do
    for i in "${!programs[@]}"; do
        record "${programs[i]}" "$duration" "$@" |
            awk -v seconds="$duration" '{ print ($1 + $2) * 1000 / (60 * seconds) }' >>"$folder/$i"
    done
done

for i in "${!programs[@]}"; do
    echo "${programs[i]}: $(median <"$folder/$i") ms a frame, the median of $(paste -sd ' ' "$folder/$i")"
done
if [ -n "${OTHER:-}" ]; then
    echo "$(paste "$folder/0" "$folder/1" | awk '{ print $2 / $1 }' | median) times as fast"
fi
