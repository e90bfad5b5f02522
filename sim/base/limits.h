/* How much input we take. docs/limits.md states each of these, and a refusal names the one it hit. */
#ifndef CMB_BASE_LIMITS_H
#define CMB_BASE_LIMITS_H

#include <stdint.h>

#define CMB_LIMIT_UNPACKED_BYTES ((size_t)512 << 20)
#define CMB_LIMIT_NESTING 100
#define CMB_LIMIT_ENTITIES 2000000
#define CMB_LIMIT_INCLUDE_DEPTH 32
#define CMB_LIMIT_STIMULI 1000000
#define CMB_LIMIT_PARAMETERS 1000
#define CMB_LIMIT_EXPANDED_TOKENS 50000000
#define CMB_LIMIT_GRID_SIDE ((int64_t)1 << 24)
#define CMB_LIMIT_GRID_TILES ((int64_t)1 << 30)
#define CMB_LIMIT_TILE_SIDE 32
#define CMB_LIMIT_FLAT_UNITS ((int64_t)20000000)
#define CMB_LIMIT_REACH_STEPS ((size_t)50000000)
#define CMB_LIMIT_EVENT_SLOTS ((size_t)1 << 27)
#define CMB_LIMIT_KERNEL_GATES 1000000
#define CMB_LIMIT_VERILOG_REGISTERS ((size_t)1000000)
#define CMB_LIMIT_VERILOG_BYTES ((size_t)512 << 20)
#define CMB_LIMIT_VERILOG_SORTED_SIGNALS 256
#define CMB_LIMIT_COINCIDING_PAIRS 2000000
#define CMB_LIMIT_WIRE_OFFSET 64
#define CMB_LIMIT_POSITION 10000000.0
#define CMB_LIMIT_PATTERN_CHUNKS ((size_t)1 << 17)
#define CMB_LIMIT_PROOF_WORK ((size_t)40000000)
#define CMB_LIMIT_PROOF_TICKS 1000
#define CMB_LIMIT_IDLE_TICKS 1024
#define CMB_LIMIT_LISTED_CHUNKS ((size_t)1 << 24)
#define CMB_LIMIT_WATCHED_CHUNKS ((size_t)1 << 20)
#define CMB_LIMIT_COORDINATE ((int64_t)1 << 60)
#define CMB_LIMIT_PATTERN_COORDINATE (CMB_LIMIT_COORDINATE / 4)
#define CMB_LIMIT_TICK ((int64_t)1 << 60)
#define CMB_LIMIT_DIAGRAM_BOXES 600
#define CMB_LIMIT_DIAGRAM_SPAN 5000
#define CMB_LIMIT_FLOOR_TILES (1 << 26)
#define CMB_LIMIT_SWITCHED_COMBINATORS 1000
#define CMB_LIMIT_PLAN_ENTITIES 20000
#define CMB_LIMIT_PICTURE_SIDE 16384
#define CMB_LIMIT_RECORDING_BYTES (1 << 30)

/* Rules, and the cells that are generated for them. */
#define CMB_LIMIT_RULE_RANGE 16
#define CMB_LIMIT_RULE_BYTES (16 << 20)
#define CMB_LIMIT_RULE_WORK ((size_t)1 << 27)
#define CMB_LIMIT_LUA_NEIGHBORS 48
#define CMB_LIMIT_LUA_CALL_SECONDS 1
#define CMB_LIMIT_LUA_CASES (1 << 24)
#define CMB_LIMIT_CELL_CONDITIONS ((size_t)1000000)

/* Console scripts. The time is that of one script, or of one tick's handlers; --script-time sets another.
 * Setup scripts visit every cell, so a grid adds a second for so many tiles. */
#define CMB_LIMIT_SCRIPT_SECONDS 10
#define CMB_LIMIT_SCRIPT_TILES_A_SECOND 10000
#define CMB_LIMIT_SCRIPT_ADDED_SECONDS 290
#define CMB_LIMIT_SCRIPT_BYTES ((size_t)512 << 20)
#define CMB_LIMIT_SCRIPT_FILES 10000
#define CMB_LIMIT_SCRIPT_FILE_BYTES ((size_t)1 << 30)
#define CMB_LIMIT_SCRIPT_TABLE_VALUES 1000000
#define CMB_LIMIT_SCRIPT_TABLE_BYTES ((size_t)16 << 20)

/* What the workbench takes from its page. */
#define CMB_LIMIT_REQUEST_BYTES ((size_t)32 << 20)
#define CMB_LIMIT_STAMP_CELLS 250000
/* What it keeps. */
#define CMB_LIMIT_UNDO_STEPS ((size_t)200)
#define CMB_LIMIT_UNDO_BYTES ((size_t)512 << 20)

#endif
