/* One open circuit, and all that a user does with it. The command line, Lua, combsim.h and the workbench
 * translate their user's words into these calls, and so give the same answers.
 *
 * A function that takes options reads those of the table declared with it. */
#ifndef CMB_WORKSPACE_WORKSPACE_H
#define CMB_WORKSPACE_WORKSPACE_H

#include <stdio.h>

#include "cell/analyze.h"
#include "cell/reverse.h"
#include "cell/verify.h"
#include "check/check.h"
#include "debug/why.h"
#include "export/convert.h"
#include "run/history.h"
#include "view/recorder.h"
#include "workspace/setup.h"

/* How far a run goes unless the user says, in steps, and how long a pattern is watched for its fate. */
enum { CMB_USUAL_STEPS = 100, CMB_WATCHED_GENERATIONS = 100000, CMB_COMPARED_TICKS = 1000 };

/* The game console is written in Lua, which lies above this layer; see lua/console/console.h. */
typedef struct cmb_console cmb_console;
struct cmb_workspace;

typedef struct cmb_console_type {
    cmb_console *(*create)(const struct cmb_workspace *workspace);
    cmb_outcome (*run)(cmb_console *console, const cmb_source *script, cmb_diags *diags);
    void (*destroy)(cmb_console *console);
    cmb_lua_rule_reader *read_rule;
} cmb_console_type;

/* What a front end lends to a workspace. All but the console may be NULL. */
typedef struct cmb_host {
    const cmb_console_type *console;
    FILE *script_output;
    const volatile sig_atomic_t *interrupt;
    void (*reading)(void *context, const char *path); /* told of each file before it is read */
    void *context;
} cmb_host;

typedef struct cmb_recording cmb_recording;

/* Read the fields freely; change them through the functions. */
typedef struct cmb_workspace {
    cmb_circuit *circuit; /* the simulation's, if there is one */
    cmb_sim *sim;         /* NULL for CMB_FOR_READING and CMB_FOR_CHECKING */
    cmb_setup_facts facts;
    cmb_parameters parameters; /* as they were filled in; a snapshot has none */
    cmb_host host;
    cmb_console *console;   /* NULL until a script runs */
    int64_t script_seconds; /* the time limit of one script, or of one tick's handlers; 0 for the default */
    uint64_t selected;      /* the number of the entity under the player's cursor, or 0 */
    char *script_folder;    /* where scripts may write, or NULL */
    cmb_rule_finder rules;
    const char *rule_path;   /* the file that the set-up's rule was given as, or NULL */
    cmb_arena arena;         /* for those two */
    CMB_LIST(char *) inputs; /* the files that were read, which nothing may overwrite */
    CMB_LIST(cmb_recording *) recordings;
} cmb_workspace;

/* Loads the circuit and its pattern, checks the files that the set-up's options are to write, and runs
 * the scripts. NULL on failure. */
cmb_workspace *cmb_workspace_open(const cmb_setup *setup, const cmb_host *host, cmb_diags *diags);
/* Takes NULL. The files of recordings that were not ended stay as they were. */
void cmb_workspace_close(cmb_workspace *workspace);

/* Running (workspace.c). Beside these, run/sim.h, run/cells.h and run/history.h work on the simulation. */

/* Game console commands, which share their globals. */
cmb_outcome cmb_workspace_command(cmb_workspace *workspace, const cmb_source *script, cmb_diags *diags);
cmb_outcome cmb_workspace_script(cmb_workspace *workspace, const char *path, cmb_diags *diags);
/* Puts the entity of that name or number under the player's cursor, or with NULL none. */
bool cmb_workspace_select(cmb_workspace *workspace, const char *entity, cmb_diags *diags);
/* The ticks in a step: a generation, or one tick if the circuit is no cell. */
int64_t cmb_workspace_period(const cmb_workspace *workspace);
/* From the present tick to the start of the step so many ahead, or if that is negative, behind. */
int64_t cmb_workspace_ticks_to(const cmb_workspace *workspace, int64_t steps);
/* Leaves *ticks alone unless an option gives them. */
extern const cmb_option cmb_duration_options[];
bool cmb_workspace_duration(const cmb_workspace *workspace, const cmb_options *options, int64_t *ticks,
                            cmb_diags *diags);
/* What the stop condition that ended the last run says. It may be anybody's text. */
const char *cmb_workspace_stop_message(const cmb_workspace *workspace);

/* Editing (edits.c). Each checks that its place is on the board. */

bool cmb_workspace_check_area(const cmb_workspace *workspace, cmb_rect tiles, cmb_diags *diags);
/* Gives the unit another formula of its kind. */
bool cmb_workspace_edit(cmb_workspace *workspace, cmb_site site, const char *formula, cmb_diags *diags);
bool cmb_workspace_press(cmb_workspace *workspace, cmb_site site, int64_t tick, cmb_diags *diags);
/* Adds the signals to the wire from the next tick on, in place of those driven before. */
bool cmb_workspace_drive(cmb_workspace *workspace, cmb_probe wire, const cmb_set *signals, cmb_diags *diags);
bool cmb_workspace_get_cell(cmb_workspace *workspace, int64_t x, int64_t y, int *state, cmb_diags *diags);
bool cmb_workspace_set_cell(cmb_workspace *workspace, int64_t x, int64_t y, int64_t state, cmb_diags *diags);
/* Puts the cells that are not 0 over the board, once the generation has ended. */
bool cmb_workspace_stamp(cmb_workspace *workspace, const cmb_board *cells, cmb_diags *diags);
/* Replaces the whole board. On a torus, this and a stamp may lie anywhere, and wrap around. */
bool cmb_workspace_load(cmb_workspace *workspace, const cmb_board *cells, cmb_diags *diags);

/* Output (outputs.c). No file that the workspace has read is overwritten, except that a resumed snapshot
 * may be saved over itself. */

/* Checks each file that the options are to write, without touching it. */
bool cmb_workspace_check_outputs(const cmb_workspace *workspace, const cmb_options *options,
                                 cmb_diags *diags);
bool cmb_workspace_write(const cmb_workspace *workspace, const char *path, const cmb_text *bytes,
                         cmb_diags *diags);
bool cmb_workspace_save(cmb_workspace *workspace, const char *path, cmb_diags *diags);
/* Appends what `--print WHAT` shows. */
bool cmb_workspace_report(cmb_workspace *workspace, const char *what, cmb_text *out, cmb_diags *diags);
/* cmb_convert(). A plane that nobody asked for is exported as its pattern with a margin. */
bool cmb_workspace_convert(cmb_workspace *workspace, cmb_form form, cmb_export_options options, cmb_text *out,
                           cmb_text *script, cmb_diags *diags);
/* Appends the circuit alone, with its edits. Those of single copies of a tile cannot be among them, and a
 * warning says so. */
void cmb_workspace_netlist(const cmb_workspace *workspace, cmb_text *out, cmb_diags *diags);
/* What a bare command line asks for: the whole board if it set one up, else the block that repeats. */
cmb_export_options cmb_workspace_export_options(const cmb_workspace *workspace, const cmb_options *options);
/* The findings of `check`, about the circuit with its edits. */
void cmb_workspace_check(const cmb_workspace *workspace, cmb_findings *findings);
/* In drawing.c. The values are the simulation's. */
extern const cmb_option cmb_draw_options[];
/* Refuses before a run the options that a wiring diagram would refuse after it. */
bool cmb_workspace_check_drawing(cmb_workspace *workspace, const cmb_options *options, cmb_diags *diags);
bool cmb_workspace_draw(cmb_workspace *workspace, const cmb_options *options, bool with_values,
                        cmb_diags *diags);
extern const cmb_option cmb_why_options[];
/* For refusing them before a run. */
bool cmb_check_why_options(const cmb_options *options, cmb_diags *diags);
/* Appends the explanation unless `text` is NULL, and draws it if the options name a file.
 * free(why->items) releases the tree, on failure too. */
bool cmb_workspace_why(cmb_workspace *workspace, cmb_probe probe, const cmb_options *options, cmb_why *why,
                       cmb_text *text, cmb_diags *diags);

/* Recording (recording.c). */

extern const cmb_option cmb_recording_options[], cmb_view_options[];
bool cmb_read_view(const cmb_options *options, cmb_recorder_options *view, cmb_diags *diags);
/* Appends the wires that the options named "probe" give. */
bool cmb_workspace_probes(const cmb_workspace *workspace, const cmb_options *options, cmb_probes *probes,
                          cmb_diags *diags);
/* Waveforms follow `probes`, or if there are none, every wire. Of an open board, a recording
 * takes the part that the cells will reach in the next `ticks`. NULL on failure. */
cmb_recording *cmb_recording_start(cmb_workspace *workspace, const cmb_options *options,
                                   const cmb_probes *probes, int64_t ticks, cmb_diags *diags);
/* With `keep`, completes every file that it can, and appends the timing table to `table` if one was asked
 * for. The recording lasts until the workspace is closed, and ending it again does nothing. */
bool cmb_recording_end(cmb_recording *recording, bool keep, cmb_text *table, cmb_diags *diags);
/* Appends a timing table of those ticks, or unless `path` is NULL draws them there, and comes back to the
 * present. Recordings do not see it. */
bool cmb_workspace_timing(cmb_workspace *workspace, const cmb_probes *probes, int64_t from, int64_t to,
                          cmb_text *table, const char *path, cmb_diags *diags);

/* Automata (automata.c). */

extern const cmb_option cmb_generate_options[], cmb_verify_options[], cmb_reverse_options[];
/* Appends the netlist of a cell, and unless `cost` is NULL a line about its size. */
bool cmb_generate_cell(const char *rule, const cmb_options *options, const cmb_host *host, cmb_text *netlist,
                       cmb_text *cost, cmb_diags *diags);

typedef struct cmb_verification {
    cmb_verdict verdict;
    cmb_text report;
    cmb_text counterexample;             /* a pattern file, in the format of the option "output" */
    int64_t generation, x, y;            /* where that first goes wrong */
    char found_rule[CMB_RULE_NAME_SIZE]; /* empty if one was given or declared */
} cmb_verification;

/* The caller frees both texts, on failure too. */
bool cmb_workspace_verify(const cmb_workspace *workspace, const cmb_options *options,
                          cmb_verification *result, cmb_diags *diags);

/* Looks for a board that becomes the present one. What it finds has been run through the circuit. */
bool cmb_workspace_reverse(cmb_workspace *workspace, const cmb_options *options, cmb_predecessor *found,
                           cmb_diags *diags);

#endif
