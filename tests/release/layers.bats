# The check that folders include only downward.

load ../support/helpers

@test "the layer check passes, and fails on a planted include" {
    cp -r "$ROOT/sim" "$ROOT/lua" .
    mkdir tools
    cp -r "$ROOT"/tools/{cli,workbench,puzzle} tools
    "$ROOT/tools/dev/layers.sh" .
    echo '#include "run/sim.h"' >sim/circuit/upward.c
    echo '#include <debug/why.h>' >sim/cell/sideways.c
    echo '#include "../view/frame.h"' >sim/run/relative.c
    mkdir sim/new && echo '/* lost */' >sim/new/stray.c
    for fault in circuit/upward.c:1 cell/sideways.c:1 run/relative.c:1 new/stray.c:1; do
        expect_failure 123 "sim/$fault: error" "$ROOT/tools/dev/layers.sh" .
    done
}
