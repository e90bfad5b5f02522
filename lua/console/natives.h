/* What the console's C files share. They give the Lua files beside them, which are the game's API, a few
 * primitives; native.lua lists those. An entity is passed as three numbers: its unit, then its tile. */
#ifndef CMB_LUA_NATIVES_H
#define CMB_LUA_NATIVES_H

#include "circuit/entities.h"
#include "console/console.h"
#include "console/sandbox.h"

typedef struct cmb_search cmb_search;

struct cmb_console {
    cmb_sim *sim;
    cmb_sandbox *sandbox;
    FILE *output;
    bool opened;               /* the API is loaded */
    CMB_LIST(int64_t) periods; /* a handler is due on the multiples of each */

    /* These follow the circuit's units, and are made on demand. */
    cmb_entities entities;
    cmb_search *search;
    size_t indexed_units;

    CMB_LIST(cmb_link) new_links; /* wires that wait for cmb_console_lay_wires() */
    cmb_index networks;           /* numbers the networks that scripts have asked about */
};

extern const cmb_lua_function cmb_console_entity_natives[], cmb_console_search_natives[],
    cmb_console_wire_natives[];

/* The site in the first three arguments. */
cmb_site cmb_console_site(cmb_lua_call *call);
const cmb_entities *cmb_console_entities(cmb_console *console);
/* Reads and writes the game's {type, name, quality}. */
cmb_signal cmb_console_signal(cmb_lua_call *call, int index);
void cmb_console_push_signal(cmb_lua_call *call, cmb_signal signal);

void cmb_console_lay_wires(cmb_lua_call *call);
void cmb_search_free(cmb_search *search);

#endif
