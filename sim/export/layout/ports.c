/* A circuit's ports: the wires that a player will connect to. Each ends at a labelled pole on the left. */
#include <string.h>

#include "circuit/entity_facts.h"
#include "export/layout/arrange.h"

enum { MOST_PORTS = 64, ROWS_A_PORT = 2 };

typedef struct wire_use {
    bool is_driven, is_read;
    bool has_end;         /* a pole or a machine, where a player can connect already */
    bool is_shared;       /* by more than one top-level instance, or outside any */
    const char *instance; /* the path of a unit on it */
} wire_use;

static wire_use *find_uses(const cmb_circuit *circuit)
{
    wire_use *uses = cmb_alloc(circuit->wires.count, sizeof *uses);

    CMB_EACH (const cmb_unit, unit, circuit->units) {
        const char *path = cmb_unit_path(unit);
        size_t length = strcspn(path, ".") + 1;

        for (int i = 0; i < 4; i++) {
            uint32_t wire = (i < 2 ? unit->in : unit->out)[i % 2].wire;

            if (wire == CMB_NONE)
                continue;
            wire_use *use = &uses[wire];

            *(i < 2 ? &use->is_read : &use->is_driven) = true;
            use->has_end |= !cmb_kind_has(unit->settings->kind, CMB_COUNTED | CMB_STORES) &&
                            unit->settings->kind != CMB_LAMP && unit->settings->kind != CMB_PANEL;
            use->is_shared |=
                !path[length - 1] || (use->instance && strncmp(use->instance, path, length) != 0);
            use->instance = path;
        }
    }
    return uses;
}

/* Only the top level has ports. One that a single instance both drives and reads was given to it as one. */
static bool is_port(const cmb_wire *wire, const wire_use *use)
{
    return wire->name && !strchr(wire->name, '.') && use->instance && !use->has_end &&
           (!use->is_driven || !use->is_read || !use->is_shared);
}

static void add_port(cmb_circuit *circuit, uint32_t wire)
{
    const cmb_wire *port = &circuit->wires.items[wire];

    cmb_circuit_add_unit(circuit, &(cmb_settings){.kind = CMB_POLE}, 0)->in[port->color == CMB_GREEN].wire =
        wire;
    if (circuit->game < CMB_GAME_2)
        return;
    cmb_unit *sign =
        cmb_circuit_add_unit(circuit, &(cmb_settings){CMB_PANEL, .panel.fixed.text = port->name}, 0);

    sign->name = port->name;
    sign->extra = "{\"always_show\":true}";
}

void cmb_add_ports(cmb_circuit *circuit)
{
    wire_use *uses = find_uses(circuit);
    size_t wires = circuit->wires.count, count = 0, added = 0;
    cmb_text legend = {0};

    for (size_t wire = 0; wire < wires; wire++)
        count += is_port(&circuit->wires.items[wire], &uses[wire]);
    if (circuit->description)
        cmb_text_printf(&legend, "%s\n", circuit->description);
    for (size_t i = 0; count <= MOST_PORTS && i < 2 * wires; i++) {
        const cmb_wire *wire = &circuit->wires.items[i % wires];

        if (!is_port(wire, &uses[i % wires]) || uses[i % wires].is_driven != (i >= wires))
            continue;
        add_port(circuit, (uint32_t)(i % wires));
        cmb_text_printf(&legend, "%s%s",
                        added++ ? ", " : "The poles on the left, from the top: ", wire->name);
    }
    /* Before 2.0 nothing on the ground can show text. */
    if (added && circuit->game < CMB_GAME_2)
        circuit->description = cmb_circuit_string(circuit, legend.items);
    cmb_text_free(&legend);
    free(uses);
}

void cmb_place_ports(cmb_floor *floor, size_t first)
{
    cmb_rect all = cmb_circuit_footprint(floor->circuit);
    int64_t y = all.y - ROWS_A_PORT;

    for (uint32_t unit = (uint32_t)first; unit < floor->circuit->units.count; unit++) {
        bool is_pole = floor->circuit->units.items[unit].settings->kind == CMB_POLE;

        y += is_pole ? ROWS_A_PORT : 0;
        cmb_floor_put(floor, unit, all.x - (is_pole ? 2 : 3), y);
    }
    floor->first_added = floor->circuit->units.count;
}
