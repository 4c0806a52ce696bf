#!/usr/bin/env bash
# Finds what a job needs and this machine lacks, and either names it or installs it.
#     packages.sh check|install|offer GROUP...
# `offer` is for what is optional: it installs what apt has, and never fails.
set -euo pipefail

# GROUP  PROBE  WHAT IT LOOKS FOR  PACKAGE. Where Debian and Ubuntu differ, the first name that apt knows is taken.
needs() {
    cat <<'END'
lib    header    stdio.h                    build-essential
app    program   pkg-config                 pkg-config
app    header    GL/freeglut.h              libglut-dev|freeglut3-dev
app    module    glew                       libglew-dev
app    module    cglm                       libcglm-dev
app    module    egl                        libegl-dev
app    module    x11                        libx11-dev
app    module    libpng                     libpng-dev
app    module    libturbojpeg               libturbojpeg0-dev
app    header    stb/stb_image.h            libstb-dev
app    module    libcjson                   libcjson-dev
app    module    assimp                     libassimp-dev
app    module    pangocairo                 libpango1.0-dev
app    module    librsvg-2.0                librsvg2-dev
app    font      DejaVuSansMono.ttf         fonts-dejavu-core
trace  header    embree4/rtcore.h,embree3/rtcore.h  libembree-dev
run    file      /usr/share/glvnd/egl_vendor.d/*.json  libegl-mesa0
run    file      /usr/lib*/dri/*_dri.so,/usr/lib/*/dri/*_dri.so  libgl1-mesa-dri
run    program   ffmpeg                     ffmpeg
test   module    cmocka                     libcmocka-dev
test   program   Xvfb                       xvfb
test   program   xauth                      xauth
test   program   xdotool                    xdotool
test   program   xprop                      x11-utils
test   program   setxkbmap                  x11-xkb-utils
test   program   parallel                   parallel
test   python    numpy                      python3-numpy
test   python    pytest                     python3-pytest
test   python    pip                        python3-pip
test   python    setuptools                 python3-setuptools
test   python    wheel                      python3-wheel
deb    program   dpkg-shlibdeps             dpkg-dev
peers  program   g++                        g++
peers  module    bullet                     libbullet-dev
ports  program   x86_64-w64-mingw32-gcc     gcc-mingw-w64-x86-64
ports  program   wine                       wine
ports  file      /usr/lib/wine/wine64,/usr/lib*/wine/x86_64-windows  wine64
ports  program   emcc                       emscripten
ports  program   node                       nodejs
ci     program   clang                      clang
ci     program   clang-format               clang-format
ci     program   clang-tidy                 clang-tidy
ci     program   shellcheck                 shellcheck
ci     program   mypy                       mypy
ci     program   g++                        g++
ci     program   aarch64-linux-gnu-gcc      gcc-aarch64-linux-gnu
ci     file      /usr/aarch64-linux-gnu/include/stdio.h  libc6-dev-arm64-cross
ci     program   qemu-aarch64               qemu-user
ci     program   desktop-file-validate      desktop-file-utils
END
}

# shellcheck disable=SC2086 # CC and CPPFLAGS may hold several words, and a file's patterns are to be expanded
present() {
    case $1 in
    program) command -v "$2" ;;
    module) pkg-config --exists "$2" ;;
    header) echo "#include <${2%%,*}>" | ${CC:-cc} ${CPPFLAGS:-} -E - || { [[ $2 == *,* ]] && present header "${2#*,}"; } ;;
    python) "${PYTHON:-/usr/bin/python3}" -c "import importlib.util as u; exit(not u.find_spec('$2'))" ;;
    font) [ -f "${FONT:-}" ] || [ -n "$(find /usr/share/fonts -name "$2" -print -quit)" ] ;;
    file) [ -n "$(ls -d ${2//,/ })" ] ;;
    esac >/dev/null 2>&1
}

known_name() {
    local name
    for name in ${1//|/ }; do
        if [[ $1 == *'|'* ]] && apt-cache show "$name" >/dev/null 2>&1; then
            echo "$name"
            return
        fi
    done
    echo "${1%%|*}"
}

missing_packages() {
    local group probe target package
    while read -r group probe target package; do
        if [[ " $* " == *" $group "* ]] && ! present "$probe" "$target"; then
            known_name "$package"
        fi
    done < <(needs) | xargs
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

explain() {
    echo "Missing packages: $1"
    if command -v apt-get >/dev/null; then
        echo "Install them with: sudo apt-get install $1"
        [[ $action == install || $1 == *bullet* ]] || echo "Or use 'make run', which does that for you."
    else
        echo "Those are Debian's names; docs/installing.md has the ones for other systems."
    fi
} >&2

action=$1
shift
missing=$(missing_packages "$@")
[ -n "$missing" ] || exit 0
if [ "$action" = offer ]; then
    read -ra packages <<<"$missing"
    if ! apt-cache show "${packages[@]}" >/dev/null 2>&1 || ! bash "$0" install "$@"; then
        echo "Going on without $missing, which is optional." >&2
    fi
    exit 0
fi
if [ "$action" != install ] || ! command -v apt-get >/dev/null || ! { [ "$(id -u)" = 0 ] || command -v sudo >/dev/null; }; then
    explain "$missing"
    exit 1
fi

echo "Installing missing packages: $missing"
# One broken source in apt's list should not stop the others from serving.
as_root apt-get -qq update || echo "apt-get update reported a fault; going on with the lists that it has." >&2
read -ra packages <<<"$(missing_packages "$@")"
as_root env DEBIAN_FRONTEND=noninteractive apt-get -q install -y --no-install-recommends "${packages[@]}"
missing=$(missing_packages "$@")
if [ -n "$missing" ]; then
    explain "$missing"
    exit 1
fi
