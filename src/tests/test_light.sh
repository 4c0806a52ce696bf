#!/usr/bin/env bash
# Traced pictures, panoramas, --paths and the polariscope, through the whole program.
# shellcheck source=src/tests/support/cases.sh disable=SC2317
source src/tests/support/cases.sh

small=(--no-config --resolution 48x32)

can_trace() {
    [[ $(gelatin cube --material rubber --quality traced --frames 1 --resolution 2x2 -o probe.png 2>&1) != *Embree* ]]
}

# panorama WIDTH HEIGHT [PIXELS]
panorama() {
    printf '#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n%b' "$2" "$1" "${3:-}"
}

test_a_build_without_embree_says_what_to_install() {
    if can_trace; then
        exits 0 cube "${small[@]}" -e '@1 trace on' --frames 3 -o a.png
    else
        exits 1 cube "${small[@]}" -e '@1 trace on' --frames 3 -o a.png
        holds err 'libembree-dev'
        [[ ! -e a.png ]] || fail "a picture was written"
    fi
}

test_traced_frames_need_no_gl_and_are_the_same_however_made() {
    can_trace || return 0
    export __EGL_VENDOR_LIBRARY_FILENAMES=/nonexistent
    local shot=(sphere "${small[@]}" --detail 4 --drop 0.01 --frames 6 --caption Light)
    exits 1 "${shot[@]}" -o gl.png
    exits 0 "${shot[@]}" --quality traced --threads 1 --range 4:5 -o 'one/%d.png' -o traced.csv
    exits 0 "${shot[@]}" --quality traced --threads 3 --range 5:5 -o 'three/%d.png'
    cmp one/5.png three/5.png
    differ one/4.png one/5.png
    exits 0 "${shot[@]}" -o plain.csv
    cmp plain.csv traced.csv
}

test_each_setting_of_light_changes_a_traced_picture() {
    can_trace || return 0
    local setting shot=(cube "${small[@]}" --detail 3 --frames 12 --quality traced)
    panorama 2 1 '\x80\x40\x20\x81\x20\x40\x80\x81' >sky.hdr
    exits 0 "${shot[@]}" -o plain.png
    for setting in 'ior 1.6' 'dispersion 5' 'lens rod' 'environment sky.hdr' 'blur 1' 'draw lines'; do
        exits 0 "${shot[@]}" -e "$setting" -o set.png
        differ plain.png set.png
    done
}

test_a_bad_panorama_is_a_clear_error() {
    echo 'not a picture' >text.hdr
    panorama 30000 15000 >huge.hdr
    panorama 16 8 '\x02\x02\x00\x10\x90\x80' >short.hdr
    panorama 4 4 'abcd' >flat.hdr
    panorama 16 1 '\x02\x02\x00\x10\xa0\x80aaaaaaaaaaaaaaaa' >damaged.hdr
    printf '#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\nabcd' >xyz.hdr
    mkdir folder.hdr
    local each
    for each in 'text:not a Radiance' 'huge:up to 8192x4096' 'short:cut short' 'flat:cut short' 'damaged:damaged' \
        'xyz:header' 'folder:a folder' 'missing:No such file'; do
        exits 1 --environment "${each%%:*}.hdr" --headless --frames 1
        holds err "${each%%:*}.hdr: .*${each#*:}"
    done
}

test_a_panorama_is_replayed_and_says_that_it_needs_tracing() {
    panorama 1 1 '\x80\x80\x80\x81' >'my sky.hdr'
    exits 0 cube --environment 'my sky.hdr' --frames 1 -o shots/run.gel
    holds err 'only traced pictures'
    holds shots/run.gel 'environment .*\.\./my sky\.hdr'
    exits 0 shots/run.gel --headless
}

test_paths_list_each_ray_of_each_beam() {
    exits 0 cube --beam '-2,1,0.1 1,0,0' -e 'beam 0.1,3,0 0,-1,0 0.5' --frames 1 --paths made/paths.csv
    [[ $(head -1 made/paths.csv) == ray,x,y,z,power ]]
    [[ $(cut -d, -f1 made/paths.csv | uniq | wc -l) == 23 ]]
    holds made/paths.csv '^0,-2,1,0\.1[0-9]*,1$'
    holds made/paths.csv '^0,0\.500[0-9]*,1,'
    holds made/paths.csv '^21,[^,]*,0,'
    exits 0 cube --frames 1 --paths none.csv
    holds err 'no beam'
    cp "$root/models/cube.obj" .
    exits 2 cube.obj --frames 1 --paths cube.obj
    exits 2 cube --frames 1 --paths a.csv -o a.csv
}

test_the_polariscope_is_dark_without_stress() {
    export __EGL_VENDOR_LIBRARY_FILENAMES=/nonexistent
    local shot=("${small[@]}" --view polariscope --drop 0 --frames 20)
    exits 0 cube "${shot[@]}" --detail 4 --gravity off -o weightless.png
    exits 0 cube "${shot[@]}" --detail 4 -o standing.png
    exits 0 sheet "${shot[@]}" -o cloth.png
    holds err 'no inside'
    cmp weightless.png cloth.png
    differ weightless.png standing.png
}

run_cases
