#!/bin/sh
# Usage: embed.sh FONT CAPTION_FONT FILE...
# Prints C that holds the files, for assets.h. The assembler reads them, which is far quicker than compiling arrays.
set -eu

if [ ! -f "$1" ]; then
    echo "The font DejaVu Sans Mono is missing: install fonts-dejavu-core, or pass FONT=PATH to make." >&2
    exit 1
fi

echo '#include "app/inputs/assets.h"'
count=0
rows=
for file; do
    name=${file##*/}
    [ "$count" -ne 0 ] || name=font.ttf
    [ "$count" -ne 1 ] || name=caption.ttf
    printf '__asm__(".pushsection .rodata\\n.balign 16\\nasset_%d: .incbin \\"%s\\"\\n.popsection");\n' "$count" "$file"
    printf 'extern const char asset_%d[] __attribute__((visibility("hidden")));\n' "$count"
    rows="$rows{\"$name\", asset_$count, $(wc -c <"$file")}, "
    count=$((count + 1))
done
echo "const asset assets[] = {$rows{NULL, NULL, 0}};"
