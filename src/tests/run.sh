#!/usr/bin/env bash
# Runs test programs and scripts side by side, shows the output of those that fail, and ends with the totals.
#     run.sh BUILD_FOLDER TEST...
# A script gets the program of that build; written sanitize:SCRIPT, it gets the sanitized one.
set -uo pipefail

build=$(realpath "$1")
sanitized=$1/sanitize
shift
logs=$build/test-logs
rm -rf "$logs"
mkdir -p "$logs"
export XDG_CONFIG_HOME=$logs/config XDG_STATE_HOME=$logs/state UBSAN_OPTIONS=print_stacktrace=1
unset DISPLAY WAYLAND_DISPLAY MAKEFLAGS MFLAGS MAKELEVEL

# Older sanitizers cannot start under the address randomisation of newer kernels.
fixed_addresses=()
setarch -R true 2>/dev/null && fixed_addresses=(setarch -R)

run_one() {
    local test=$1 name command=("$1") start=$SECONDS
    name=$(basename "$test")
    case $test in
    sanitize:*) command=(bash "${test#*:}" "$build/sanitize/gelatin") ;;
    *.sh) command=(bash "$test" "$build/gelatin") ;;
    esac
    case $test in
    sanitize:* | "$sanitized"/*) name=$name.sanitized command=("${fixed_addresses[@]}" "${command[@]}") ;;
    esac

    # Mesa leaks a little of its own, so leaks are checked only where it is not loaded.
    case $name in
    test_render_pictures.* | test_render_rules.* | *.sh.sanitized) local -x ASAN_OPTIONS=detect_leaks=0 ;;
    esac
    timeout 900 "${command[@]}" >"$logs/$name.log" 2>&1 </dev/null
    local status=$? passed failed

    # A test that does not list its cases counts as one, and so does a crash.
    passed=$(grep -cE '^(\[ +OK \]|ok )' "$logs/$name.log")
    failed=$(grep -E '^(\[  (FAILED|ERROR)  +\] [a-z_]|not ok )' "$logs/$name.log" | sort -u | wc -l)
    ((status == 0 && passed == 0)) && passed=1
    ((status != 0 && failed == 0)) && failed=1
    echo "$passed $failed" >"$logs/$name.count"
    if ((failed == 0)); then
        printf 'ok    %-44s %4d in %d s\n' "$name" "$passed" $((SECONDS - start))
    else
        printf 'FAIL  %s (status %d)\n%s\n' "$name" "$status" \
            "$(grep -vE '^(\[ +(OK|RUN) +\]|ok )' "$logs/$name.log" | tail -n 60 | sed 's/^/      /')"
    fi
}

# One more than there are processors, since some tests spend their time waiting for a window or a pipe.
jobs=$(($(nproc) + 1))
for test in "$@"; do
    while (($(jobs -rp | wc -l) >= jobs)); do
        wait -n
    done
    run_one "$test" &
done
wait

cat "$logs"/*.count | awk -v expected=$# '
    { passed += $1; failed += $2 }
    END { failed += expected - NR; print passed " passed, " failed " failed"; exit failed > 0 }'
