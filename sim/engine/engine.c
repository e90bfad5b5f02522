/* Helpers that several engines share. */
#include "engine/engine.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/limits.h"
#include "circuit/evaluate.h"
#include "engine/vector.h"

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

static cmb_vectors widest_vectors(void)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw"))
        return CMB_VECTORS_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return CMB_VECTORS_AVX2;
#endif
    return CMB_VECTORS_PORTABLE;
}

cmb_vectors cmb_engine_vectors(const cmb_engine_options *options)
{
    cmb_vectors widest = widest_vectors();

    return cmb_engine_tuned(options, "vector=portable") ? CMB_VECTORS_PORTABLE
           : cmb_engine_tuned(options, "vector=avx2")   ? CMB_MIN(widest, CMB_VECTORS_AVX2)
                                                        : widest;
}

bool cmb_engine_check_flat(const cmb_engine_type *type, const cmb_world *world, cmb_diags *diags)
{
    const cmb_circuit *circuit = world->circuit;
    int64_t margin = world->grid.edge == CMB_EDGE_DEAD ? 2 * cmb_circuit_largest_offset(circuit) : 0;
    int64_t units = world->grid.width * world->grid.height * (int64_t)circuit->units.count;
    int64_t nets =
        (world->grid.width + margin) * (world->grid.height + margin) * (int64_t)circuit->wires.count;

    if (CMB_MAX(units, nets) > CMB_LIMIT_FLAT_UNITS)
        return cmb_fail(
            diags, "the %s engine keeps every unit and wire, and %" PRId64 " is past its limit of %" PRId64,
            type->name, CMB_MAX(units, nets), CMB_LIMIT_FLAT_UNITS);
    return true;
}

/* A container's limit, past which the process would be killed without warning. */
static uint64_t container_memory(void)
{
    static const char *const paths[] = {"/sys/fs/cgroup/memory.max",
                                        "/sys/fs/cgroup/memory/memory.limit_in_bytes"};
    uint64_t bytes = 0;

    for (size_t i = 0; i < CMB_COUNT(paths) && !bytes; i++) {
        FILE *file = fopen(paths[i], "r");
        char line[32];

        if (!file)
            continue;
        bytes = fgets(line, sizeof line, file) ? strtoull(line, NULL, 10) : 0;
        fclose(file);
    }
    return bytes ? bytes : UINT64_MAX;
}

size_t cmb_engine_memory(const cmb_engine_options *options)
{
    struct rlimit addresses;

    if (options->memory)
        return options->memory;
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t contained = container_memory();

    /* A growing table reserves up to twice what it uses. */
    if (getrlimit(RLIMIT_AS, &addresses) == 0)
        bytes = CMB_MIN(bytes, addresses.rlim_cur / 2);
    return (size_t)(CMB_MIN(bytes, contained) / 2);
}

static uint32_t find_timed_unit(const cmb_world *world)
{
    const cmb_circuit *circuit = world->circuit;

    for (uint32_t number = 0; number < circuit->units.count; number++) {
        const cmb_unit *unit = &circuit->units.items[number];

        for (int state = -1; state < (unit->held ? circuit->cell.states : 0); state++) {
            if (cmb_settings_depend_on_tick(state < 0 ? unit->settings : unit->held[state]))
                return number;
        }
    }
    CMB_EACH (const cmb_edit, edit, world->edits) {
        if (cmb_settings_depend_on_tick(edit->settings))
            return edit->site.unit;
    }
    return CMB_NONE;
}

bool cmb_engine_check_uniform(const cmb_world *world, cmb_diags *diags)
{
    const cmb_circuit *circuit = world->circuit;
    const char *board = world->grid.edge == CMB_EDGE_OPEN ? "an open board" : "a board on this engine";
    uint32_t wire = 0, unit = find_timed_unit(world);
    cmb_text name = {0};

    while (wire < circuit->wires.count && circuit->wires.items[wire].scope == CMB_LOCAL)
        wire++;
    if (wire < circuit->wires.count) {
        cmb_wire_put_name(&name, circuit, wire);
        cmb_fail(diags, "%s cannot have a wire that spans a row, a column or the board, as '%s' does", board,
                 name.items);
    } else if (unit != CMB_NONE) {
        cmb_unit_put_name(&name, &circuit->units.items[unit]);
        cmb_fail(diags, "%s cannot have a 'time' or 'random' selector, such as '%s'", board, name.items);
    } else {
        return true;
    }
    cmb_text_free(&name);
    return cmb_hint(diags, "%s it on a --grid with --edge dead or wrap",
                    world->grid.edge == CMB_EDGE_OPEN ? "run" : "the other engines run");
}
