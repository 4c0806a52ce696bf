#!/usr/bin/env bash
# Holds the source to the layers of docs/architecture.md. Given a build folder, it checks what the library's objects call.
set -uo pipefail
status=0

# refuse RULE FINDINGS
refuse() {
    [ -n "$2" ] || return 0
    printf '%s:\n%s\n' "$1" "$2"
    status=1
}

# Any layer may use these two, which hold no state: vector arithmetic, and memory and error messages.
helpers='physics/vector\.h|mesh/support\.h'

# includes FOLDER PATTERN: the project's own headers that the folder may include, besides its own and the public ones.
includes() {
    refuse "src/$1 includes a layer that it may not use" \
        "$(grep -rnE '^\s*#\s*include "' "src/$1" | grep -vE "include \"($1/|$2)")"
}

# calls OBJECT...: the names that they need from elsewhere.
calls() {
    nm -u "$@" | awk '$1 == "U" {print $2}' | sort -u
}

check_source() {
    includes physics 'physics/'
    includes mesh "$helpers"
    includes world 'physics/|mesh/'
    includes control "$helpers"
    includes render "control/view\.h|$helpers"
    includes record "$helpers"
    includes examples 'examples/'
    refuse "A public header includes a private one" "$(grep -rnE '#\s*include ".*/' src/include)"
    refuse "Only render and app may use GL or cglm" \
        "$(grep -rnE '#\s*include <(GL|EGL|cglm)/' src/{include,physics,mesh,world,control,record,examples})"
    refuse "Render and record only read views, and never change a world" \
        "$(grep -rnE '\bgel_(world_(step|reset|kick|set_def|add_|remove_|clear_|grab|drag|release|restore)|body_(set_|scale|squash|pin\b))\w*\(' src/{render,record})"
    refuse "The top level holds only src, shaders, models, docs, Makefile, README.md, LICENSE and dot-files" \
        "$(git ls-files -z 2>/dev/null | tr '\0' '\n' | cut -d/ -f1 | sort -u | grep -vxE '\..*|src|shaders|models|docs|Makefile|README\.md|LICENSE')"
}

check_objects() {
    local exact='sqrtf?|floorf?|ceilf?|truncf?|l?l?roundf?|l?l?rintf?|fabsf?|frexpf?|ldexpf?|scalbnf?|ilogbf?|copysignf?|fmodf?|nextafterf?'
    local maths own
    maths=$(nm -D --defined-only "$(cc -print-file-name=libm.so.6)" | awk '{sub(/@.*/, "", $3); print $3}' | sort -u)
    own=$(nm --defined-only "$1"/obj/physics/*.o | awk 'NF == 3 {print $3}' | sort -u)
    refuse "The stages allocate, do I/O or call another layer" "$(comm -23 <(calls "$1"/obj/physics/*.o) <(echo "$own") |
        grep -vxE "$exact|(__)?mem(cpy|set|move|cmp)(_chk)?|__stack_chk_fail|__cpu_\w+|_GLOBAL_OFFSET_TABLE_")"
    # A sweep only shares work out among threads.
    refuse "The world calls a stage that is not public" \
        "$(comm -12 <(calls "$1"/obj/world/*.o) <(echo "$own") | grep -vE '^(gel_|geli_sweep_)')"
    refuse "The library calls maths that differs between systems" \
        "$(comm -12 <(calls "$1/libgelatin.a") <(echo "$maths") | grep -vxE "$exact")"
    refuse "The library exits or prints" \
        "$(calls "$1/libgelatin.a" | grep -xE '_?exit|abort|__assert_fail|(__)?printf(_chk)?|puts|putchar|perror|stdout|stderr')"
    refuse "The library has global state" "$(objdump -t "$1/libgelatin.a" | grep -P ' O \.(t?bss|t?data(\.rel(\.local)?)?)\t')"
}

if (($# == 0)); then check_source; else check_objects "$1"; fi
exit $status
