#!/usr/bin/env bash
# Times the window under Xvfb: its first frame, and its use of the processor while paused.
#     window.sh PROGRAM [MODEL ...]
set -eu
program=$1
shift
paused_seconds=5

coproc server { exec Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 1920x1080x24 2>/dev/null; }
# shellcheck disable=SC2154 # coproc sets it
trap 'kill "$server_PID"' EXIT
read -r display <&"${server[0]}"
export DISPLAY=:$display

# The first command is answered once the first frame is on the screen.
first_frame_ms() {
    local start=${EPOCHREALTIME/[.,]/}
    printf 'status\nquit\n' | "$program" --no-config --script - "$@" | {
        read -r
        echo $(((${EPOCHREALTIME/[.,]/} - start) / 1000))
    }
}

busy_ns() {
    cat /proc/"$1"/task/*/schedstat | awk '{ sum += $1 } END { printf "%.0f\n", sum }'
}

echo "first frame at 1280x720: $(for _ in 1 2 3 4 5; do first_frame_ms "$@"; done | sort -n | sed -n 3p) ms, the median of 5"
echo "with no shader cache: $(MESA_SHADER_CACHE_DISABLE=true first_frame_ms "$@") ms"

"$program" --no-config -e '@30 pause' "$@" &
app=$!
sleep 3
before=$(busy_ns $app)
sleep $paused_seconds
awk -v ns=$(($(busy_ns $app) - before)) -v s=$paused_seconds 'BEGIN { printf "paused: %.3f%% of a core\n", ns / s / 1e7 }'
kill $app
wait $app
