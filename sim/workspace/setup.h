/* The options that set a circuit up, and the simulation that they give. */
#ifndef CMB_WORKSPACE_SETUP_H
#define CMB_WORKSPACE_SETUP_H

#include "read/parameters.h"
#include "read/rule/file.h"
#include "run/sim.h"
#include "workspace/options.h"

/* Those that choose the circuit, and those that matter only once it runs. */
extern const cmb_option cmb_circuit_options[], cmb_setup_options[];
/* By cmb_edge, and then NULL. */
extern const char *const cmb_edge_names[];

#define CMB_RULES_OPTION CMB_OPTION("rules", "DIR", "a folder with the files of rules that are given by name")

typedef enum cmb_purpose {
    CMB_FOR_RUNNING,
    CMB_FOR_BUILDING, /* in the game, so a board that was not asked for has edges */
    CMB_FOR_READING,  /* the circuit alone */
    CMB_FOR_CHECKING, /* the same, without the warnings that the caller is about to give */
} cmb_purpose;

/* In place of a number of megabytes. */
enum { CMB_HISTORY_NEVER = 0, CMB_HISTORY_IF_SMALL = -1, CMB_HISTORY_ALWAYS = -2 };

/* What a set-up turned out to hold. */
typedef struct cmb_setup_facts {
    bool resumed, snapshot_file;
    bool has_cells;        /* a pattern or a soup */
    bool has_board;        /* those, a grid or a snapshot */
    bool sized_by_pattern; /* a pattern was given no grid */
    bool plane_by_default; /* nor an edge, and so has the endless plane */
} cmb_setup_facts;

typedef struct cmb_setup_press {
    const char *unit;
    int64_t tick;
} cmb_setup_press;

/* All zeros is the defaults. Strings are NULL when not given. */
typedef struct cmb_setup {
    /* What the front end fills in; all borrowed. */
    const char *circuit;            /* a path, "-", or a library name; or a pattern's */
    const cmb_source *circuit_text; /* used instead of a file, and may include only the library */
    const cmb_source *pattern_text; /* used instead of a file */
    cmb_purpose purpose;
    bool tests_rule;            /* `rule` is what a named cell is held to, and need not be what it claims */
    int64_t history;            /* megabytes for going back in time */
    int64_t last_step;          /* no run will go past this generation, unless that is 0 */
    cmb_setup_facts *facts;     /* filled in, unless NULL */
    cmb_parameters *parameters; /* likewise */
    cmb_lua_rule_reader *read_lua_rule; /* or NULL */

    /* What the options say. */
    const cmb_options *options; /* all that cmb_setup_read() was given, or NULL */
    const char *pick, *rule, *rules, *pattern;
    cmb_grid grid; /* its size is 0 when not given */
    cmb_point pitch, origin;
    int64_t at_x, at_y;
    double soup;
    bool has_edge, has_at, has_soup, has_seed, has_settle;
    bool keeps_long_wires;
    bool for_game_1_1; /* a generated cell is the one that Factorio 1.1 can build */
    uint64_t seed;
    const cmb_engine_type *engine;
    cmb_engine_options engine_options;
    CMB_LIST(cmb_setup_press) presses;
    CMB_LIST(cmb_given) stimuli; /* each "set", "pulse" and "stimulus" */
    CMB_LIST(const char *) scripts, arguments;
    const char *game_data, *selected, *script_folder;
    int64_t settle, script_seconds;
    cmb_arena arena;
} cmb_setup;

/* Sets one option of the two tables from its text, which is copied. */
bool cmb_setup_set(cmb_setup *setup, const char *name, const char *value, cmb_diags *diags);
/* Sets all those among `options`, which must outlive the set-up. Free it on failure too. */
bool cmb_setup_read(cmb_setup *setup, const cmb_options *options, cmb_diags *diags);
void cmb_setup_free(cmb_setup *setup);

/* Where its rules' files are looked for. It borrows from the set-up. */
cmb_rule_finder cmb_setup_rule_finder(const cmb_setup *setup);

/* The circuit alone, made into a tile if the set-up repeats a blueprint. NULL on failure. */
cmb_circuit *cmb_setup_circuit(const cmb_setup *setup, cmb_diags *diags);
/* The circuit on its grid with its pattern loaded, at tick 0. NULL on failure. */
cmb_sim *cmb_setup_open(const cmb_setup *setup, cmb_diags *diags);
/* The same for a circuit that the caller made. Takes it, on failure too. */
cmb_sim *cmb_setup_open_circuit(const cmb_setup *setup, cmb_circuit *circuit, cmb_diags *diags);
/* A new simulation of an open board's present cells, on the board that CMB_FOR_BUILDING would give them. */
cmb_sim *cmb_setup_enclose(cmb_sim *open, cmb_diags *diags);

#endif
