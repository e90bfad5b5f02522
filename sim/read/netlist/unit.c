/* A unit's line: its name, its wires and its annotations. */
#include <inttypes.h>
#include <string.h>

#include "base/limits.h"
#include "circuit/readings.h"
#include "circuit/wiring.h"
#include "read/netlist/parser.h"

#define ATTRIBUTES(X) \
    X(in) X(out) X(at) X(facing) X(block) X(id) X(as) X(quality) X(note) X(extra) X(invalid) X(cell)

enum attribute {
#define X(word) ATTRIBUTE_##word,
    ATTRIBUTES(X)
#undef X
        ATTRIBUTE_COUNT
};

#define X(word) #word,
static const char *const attribute_words[] = {ATTRIBUTES(X)};
#undef X

enum { LONGEST_SPELLING = 500 };

typedef struct unit_line {
    cmb_unit unit;
    int32_t columns, rows;
    const cmb_token *given[ATTRIBUTE_COUNT];
} unit_line;

static enum attribute next_attribute(const cmb_nl_parser *p)
{
    enum attribute attribute = ATTRIBUTE_in;

    while (attribute < ATTRIBUTE_COUNT && !cmb_nl_sees(p, attribute_words[attribute]))
        attribute++;
    /* `quality/rare` is a signal. */
    return attribute < ATTRIBUTE_COUNT && strcmp(p->at.token[1].text, "/") == 0 && p->at.token[1].glued
               ? ATTRIBUTE_COUNT
               : attribute;
}

bool cmb_nl_sees_attribute(const cmb_nl_parser *p)
{
    return next_attribute(p) != ATTRIBUTE_COUNT;
}

/* position: atom ',' atom */
cmb_point cmb_nl_position(cmb_nl_parser *p)
{
    cmb_point point = p->scope.offset;

    point.x += cmb_nl_number(p, -CMB_LIMIT_POSITION - point.x, CMB_LIMIT_POSITION - point.x);
    cmb_nl_expect(p, ",");
    point.y += cmb_nl_number(p, -CMB_LIMIT_POSITION - point.y, CMB_LIMIT_POSITION - point.y);
    return point;
}

static uint8_t direction(cmb_nl_parser *p)
{
    static const char *const names[] = {"north", "east", "south", "west"};

    for (size_t i = 0; i < CMB_COUNT(names); i++) {
        if (cmb_nl_accept(p, names[i]))
            return (uint8_t)(4 * i);
    }
    if (p->at.token->kind == CMB_TOKEN_WORD && !cmb_nl_find_binding(p, p->at.token->text))
        cmb_nl_expected(p, "north, east, south or west");
    return (uint8_t)cmb_nl_integer(p, 0, 15);
}

static void read_attribute(cmb_nl_parser *p, enum attribute attribute, unit_line *line)
{
    cmb_unit *unit = &line->unit;

    switch (attribute) {
    case ATTRIBUTE_in: cmb_nl_connector(p, unit->in); break;
    case ATTRIBUTE_out: cmb_nl_connector(p, unit->out); break;
    case ATTRIBUTE_at: unit->position = cmb_nl_position(p); break;
    case ATTRIBUTE_cell: unit->cell = cmb_nl_spot(p); break;
    case ATTRIBUTE_facing: unit->direction = direction(p); break;
    case ATTRIBUTE_block:
        line->columns = cmb_nl_integer(p, 1, CMB_LIMIT_ENTITIES);
        cmb_nl_expect(p, "x");
        line->rows = cmb_nl_integer(p, 1, CMB_LIMIT_ENTITIES);
        break;
    case ATTRIBUTE_id: unit->id = (uint32_t)cmb_nl_integer(p, 1, INT32_MAX); break;
    case ATTRIBUTE_as: unit->prototype = cmb_circuit_string(p->circuit, cmb_nl_string(p)); break;
    case ATTRIBUTE_quality: unit->quality = (uint8_t)cmb_nl_quality(p); break;
    case ATTRIBUTE_note: unit->description = cmb_circuit_string(p->circuit, cmb_nl_string(p)); break;
    case ATTRIBUTE_extra: unit->extra = cmb_circuit_string(p->circuit, cmb_nl_string(p)); break;
    default: break;
    }
}

static void read_attributes(cmb_nl_parser *p, unit_line *line)
{
    for (enum attribute attribute = next_attribute(p); attribute != ATTRIBUTE_COUNT;
         attribute = next_attribute(p)) {
        if (line->given[attribute] &&
            cmb_nl_error(p, p->at.token, "'%s' is given twice", attribute_words[attribute]) &&
            attribute <= ATTRIBUTE_out)
            cmb_hint(p->diags, "list both wires after one '%s', with a comma between",
                     attribute_words[attribute]);
        line->given[attribute] = cmb_nl_next(p);
        read_attribute(p, attribute, line);
    }
    line->unit.placed = line->given[ATTRIBUTE_at] != NULL;
    if (p->at.token->kind < CMB_TOKEN_LINE_END && cmb_nl_expected(p, "'in', 'out' or another attribute")) {
        cmb_suggestion suggestion = {.typed = p->at.token->text};

        for (size_t i = 0; i < ATTRIBUTE_COUNT; i++)
            cmb_suggestion_offer(&suggestion, attribute_words[i]);
        cmb_nl_suggest(p, &suggestion, "a unit reads like 'name: A + 1 -> B  in first, second  out third'");
    }
}

static void check_connectors(cmb_nl_parser *p, const unit_line *line, cmb_kind kind)
{
    bool source = cmb_kind_is_source(kind);
    const cmb_token *wrong = line->given[source ? ATTRIBUTE_in : ATTRIBUTE_out];

    if (kind == CMB_MACHINE && wrong && line->given[ATTRIBUTE_in] &&
        cmb_nl_error(p, wrong, "a machine has one connector"))
        cmb_hint(p->diags,
                 "list both wires after 'in'; from 2.1, 'reads [WIRE]' and 'emits [WIRE]' choose among them");
    if (wrong && !cmb_kind_is_combinator(kind) && !cmb_kind_has_reading(kind) &&
        cmb_nl_error(p, wrong, "this %s %s nothing", cmb_kind_name(kind), source ? "reads" : "emits"))
        cmb_hint(p->diags, "connect it with '%s'", source ? "out" : "in");
    if (line->given[ATTRIBUTE_block] && line->given[ATTRIBUTE_id])
        cmb_nl_error(p, line->given[ATTRIBUTE_id], "the units of a block cannot share one id");
}

bool cmb_nl_name_unit(cmb_nl_parser *p, const cmb_token *token, const char *full_name, uint32_t unit)
{
    if (!p->failed && cmb_index_add(&p->unit_names, full_name, strlen(full_name)) != p->units.count &&
        cmb_nl_error(p, token, "there is already a unit named '%s'", full_name))
        cmb_hint(p->diags, "give each its own name; in a loop, number them, as in bit{i}");
    if (!p->failed)
        CMB_PUSH(p->units, unit);
    return !p->failed;
}

static void add_unit(cmb_nl_parser *p, const cmb_token *start, cmb_unit unit, const char *name)
{
    cmb_circuit *circuit = p->circuit;
    size_t ids_before = p->ids.keys.count;
    bool is_reading = cmb_unit_is_reading(&unit);

    if (circuit->units.count >= CMB_LIMIT_ENTITIES)
        cmb_nl_error(p, start, "the circuit is past the limit of %d entities", CMB_LIMIT_ENTITIES);
    if (is_reading && cmb_index_find(&p->ids, &unit.id, sizeof unit.id) == CMB_NONE)
        cmb_nl_error(p, start,
                     "a reading needs the id of an earlier machine; 'supply' gives a machine its values");
    if (unit.id && !is_reading && cmb_index_add(&p->ids, &unit.id, sizeof unit.id) != ids_before)
        cmb_nl_error(p, start, "another unit already has the id %" PRIu32, unit.id);
    if (p->failed ||
        (name && !is_reading && !cmb_nl_name_unit(p, start, name, (uint32_t)circuit->units.count)))
        return;
    unit.name = cmb_circuit_string(circuit, name);
    circuit->last_id = CMB_MAX(circuit->last_id, unit.id);
    CMB_PUSH(circuit->units, unit);
}

static void add_block(cmb_nl_parser *p, const cmb_token *start, const unit_line *line, const char *name)
{
    for (int64_t i = 0; i < (int64_t)line->columns * line->rows && !p->failed; i++) {
        char *numbered = name ? cmb_format("%s%" PRId64, name, i + 1) : NULL;
        int64_t column = i % line->columns, row = i / line->columns;
        cmb_unit unit = line->unit;

        unit.position.x += (double)column;
        unit.position.y += (double)row;
        p->work += numbered ? strlen(numbered) / 4 : 0;
        add_unit(p, start, unit, numbered);
        free(numbered);
    }
}

/* Diagrams show the names of constants, which the settings have lost. Of a long formula they show the start.
 */
static void keep_spelling(cmb_circuit *circuit, size_t first_unit, const cmb_token *start,
                          const cmb_token *end)
{
    cmb_text formula = {0};

    for (const cmb_token *token = start; token < end && formula.count < LONGEST_SPELLING; token++) {
        const char *quote = token->kind == CMB_TOKEN_STRING ? "\"" : "";

        cmb_text_put(&formula, token == start || token->glued ? "" : " ");
        cmb_text_put(&formula, quote);
        cmb_text_put(&formula, token->text);
        cmb_text_put(&formula, quote);
    }
    const char *kept = cmb_circuit_string(circuit, formula.items);

    for (size_t unit = circuit->spellings.count; unit < circuit->units.count; unit++)
        CMB_PUSH(circuit->spellings,
                 (cmb_spelling){unit < first_unit ? NULL : circuit->units.items[unit].settings, kept});
    cmb_text_free(&formula);
}

/* unit: (name ':')? (instance | formula attribute*) */
void cmb_nl_unit_statement(cmb_nl_parser *p)
{
    const cmb_token *label = p->at.token;
    const char *name = NULL;

    if (cmb_token_is_label(label)) {
        name = cmb_nl_in_scope(p, cmb_nl_name(p, "a unit's name"));
        cmb_nl_expect(p, ":");
    }
    if (p->failed || cmb_nl_instance(p, label, name))
        return;
    const cmb_token *start = p->at.token;
    cmb_nl_formula formula = cmb_nl_formula_of(p, NULL);
    unit_line line = {
        .unit = {.in = {CMB_NO_PORT, CMB_NO_PORT}, .out = {CMB_NO_PORT, CMB_NO_PORT}, .cell = p->scope.cell}};
    const cmb_token *formula_end = p->at.token;

    read_attributes(p, &line);
    const cmb_token *line_end = p->at.token;

    /* Wire selections name inputs that come later on the line, so such a formula is read again. */
    for (const cmb_token *token = start; token < formula_end && !p->failed; token++) {
        if (token->kind == CMB_TOKEN_MARK && token->text[0] == '[') {
            p->at.token = start;
            formula = cmb_nl_formula_of(p, &line.unit);
            p->at.token = line_end;
            break;
        }
    }
    if (p->failed)
        return;
    formula.marked_invalid |= line.given[ATTRIBUTE_invalid] != NULL;
    cmb_nl_check_formula(p, start, &formula);
    check_connectors(p, &line, formula.settings->kind);
    line.unit.settings = formula.settings;
    if (!line.unit.prototype)
        line.unit.prototype = formula.prototype ? cmb_circuit_string(p->circuit, formula.prototype)
                                                : cmb_kind_prototype(formula.settings->kind);
    size_t first_unit = p->circuit->units.count;
    const cmb_token *in = line.given[ATTRIBUTE_in], *out = line.given[ATTRIBUTE_out];

    cmb_nl_finish_machine(p, start, &line.unit);
    if (line.given[ATTRIBUTE_block])
        add_block(p, label, &line, name);
    else
        add_unit(p, label, line.unit, name);
    keep_spelling(p->circuit, first_unit, start, formula_end);
    if (p->unit_lines && !p->scope.prefix[0] && p->at.file == p->files.items[0])
        CMB_PUSH(*p->unit_lines, (cmb_nl_unit_line){label->offset,
                                                    start->offset,
                                                    formula_end->offset,
                                                    {in ? in->offset : 0, out ? out->offset : 0},
                                                    first_unit,
                                                    p->circuit->units.count});
}

/* 'link' id ':' connector id ':' connector 'dropped'? (',' ...)* */
void cmb_nl_link_statement(cmb_nl_parser *p)
{
    do {
        cmb_link link;

        for (int end = 0; end < 2; end++) {
            link.unit[end] = (uint32_t)cmb_nl_integer(p, 1, INT32_MAX);
            cmb_nl_expect(p, ":");
            link.connector[end] = (uint8_t)cmb_nl_integer(p, 1, UINT8_MAX);
        }
        link.dropped = cmb_nl_accept(p, "dropped");
        CMB_PUSH(p->links, link);
    } while (cmb_nl_accept(p, ","));
}

void cmb_nl_finish_units(cmb_nl_parser *p)
{
    cmb_circuit *circuit = p->circuit;
    uint32_t *unit_with_id = cmb_alloc(p->ids.keys.count, sizeof *unit_with_id);

    for (uint32_t i = 0; i < circuit->units.count; i++) {
        cmb_unit *unit = &circuit->units.items[i];

        if (cmb_unit_is_reading(unit))
            continue;
        if (unit->id)
            unit_with_id[cmb_index_find(&p->ids, &unit->id, sizeof unit->id)] = i;
        else
            unit->id = ++circuit->last_id;
        cmb_chest_sort_ports(circuit, unit);
    }
    /* A link is annotation, so one whose unit was deleted from the netlist just goes with it. */
    CMB_EACH (cmb_link, link, p->links) {
        uint32_t from = cmb_index_find(&p->ids, &link->unit[0], sizeof(uint32_t));
        uint32_t to = cmb_index_find(&p->ids, &link->unit[1], sizeof(uint32_t));

        if (from != CMB_NONE && to != CMB_NONE)
            CMB_PUSH(circuit->links, (cmb_link){{unit_with_id[from], unit_with_id[to]},
                                                {link->connector[0], link->connector[1]},
                                                link->dropped});
    }
    cmb_nl_wire_mod_outputs(circuit);
    free(unit_with_id);
}
