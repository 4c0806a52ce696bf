#!/usr/bin/env bash
# Trimming, looping, blur and the steady camera, through the whole program.
# shellcheck source=src/tests/support/cases.sh
. src/tests/support/cases.sh

cube=(cube --material classic --pins none --resolution 64x48 --quality low --color '1,0,0' --background '1,1,1')
floating=("${cube[@]}" --floor off --gravity '0,0,0' --damping 0)

# pixels FILE [FILTER]: a line of R G B A for each pixel of each frame.
pixels() {
    ffmpeg -v error -i "$1" -vf "format=rgba,${2:-null}" -f rawvideo - | od -An -v -tu1 -w4
}

frames_in() {
    echo $(($(pixels "$1" scale=1:1 | wc -l)))
}

# The pixels that the red body covers.
area() {
    pixels "$1" | awk '$1 - $2 > 60 {n++} END {print n + 0}'
}

# within WHAT VALUE LOW HIGH
within() {
    awk "BEGIN {exit !($2 >= $3 && $2 <= $4)}" || fail "$1 is $2, not from $3 to $4"
}

# The step from a point cache's last frame to its first, over that from its first to its second.
join_step() {
    od -An -v -j32 -tf4 -w$((12 * $(od -An -j16 -N4 -tu4 "$1"))) "$1" |
        awk 'NR == 1 {first = $1} NR == 2 {second = $1} END {print (first - $1) / (second - first)}'
}

test_a_trimmed_clip_is_that_part_of_the_whole() {
    exits 0 "${cube[@]}" --frames 30 -o whole.pc2 -o whole.mov
    exits 0 "${cube[@]}" --frames 30 --trim 6:0.25s -o a.pc2 -o a.mov -o a.gif -o a.glb -o a.csv -o %d.obj
    local frame_bytes=$((($(stat -c %s whole.pc2) - 32) / 30))
    cmp <(tail -c +33 a.pc2) <(tail -c +$((33 + 6 * frame_bytes)) whole.pc2 | head -c $((10 * frame_bytes)))
    cmp <(pixels a.mov) <(pixels whole.mov 'trim=start_frame=6:end_frame=16,setpts=PTS-STARTPTS')
    within "the GIF's frames" "$(frames_in a.gif)" 4 5
    holds a.glb '"max":\[0.15'
    [[ -s 0.obj && -s 29.obj && $(wc -l <a.csv) == 31 ]]
}

test_a_trim_can_end_the_run_or_be_left_open() {
    exits 0 "${cube[@]}" --trim 3:7 -o a.mp4
    exits 0 "${cube[@]}" --frames 8 --trim 3: -o b.mp4
    exits 0 "${cube[@]}" --duration 0.1 --trim :0.1s -o c.mp4
    [[ $(frames_in a.mp4) == 5 && $(frames_in b.mp4) == 5 && $(frames_in c.mp4) == 6 ]]
    exits 2 "${cube[@]}" --frames 8 --trim 3:20 -o d.mp4
    holds err 'needs frame 20, but the run ends at frame 7'
    exits 2 "${cube[@]}" --loop -o d.mp4
    holds err 'loop needs an end'
    exits 0 "${cube[@]}" --frames 3 --loop -o d.png
    holds err 'acts only on videos'
}

test_a_loop_joins_as_any_two_frames_do() {
    local run=("${floating[@]}" --kick '1,0,0' --frames 72 --loop)
    exits 0 "${run[@]}" --trim 24: -o a.pc2 -o a.npy -o a.gif -o a.glb
    cmp -i 128:32 a.npy a.pc2
    within "the join" "$(join_step a.pc2)" 0.99 1.01
    within "the GIF's frames" "$(frames_in a.gif)" 20 20
    holds a.glb '"max":\[0.80000'
    exits 0 "${run[@]}" -o b.pc2
    within "the join with no frames before it" "$(join_step b.pc2)" 0.7 1.01
}

test_a_looped_video_ends_on_the_frame_before_its_first() {
    local run=("${cube[@]}" --frames 30 -e 'camera turntable 200' -e '@15 color 0,0,1' -e '@16 add sphere')
    exits 0 "${run[@]}" -o whole.mov
    exits 0 "${run[@]}" --trim 12:29 --loop -o a.mov
    paste <(pixels whole.mov 'select=eq(n\,11),setpts=0') <(pixels a.mov 'select=eq(n\,17),setpts=0') |
        awk '($1 - $5) ^ 2 + ($3 - $7) ^ 2 > 200 {bad++} END {exit NR != 64 * 48 || bad > 3}'
}

test_blur_softens_the_scene_but_not_the_caption() {
    local run=("${floating[@]}" --resolution 160x120 --background transparent --frames 3 -e 'caption ab'
        -e 'camera zoom 0.4' --kick '20,0,0') effect
    exits 0 "${run[@]}" -o sharp.png
    for effect in 'blur 1' 'camera aperture 10'; do
        exits 0 "${run[@]}" -e "$effect" -o soft.png
        (($(pixels soft.png | awk '$4 % 255' | wc -l) > $(pixels sharp.png | awk '$4 % 255' | wc -l) + 40))
        pixels soft.png crop=160:80:0:0 | awk '$4 > 20 && $1 < 100 {dark++} END {exit dark}'
        cmp <(pixels sharp.png crop=160:24:0:96) <(pixels soft.png crop=160:24:0:96)
    done
}

test_blur_gives_the_same_bytes_in_a_range() {
    local run=("${cube[@]}" --kick '9,2,0' --frames 6 -e 'blur 0.8' -e 'camera aperture 1')
    exits 0 "${run[@]}" -o whole/%d.png -o whole.gif
    exits 0 "${run[@]}" -o part/%d.png --range 3:4
    cmp whole/3.png part/3.png
    cmp whole/4.png part/4.png
}

test_the_view_holds_on_a_reset_and_a_larger_body_looks_larger() {
    exits 0 "${cube[@]}" --material rubber --detail 2 --frames 400 -e '@150 reset' -e '@300 scale 1.2' -o %d.png
    within "the reset body's area" "$(area 151.png) / $(area 0.png)" 0.97 1.03
    within "its area after landing again" "$(area 299.png) / $(area 149.png)" 0.95 1.05
    local frame
    for frame in 301 320 399; do
        within "the larger body's area" "$(area $frame.png) / $(area 149.png)" 1.3 1.7
    done
}

test_a_plate_is_not_framed_whole_before_it_moves() {
    local run=("${cube[@]}" --drop 0 --frames 1 -e 'collider box 0,2.5,0 3,0.1,3' -e 'collider sphere 9,0,9 0.1')
    exits 0 "${run[@]}" -e '@500..600 collider move 9,1,9' -o still.png
    exits 0 "${run[@]}" -e '@400 collider select 1' -e '@500..600 collider move 0,1,0' -o press.png
    within "the body's area" "$(area press.png) / $(area still.png)" 2 10
}

run_cases
