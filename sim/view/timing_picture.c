/* Wire values as a timing diagram. A tick is as wide as its values need, and time goes on in further strips,
 * as music does. */
#include <inttypes.h>
#include <math.h>

#include "view/canvas.h"
#include "view/timing_rows.h"

/* Lengths are in points. */
enum {
    MOST_LANES = 48,
    USUAL_WIDTH = 900,
    MOST_WIDTH = 3600,
    MOST_HEIGHT = 4400,
    WIDEST_TICK = 40,
    NARROWEST_PULSE = 4,
    LANE = 24,
    WAVE = 15,
    SCALE = 15, /* the height of the line of ticks, and of that of generations */
    TITLE = 34,
    STRIP_GAP = 18,
    SLOPE = 2,
    VALUE_SIZE = 10,
    NAME_SIZE = 11,
    LONGEST_NAME = 60,
};

#define INK "#1f2937"
#define FAINT "#6b7280"
#define LEVEL "#15803d"
#define BUS "#1d4ed8"

typedef struct lane {
    uint32_t curve;
    bool is_bus; /* it has values other than 0 and 1 */
    bool changes;
    char *name;
} lane;

/* The ticks from `first` up to `end`, at which a curve keeps one value. */
typedef struct stretch {
    int64_t first, end;
    int32_t value;
    size_t next_row;
} stretch;

typedef struct chart {
    const cmb_timing_table *table;
    CMB_LIST(lane) lanes;
    size_t first_row;
    int64_t first, end; /* the ticks shown */
    int64_t strip_ticks;
    int period; /* 0 if no generations are marked */
    double left, tick_width, strip_height;
    cmb_canvas canvas;

    int64_t from, to; /* the ticks of the strip at hand */
} chart;

/* Start with `next_row` set. False after the last. */
static bool next_stretch(const chart *c, uint32_t curve, stretch *s)
{
    if (s->next_row == c->table->rows.count)
        return false;
    const cmb_timing_row *row = cmb_timing_row_at(c->table, s->next_row);

    s->first = row->first_tick;
    s->value = cmb_timing_value(row, curve);
    do
        s->end = cmb_timing_row_at(c->table, s->next_row++)->last_tick + 1;
    while (s->next_row < c->table->rows.count &&
           cmb_timing_value(cmb_timing_row_at(c->table, s->next_row), curve) == s->value);
    return true;
}

static double number_width(int64_t number)
{
    char digits[24];

    snprintf(digits, sizeof digits, "%" PRId64, number);
    return cmb_canvas_text_width(digits, VALUE_SIZE);
}

static void put_number(chart *c, const char *color, int anchor, cmb_point at, int64_t number)
{
    char digits[24];

    snprintf(digits, sizeof digits, "%" PRId64, number);
    cmb_canvas_text(&c->canvas, (cmb_lettering){VALUE_SIZE, color, anchor}, at, digits);
}

/* If there are too many curves, those that change come first. */
static void choose_lanes(chart *c)
{
    size_t count = c->table->trace.curves.count, changing = 0;
    uint32_t *order = cmb_trace_order(&c->table->trace);
    lane *all = cmb_alloc(count, sizeof *all);

    for (size_t i = 0; i < count; i++) {
        all[i].curve = order[i];
        for (stretch s = {.next_row = c->first_row}; next_stretch(c, order[i], &s);) {
            all[i].is_bus |= s.value != 0 && s.value != 1;
            all[i].changes |= s.first > c->first;
        }
        changing += all[i].changes;
    }
    for (size_t i = 0, steady = 0; i < count && c->lanes.count < MOST_LANES; i++) {
        cmb_text name = {0};

        if (!all[i].changes && changing + steady++ >= MOST_LANES)
            continue;
        cmb_timing_put_name(&name, c->table, all[i].curve);
        const char *tail = name.items + (name.count > LONGEST_NAME ? name.count - LONGEST_NAME : 0);

        while (cmb_utf8_continues(*tail))
            tail++;
        all[i].name = cmb_format("%s%s", tail > name.items ? "…" : "", tail);
        c->left = fmax(c->left, cmb_canvas_text_width(all[i].name, NAME_SIZE));
        CMB_PUSH(c->lanes, all[i]);
        cmb_text_free(&name);
    }
    c->left = fmax(c->left, cmb_canvas_text_width("generation", VALUE_SIZE)) + 12;
    free(order);
    free(all);
}

/* The width of a tick at which every pulse shows and every value fits. */
static double needed_width(const chart *c)
{
    double needed = (double)USUAL_WIDTH / (double)(c->end - c->first);

    needed = fmin(needed, WIDEST_TICK);
    CMB_EACH (const lane, each, c->lanes) {
        for (stretch s = {.next_row = c->first_row}; next_stretch(c, each->curve, &s);) {
            double room = each->is_bus && s.value ? number_width(s.value) + 2 * SLOPE + 2 : NARROWEST_PULSE;

            /* The last is cut short by the picture, so its value may hang over the edge. */
            if (s.end < c->end)
                needed = fmax(needed, room / (double)(s.end - s.first));
        }
    }
    return needed;
}

/* The first of 1, 2, 5, 10, 20... that is no less. */
static int64_t round_step(double least)
{
    int64_t step = 1;

    for (int i = 0; (double)step < least && step < INT64_MAX / 5; i++)
        step = i % 3 == 1 ? step / 2 * 5 : step * 2;
    return step;
}

/* Widens the strips if they would be too many, and then leaves out the earliest. */
static int64_t choose_strips(chart *c)
{
    int64_t ticks = c->end - c->first, strips = 1;
    double needed = needed_width(c);

    c->strip_height = SCALE * (1 + (c->period > 0)) + LANE * (double)CMB_MAX(c->lanes.count, 1) + STRIP_GAP;
    int64_t most = (int64_t)(MOST_HEIGHT / c->strip_height);

    for (int width = USUAL_WIDTH; width <= MOST_WIDTH; width *= 2) {
        int64_t step = round_step(width / needed / 10);
        bool fits = needed * (double)ticks <= 1.25 * width;

        c->strip_ticks = fits ? ticks : CMB_MAX((int64_t)(width / needed) / step, 1) * step;
        c->tick_width = fits ? needed : width / (double)c->strip_ticks;
        /* A run of 200 ticks shows 201, and the last needs no strip to itself. */
        strips = fits ? 1 : (ticks - 2) / c->strip_ticks + 1;
        if (fits || (strips <= most && (double)strips * c->strip_height <= 1.6 * width))
            break;
    }
    c->first += CMB_MAX(strips - most, 0) * c->strip_ticks;
    return CMB_MIN(strips, most);
}

static double x_of(const chart *c, int64_t tick)
{
    return c->left + (double)(CMB_MIN(CMB_MAX(tick, c->from), c->to) - c->from) * c->tick_width;
}

static void draw_generations(chart *c, double top, double bottom)
{
    int64_t origin = c->table->origin, from = CMB_MAX(c->from, CMB_MAX(c->table->steady_from, origin));
    int64_t step =
        round_step((number_width((c->end - origin) / c->period) + 8) / (c->tick_width * c->period));
    int64_t band = c->tick_width * c->period >= 6 ? 1 : step;

    cmb_canvas_text(&c->canvas, (cmb_lettering){VALUE_SIZE, "#92400e", 1},
                    (cmb_point){c->left - 10, top + SCALE / 2.0}, "generation");
    for (int64_t generation = (from - origin) / c->period / band * band;
         origin + generation * c->period < c->to; generation += band) {
        int64_t start = origin + generation * c->period;

        if (generation / band % 2 == 0)
            cmb_canvas_box(&c->canvas, "#fef6e0", (cmb_point){x_of(c, CMB_MAX(start, from)), top},
                           (cmb_point){x_of(c, start + band * c->period), bottom});
        if (generation % step == 0 && start >= from)
            put_number(c, "#92400e", -1, (cmb_point){x_of(c, start) + 2, top + SCALE / 2.0}, generation);
    }
}

static void draw_ticks(chart *c, double top, double bottom)
{
    int64_t step = round_step((number_width(c->end) + 12) / c->tick_width);

    cmb_canvas_text(&c->canvas, (cmb_lettering){VALUE_SIZE, FAINT, 1},
                    (cmb_point){c->left - 10, top + SCALE / 2.0}, "tick");
    for (int64_t tick = (c->from + step - 1) / step * step; tick < c->to; tick += step) {
        cmb_canvas_line(&c->canvas, "#d1d5db", 0.6,
                        (cmb_point[]){{x_of(c, tick), top}, {x_of(c, tick), bottom}}, 2);
        put_number(c, FAINT, -1, (cmb_point){x_of(c, tick) + 2, top + SCALE / 2.0}, tick);
    }
}

/* An absent signal is a bare line. An end that goes on in another strip is square. */
static void draw_value(chart *c, const stretch *s, double middle)
{
    double left = x_of(c, s->first), right = x_of(c, s->end), high = middle - WAVE / 2.0,
           low = middle + WAVE / 2.0;
    double in = s->first > c->from || (s->first == c->from && c->from > c->first) ? SLOPE : 0;
    double out = s->end <= c->to && s->end < c->end ? SLOPE : 0;

    if (s->value == 0) {
        cmb_canvas_line(&c->canvas, BUS, 0.8, (cmb_point[]){{left, middle}, {right, middle}}, 2);
        return;
    }
    cmb_canvas_polygon(&c->canvas, BUS, "#e8f0fe",
                       (cmb_point[]){{left, middle},
                                     {left + in, high},
                                     {right - out, high},
                                     {right, middle},
                                     {right - out, low},
                                     {left + in, low}},
                       6);
    if (number_width(s->value) + 2 * SLOPE <= right - left)
        put_number(c, INK, 0, (cmb_point){(left + right) / 2, middle}, s->value);
    else if (s->end >= c->to)
        put_number(c, INK, -1, (cmb_point){right + SLOPE, middle}, s->value);
}

static void draw_lane(chart *c, const lane *drawn, double middle)
{
    CMB_LIST(cmb_point) level = {0};
    double high = middle - WAVE / 2.0, low = middle + WAVE / 2.0;

    cmb_canvas_text(&c->canvas, (cmb_lettering){NAME_SIZE, INK, 1}, (cmb_point){c->left - 10, middle},
                    drawn->name);
    for (stretch s = {.next_row = c->first_row}; next_stretch(c, drawn->curve, &s) && s.first < c->to;) {
        if (drawn->is_bus && s.end > c->from)
            draw_value(c, &s, middle);
        if (drawn->is_bus || s.end < c->from)
            continue;
        if (s.value && s.end > c->from)
            cmb_canvas_box(&c->canvas, "#d5f2dd", (cmb_point){x_of(c, s.first), high},
                           (cmb_point){x_of(c, s.end), low});
        CMB_PUSH(level, (cmb_point){x_of(c, s.first), s.value ? high : low});
        CMB_PUSH(level, (cmb_point){x_of(c, s.end), s.value ? high : low});
    }
    if (level.count)
        cmb_canvas_line(&c->canvas, LEVEL, 1.3, level.items, level.count);
    free(level.items);
}

static void draw_strip(chart *c, double top)
{
    double bottom = top + c->strip_height - STRIP_GAP;

    if (c->period) {
        draw_generations(c, top, bottom);
        top += SCALE;
    }
    draw_ticks(c, top, bottom);
    for (size_t i = 0; i < c->lanes.count; i++)
        draw_lane(c, &c->lanes.items[i], top + SCALE + LANE * ((double)i + 0.5));
}

static void draw_title(chart *c)
{
    const char *name = c->table->trace.sim->world.circuit->name;
    cmb_text title = {0};

    cmb_text_printf(&title, "%.60s%sticks %" PRId64 " to %" PRId64, name ? name : "", name ? ": " : "",
                    c->first, c->end - 1);
    if (c->lanes.count == 0)
        cmb_text_put(&title, ", no signal on these wires");
    else if (c->lanes.count < c->table->trace.curves.count)
        cmb_text_printf(&title, ", %zu of %zu signals", c->lanes.count, c->table->trace.curves.count);
    cmb_canvas_text(&c->canvas, (cmb_lettering){14, INK, -1}, (cmb_point){2, 12}, title.items);
    cmb_text_free(&title);
}

void cmb_timing_table_draw(cmb_timing_table *table, cmb_graph *graph, cmb_diags *diags)
{
    cmb_trace_refresh(&table->trace, NULL);
    const cmb_circuit *circuit = table->trace.sim->world.circuit;
    chart c = {.table = table,
               .first_row = table->rows.count - 1,
               .period = cmb_circuit_is_cell(circuit) ? circuit->cell.period : 0};

    /* Time travel may have left earlier rows from another time. */
    while (c.first_row > 0 && cmb_timing_row_at(table, c.first_row - 1)->last_tick + 1 ==
                                  cmb_timing_row_at(table, c.first_row)->first_tick)
        c.first_row--;
    int64_t start = c.first = cmb_timing_row_at(table, c.first_row)->first_tick;

    c.end = cmb_timing_row_at(table, table->rows.count - 1)->last_tick + 1;
    choose_lanes(&c);
    int64_t strips = choose_strips(&c);

    c.canvas =
        (cmb_canvas){.width = c.left + c.tick_width * (double)CMB_MIN(c.strip_ticks + 1, c.end - c.first),
                     .height = TITLE + (double)strips * c.strip_height - STRIP_GAP};
    draw_title(&c);
    for (int64_t strip = 0; strip < strips; strip++) {
        c.from = c.first + strip * c.strip_ticks;
        c.to = strip + 1 == strips ? c.end : c.from + c.strip_ticks;
        draw_strip(&c, TITLE + (double)strip * c.strip_height);
    }
    cmb_canvas_finish(&c.canvas, graph);
    if (c.lanes.count < table->trace.curves.count)
        cmb_warn(diags, "the timing diagram has room for %d of the %zu signals; choose some with --probe",
                 MOST_LANES, table->trace.curves.count);
    if (c.first > start || table->added > table->rows.count)
        cmb_warn(diags,
                 "the timing diagram has room only for the ticks from %" PRId64 " on; --vcd keeps them all",
                 c.first);
    CMB_EACH (lane, each, c.lanes)
        free(each->name);
    free(c.lanes.items);
}
