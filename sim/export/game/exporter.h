/* What the steps of exporting one blueprint share. */
#ifndef CMB_EXPORT_GAME_EXPORTER_H
#define CMB_EXPORT_GAME_EXPORTER_H

#include <jansson.h>

#include "circuit/entity_facts.h"
#include "circuit/reach.h"
#include "export/layout/color.h"

/* Zero it before use. It points into itself, so it must not be moved. */
typedef struct cmb_exporter {
    uint64_t from, game; /* the version that the circuit was made for, or 0, and the one to write */
    bool built;          /* see cmb_circuit_is_built() */
    bool is_block;       /* it is to be stamped side by side */
    cmb_world world;     /* our own copy of the tile, on the grid to export */
    cmb_board board;
    cmb_coloring coloring;
    cmb_circuit *whole;   /* every entity */
    uint32_t switch_unit; /* of the whole, or CMB_NONE */
    json_t *substitutes;  /* by name, the signals that the game would not tell apart or does not have */
    json_t *rules;        /* the rows of keys.def that have been parsed, by their text */
    char lack[160];       /* see cmb_lacks() */
    size_t broken_extras;
    cmb_diags *diags;
} cmb_exporter;

static inline cmb_era cmb_era_of(uint64_t game)
{
    return cmb_circuit_era(&(cmb_circuit){.game = game});
}

static inline const char *cmb_game_name(uint64_t game)
{
    return game >= CMB_GAME(2, 1, 0) ? "2.1" : game >= CMB_GAME(2, 0, 0) ? "2.0" : "1.1";
}

/* 1 from 1.1 or before to 2.0 or later, -1 the other way, and otherwise 0. */
static inline int cmb_era_step(const cmb_exporter *exporter)
{
    return (exporter->game >= CMB_GAME_2) - (cmb_game_or_latest(exporter->from) >= CMB_GAME_2);
}

/* Whether the wires of the whole are those that the netlist's author named, each once. */
static inline bool cmb_exports_own_wires(const cmb_exporter *exporter)
{
    return !exporter->built && exporter->world.grid.width * exporter->world.grid.height == 1 &&
           !cmb_circuit_is_cell(exporter->world.circuit) &&
           cmb_circuit_largest_offset(exporter->world.circuit) == 0;
}

/* Empty if the key is missing. */
static inline const char *cmb_member_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? text : "";
}

/* Notes what the game lacks. The first note stays, for the step that is under way to refuse with. */
void cmb_lacks(cmb_exporter *exporter, const char *format, ...) CMB_PRINTF(2, 3);
bool cmb_refuse_unit(cmb_diags *diags, const cmb_circuit *circuit, uint32_t unit, uint64_t game,
                     const char *lack);
/* An `extra` as an object, which is empty for NULL; and the reverse, which takes the object. */
json_t *cmb_open_extra(cmb_exporter *exporter, const char *extra);
const char *cmb_close_extra(cmb_exporter *exporter, json_t *keys);

/* Rewrites the units, and their hold forms, so that the game runs them exactly as we do. One may become
 * several, of which the later ones are appended unplaced. */
bool cmb_translate_units(cmb_circuit *circuit, uint64_t game, cmb_diags *diags);

/* Gives the signals of the whole, and of the tile, the names that the game has for them. Neither's signals
 * may be looked up by name afterwards. Refuses a unit whose result the new signal order would change. */
bool cmb_rename_signals(cmb_exporter *exporter);
/* These give the game's names to one thing, to all that the keys name, and to the tags of rich text. The
 * first two note what it lacks. */
const char *cmb_require_name(cmb_exporter *exporter, cmb_signal_type type, const char *name);
void cmb_rename_within(cmb_exporter *exporter, json_t *keys);
const char *cmb_rename_tags(const cmb_exporter *exporter, const char *text);

/* These bring what we keep of the whole, but do not simulate, into the game's form. The second also repeats
 * it with the grid, on which each copy's entity numbers are `last_id` higher. */
bool cmb_convert_entities(cmb_exporter *exporter);
bool cmb_convert_header(cmb_exporter *exporter, uint32_t last_id);
void cmb_convert_keys(cmb_exporter *exporter, json_t *entity, const char *type, bool wired);

json_t *cmb_point_to_json(cmb_point at);
void cmb_blueprint_put_json(cmb_text *out, const cmb_exporter *exporter);
void cmb_blueprint_encode(cmb_text *out, const cmb_text *json);
bool cmb_setup_script_write(cmb_text *out, cmb_exporter *exporter);

#endif
