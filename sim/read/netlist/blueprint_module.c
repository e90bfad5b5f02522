/* Blueprints as modules, and the netlist's own parameters. */
#include <string.h>

#include "base/limits.h"
#include "circuit/graft.h"
#include "read/blueprint.h"
#include "read/netlist/instance.h"

/* In tokens: what making a circuit costs, and each of its units. */
enum { CIRCUIT_WORK = 5000, UNIT_WORK = 20 };

/* Gives what was said the token's place. */
static void pass_on(cmb_nl_parser *p, const cmb_token *token, cmb_diags *said)
{
    CMB_EACH (const cmb_diag, diag, said->list) {
        if (diag->severity != CMB_ERROR)
            cmb_warn(p->diags, "%s", diag->message);
        else if (cmb_nl_error(p, token, "%s", diag->message) && diag->hint)
            cmb_hint(p->diags, "%s", diag->hint);
    }
    cmb_diags_free(said);
}

static const char *spell(cmb_nl_parser *p, cmb_arena *arena, cmb_nl_value value)
{
    cmb_text text = {0};

    if (value.is_signal)
        cmb_netlist_put_signal(&text, &p->circuit->signals, value.signal);
    else
        cmb_text_printf(&text, "%.15g", value.number);
    const char *kept = cmb_arena_strdup(arena, text.items);

    cmb_text_free(&text);
    return kept;
}

/* 'param' name '=' expression (',' ...)* */
void cmb_nl_param_statement(cmb_nl_parser *p)
{
    cmb_arena *arena = &p->parameters->arena;

    if (p->scope.prefix[0] && cmb_nl_error(p, p->at.token - 1, "'param' cannot be used in a module"))
        cmb_hint(p->diags, "a module takes its parameters in parentheses after its name");
    do {
        const cmb_token *token = p->at.token;
        const char *name = cmb_nl_name(p, "the parameter's name");

        cmb_nl_expect(p, "=");
        cmb_nl_value value = cmb_nl_expression(p);

        CMB_EACH (const cmb_parameter, other, p->parameters->list) {
            if (strcmp(other->key, name) == 0)
                cmb_nl_error(p, token, "there is already a parameter named '%s'", name);
        }
        if (p->parameters->list.count >= CMB_LIMIT_PARAMETERS)
            cmb_nl_error(p, token, "the netlist is past the limit of %d parameters", CMB_LIMIT_PARAMETERS);
        if (p->failed)
            return;
        const cmb_argument *given = cmb_parameters_take(p->parameters, name);
        const char *key = cmb_arena_strdup(arena, name), *usual = spell(p, arena, value);
        cmb_diags said = {0};

        if (given && value.is_signal)
            cmb_argument_signal(given, &p->circuit->signals, &value.signal, &said);
        else if (given)
            cmb_argument_number(given, &value.number, &said);
        pass_on(p, token, &said);
        cmb_nl_bind(p, name, value);
        cmb_parameter shown = {key, key, NULL, usual, spell(p, arena, value), NULL, value.is_signal, true};

        CMB_PUSH(p->parameters->list, shown);
    } while (cmb_nl_accept(p, ","));
}

/* The file's name without its folder and its ending, or "". */
static const char *stem_of(cmb_nl_parser *p, const char *path)
{
    const char *slash = path ? strrchr(path, '/') : NULL, *name = slash ? slash + 1 : path ? path : "";

    return cmb_arena_strndup(&p->arena, name, strcspn(name, "."));
}

/* 'include' STRING ('pick' (STRING | NUMBER))? ('as' WORD)?, from after the first string */
void cmb_nl_include_blueprint(cmb_nl_parser *p, const cmb_source *source, const char *path)
{
    const cmb_token *token = p->at.token - 1;
    const char *pick = !cmb_nl_accept(p, "pick")               ? NULL
                       : p->at.token->kind == CMB_TOKEN_NUMBER ? cmb_nl_next(p)->text
                                                               : cmb_nl_string(p);
    const char *name = cmb_nl_accept(p, "as") ? cmb_nl_name(p, "the module's name") : stem_of(p, path);

    if ((!name[0] || cmb_netlist_word_length(name) != strlen(name)) &&
        cmb_nl_error(p, token, "the blueprint needs a name as a module"))
        cmb_hint(p->diags, "end the line with 'as NAME'");
    if (cmb_index_find(&p->module_names, name, strlen(name)) != CMB_NONE)
        cmb_nl_error(p, token, "there is already a module named '%s'", name);
    if (p->failed)
        return;
    cmb_nl_file *file = cmb_arena_alloc(&p->arena, 1, sizeof *file);

    *file = (cmb_nl_file){.identity = ""};
    CMB_PUSH(p->files, file);
    file->blueprint = cmb_blueprint_load(source, pick, p->diags);
    if (!file->blueprint) {
        cmb_nl_error(p, token, "this blueprint cannot be included");
        return;
    }
    p->work += CIRCUIT_WORK + UNIT_WORK * file->blueprint->units.count;
    cmb_index_add(&p->module_names, name, strlen(name));
    CMB_PUSH(p->modules, (cmb_nl_place){file, NULL});
}

/* An argument without a name goes to the next of the parameters that the game would ask for. */
static void fill_parameters(cmb_nl_parser *p, const cmb_nl_call *call, cmb_circuit *part)
{
    cmb_parameters listed = {.keeps_template = true},
                   given = {.game_data = json_incref(p->parameters->game_data)};
    cmb_diags said = {0};
    size_t next = 0;

    cmb_parameters_fill(&listed, part, NULL);
    CMB_EACH (const cmb_nl_argument, argument, call->parameters) {
        while (next < listed.list.count && !listed.list.items[next].is_asked)
            next++;
        const char *name = argument->name             ? argument->name
                           : next < listed.list.count ? listed.list.items[next++].key
                                                      : NULL;
        char *text = cmb_format("%s=%s", name ? name : "", spell(p, &given.arena, argument->value));

        if (name)
            cmb_parameters_give(&given, text, &said);
        else
            cmb_nl_error(p, argument->token, "module '%s' has no further parameter to take this",
                         call->module);
        free(text);
    }
    cmb_parameters_fill(&given, part, &said);
    pass_on(p, call->place.token, &said);
    cmb_parameters_free(&listed);
    cmb_parameters_free(&given);
}

/* The port that UNIT.red, UNIT.green or UNIT.out names, or NULL. An output without a wire takes `color`. */
static cmb_port *find_connector(cmb_circuit *part, const char *name, cmb_color *color)
{
    const char *dot = strrchr(name, '.');
    char *unit_name = cmb_strndup(name, dot ? (size_t)(dot - name) : 0);
    uint32_t number =
        dot && cmb_is_among(dot, ".red .green .out") ? cmb_circuit_find_unit(part, unit_name) : CMB_NONE;

    free(unit_name);
    if (number == CMB_NONE)
        return NULL;
    cmb_unit *unit = &part->units.items[number];
    bool is_green = dot[1] != 'o'                   ? dot[1] == 'g'
                    : unit->out[0].wire != CMB_NONE ? false
                                                    : unit->out[1].wire != CMB_NONE || *color == CMB_GREEN;

    *color = is_green ? CMB_GREEN : CMB_RED;
    if (dot[1] == 'o' &&
        (cmb_kind_is_combinator(unit->settings->kind) || unit->out[is_green].wire != CMB_NONE))
        return &unit->out[is_green];
    return (cmb_port *)cmb_unit_main_port(unit, is_green);
}

/* The blueprint's wire that an argument names, which is made if it is a free connector's. */
static uint32_t find_inner_wire(cmb_nl_parser *p, const cmb_nl_call *call, const cmb_nl_argument *argument,
                                cmb_circuit *part)
{
    cmb_color outer = p->circuit->wires.items[argument->port.wire].color, color = outer;
    uint32_t wire = argument->name ? cmb_circuit_find_wire(part, argument->name) : CMB_NONE;
    cmb_port *port = argument->name && wire == CMB_NONE ? find_connector(part, argument->name, &color) : NULL;

    if (port && port->wire == CMB_NONE)
        port->wire = cmb_circuit_add_wire(part, NULL, CMB_LOCAL, color);
    wire = port ? port->wire : wire;
    if (wire == CMB_NONE) {
        if (argument->name ? cmb_nl_error(p, argument->token, "the blueprint '%s' has no wire '%s'",
                                          call->module, argument->name)
                           : cmb_nl_error(p, argument->token, "say which wire of the blueprint '%s' this is",
                                          call->module))
            cmb_hint(p->diags,
                     "write THEIRS = OURS, where theirs is a wire's name, or an entity's name or number and "
                     "then .red, .green or .out, as in 'in 2.red = level'");
    } else if (outer != CMB_UNCOLORED && outer != part->wires.items[wire].color &&
               cmb_nl_error(p, argument->token, "the blueprint's wire is %s, and this one is not",
                            outer == CMB_RED ? "green" : "red")) {
        cmb_hint(p->diags, "leave the colour out of its declaration");
    }
    return wire;
}

static void bind_wires(cmb_nl_parser *p, const cmb_nl_call *call, const cmb_nl_arguments *arguments,
                       cmb_circuit *part, cmb_port *wires)
{
    CMB_EACH (const cmb_nl_argument, argument, *arguments) {
        uint32_t wire = argument->port.wire == CMB_NONE ? CMB_NONE : find_inner_wire(p, call, argument, part);

        p->work += part->units.count;
        if (wire != CMB_NONE && wires[wire].wire != CMB_NONE && !cmb_port_equal(wires[wire], argument->port))
            cmb_nl_error(p, argument->token, "this wire of the blueprint is already joined to another");
        else if (wire != CMB_NONE)
            wires[wire] = argument->port;
    }
}

/* Keys that the model does not hold are read, and exported, by the rules of the netlist's game. */
static void check_game(cmb_nl_parser *p, const cmb_nl_call *call, const cmb_circuit *part)
{
    bool is_old = cmb_circuit_era(part) != CMB_ERA_2_0;

    CMB_EACH (const cmb_unit, unit, part->units) {
        if (is_old != (cmb_circuit_era(p->circuit) != CMB_ERA_2_0) &&
            !cmb_kind_has(unit->settings->kind, CMB_COUNTED) && unit->settings->kind != CMB_LAMP &&
            unit->settings->kind != CMB_POLE &&
            cmb_nl_error(p, call->place.token,
                         "the blueprint's %s is for Factorio %s, and this netlist is not", unit->prototype,
                         is_old ? "1.1" : "2"))
            cmb_hint(p->diags, "start the netlist with 'game %s', or convert the blueprint with --game",
                     is_old ? "1.1" : "2.0");
    }
}

static void name_parts(cmb_nl_parser *p, const cmb_token *token, const cmb_circuit *part,
                       const cmb_port *wires, size_t first_wire)
{
    cmb_circuit *circuit = p->circuit;
    cmb_text name = {0};

    for (uint32_t i = 0; i < part->wires.count; i++) {
        cmb_text_clear(&name);
        cmb_wire_put_name(&name, part, i);
        const char *full_name = cmb_nl_in_scope(p, name.items);

        if (cmb_nl_name_wire(p, token, full_name, wires[i]) && wires[i].wire >= first_wire)
            circuit->wires.items[wires[i].wire].name = cmb_circuit_string(circuit, full_name);
    }
    for (size_t i = 0; i < part->units.count; i++) {
        uint32_t unit = (uint32_t)(circuit->units.count - part->units.count + i);

        cmb_text_clear(&name);
        cmb_unit_put_name(&name, &part->units.items[i]);
        const char *full_name = cmb_nl_in_scope(p, name.items + (name.items[0] == '#'));

        if (cmb_nl_name_unit(p, token, full_name, unit))
            circuit->units.items[unit].name = cmb_circuit_string(circuit, full_name);
    }
    cmb_text_free(&name);
}

void cmb_nl_build_blueprint(cmb_nl_parser *p, const cmb_nl_call *call, const cmb_circuit *blueprint)
{
    cmb_circuit *part = cmb_circuit_copy(blueprint);
    cmb_port *wires = cmb_ports_new(part->wires.count + call->inputs.count + call->outputs.count);
    size_t first_wire = p->circuit->wires.count;

    p->work += CIRCUIT_WORK + UNIT_WORK * part->units.count + (part->extra ? strlen(part->extra) : 0);
    if (p->circuit->units.count + part->units.count > CMB_LIMIT_ENTITIES)
        cmb_nl_error(p, call->place.token, "the circuit is past the limit of %d entities",
                     CMB_LIMIT_ENTITIES);
    check_game(p, call, part);
    fill_parameters(p, call, part);
    bind_wires(p, call, &call->inputs, part, wires);
    bind_wires(p, call, &call->outputs, part, wires);
    if (!p->failed) {
        cmb_circuit_graft(p->circuit, part, wires, p->scope.offset);
        name_parts(p, call->place.token, part, wires, first_wire);
    }
    free(wires);
    cmb_circuit_free(part);
}
