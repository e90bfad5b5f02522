/* The Verilog module: a register for each unit and signal, and for each signal on each wire an output that
 * sums the registers that drive it. */
#include <inttypes.h>
#include <string.h>

#include "base/json.h"
#include "base/limits.h"
#include "export/verilog/writer.h"

enum { LONGEST_NAME_PART = 60, LINE_LENGTH = 80 };

static const char division_functions[] =
    "\n"
    "    function signed [31:0] quotient(input signed [31:0] a, input signed [31:0] b);\n"
    "        if (b == 0 || (a == 32'sh80000000 && b == -1)) quotient = 0;\n"
    "        else quotient = a / b;\n"
    "    endfunction\n"
    "\n"
    "    function signed [31:0] remainder(input signed [31:0] a, input signed [31:0] b);\n"
    "        if (b == 0 || b == -1) remainder = 0;\n"
    "        else remainder = a % b;\n"
    "    endfunction\n";

static const char power_function[] =
    "\n"
    "    function signed [31:0] power(input signed [31:0] base, input signed [31:0] exponent);\n"
    "        integer i;\n"
    "        begin\n"
    "            power = exponent < 0 && base != 1 && base != -1 ? 0 : 1;\n"
    "            for (i = 31; i >= 0; i = i - 1)\n"
    "                power = power * power * (exponent[i] ? base : 1);\n"
    "        end\n"
    "    endfunction\n";

bool cmb_verilog_fits(const verilog_writer *w)
{
    return w->bytes <= CMB_LIMIT_VERILOG_BYTES;
}

const char *cmb_verilog_format(verilog_writer *w, const char *format, ...)
{
    cmb_text text = {0};
    va_list values;

    if (!cmb_verilog_fits(w))
        return "0";
    va_start(values, format);
    cmb_text_vprintf(&text, format, values);
    va_end(values);
    const char *copy = cmb_arena_strndup(&w->arena, cmb_text_string(&text), text.count);

    w->bytes += text.count;
    cmb_text_free(&text);
    return copy;
}

const char *cmb_verilog_number(verilog_writer *w, int32_t value)
{
    if (value == INT32_MIN)
        return "32'sh80000000";
    return value < 0 ? cmb_verilog_format(w, "(%" PRId32 ")", value)
                     : cmb_verilog_format(w, "%" PRId32, value);
}

void cmb_verilog_join(verilog_writer *w, cmb_text *list, const char *separator, const char *term)
{
    size_t length = strlen(term), before = list->count;

    if (!cmb_verilog_fits(w))
        return;
    if (before > 0) {
        bool breaks = before / LINE_LENGTH != (before + length + strlen(separator) + 2) / LINE_LENGTH;

        cmb_text_printf(list, "%s%s ", breaks ? "\n            " : " ", separator);
    }
    cmb_text_append(list, term, length);
    w->bytes += list->count - before;
}

/* Letters and digits, with one underscore for anything else: tools rename identifiers that have two. */
static void put_name_part(cmb_text *name, const char *part, size_t longest)
{
    for (size_t end = name->count + longest; *part && name->count < end; part++) {
        bool is_plain = (*part >= '0' && *part <= '9') || ((*part | 0x20) >= 'a' && (*part | 0x20) <= 'z');

        if (is_plain || (name->count > 0 && name->items[name->count - 1] != '_'))
            cmb_text_putc(name, is_plain ? *part : '_');
    }
}

const char *cmb_verilog_name(verilog_writer *w, const char *stem, const char *detail)
{
    cmb_index *names = &w->result->names;
    cmb_text name = {0};

    put_name_part(&name, stem, LONGEST_NAME_PART);
    put_name_part(&name, "_", 1);
    put_name_part(&name, detail, LONGEST_NAME_PART * 2 / 3);
    for (size_t length = name.count, suffix = names->keys.count;
         cmb_index_find(names, name.items, name.count) != CMB_NONE; suffix++) {
        name.count = length;
        cmb_text_printf(&name, "n%zu", suffix);
    }
    uint32_t number = cmb_index_add(names, name.items, name.count);

    cmb_text_free(&name);
    return names->keys.items[number].bytes;
}

static const char *signal_name(verilog_writer *w, const char *stem, cmb_signal signal)
{
    static const char prefix[] = "signal-";
    cmb_text text = {0};

    if (signal == CMB_SIGNAL_SHOWN)
        return cmb_verilog_name(w, stem, "shown");
    cmb_signal_put_name(&text, &w->circuit->signals, signal);
    const char *detail = cmb_text_string(&text);
    const char *name =
        cmb_verilog_name(w, stem, detail + (strncmp(detail, prefix, strlen(prefix)) ? 0 : strlen(prefix)));

    cmb_text_free(&text);
    return name;
}

/* Takes the text. The prefix keeps users' names from being keywords. */
static const char *stem_in_tile(verilog_writer *w, const char *prefix, cmb_text *name, int64_t x, int64_t y)
{
    cmb_grid grid = w->sim->world.grid;
    const char *stem = cmb_verilog_format(w, "%s_%.32s", prefix, cmb_text_string(name));

    cmb_text_free(name);
    if (grid.width * grid.height == 1 && x == 0 && y == 0)
        return stem;
    return cmb_verilog_format(w, "%s_%s%" PRId64 "_%s%" PRId64, stem, x < 0 ? "m" : "", imaxabs(x),
                              y < 0 ? "m" : "", imaxabs(y));
}

/* Tools obey comments that start with certain words, so users' text comes after ours, and in quotes. */
static void put_comment(verilog_writer *w, cmb_text *out, const char *start, const char *text)
{
    if (!text)
        return;
    cmb_text_printf(out, "%s ", start);
    cmb_json_put_text(out, cmb_verilog_format(w, "%.200s", text));
    cmb_text_putc(out, '\n');
}

/* NULL if the signal cannot be on that wire. */
static verilog_value *value_at(const verilog_writer *w, cmb_port port, int64_t x, int64_t y,
                               cmb_signal signal)
{
    const cmb_signal_span *signals = cmb_reach_port(&w->reach, port);
    uint32_t position = cmb_signal_span_find(signals, signal);

    if (position == CMB_NONE)
        return NULL;
    size_t copy = cmb_nets_at(&w->nets, port, x, y) - w->nets.first[port.wire];

    return &w->values[w->first_value[port.wire] + copy * signals->count + position];
}

const char *cmb_verilog_input(const verilog_writer *w, cmb_port port, cmb_signal signal)
{
    const verilog_value *value = value_at(w, port, w->site.x, w->site.y, signal);

    return value ? value->name : NULL;
}

static void declare_net(verilog_writer *w, uint32_t wire, int64_t x, int64_t y)
{
    const cmb_signal_span *signals = w->reach.wires[wire];
    verilog_value *values =
        signals->count ? value_at(w, (cmb_port){wire, 0, 0}, x, y, signals->items[0]) : NULL;
    cmb_text name = {0};

    if (!values || values->name)
        return;
    cmb_wire_put_name(&name, w->circuit, wire);
    const char *stem = stem_in_tile(w, "w", &name, x, y);

    for (size_t i = 0; i < signals->count; i++) {
        values[i].name = signal_name(w, stem, signals->items[i]);
        CMB_PUSH(w->result->ports, (cmb_verilog_port){values[i].name, wire, x, y, signals->items[i]});
        cmb_text_printf(&w->ports, ",\n    output signed [31:0] %s", values[i].name);
    }
}

/* Every copy on the board, and those beyond it that a unit drives. */
static void declare_nets(verilog_writer *w)
{
    cmb_grid grid = w->sim->world.grid;

    for (uint32_t wire = 0; wire < w->circuit->wires.count; wire++) {
        cmb_rect owners = cmb_stop_area(&w->sim->world, &(cmb_stop){.wire = wire});

        for (int64_t i = 0; w->reach.wires[wire]->count && i < owners.width * owners.height; i++)
            declare_net(w, wire, i % owners.width, i / owners.width);
    }
    CMB_EACH (const cmb_unit, unit, w->circuit->units) {
        for (const cmb_port *port = unit->out; port < unit->out + 2; port++) {
            for (int64_t i = 0; port->wire != CMB_NONE && i < grid.width * grid.height; i++)
                declare_net(w, port->wire, i % grid.width + port->dx, i / grid.width + port->dy);
        }
    }
}

static void drive(verilog_writer *w, cmb_signal signal, const char *name)
{
    for (int side = 0; side < 2; side++) {
        verilog_value *value = value_at(w, w->unit->out[side], w->site.x, w->site.y, signal);

        if (value)
            cmb_verilog_join(w, &value->sum, "+", name);
    }
}

static void write_constants(verilog_writer *w, const cmb_set *output)
{
    CMB_EACH (const cmb_entry, entry, *output) {
        const char *name = signal_name(w, w->stem, entry->signal);

        cmb_text_printf(&w->body, "    localparam signed [31:0] %s = %s;\n", name,
                        cmb_verilog_number(w, entry->value));
        drive(w, entry->signal, name);
    }
}

static void write_registers(verilog_writer *w, const cmb_set *output)
{
    const cmb_signal_span *signals = w->reach.outputs[w->site.unit];

    for (size_t i = 0; i < signals->count; i++) {
        const char *name = signal_name(w, w->stem, signals->items[i]);

        cmb_text_printf(&w->body, "    reg signed [31:0] %s = %s;\n    always @(posedge clk) %s <= %s;\n",
                        name, cmb_verilog_number(w, cmb_set_get(output, signals->items[i])), name,
                        w->next[i].count ? w->next[i].items : "0");
        drive(w, signals->items[i], name);
    }
}

static bool is_steady_source(const cmb_settings *settings, const cmb_set *output)
{
    return cmb_kind_is_source(settings->kind) && !cmb_kind_has(settings->kind, CMB_MOMENTARY) &&
           cmb_set_equal(output, settings->constant.on ? &settings->constant.total : &(cmb_set){0});
}

static bool write_unit(verilog_writer *w, cmb_site site, const cmb_set *output)
{
    const cmb_settings *settings = cmb_world_settings(&w->sim->world, site);
    size_t count = w->reach.outputs[site.unit]->count;
    const char *refusal = NULL;
    cmb_text name = {0};

    w->site = site;
    w->unit = &w->circuit->units.items[site.unit];
    cmb_unit_put_name(&name, w->unit);
    const char *label = cmb_verilog_format(w, "%s", name.items);

    w->stem = stem_in_tile(w, "u", &name, site.x, site.y);
    put_comment(w, &w->body, cmb_verilog_format(w, "\n    // %s", cmb_kind_name(settings->kind)), label);
    put_comment(w, &w->body, "    // described as", w->unit->description);
    if (is_steady_source(settings, output)) {
        write_constants(w, output);
        return true;
    }
    w->next = cmb_arena_alloc(&w->arena, count, sizeof *w->next);
    refusal = cmb_verilog_translate(w, settings);
    if (!refusal)
        write_registers(w, output);
    for (size_t i = 0; i < count; i++)
        cmb_text_free(&w->next[i]);
    return !refusal || cmb_fail(w->diags, "unit %s cannot be written as Verilog: %s", label, refusal);
}

/* Calls `visit` with each unit of each tile, and its output. */
static bool each_output(verilog_writer *w, bool (*visit)(verilog_writer *, cmb_site, const cmb_set *))
{
    cmb_grid grid = w->sim->world.grid;
    size_t units = w->circuit->units.count;
    cmb_set output = {0};
    bool ok = true;

    for (size_t i = 0; ok && cmb_verilog_fits(w) && i < (size_t)(grid.width * grid.height) * units; i++) {
        cmb_site site = {(uint32_t)(i % units), (int64_t)(i / units) % grid.width,
                         (int64_t)(i / units) / grid.width};

        cmb_sim_output(w->sim, site, &output);
        ok = visit(w, site, &output);
        cmb_arena_free(&w->arena);
    }
    cmb_set_free(&output);
    return ok;
}

static bool allow_output(verilog_writer *w, cmb_site site, const cmb_set *output)
{
    CMB_EACH (const cmb_entry, entry, *output)
        cmb_reach_allow_signal(&w->reach, site.unit, entry->signal);
    return true;
}

static bool write_unit_with_output(verilog_writer *w, cmb_site site, const cmb_set *output)
{
    return w->reach.outputs[site.unit]->count == 0 || write_unit(w, site, output);
}

static void write_stop(verilog_writer *w, const cmb_stop *stop, cmb_text *tests)
{
    cmb_rect tiles = cmb_stop_area(&w->sim->world, stop);

    for (int64_t i = 0; i < tiles.width * tiles.height && cmb_verilog_fits(w); i++) {
        int64_t x = tiles.x + i % tiles.width, y = tiles.y + i / tiles.width;
        const verilog_value *value = value_at(w, (cmb_port){stop->wire, 0, 0}, x, y, stop->signal);

        if (cmb_stop_tests(&w->sim->world, stop, x, y))
            cmb_verilog_join(w, tests, "||",
                             cmb_verilog_comparison(w, value && value->name ? value->name : "0",
                                                    stop->comparator, cmb_verilog_number(w, stop->constant)));
    }
}

static void write_sums(verilog_writer *w)
{
    cmb_text tests = {0};

    cmb_text_put(&w->body, "\n    // Each wire carries the sum of what drives it.\n");
    for (const verilog_value *it = w->values; it < w->values + w->first_value[w->circuit->wires.count];
         it++) {
        if (it->name)
            cmb_text_printf(&w->body, "    assign %s = %s;\n", it->name, it->sum.count ? it->sum.items : "0");
    }
    if (w->circuit->stops.count == 0)
        return;
    CMB_EACH (const cmb_stop, stop, w->circuit->stops)
        write_stop(w, stop, &tests);
    cmb_text_put(&w->ports, ",\n    output stopped");
    cmb_text_printf(&w->body, "    assign stopped = %s;\n", tests.count ? tests.items : "1'b0");
    cmb_text_free(&tests);
}

static void assemble(verilog_writer *w)
{
    cmb_text *out = &w->result->text;

    cmb_text_put(out, "// Written by combsim. Each rising edge of clk is one tick.\n");
    put_comment(w, out, "// The circuit is", w->circuit->name);
    cmb_text_printf(out, "module circuit (\n    input clk%s\n);\n", cmb_text_string(&w->ports));
    if (w->uses_tick)
        cmb_text_printf(
            out, "\n    reg [63:0] tick = 64'd%" PRId64 ";\n    always @(posedge clk) tick <= tick + 1;\n",
            w->sim->tick);
    cmb_text_put(out, w->uses_division ? division_functions : "");
    cmb_text_put(out, w->uses_power ? power_function : "");
    cmb_text_append(out, w->body.items, w->body.count);
    cmb_text_put(out, "endmodule\n");
}

static bool check_count(verilog_writer *w, const char *what, double count)
{
    if (count <= CMB_LIMIT_VERILOG_REGISTERS)
        return true;
    cmb_fail(w->diags, "in Verilog this circuit needs %.0f %s, which is past the limit of %zu", count, what,
             CMB_LIMIT_VERILOG_REGISTERS);
    return w->sim->world.grid.width * w->sim->world.grid.height > 1 &&
           cmb_hint(w->diags, "try a smaller --grid");
}

/* Finds out which registers and wire values there are, and whether they are too many. */
static bool measure(verilog_writer *w)
{
    const cmb_world *world = &w->sim->world;
    double tiles = (double)world->grid.width * (double)world->grid.height, registers = 0, values = 0;

    if (!check_count(w, "units", tiles * (double)w->circuit->units.count))
        return false;
    CMB_EACH (const cmb_edit, edit, world->edits)
        cmb_reach_allow_settings(&w->reach, edit->site.unit, edit->settings);
    each_output(w, allow_output);
    if (!cmb_reach_solve(&w->reach, w->circuit))
        return cmb_fail(w->diags, "too many signals can reach this circuit's wires to write it as Verilog");
    cmb_nets_init(&w->nets, world);
    w->first_value = cmb_alloc(w->circuit->wires.count + 1, sizeof *w->first_value);
    for (size_t unit = 0; unit < w->circuit->units.count; unit++)
        registers += tiles * (double)w->reach.outputs[unit]->count;
    for (size_t wire = 0; wire < w->circuit->wires.count; wire++) {
        size_t copies = w->nets.first[wire + 1] - w->nets.first[wire];

        values += (double)copies * (double)w->reach.wires[wire]->count;
        w->first_value[wire + 1] = w->first_value[wire] + copies * w->reach.wires[wire]->count;
    }
    return check_count(w, "registers", registers) && check_count(w, "wire values", values) &&
           check_count(w, "wires", (double)w->nets.count);
}

static bool write_module(verilog_writer *w)
{
    if (w->sim->world.grid.edge == CMB_EDGE_OPEN)
        return cmb_fail(w->diags, "an open board cannot be written as Verilog, since it has no end");
    if (w->sim->presses.count > 0) {
        cmb_fail(w->diags, "stimulus or a press that is still to come cannot be written as Verilog");
        return cmb_hint(w->diags, "each button becomes an input of the module");
    }
    if (!measure(w))
        return false;
    w->values = cmb_alloc(w->first_value[w->circuit->wires.count], sizeof *w->values);
    declare_nets(w);
    if (!each_output(w, write_unit_with_output))
        return false;
    write_sums(w);
    if (!cmb_verilog_fits(w))
        return cmb_fail(w->diags, "in Verilog this circuit's expressions are past the limit of %zu MB",
                        CMB_LIMIT_VERILOG_BYTES >> 20);
    assemble(w);
    return true;
}

bool cmb_verilog_make(cmb_verilog *verilog, cmb_sim *sim, cmb_diags *diags)
{
    verilog_writer w = {.result = verilog, .sim = sim, .circuit = sim->world.circuit, .diags = diags};
    bool ok = write_module(&w);

    for (size_t i = 0; w.values && i < w.first_value[w.circuit->wires.count]; i++)
        cmb_text_free(&w.values[i].sum);
    free(w.values);
    free(w.first_value);
    cmb_text_free(&w.ports);
    cmb_text_free(&w.body);
    cmb_nets_free(&w.nets);
    cmb_reach_free(&w.reach);
    cmb_arena_free(&w.arena);
    return ok;
}

void cmb_verilog_free(cmb_verilog *verilog)
{
    cmb_text_free(&verilog->text);
    free(verilog->ports.items);
    cmb_index_free(&verilog->names);
    *verilog = (cmb_verilog){0};
}
