#!/usr/bin/env bash
# Models that are not OBJ: other formats, their transparency and animation, words and drawings.
# shellcheck source=src/tests/support/cases.sh disable=SC2317
source src/tests/support/cases.sh

data=$root/src/tests/data/import
tetras=(tetra.stl binary.stl tetra.ply tetra.dae tetra.fbx tetra.3mf animated.gltf)

# describe MODEL [OPTION...]: leaves --info's JSON on one line of the file out.
describe() {
    exits 0 --info --json "$@"
    sed -i -z 's/[\t\n]//g' out
}

is_the_tetra() {
    describe "$1"
    holds out '"particles":4,"edges":6,.*"closed":true,.*"volume":0.78125,"bbox_min":\[0,0,0\],"bbox_max":\[1.25,1.5,2.5\]'
}

# within NAME LOW HIGH: a number of that JSON.
within() {
    local value
    value=$(grep -oP "\"$1\":\K[^,]*" out)
    awk "BEGIN {exit !($value >= $2 && $value <= $3)}" || fail "$1 is $value, not from $2 to $3"
}

test_every_format_gives_the_same_mesh_whatever_its_name() {
    for name in "${tetras[@]}"; do
        cp "$data/$name" "MODEL.${name^^}"
        is_the_tetra "MODEL.${name^^}"
        exits 0 "$data/$name" -o stored.gelmesh
        is_the_tetra stored.gelmesh
        [[ $name != *.3mf ]] || continue
        is_the_tetra - <"$data/$name"
        cp "$data/$name" misnamed.obj
        is_the_tetra misnamed.obj
    done
}

test_text_formats_open_as_other_systems_save_them() {
    for name in tetra.stl tetra.ply tetra.dae animated.gltf; do
        sed 's/$/\r/' "$data/$name" >"crlf.$name"
        tr '\n' '\r' <"$data/$name" >"cr.$name"
        iconv -t UTF-16 "$data/$name" >"wide.$name"
        for variant in crlf cr wide; do
            is_the_tetra "$variant.$name"
        done
    done
    tr '[:lower:]' '[:upper:]' <"$data/tetra.stl" >upper.stl
    is_the_tetra upper.stl
}

test_a_cut_off_file_is_a_message() {
    for name in "${tetras[@]}" logo.svg; do
        for tenths in 3 8; do
            head -c $(($(stat -c %s "$data/$name") * tenths / 10)) "$data/$name" >"$name"
            exits 1 --info "$name"
            holds err "^gelatin: $name(:[0-9]+)?: .*cut off"
        done
    done
}

test_damage_is_named() {
    sed 's/^0 1.5 0/0 one 0/' "$data/tetra.ply" >word.ply
    exits 1 --info word.ply
    holds err "word.ply:15: 'one' is not a number"
    sed 's/^3 1 2 3/3 1 2 9/' "$data/tetra.ply" >index.ply
    exits 1 --info index.ply
    holds err 'index.ply: .*index 9, of 4'
    sed '/element face/,/property list/d;/^3 /d' "$data/tetra.ply" >cloud.ply
    exits 1 --info cloud.ply
    holds err 'cloud.ply: .*point cloud'
    sed 's/data:application[^"]*/away.bin/' "$data/mirrored.gltf" >alone.gltf
    exits 1 --info alone.gltf
    holds err 'alone.gltf: .*"away.bin", which is not found'
    sed 's/count="12"/count="2000000000"/' "$data/tetra.dae" >greedy.dae
    exits 1 --info greedy.dae
    holds err '^gelatin: greedy.dae: '
    truncate -s 3G huge.stl
    exits 1 --info huge.stl
    holds err 'huge.stl: .*2 GB'
}

test_nodes_place_mirror_and_repeat_a_mesh_with_its_colours() {
    describe "$data/mirrored.gltf"
    holds out '"parts":2,.*"volume":12.5,"bbox_min":\[5.5,0,0\],"bbox_max":\[14.5,3,5\]'
    exits 0 --info "$data/mirrored.gltf"
    holds out 'nothing welded, dropped or flipped'
    exits 0 "$data/mirrored.gltf" --pins group:left --frames 1 -o a.obj
    holds a.obj '^v 5.5 0 0 0.502 0 1$'
}

# covered MODEL [OPTION...]: the tenths of the leaf's square that are drawn, seen from the front.
covered() {
    local view=(--floor off --background transparent --frames 1 --resolution 48x48 --marks off -e 'camera orbit 0,0')
    [[ -f whole.png ]] || exits 0 "$data/leaf.gltf" --cutout off "${view[@]}" -o whole.png
    exits 0 "$@" "${view[@]}" -o part.png
    for picture in whole part; do
        ffmpeg -v error -i $picture.png -vf alphaextract -f rawvideo -pix_fmt gray - | od -An -v -tu1 -w1 | awk '{n += $1} END {print n}'
    done | awk 'NR == 1 {whole = $1} NR == 2 {printf "%.0f\n", 10 * $1 / whole}'
}

# leaf LINE...: leaf.obj, with these lines as its material.
leaf() {
    cp "$data"/*.png .
    printf '%s\n' 'newmtl leaf' 'Kd 1 1 1' "$@" >leaf.mtl
    printf '%s\n' 'mtllib leaf.mtl' 'usemtl leaf' 'v '{'0 0','1 0','1 1','0 1'}' 0' 'vt '{'0 0','1 0','1 1','0 1'} \
        'f 1/1 2/2 3/3 4/4' >leaf.obj
}

test_a_mask_cuts_holes_and_gloss_does_not() {
    leaf 'map_d mask.png'
    [[ $(covered leaf.obj) == 5 ]]
    leaf 'map_Kd leaf.png'
    [[ $(covered leaf.obj) == 5 && $(covered leaf.obj --cutout off) == 10 ]]
    leaf 'map_Kd gloss.png'
    [[ $(covered leaf.obj) == 10 && $(covered leaf.obj --cutout on) == [45] ]]
    leaf 'd 0'
    exits 0 --info leaf.obj
    holds err 'warning: .*"leaf".*invisible'
}

test_gltf_alpha_modes_are_drawn_and_exported() {
    [[ $(covered "$data/leaf.gltf") == 5 ]]
    sed 's/"MASK"/"OPAQUE"/' "$data/leaf.gltf" >opaque.gltf
    [[ $(covered opaque.gltf) == 10 ]]
    sed 's/"MASK"/"BLEND"/;s/"baseColorTexture": {"index": 0}/"baseColorFactor": [0, 1, 0, 0.3]/' "$data/leaf.gltf" >blend.gltf
    [[ $(covered blend.gltf) == [2-6] ]]
    exits 0 "$data/leaf.gltf" --frames 1 -o again.glb -o again.obj -o again.gelmesh
    for again in again.{glb,obj,gelmesh}; do
        [[ $(covered "$again") == 5 ]] || fail "$again has lost its holes"
    done
}

test_a_clip_is_played_exported_and_stored() {
    exits 0 "$data/animated.gltf" -o stored.gelmesh
    for model in "$data/animated.gltf" stored.gelmesh; do
        exits 0 "$model" --play Nod --follow 1 --frames 31 -o nod.obj
        [[ $(awk '$1 == "v" && ++n == 3 {printf "%.3f %.3f", $3, $4}' nod.obj) == '1.000 0.500' ]]
        exits 0 "$model" --play 'Reach out' --follow 1 --frames 91 -o reach.obj
        [[ $(awk '$1 == "v" && ++n == 2 {printf "%.3f", $2}' reach.obj) == 2.250 ]]
    done
    exits 2 "$data/animated.gltf" --play Nid --frames 1 --headless
    holds err "no clip 'Nid'.* 1 Nod, 2 Reach out"
    exits 0 cube --play 1 --frames 1 --headless
    holds err 'warning: cube has no animation'
}

test_words_are_closed_bodies_and_never_markup() {
    describe 'text:Bi'
    holds out '"parts":3,.*"closed":true'
    # The B's two holes take 4 from the Euler characteristic of three parts.
    (($(grep -oP '"particles":\K\d+' out) - $(grep -oP '"edges":\K\d+' out) + $(grep -oP '"faces":\K\d+' out) == 2))
    describe 'text:<b>I</b>'
    holds out '"parts":8,'
    describe 'text:Ж\nΩ' --font 'DejaVu Sans Mono'
    holds out '"parts":2,.*"closed":true'
    describe text:I --depth 1
    holds out '"bbox_max":\[0\.[0-9]+,0\.7[23][0-9]*,0\.36[0-9]*\]'
}

test_a_font_is_a_name_or_a_file() {
    cp "$(find /usr/share/fonts -name DejaVuSansMono.ttf -print -quit)" 'my font.ttf'
    exits 0 text:g --font 'my font.ttf' --frames 1 -o file.obj
    exits 0 text:g --font 'DejaVu Sans Mono' --frames 1 -o name.obj
    exits 0 text:g --frames 1 -o default.obj
    cmp file.obj name.obj
    differ name.obj default.obj
    exits 1 text:g --font 'DejaVu Snas' --frames 1 --headless
    holds err "no such font.*'DejaVu Sans'"
    exits 2 --info text:
    holds err 'no words'
    exits 2 --info 'text:\n'
    holds err 'text is empty'
    exits 1 --info "text:$(printf 'w%.0s' {0..200})"
    holds err '200 characters'
}

test_a_logo_keeps_its_shapes_and_colours() {
    describe "$data/logo.svg"
    holds out '"parts":2,.*"closed":true'
    within volume 40000 46500
    exits 0 "$data/logo.svg" --frames 1 -o logo.obj
    awk '$1 == "v" && ($2 < -10 ? $5 $6 $7 != "100" : $5 $6 $7 != "001") {exit 1}' logo.obj
}

# Opening the pipe would wait for ever.
test_a_drawing_opens_no_other_file() {
    mkfifo pipe.png
    cp "$data/logo.svg" "$data/leaf.png" .
    for link in pipe.png leaf.png "file://$PWD/leaf.png" logo.svg; do
        echo "<svg xmlns='http://www.w3.org/2000/svg' xmlns:x='http://www.w3.org/1999/xlink' width='9' height='9'>
              <image x:href='$link' width='9' height='9'/></svg>" >linked.svg
        exits 1 --info linked.svg
        holds err 'linked.svg: .*blank'
    done
}

test_a_run_with_all_of_them_replays_and_rewinds() {
    cat >scene.gel <<END
detail 6
font DejaVu Sans Mono
add "text:I I" 0,0.2,0
split
add "$data/tetra.stl" 2,0.1,0
remesh 8
add "$data/animated.gltf" -2,0,0
play Nod
collider mesh "$data/animated.gltf" 0,0,-3 1
collider play 2
@5 status
@8 select 3
@8 cut 2,0.2,0 1,0.2,0
@10 status
@12 rewind 7
@12 status
@14 select 1
@14 cut 0,0.5,0 0,1,0
@18 reset
@18 status
END
    exits 0 scene.gel --frames 20 -o run.gel -o first.obj
    [[ $(grep -oP 'bodies=\K\d' out | tr -d '\n') == 4544 ]]
    [[ $(grep -oP 'hash=\K\w+' out | sed -n '1p;3p' | uniq | wc -l) == 1 ]]
    exits 0 --script run.gel -o again.obj
    lacks err diverged
    cmp first.obj again.obj
}

test_pieces_are_exported() {
    exits 0 cube --detail 4 -e 'cut 0.1,0,0 1,0,0' --frames 3 -o a.glb -o a.pc2 -o a.obj
    describe a.obj
    holds out '"parts":2,.*"closed":true'
    describe a.glb
    holds out '"parts":2,.*"closed":true'
}

run_cases
