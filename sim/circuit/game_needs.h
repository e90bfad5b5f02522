/* Which game first had a setting or an entity. Nothing here changes how a circuit runs. */
#ifndef CMB_CIRCUIT_GAME_NEEDS_H
#define CMB_CIRCUIT_GAME_NEEDS_H

#include "base/diag.h"
#include "circuit/circuit.h"

/* The newest feature that something uses. All zeros if every game has all of it. */
typedef struct cmb_need {
    uint64_t game;
    const char *feature; /* reads after "lacks": "else-outputs" */
} cmb_need;

cmb_need cmb_settings_need(const cmb_signals *signals, const cmb_settings *settings);
/* Of the entity itself, whatever its settings: its name, quality and direction, and that it has wires. */
cmb_need cmb_entity_need(const cmb_circuit *circuit, const cmb_unit *unit);
/* Whether 1.1, or from 2.0 the newer game, has this one of the known signals. */
bool cmb_game_has_signal(uint64_t game, const cmb_prototype *known);
/* A game of 0 is the latest, and one without a patch number, such as 2.0, is the last of its series. */
bool cmb_game_meets(uint64_t game, cmb_need need);
/* Whether that era's JSON has keys for all of these settings. A decider's era is not looked at. */
bool cmb_settings_fit_form(const cmb_settings *settings, cmb_era form);

/* Whether the circuit's own game lacks something of the unit or its hold form. If so, appends which unit,
 * what it is, and the game that has it. */
bool cmb_unit_put_lack(cmb_text *out, const cmb_circuit *circuit, const cmb_unit *unit);
/* Fails with the first unit that the circuit's own game cannot build. */
bool cmb_require_own_game(const cmb_circuit *circuit, cmb_diags *diags);

/* "1.1", or "2.0.36" if there is a patch number. */
void cmb_game_put_name(cmb_text *out, uint64_t game);
/* "entity #12 (decider-combinator)" or "entity #12 (decider-combinator 'clock')". */
void cmb_unit_put_title(cmb_text *out, const cmb_unit *unit);

#endif
