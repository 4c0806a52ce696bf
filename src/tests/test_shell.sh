#!/usr/bin/env bash
# The program among others: signals, closed streams, --live, and odd names.
# shellcheck source=src/tests/support/cases.sh disable=SC2317
source src/tests/support/cases.sh

quick=(--material classic --substeps 2)

# A terminal sends Ctrl+C to the whole foreground group, and bash goes on unless the program dies of it.
test_ctrl_c_finishes_the_outputs_and_stops_a_loop() {
    set -m
    # shellcheck disable=SC2016
    bash -c 'for take in 1 2; do "$0" cube --material classic --frames 999999 -o $take.csv -o $take/%d.obj; done' \
        "$program" 2>err &
    eventually test -e 1/2.obj
    kill -INT -- -$!
    eventually grep -q interrupted err
    eventually test ! -e /proc/$! -o -e 2.csv
    [[ ! -e 2.csv ]] || { kill -- -$! && fail "the loop went on"; }
    holds err "after $(($(wc -l <1.csv) - 1)) frames"
}

test_a_closed_stream_is_not_a_file() {
    gelatin cube "${quick[@]}" --frames 9 -o plain.pc2
    local status=0
    gelatin cube "${quick[@]}" --frames 9 -e '@5 status' -o a.pc2 >&- 2>err || status=$?
    ((status == 1))
    holds err 'standard output: Bad file descriptor'
    gelatin cube "${quick[@]}" --frames 9 -e '@5 expect-hash 1' -o b.pc2 2>&- <&-
    gelatin cube "${quick[@]}" --frames 9 -o c.pc2 >&- 2>&- <&-
    for each in a b c; do
        cmp plain.pc2 $each.pc2
    done
    exits 1 - --info <&-
    holds err 'standard input: Bad file descriptor'
}

test_a_broken_pipe_is_named_once() {
    mkfifo pipe
    # shellcheck disable=SC2094 # the reader is there only so that the writer can open it
    exec 3<>pipe 4>pipe 3<&-
    local status=0
    gelatin cube "${quick[@]}" --frames 9 -e '@2 status' -e '@3 status' -o new/a.csv >&4 2>err || status=$?
    [[ $status == 1 && $(cat err) == 'gelatin: standard output: Broken pipe' && $(wc -l <new/a.csv) == 10 ]]
    gelatin --help >&4
    gelatin cube torus --info >&4
    status=0
    gelatin cube --info >/dev/full 2>err || status=$?
    [[ $status == 1 && $(cat err) == *'No space left'* ]]
}

ask() {
    echo "$1" >&"${COPROC[1]}"
    read -r -t 90 answer <&"${COPROC[0]}"
    [[ $answer =~ $2 ]] || fail "$1 gave: $answer"
}

test_live_answers_each_line_and_steps_only_when_asked() {
    coproc "$program" torus drop "${quick[@]}" --live --resolution 32x24 -o live.csv -o run.gel 2>err
    local app=$COPROC_PID hash
    ask 'pause off' '^ok$'
    ask status '^ok frame=0 .*paused=1'
    ask 'inflaet 2' "^error: stdin:3: .*'inflate'"
    ask '@2 select 9' '^ok$'
    ask 'step 5' '^ok$'
    ask status 'frame=5 .*(hash=[^ ]*)'
    hash=${BASH_REMATCH[1]}
    ask 'step 600' '^ok$'
    ask 'back 600' '^ok$'
    ask status "frame=605 clock=5 $hash"
    ask screenshot '^ok wrote gelatin-001.png'
    ask quit '^ok$'
    wait "$app" && fail "the timed command's failure is not in the status"
    holds err 'there is no body 9'
    exits 0 run.gel -o again.csv
    lacks err diverged
    cmp live.csv again.csv
}

test_live_ends_with_its_input_or_a_signal() {
    gelatin cube "${quick[@]}" --frames 8 -e '@3 kick 0,2,0' -o plain.pc2
    printf 'step 3\r\nkick 0,2,0\nstep 4' | exits 0 cube "${quick[@]}" --live -o live.pc2
    [[ $(paste -sd ' ' out) == 'ok ok ok' ]]
    cmp plain.pc2 live.pc2
    coproc "$program" cube "${quick[@]}" --live -o last.obj
    local app=$COPROC_PID status=0
    ask status frame=0
    kill -TERM "$app"
    wait "$app" || status=$?
    [[ $status == 143 && -s last.obj ]]
}

test_a_hash_in_an_option_is_text_and_in_a_script_a_comment() {
    printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\ng Paint\nf 1 2 3\ng "Paint #1"\nf 2 4 3\nf 1 2 4\n' >'m #1.obj'
    local run=(--headless --frames 1 -e status)
    exits 0 --add 'm #1.obj' 0,0,0 --pins 'group:Paint #1' "${run[@]}"
    holds out 'pinned=4 '
    lacks err comment
    printf 'load "m #1.obj"\npins group:Paint #1\n' >a.gel
    exits 0 a.gel "${run[@]}"
    holds out 'pinned=3 '
    holds err "warning: a.gel:2: '#1' is taken as a comment"
    echo 'pins group:Paint #1' | exits 0 'm #1.obj' --script - "${run[@]}"
    [[ $(grep -c "stdin:1: '#1'" err) == 1 ]]
    exits 1 -e 'load m #1.obj' "${run[@]}"
    holds err "'#1.obj' is taken as a comment"
}

test_a_replay_finds_a_model_of_any_name() {
    local name
    for name in $'two\nlines.obj' $'cr\r.obj' $'esc\e[2J.obj' $'caf\xe9.obj' ' a "b" #c .obj' 'a\x41:b.obj' text:a.obj \
        \~/a.obj -a.obj 0,0,0 torus; do
        mkdir -p "$(dirname "./$name")"
        cp "$root/models/stairs.obj" "./$name"
        gelatin "./$name" "${quick[@]}" --frames 2 -o run.gel
        lacks run.gel $'[\r\e\xe9]'
        exits 0 run.gel --headless
        lacks err diverged
    done
}

test_too_many_bodies_or_beams_are_refused_first() {
    seq -f '@%g add stairs' 1024 >crowd.gel
    exits 1 crowd.gel -o a.csv --frames 1025
    holds err 'crowd.gel:1024: a scene holds at most 1024 bodies'
    seq -f '@%g beam 0,0,0 1,0,0' 17 >beams.gel
    exits 1 beams.gel -o a.csv --frames 18
    holds err 'beams.gel:17: there may be 16 beams'
    [[ ! -e a.csv ]]
    exits 0 beams.gel "${quick[@]}" -e '@9 beam none' --headless --frames 18
    exits 0 crowd.gel "${quick[@]}" --headless --frames 3
    seq -f '@%g remove' 1024 | cat crowd.gel - >turns.gel
    exits 1 turns.gel "${quick[@]}" --frames 1025 --window
    holds err 'no display'
}

test_an_empty_script_says_so() {
    : >empty.gel
    echo '# to come' >notes.gel
    for script in empty.gel notes.gel; do
        exits 1 $script -o a.csv
        [[ $(cat err) == "gelatin: $script is empty: it holds no commands" ]]
    done
    exits 1 --script - --headless <empty.gel
    holds err 'standard input is empty'
    exits 0 empty.gel "${quick[@]}" --frames 2 -o a.csv
    holds err 'warning: empty.gel is empty'
}

# The set-up would take many seconds and gigabytes, and is stopped as soon as it has been announced.
test_a_heavy_set_up_gives_its_cost_first_and_then_progress() {
    PROGRAM=$program SHELL=/bin/sh script -qfc "exec \"\$PROGRAM\" mould --subdivide 6 --headless --frames 1" screen \
        &>/dev/null &
    eventually grep -qs 'building mould \.\.\. [0-9.]* s' screen
    holds screen 'hint: subdivide 6 gives mould 16.4 million vertices.* 4.9 GB.*try --subdivide 3'
}

test_a_refused_subdivision_suggests_a_modest_one() {
    exits 1 mould --subdivide 9 --headless --frames 1
    holds err 'limit of 50 million vertices.* try 3$'
    lacks err hint
}

test_a_costly_body_gets_a_setting_that_is_not() {
    local call advice
    while read -r -a call; do
        exits 0 "${call[@]}" --headless --frames 1
        holds err 'hint: .* a frame takes about [0-9.]+ s of a core; try --'
        read -r -a advice < <(sed -n 's/.*of a core; try //p' err)
        exits 0 "${call[@]}" "${advice[@]}" --headless --frames 1
        lacks err hint
    done <<'END'
mould --detail 48
sheet --subdivide 2
sphere --material cloth --remesh 80
END
}

run_cases
