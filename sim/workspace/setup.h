/* The options that set a circuit up, which mean the same on the command line, in Lua and in C. */
#ifndef CMB_WORKSPACE_SETUP_H
#define CMB_WORKSPACE_SETUP_H

#include "run/sim.h"

typedef struct cmb_option {
    const char *name;  /* without dashes; NULL ends a table */
    const char *value; /* what its value looks like, or NULL for a flag */
    const char *help;
} cmb_option;

extern const cmb_option cmb_setup_options[];

typedef struct cmb_setup_press {
    const char *unit;
    int64_t tick;
} cmb_setup_press;

/* All zeros is the defaults. Strings are NULL when not given. */
typedef struct cmb_setup {
    const char *circuit;            /* a path, "-", or a library name */
    const cmb_source *circuit_text; /* borrowed; used instead of a file, and may include only the library */
    const char *pick, *rule, *pattern;
    const cmb_source *pattern_text; /* borrowed; used instead of a file */
    cmb_grid grid;                  /* its size is 0 when not given */
    cmb_point pitch, origin;
    int64_t at_x, at_y;
    double soup;
    bool has_edge, has_at, has_soup;
    bool for_game_1_1; /* a generated cell is the one that Factorio 1.1 can build */
    bool quiet;        /* leave out the warnings of check/check.h */
    int64_t first_run; /* its generations, if known. It only saves `auto` a change of engine */
    uint64_t seed;
    const cmb_engine_type *engine;
    cmb_engine_options engine_options;
    CMB_LIST(cmb_setup_press) presses;
    cmb_arena arena;
} cmb_setup;

/* Sets one of cmb_setup_options from its text, which is copied. */
bool cmb_setup_set(cmb_setup *setup, const char *name, const char *value, cmb_diags *diags);
/* Names the circuit, or the pattern if that is what the name stands for and none has been set. */
void cmb_setup_name(cmb_setup *setup, const char *name);
void cmb_setup_free(cmb_setup *setup);

/* The circuit alone, made into a tile if the set-up repeats a blueprint. NULL on failure. */
cmb_circuit *cmb_setup_circuit(const cmb_setup *setup, cmb_diags *diags);
/* The circuit on its grid with its pattern loaded, at tick 0. NULL on failure. */
cmb_sim *cmb_setup_open(const cmb_setup *setup, cmb_diags *diags);
/* The same for a circuit that the caller made. Takes it, on failure too. */
cmb_sim *cmb_setup_open_circuit(const cmb_setup *setup, cmb_circuit *circuit, cmb_diags *diags);

#endif
