/* Names for an imported blueprint's units and wires, from what its author wrote about them. */
#include <ctype.h>
#include <string.h>

#include "read/blueprint/importer.h"
#include "read/blueprint/leftovers.h"
#include "read/netlist.h"

enum { LONGEST_STEM = 28 };

/* Names in use, each with the last number that made it unique. */
typedef struct namer {
    cmb_circuit *circuit;
    cmb_index taken;
    CMB_LIST(size_t) last_suffixes;
} namer;

/* Of the game's rich text, [item=iron-plate] counts as its name, and [color=red] as nothing. */
static const char *skip_markup(const char *text)
{
    size_t length = strspn(text + 1, "abcdefghijklmnopqrstuvwxyz-/") + 1;
    bool is_style = strncmp(text, "[color=", 7) == 0 || strncmp(text, "[font=", 6) == 0 || text[1] == '/';

    if (is_style)
        return text + strcspn(text, "]");
    return text[length] == '=' ? text + length : text;
}

/* The words of the first line that has any, joined by underscores, as far as they fit. */
static void put_stem(cmb_text *stem, const char *text)
{
    while (*text && (*text != '\n' || stem->count == 0)) {
        size_t length = 0;

        text = *text == '[' ? skip_markup(text) : text;
        while ((unsigned char)text[length] < 0x80 && isalnum((unsigned char)text[length]))
            length++;
        if (stem->count && length && stem->count + length >= LONGEST_STEM)
            return;
        if (length && (stem->count || isdigit((unsigned char)*text)))
            cmb_text_putc(stem, stem->count ? '_' : 'n');
        cmb_text_append(stem, text, CMB_MIN(length, LONGEST_STEM));
        text += length ? length : *text != '\0';
    }
}

/* What unnamed wires are called, such as red7. */
static bool is_reserved(const char *name)
{
    size_t letters = strncmp(name, "red", 3) == 0     ? 3
                     : strncmp(name, "wire", 4) == 0  ? 4
                     : strncmp(name, "green", 5) == 0 ? 5
                                                      : 0;

    return letters && name[letters] && name[letters + strspn(name + letters, "0123456789")] == '\0';
}

static bool claim(namer *names, const cmb_text *name)
{
    if (cmb_index_add(&names->taken, name->items, name->count) < names->last_suffixes.count)
        return false;
    CMB_PUSH(names->last_suffixes, 1);
    return true;
}

static const char *unique_name(namer *names, const char *stem, const char *ending)
{
    cmb_text name = {0};

    cmb_text_printf(&name, "%s%s", stem, ending);
    if (!cmb_netlist_is_plain_name(name.items) || is_reserved(name.items))
        cmb_text_putc(&name, '_');
    size_t length = name.count;

    while (!claim(names, &name)) {
        size_t *last = &names->last_suffixes.items[cmb_index_find(&names->taken, name.items, length)];

        name.count = length;
        cmb_text_printf(&name, "_%zu", ++*last);
    }
    const char *kept = cmb_circuit_string(names->circuit, name.items);

    cmb_text_free(&name);
    return kept;
}

static void free_namer(namer *names)
{
    cmb_index_free(&names->taken);
    free(names->last_suffixes.items);
}

static void name_units(cmb_circuit *circuit)
{
    namer names = {.circuit = circuit};
    cmb_text stem = {0};

    CMB_EACH (cmb_unit, unit, circuit->units) {
        const char *sign = unit->settings->kind == CMB_PANEL ? unit->settings->panel.fixed.text : NULL;

        cmb_text_clear(&stem);
        put_stem(&stem, unit->description ? unit->description : sign ? sign : "");
        if (stem.count)
            unit->name = unique_name(&names, stem.items, "");
    }
    cmb_text_free(&stem);
    free_namer(&names);
}

/* Names the wires at the outputs or the inputs of the named units, unless they have a name. */
static void name_wires_at(namer *names, bool outputs, const uint32_t *writer_counts)
{
    static const char *const endings[2][3] = {{"_in", "_in_red", "_in_green"}, {"", "_red", "_green"}};

    CMB_EACH (const cmb_unit, unit, names->circuit->units) {
        const cmb_port *ports = outputs ? unit->out : unit->in;

        for (int i = 0; unit->name && i < 2; i++) {
            cmb_wire *wire = ports[i].wire == CMB_NONE ? NULL : &names->circuit->wires.items[ports[i].wire];
            const char *ending = endings[outputs][ports[1 - i].wire == CMB_NONE ? 0 : 1 + i];

            if (wire && !wire->name)
                wire->name = unique_name(names, unit->name,
                                         outputs && writer_counts[ports[i].wire] > 2 ? "_bus" : ending);
        }
    }
}

/* Our own exports tag a connector of each wire with its name. */
static void name_tagged_wires(namer *names, const cmb_unit *unit)
{
    json_t *keys =
        unit->extra && strstr(unit->extra, CMB_WIRE_NAMES_TAG) ? json_loads(unit->extra, 0, NULL) : NULL;
    const json_t *tag = json_object_get(json_object_get(keys, "tags"), CMB_WIRE_NAMES_TAG);

    for (int i = 0; tag && i < 4; i++) {
        uint32_t wire = (i < 2 ? cmb_unit_main_port(unit, i) : &unit->out[i - 2])->wire;
        const char *given = json_string_value(json_object_get(tag, (char[]){(char)('1' + i), '\0'}));
        cmb_text name = {0};

        if (wire == CMB_NONE || !given || !*given || names->circuit->wires.items[wire].name)
            continue;
        cmb_text_put(&name, given);
        names->circuit->wires.items[wire].name =
            claim(names, &name) ? cmb_circuit_string(names->circuit, given) : unique_name(names, given, "");
        cmb_text_free(&name);
    }
    json_decref(keys);
}

void cmb_name_from_descriptions(cmb_circuit *circuit)
{
    namer names = {.circuit = circuit};
    uint32_t *writer_counts = cmb_alloc(circuit->wires.count, sizeof *writer_counts);

    name_units(circuit);
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        name_tagged_wires(&names, unit);
        for (int i = 0; i < 2; i++) {
            if (unit->out[i].wire != CMB_NONE)
                writer_counts[unit->out[i].wire]++;
        }
    }
    name_wires_at(&names, true, writer_counts);
    name_wires_at(&names, false, writer_counts);
    free(writer_counts);
    free_namer(&names);
}
