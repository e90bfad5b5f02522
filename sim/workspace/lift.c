#include "workspace/lift.h"

#include "base/limits.h"
#include "cell/lift.h"
#include "circuit/hold.h"
#include "circuit/signal_lookup.h"
#include "read/netlist.h"

const cmb_option cmb_lift_options[] = {
    CMB_OPTION("from", "BLUEPRINT", "in place of RULE, the blueprint whose cell to write"),
    CMB_OPTION("pitch", "WxH", "the spacing of its copies, in tiles (looked for)"),
    CMB_OPTION("state", "SIGNAL", "the signal that is a cell's state (the one that its lamps show)"),
    CMB_OPTION("period", "N", "the ticks that a generation takes (looked for)"),
    CMB_OPTION("pick", "ENTRY", "one blueprint of a book, by index or label"),
    CMB_OPTION("param", "NAME=VALUE", "a parameter's number or signal", .traits = CMB_OPTION_REPEATS),
    CMB_OPTION("long-wires", "drop|keep", "whether its wires conduct beyond their reach (drop)"),
    {0},
};

static bool read_choices(cmb_circuit *circuit, const cmb_options *options, cmb_lift_choices *choices,
                         cmb_diags *diags)
{
    const char *state = cmb_options_get(options, "state");
    int64_t period = 0;

    if (!cmb_options_integer(options, "period", 1, CMB_LIMIT_PROOF_TICKS, &period, diags))
        return false;
    choices->period = (int)period;
    choices->state = state ? cmb_signal_lookup(&circuit->signals, state, diags) : CMB_SIGNAL_NONE;
    return !state || choices->state;
}

bool cmb_lift_cell(const cmb_source *text, const cmb_options *options, const cmb_host *host,
                   cmb_text *netlist, cmb_text *report, cmb_diags *diags)
{
    const char *other = cmb_options_any(options, "game rules single");
    cmb_setup setup = {
        .circuit = cmb_options_get(options, "from"), .circuit_text = text, .purpose = CMB_FOR_READING};
    bool ok =
        (!other || cmb_fail(diags, "--%s is for a cell made from a rule; --from keeps the blueprint's design",
                            other)) &&
        cmb_setup_read(&setup, options, diags);
    cmb_lift_choices choices = {.pitch = setup.pitch};

    setup.pitch = (cmb_point){0}; /* or the set-up would tile it */
    cmb_workspace *workspace = ok ? cmb_workspace_open(&setup, host, diags) : NULL;
    cmb_circuit *circuit = workspace ? cmb_circuit_copy(workspace->circuit) : NULL;

    ok = circuit && read_choices(circuit, options, &choices, diags) &&
         cmb_lift(circuit, &choices, report, diags);
    if (ok) {
        cmb_cell_finish(circuit);
        cmb_netlist_write(netlist, circuit);
    }
    cmb_circuit_free(circuit);
    cmb_workspace_close(workspace);
    cmb_setup_free(&setup);
    return ok;
}
