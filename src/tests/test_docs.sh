#!/usr/bin/env bash
# Runs what the README and the manual show, small, headless and cut to a few frames, in one scratch folder a page:
#   - in a ```sh block, each line that calls gelatin, at its start, after a pipe or through GNU parallel;
#   - in a table, each `gelatin ...` that starts a cell;
#   - each ```gel block, as a script, which later lines may use if its first line is `# NAME.gel`.
# A model or image that a line reads, and that no earlier line wrote, is supplied. Links must lead somewhere.
# shellcheck disable=SC2016 # the backquotes are Markdown's
set -uo pipefail

REAL_GELATIN=$(realpath "$1")
export REAL_GELATIN
project=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

mkdir "$scratch/bin"
cat >"$scratch/bin/gelatin" <<'END'
#!/usr/bin/env bash
case " $* " in
*' --info '* | *' --help '* | *' --version '* | *' --generate '*) exec "$REAL_GELATIN" "$@" ;;
*' --trim '*) exec "$REAL_GELATIN" "$@" --headless --no-config --frames 3 --resolution 64x48 --trim 0:2 ;;
*) exec "$REAL_GELATIN" "$@" --headless --no-config --frames 3 --resolution 64x48 ;;
esac
END
chmod +x "$scratch/bin/gelatin"
cat >"$scratch/sample.obj" <<'END'
v 0 0 0
v 1 0 0
v 0 1 0
v 0 0 1
vt 0 0
vt 1 0
vt 0 1
f 1/1 3/2 2/3
f 1/1 2/2 4/3
f 1/1 4/2 3/3
f 2/1 3/2 4/3
END
printf '#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\200\200\200\201\200\200\200\201' >"$scratch/sample.hdr"
cp src/tests/data/import/logo.svg "$scratch/sample.svg"
cp src/tests/data/import/animated.gltf "$scratch/sample.glb"
export PATH=$scratch/bin:$PATH HOME=$scratch
gelatin "$scratch/sample.obj" -o "$scratch/sample.png" || exit

supply_inputs() {
    local name
    while read -r name; do
        [ -e "$name" ] || install -D -m 644 "$scratch/sample.${name##*.}" "$name"
    done < <(sed -E "s/ (-o|--output)[ =]('[^']*'|\"[^\"]*\"|[^ ]*)//g" <<<"$1" | grep -oP '(?<![\w./~%-])\w[\w./-]*\.(obj|png|hdr|svg|glb)\b')
}

# report WHERE COMMAND...
report() {
    if "${@:2}" >"$scratch/said.txt" 2>&1 </dev/null; then
        echo "ok $1"
    elif grep -q 'built without it' "$scratch/said.txt"; then
        echo "skipped $1, which needs Embree"
    else
        echo "not ok $1: ${*:2}"
        cat "$scratch/said.txt"
        status=1
    fi
}

run_script() {
    local name=block.gel
    [[ $2 =~ ^#\ ([[:alnum:]_-]+\.gel) ]] && name=${BASH_REMATCH[1]}
    printf '%s' "$2" >"$name"
    supply_inputs "$2"
    report "$1" gelatin --script "$name"
}

run_page() {
    local line cell kind='' text='' number=0 call='^(build/)?gelatin( |$)|\| *gelatin |^parallel .*gelatin '
    while IFS= read -r line; do
        number=$((number + 1))
        if [[ $line == '```'* ]]; then
            [ "$kind" != gel ] || run_script "$1:$number" "$text"
            kind=${line#'```'} text=''
        elif [ "$kind" = gel ]; then
            text+=$line$'\n'
        elif [ "$kind" = sh ] && [[ $line == *\\ ]]; then
            text+=${line%\\}
        elif [ "$kind" = sh ]; then
            line=$text$line text=''
            [[ $line =~ $call ]] || continue
            supply_inputs "$line"
            report "$1:$number" bash -c "${line#build/}"
        elif [[ $line == *'| `gelatin '* ]]; then
            while read -r cell; do
                supply_inputs "$cell"
                report "$1:$number $cell" bash -c "$cell"
            done < <(grep -oP '\| `\Kgelatin [^`]*' <<<"$line")
        fi
    done <"$project/$1"
}

# The anchors that a page's headings get.
anchors() {
    sed -nE '/^```/,/^```/d; s/^#+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

links_lead_somewhere() {
    local link file broken=0
    while read -r link; do
        file=$project/$(dirname "$1")/${link%%#*}
        [[ $link != '#'* ]] || file=$project/$1
        if [ ! -e "$file" ] || { [[ $link == *'#'* ]] && ! grep -qxF "${link#*#}" <(anchors "$file"); }; then
            echo "$link is not there" && broken=1
        fi
    done < <(grep -oP '(\]\(|src=")\K(?!\w+:)[^)"]+' "$project/$1")
    return "$broken"
}

status=0
for page in README.md docs/*.md; do
    mkdir -p "$scratch/pages/$page"
    cd "$scratch/pages/$page" || exit
    run_page "$page" || status=1
    report "$page links" links_lead_somewhere "$page"
done
exit $status
