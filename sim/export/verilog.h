/* A world as one synchronous Verilog-2001 module, in which a clock edge is a tick; see docs/verilog.md. */
#ifndef CMB_EXPORT_VERILOG_H
#define CMB_EXPORT_VERILOG_H

#include "run/sim.h"

/* An output of the module: one signal on tile (x, y)'s copy of a wire. */
typedef struct cmb_verilog_port {
    const char *name;
    uint32_t wire;
    int64_t x, y;
    cmb_signal signal;
} cmb_verilog_port;

/* All zeros is empty. */
typedef struct cmb_verilog {
    cmb_text text;
    CMB_LIST(cmb_verilog_port) ports;
    cmb_index names; /* owns the ports' */
} cmb_verilog;

/* The module is called `circuit`, and starts in the simulation's present state. */
bool cmb_verilog_make(cmb_verilog *verilog, cmb_sim *sim, cmb_diags *diags);
void cmb_verilog_free(cmb_verilog *verilog);

#endif
