#!/usr/bin/env bash
# Outputs through the whole program: signals, failures, memory, and spreading a run over GNU parallel.
# shellcheck source=src/tests/support/cases.sh
. src/tests/support/cases.sh

small=(--resolution 64x48 --quality low)
cube=$scratch/cube.obj
{
    printf 'v %s\n' {0,1}\ {0,1}\ {0,1}
    printf 'f %s\n' '1 2 4 3' '5 7 8 6' '1 5 6 2' '3 4 8 7' '1 3 7 5' '2 6 8 4'
} >"$cube"

# expect WHAT GOT WANTED
expect() {
    [ "$2" = "$3" ] || fail "$1: got $2, not $3"
}

word_at() {
    od -An -tu4 -j "$2" -N 4 "$1" | tr -d ' '
}

# Prints the frames of a point cache, if its length agrees with its header.
cache_frames() {
    (($(stat -c %s "$1") == 32 + 12 * $(word_at "$1" 16) * $(word_at "$1" 28))) && word_at "$1" 28
}

# same_numbers NPY PC2
same_numbers() {
    holds "$1" "'<f4'.*'shape': \($(cache_frames "$2"), $(word_at "$2" 16), 3\)"
    cmp -i 128:32 "$1" "$2"
}

video_frames() {
    ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 "$1"
}

has_logged() {
    [ -s a.csv ] && (($(wc -l <a.csv) > $1))
}

# A terminal sends Ctrl+C to the whole process group, so this does too.
interrupted_by() {
    set -m
    "$program" "$cube" "${small[@]}" --frames 1000000 -o a.mp4 -o a.webm -o a.gif -o a.pc2 -o a.glb -o a.csv \
        -o a.npy -o last.obj -o last.png -o a.gel 2>err &
    local job=$! frames
    set +m
    eventually has_logged 12
    kill "-$1" -- "-$job"
    wait "$job" || true
    frames=$(cache_frames a.pc2)
    expect "rows" "$(($(wc -l <a.csv) - 1))" "$frames"
    same_numbers a.npy a.pc2
    expect "MP4 frames" "$(video_frames a.mp4)" "$frames"
    expect "WebM frames" "$(video_frames a.webm)" "$frames"
    (($(video_frames a.gif) >= frames * 25 / 60 - 1))
    expect "GLB length" "$(word_at a.glb 8)" "$(stat -c %s a.glb)"
    expect "the last picture" "$(png_size last.png)" 64x48
    holds last.obj '^f '
    exits 0 --headless --script a.gel -o replay.pc2
    cmp a.pc2 replay.pc2
}

test_ctrl_c_finishes_every_output() {
    interrupted_by INT
}

test_sigterm_finishes_every_output() {
    interrupted_by TERM
}

test_a_full_disk_fails_and_keeps_what_was_written() {
    local format
    for format in png obj pc2 npy glb csv mp4 webm mov gif gel gelmesh; do
        ln -s /dev/full "full.$format"
        exits 1 "$cube" "${small[@]}" --frames 3 -o "full.$format"
        holds err 'No space left'
    done
    (ulimit -f 8 && exits 1 "$cube" --frames 200 -o a.pc2)
    holds err 'a.pc2: cannot write'
    expect frames "$(cache_frames a.pc2)" $(((8192 - 32) / 96))
    (ulimit -f 8 && exits 1 "$cube" --frames 200 -o a.npy)
    exits 0 "$cube" --frames $(((8192 - 128) / 96)) -o a.pc2
    same_numbers a.npy a.pc2
}

test_an_early_failure_spares_old_files() {
    local run=("${small[@]}" --frames 3) name
    for name in old.{png,obj,pc2,npy,glb,csv,mp4,webm,gif,gel}; do
        echo old >"$name"
        run+=(-o "$name")
    done
    exits 1 missing.obj "${run[@]}"
    exits 1 "$cube" "${run[@]}" -o "$cube/a.csv"
    holds err 'Not a directory'
    PATH=/nowhere exits 1 "$cube" "${run[@]}"
    holds err 'needs ffmpeg'
    expect "the old files" "$(sort -u old.*)" old
}

test_videos_are_tagged_as_bt709() {
    local name tags=stream=color_space,color_transfer,color_primaries
    exits 0 "$cube" "${small[@]}" --frames 2 -o a.mp4 -o a.webm -o a.mov
    for name in a.*; do
        expect "$name" "$(ffprobe -v error -show_entries $tags -of csv=p=0 "$name")" bt709,bt709,bt709
    done
}

test_a_dying_ffmpeg_fails_the_run() {
    printf '#!/bin/sh\nhead -c 30000 >/dev/null\necho out of luck >&2\nexit 1\n' >ffmpeg
    chmod +x ffmpeg
    PATH=$PWD:$PATH exits 1 "$cube" "${small[@]}" --frames 20 -o a.mp4 -o a.pc2
    holds err 'a.mp4: .*out of luck'
    (($(cache_frames a.pc2) > 0))
}

test_an_input_is_never_overwritten() {
    cp "$cube" 3.obj
    exits 2 3.obj --frames 5 -o %d.obj
    # shellcheck disable=SC2094 # reading and writing one file is the mistake that is tested
    {
        exits 2 - --frames 5 -o 3.obj <3.obj
        echo '@2 quit' >run.gel
        exits 2 3.obj --script - --headless -o run.gel <run.gel
    }
    exits 0 3.obj --frames 5 -o 3.pc2
    cmp "$cube" 3.obj
    holds 3.rest.obj '^f '
}

test_frame_0_has_the_files_own_numbers() {
    printf 'v 0 0 0\nv 1 0.123456 0\nv -0.3 1.7 0\nv 5 5 5\nv 0 0 -1\nf 1 2 3\nf 1 3 5\np 4\n' >in.obj
    exits 0 in.obj --frames 1 -o out.obj
    diff <(grep '^[vp] ' in.obj) <(grep '^[vp] ' out.obj)
}

test_an_export_has_the_views_shading_and_the_models_name() {
    cp "$cube" $'my w\xc3\xbcrfel\n\xff.obj'
    exits 0 my*.obj --frames 1 -o hard.obj -o a.glb
    exits 0 my*.obj my*.obj --shading smooth --frames 1 -o smooth.obj
    lacks hard.obj '^(vn|s 1)'
    holds smooth.obj '^s 1'
    holds smooth.obj '^g "my würfel\?ÿ_2"$'
    holds a.glb '"name":"my würfel\?ÿ"'
}

test_a_compact_glb_is_small_and_the_same_on_any_threads() {
    exits 0 torus --frames 120 -o plain.glb
    exits 0 torus --frames 120 --compact --threads 1 -o 1.glb
    exits 0 torus --frames 120 --compact --threads 3 -o 3.glb
    cmp 1.glb 3.glb
    (($(stat -c %s 1.glb) * 10 < $(stat -c %s plain.glb)))
    ln -s /dev/full full.glb
    exits 1 "$cube" --frames 3 --compact -o full.glb
    holds err 'No space left'
}

test_a_lone_point_loops() {
    printf 'v 0 0 0\np 1\n' >point.obj
    exits 0 point.obj --frames 30 --loop --compact -o a.glb -o a.pc2
    expect frames "$(cache_frames a.pc2)" 30
}

test_a_new_body_stops_a_cache_but_not_a_sequence() {
    exits 1 "$cube" --frames 8 -e "@3 add $cube 3,1,0" -o a.pc2 -o a.npy -o %d.obj
    holds err 'a body was added'
    expect frames "$(cache_frames a.pc2)" 4
    same_numbers a.npy a.pc2
    expect groups "$(grep -c '^g ' 7.obj)" 2
}

test_a_tear_stops_a_glb_but_not_a_sequence() {
    exits 1 sheet --pins corners --gravity 0,-500,0 --floor off --tear 0.02 --frames 30 -o a.glb -o %d.obj
    holds err 'a.glb: .*tore'
    expect "GLB length" "$(word_at a.glb 8)" "$(stat -c %s a.glb)"
    (($(grep -c '^v ' 29.obj) > $(grep -c '^v ' 0.obj)))
}

# In kB, of a process and its encoders.
peak_memory() {
    local process
    for process in "$1" $(cat /proc/"$1"/task/*/children); do
        cat "/proc/$process/status"
    done | awk '/^VmHWM/ {sum += $2} END {print sum}'
}

# Holding the 400 frames between the two readings would take over 30 MB.
test_memory_does_not_grow_with_length() {
    "$program" "$cube" --resolution 160x120 --quality low --material classic --frames 1000000 \
        -o a.mp4 -o a.gif -o a.glb -o a.csv 2>err &
    local job=$! early late
    eventually has_logged 300
    early=$(peak_memory "$job")
    eventually has_logged $(($(wc -l <a.csv) + 400))
    late=$(peak_memory "$job")
    kill "$job"
    wait "$job" || true
    ((early > 0 && late - early < 8000)) || fail "memory went from $early to $late kB"
}

test_parallel_ranges_write_the_same_bytes() {
    local run=("$program" "$cube" --resolution 64x48 --color '1,0.5,0' --jiggle on --frames 12)
    "${run[@]}" -o whole/%02d.png -o whole/%02d.obj 2>err
    HOME=$PWD parallel -j 2 --quote "${run[@]}" --range {} -o parts/%02d.png -o parts/%02d.obj ::: 0:3 4:7 8:11 2>err
    diff -r whole parts
    test -s parts/11.png
}

test_a_glb_has_the_windows_colour_where_a_model_has_none() {
    gelatin stairs stairs --material classic --frames 1 -o two.glb
    holds two.glb '"baseColorFactor":\[0\.27[0-9]*,0\.14[0-9]*,0\.82[0-9]*,1\]'
    [[ $(grep -ao baseColorFactor two.glb | wc -l) == 2 ]]
}

run_cases
