/* Machines and their stimulus, read and written. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "circuit/entity_facts.h"
#include "circuit/game_needs.h"
#include "circuit/readings.h"
#include "read/blueprint/machine.h"
#include "read/netlist/parser.h"
#include "read/netlist/writer.h"

typedef struct machine_draft {
    cmb_nl_parser *p;
    const cmb_unit *unit;
    cmb_machine machine;
    cmb_duty_rows rows;
    CMB_LIST(cmb_duty) duties;
    cmb_set own;
    const cmb_token *given[CMB_DUTY_COUNT];
    uint64_t unwanted;
} machine_draft;

/* The duty whose word comes next, or CMB_DUTY_COUNT. */
static cmb_duty_id next_duty(const cmb_nl_parser *p)
{
    cmb_duty_id id = 0;

    while (id < CMB_DUTY_COUNT && !cmb_nl_sees(p, cmb_duties[id].word))
        id++;
    return id < CMB_DUTY_COUNT && p->at.token[1].glued && strcmp(p->at.token[1].text, "/") == 0
               ? CMB_DUTY_COUNT
               : id;
}

static bool sees_more(const cmb_nl_parser *p)
{
    return !p->failed && p->at.token->kind < CMB_TOKEN_LINE_END && !cmb_nl_sees_attribute(p);
}

static bool sees_value(const cmb_nl_parser *p)
{
    return sees_more(p) && next_duty(p) == CMB_DUTY_COUNT &&
           !cmb_is_among(p->at.token->text, "no reads emits own");
}

static const cmb_duty_row *find_row(cmb_duty_rows rows, cmb_duty_id id)
{
    CMB_EACH_DUTY_ROW(row, rows)
    {
        if (row->duty == id)
            return row;
    }
    return NULL;
}

static void refuse_word(machine_draft *d)
{
    cmb_text words = {0};

    for (cmb_duty_id id = 0; id < CMB_DUTY_COUNT; id++) {
        if (find_row(d->rows, id))
            cmb_text_printf(&words, "%s%s", words.count ? ", " : "", cmb_duties[id].word);
    }
    if (cmb_nl_error(d->p, d->p->at.token, "in this game a '%s' has no setting '%.60s'", d->machine.prototype,
                     d->p->at.token->text))
        cmb_hint(d->p->diags, "it has %s", words.count ? words.items : "none");
    cmb_text_free(&words);
}

static cmb_condition condition(machine_draft *d)
{
    const cmb_token *start = d->p->at.token;
    cmb_condition result = cmb_nl_condition(d->p, d->unit);

    if ((result.left.wires & result.right.wires) != CMB_BOTH_WIRES &&
        cmb_nl_error(d->p, start, "a machine has one choice of wires for all that it reads"))
        cmb_hint(d->p->diags, "write it as 'reads [red]'");
    return result;
}

/* duty: 'no' WORD | WORD (condition | STRING condition | signal?) */
static void duty(machine_draft *d)
{
    bool wanted = !cmb_nl_accept(d->p, "no");
    cmb_duty_id id = next_duty(d->p);
    const cmb_duty_row *row = find_row(d->rows, id);

    if (!row) {
        refuse_word(d);
        return;
    }
    cmb_duty_role role = cmb_duties[id].role;
    cmb_duty it = {.id = id};

    if (d->given[id] && role != CMB_ROLE_PICKS)
        cmb_nl_error(d->p, d->p->at.token, "'%s' is given twice", cmb_duties[id].word);
    d->given[id] = cmb_nl_next(d->p);
    d->unwanted |= (uint64_t)!wanted << id;
    if (!wanted)
        return;
    if (role == CMB_ROLE_PICKS)
        it.text = cmb_nl_string(d->p);
    if (role <= CMB_ROLE_PICKS)
        it.condition = condition(d);
    else if (row->key && (!row->signal || sees_value(d->p)))
        it.signal = cmb_nl_signal(d->p);
    else if (row->key)
        it.signal = cmb_signal_parse(&d->p->circuit->signals, row->signal);
    CMB_PUSH(d->duties, it);
}

/* values: signal '=' atom (',' ...)* */
static void values(cmb_nl_parser *p, cmb_set *list)
{
    do {
        const cmb_token *start = p->at.token;
        cmb_entry entry = {.signal = cmb_nl_signal(p)};

        if (!cmb_signal_is_named(entry.signal))
            cmb_nl_error(p, start, "a wildcard cannot travel on a wire");
        cmb_nl_expect(p, "=");
        entry.value = cmb_nl_integer(p, INT32_MIN, INT32_MAX);
        CMB_PUSH(*list, entry);
    } while (cmb_nl_accept(p, ","));
}

/* Going through the game's keys adds its defaults, and shows what it cannot combine. */
static const cmb_settings *as_the_game_has_it(machine_draft *d)
{
    cmb_behavior_reader reader = {.circuit = d->p->circuit};
    json_t *keys = json_object();

    d->machine.duties.items = d->duties.items;
    d->machine.duties.count = d->duties.count;
    cmb_machine_add_to_json(reader.circuit, &d->machine, d->unwanted | 1 << CMB_DUTY_IF, keys);
    cmb_settings settings = cmb_machine_from_json(&reader, d->machine.prototype, keys);

    for (cmb_duty_id id = 0; id < CMB_DUTY_COUNT; id++) {
        bool unwanted = d->unwanted >> id & 1;

        if (d->given[id] && (cmb_machine_duty(&settings.machine, id) != NULL) == unwanted)
            cmb_nl_error(d->p, d->given[id], "in this game a '%s' that is set like this cannot %s '%s'",
                         d->machine.prototype, unwanted ? "do without" : "also have", cmb_duties[id].word);
    }
    cmb_set_normalize(&d->own);
    settings.machine.own.items = d->own.items;
    settings.machine.own.count = settings.machine.ignores_own ? d->own.count : 0;
    const cmb_settings *interned = d->p->failed ? NULL : cmb_circuit_settings(reader.circuit, &settings);

    json_decref(keys);
    cmb_behavior_reader_free(&reader);
    return interned;
}

/* machine: STRING (duty | 'reads' selection | 'emits' selection | 'own' values)* */
const cmb_settings *cmb_nl_machine(cmb_nl_parser *p, const cmb_unit *unit)
{
    const cmb_token *start = p->at.token;
    machine_draft d = {
        p, unit,
        .machine = {.prototype = cmb_nl_string(p), .reads = CMB_BOTH_WIRES, .emits = CMB_BOTH_WIRES}};

    if (!cmb_can_be_machine(d.machine.prototype) &&
        cmb_nl_error(p, start, "the game has no machine named '%s' that takes a wire", d.machine.prototype)) {
        cmb_suggestion suggestion = {.typed = d.machine.prototype};

        CMB_EACH (const cmb_prototype, item, p->circuit->signals.known_prototypes) {
            if (cmb_can_be_machine(item->name))
                cmb_suggestion_offer(&suggestion, item->name);
        }
        cmb_nl_suggest(p, &suggestion, "a mod's entity is written as entity \"NAME\"");
    }
    d.rows = cmb_duty_rows_of(d.machine.prototype, p->circuit->game);
    while (sees_more(p)) {
        bool reads = cmb_nl_accept(p, "reads");

        if (reads || cmb_nl_accept(p, "emits")) {
            if (!cmb_nl_sees(p, "["))
                cmb_nl_expected(p, "a wire in brackets, as [red]");
            *(reads ? &d.machine.reads : &d.machine.emits) = cmb_nl_selection(p, unit);
        } else if (cmb_nl_accept(p, "own")) {
            values(p, &d.own);
        } else {
            duty(&d);
        }
    }
    const cmb_settings *settings = p->failed ? NULL : as_the_game_has_it(&d);

    free(d.duties.items);
    cmb_set_free(&d.own);
    return settings;
}

void cmb_nl_finish_machine(cmb_nl_parser *p, const cmb_token *start, cmb_unit *unit)
{
    cmb_behavior_reader reader = {.circuit = p->circuit};

    if (unit->settings->kind == CMB_OTHER)
        cmb_unit_to_machine(&reader, unit);
    cmb_behavior_reader_free(&reader);
    if (unit->settings->kind != CMB_MACHINE)
        return;
    if (strcmp(unit->prototype, unit->settings->machine.prototype) != 0)
        cmb_nl_error(p, start, "a machine's formula says what it is, so it takes no 'as'");
    if (unit->out[0].wire != CMB_NONE || unit->out[1].wire != CMB_NONE) {
        memcpy(unit->in, unit->out, sizeof unit->in);
        unit->out[0] = unit->out[1] = CMB_NO_PORT;
    }
}

void cmb_nl_wire_mod_outputs(cmb_circuit *circuit)
{
    CMB_EACH (const cmb_link, link, circuit->links) {
        for (int end = 0; end < 2 && !link->dropped; end++) {
            cmb_unit *unit = &circuit->units.items[link->unit[end]],
                     *other = &circuit->units.items[link->unit[!end]];
            int side = link->connector[end] - 3, far = link->connector[!end] - 1;

            if (unit->settings->kind == CMB_OTHER && (side == 0 || side == 1) && far < 4 &&
                unit->out[side].wire == CMB_NONE)
                unit->out[side] = far < 2 ? *cmb_unit_main_port(other, far) : other->out[far - 2];
        }
    }
}

static uint32_t supplied_unit(cmb_nl_parser *p)
{
    const cmb_token *token = p->at.token;

    if (token->kind == CMB_TOKEN_NUMBER) {
        uint32_t id = (uint32_t)cmb_nl_integer(p, 1, INT32_MAX);

        p->work += p->circuit->units.count / 256;
        for (uint32_t unit = 0; unit < p->circuit->units.count; unit++) {
            if (p->circuit->units.items[unit].id == id)
                return unit;
        }
        cmb_nl_error(p, token, "no unit so far has the attribute 'id %" PRIu32 "'", id);
        return CMB_NONE;
    }
    const char *name = cmb_nl_in_scope(p, cmb_nl_name(p, "a unit's name or id"));
    uint32_t number = cmb_index_find(&p->unit_names, name, strlen(name));
    cmb_suggestion suggestion = {.typed = name};

    if (number < p->units.count && p->units.items[number] != CMB_NONE)
        return p->units.items[number];
    CMB_EACH (const cmb_index_key, known, p->unit_names.keys)
        cmb_suggestion_offer(&suggestion, known->bytes);
    if (cmb_nl_error(p, token, "no unit named '%s'", name))
        cmb_nl_suggest(p, &suggestion, "a unit is declared before it is supplied");
    return CMB_NONE;
}

/* 'supply' (name | id) ':' values ('at' atom)? 'once'? */
void cmb_nl_supply_statement(cmb_nl_parser *p)
{
    const cmb_token *start = p->at.token;
    cmb_stimulus stimulus = {.unit = supplied_unit(p)};
    cmb_diags said = {0};
    cmb_set list = {0};

    cmb_nl_expect(p, ":");
    values(p, &list);
    double tick = cmb_nl_accept(p, "at") ? cmb_nl_number(p, 0, (double)CMB_LIMIT_TICK) : 0;
    bool once = cmb_nl_accept(p, "once");

    if (tick != floor(tick))
        cmb_nl_error(p, start, "a tick is a whole number, not %g", tick);
    if (p->circuit->stimuli.count + list.count > CMB_LIMIT_STIMULI)
        cmb_nl_error(p, start, "this is past the limit of %d supplied values", CMB_LIMIT_STIMULI);
    for (size_t i = 0; i < list.count && !p->failed; i++) {
        stimulus =
            (cmb_stimulus){stimulus.unit, list.items[i].signal, list.items[i].value, once, (int64_t)tick};
        if (cmb_unit_takes(p->circuit, p->circuit->units.items[stimulus.unit].settings, &stimulus, &said))
            CMB_PUSH(p->circuit->stimuli, stimulus);
        else if (cmb_nl_error(p, start, "%s", said.list.items->message) && said.list.items->hint)
            cmb_hint(p->diags, "%s", said.list.items->hint);
    }
    cmb_diags_free(&said);
    cmb_set_free(&list);
}

static void put_value(cmb_nl_writer *w, const char *before, cmb_entry entry)
{
    cmb_text_put(w->out, before);
    cmb_netlist_put_signal(w->out, &w->circuit->signals, entry.signal);
    cmb_text_printf(w->out, " = %" PRId32, entry.value);
}

static bool is_on_by_default(const cmb_duty_row *row)
{
    const cmb_switch *it = row->when;

    return (!it[0].key || it[0].on >> it[0].usual & 1) && (!it[1].key || it[1].on >> it[1].usual & 1);
}

/* Scenery is written as `entity "name"`, which stands for the game's defaults. */
static bool is_scenery(const cmb_circuit *circuit, const cmb_unit *unit, const cmb_machine *machine)
{
    size_t usual = 0;

    if (!unit || cmb_unit_is_wired(unit) || (unit->extra && strstr(unit->extra, "control_behavior")) ||
        (machine->reads & machine->emits) != CMB_BOTH_WIRES)
        return false;
    CMB_EACH_DUTY_ROW(row, cmb_duty_rows_of(machine->prototype, circuit->game))
    {
        const cmb_duty *duty = cmb_machine_duty(machine, row->duty);

        if (!is_on_by_default(row))
            continue;
        if (!duty || duty->condition.left.signal || duty->condition.right.signal ||
            duty->condition.right.constant || duty->condition.comparator != CMB_CMP_LT ||
            (row->signal && !cmb_row_has_signal(row, &circuit->signals, duty->signal)))
            return false;
        usual++;
    }
    return usual == machine->duties.count && cmb_entity_facts_of(machine->prototype, 0).kind == CMB_OTHER;
}

static void put_duty(cmb_nl_writer *w, const cmb_unit *unit, const cmb_duty *duty)
{
    cmb_duty_role role = cmb_duties[duty->id].role;

    cmb_text_put(w->out, cmb_duties[duty->id].word);
    if (role == CMB_ROLE_PICKS) {
        cmb_text_putc(w->out, ' ');
        cmb_nl_put_string(w->out, duty->text);
    }
    if (role <= CMB_ROLE_PICKS) {
        cmb_text_putc(w->out, ' ');
        cmb_nl_put_condition(w, unit, &duty->condition);
    } else if (!duty->types && duty->id != CMB_DUTY_PITCH) {
        cmb_text_putc(w->out, ' ');
        cmb_netlist_put_signal(w->out, &w->circuit->signals, duty->signal);
    }
}

void cmb_netlist_put_duty(cmb_text *out, const cmb_circuit *circuit, const cmb_unit *unit,
                          const cmb_duty *duty)
{
    put_duty(&(cmb_nl_writer){.out = out, .circuit = circuit}, unit, duty);
}

void cmb_nl_put_machine(cmb_nl_writer *w, const cmb_unit *unit, const cmb_machine *machine)
{
    bool is_plain = is_scenery(w->circuit, unit, machine);

    cmb_text_printf(w->out, "%s ", cmb_kinds[is_plain ? CMB_OTHER : CMB_MACHINE].keyword);
    cmb_nl_put_string(w->out, machine->prototype);
    if (is_plain)
        return;
    CMB_EACH (const cmb_duty, duty, machine->duties) {
        cmb_text_putc(w->out, ' ');
        put_duty(w, unit, duty);
    }
    CMB_EACH_DUTY_ROW(row, cmb_duty_rows_of(machine->prototype, w->circuit->game))
    {
        if (row->duty != CMB_DUTY_IF && is_on_by_default(row) && !cmb_machine_duty(machine, row->duty))
            cmb_text_printf(w->out, " no %s", cmb_duties[row->duty].word);
    }
    cmb_text_put(w->out, machine->reads == CMB_BOTH_WIRES ? "" : " reads ");
    cmb_nl_put_selection(w, unit, machine->reads);
    cmb_text_put(w->out, machine->emits == CMB_BOTH_WIRES ? "" : " emits ");
    cmb_nl_put_selection(w, unit, machine->emits);
    CMB_EACH (const cmb_entry, entry, machine->own)
        put_value(w, entry == machine->own.items ? " own " : ", ", *entry);
}

void cmb_nl_put_stimuli(cmb_nl_writer *w)
{
    CMB_EACH (const cmb_stimulus, stimulus, w->circuit->stimuli) {
        const cmb_unit *unit = &w->circuit->units.items[stimulus->unit];

        cmb_text_put(w->out, "  supply ");
        if (unit->name)
            cmb_netlist_put_name(w->out, unit->name);
        else
            cmb_text_printf(w->out, "%" PRIu32, unit->id);
        put_value(w, ": ", (cmb_entry){stimulus->signal, stimulus->value});
        if (stimulus->tick)
            cmb_text_printf(w->out, " at %" PRId64, stimulus->tick);
        cmb_text_put(w->out, stimulus->is_pulse ? " once\n" : "\n");
    }
}
