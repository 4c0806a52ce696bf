# shellcheck shell=bash
# For tests of the whole program: source this, define test_* functions, and call run_cases.
# Each case runs in an empty folder of its own, and fails at its first failing command.

program=$(realpath "$1")
# shellcheck disable=SC2034
root=$PWD
only=${2:-}
scratch=$(mktemp -d)
unset DISPLAY WAYLAND_DISPLAY

# Waits for them too, or the next case might find this one's window.
stop_jobs() {
    jobs -p | xargs -r kill 2>/dev/null || true
    wait
}

clean_up() {
    stop_jobs
    rm -rf "$scratch"
}
trap clean_up EXIT

gelatin() {
    "$program" "$@"
}

fail() {
    echo "$*" >&2
    exit 1
}

# exits STATUS ARGUMENT...: runs the program, with what it prints in the files out and err.
exits() {
    local want=$1 got=0
    shift
    gelatin "$@" >out 2>err || got=$?
    ((got == want)) || fail "exit $got, not $want, from: $*: $(cat err)"
}

holds() {
    grep -qE -- "$2" "$1" || fail "$1 has no '$2': $(head -c 2000 "$1")"
}

lacks() {
    [[ -f $1 ]] || fail "there is no $1"
    ! grep -aE -- "$2" "$1" || fail "$1 has '$2'"
}

differ() {
    [[ -f $1 && -f $2 ]] || fail "there is no $1, or no $2"
    ! cmp -s "$1" "$2" || fail "$1 and $2 are the same"
}

# Tries a command until it succeeds, however busy the machine is.
eventually() {
    local deadline=$((SECONDS + 90))
    until "$@"; do
        ((SECONDS < deadline)) || fail "this never held: $*"
        sleep 0.03
    done
}

png_size() {
    od -An -j16 -N8 -tu4 --endian=big "$1" | awk '{ print $1 "x" $2 }'
}

run_cases() {
    local name names failures=0
    names=$(compgen -A function "test_$only") || fail "no case is named test_$only..."
    for name in $names; do
        mkdir "$scratch/$name"
        (
            set -e
            trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR
            trap stop_jobs EXIT
            cd "$scratch/$name"
            export XDG_CONFIG_HOME=$PWD/config XDG_STATE_HOME=$PWD/state
            "$name"
        )
        # shellcheck disable=SC2181 # a subshell that is itself the condition would ignore set -e
        if (($? == 0)); then
            echo "ok ${name#test_}"
        else
            echo "not ok ${name#test_}"
            failures=$((failures + 1))
        fi
    done
    return $((failures > 0))
}
