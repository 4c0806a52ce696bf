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

product=(src/{base,physics,mesh,world,util,import,control,render,record,app})

# Each of the project's own includes, as "FILE HEADER" with paths from src.
include_pairs() {
    grep -rE --include='*.[ch]' '^\s*#\s*include "' "${product[@]}" src/examples | sed -E 's|^src/([^:]*):.*"(.*)".*|\1 \2|'
}

# includes FOLDER [PREFIX...]: all that the folder may include, besides its own headers and the public ones.
includes() {
    local allowed
    allowed=$(IFS='|' && echo "$1/${2:+|${*:2}}")
    refuse "src/$1 includes a layer that it may not use" "$(include_pairs | grep "^$1/" | grep -vE " ($allowed)")"
}

# circles: reads pairs, and prints the names that lie on a circle.
circles() {
    { tsort >/dev/null; } 2>&1
}

# calls OBJECT...: the names that they need from elsewhere.
calls() {
    nm -u "$@" | awk '$1 == "U" {print $2}' | sort -u
}

check_includes() {
    includes base
    includes physics base/
    includes mesh base/
    includes world base/ 'physics/batch/batches\.h'
    includes util base/
    includes import base/ util/ 'mesh/text/paths\.h'
    includes control base/ util/
    includes render base/ util/ 'control/view\.h'
    includes record base/ util/
    includes app base/ util/ import/ control/ render/ record/ 'mesh/text/paths\.h'
    includes examples

    includes physics/collision base/
    includes mesh/obj base/ mesh/core/ mesh/text/ mesh/process/
    includes mesh/gelmesh base/ mesh/core/ mesh/text/ mesh/process/

    # The substeps see a plan and a shape, and no body, effect or material.
    includes world/substep base/ 'world/shape/shape\.h'

    # What is drawn is data, which any renderer can take.
    includes render/scene base/ util/ 'control/view\.h'
    includes render/shot base/ util/ render/scene/
    includes render/shadows base/ util/ render/scene/
    includes render/hud base/ util/ 'control/view\.h' render/scene/ render/optics/
    includes render/optics base/ util/ render/scene/
    includes render/traced base/ util/ render/scene/ render/optics/
    includes render/cpu base/ util/ render/scene/ render/optics/ render/hud/ render/traced/
    refuse "Only render/traced/embree.c may use Embree" \
        "$(grep -rnE '#\s*include <embree' "${product[@]}" src/{include,examples} | grep -v '^src/render/traced/embree\.c:')"
    refuse "Only import may use assimp, Pango and librsvg, since it runs them in a sandbox" \
        "$(grep -rnE '#\s*include <(assimp|pango|librsvg)/' "${product[@]}" src/{include,examples} | grep -v '^src/import/')"
    refuse "Only render/gl and app/window may use GL" \
        "$(grep -rnE '#\s*include <(GL|EGL)/' "${product[@]}" src/{include,examples} | grep -vE '^src/(render/gl|app/window)/')"
    refuse "Only render and app may use cglm, which fuses multiplies" \
        "$(grep -rnE '#\s*include <cglm/' "${product[@]}" src/{include,examples} | grep -vE '^src/(render|app)/')"

    local standard='errno|float|inttypes|limits|math|setjmp|std(arg|atomic|bool|def|int|io|lib)|string|\w+intrin|arm_neon'
    refuse "Only base/system.c may include the system's headers in the library" \
        "$(grep -rnE '#\s*include <' src/{base,physics,mesh,world,include} |
            grep -vE "^src/base/system\.c:|<(gelatin/\w+|$standard)\.h>")"

    refuse "A public header includes a private one" "$(grep -rnE '#\s*include ".*/' src/include)"
    refuse "A gel_default_NAME has no exported gel_NAME_init, which other languages need" \
        "$(grep -ohP 'inline .* gel_default_\K\w+' src/include/gelatin/*.h | sed 's/.*/gel_&_init/' | grep -vxFf .ci/exports.txt)"
    refuse "Modules include each other in a circle" "$(include_pairs | sed -E 's/\.[ch]\b//g' | circles)"
    refuse "Folders include each other in a circle" "$(include_pairs | sed -E 's|/[^/ ]*\.[ch]\b||g' | circles)"
}

check_source() {
    check_includes
    refuse "A material is named outside a table of traits" \
        "$(grep -rnE 'GEL_MATERIAL_[A-Z]+' "${product[@]}" | grep -P 'GEL_MATERIAL_(?!AUTO|COUNT)[A-Z]+\b(?!\] =)' |
            grep -vE '^src/world/body/materials\.c:[0-9]+: *return ')"
    refuse "A source folder has more than 40 files" \
        "$(find src -path src/tests/data -prune -o -type f -printf '%h\n' | sort | uniq -c | awk '$1 > 40')"
    refuse "Two files of the library have one name, which an archive cannot tell apart" \
        "$(find src/{base,physics,mesh,world} -name '*.c' -printf '%f\n' | sort | uniq -d)"
    refuse "Render and record only read views, and never change a world" \
        "$(grep -rnE '\bgel_(world_(step|reset|kick|set_def|add_|remove_|clear_|grab|drag|release|restore)|body_(set_|scale|squash|pin\b))\w*\(' src/{render,record})"
    refuse "The top level holds only src, shaders, models, docs, Makefile, README.md, LICENSE and dot-files" \
        "$(git ls-files -z 2>/dev/null | tr '\0' '\n' | cut -d/ -f1 | sort -u | grep -vxE '\..*|src|shaders|models|docs|Makefile|README\.md|LICENSE')"
}

check_objects() {
    local exact='sqrtf?|floorf?|ceilf?|truncf?|l?l?roundf?|l?l?rintf?|fabsf?|frexpf?|ldexpf?|scalbnf?|ilogbf?|copysignf?|fmodf?|nextafterf?'
    local compiler='__stack_chk_fail|__cpu_\w+|_GLOBAL_OFFSET_TABLE_|__u?(div|mod)ti3|__popcountdi2|__aarch64_\w+'
    local maths own stages world
    maths=$(nm -D --defined-only "$(cc -print-file-name=libm.so.6)" | awk '{sub(/@.*/, "", $3); print $3}' | sort -u)
    stages=("$1"/obj/physics/*/*.o)
    world=("$1"/obj/world/*.o "$1"/obj/world/*/*.o)
    own=$(nm --defined-only "${stages[@]}" | awk 'NF == 3 {print $3}' | sort -u)
    refuse "The stages allocate, do I/O or call another layer" "$(comm -23 <(calls "${stages[@]}") <(echo "$own") |
        grep -vxE "$exact|(__)?mem(cpy|set|move|cmp)(_chk)?|$compiler")"
    # A sweep only shares work out among threads.
    refuse "The world calls a stage that is not public" \
        "$(comm -12 <(calls "${world[@]}") <(echo "$own") | grep -vE '^(gel_|geli_sweep_)')"
    refuse "The library calls maths that differs between systems" \
        "$(comm -12 <(calls "$1/libgelatin.a") <(echo "$maths") | grep -vxE "$exact")"
    # Standard headers declare calls to the system too, such as fopen and getenv, so this lists what is not one.
    local pure='mem(chr|cmp|cpy|move|set)|str(c?spn|r?chr|n?cmp|error|len|str|tod)|v?snprintf|qsort|(m|re)alloc|free|setjmp|longjmp'
    refuse "Only base/system.c may call the system in the library" \
        "$(nm -uA "$1/libgelatin.a" | grep -v ':system\.o:' | grep -vE " (geli?_\w+|_*($exact|$pure)(_chk)?|$compiler|__errno_location)$")"
    refuse "The library exits or prints" \
        "$(calls "$1/libgelatin.a" | grep -xE '_?exit|abort|__assert_fail|(__)?printf(_chk)?|puts|putchar|perror|stdout|stderr')"
    refuse "The library has global state" "$(objdump -t "$1/libgelatin.a" | grep -P ' O \.(t?bss|t?data(\.rel(\.local)?)?)\t')"
}

if (($# == 0)); then check_source; else check_objects "$1"; fi
exit $status
