#!/bin/sh
# Writes C for a table of files; see sim/base/embedded.h.
# usage: embed.sh NAME FOLDER FILE...
set -eu
name=$1 folder=$2
shift 2

echo '#include "base/embedded.h"'
number=0
for file; do
    number=$((number + 1))
    echo "static const unsigned char file${number}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
done
echo "const cmb_source cmb_embedded_${name}[] = {"
number=0
for file; do
    number=$((number + 1))
    echo "{\"${file#"$folder"/}\", (const char *)file$number, sizeof file$number - 1},"
done
echo '{0}};'
