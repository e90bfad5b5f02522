#include "cli/waveforms.h"

#include <stdio.h>

#include "cli/session.h"
#include "view/waveforms.h"

enum { TABLE_ROWS = 200 };

bool cli_waveforms_start(cli_waveforms *waveforms, cmb_sim *sim, cli_args *args)
{
    const char *path = cli_value(args, "vcd"), *table = cli_value(args, "table");
    cmb_probes probes = {0};

    *waveforms = (cli_waveforms){0};
    if (!path && !table)
        return !cli_value(args, "probe") ||
               cmb_fail(&args->diags, "--probe chooses wires for --vcd or --table; give one of them");
    if (table && cli_value(args, "print"))
        return cmb_fail(&args->diags, "--table and --print both need standard output; give one of them");
    bool ok = cli_probes(args, &sim->world, &probes) &&
              (probes.count > 0 || cmb_probes_add_all(&probes, &sim->world, &args->diags));

    if (ok && table)
        waveforms->table = cmb_timing_table_start(sim, &probes, TABLE_ROWS);
    if (ok && path)
        waveforms->vcd = cmb_vcd_start(sim, &probes, path, &args->diags);
    free(probes.items);
    return ok && (!path || waveforms->vcd);
}

bool cli_waveforms_end(cli_waveforms *waveforms, cli_args *args, bool went_well)
{
    cmb_text table = {0};

    if (went_well && waveforms->table)
        cmb_timing_table_put(&table, waveforms->table);
    fputs(cmb_text_string(&table), stdout);
    cmb_text_free(&table);
    cmb_timing_table_free(waveforms->table);
    if (went_well)
        return cmb_vcd_finish(waveforms->vcd, &args->diags);
    cmb_vcd_discard(waveforms->vcd);
    return false;
}
