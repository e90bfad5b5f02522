/* Value Change Dump (IEEE 1364). A VCD declares its variables first, but a signal can turn up on a wire
 * at any tick, so the changes go to a scratch file and the declarations are put before them at the end. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/output.h"
#include "read/netlist.h"
#include "run/history.h"
#include "view/waveforms.h"

struct cmb_vcd {
    cmb_trace trace; /* first, so that a sample finds the rest */
    cmb_output output;
    FILE *changes;
    CMB_LIST(int32_t) first_values;
    int64_t first_tick, last_tick, last_written;
};

static void write_code(FILE *out, uint32_t curve)
{
    enum { FIRST = '%', CHOICES = '~' - FIRST + 1 }; /* past `#` and `$`, which careless readers trip on */

    do
        fputc(FIRST + (int)(curve % CHOICES), out);
    while ((curve /= CHOICES) != 0);
}

static void write_value(FILE *out, uint32_t curve, int32_t value)
{
    uint32_t bits = (uint32_t)value;

    fputc('b', out);
    for (int bit = bits ? 31 - __builtin_clz(bits) : 0; bit >= 0; bit--)
        fputc('0' + (int)(bits >> bit & 1), out);
    fputc(' ', out);
    write_code(out, curve);
    fputc('\n', out);
}

static bool fail_scratch(cmb_diags *diags)
{
    return cmb_fail(diags, "cannot write the waveforms' scratch file: %s", strerror(errno));
}

static void write_time(cmb_vcd *vcd, int64_t tick)
{
    if (vcd->last_written < tick)
        fprintf(vcd->changes, "#%" PRId64 "\n", tick);
    vcd->last_written = tick;
}

/* After a jump. The ticks that it passed over were not seen, so their values are unknown. */
static void write_afresh(cmb_vcd *vcd)
{
    const cmb_trace *trace = &vcd->trace;

    for (uint32_t i = 0; i < trace->curves.count && trace->tick > vcd->last_tick + 1; i++) {
        write_time(vcd, vcd->last_tick + 1);
        fputs("bx ", vcd->changes);
        write_code(vcd->changes, i);
        fputc('\n', vcd->changes);
    }
    write_time(vcd, trace->tick);
    for (uint32_t i = 0; i < trace->curves.count; i++)
        write_value(vcd->changes, i, trace->curves.items[i].value);
}

static void write_changes(cmb_vcd *vcd)
{
    CMB_EACH (const uint32_t, curve, vcd->trace.changed) {
        write_time(vcd, vcd->trace.tick);
        write_value(vcd->changes, *curve, vcd->trace.curves.items[*curve].value);
    }
}

static bool sampled(cmb_trace *trace, cmb_diags *diags)
{
    cmb_vcd *vcd = (cmb_vcd *)trace;

    if (trace->tick == vcd->first_tick && vcd->last_tick <= vcd->first_tick) {
        vcd->first_values.count = 0;
        CMB_EACH (const cmb_curve, curve, trace->curves)
            CMB_PUSH(vcd->first_values, curve->value);
        vcd->last_tick = vcd->last_written = vcd->first_tick;
        return true;
    }
    if (cmb_sim_latest_tick(trace->sim) < vcd->last_tick)
        return cmb_fail(diags, "the past has been changed, but the waveforms have reached tick %" PRId64,
                        vcd->last_tick);
    if (trace->tick < vcd->last_tick)
        return true;
    if (trace->previous_tick == vcd->last_tick && trace->tick <= vcd->last_tick + 1)
        write_changes(vcd);
    else
        write_afresh(vcd);
    vcd->last_tick = trace->tick;
    return !ferror(vcd->changes) || fail_scratch(diags);
}

cmb_vcd *cmb_vcd_start(cmb_sim *sim, const cmb_probes *probes, const char *path, cmb_diags *diags)
{
    cmb_vcd *vcd = cmb_alloc(1, sizeof *vcd);

    vcd->first_tick = sim->tick;
    vcd->last_tick = sim->tick - 1;
    vcd->changes = tmpfile();
    if ((vcd->changes || fail_scratch(diags)) && cmb_output_open(&vcd->output, path, diags) &&
        cmb_trace_start(&vcd->trace, sim, probes, sampled, diags))
        return vcd;
    cmb_vcd_discard(vcd);
    return NULL;
}

/* Viewers split names at spaces, dots and brackets, so only letters, digits and a few marks are kept. */
static void write_name(FILE *out, cmb_text *name)
{
    CMB_EACH (const char, c, *name) {
        if (*c != '"')
            fputc(isalnum((unsigned char)*c) || strchr("-@,", *c) ? *c : '_', out);
    }
    cmb_text_clear(name);
}

static void write_declarations(cmb_vcd *vcd, FILE *out)
{
    const cmb_trace *trace = &vcd->trace;
    const cmb_world *world = &trace->sim->world;
    uint32_t *order = cmb_trace_order(trace);
    cmb_text name = {0};

    fputs("$version combsim " CMB_VERSION
          " $end\n$comment One time unit is one tick. $end\n$timescale 1 s $end\n",
          out);
    for (size_t i = 0; i < trace->curves.count; i++) {
        const cmb_curve *curve = &trace->curves.items[order[i]];

        if (i == 0 || curve->wire_number != trace->curves.items[order[i - 1]].wire_number) {
            fputs(i ? "$upscope $end\n$scope module " : "$scope module ", out);
            cmb_probe_put_wire(&name, world, &curve->probe);
            write_name(out, &name);
            fputs(" $end\n", out);
        }
        fputs("$var integer 32 ", out);
        write_code(out, order[i]);
        fputc(' ', out);
        cmb_netlist_put_signal(&name, &world->circuit->signals, curve->probe.signal);
        write_name(out, &name);
        fputs(" $end\n", out);
    }
    /* Some viewers refuse a file without variables. */
    if (trace->curves.count == 0)
        fputs("$scope module silent $end\n$var integer 32 % nothing $end\n", out);
    fputs("$upscope $end\n$enddefinitions $end\n", out);
    cmb_text_free(&name);
    free(order);
}

static bool write_all(cmb_vcd *vcd, cmb_diags *diags)
{
    FILE *out = vcd->output.stream;
    char piece[1 << 14];

    if (vcd->trace.sim->tick >= vcd->last_tick && !cmb_trace_refresh(&vcd->trace, diags))
        return false;
    write_time(vcd, vcd->last_tick);
    if (fflush(vcd->changes) != 0 || fseek(vcd->changes, 0, SEEK_SET) != 0)
        return fail_scratch(diags);
    write_declarations(vcd, out);
    fprintf(out, "#%" PRId64 "\n$dumpvars\n", vcd->first_tick);
    for (uint32_t i = 0; i < CMB_MAX(vcd->trace.curves.count, 1); i++)
        write_value(out, i, i < vcd->first_values.count ? vcd->first_values.items[i] : 0);
    fputs("$end\n", out);
    for (size_t size; (size = fread(piece, 1, sizeof piece, vcd->changes)) > 0;)
        fwrite(piece, 1, size, out);
    return (!ferror(vcd->changes) || fail_scratch(diags)) && cmb_output_commit(&vcd->output, diags);
}

bool cmb_vcd_finish(cmb_vcd *vcd, cmb_diags *diags)
{
    bool written = !vcd || write_all(vcd, diags);

    cmb_vcd_discard(vcd);
    return written;
}

void cmb_vcd_discard(cmb_vcd *vcd)
{
    if (!vcd)
        return;
    cmb_trace_end(&vcd->trace);
    cmb_output_discard(&vcd->output);
    if (vcd->changes)
        fclose(vcd->changes);
    free(vcd->first_values.items);
    free(vcd);
}
