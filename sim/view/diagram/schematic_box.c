/* What is written in a diagram's boxes. Users' text gets in only through cmb_graph_put_text(). */
#include <inttypes.h>
#include <string.h>

#include "read/netlist.h"
#include "view/diagram/schematic.h"
#include "view/machines.h"

enum { COLUMNS = 36, MOST_VALUES = 6, MOST_HOLD_FORMS = 4, RECENT_BOXES = 8 };

#define FORMULA "<font face=\"DejaVu Sans Mono,Menlo,Consolas,monospace\" point-size=\"12\">"
#define HELD "<font face=\"DejaVu Sans Mono,Menlo,Consolas,monospace\" point-size=\"10\" color=\"#7c3aed\">"
#define PLAIN "<font face=\"DejaVu Sans Mono,Menlo,Consolas,monospace\" point-size=\"10\" color=\"#4b5563\">"
#define VALUE "<font point-size=\"11\" color=\"#1d4ed8\">"
#define TOPIC "<font point-size=\"12\" color=\"#9a3412\">"

typedef struct box_writer {
    const cmb_schematic *schematic;
    const cmb_circuit *circuit;
    const cmb_schematic_box *box;
    const cmb_unit *unit;
    cmb_text *out;
    cmb_text words; /* on their way into a row */
} box_writer;

void cmb_dot_put_row(cmb_text *out, cmb_text *words, const char *font, size_t lines)
{
    if (words->count == 0)
        return;
    cmb_text_printf(out, "<tr><td>%s", font ? font : "<b>");
    cmb_graph_put_text(out, cmb_text_string(words), COLUMNS, lines);
    cmb_text_printf(out, "%s</td></tr>", font ? "</font>" : "</b>");
    cmb_text_clear(words);
}

void cmb_dot_put_values(cmb_text *out, const char *before, cmb_set *values, const cmb_signals *signals)
{
    cmb_text words = {0};

    cmb_set_sort_for_display(values, signals);
    cmb_text_printf(&words, "%s%s", before, values->count ? "" : "no signal");
    for (size_t i = 0; i < values->count && i < MOST_VALUES; i++) {
        cmb_netlist_put_signal(&words, signals, values->items[i].signal);
        cmb_text_printf(&words, " = %" PRId32 "\n", values->items[i].value);
    }
    if (values->count > MOST_VALUES)
        cmb_text_printf(&words, "and %zu more", values->count - MOST_VALUES);
    values->count = 0;
    cmb_dot_put_row(out, &words, VALUE, 2 * MOST_VALUES + 1);
    cmb_text_free(&words);
}

static void put_row(box_writer *w, const char *font, size_t lines)
{
    cmb_dot_put_row(w->out, &w->words, font, lines);
}

static void put_heading(box_writer *w)
{
    const cmb_schematic_box *box = w->box;
    cmb_role role = w->schematic->structure.blocks.items[box->unit].role;
    const char *name = w->unit->name, *noun = cmb_unit_noun(w->unit);

    if (box->count > 1) {
        cmb_text_printf(&w->words, noun == w->unit->prototype ? "%" PRIu32 " × %s" : "%" PRIu32 " %ss",
                        box->count, noun);
    } else if (name) {
        for (uint32_t dots = 0; dots < w->schematic->groups.items[box->group].modules; dots++)
            name = strchr(name, '.') + 1;
        cmb_text_put(&w->words, name);
    } else {
        cmb_unit_put_name(&w->words, w->unit);
    }
    cmb_text_put(w->out, "<tr><td><b>");
    cmb_graph_put_text(w->out, cmb_text_string(&w->words), COLUMNS, 1);
    cmb_text_put(w->out, "</b>");
    if (box->count == 1) {
        cmb_text_put(w->out, CMB_DOT_NOTE "  ");
        cmb_graph_put_text(w->out, noun, COLUMNS, 1);
        cmb_text_put(w->out, "</font>");
    }
    cmb_text_put(w->out, "</td></tr>");
    cmb_text_clear(&w->words);
    if (role)
        cmb_text_put(&w->words, cmb_role_names[role]);
    put_row(w, TOPIC, 1);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* A formula that needs several lines reads best with each alternative, and the outputs, on their own, and
 * with no term cut in two. */
static void break_formula(cmb_text *formula)
{
    for (size_t i = 1, line = 0, gap = 0; i < formula->count && formula->count > COLUMNS; i++) {
        char *rest = formula->items + i;

        if (i - line >= COLUMNS && gap > line) {
            formula->items[gap] = '\n';
            line = gap + 1;
        }
        if (starts_with(rest, " or ") || starts_with(rest, " -> ") || starts_with(rest, " else ")) {
            *rest = '\n';
            line = i + 1;
        } else if (starts_with(rest - 1, ", ") || starts_with(rest, " and ")) {
            gap = i;
        }
    }
}

/* The heading has already said "constant" or "lamp". */
static const char *without_keyword(const char *formula, cmb_kind kind)
{
    const char *name = cmb_kind_name(kind);

    return starts_with(formula, name) && formula[strlen(name)] == ' ' ? formula + strlen(name) + 1 : formula;
}

/* Whether two formulas differ by more than spaces and brackets, as far as the first goes. */
static bool says_more(const char *spelled, const char *plain)
{
    for (; *(spelled += strspn(spelled, " ()")); spelled++, plain++) {
        plain += strspn(plain, " ");
        if (*spelled != *plain)
            return true;
    }
    return false;
}

static const char *spelling_of(const box_writer *w, const cmb_schematic_box *box,
                               const cmb_settings *settings)
{
    const cmb_circuit *circuit = w->circuit;

    return box->unit < circuit->spellings.count && circuit->spellings.items[box->unit].settings == settings
               ? circuit->spellings.items[box->unit].formula
               : NULL;
}

/* A long formula from a loop's body is spelled out once. */
static bool was_just_spelled(const box_writer *w, const char *formula)
{
    size_t before = CMB_MIN((size_t)(w->box - w->schematic->boxes.items), RECENT_BOXES);

    for (const cmb_schematic_box *box = w->box - before; box < w->box; box++) {
        const char *other = spelling_of(w, box, w->circuit->units.items[box->unit].settings);

        if (box->block == CMB_NONE && other && strcmp(other, formula) == 0)
            return strlen(formula) > 2 * (size_t)COLUMNS;
    }
    return false;
}

/* The netlist's own words, and then the numbers and signals that they come to. */
static void put_formula(box_writer *w, const cmb_settings *settings)
{
    const char *spelled = spelling_of(w, w->box, settings);
    cmb_text plain = {0};

    cmb_netlist_put_formula(&plain, w->circuit, w->unit, settings);
    bool is_spelled = spelled && says_more(spelled, plain.items) && !was_just_spelled(w, spelled);

    cmb_text_put(&w->words, without_keyword(is_spelled ? spelled : plain.items, settings->kind));
    break_formula(&w->words);
    put_row(w, FORMULA, 12);
    if (is_spelled) {
        cmb_text_printf(&w->words, "that is: %s", without_keyword(plain.items, settings->kind));
        break_formula(&w->words);
        put_row(w, PLAIN, 12);
    }
    cmb_text_free(&plain);
}

/* A line for each thing that a machine does. */
static void put_duties(box_writer *w, const cmb_machine *machine)
{
    CMB_EACH (const cmb_duty, duty, machine->duties) {
        if (duty->id == CMB_DUTY_IF)
            cmb_text_put(&w->words, "enabled ");
        else if (cmb_duties[duty->id].role > CMB_ROLE_PICKS && duty->id != CMB_DUTY_SENDS)
            cmb_text_put(&w->words, cmb_duty_is_reading(duty) ? "reads " : "sets ");
        cmb_netlist_put_duty(&w->words, w->circuit, w->unit, duty);
        cmb_text_put(&w->words, duty->id == CMB_DUTY_SENDS ? " its signals\n" : "\n");
    }
    put_row(w, FORMULA, 12);
}

/* A row for each of the settings that hold the cell, with the states that it is for. */
static void put_hold_form(box_writer *w)
{
    const cmb_settings *const *held = w->unit->held;
    int states = w->circuit->cell.states, forms = 0;

    for (int state = 0; state < states; state++) {
        int first = 0, others = 0;

        while (held[first] != held[state])
            first++;
        if (first != state || ++forms > MOST_HOLD_FORMS)
            continue;
        for (int other = state + 1; other < states; other++)
            others += held[other] == held[state];
        cmb_text_put(&w->words, "held");
        if (others < states - 1)
            cmb_text_printf(&w->words, " at %d", state);
        for (int other = state + 1; others < MOST_VALUES && others < states - 1 && other < states; other++) {
            if (held[other] == held[state])
                cmb_text_printf(&w->words, ", %d", other);
        }
        if (others >= MOST_VALUES && others < states - 1)
            cmb_text_printf(&w->words, " and %d more", others);
        cmb_text_put(&w->words, ": ");
        cmb_netlist_put_formula(&w->words, w->circuit, w->unit, held[state]);
        put_row(w, HELD, 4);
    }
    if (forms > MOST_HOLD_FORMS)
        cmb_text_printf(&w->words, "and %d more hold forms", forms - MOST_HOLD_FORMS);
    put_row(w, HELD, 1);
}

static void put_unit_rows(box_writer *w)
{
    const cmb_schematic_box *box = w->box;
    const cmb_diagram_options *options = w->schematic->options;
    cmb_site site;
    bool live = cmb_schematic_site(w->schematic, box->unit, box->tile, &site);
    const cmb_settings *settings = live ? cmb_world_settings(&options->sim->world, site) : w->unit->settings;
    const char *description = w->unit->description;
    bool is_named_after_it = w->circuit->links.count > 0 && description && w->unit->name &&
                             strcmp(description, w->unit->name) == 0;

    put_heading(w);
    if (settings->kind == CMB_MACHINE)
        put_duties(w, &settings->machine);
    else if (settings->kind == CMB_OTHER)
        cmb_text_put(&w->words, "not simulated\n");
    else if (settings->kind == CMB_CHEST && settings->constant.total.count == 0)
        cmb_text_put(&w->words, "empty\n");
    else
        put_formula(w, settings);
    put_row(w, CMB_DOT_NOTE, 1);
    if (options->hold && w->unit->held)
        put_hold_form(w);
    if (box->mixed)
        cmb_text_put(&w->words, "is the first one's; the others differ");
    else if (description && box->count == 1 && !is_named_after_it)
        cmb_text_put(&w->words, description);
    put_row(w, CMB_DOT_NOTE, 3);
    if (live && settings->kind == CMB_LAMP) {
        if (box->lit > 0 && box->lit < box->count)
            cmb_text_printf(&w->words, "%" PRIu32 " ", box->lit);
        cmb_text_put(&w->words, box->lit ? "lit" : "dark");
        put_row(w, VALUE, 1);
    } else if (live && settings->kind == CMB_MACHINE && box->count == 1) {
        cmb_machine_put_state(&w->words, options->sim, site);
        put_row(w, VALUE, 3);
    } else if (live && cmb_kind_is_combinator(settings->kind)) {
        cmb_set values = {0};

        cmb_sim_output(options->sim, site, &values);
        cmb_dot_put_values(w->out, "out: ", &values, &w->circuit->signals);
        cmb_set_free(&values);
    }
}

static void put_block_rows(box_writer *w)
{
    const cmb_structure *structure = &w->schematic->structure;
    const cmb_schematic_box *box = w->box;
    const cmb_block *block = &structure->blocks.items[box->block];
    bool is_module = block->kind == CMB_BLOCK_MODULE;
    cmb_text topics = {0};

    cmb_block_put_title(&w->words, structure, box->block);
    if (!is_module)
        cmb_block_put_topics(&topics, structure, box->block);
    if (strcmp(cmb_text_string(&topics), cmb_text_string(&w->words)) == 0)
        cmb_text_clear(&topics);
    put_row(w, NULL, 2);
    cmb_dot_put_row(w->out, &topics, TOPIC, 2);
    cmb_text_free(&topics);
    cmb_block_put_contents(&w->words, structure, box->block);
    put_row(w, CMB_DOT_NOTE, 6);
    if (is_module)
        cmb_text_put(&w->words, "module of ");
    else
        cmb_text_printf(&w->words, "box %s: ", block->name);
    if (box->count < block->units)
        cmb_text_printf(&w->words, "%" PRIu32 " of ", box->count);
    cmb_text_printf(&w->words, "%" PRIu32 " unit%s", block->units, cmb_plural(block->units));
    put_row(w, is_module ? CMB_DOT_NOTE : "<font point-size=\"11\">", 2);
    if (box->lit)
        cmb_text_printf(&w->words, "%" PRIu32 " lamp%s lit", box->lit, cmb_plural(box->lit));
    put_row(w, VALUE, 1);
}

void cmb_schematic_put_box_rows(const cmb_schematic *schematic, const cmb_schematic_box *box, cmb_text *out)
{
    box_writer w = {schematic, schematic->circuit, box, &schematic->circuit->units.items[box->unit], out,
                    {0}};

    if (box->block == CMB_NONE)
        put_unit_rows(&w);
    else
        put_block_rows(&w);
    cmb_text_free(&w.words);
}

void cmb_schematic_put_frame_title(const cmb_schematic *schematic, uint32_t block, cmb_text *out)
{
    const cmb_structure *structure = &schematic->structure;
    cmb_text words = {0};

    if (structure->blocks.items[block].kind != CMB_BLOCK_MODULE)
        cmb_text_printf(&words, "box %s: ", structure->blocks.items[block].name);
    cmb_block_put_title(&words, structure, block);
    cmb_text_put(out, "<b>");
    cmb_graph_put_text(out, cmb_text_string(&words), 2 * COLUMNS, 1);
    cmb_text_put(out, "</b>");
    cmb_text_free(&words);
}
