/* Declaring wires and referring to them. */
#include <string.h>

#include "base/limits.h"
#include "read/netlist/parser.h"

const struct cmb_nl_direction cmb_nl_directions[8] = {
    {"n", 0, -1}, {"ne", 1, -1}, {"e", 1, 0},  {"se", 1, 1},
    {"s", 0, 1},  {"sw", -1, 1}, {"w", -1, 0}, {"nw", -1, -1},
};

bool cmb_nl_name_wire(cmb_nl_parser *p, const cmb_token *token, const char *full_name, cmb_port port)
{
    if (p->wires.count >= (size_t)CMB_LIMIT_ENTITIES * 4)
        cmb_nl_error(p, token, "the circuit is past the limit of %d wires", CMB_LIMIT_ENTITIES * 4);
    if (!p->failed && cmb_index_add(&p->wire_names, full_name, strlen(full_name)) != p->wires.count &&
        cmb_nl_error(p, token, "there is already a wire named '%s'", full_name))
        cmb_hint(p->diags, "declare each wire once; in a loop, number the names, as in bit{i}");
    if (!p->failed)
        CMB_PUSH(p->wires, port);
    return !p->failed;
}

static cmb_scope read_scope(cmb_nl_parser *p)
{
    if (cmb_nl_accept(p, "row"))
        return CMB_ROW;
    if (cmb_nl_accept(p, "column"))
        return CMB_COLUMN;
    if (!cmb_nl_accept(p, "board"))
        cmb_nl_expected(p, "'row', 'column' or 'board'");
    return CMB_BOARD;
}

/* 'wire' name ('red' | 'green')? ('across' scope)? (',' ...)* */
void cmb_nl_wire_statement(cmb_nl_parser *p)
{
    do {
        const cmb_token *token = p->at.token;
        const char *name = cmb_nl_in_scope(p, cmb_nl_name(p, "a wire's name"));
        cmb_color color = cmb_nl_accept(p, "red")     ? CMB_RED
                          : cmb_nl_accept(p, "green") ? CMB_GREEN
                                                      : CMB_UNCOLORED;
        cmb_scope scope = cmb_nl_accept(p, "across") ? read_scope(p) : CMB_LOCAL;

        if (cmb_nl_name_wire(p, token, name, (cmb_port){(uint32_t)p->circuit->wires.count, 0, 0}))
            cmb_circuit_add_wire(p->circuit, name, scope, color);
    } while (cmb_nl_accept(p, ","));
}

/* offset: '@' (compass | '(' expression ',' expression ')') */
/* The offset after a wire's name, if there is one, added to the port. */
static void read_offset(cmb_nl_parser *p, cmb_port *port)
{
    const cmb_token *token = p->at.token;
    int64_t dx = port->dx, dy = port->dy;

    if (!cmb_nl_accept(p, "@"))
        return;
    if (cmb_nl_accept(p, "(")) {
        dx += cmb_nl_to_int32(p, token, cmb_nl_expression(p));
        cmb_nl_expect(p, ",");
        dy += cmb_nl_to_int32(p, token, cmb_nl_expression(p));
        cmb_nl_expect(p, ")");
    } else {
        size_t i = 0;

        while (i < CMB_COUNT(cmb_nl_directions) && !cmb_nl_accept(p, cmb_nl_directions[i].name))
            i++;
        if (i == CMB_COUNT(cmb_nl_directions)) {
            if (cmb_nl_expected(p, "a neighbour"))
                cmb_hint(p->diags, "write n, ne, e, se, s, sw, w or nw, or an offset such as (2, -1)");
            return;
        }
        dx += cmb_nl_directions[i].dx;
        dy += cmb_nl_directions[i].dy;
    }
    if (llabs(dx) > CMB_LIMIT_WIRE_OFFSET || llabs(dy) > CMB_LIMIT_WIRE_OFFSET)
        cmb_nl_error(p, token, "this offset is past the limit of %d tiles", CMB_LIMIT_WIRE_OFFSET);
    else
        *port = (cmb_port){port->wire, (int32_t)dx, (int32_t)dy};
}

/* A module sees its own wires, and the top level's board-wide ones. */
static cmb_port find_wire(cmb_nl_parser *p, const char *name)
{
    const char *full_name = cmb_nl_in_scope(p, name);
    uint32_t number = cmb_index_find(&p->wire_names, full_name, strlen(full_name));

    if (number != CMB_NONE)
        return p->wires.items[number];
    number = cmb_index_find(&p->wire_names, name, strlen(name));
    if (number != CMB_NONE && p->circuit->wires.items[p->wires.items[number].wire].scope == CMB_BOARD)
        return p->wires.items[number];
    return CMB_NO_PORT;
}

/* port: '_' | name offset? */
cmb_port cmb_nl_port(cmb_nl_parser *p)
{
    const cmb_token *token = p->at.token;

    if (cmb_nl_accept(p, "_"))
        return CMB_NO_PORT;
    const char *name = cmb_nl_name(p, "a wire");
    cmb_port port = find_wire(p, name);

    if (port.wire == CMB_NONE && cmb_nl_error(p, token, "no wire named '%s'", name)) {
        cmb_suggestion suggestion = {.typed = name};
        size_t prefix = strlen(p->scope.prefix);

        CMB_EACH (const cmb_index_key, wire, p->wire_names.keys) {
            if (strncmp(wire->bytes, p->scope.prefix, prefix) == 0)
                cmb_suggestion_offer(&suggestion, wire->bytes + prefix);
        }
        cmb_nl_suggest(p, &suggestion, "declare it above with 'wire NAME'");
    }
    read_offset(p, &port);
    return p->failed ? CMB_NO_PORT : port;
}

static cmb_color color_of(const cmb_nl_parser *p, cmb_port port)
{
    return port.wire == CMB_NONE ? CMB_UNCOLORED : p->circuit->wires.items[port.wire].color;
}

void cmb_nl_connector(cmb_nl_parser *p, cmb_port ports[2])
{
    cmb_port first = cmb_nl_port(p), second = CMB_NO_PORT;
    const cmb_token *second_token = p->at.token;

    if (cmb_nl_accept(p, ",")) {
        second_token = p->at.token;
        second = cmb_nl_port(p);
    }
    if (cmb_nl_sees(p, ",") &&
        cmb_nl_error(p, p->at.token, "a connector takes at most two wires, one red and one green"))
        cmb_hint(p->diags, "have the units that feed two of these write to one wire instead");
    if (color_of(p, first) != CMB_UNCOLORED && color_of(p, first) == color_of(p, second) &&
        cmb_nl_error(p, second_token, "both wires on this connector are %s, which would join them",
                     color_of(p, first) == CMB_RED ? "red" : "green"))
        cmb_hint(p->diags, "make one of them red and the other green, or leave their colours out");
    bool swapped = color_of(p, first) == CMB_GREEN || color_of(p, second) == CMB_RED;

    ports[swapped] = first;
    ports[!swapped] = second;
}

/* selected: port | 'red' | 'green' | '1' | '2' */
static cmb_wire_mask selected_wire(cmb_nl_parser *p, const cmb_unit *unit)
{
    const cmb_token *token = p->at.token;

    if (token->kind == CMB_TOKEN_NUMBER)
        return (cmb_wire_mask)cmb_nl_integer(p, CMB_FIRST_WIRE, CMB_SECOND_WIRE);
    if ((cmb_nl_sees(p, "red") || cmb_nl_sees(p, "green")) && find_wire(p, token->text).wire == CMB_NONE)
        return cmb_nl_next(p)->text[0] == 'r' ? CMB_FIRST_WIRE : CMB_SECOND_WIRE;
    cmb_port port = cmb_nl_port(p);

    if (!unit || cmb_port_equal(port, unit->in[0]))
        return CMB_FIRST_WIRE;
    if (!cmb_port_equal(port, unit->in[1]) &&
        cmb_nl_error(p, token, "this wire is not one of the unit's inputs"))
        cmb_hint(p->diags, "list it after 'in'");
    return CMB_SECOND_WIRE;
}

/* selection: '[' (selected (',' selected)*)? ']' */
cmb_wire_mask cmb_nl_selection(cmb_nl_parser *p, const cmb_unit *unit)
{
    cmb_wire_mask wires = 0;

    if (!cmb_nl_accept(p, "["))
        return CMB_BOTH_WIRES;
    if (cmb_nl_accept(p, "]"))
        return wires;
    do
        wires |= selected_wire(p, unit);
    while (cmb_nl_accept(p, ","));
    cmb_nl_expect(p, "]");
    return wires;
}
