/* Units' settings to and from the game's JSON, which its Lua tables mirror.
 *
 * Reading tells the old forms from the new by their keys, takes NULL or null for "missing", and never
 * fails: a missing value gets the game's default, and so does a malformed one, which sets `problem`.
 * An operator that the game lacks reads as INVALID, which cmb_settings_problem() reports.
 *
 * Reading DELETES from the JSON each key that the result holds. What remains is what the model cannot
 * say; see cmb_json_prune() and cmb_json_restore(). */
#ifndef CMB_READ_BLUEPRINT_BEHAVIOR_H
#define CMB_READ_BLUEPRINT_BEHAVIOR_H

#include <jansson.h>

#include "circuit/game_needs.h"

/* Zero it and set `circuit`, which interns the signals and whose era settles what the keys cannot. */
typedef struct cmb_behavior_reader {
    cmb_circuit *circuit;
    cmb_arena arena;   /* holds the lists and strings of the results, until they are interned */
    char problem[120]; /* about the first malformed value, or empty */
} cmb_behavior_reader;

/* Also makes the reader ready for another use. */
void cmb_behavior_reader_free(cmb_behavior_reader *reader);

/* A whole entity: its `control_behavior`, and a lamp's or panel's own keys. The result is interned. */
const cmb_settings *cmb_settings_from_json(cmb_behavior_reader *reader, cmb_kind kind, json_t *entity);

/* A combinator's parameters, or a source's whole behaviour. The result is not interned. */
cmb_settings cmb_parameters_from_json(cmb_behavior_reader *reader, cmb_kind kind, json_t *parameters);
cmb_condition cmb_take_enable_condition(cmb_behavior_reader *reader, json_t *object, const char *key);
/* {type, name, quality}. Without a name it is CMB_SIGNAL_NONE. This one deletes nothing. */
cmb_signal cmb_signal_from_json(cmb_behavior_reader *reader, const json_t *signal);
/* Sets `problem`, unless there is one. */
void cmb_behavior_complain(cmb_behavior_reader *reader, const char *key, const char *wanted);
/* {r, g, b} or a list of three, from 0 to 1, or to 255 if one is above 1. This one deletes nothing. */
uint32_t cmb_color_from_json(const json_t *color);

/* Writing gives new references. The old forms leave out what they have no key for, so a caller that
 * must lose nothing asks cmb_settings_fit_form() first. */
typedef struct cmb_behavior_writer {
    const cmb_signals *signals;
    cmb_era form; /* 0_12 is as 1_1, but calls an arithmetic combinator's right operand `constant` */
    bool full;    /* spell out defaults, as the Lua API does and blueprints do not */
} cmb_behavior_writer;

/* Adds `control_behavior`, if there is anything to put in it, and a lamp's or panel's own keys. */
void cmb_settings_to_json(const cmb_behavior_writer *writer, const cmb_settings *settings, json_t *entity);

/* NULL for CMB_SIGNAL_NONE. */
json_t *cmb_signal_to_json(const cmb_behavior_writer *writer, cmb_signal signal);
json_t *cmb_enable_condition_to_json(const cmb_behavior_writer *writer, const cmb_condition *condition);

/* A combinator's parameters, or a source's whole behaviour: `is_on`, and `filters` or `sections`. */
json_t *cmb_parameters_to_json(const cmb_behavior_writer *writer, const cmb_settings *settings);

#endif
