#!/usr/bin/env bash
# The program with no window: options, scripts, replay, and how a run ends.
# shellcheck source=src/tests/support/cases.sh disable=SC2317
source src/tests/support/cases.sh

quick=(--material classic --substeps 2)
tiny=(--resolution 48x32 --quality low)

video_frames() {
    ffprobe -v error -count_packets -select_streams v -show_entries stream=nb_read_packets -of csv=p=0 "$1"
}

test_help_and_version() {
    exits 0 --help
    holds out '^  --frames N'
    holds out '^  material classic\|jelly'
    holds out '^  F12 +screenshot'
    for file in "$root"/models/*; do
        file=${file##*/}
        holds out " ${file%.*}[,.]"
    done
    exits 0 --version
    holds out '^gelatin [0-9]+\.[0-9]+\.[0-9]+$'
}

test_manual_and_completions() {
    exits 0 --generate man
    holds out 'self\\-collision'
    for shell in zsh fish; do
        exits 0 --generate $shell
        holds out 'material.*classic jelly rubber'
        ! command -v $shell >/dev/null || $shell -n out
    done
    exits 0 --generate bash
    # shellcheck source=/dev/null
    source out
    touch mole.obj moth.txt
    _gelatin gelatin ru --material
    [[ ${COMPREPLY[*]} == rubber ]]
    _gelatin gelatin --self gelatin
    [[ ${COMPREPLY[*]} == --self-collision ]]
    _gelatin gelatin mo gelatin
    [[ ${COMPREPLY[*]} == "mould mole.obj" ]]
}

test_wrong_calls_run_nothing() {
    cp "$root/models/cube.obj" .
    local call
    while read -r -a call; do
        exits 2 cube.obj -o made.csv --frames 2 "${call[@]}"
        [[ -s err && ! -e made.csv ]]
    done <<'END'
--pins average:0
--pins list:99999
--gravity 0,nan,0
--material steel
--select 2
--jiggle
--frames 0
--duration -1
--resolution 0x10
--range 9:3
--trim 1:0
--trim 1
--trim :
--trim 0.5:1
--trim -1:1
--trim 0:1m
--trim 0:2
--trim 2:
--trim 0:1s
--loop
--simd mmx
--headless=yes
--headless --window
--live --window
--live -
--json
-e nonsense
-o out.xyz
-o made.csv
-o ./cube.obj
- --script -
END
    cmp cube.obj "$root/models/cube.obj"
    exits 2 --frmes 3
    holds err 'did you mean --frames'
    exits 2 -frames 3
    holds err 'did you mean --frames'
    exits 2 --simd scaler
    holds err "did you mean 'scalar'"
    exits 2 -o a.pgn
    holds err 'did you mean .png'
    exits 2 --headless
    holds err 'needs an end'
}

test_failed_runs_say_why_and_keep_old_files() {
    echo old >kept.csv
    exits 1 nope.obj --frames 2 -o kept.csv
    holds err 'nope.obj: No such file'
    exits 1 toruss --info
    holds err "did you mean the bundled 'torus'"
    touch teapot.obj
    exits 1 teapto.obj --info
    holds err 'did you mean teapot.obj'
    exits 1 --script dorp
    holds err "did you mean the bundled 'drop'"
    exits 1 cube -o kept.csv
    holds err 'no display.*--headless'
    DISPLAY=:not-one exits 1 cube -o kept.csv
    holds err '--headless'
    printf 'reset\n@900 load gone.obj\n' >late.gel
    exits 1 --script late.gel --frames 2 -o kept.csv
    holds err '^gelatin: late.gel:2: gone.obj'
    exits 1 cube --shaders gone --frames 2 -o kept.csv
    holds err 'gone: No such file'
    mkfifo pipe.obj
    exits 1 -e 'load pipe.obj' --frames 2 -o kept.csv
    holds kept.csv '^old$'
    # A replay is not rehearsed, so it fails on its way.
    exits 1 cube "${quick[@]}" -e '@3 select 2' -e '@8 expect-hash 0' --frames 9 -o part.csv
    [[ $(wc -l <part.csv) == 5 ]]
}

test_info() {
    printf 'g a\033[2Jb\nv 0 0 0\nv 2 0 0\nv 0 2 0\nv 2 0 0\nv 9 9 9\nf 1 2 3\nf 1 4 3\n' >$'odd\033[1m.obj'
    exits 0 odd*.obj --info
    holds out '3 open edges'
    holds out '1 vertex welded, 1 unused vertex dropped, 1 repeated face dropped'
    lacks out $'\033'
    lacks err $'\033'
    exits 0 - --info --json <odd*.obj
    holds out '^\{"vertices":5,"faces":1,.*"closed":false,"area":2,"volume":null,.*"bbox_max":\[2,2,0\]'
}

test_hints_are_given_once() {
    printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n' >tiny.obj
    exits 0 tiny.obj tiny.obj --detail 3 --tear 0.5 --pressure 50 --pins rim --headless --frames 3
    for hint in subdivide 'will not tear' 'pressure does nothing' 'hold no vertex'; do
        [[ $(grep -c "$hint" err) == 1 ]]
    done
    cp tiny.obj next.obj
    exits 0 tiny.obj --detail 3 -e '@1 remove' -e '@1 add next.obj' --headless --frames 3
    holds err 'next.obj has too few vertices'
    exits 0 tiny.obj --detail 3 --young 1e12 --headless --frames 2
    holds err '400 substeps'
}

test_a_lone_point_takes_average_pins() {
    printf 'v 0 0 0\np 1\n' >point.obj
    exits 0 point.obj --headless --frames 1 -e 'pins next' -e status
    holds out 'pins=average:1 '
}

test_a_file_wins_over_a_bundled_name() {
    printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >cube
    mkdir torus
    exits 0 cube torus --info --json
    holds out '"vertices":3,'
    holds out '"closed":true'
}

test_conversion() {
    exits 0 torus -o packed/torus.gelmesh
    gelatin torus "${quick[@]}" --frames 5 -o a.pc2
    gelatin packed/torus.gelmesh "${quick[@]}" --frames 5 -o b.pc2
    cmp a.pc2 b.pc2
    exits 2 torus cube -o both.gelmesh
    exits 2 --load torus -o loaded.gelmesh
}

test_options_do_not_depend_on_their_order() {
    gelatin cube --pins top --size 2 --material classic --gravity 1 -9 0 --frames 4 -o a.pc2
    gelatin --frames=4 --gravity=1,-9,0 --MATERIAL Classic --size 2 --pins top -ob.pc2 -- cube
    cmp a.pc2 b.pc2
    exits 0 cube torus --material classic --collider sphere 5,0,0 1 --headless --frames 1 \
        -e 'add sphere' -e status -e 'material cloth' -e 'select 1' -e status
    holds out 'bodies=3 active=3 material=classic'
    holds out 'bodies=3 active=1 material=classic'
}

test_an_option_takes_all_its_words_without_quotes() {
    gelatin --collider mesh bowl 0,0,0 2 cube --pin 3 on --camera follow off --camera turntable on --bind b kick 0 1 0 \
        --pause torus --add sphere 3 -1 0 --frames 1 -o run.gel
    diff - <(grep -vE '^(#|@|format)' run.gel) <<'END'
collider mesh bowl 0,0,0 2
add cube
add torus
pin 3 on
camera follow off
camera turntable 30
add sphere 3,-1,0
END
    exits 2 --inflate big cube --headless --frames 1
    holds err "'big' is not a number"
}

test_options_reach_the_model_that_a_script_loads() {
    local run=("${quick[@]}" --pins none --drop 0.2 --kick '1,-3,0' --squash 0.5 --frames 12
        --collider box '0,0,0' '9,0.2,9')
    echo 'load torus' >scene.gel
    gelatin torus "${run[@]}" -o named.pc2
    gelatin scene.gel "${run[@]}" -o loaded.pc2
    cmp named.pc2 loaded.pc2
}

test_options_direct_the_pins_and_colliders_of_a_script() {
    printf 'load cube\ncollider box 0,0,0 1,0.1,1\n' >scene.gel
    gelatin scene.gel "${quick[@]}" --collider spin 0,-9,0 --velocity 1,0,0 --stiffen list:1,2 3 --caption '#1' \
        --frames 0.1s -o run.gel
    [[ $(grep -vE '^(#|@|format)' run.gel | tail -n 4 | paste -sd ';') == \
    'load cube;collider box 0,0,0 1,0.1,1;collider spin 0,-9,0;all velocity 1,0,0' ]]
    holds run.gel '^all stiffen list:1,2 3'
    holds run.gel '^caption "#1"'
    holds run.gel '^@5 quit'
}

test_a_script_lasts_to_the_end_of_its_spans_and_is_rehearsed() {
    printf 'load cube\n@0.1s..0.2s wind 3,0,0\n' >shot.gel
    gelatin shot.gel "${quick[@]}" -o run.gel
    holds run.gel '^@6\.\.12 wind'
    holds run.gel '^@12 quit'
    echo '@9 collider select 2' >>shot.gel
    exits 1 shot.gel "${quick[@]}" -o frames/%d.obj
    holds err 'shot.gel:3: there is no collider 2'
    [[ ! -e frames/0.obj ]]
}

test_a_script_may_name_what_a_tear_makes() {
    local burst=(sphere --material balloon --inflate 4 --headless --frames 12) each
    for each in 'grab 1 1539' 'pin 1539 on' 'pins list:1539' 'pins add rim' 'stiffen rim 2'; do
        exits 0 "${burst[@]}" --tear 0.1 -e "@10 $each"
        exits 2 "${burst[@]}" -e "@10 $each"
    done
    exits 2 "${burst[@]}" --tear 0.1 -e '@10 select 2'
}

test_commands_follow_their_frame() {
    gelatin cube "${quick[@]}" --frames 6 -o plain/%d.obj
    gelatin cube "${quick[@]}" -e '@3 kick 5,0,0' -e pause -e '@1 step' -e '@5 quit' -o kicked/%d.obj
    cmp plain/3.obj kicked/3.obj
    differ plain/4.obj kicked/4.obj
    [[ -e kicked/5.obj && ! -e kicked/6.obj ]]
    gelatin cube "${quick[@]}" --frames 6 -e '@5 scale 2' -o last.obj
    cmp last.obj plain/5.obj
}

test_scripts_find_files_beside_them_and_write_none() {
    mkdir -p 'far away/parts'
    cp "$root/models/torus.obj" 'far away/parts/my ring.obj'
    printf 'material classic\r\nload parts\\my ring.obj\r\n@2 status\r\n@2 quit\r\n' >'far away/a.gel'
    exits 0 'far away/a.gel' --headless
    holds out 'bodies=1 .*model=my ring.obj'
    exits 2 'far away/a.gel' -o 'far away/a.gel'
    exits 2 'far away/a.gel' -o 'far away/parts/my ring.obj'
    echo '@1 save' >writer.gel
    exits 1 writer.gel --headless --frames 3
    holds err 'writer.gel:1:'
    exits 1 --script - --headless --frames 3 <writer.gel
    [[ ! -e gelatin-001.gel ]]
    printf '@1 save\n@2 save\n@2 quit' | exits 0 cube "${quick[@]}" --script - --headless
    holds gelatin-001.gel '^@1 quit'
    holds gelatin-002.gel '^@2 quit'
    exits 0 cube "${quick[@]}" "${tiny[@]}" --headless --frames 2 -e '@1 record on'
    holds err 'no frame was recorded'
}

test_scripts_may_name_files_as_windows_does() {
    mkdir -p scene/parts
    cp "$root/models/torus.obj" scene/parts/ring.obj
    cp "$root/models/cube.obj" scene/café.obj
    printf 'add %b\r\n' 'PARTS\\Ring.OBJ' 'C:\\Users\\me\\parts\\ring.obj' 'Caf\xe9.obj' >scene/a.gel
    exits 0 scene/a.gel "${quick[@]}" --headless --frames 1 -e status
    holds out 'bodies=3 .*model=café.obj'
    echo 'load elsewhere/café.obj' >scene/b.gel
    exits 1 scene/b.gel --headless --frames 1
}

test_replay_is_exact_from_anywhere() {
    mkdir work
    cp "$root/models/torus.obj" work/ring.obj
    gelatin work/ring.obj --detail 4 --seed 3 --jiggle on -e '@4 grab 1 9' -e '@5 drag 0.1,1,0' -e '@9 rewind 3' \
        -e '@11 load cube' -e '@12 pins next' --frames 15 -o a/%02d.obj -o work/takes/run.gel
    mv work moved
    mkdir -p config/gelatin
    echo 'gravity 5,0,0' >config/gelatin/config.gel
    exits 0 --script moved/takes/run.gel -o b/%02d.obj --threads 1 --simd scalar
    lacks err diverged
    diff -r a b
    ln -s moved/takes/run.gel latest.gel
    exits 0 latest.gel --headless
    lacks err diverged
    sed -i '0,/^v /s/^v [^ ]*/v 0.7/' moved/ring.obj
    sed -i '/load cube/d' moved/takes/run.gel
    exits 0 --script moved/takes/run.gel -o c.csv
    holds err 'diverged: a model or a setting differs'
    lacks err 'version|solver'
    [[ $(wc -l <c.csv) == 16 ]]
}

test_a_piped_model_is_saved_with_its_replay() {
    gelatin - "${quick[@]}" --frames 4 -o a.pc2 -o run.gel <"$root/models/torus.obj"
    exits 0 run.gel -o b.pc2
    cmp a.pc2 b.pc2
    gelatin /dev/stdin "${quick[@]}" --frames 4 -o named.gel <"$root/models/torus.obj"
    exits 0 named.gel -o c.pc2 </dev/null
    cmp a.pc2 c.pc2
}

test_a_replay_from_another_solver_plays_and_says_so() {
    exits 0 "$root/src/tests/data/scripts/solver-1.gel" -o log.csv
    holds err 'earlier version of Gelatin, and the solver has changed since'
    [[ $(wc -l <log.csv) == 13 ]]
    gelatin cube "${quick[@]}" --frames 2 -o run.gel
    sed -E 's/solver [0-9]+/solver 9999/; s/expect-hash .*/expect-hash 1/' run.gel >later.gel
    exits 0 later.gel --headless
    holds err 'later version'
    exits 0 cube "${quick[@]}" --headless --frames 1 -e 'expect-hash 1'
    holds err 'a model, a setting or the solver differs'
}

test_cavities_are_reported_and_written() {
    exits 0 "$root/src/tests/data/mesh/hollow.obj" --info
    holds out 'Cavities +1'
    gelatin "$root/src/tests/data/mesh/hollow.obj" "${quick[@]}" --subdivide 1 --frames 1 -o out.obj
    exits 0 out.obj --info --json
    holds out '"cavities":1,'
}

test_files_of_format_1_still_run() {
    exits 0 --script "$root/src/tests/data/scripts/format-1.gel" -o log.csv -o again.gel
    holds err 'diverged'
    diff <(grep -vE '^#|expect-hash' "$root/src/tests/data/scripts/format-1.gel") <(grep -vE '^#|expect-hash' again.gel)
    mkdir -p config/gelatin
    cp "$root/src/tests/data/scripts/config-1.gel" config/gelatin/config.gel
    exits 0 cube --headless --frames 1 -e status
    holds out material=rubber
    exits 0 cube --headless --frames 1 -e status --material clay
    holds out material=clay
    exits 0 cube --headless --frames 1 -e status --no-config
    holds out material=jelly
}

test_a_model_plays_the_demo_of_its_name_only_when_alone() {
    exits 0 pendulum --headless --frames 1 -e status
    holds out 'pinned=1 .*low=[^,]*,0\.45.*model=pendulum'
    exits 0 cube rope --material classic --headless --frames 1 -e status
    holds out 'bodies=2 .*pinned=1 .*model=rope'
    exits 0 rope --info
    exits 0 rope -o rope.gelmesh
}

test_demos_run_by_name_and_yield_to_options() {
    for demo in wobble drop jiggle inflate tear clay pile rope pendulum rollers press twist reveal carry cluster loop \
        caustics prism lens stress lesson; do
        exits 0 $demo --headless --frames 2
    done
    exits 0 reveal --headless --frames 1 -e 'select 1' -e status
    holds out 'bodies=2 .*model=mould'
    exits 0 torus reveal --headless --frames 1 -e 'select 1' -e status
    holds out 'bodies=2 .*model=torus'
    exits 0 torus clay "${quick[@]}" -e '@1 status' -o log.csv
    holds out 'material=classic.*model=torus'
    [[ $(wc -l <log.csv) == 301 ]]
}

test_a_changing_mesh_stops_only_the_outputs_that_cannot_follow() {
    exits 1 cube "${quick[@]}" -e '@2 add torus' --frames 6 -o a.pc2 -o a.csv
    holds err 'a.pc2'
    [[ $(od -An -j28 -N4 -tu4 a.pc2) -eq 3 && $(wc -l <a.csv) == 7 ]]
}

test_videos_keep_time_at_any_rate_and_speed() {
    gelatin stairs "${quick[@]}" "${tiny[@]}" --frames 12 --fps 25 -o slow-rate.mp4 2>err
    [[ $(video_frames slow-rate.mp4) == 5 ]]
    gelatin stairs "${quick[@]}" "${tiny[@]}" --pins none --frames 6 -e 'kick 20,0,0' -e 'camera follow off' \
        -e '@3 speed 0.25' -o slow.mp4 2>err
    [[ $(video_frames slow.mp4) == 12 ]]
}

# A picture is due every 0.36 frames: nine before frame 3, all different, and then frame 3 itself.
test_slow_motion_interpolates_between_frames() {
    gelatin stairs "${quick[@]}" --resolution 96x64 --quality low --pins none --kick 20,0,0 --camera follow off \
        --speed 0.3 --frames 4 --fps 50 -o slow.gif 2>err
    ffmpeg -v error -i slow.gif -f framemd5 - | awk '!/^#/ { print $NF }' | sort -u >pictures
    [[ $(wc -l <pictures) == 10 ]]
}

test_a_headless_run_stops_once_its_range_is_written() {
    exits 0 cube "${quick[@]}" --frames 50 -e '@2 status' -e '@3 status' -o part/%d.obj --range 1:3
    holds out '^frame=2 '
    lacks out '^frame=3 '
    [[ $(echo part/*.obj) == "part/1.obj part/2.obj part/3.obj" ]]
}

test_a_range_is_the_same_as_the_whole() {
    local run=(stairs "${quick[@]}" "${tiny[@]}" --pins none -e '@9 kick 3,6,0' -e 'camera turntable' --frames 14)
    gelatin "${run[@]}" -o all/%02d.png 2>err
    gelatin "${run[@]}" -o part/%02d.png --range 3:4 2>err
    [[ $(echo part/*) == "part/03.png part/04.png" && $(png_size part/03.png) == 48x32 ]]
    cmp all/03.png part/03.png
    cmp all/04.png part/04.png
}

test_signals_finish_the_outputs() {
    local signal status
    for signal in INT TERM; do
        "$program" cube "${quick[@]}" --frames 100000000 -o $signal/%d.obj -o $signal.csv -o $signal.gel 2>err &
        eventually test -e $signal/2.obj
        kill -$signal $!
        status=0
        wait $! || status=$?
        ((status == 128 + $(kill -l $signal)))
        exits 0 $signal.gel -o again.csv
        lacks err diverged
        cmp $signal.csv again.csv
    done
}

test_progress_shows_on_a_terminal_only() {
    exits 0 cube "${quick[@]}" --frames 50 -o log.csv
    [[ ! -s err ]]
    PROGRAM=$program SHELL=/bin/sh script -qfc "exec \"\$PROGRAM\" cube --frames 100000000 --headless" screen &>/dev/null &
    eventually grep -qs 'frame [0-9]* of 100000000' screen
}

run_cases
