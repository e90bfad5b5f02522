/* Likely mistakes in a circuit's design. All rest on which signals can reach a wire, not on a run. */
#include "check/finding.h"
#include "circuit/reach.h"
#include "circuit/readings.h"

/* Units with the same fault make one finding. */
typedef struct fault {
    cmb_finding_kind kind;
    cmb_signal signal;
    uint32_t wires[2];
    uint32_t writer; /* of a doubled value */
} fault;

typedef struct checker {
    const cmb_circuit *circuit;
    cmb_reach reach;
    bool *open; /* by wire: it may carry anything, from a chest, a machine or a mod's entity */
    cmb_reads uses;
    cmb_index twice_written; /* keys are struct doubling */
    CMB_LIST(uint32_t) twice_writers;
    cmb_index fault_index;
    cmb_findings found; /* numbered as fault_index, and worded last */
    CMB_LIST(fault) faults;
} checker;

static void add_fault(checker *c, fault key, uint32_t unit)
{
    fault group = key;

    /* A missing signal is one mistake, however many wires it is missing from. */
    if (key.kind == CMB_FINDING_NEVER_WRITTEN && key.wires[0] != CMB_NONE)
        group.wires[0] = group.wires[1] = 0;
    uint32_t number = cmb_index_add(&c->fault_index, &group, sizeof group);

    if (number >= c->found.count) {
        CMB_PUSH(c->found, (cmb_finding){.kind = key.kind, .signal = key.signal});
        CMB_PUSH(c->faults, key);
    }
    cmb_finding *finding = &c->found.items[number];

    if (finding->units.count == 0 || finding->units.items[finding->units.count - 1] != unit)
        CMB_PUSH(finding->units, unit);
}

/* A wire that a wildcard output passes on to another. They are chained by the wire they leave. */
typedef struct passage {
    uint32_t to, next;
} passage;

static void find_open_wires(checker *c)
{
    const cmb_circuit *circuit = c->circuit;
    uint32_t *first = cmb_alloc(circuit->wires.count, sizeof *first); /* a passage's number + 1 */
    CMB_LIST(passage) passages = {0};
    CMB_LIST(uint32_t) pending = {0};

    CMB_EACH (const cmb_unit, unit, circuit->units) {
        cmb_kind kind = unit->settings->kind;
        bool reads_set = false;
        cmb_inlets inlets;

        cmb_unit_inlets(circuit, unit, unit->settings, &inlets);
        for (size_t i = 0; kind == CMB_MACHINE && i < inlets.count; i++)
            reads_set |= inlets.items[i].types != 0;
        for (int pair = 0; pair < 4; pair++) {
            uint32_t from = unit->in[pair / 2].wire, to = unit->out[pair % 2].wire;

            if (from != CMB_NONE && to != CMB_NONE && unit->settings->lowered.passes & 1u << pair / 2) {
                CMB_PUSH(passages, (passage){to, first[from]});
                first[from] = (uint32_t)passages.count;
            }
            if (kind == CMB_OTHER || (pair >= 2 && kind == CMB_CHEST) || reads_set)
                CMB_PUSH(pending, pair < 2 ? unit->in[pair].wire : to);
        }
    }
    while (pending.count) {
        uint32_t wire = pending.items[--pending.count];

        if (wire == CMB_NONE || c->open[wire])
            continue;
        c->open[wire] = true;
        for (uint32_t link = first[wire]; link && link <= passages.count;
             link = passages.items[link - 1].next)
            CMB_PUSH(pending, passages.items[link - 1].to);
    }
    free(pending.items);
    free(passages.items);
    free(first);
}

static void check_written(checker *c, uint32_t number, const cmb_read *use)
{
    const cmb_unit *unit = &c->circuit->units.items[number];
    fault key = {CMB_FINDING_NEVER_WRITTEN, use->signal, {CMB_NONE, CMB_NONE}, CMB_NONE};

    for (int i = 0; i < 2; i++) {
        if (unit->in[i].wire == CMB_NONE || !(use->wires & 1u << i))
            continue;
        key.wires[key.wires[0] != CMB_NONE] = unit->in[i].wire;
        if (c->open[unit->in[i].wire] ||
            cmb_signal_span_find(cmb_reach_port(&c->reach, unit->in[i]), use->signal) != CMB_NONE)
            return;
    }
    add_fault(c, key, number);
}

/* A pair of wires as one unit touches them, and a signal; CMB_SIGNAL_EACH stands for any. */
typedef struct doubling {
    uint32_t wires[2];
    int32_t dx, dy;
    cmb_signal signal;
} doubling;

static doubling doubling_at(const cmb_port ports[2], cmb_signal signal)
{
    const cmb_port *low = &ports[ports[1].wire < ports[0].wire],
                   *high = &ports[ports[1].wire >= ports[0].wire];

    return (doubling){{low->wire, high->wire}, high->dx - low->dx, high->dy - low->dy, signal};
}

static void note_twice_written(checker *c, uint32_t unit, cmb_signal signal)
{
    doubling key = doubling_at(c->circuit->units.items[unit].out, signal);

    if (cmb_index_add(&c->twice_written, &key, sizeof key) == c->twice_writers.count)
        CMB_PUSH(c->twice_writers, unit);
}

/* Only pairs of wires that some unit reads get keys, since a bus may carry thousands of signals. */
static void find_twice_written(checker *c)
{
    cmb_index read_pairs = {0};

    CMB_EACH (const cmb_unit, unit, c->circuit->units) {
        doubling key = doubling_at(unit->in, CMB_SIGNAL_EACH);

        if (key.wires[1] != CMB_NONE)
            cmb_index_add(&read_pairs, &key, sizeof key);
    }
    for (uint32_t unit = 0; unit < c->circuit->units.count; unit++) {
        doubling key = doubling_at(c->circuit->units.items[unit].out, CMB_SIGNAL_EACH);

        if (c->reach.outputs[unit]->count == 0 || cmb_index_find(&read_pairs, &key, sizeof key) == CMB_NONE)
            continue;
        note_twice_written(c, unit, CMB_SIGNAL_EACH);
        CMB_EACH (const cmb_signal, signal, *c->reach.outputs[unit])
            note_twice_written(c, unit, *signal);
    }
    cmb_index_free(&read_pairs);
}

static void check_doubled(checker *c, uint32_t unit, const cmb_read *use)
{
    bool named = cmb_signal_is_named(use->signal);
    doubling key = doubling_at(c->circuit->units.items[unit].in, named ? use->signal : CMB_SIGNAL_EACH);
    uint32_t found = cmb_index_find(&c->twice_written, &key, sizeof key);

    if (found < c->twice_writers.count)
        add_fault(c,
                  (fault){CMB_FINDING_DOUBLED,
                          named ? use->signal : CMB_SIGNAL_NONE,
                          {key.wires[0], key.wires[1]},
                          c->twice_writers.items[found]},
                  unit);
}

static void check_inputs(checker *c)
{
    find_open_wires(c);
    find_twice_written(c);
    for (uint32_t unit = 0; unit < c->circuit->units.count; unit++) {
        const cmb_lowered *form = &c->circuit->units.items[unit].settings->lowered;

        if (form->needs_wire && !cmb_unit_has_input(&c->circuit->units.items[unit]))
            continue;
        cmb_lowered_reads(form, CMB_SIGNAL_EACH, &c->uses);
        CMB_EACH (const cmb_read, use, c->uses) {
            if (cmb_signal_is_named(use->signal))
                check_written(c, unit, use);
            if (use->wires == CMB_BOTH_WIRES && !use->sign_only)
                check_doubled(c, unit, use);
        }
    }
}

/* By wire. A netlist's wire that no unit reads is there for people to read, and so is one that
 * leads to a pole or to an empty constant combinator. */
static bool *find_read_wires(const cmb_circuit *circuit)
{
    bool *read = cmb_alloc(circuit->wires.count, sizeof *read);

    for (size_t wire = 0; wire < circuit->wires.count; wire++)
        read[wire] = circuit->links.count == 0;
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        if (cmb_kind_is_source(unit->settings->kind) &&
            (unit->settings->constant.total.count || cmb_unit_is_reading(unit)))
            continue;
        for (int i = 0; i < 2; i++) {
            if (cmb_unit_main_port(unit, i)->wire != CMB_NONE)
                read[cmb_unit_main_port(unit, i)->wire] = true;
        }
    }
    return read;
}

static void check_outputs(checker *c)
{
    bool *read = find_read_wires(c->circuit);

    for (uint32_t number = 0; number < c->circuit->units.count; number++) {
        const cmb_unit *unit = &c->circuit->units.items[number];
        bool heard = false;

        for (int i = 0; i < 2; i++)
            heard |= unit->out[i].wire != CMB_NONE && read[unit->out[i].wire];
        if (!heard && cmb_kind_has(unit->settings->kind, CMB_COUNTED) &&
            (unit->settings->lowered.named.count || unit->settings->lowered.passes))
            add_fault(c, (fault){CMB_FINDING_UNWIRED_OUTPUT, .writer = number}, number);
    }
    free(read);
}

static void put_wires(cmb_text *out, const cmb_circuit *circuit, const fault *key, const char *between)
{
    cmb_wire_put_name(out, circuit, key->wires[0]);
    if (key->wires[1] != CMB_NONE && key->wires[1] != key->wires[0]) {
        cmb_text_put(out, between);
        cmb_wire_put_name(out, circuit, key->wires[1]);
    }
}

static char *describe(const cmb_circuit *circuit, const fault *key, const cmb_finding *finding)
{
    bool several = finding->units.count > 1;
    cmb_text text = {0};

    cmb_text_put(&text, key->kind == CMB_FINDING_UNWIRED_OUTPUT ? "the output of " : "");
    cmb_finding_put_unit(&text, circuit, finding->units.items[0]);
    if (key->kind == CMB_FINDING_UNWIRED_OUTPUT) {
        cmb_text_put(&text, " is wired to nothing that reads it");
        return cmb_text_take(&text);
    }
    if (several)
        cmb_text_printf(&text, " and %zu more", finding->units.count - 1);
    cmb_text_put(&text, several ? " read " : " reads ");
    if (key->signal)
        cmb_signal_put_name(&text, &circuit->signals, key->signal);
    if (key->kind == CMB_FINDING_DOUBLED) {
        cmb_text_put(&text, key->signal ? " doubled: " : "signals doubled: ");
        cmb_finding_put_unit(&text, circuit, key->writer);
        cmb_text_put(&text, " writes to both ");
        put_wires(&text, circuit, key, " and ");
    } else if (key->wires[0] == CMB_NONE) {
        cmb_text_put(&text, ", which is never written: that input has no wire");
    } else {
        cmb_text_put(&text, ", which is never written to ");
        cmb_text_put(&text, several ? "the wires they read it from, such as " : "");
        put_wires(&text, circuit, key, " or ");
    }
    return cmb_text_take(&text);
}

static void allow_supplied(checker *c, const uint32_t *partners)
{
    const cmb_circuit *supplied = c->circuit;
    cmb_inlets inlets;

    for (uint32_t number = 0; partners && number < supplied->units.count; number++) {
        const cmb_unit *unit = &supplied->units.items[number];

        cmb_unit_inlets(supplied, unit, unit->settings, &inlets);
        for (size_t i = 0; partners[number] != CMB_NONE && i < inlets.count; i++) {
            if (inlets.items[i].signal)
                cmb_reach_allow_signal(&c->reach, partners[number], inlets.items[i].signal);
        }
    }
    CMB_EACH (const cmb_stimulus, stimulus, supplied->stimuli) {
        if (!cmb_kind_has_reading(supplied->units.items[stimulus->unit].settings->kind))
            cmb_reach_allow_signal(&c->reach, stimulus->unit, stimulus->signal);
    }
}

void cmb_check_design(const cmb_circuit *original, cmb_findings *findings)
{
    /* With readings, what machines emit has a writer. */
    cmb_circuit *circuit = cmb_circuit_copy(original);

    cmb_circuit_add_readings(circuit, NULL);
    uint32_t *partners = cmb_reading_partners(circuit);
    checker c = {.circuit = circuit, .open = cmb_alloc(circuit->wires.count, sizeof *c.open)};

    for (uint32_t unit = 0; unit < circuit->units.count; unit++) {
        for (int state = 0; circuit->units.items[unit].held && state < circuit->cell.states; state++)
            cmb_reach_allow_settings(&c.reach, unit, circuit->units.items[unit].held[state]);
    }
    allow_supplied(&c, partners);
    if (cmb_reach_solve(&c.reach, circuit))
        check_inputs(&c);
    check_outputs(&c);
    cmb_check_overlaps(original, findings);
    for (size_t i = 0; i < c.faults.count; i++) {
        c.found.items[i].message = describe(circuit, &c.faults.items[i], &c.found.items[i]);
        CMB_PUSH(*findings, c.found.items[i]);
    }
    cmb_reach_free(&c.reach);
    cmb_index_free(&c.twice_written);
    cmb_index_free(&c.fault_index);
    free(c.twice_writers.items);
    free(c.found.items);
    free(c.faults.items);
    free(c.uses.items);
    free(c.open);
    free(partners);
    cmb_circuit_free(circuit);
}
