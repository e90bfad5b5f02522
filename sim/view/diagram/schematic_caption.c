/* The caption under a wiring diagram: what it is, and a legend of just what appears in it. */
#include <inttypes.h>

#include "view/diagram/schematic.h"

#define ROW "<tr><td align=\"left\" balign=\"left\" colspan=\"2\">"
#define ENTRY_TEXT "</td><td align=\"left\" balign=\"left\"><font point-size=\"11\" color=\"#374151\">"
#define ENTRY_END "</font></td></tr>"

static void put_choice(cmb_text *words, const char *before, const char *name, const char *after, int depth)
{
    if (!name)
        return;
    cmb_text_printf(words, "%s%s%s", before, name, after);
    if (depth)
        cmb_text_printf(words, ", to a depth of %d", depth);
    cmb_text_put(words, ". ");
}

static void put_colors(const cmb_schematic *schematic, cmb_text *words)
{
    const cmb_diagram_options *options = schematic->options;
    cmb_grid block = schematic->color_block;

    if (schematic->uncolorable)
        cmb_text_put(words, "No choice of red and green fits these wires; `combsim check` says why.");
    else if (block.edge != CMB_EDGE_WRAP && block.width > 0)
        cmb_text_put(
            words,
            "These colours suit one tile. They do not repeat, so an export chooses them for its board.");
    else if (block.width * block.height > 1)
        cmb_text_printf(words,
                        "Red and green are those that an export gives %s %" PRId64 ",%" PRId64
                        ". They differ among "
                        "neighbours, and repeat every %" PRId64 " x %" PRId64 ".",
                        cmb_cell_count(&schematic->circuit->cell) > 1 ? "tile" : "cell", options->x,
                        options->y, block.width, block.height);
}

static void put_subject(const cmb_schematic *schematic, cmb_text *words)
{
    const cmb_diagram_options *options = schematic->options;
    const cmb_cell *cell = &schematic->circuit->cell;

    if (cmb_cell_count(cell) > 1)
        cmb_text_printf(words, "A tile of %d x %d cells", cmb_cell_columns(cell), cmb_cell_rows(cell));
    if (cmb_circuit_is_cell(schematic->circuit))
        cmb_text_printf(words, "%s of %s. A generation takes %d tick%s. ", words->count ? "" : "One cell",
                        cell->rule ? cell->rule : "a board", cell->period, cmb_plural(cell->period));
    if (options->hold)
        cmb_text_printf(words, "To load a state, give the units their held settings for %d tick%s. ",
                        cell->settle, cmb_plural(cell->settle));
    put_choice(words, "What feeds ", options->feeds, "", options->depth);
    put_choice(words, "What ", options->drives, " drives", options->depth);
    put_choice(words, "What matches '", options->find, "'", 0);
    if (schematic->inside_only)
        cmb_text_put(words, "Only the inside is shown; the wires say where they go on to. ");
    if (options->sim) {
        cmb_grid grid = options->sim->world.grid;

        cmb_text_put(words, "Values");
        if (!options->sheet)
            cmb_text_printf(words, " at tick %" PRId64, options->sim->tick);
        if (grid.width != 1 || grid.height != 1)
            cmb_text_printf(words, " in %s %" PRId64 ",%" PRId64, cmb_cell_count(cell) > 1 ? "tile" : "cell",
                            options->x, options->y);
        cmb_text_put(words, ".");
    }
}

static void put_paragraph(cmb_text *out, const char *text, size_t lines)
{
    if (!text || !*text)
        return;
    cmb_text_put(out, ROW);
    cmb_graph_put_text(out, text, 100, lines);
    cmb_text_put(out, "</td></tr>");
}

static void put_wire_entry(cmb_text *out, cmb_color color, const char *meaning)
{
    cmb_text_put(out, "<tr><td width=\"90\"><table border=\"0\" cellspacing=\"0\" cellpadding=\"0\" "
                      "fixedsize=\"true\" width=\"70\" height=\"2\"><tr>");
    for (int dash = 0; dash < 7; dash++)
        cmb_text_printf(out, "<td width=\"10\" height=\"2\" bgcolor=\"%s\"></td>",
                        color == CMB_GREEN && dash % 2 ? "#ffffff" : cmb_wire_inks[color].line);
    cmb_text_printf(out, "</tr></table>" ENTRY_TEXT "%s" ENTRY_END, meaning);
}

static void put_entry(cmb_text *out, const cmb_diagram_ink *ink, const char *style, const char *meaning)
{
    cmb_text_printf(out,
                    "<tr><td width=\"90\" border=\"1\" color=\"%s\" bgcolor=\"%s\"%s><font "
                    "point-size=\"10\">%s</font>" ENTRY_TEXT "%s" ENTRY_END,
                    ink->line, ink->fill, style, ink->name, meaning);
}

static void put_legend(const cmb_schematic *schematic, cmb_text *out)
{
    static const char *const wires[] = {"a wire that has no colour", "a red wire (solid)",
                                        "a green wire (dashed)"};
    bool has_color[3] = {0}, has_kind[CMB_KIND_COUNT] = {0}, has_label = false, has_block[2] = {0},
         has_bundle = false;

    CMB_EACH (const cmb_schematic_pin, pin, schematic->pins) {
        const cmb_schematic_net *net = &schematic->nets.items[pin->net];

        has_color[net->color] |= pin->style != CMB_PIN_HIDDEN && (net->color || net->wires == 1);
        has_bundle |= net->wires > 1;
        has_label |= pin->style == CMB_PIN_LABEL;
    }
    CMB_EACH (const cmb_schematic_box, box, schematic->boxes) {
        if (box->block == CMB_NONE)
            has_kind[schematic->circuit->units.items[box->unit].settings->kind] = true;
        else if (schematic->structure.found)
            has_block[cmb_block_repeats(&schematic->structure, box->block)] = true;
    }
    if (has_block[0])
        put_entry(out, &cmb_block_inks[0], "", "units that belong together; --open with its name shows them");
    if (has_block[1])
        put_entry(out, &cmb_block_inks[1], "",
                  "N like parts, whose constants and signals may differ; --open looks inside");
    for (cmb_kind kind = 0; kind < CMB_KIND_COUNT; kind++) {
        cmb_diagram_ink ink = cmb_kind_ink(kind);

        if (has_kind[kind] && cmb_kinds[kind].legend)
            put_entry(out, &ink, "", cmb_kinds[kind].legend);
    }
    if (schematic->pins.count)
        put_entry(
            out, &cmb_wire_inks[CMB_UNCOLORED], " style=\"rounded\"",
            "adds up all that is put on it, signal by signal; a unit that reads two wires sees their sum");
    if (has_bundle)
        put_entry(out, &(cmb_diagram_ink){"N wires", "#475569", "#f1f5f9"}, " style=\"rounded\"",
                  "separate wires between the same boxes, as one thick line; grey if their colours differ");
    if (has_label)
        put_entry(out, &(cmb_diagram_ink){"label &gt;", "#475569", "#ffffff"}, "",
                  "is joined to the wire of that name, without a line");
    for (int color = 0; color < 3; color++) {
        if (has_color[color] && (color != CMB_UNCOLORED || has_color[CMB_RED] || has_color[CMB_GREEN]))
            put_wire_entry(out, (cmb_color)color, wires[color]);
    }
}

void cmb_schematic_put_caption(const cmb_schematic *schematic, cmb_text *out)
{
    const cmb_circuit *circuit = schematic->circuit;
    cmb_text subject = {0};

    cmb_text_put(
        out, "<table border=\"0\" cellspacing=\"3\" cellpadding=\"2\"><tr><td height=\"14\"></td></tr>" ROW
             "<font point-size=\"16\"><b>");
    cmb_graph_put_text(out, circuit->name ? circuit->name : "", 70, 2);
    cmb_text_put(out, "</b></font></td></tr>");
    put_subject(schematic, &subject);
    put_paragraph(out, cmb_text_string(&subject), 4);
    cmb_text_clear(&subject);
    put_colors(schematic, &subject);
    put_paragraph(out, cmb_text_string(&subject), 2);
    put_paragraph(out, circuit->description, 4);
    if (schematic->boxes.count == 0)
        put_paragraph(out, "There are no units to draw.", 1);
    if (!schematic->options->no_legend)
        put_legend(schematic, out);
    cmb_text_put(out, "</table>");
    cmb_text_free(&subject);
}
