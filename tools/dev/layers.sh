#!/bin/sh
# Fails if a folder includes from one that is not below it. With --dot it prints the folders and their
# includes as a graph instead, without the lines that others imply.
# usage: layers.sh [--dot] [ROOT]
set -eu

# From the bottom up. Folders joined by a comma stand side by side, and may not include each other.
LAYERS='sim/base sim/circuit sim/read sim/engine sim/run sim/cell,sim/debug,sim/check sim/export sim/view
    sim/workspace lua/bind lua/console lua/combsim tools/puzzle tools/library,tools/workbench tools/cli tools/dev'

dot=0
if [ "${1:-}" = --dot ]; then
    dot=1
    shift
fi
cd "${1:-$(dirname "$0")/../..}"

includes() {
    # shellcheck disable=SC2016 # a program for awk
    find sim lua tools -name node_modules -prune -o \( -name '*.[ch]' -o -name '*.def' \) -print | sort |
        xargs awk -v layers="$(echo "$LAYERS" | xargs)" -v dot=$dot '
    function folder_of(path,    name) {
        for (name in level)
            if (index(path, name "/") == 1)
                return name
        return path == "sim/combsim.h" ? "sim/workspace" : ""
    }
    function resolve(include,    i, roots, path, line) {
        for (i = split("sim lua tools", roots); i > 0; i--) {
            path = roots[i] "/" include
            if ((getline line < path) >= 0 && close(path) == 0)
                return path
        }
    }
    function refuse(why) {
        print FILENAME ":" FNR ": error: " why > "/dev/stderr"
        failed = 1
    }
    BEGIN {
        for (row = split(layers, rows); row > 0; row--)
            for (i = split(rows[row], names, ","); i > 0; i--)
                level[names[i]] = row
    }
    FNR == 1 && (from = folder_of(FILENAME)) == "" { refuse("this file is in no layer") }
    from != "" && /^[ \t]*#[ \t]*include[ \t]*["<]/ {
        split($0, parts, /["<>]/)
        path = resolve(parts[2])
        to = folder_of(path)
        if (parts[2] ~ /(^|\/)\.\.\// || (path == "" && $0 ~ /"/))
            refuse("spell \"" parts[2] "\" from sim, lua or tools")
        else if (path != "" && to != from && level[to] >= level[from])
            refuse(from " includes " path ", which is not in a layer below it")
        else if (path != "" && to != from && dot && !seen[from, to]++)
            print "\"" from "\" -> \"" to "\""
    }
    END { exit failed }'
}

if [ $dot = 0 ]; then
    includes
else
    echo "digraph layers { node [shape=box, style=rounded, fontname=\"DejaVu Sans\", height=0.3]; ranksep=0.25
        $(includes) }" | tred
fi
