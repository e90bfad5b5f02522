# The four front ends give equal answers. The table is in scenarios.mjs.

load ../support/helpers

@test "the front ends agree" {
    need_node
    node "$ROOT/tests/frontends/scenarios.mjs"
}
