/* Helpers that several engines share. */
#include "engine/engine.h"

#include <inttypes.h>
#include <string.h>

#include "base/limits.h"

bool cmb_engine_tuned(const cmb_engine_options *options, const char *setting)
{
    size_t length = strlen(setting);

    for (const char *at = options->tuning; at; at = strchr(at, ',')) {
        at += *at == ',';
        if (strncmp(at, setting, length) == 0 && (at[length] == ',' || at[length] == '\0'))
            return true;
    }
    return false;
}

bool cmb_engine_check_flat(const cmb_engine_type *type, const cmb_world *world, cmb_diags *diags)
{
    const cmb_circuit *circuit = world->circuit;
    int64_t margin = world->grid.edge == CMB_EDGE_DEAD ? 2 * cmb_circuit_largest_offset(circuit) : 0;
    int64_t units = world->grid.width * world->grid.height * (int64_t)circuit->units.count;
    int64_t nets =
        (world->grid.width + margin) * (world->grid.height + margin) * (int64_t)circuit->wires.count;

    if (world->grid.edge == CMB_EDGE_OPEN)
        return cmb_fail(diags, "the %s engine keeps every unit, so it cannot run an open board", type->name);
    if (CMB_MAX(units, nets) > CMB_LIMIT_FLAT_UNITS)
        return cmb_fail(
            diags, "the %s engine keeps every unit and wire, and %" PRId64 " is past its limit of %" PRId64,
            type->name, CMB_MAX(units, nets), CMB_LIMIT_FLAT_UNITS);
    return true;
}
