/* Wire values as a table for the terminal. */
#include <inttypes.h>

#include "read/netlist.h"
#include "view/timing_rows.h"

typedef cmb_timing_row row;

static row *row_at(const cmb_timing_table *table, size_t number)
{
    return &table->rows.items[number % table->most];
}

static bool sampled(cmb_trace *trace, cmb_diags *diags)
{
    cmb_timing_table *table = (cmb_timing_table *)trace;

    (void)diags;
    if (trace->sim->world.held || table->origin != trace->sim->generation_origin)
        table->steady_from = trace->tick + (trace->sim->world.held != NULL);
    table->origin = trace->sim->generation_origin;
    if (trace->tick == trace->previous_tick && trace->changed.count > 0) {
        row *amended = row_at(table, table->added - 1);

        table->added -= amended->last_tick-- == amended->first_tick;
    }
    if (table->added == 0 || trace->changed.count > 0 ||
        (trace->tick != trace->previous_tick && trace->tick != trace->previous_tick + 1)) {
        if (table->rows.count == table->added && table->rows.count < table->most)
            CMB_PUSH(table->rows, (row){0});
        row *added = row_at(table, table->added++);

        added->first_tick = trace->sim->tick;
        added->values.count = 0;
        CMB_EACH (const cmb_curve, curve, trace->curves)
            CMB_PUSH(added->values, curve->value);
    }
    row_at(table, table->added - 1)->last_tick = trace->sim->tick;
    return true;
}

cmb_timing_table *cmb_timing_table_start(cmb_sim *sim, const cmb_probes *probes, size_t rows)
{
    cmb_timing_table *table = cmb_alloc(1, sizeof *table);

    table->most = CMB_MAX(rows, 1);
    table->origin = sim->generation_origin;
    cmb_trace_start(&table->trace, sim, probes, sampled, NULL);
    return table;
}

void cmb_timing_put_name(cmb_text *out, const cmb_timing_table *table, uint32_t curve)
{
    const cmb_world *world = &table->trace.sim->world;
    const cmb_probe *probe = &table->trace.curves.items[curve].probe;

    cmb_probe_put_wire(out, world, probe);
    cmb_text_putc(out, ':');
    cmb_netlist_put_signal(out, &world->circuit->signals, probe->signal);
}

/* Line 0 is the heading, and column 0 the ticks. A dot is an absent signal. */
static void put_cell(cmb_text *out, const cmb_timing_table *table, const uint32_t *order, size_t line,
                     size_t column)
{
    const row *shown = line ? cmb_timing_row_at(table, line - 1) : NULL;
    uint32_t curve = column ? order[column - 1] : 0;

    cmb_text_clear(out);
    if (!shown && !column) {
        cmb_text_put(out, "tick");
    } else if (!shown) {
        cmb_timing_put_name(out, table, curve);
    } else if (!column) {
        cmb_text_printf(out, "%" PRId64, shown->first_tick);
        if (shown->last_tick != shown->first_tick)
            cmb_text_printf(out, "-%" PRId64, shown->last_tick);
    } else if (cmb_timing_value(shown, curve)) {
        cmb_text_printf(out, "%" PRId32, shown->values.items[curve]);
    } else {
        cmb_text_putc(out, '.');
    }
}

void cmb_timing_table_put(cmb_text *out, cmb_timing_table *table)
{
    cmb_trace_refresh(&table->trace, NULL);
    size_t columns = table->trace.curves.count + 1, lines = table->rows.count + 1;
    size_t *widths = cmb_alloc(columns, sizeof *widths);
    uint32_t *order = cmb_trace_order(&table->trace);
    cmb_text cell = {0};

    for (size_t i = 0; i < lines * columns; i++) {
        put_cell(&cell, table, order, i / columns, i % columns);
        widths[i % columns] = CMB_MAX(widths[i % columns], cell.count);
    }
    for (size_t i = 0; i < lines * columns; i++) {
        size_t column = i % columns;

        put_cell(&cell, table, order, i / columns, column);
        cmb_text_printf(out, "%*s%s", (int)widths[column] + (column ? 2 : 0), cell.items,
                        column + 1 == columns ? "\n" : "");
    }
    cmb_text_free(&cell);
    free(order);
    free(widths);
}

void cmb_timing_table_free(cmb_timing_table *table)
{
    if (!table)
        return;
    cmb_trace_end(&table->trace);
    CMB_EACH (row, each, table->rows)
        free(each->values.items);
    free(table->rows.items);
    free(table);
}
