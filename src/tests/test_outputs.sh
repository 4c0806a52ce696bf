#!/usr/bin/env bash
# Outputs through the whole program: signals, failures, memory, and spreading a run over GNU parallel.
set -uo pipefail

gelatin=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
small=(--no-config --resolution 64x48 --quality low)

make_cube() {
    printf 'v %s\n' {0,1}\ {0,1}\ {0,1}
    printf 'f %s\n' '1 2 4 3' '5 7 8 6' '1 5 6 2' '3 4 8 7' '1 3 7 5' '2 6 8 4'
}

# expect WHAT GOT WANTED
expect() {
    [ "$2" = "$3" ] || { echo "$1: got $2, not $3" && return 1; }
}

# fails STATUS MESSAGE COMMAND...
fails() {
    local status=0
    "${@:3}" 2>said.txt || status=$?
    expect "the status of ${*:3}" "$status" "$1"
    grep -q -- "$2" said.txt || { echo "no '$2' in: $(cat said.txt)" && return 1; }
}

word_at() {
    od -An -tu4 -j "$2" -N 4 "$1" | tr -d ' '
}

# Prints the frames of a point cache, if its length agrees with its header.
cache_frames() {
    (($(stat -c %s "$1") == 32 + 12 * $(word_at "$1" 16) * $(word_at "$1" 28))) && word_at "$1" 28
}

video_frames() {
    ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 "$1"
}

# A terminal sends Ctrl+C to the whole process group, so this does too.
interrupted_by() {
    set -m
    "$gelatin" cube.obj "${small[@]}" --frames 1000000 -o a.mp4 -o a.webm -o a.gif -o a.pc2 -o a.glb -o a.csv \
        -o last.obj -o last.png -o a.gel 2>said.txt &
    local job=$! tries frames
    set +m
    for ((tries = 0; tries < 1200; tries++)); do
        [ -s a.csv ] && (($(wc -l <a.csv) > 12)) && break
        sleep 0.05
    done
    kill "-$1" -- "-$job"
    wait "$job" || true
    frames=$(cache_frames a.pc2)
    ((frames >= 12))
    expect "rows" "$(($(wc -l <a.csv) - 1))" "$frames"
    expect "MP4 frames" "$(video_frames a.mp4)" "$frames"
    expect "WebM frames" "$(video_frames a.webm)" "$frames"
    (($(video_frames a.gif) >= frames * 25 / 60 - 1))
    expect "GLB length" "$(word_at a.glb 8)" "$(stat -c %s a.glb)"
    test -s last.obj -a -s last.png
    "$gelatin" --no-config --headless --script a.gel -o replay.pc2
    cmp a.pc2 replay.pc2
}

ctrl_c_finishes_every_output() {
    interrupted_by INT
}

sigterm_finishes_every_output() {
    interrupted_by TERM
}

limited() (
    ulimit -f "$1"
    exec "${@:2}"
)

a_full_disk_fails_and_keeps_what_was_written() {
    fails 1 'a.pc2: cannot write' limited 8 "$gelatin" cube.obj --no-config --frames 200 -o a.pc2
    expect frames "$(cache_frames a.pc2)" $(((8192 - 32) / 96))
    local format
    for format in png obj pc2 glb csv mp4 webm gif gel gelmesh; do
        ln -s /dev/full "full.$format"
        fails 1 'No space left' "$gelatin" cube.obj "${small[@]}" --frames 3 -o "full.$format"
    done
}

an_early_failure_spares_old_files() {
    local outputs=() name
    for name in old.{png,obj,pc2,glb,csv,mp4,webm,gif,gel}; do
        echo old >"$name"
        outputs+=(-o "$name")
    done
    fails 1 missing.obj "$gelatin" missing.obj "${small[@]}" --frames 3 "${outputs[@]}"
    fails 1 'Not a directory' "$gelatin" cube.obj "${small[@]}" --frames 3 "${outputs[@]}" -o cube.obj/a.csv
    fails 1 'needs ffmpeg' env PATH=/nowhere "$gelatin" cube.obj "${small[@]}" --frames 3 "${outputs[@]}"
    expect "the old files" "$(sort -u old.*)" old
}

a_dying_ffmpeg_fails_the_run() {
    printf '#!/bin/sh\nhead -c 30000 >/dev/null\necho out of luck >&2\nexit 1\n' >ffmpeg
    chmod +x ffmpeg
    fails 1 'a.mp4: .*out of luck' env "PATH=$PWD:$PATH" "$gelatin" cube.obj "${small[@]}" --frames 20 -o a.mp4 -o a.pc2
    (($(cache_frames a.pc2) > 0))
}

an_input_is_never_overwritten() {
    cp cube.obj 3.obj
    fails 2 3.obj "$gelatin" 3.obj --no-config --frames 5 -o %d.obj
    "$gelatin" 3.obj --no-config --frames 5 -o 3.pc2
    cmp cube.obj 3.obj
    test -s 3.rest.obj
}

frame_0_has_the_files_own_numbers() {
    printf 'v 0 0 0\nv 1 0.123456 0\nv -0.3 1.7 0\nv 5 5 5\nv 0 0 -1\nf 1 2 3\nf 1 3 5\np 4\n' >in.obj
    "$gelatin" in.obj --no-config --frames 1 -o out.obj
    diff <(grep '^[vp] ' in.obj) <(grep '^[vp] ' out.obj)
}

a_new_body_stops_a_cache_but_not_a_sequence() {
    fails 1 'a body was added' "$gelatin" cube.obj --no-config --frames 8 -e '@3 add cube.obj 3,1,0' -o a.pc2 -o %d.obj
    expect frames "$(cache_frames a.pc2)" 4
    expect groups "$(grep -c '^g ' 7.obj)" 2
}

# Prints the peak memory, in kB, of a run that is stopped once it has logged this many frames.
peak_memory_at() {
    local job tries
    "$gelatin" cube.obj --no-config --resolution 160x120 --quality low --material classic --frames 1000000 \
        -o a.mp4 -o a.gif -o a.glb -o a.csv 2>said.txt &
    job=$!
    for frames in "$@"; do
        for ((tries = 0; tries < 2400; tries++)); do
            [ -s a.csv ] && (($(wc -l <a.csv) > frames)) && break
            sleep 0.05
        done
        # shellcheck disable=SC2046 # the numbers of the program and its encoders
        awk '/^VmHWM/ {sum += $2} END {print sum}' $(printf '/proc/%s/status ' "$job" $(cat /proc/"$job"/task/*/children))
    done
    kill "$job"
    wait "$job" || true
}

# Holding the 400 frames between the two readings would take over 30 MB.
memory_does_not_grow_with_length() {
    local peaks
    mapfile -t peaks < <(peak_memory_at 150 550)
    ((${#peaks[@]} == 2 && peaks[0] > 0 && peaks[1] - peaks[0] < 8000)) || { echo "peaks: ${peaks[*]} kB" && return 1; }
}

parallel_ranges_write_the_same_bytes() {
    local run=("$gelatin" cube.obj --no-config --resolution 64x48 --color '1,0.5,0' --jiggle on --frames 12)
    "${run[@]}" -o whole/%02d.png -o whole/%02d.obj
    HOME=$PWD parallel -j 2 --quote "${run[@]}" --range {} -o parts/%02d.png -o parts/%02d.obj ::: 0:3 4:7 8:11
    diff -r whole parts
    test -s parts/11.png
}

status=0
for case in ctrl_c_finishes_every_output sigterm_finishes_every_output a_full_disk_fails_and_keeps_what_was_written \
    an_early_failure_spares_old_files a_dying_ffmpeg_fails_the_run an_input_is_never_overwritten \
    frame_0_has_the_files_own_numbers \
    a_new_body_stops_a_cache_but_not_a_sequence memory_does_not_grow_with_length parallel_ranges_write_the_same_bytes; do
    mkdir "$scratch/$case"
    (
        set -e
        cd "$scratch/$case"
        make_cube >cube.obj
        $case
    )
    # shellcheck disable=SC2181 # testing the subshell directly would turn off its set -e
    if (($? == 0)); then echo "ok $case"; else echo "not ok $case" && status=1; fi
done
exit $status
