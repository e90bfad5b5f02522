/* Value Change Dump (IEEE 1364). A VCD declares its variables first, but a signal can turn up on a wire
 * at any tick, so the changes go to a scratch file and the declarations are put before them at the end. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/room.h"
#include "read/netlist.h"
#include "run/history.h"
#include "view/waveforms.h"

enum { VALUES_BETWEEN_CHECKS = 256 };

struct cmb_vcd {
    cmb_trace trace;            /* first, so that a sample finds the rest */
    cmb_output output, changes; /* both closed once the file is complete */
    size_t unchecked_values;    /* written since the last look at the disk */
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

static bool fail_scratch(const cmb_vcd *vcd, cmb_diags *diags)
{
    return cmb_fail(diags, "cannot write %s: %s", vcd->changes.temporary_path, strerror(errno));
}

static void write_time(cmb_vcd *vcd, int64_t tick)
{
    if (vcd->last_written < tick)
        fprintf(vcd->changes.stream, "#%" PRId64 "\n", tick);
    vcd->last_written = tick;
}

/* After a jump. The ticks that it passed over were not seen, so their values are unknown. */
static void write_afresh(cmb_vcd *vcd)
{
    const cmb_trace *trace = &vcd->trace;

    for (uint32_t i = 0; i < trace->curves.count && trace->tick > vcd->last_tick + 1; i++) {
        write_time(vcd, vcd->last_tick + 1);
        fputs("bx ", vcd->changes.stream);
        write_code(vcd->changes.stream, i);
        fputc('\n', vcd->changes.stream);
    }
    write_time(vcd, trace->tick);
    vcd->unchecked_values += trace->curves.count;
    for (uint32_t i = 0; i < trace->curves.count; i++)
        write_value(vcd->changes.stream, i, trace->curves.items[i].value);
}

static void write_changes(cmb_vcd *vcd)
{
    vcd->unchecked_values += vcd->trace.changed.count;
    CMB_EACH (const uint32_t, curve, vcd->trace.changed) {
        write_time(vcd, vcd->trace.tick);
        write_value(vcd->changes.stream, *curve, vcd->trace.curves.items[*curve].value);
    }
}

/* The names of the scopes, and of the variables in each. */
typedef struct names {
    cmb_index taken;
    CMB_LIST(uint32_t) owners; /* by a name's number: the wire or the curve that has it */
    cmb_text spelled, key;
} names;

/* Viewers split names at spaces, dots and brackets, so only letters, digits and a few marks are kept.
 * A first round, without `out`, reserves the names that need no change. */
static void write_name(FILE *out, names *all, uint32_t scope, uint32_t owner)
{
    bool is_changed = false;

    cmb_text_clear(&all->key);
    cmb_text_append(&all->key, &scope, sizeof scope);
    CMB_EACH (const char, c, all->spelled) {
        bool is_kept = isalnum((unsigned char)*c) || strchr("_-@,", *c);

        if (*c != '"')
            cmb_text_putc(&all->key, is_kept ? *c : '_');
        is_changed |= !is_kept;
    }
    cmb_text_clear(&all->spelled);
    if (!out && is_changed)
        return;
    uint32_t number = cmb_index_add(&all->taken, all->key.items, all->key.count);

    if (number == all->owners.count)
        CMB_PUSH(all->owners, owner);
    if (all->owners.items[number] != owner || all->key.count == sizeof scope)
        cmb_text_printf(&all->key, "~%" PRIu32, owner + 1);
    if (out)
        fprintf(out, "%s $end\n", all->key.items + sizeof scope);
}

static void write_scopes(FILE *out, const cmb_trace *trace, const uint32_t *order, names *all)
{
    const cmb_world *world = &trace->sim->world;

    for (size_t i = 0; i < trace->curves.count; i++) {
        const cmb_curve *curve = &trace->curves.items[order[i]];

        if (i == 0 || curve->wire_number != trace->curves.items[order[i - 1]].wire_number) {
            if (out)
                fputs(i ? "$upscope $end\n$scope module " : "$scope module ", out);
            cmb_probe_put_wire(&all->spelled, world, &curve->probe);
            write_name(out, all, CMB_NONE, curve->wire_number);
        }
        if (out) {
            fputs("$var integer 32 ", out);
            write_code(out, order[i]);
            fputc(' ', out);
        }
        cmb_netlist_put_signal(&all->spelled, &world->circuit->signals, curve->probe.signal);
        write_name(out, all, curve->wire_number, order[i]);
    }
}

static void write_declarations(const cmb_trace *trace, FILE *out)
{
    uint32_t *order = cmb_trace_order(trace);
    names all = {0};

    fputs("$version combsim " CMB_VERSION
          " $end\n$comment One time unit is one tick. $end\n$timescale 1 s $end\n",
          out);
    write_scopes(NULL, trace, order, &all);
    write_scopes(out, trace, order, &all);
    /* Some viewers refuse a file without variables. */
    if (trace->curves.count == 0)
        fputs("$scope module silent $end\n$var integer 32 % nothing $end\n", out);
    fputs("$upscope $end\n$enddefinitions $end\n", out);
    cmb_index_free(&all.taken);
    free(all.owners.items);
    cmb_text_free(&all.spelled);
    cmb_text_free(&all.key);
    free(order);
}

static bool write_all(cmb_vcd *vcd, cmb_diags *diags)
{
    FILE *out = vcd->output.stream;
    char piece[1 << 14];

    write_time(vcd, vcd->last_tick);
    FILE *changes = fflush(vcd->changes.stream) == 0 && !ferror(vcd->changes.stream)
                        ? cmb_hold_file(fopen(vcd->changes.temporary_path, "rbe"))
                        : NULL;

    if (!changes)
        return fail_scratch(vcd, diags);
    write_declarations(&vcd->trace, out);
    fprintf(out, "#%" PRId64 "\n$dumpvars\n", vcd->first_tick);
    for (uint32_t i = 0; i < CMB_MAX(vcd->trace.curves.count, 1); i++)
        write_value(out, i, i < vcd->first_values.count ? vcd->first_values.items[i] : 0);
    fputs("$end\n", out);
    while (!feof(changes) && !ferror(changes))
        fwrite(piece, 1, fread(piece, 1, sizeof piece, changes), out);
    bool copied = !ferror(changes) || fail_scratch(vcd, diags);

    fclose(cmb_let_go(changes));
    cmb_output_discard(&vcd->changes);
    return copied && cmb_output_commit(&vcd->output, diags);
}

static bool check_room(cmb_vcd *vcd, cmb_diags *diags)
{
    if (vcd->unchecked_values < VALUES_BETWEEN_CHECKS)
        return true;
    vcd->unchecked_values = 0;
    if (cmb_check_room(&vcd->changes, vcd->output.path, vcd->last_tick, diags))
        return true;
    cmb_hint(diags, "follow fewer wires with --probe, or record a part of the run, going on from a snapshot");
    write_all(vcd, diags);
    cmb_output_discard(&vcd->output);
    return false;
}

static bool sampled(cmb_trace *trace, cmb_diags *diags)
{
    cmb_vcd *vcd = (cmb_vcd *)trace;

    if (!vcd->output.stream)
        return true;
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
    return !ferror(vcd->changes.stream) ? check_room(vcd, diags) : fail_scratch(vcd, diags);
}

/* Beside the file, where its size shows; for a pipe, among the temporary files. */
static bool open_changes(cmb_vcd *vcd, cmb_diags *diags)
{
    const char *folder = getenv("TMPDIR");
    char *path =
        vcd->output.temporary_path
            ? cmb_format("%s.changes", vcd->output.path)
            : cmb_format("%s/combsim-%ld.vcd", folder && *folder ? folder : P_tmpdir, (long)getpid());
    bool opened = cmb_output_open(&vcd->changes, path, diags);

    free(path);
    return opened && (vcd->changes.temporary_path || cmb_fail(diags, "%s is in the way", vcd->changes.path));
}

cmb_vcd *cmb_vcd_start(cmb_sim *sim, const cmb_probes *probes, const char *path, cmb_diags *diags)
{
    cmb_vcd *vcd = cmb_alloc(1, sizeof *vcd);

    vcd->first_tick = sim->tick;
    vcd->last_tick = sim->tick - 1;
    if (cmb_output_open(&vcd->output, path, diags) && open_changes(vcd, diags) &&
        cmb_trace_start(&vcd->trace, sim, probes, sampled, diags))
        return vcd;
    cmb_vcd_discard(vcd);
    return NULL;
}

bool cmb_vcd_finish(cmb_vcd *vcd, cmb_diags *diags)
{
    bool written = !vcd || !vcd->output.stream ||
                   ((vcd->trace.sim->tick < vcd->last_tick || cmb_trace_refresh(&vcd->trace, diags)) &&
                    write_all(vcd, diags));

    cmb_vcd_discard(vcd);
    return written;
}

void cmb_vcd_discard(cmb_vcd *vcd)
{
    if (!vcd)
        return;
    cmb_trace_end(&vcd->trace);
    cmb_output_discard(&vcd->output);
    cmb_output_discard(&vcd->changes);
    free(vcd->first_values.items);
    free(vcd);
}
