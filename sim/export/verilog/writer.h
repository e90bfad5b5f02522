/* What the two halves of the Verilog writer share: verilog.c makes the module, its wires and registers, and
 * unit.c the expressions for what each unit does. */
#ifndef CMB_EXPORT_VERILOG_WRITER_H
#define CMB_EXPORT_VERILOG_WRITER_H

#include "circuit/reach.h"
#include "export/verilog.h"

/* One signal on one net. */
typedef struct verilog_value {
    const char *name; /* NULL on a copy beyond the edge that nothing drives */
    cmb_text sum;
} verilog_value;

typedef struct verilog_writer {
    cmb_verilog *result;
    cmb_sim *sim;
    const cmb_circuit *circuit;
    cmb_diags *diags;
    cmb_reach reach;
    cmb_nets nets;
    verilog_value *values;
    size_t *first_value; /* by wire, with the total at the end */
    cmb_text ports, body;
    size_t bytes; /* of all text so far, dropped pieces included */
    bool uses_tick, uses_division, uses_power;

    /* The unit being written. */
    cmb_site site;
    const cmb_unit *unit;
    const char *stem; /* of its names */
    cmb_text *next;   /* by position in its output: the sum that the register takes next */
    cmb_arena arena;  /* its expressions */
} verilog_writer;

/* Text that lasts until the next unit. Past the size limit it is only "0". */
const char *cmb_verilog_format(verilog_writer *w, const char *format, ...) CMB_PRINTF(2, 3);
const char *cmb_verilog_number(verilog_writer *w, int32_t value);
/* Makes a legal name that nothing else has. */
const char *cmb_verilog_name(verilog_writer *w, const char *stem, const char *detail);
/* Appends a term, breaking long lines. */
void cmb_verilog_join(verilog_writer *w, cmb_text *list, const char *separator, const char *term);
/* The name of a signal on a port of the present unit, or NULL if it can never be there. */
const char *cmb_verilog_input(const verilog_writer *w, cmb_port port, cmb_signal signal);
const char *cmb_verilog_comparison(verilog_writer *w, const char *left, cmb_comparator comparator,
                                   const char *right);
bool cmb_verilog_fits(const verilog_writer *w);

/* Fills `next`. Returns why it cannot, or NULL. */
const char *cmb_verilog_translate(verilog_writer *w, const cmb_settings *settings);

#endif
