/* The --vcd, --table and --probe options of `run`. */
#ifndef COMBSIM_WAVEFORMS_H
#define COMBSIM_WAVEFORMS_H

#include "cli/cli.h"
#include "view/waveforms.h"

typedef struct cli_waveforms {
    cmb_vcd *vcd;
    cmb_timing_table *table;
} cli_waveforms;

/* End them on failure too. */
bool cli_waveforms_start(cli_waveforms *waveforms, cmb_sim *sim, cli_args *args);
/* Writes and prints them if the run went well, and returns whether all did. */
bool cli_waveforms_end(cli_waveforms *waveforms, cli_args *args, bool went_well);

#endif
