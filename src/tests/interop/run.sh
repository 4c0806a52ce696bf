#!/usr/bin/env bash
# Exports several scenes, and has the glTF validator and Blender judge them.
#     run.sh PROGRAM WORK_FOLDER [MODEL ...]
set -euo pipefail

gelatin=$1
work=$2
here=$(dirname "$0")
rm -rf "$work/scenes"
mkdir -p "$work/scenes"
[ -d "$work/node_modules/gltf-validator" ] || npm install --silent --prefix "$work" gltf-validator

# export_scene NAME OPTION...
export_scene() {
    local folder=$work/scenes/$1
    "$gelatin" --no-config --frames 45 "${@:2}" -o "$folder/run.glb" -o "$folder/run.pc2" -o "$folder/frames/%03d.obj"
    "$gelatin" --no-config --frames 45 "${@:2}" --compact -o "$folder/compact.glb"
}

"$gelatin" --no-config --frames 1 --resolution 64x64 -o "$work/picture.png"
printf '%s\n' 'newmtl blue glass #1' 'Kd 0 0.5 1' 'd 0.5' 'newmtl würfel:print' \
    'map_Kd -s 2 2 1 -clamp on picture.png' >"$work/odd.mtl"
cat >"$work/odd.obj" <<'END'
mtllib odd.mtl
v 0 0 0 1 0 0
v 9 9 9
v 1 0 0 0 1 0
v 0 1 0 0 0 1
v 0 0 1
v 1 0 0
v 2 1 0
v 1 1 1
vt 0 0
vt 1 0
vt 0 1
usemtl würfel:print
f 1/1 4/2 3/3
f 1/1 3/2 5/3
usemtl blue glass #1
f 1 5 4
f 3 4 5
l 6 7
p 8
END

export_scene mould mould
export_scene flag sheet --wind 3,0,1 --texture "$work/picture.png"
export_scene pair torus cube --color 1,0.5,0
export_scene facets sheet --wind 3,0,1 --shading flat
export_scene prism prism
export_scene odd "$work/odd.obj"
for model in "${@:3}"; do
    export_scene "$(basename "$model")" "$model"
done
"$gelatin" --no-config "$work/odd.obj" --frames 1 -o "$work/still.glb"
"$gelatin" --no-config "$work/odd.obj" --frames 1200 -o "$work/long.glb"

NODE_PATH=$work/node_modules node "$here/validate.js" "$work"/*.glb "$work"/scenes/*/*.glb
blender --background --factory-startup --python-exit-code 1 --python "$here/compare.py" -- "$work"/scenes/* |
    grep -E '^compared|Error'
