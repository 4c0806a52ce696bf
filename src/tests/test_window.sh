#!/usr/bin/env bash
# The real window, under Xvfb and driven by xdotool. Each case talks to it through --script -, and waits on its answers.
# shellcheck source=src/tests/support/cases.sh disable=SC2317
source src/tests/support/cases.sh

Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 640x480x24 >"$scratch/display" 2>/dev/null &
eventually test -s "$scratch/display"
display=:$(cat "$scratch/display")

still=(--material classic --substeps 4 --gravity "0,0,0" --floor off --pins none)

start() {
    export DISPLAY=$display
    setxkbmap us -option ''
    mkfifo commands answers
    "$program" --quality low --script - "$@" <commands >answers 2>err &
    app=$!
    exec 3>commands 4<answers
    ask status
    eventually find_window
    xdotool mousemove --window "$window" 160 120
}

open() {
    start --resolution 320x240 "$@"
}

find_window() {
    window=$(xdotool search --onlyvisible --name Gelatin)
}

ask() {
    echo "$1" >&3
    read -r -t 90 answer <&4 || fail "no answer to $1: $(cat err)"
}

status_has() {
    ask status
    [[ $answer =~ $1 ]]
}

field() {
    ask status
    answer=${answer#* "$1"=}
    echo "${answer%% *}"
}

frame_is_past() {
    (($(field frame) > $1))
}

let_frames_pass() {
    eventually frame_is_past $(($(field frame) + $1))
}

# Leaves the simulation and view commands so far, without their frames, in the file so-far.
so_far() {
    ask save
    sed -n '/^@/{s/^@[^ ]* //;/^expect-hash\|^quit/!p}' "${answer#ok wrote }" >so-far
    rm "${answer#ok wrote }"
}

performed() {
    so_far
    grep -qE -- "$1" so-far
}

has_ended() {
    ! kill -0 "$app" 2>/dev/null
}

# ends [STATUS]
ends() {
    local status=0
    eventually has_ended
    wait "$app" || status=$?
    ((status == ${1:-0})) || fail "exit $status: $(cat err)"
}

# A replay keeps only the last of a run of view commands of one kind, so keys for the same command are kept apart.
test_keys_run_their_commands() {
    open sphere "${still[@]}" --detail 3
    xdotool key space j J E u i i a a A alt+a s n 2 t 3 t 1 c plus minus k x w g Left r bracketleft m bracketright Return
    eventually performed '^camera frame'
    diff - <(sed 's/^\(gravity\) -.*/\1 tilted/' so-far) <<'END'
jiggle on
jiggle off
experiment on
puff on
inflate 2
inflate 1
pins average:12
pins average:13
pins average:26
pins average:13
pins starter
pins none
draw lines
camera turntable 30
draw points
camera turntable off
draw quads
view strain
scale 1.1
scale 0.90909091
kick 0,3.5,0
squash 0.4
wind 5,0,2
gravity 0,-9.81,0
gravity tilted
reset
speed 0.5
material jelly
speed 1
camera frame
END
    [[ -e state/gelatin/welcomed ]]
    xdotool key q
    ends
}

test_pause_step_and_rewind() {
    open sphere "${still[@]}" --jiggle on --pause
    ask 'step 20'
    status_has 'frame=20 clock=20 '
    local hash
    hash=$(field hash)
    xdotool key period period
    eventually status_has 'frame=22 clock=22 '
    xdotool key comma comma
    eventually status_has "frame=22 clock=20 hash=$hash paused=1"
    xdotool key space
    let_frames_pass 3
}

test_a_held_key_repeats_only_where_that_helps() {
    open sphere "${still[@]}" --pause
    xdotool keydown a
    eventually status_has 'pins=average:(1[5-9]|[2-9].|[0-9]{3})'
    xdotool keyup a
    xdotool keydown j sleep 0.9 keyup j key r
    eventually performed '^reset'
    [[ $(grep -c jiggle so-far) == 1 ]]
}

test_a_performance_replays_bit_for_bit() {
    open sphere --detail 4 --young 50000 -o live.csv -o live.obj -o run.gel -o live/%d.obj --range 0:0 --pause
    xdotool mousedown 1 key space
    eventually status_has grabbed=1
    for x in 180 210 250; do
        xdotool mousemove --window "$window" $x 70
        let_frames_pass 3
    done
    xdotool mouseup 1 key j bracketleft
    eventually performed '^speed 0.5'
    let_frames_pass 4
    xdotool key less
    eventually status_has 'paused=1 grabbed=0'
    xdotool mousemove --window "$window" 5 5 mousedown 1 mousemove --window "$window" 40 20 mouseup 1 click 4
    xdotool mousedown 3 mousemove --window "$window" 60 40 mouseup 3 key k space
    eventually performed '^kick'
    let_frames_pass 4
    xdotool key o m
    eventually performed '^material'
    let_frames_pass 4
    xdotool key F2 space r q
    ends
    for line in 'grab 1' drag release rewind 'camera orbit' 'camera zoom' 'camera pan' 'load stairs'; do
        holds run.gel "^@[0-9]+ $line"
    done
    unset DISPLAY
    exits 0 --script run.gel -o again.csv -o again.obj
    lacks err diverged
    cmp live.csv again.csv
    cmp live.obj again.obj
    exits 0 --script gelatin-001.gel --headless
    lacks err diverged
}

test_a_heavy_scene_slows_time_and_says_so() {
    open mould --material classic --substeps 10000 --sleep off
    eventually grep -q 'time is slowed' err
}

test_clicks_pick_and_pin() {
    open "${still[@]}" --pause -e 'add sphere -0.7,0,0' -e 'add cube 0.7,0,0' -e 'camera orbit 0,0'
    xdotool mousemove --window "$window" 115 120 click 1
    eventually status_has 'active=1 .*pinned=0'
    xdotool key Tab
    eventually status_has 'active=2 '
    xdotool keydown ctrl click 1 keyup ctrl
    eventually status_has 'active=1 .*pinned=1'
    xdotool keydown ctrl click 1 keyup ctrl
    eventually status_has 'active=1 .*pinned=0'
}

# drag X0 Y0 X1 Y1
drag() {
    xdotool mousemove --window "$window" "$1" "$2" mousedown 1
    for part in 1 2 3 4; do
        xdotool mousemove --window "$window" $(($1 + ($3 - $1) * part / 4)) $(($2 + ($4 - $2) * part / 4))
        let_frames_pass 3
    done
    xdotool mouseup 1
}

test_colliders_and_pins_are_dragged_and_that_replays() {
    open --detail 3 --gravity off --floor off -e 'collider sphere -1,0.5,0 0.3' -e 'collider box 0,0.5,-1 0.1,0.1,0.1' \
        -e 'add cube 0,0,0' -e 'camera orbit 0,0' -e 'camera follow off' -o run.gel
    drag 80 120 210 120
    performed '^collider select 1'
    eventually performed '^collider move -?0\.[0-2]'
    eventually status_has ' low=[0-9]'
    ask 'collider none'
    ask reset
    ask 'pins box:-9,-9,-9,9,9,9'
    drag 180 120 180 60
    performed '^pins move'
    eventually status_has ' low=[^,]*,0\.[3-9]'
    lacks so-far '^(grab|camera orbit)'
    ask 'collider box 0,0,0 9,9,0.1'
    xdotool keydown ctrl
    drag 20 200 60 200
    xdotool keyup ctrl
    performed '^camera orbit'
    xdotool key q
    ends
    unset DISPLAY
    exits 0 --script run.gel --headless
    lacks err diverged
}

test_shift_drag_cuts_and_that_replays() {
    open cube --detail 4 --drop 0 -e 'camera orbit 0,10' -o run.gel
    xdotool keydown shift
    drag 150 10 175 230
    xdotool keyup shift
    eventually status_has bodies=2
    so_far
    lacks so-far '^(grab|camera orbit [^0])'
    let_frames_pass 5
    xdotool key q
    ends
    unset DISPLAY
    holds run.gel '^@[0-9]+ cut '
    exits 0 --script run.gel --headless
    lacks err diverged
}

test_other_formats_are_browsed_and_watched() {
    cp "$root"/src/tests/data/import/{tetra.stl,tetra.ply} .
    open tetra.ply "${still[@]}" --pause --watch
    xdotool key o
    eventually status_has 'particles=4 .*model=tetra.stl'
    head -n 8 tetra.stl >new && mv new tetra.stl
    eventually grep -q 'tetra.stl:8:.*stays' err
    echo endsolid >>tetra.stl
    eventually status_has 'particles=3 '
}

test_the_panel_sends_commands() {
    start sphere "${still[@]}" --pause --resolution 600x440
    xdotool key p
    for ((y = 20; y < 330; y += 10)); do
        xdotool mousemove --window "$window" 520 $y click 1
    done
    xdotool key Escape r
    eventually performed '^reset'
    for name in young viscosity damping gravity inflate strength 'pins average'; do
        holds so-far "^$name"
    done
    xdotool key Escape
    ends
}

test_the_console_edits_completes_and_remembers() {
    open sphere "${still[@]}" --pause
    xdotool type ':infl'
    xdotool key Tab 3 Return Up BackSpace 2 Return
    xdotool type 'draw poi'
    xdotool key Tab Return
    xdotool type 'ick 1,0,0'
    xdotool key Home k Return
    xdotool type 'no such thing'
    xdotool key Return
    xdotool type 'bind b squash 0.5'
    xdotool key Return Escape b
    eventually performed '^squash'
    [[ $(paste -sd ';' so-far) == 'inflate 3;inflate 2;draw points;kick 1,0,0;squash 0.5' ]]
}

test_keys_fire_with_any_modifiers() {
    local key count=0 keys=(Ctrl+Enter Ctrl+m Ctrl+Tab Ctrl+i Ctrl+Backspace Ctrl+h Ctrl+Space Ctrl+2 Ctrl+3 Ctrl+8 Ctrl+Esc
        'Ctrl+[' Ctrl+/ Ctrl+Delete Shift+Tab Shift+Space Shift+Enter Shift+1 Shift+? Shift+Hash Ctrl+Shift+z Alt+Shift+F3 7)
    open sphere "${still[@]}" --pause
    for key in "${keys[@]}"; do
        ask "bind $key kick $((++count)),0,0"
    done
    xdotool key ctrl+{Return,m,Tab,i,BackSpace,h,space,2,3,8,Escape,bracketleft,slash,Delete} \
        shift+{Tab,space,Return,1,slash,3} ctrl+shift+z alt+shift+F3 Num_Lock 79 Num_Lock Caps_Lock 38 38 Caps_Lock r
    eventually performed '^reset'
    diff so-far <(seq -f 'kick %g,0,0' $count && printf '%s\n' 'pins average:12' 'pins average:13' reset)
}

# Keys are read by the layout of the moment, so those pressed so far must have been taken: a whole turn of the loop lies
# between two answers.
switch_layout() {
    ask status
    ask status
    setxkbmap "$@"
}

# xdotool takes a number as a keycode: 44 is the place of j, 47 of the colon, 24 of q, 38 of a, and 66 of Caps Lock.
test_keys_go_by_place_only_in_a_layout_with_no_latin_letters() {
    open sphere "${still[@]}" --pause
    local layout
    for layout in ru gr il; do
        switch_layout $layout
        xdotool key 44 shift+47 44 ctrl+38
        switch_layout us
        xdotool type 'caption '
        xdotool key Return Escape r
    done
    switch_layout us -variant dvorak
    xdotool key 54
    switch_layout us,gr -variant , -option grp:caps_toggle
    xdotool key 66 68 24
    ends
    [[ $(sed -n '/^@[^ ]* \(jiggle\|caption\)/s/^[^ ]* //p' gelatin-001.gel | paste -sd ';') == \
    'jiggle on;caption "о";jiggle off;caption "ξ";jiggle on;caption "ח";jiggle off' ]]
}

test_the_window_has_a_class_an_icon_and_a_title_in_any_script() {
    cp "$root/models/sphere.obj" 'würfel куб.obj'
    open 'würfel куб.obj' "${still[@]}" --pause
    LC_ALL=C.UTF-8 xprop -id "$window" WM_CLASS WM_NAME _NET_WM_NAME >properties
    holds properties '^WM_CLASS.* "gelatin", "Gelatin"$'
    holds "$root/src/make/gelatin.desktop.in" '^StartupWMClass=gelatin$'
    [[ $(grep -c '"würfel куб.obj - Gelatin"' properties) == 2 ]]

    # After the size comes a clear corner, and the middle is opaque red.
    xprop -id "$window" -notype 32x _NET_WM_ICON | cut -d= -f2 | tr -d , >icon
    [[ $(cut -d' ' -f2,3,4,$((4 + 64 * 128 + 64)) icon) =~ ^'0x80 0x80 0x0 0xff'[c-f].[0-6].[0-6].$ ]]
}

test_a_pipe_gets_one_answer_a_line() {
    open sphere "${still[@]}" --pause
    ask 'inflaet 2'
    [[ $answer == "error: stdin:2: "*"'inflate'"* ]]
    ask '# a comment'
    [[ $answer == ok ]]
    ask $'@3 load torus\r'
    status_has model=sphere
    ask 'step 3'
    status_has model=torus
    exec 3>&-
    xdotool key F12
    eventually test -s gelatin-001.png
    kill -TERM "$app"
    ends
}

test_ctrl_c_finishes_the_outputs_and_ends_the_window_by_that_signal() {
    open sphere "${still[@]}" --pause -o last.obj
    kill -INT "$app"
    ends 130
    [[ -s last.obj ]]
}

test_recording_never_overwrites() {
    echo old | tee gelatin-001.png >gelatin-001.mp4
    open sphere "${still[@]}" --pause
    xdotool key F12 v
    eventually test -s gelatin-002.png
    ask 'record on'
    ask 'step 5'
    ask 'record off'
    [[ $(ffprobe -v error -count_packets -show_entries stream=nb_read_packets -of csv=p=0 gelatin-002.mp4) == 5 ]]
    [[ $(cat gelatin-001.*) == $'old\nold' && $(png_size gelatin-002.png) == 320x240 ]]
}

screenshot_is() {
    ask screenshot
    [[ $(png_size "${answer#ok wrote }") == "$1" ]]
}

test_resizing_and_closing() {
    start sphere "${still[@]}" --pause -o last.png -o run.pc2
    xdotool windowsize "$window" 301 203
    eventually screenshot_is 301x203
    ask 'step 2'
    status_has frame=2
    "$(dirname "$program")/tests/close_window" "$window"
    ends
    [[ $(png_size last.png) == 301x203 && $(od -An -j28 -N4 -tu4 run.pc2) -eq 3 ]]
}

test_the_next_model_is_in_the_same_folder() {
    cp "$root/models/sphere.obj" m2.obj
    cp "$root/models/torus.obj" m10.obj
    echo broken >m3.obj
    cp m2.obj m4.obj
    open m2.obj "${still[@]}" --pause -o m4.obj
    xdotool key o o o
    eventually status_has model=m10.obj
    holds err m3.obj
    xdotool key o
    eventually status_has model=m2.obj
    xdotool key q
    ends
    differ m2.obj m4.obj
}

test_a_model_whose_texture_is_an_output_is_not_loaded() {
    gelatin cube --frames 1 --resolution 8x8 -o skin.png 2>err
    printf 'newmtl skin\nmap_Kd skin.png\n' >m.mtl
    printf 'mtllib m.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n' >m.obj
    open sphere "${still[@]}" --pause -o skin.png
    ask 'load m.obj'
    [[ $answer == "error: "*"would overwrite the input"* ]]
    sed 's/map_Kd/map_d/' m.mtl >mask.mtl
    sed 's/m.mtl/mask.mtl/' m.obj >mask.obj
    ask 'load mask.obj'
    [[ $answer == "error: "*"would overwrite the input"* ]]
}

test_watch_reloads_and_keeps_the_old_if_broken() {
    cp "$root/models/sphere.obj" model.obj
    cp -r "$root/shaders" .
    echo 'pins average:7' >scene.gel
    open model.obj scene.gel "${still[@]}" --pause --watch --shaders shaders
    ask 'material cloth'
    printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >new && mv new model.obj
    eventually status_has 'material=cloth particles=3 '
    echo 'f 1 2 9' >>model.obj
    eventually grep -q 'model.obj:5:.*stays' err
    status_has particles=3
    cp "$root/models/sphere.obj" model.obj
    echo 'pins rim' >scene.gel
    eventually status_has 'material=classic .*pins=rim'
    echo 'pins wrong' >scene.gel
    eventually grep -q 'scene.gel:1:.*stays' err
    status_has pins=rim
    : >err
    for shader in shaders/*; do
        echo 'not a shader' >>"$shader"
    done
    eventually grep -aq 'stays' err
    screenshot_is 320x240
}

test_l_traces_while_keys_still_answer() {
    open sphere "${still[@]}" --finish jelly --beam '-2,1,0 1,0,0'
    xdotool key l
    if [[ $(gelatin --quality traced --frames 1 --resolution 8x8 -o a.png 2>&1) == *Embree* ]]; then
        let_frames_pass 5
        so_far
        lacks so-far traced
        return
    fi
    eventually performed '^quality traced'
    xdotool key j
    eventually performed '^jiggle on'
    let_frames_pass 10
    screenshot_is 320x240
    ask 'view polariscope'
    let_frames_pass 10
    xdotool key l q
    ends 0
    lacks err error
}

test_a_lost_display_still_leaves_the_performance() {
    open sphere "${still[@]}" -o run.gel
    xdotool windowkill "$window"
    ends 1
    unset DISPLAY
    exits 0 run.gel --headless
    lacks err diverged
}

run_cases
