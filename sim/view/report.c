#include "view/report.h"

#include <inttypes.h>
#include <string.h>

#include "base/limits.h"
#include "read/netlist.h"
#include "read/pattern.h"
#include "run/cells.h"
#include "run/lamps.h"

static void write_rows(FILE *out, const void *characters, int64_t width, int64_t height)
{
    for (int64_t y = 0; y < height; y++) {
        fwrite((const char *)characters + y * width, 1, (size_t)width, out);
        fputc('\n', out);
    }
}

static bool check_picture_size(int64_t width, int64_t height, cmb_diags *diags)
{
    if (width == 0 || height <= CMB_LIMIT_GRID_TILES / width)
        return true;
    cmb_fail(diags, "a picture of %" PRId64 " x %" PRId64 " characters is past the limit of %" PRId64, width,
             height, CMB_LIMIT_GRID_TILES);
    return cmb_hint(diags, "--window X,Y,WxH shows a part");
}

bool cmb_report_area(cmb_sim *sim, cmb_rect *area, cmb_diags *diags)
{
    if (area->width == 0)
        *area = cmb_sim_extent(sim);
    if (area->width == 0 || area->height <= CMB_LIMIT_GRID_TILES / area->width)
        return true;
    cmb_fail(diags, "%" PRId64 " x %" PRId64 " cells are past the limit of %" PRId64 " that can be printed",
             area->width, area->height, CMB_LIMIT_GRID_TILES);
    return cmb_hint(diags, "--window X,Y,WxH shows a part, and --print macrocell a board of any size");
}

static bool write_board(FILE *out, cmb_sim *sim, cmb_rect area, cmb_diags *diags)
{
    if (!cmb_report_area(sim, &area, diags))
        return false;
    uint8_t *cells = cmb_alloc((size_t)area.width, (size_t)CMB_MIN(area.height, CMB_CHUNK));

    for (int64_t y = 0; y < area.height && !ferror(out); y += CMB_CHUNK) {
        cmb_rect band = {area.x, area.y + y, area.width, CMB_MIN(area.height - y, CMB_CHUNK)};

        cmb_sim_read_cells(sim, CMB_VIEW_SHOWN, band, cells);
        for (int64_t i = 0; i < band.width * band.height; i++)
            cells[i] = (uint8_t)cmb_state_character(cells[i]);
        write_rows(out, cells, band.width, band.height);
    }
    free(cells);
    return true;
}

static bool write_population(FILE *out, cmb_sim *sim, cmb_rect area, cmb_diags *diags)
{
    cmb_text digits = {0};

    (void)area;
    (void)diags;
    cmb_text_put_count(&digits, cmb_sim_count_cells(sim));
    fprintf(out, "%s\n", digits.items);
    cmb_text_free(&digits);
    return true;
}

static bool read_part(cmb_sim *sim, cmb_rect area, cmb_board *board, cmb_diags *diags)
{
    if (area.width > 0) {
        if (!cmb_report_area(sim, &area, diags))
            return false;
        board->background = cmb_sim_background(sim, CMB_VIEW_STATE);
        cmb_sim_copy_area(sim, CMB_VIEW_STATE, area, board->background, board);
    } else if (!cmb_sim_read_pattern(sim, board)) {
        cmb_fail_too_many_cells(diags, "RLE");
        return cmb_hint(diags, "--print macrocell writes a board of any size, and --window X,Y,WxH a part");
    }
    return true;
}

static bool write_pattern(FILE *out, cmb_sim *sim, cmb_rect area, cmb_pattern_format format, cmb_diags *diags)
{
    cmb_board board = {0};
    cmb_quadtree tree = {0};
    cmb_text text = {0};
    cmb_rule claimed;
    const cmb_rule *rule = cmb_rule_for_file(&claimed, sim->world.circuit->cell.rule);

    if (format == CMB_MACROCELL && sim->world.grid.edge == CMB_EDGE_OPEN && area.width == 0) {
        cmb_sim_read_tree(sim, CMB_VIEW_STATE, &tree);
        cmb_pattern_write_tree(&text, &tree, cmb_sim_background(sim, CMB_VIEW_STATE), rule);
    } else if (read_part(sim, area, &board, diags)) {
        cmb_pattern_write(&text, format, &board, cmb_world_board(&sim->world), rule);
    } else {
        return false;
    }
    fwrite(text.items, 1, text.count, out);
    cmb_text_free(&text);
    cmb_quadtree_free(&tree);
    cmb_board_free(&board);
    return true;
}

static bool write_rle(FILE *out, cmb_sim *sim, cmb_rect area, cmb_diags *diags)
{
    return write_pattern(out, sim, area, CMB_RLE, diags);
}

static bool write_macrocell(FILE *out, cmb_sim *sim, cmb_rect area, cmb_diags *diags)
{
    return write_pattern(out, sim, area, CMB_MACROCELL, diags);
}

static void paint_lamp(char *picture, cmb_sim *sim, cmb_rect area, const cmb_lamp_map *map,
                       const cmb_lamp_spot *spot)
{
    cmb_planes planes = {0};

    for (cmb_rect part = {0}; cmb_rect_next_part(area, &part);) {
        cmb_observe_planes(sim->engine, spot->unit, part, &planes);
        const int32_t *lit = cmb_planes_find(&planes, CMB_SIGNAL_SHOWN, (size_t)(part.width * part.height));

        for (int64_t i = 0; i < part.width * part.height; i++) {
            int64_t x = (part.x - area.x + i % part.width) * map->pitch_x + spot->x;
            int64_t y = (part.y - area.y + i / part.width) * map->pitch_y + spot->y;

            if (x >= 0 && y >= 0 && x < map->width && y < map->height && picture[y * map->width + x] != 'O')
                picture[y * map->width + x] = lit && lit[i] ? 'O' : '.';
        }
    }
    cmb_planes_free(&planes);
}

static bool write_lamps(FILE *out, cmb_sim *sim, cmb_rect area, cmb_diags *diags)
{
    cmb_lamp_map map;

    if (!cmb_report_area(sim, &area, diags))
        return false;
    cmb_lamp_map_init(&map, sim->world.circuit, area);
    area = cmb_tiles_over(&sim->world.circuit->cell, area);
    bool fits = check_picture_size(map.width, map.height, diags);

    if (fits) {
        char *picture =
            memset(cmb_alloc((size_t)map.width, (size_t)map.height), ' ', (size_t)(map.width * map.height));

        CMB_EACH (const cmb_lamp_spot, spot, map.spots)
            paint_lamp(picture, sim, area, &map, spot);
        write_rows(out, picture, map.width, map.height);
        free(picture);
    }
    free(map.spots.items);
    return fits;
}

void cmb_set_put_text(cmb_text *out, const cmb_signals *signals, const cmb_set *set)
{
    cmb_set ordered = {0};

    cmb_set_copy(&ordered, set);
    cmb_set_sort_for_display(&ordered, signals);
    CMB_EACH (const cmb_entry, entry, ordered) {
        cmb_text_put(out, entry == ordered.items ? "" : ", ");
        cmb_netlist_put_signal(out, signals, entry->signal);
        cmb_text_printf(out, " = %" PRId32, entry->value);
    }
    cmb_text_put(out, ordered.count ? "" : "nothing");
    cmb_set_free(&ordered);
}

static bool write_wires(FILE *out, cmb_sim *sim, cmb_rect area, cmb_diags *diags)
{
    const cmb_circuit *circuit = sim->world.circuit;
    cmb_text line = {0};
    cmb_set value = {0};

    if (!cmb_report_area(sim, &area, diags))
        return false;
    area = cmb_tiles_over(&circuit->cell, area);
    for (int64_t tile = 0; tile < area.width * area.height && !ferror(out); tile++) {
        int64_t x = area.x + tile % area.width, y = area.y + tile / area.width;

        for (uint32_t wire = 0; wire < circuit->wires.count; wire++) {
            cmb_sim_wire(sim, wire, x, y, &value);
            if (value.count == 0)
                continue;
            cmb_text_clear(&line);
            cmb_netlist_put_port(&line, circuit, (cmb_port){wire, 0, 0});
            if (area.width * area.height > 1 || sim->world.grid.edge == CMB_EDGE_OPEN)
                cmb_text_printf(&line, "@%" PRId64 ",%" PRId64, x, y);
            cmb_text_put(&line, ": ");
            cmb_set_put_text(&line, &circuit->signals, &value);
            fprintf(out, "%s\n", line.items);
        }
    }
    cmb_text_free(&line);
    cmb_set_free(&value);
    return true;
}

static const cmb_report reports[] = {
    {"board", true, write_board},     {"population", true, write_population},
    {"rle", true, write_rle},         {"macrocell", true, write_macrocell},
    {"lamps", false, write_lamps},    {"wires", false, write_wires},
    {"json", false, cmb_report_json}, {"summary", false, cmb_report_summary},
};

const cmb_report *cmb_report_find(const char *name, const cmb_circuit *circuit, cmb_diags *diags)
{
    cmb_text said = {0};

    for (const cmb_report *report = reports; report < reports + CMB_COUNT(reports); report++) {
        if (strcmp(report->name, name) != 0)
            continue;
        cmb_text_printf(&said, "--print %s", name);
        bool allowed = !report->needs_cell || cmb_require_cell(circuit, said.items, diags);

        cmb_text_free(&said);
        return allowed ? report : NULL;
    }
    for (size_t i = 0; i < CMB_COUNT(reports); i++)
        cmb_text_printf(&said, "%s%s", cmb_choice_separator(i == 0, i + 1 == CMB_COUNT(reports)),
                        reports[i].name);
    cmb_fail(diags, "--print takes %s, not '%s'", said.items, name);
    cmb_text_free(&said);
    return NULL;
}
