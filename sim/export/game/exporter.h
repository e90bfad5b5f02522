/* What the steps of exporting one blueprint share. */
#ifndef CMB_EXPORT_GAME_EXPORTER_H
#define CMB_EXPORT_GAME_EXPORTER_H

#include <jansson.h>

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

/* Rewrites the units, and their hold forms, so that the game runs them exactly as we do. One may become
 * several, of which the later ones are appended unplaced. */
bool cmb_translate_units(cmb_circuit *circuit, uint64_t game, cmb_diags *diags);

/* Gives the signals of the whole, and of the tile, the names that the game has for them. Neither's signals
 * may be looked up by name afterwards. Refuses a unit whose result the new signal order would change. */
bool cmb_rename_signals(cmb_exporter *exporter);
/* What the game calls an item or entity. */
const char *cmb_renamed(const cmb_exporter *exporter, const char *name);
/* Brings what we keep but do not simulate up or down to the game: an entity's keys, or with a NULL unit the
 * blueprint's. Returns NULL if there are none. */
json_t *cmb_convert_leftovers(const cmb_exporter *exporter, const cmb_unit *unit);

void cmb_blueprint_put_json(cmb_text *out, const cmb_exporter *exporter);
void cmb_blueprint_encode(cmb_text *out, const cmb_text *json);
bool cmb_setup_script_write(cmb_text *out, cmb_exporter *exporter);

#endif
