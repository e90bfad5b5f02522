/* A proof in words. */
#include <string.h>

#include "cell/verify.h"
#include "read/netlist.h"

static bool has_kind(const cmb_circuit *circuit, cmb_kind kind)
{
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        if (unit->settings->kind == kind)
            return true;
    }
    return false;
}

static void describe_induction(cmb_text *out, const cmb_proof *proof, int period)
{
    int ticks = (proof->lead + proof->step) * period;

    cmb_text_printf(out,
                    "  method:  induction: %d tick%s after loading any pattern, every wire that can affect\n",
                    ticks, cmb_plural(ticks));
    cmb_text_printf(out, "           the state is as if its generation %d had ", proof->step);
    if (proof->lead)
        cmb_text_printf(out, "been loaded %d tick%s before\n", proof->lead * period,
                        cmb_plural(proof->lead * period));
    else
        cmb_text_put(out, "just been loaded\n");
}

static void describe_proof(cmb_text *out, const cmb_proof *proof, const cmb_circuit *circuit,
                           const cmb_rule *rule)
{
    cmb_text_printf(out, "  boards:  %s and ",
                    proof->edge == CMB_EDGE_DEAD ? "every size with dead edges, corners included,"
                                                 : "the endless plane");
    if (rule->family == CMB_ANT)
        cmb_text_printf(out, "every torus from %lld x %lld up\n", (long long)proof->window,
                        (long long)proof->window);
    else if (cmb_cell_count(&circuit->cell) > 1)
        cmb_text_printf(out, "every torus of whole %d x %d tiles\n", cmb_cell_columns(&circuit->cell),
                        cmb_cell_rows(&circuit->cell));
    else
        cmb_text_put(out, "every torus\n");
    describe_induction(out, proof, circuit->cell.period);
    cmb_text_printf(out, "  assumed: the pattern is loaded into new cells by %s, and nothing is edited\n",
                    circuit->cell.hold_derived ? "forcing their state wires" : "their hold form");
    if (rule->family == CMB_ANT)
        cmb_text_put(out, "  assumed: there is at most one ant\n");
    if (has_kind(circuit, CMB_CHEST) || has_kind(circuit, CMB_BUTTON))
        cmb_text_put(out,
                     "  assumed: chests and buttons stay as the netlist has them, so a reset stays off\n");
    if (circuit->cell.states > rule->states)
        cmb_text_printf(out,
                        "  assumed: every cell starts in one of the rule's %d states, though it has %d\n",
                        rule->states, circuit->cell.states);
    if (has_kind(circuit, CMB_MACHINE) || has_kind(circuit, CMB_OTHER))
        cmb_text_put(out, "  assumed: machines put nothing on their wires\n");
    if (circuit->stimuli.count)
        cmb_text_put(out, "  assumed: the netlist's `supply` lines are left out\n");
    cmb_text_printf(out, "  not covered: %slamps, stop conditions, and the ticks between generations\n",
                    proof->edge == CMB_EDGE_DEAD ? "" : "dead edges, ");
}

static void describe_counterexample(cmb_text *out, const cmb_counterexample *example,
                                    const cmb_circuit *circuit)
{
    cmb_field field = cmb_cell_field(
        &circuit->cell, cmb_cell_locate(&circuit->cell, example->x, example->y).spot, example->field);
    uint64_t population = cmb_board_population(&example->pattern);
    cmb_text names = {0};

    cmb_text_printf(out, "  pattern: %llu cell%s on a %lld x %lld %s\n", (unsigned long long)population,
                    cmb_plural((int64_t)population), (long long)example->grid.width,
                    (long long)example->grid.height,
                    example->grid.edge == CMB_EDGE_DEAD ? "board with dead edges" : "torus");
    cmb_text_printf(out, "  fault:   in cell (%lld, %lld) at tick %lld (generation %lld), wire '",
                    (long long)example->x, (long long)example->y,
                    (long long)example->generation * circuit->cell.period, (long long)example->generation);
    cmb_wire_put_name(&names, circuit, field.wire);
    cmb_text_put(&names, "' has ");
    cmb_netlist_put_signal(&names, &circuit->signals, field.signal);
    cmb_text_put_printable(out, names.items, names.count);
    cmb_text_printf(out, " = %d; the rule gives %d\n", example->found, example->expected);
    cmb_text_free(&names);
}

void cmb_proof_describe(cmb_text *out, const cmb_proof *proof, const cmb_circuit *circuit,
                        const cmb_rule *rule)
{
    cmb_text name = {0};

    cmb_rule_put_name(&name, rule);
    if (proof->verdict == CMB_PROVED) {
        cmb_text_printf(out, "proved: the cell plays %s for every pattern and all generations%s\n",
                        name.items, proof->edge == CMB_EDGE_DEAD ? "" : ", on a torus or the plane");
        describe_proof(out, proof, circuit, rule);
    } else if (proof->verdict == CMB_REFUTED) {
        cmb_text_printf(out, "refuted: the cell does not play %s\n", name.items);
        describe_counterexample(out, &proof->counterexample, circuit);
    } else {
        cmb_text_printf(out, "undecided: neither a proof nor a counterexample was found for %s\n",
                        name.items);
        cmb_text_printf(out, "  reason:  %s\n", proof->obstacle);
        if (proof->generations_right)
            cmb_text_printf(out, "  known:   every pattern is right up to generation %d\n",
                            proof->generations_right - 1);
    }
    cmb_text_free(&name);
}
