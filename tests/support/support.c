#include "support/support.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/source.h"
#include "read/netlist.h"

/* Static, since failing a test jumps past any clean-up. */
static const char *text_of(cmb_diags *diags)
{
    static char kept[4096];
    cmb_text text = {0};

    cmb_diags_render(diags, &text);
    snprintf(kept, sizeof kept, "%s", cmb_text_string(&text));
    cmb_text_free(&text);
    cmb_diags_free(diags);
    return kept;
}

void expect_ok(bool ok, cmb_diags *diags)
{
    const char *said = text_of(diags);

    if (!ok)
        fail_msg("%s", said);
}

void expect_error(cmb_diags *diags, const char *part)
{
    size_t errors = diags->error_count;
    const char *said = text_of(diags);

    if (errors == 0 || !strstr(said, part))
        fail_msg("wanted an error with '%s', got: %s", part, said);
}

cmb_circuit *parse_netlist(const char *text)
{
    cmb_source source = cmb_source_of("test.net", text);
    cmb_diags diags = {0};
    cmb_circuit *circuit = cmb_netlist_parse(&source, CMB_INCLUDE_LIBRARY, &diags);

    expect_ok(circuit != NULL, &diags);
    return circuit;
}

cmb_sim *start_sim(cmb_circuit *circuit, cmb_grid grid, const char *engine)
{
    const cmb_engine_type *type = cmb_engine_type_find(engine);
    cmb_diags diags = {0};

    assert_true(type || strcmp(engine, "auto") == 0);
    cmb_sim *sim = cmb_sim_new(circuit, grid, type, NULL, 0, &diags);

    expect_ok(sim != NULL, &diags);
    return sim;
}

void run_ticks(cmb_sim *sim, int64_t ticks)
{
    cmb_diags diags = {0};

    expect_ok(cmb_sim_run(sim, ticks, &diags) != CMB_FAILED, &diags);
}

int32_t wire_value(cmb_sim *sim, const char *wire, int64_t x, int64_t y, const char *signal)
{
    uint32_t number = cmb_circuit_find_wire(sim->world.circuit, wire);
    cmb_set set = {0};

    if (number == CMB_NONE)
        fail_msg("no wire named %s", wire);
    cmb_sim_wire(sim, number, x, y, &set);
    int32_t value = cmb_set_get(&set, cmb_signal_parse(&sim->world.circuit->signals, signal));

    cmb_set_free(&set);
    return value;
}

void skip_for_lack_of(const char *what)
{
    const char *ci = getenv("CI");

    if (ci && *ci)
        fail_msg("CI lacks %s", what);
    skip();
}

const char *shared_path(const char *name)
{
    static char path[4096];
    const char *folder = getenv("SHARED") ? getenv("SHARED") : "../shared";

    if (access(folder, R_OK) != 0)
        skip();
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}
