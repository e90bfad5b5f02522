#include "support/blueprints.h"

#include "base/source.h"
#include "read/netlist.h"

cmb_circuit *try_blueprint(const char *text, const char *pick, cmb_diags *diags)
{
    char *json = cmb_strdup(text);

    for (char *c = json; *c; c++)
        *c = (char)(*c == '\'' ? '"' : *c);
    cmb_source source = cmb_source_of("test", json);
    cmb_circuit *circuit = cmb_blueprint_load(&source, pick, diags);

    free(json);
    return circuit;
}

cmb_circuit *parse_blueprint(const char *text)
{
    cmb_diags diags = {0};
    cmb_circuit *circuit = try_blueprint(text, NULL, &diags);

    expect_ok(circuit != NULL, &diags);
    return circuit;
}

cmb_circuit *load_shared_blueprint(const char *name)
{
    cmb_diags diags = {0};
    cmb_source source;

    expect_ok(cmb_source_read(&source, shared_path(name), &diags), &diags);
    cmb_circuit *circuit = cmb_blueprint_load(&source, NULL, &diags);

    cmb_source_free(&source);
    expect_ok(circuit != NULL, &diags);
    return circuit;
}

cmb_circuit *through_netlist(const cmb_circuit *circuit)
{
    cmb_text text = {0};

    cmb_netlist_write(&text, circuit);
    cmb_circuit *parsed = parse_netlist(cmb_text_string(&text));

    cmb_text_free(&text);
    return parsed;
}

void put_signals(cmb_text *out, const cmb_sim *sim, cmb_set *set)
{
    cmb_set_sort_for_display(set, &sim->world.circuit->signals);
    CMB_EACH (const cmb_entry, entry, *set) {
        cmb_text_put(out, entry == set->items ? "" : " ");
        cmb_signal_put_name(out, &sim->world.circuit->signals, entry->signal);
        cmb_text_printf(out, "=%d", (int)entry->value);
    }
}

static cmb_site site_of(const cmb_sim *sim, uint64_t id)
{
    cmb_site site = {0};

    assert_true(cmb_world_find_entity(&sim->world, id, &site));
    return site;
}

int32_t entity_value(cmb_sim *sim, uint64_t id, int slot, const char *signal)
{
    cmb_circuit *circuit = sim->world.circuit;
    cmb_site site = site_of(sim, id);
    cmb_set wire = {0};

    cmb_sim_port(sim, *cmb_unit_main_port(&circuit->units.items[site.unit], slot), site.x, site.y, &wire);
    int32_t value = cmb_set_get(&wire, cmb_signal_parse(&circuit->signals, signal));

    cmb_set_free(&wire);
    return value;
}

void expect_entity_output(cmb_sim *sim, uint64_t id, const char *signals)
{
    cmb_set output = {0};
    cmb_text text = {0};

    cmb_sim_output(sim, site_of(sim, id), &output);
    put_signals(&text, sim, &output);
    assert_string_equal(cmb_text_string(&text), signals);
    cmb_set_free(&output);
    cmb_text_free(&text);
}
