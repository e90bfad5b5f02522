/* What the console's C files share. They give the Lua files beside them, which are the game's API, a few
 * primitives; native.lua lists those. An entity is passed as three numbers: its unit, then its tile. */
#ifndef CMB_LUA_NATIVES_H
#define CMB_LUA_NATIVES_H

#include "circuit/entities.h"
#include "console/console.h"
#include "console/sandbox.h"
#include "read/blueprint/behavior.h"

typedef struct cmb_entity_search cmb_entity_search;

typedef struct cmb_building_site cmb_building_site;

/* The searches of one script, or of one tick's handlers. */
typedef struct cmb_entity_search_tally {
    int64_t count;
    bool any_found, has_area;
    cmb_point least, most; /* the corners around their areas */
} cmb_entity_search_tally;

struct cmb_console {
    const cmb_workspace *workspace;
    cmb_sim *sim;
    cmb_sandbox *sandbox;
    bool opened;               /* the API is loaded */
    CMB_LIST(int64_t) periods; /* a handler is due on the multiples of each */
    int64_t pause;             /* the tick from which the game stands still, or CMB_NEVER */

    /* These follow the circuit's units, and are made on demand. */
    cmb_entities entities;
    cmb_entity_search *search;
    size_t indexed_units;
    bool has_built;    /* so going back in time may put other units in their places */
    uint64_t revision; /* the simulation's, when a script last ended */

    cmb_building_site *site; /* while a script's changes of shape wait */
    cmb_index networks;      /* numbers the networks that scripts have asked about */
    cmb_index files;         /* the names that scripts have written to */
    size_t file_bytes;

    cmb_entity_search_tally searches;
    bool is_search_settled; /* one has found something, or the user has been told that none did */
    bool lacked_selection;
    cmb_diags warnings;
};

extern const cmb_lua_function cmb_console_entity_natives[], cmb_console_search_natives[],
    cmb_console_wire_natives[], cmb_console_building_natives[], cmb_console_helper_natives[],
    cmb_console_machine_natives[];

/* The site in the first three arguments. */
cmb_site cmb_console_site(cmb_lua_call *call);
const cmb_entities *cmb_console_entities(cmb_console *console);
/* Reads and writes the game's {type, name, quality}. */
cmb_signal cmb_console_signal(cmb_lua_call *call, int index);
void cmb_console_push_signal(cmb_lua_call *call, cmb_signal signal);

/* One that lasts until the call ends. */
cmb_behavior_reader *cmb_console_reader(cmb_lua_call *call);
/* Gives the entity other settings of its kind. */
void cmb_console_store(cmb_lua_call *call, cmb_site site, const cmb_settings *settings);

/* building.c */
/* False on a grid, where changing a unit raises an error. */
bool cmb_console_can_build(const cmb_console *console);
/* The unit, to change other than by its settings. */
cmb_unit *cmb_console_change_unit(cmb_lua_call *call, uint32_t unit);
/* Gives the engine the entities that were created or destroyed, and if asked the wires too. */
void cmb_console_need_engine(cmb_lua_call *call, bool with_wires);
/* Whether the unit was created so lately that the engine does not know it. */
bool cmb_console_is_new(const cmb_console *console, uint32_t unit);
/* Whether the connector has a wire, counting the changes that wait. */
bool cmb_console_is_wired(const cmb_console *console, uint32_t unit, int connector, bool has_port);
bool cmb_console_close_site(cmb_console *console, cmb_diags *diags);
/* Only frees it. */
void cmb_console_abandon_site(cmb_console *console);

/* search.c */
/* Warns that the tally's searches found nothing. */
void cmb_entity_search_warn(const cmb_console *console, const char *who, cmb_diags *diags);
void cmb_entity_search_free(cmb_entity_search *search);

#endif
