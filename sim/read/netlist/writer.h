/* What the two halves of the netlist writer share. */
#ifndef CMB_READ_NETLIST_WRITER_H
#define CMB_READ_NETLIST_WRITER_H

#include "read/netlist.h"

typedef struct cmb_nl_writer {
    cmb_text *out;
    const cmb_circuit *circuit;
    bool colors_name_wires; /* so `[red]` would be taken for the wire of that name */
    bool wraps;             /* breaks long lists over lines */
    size_t line_start;      /* kept only while `wraps` */
} cmb_nl_writer;

void cmb_nl_put_string(cmb_text *out, const char *string);
/* As few digits as read back the same. */
void cmb_nl_put_number(cmb_text *out, double number);
void cmb_nl_put_quality(cmb_text *out, const cmb_signals *signals, unsigned quality);
bool cmb_nl_is_color_name(const cmb_wire *wire);
void cmb_nl_put_comma(cmb_nl_writer *w);
void cmb_nl_put_formula(cmb_nl_writer *w, const cmb_unit *unit, const cmb_settings *settings);
void cmb_nl_put_selection(cmb_nl_writer *w, const cmb_unit *unit, cmb_wire_mask wires);
void cmb_nl_put_condition(cmb_nl_writer *w, const cmb_unit *unit, const cmb_condition *condition);
void cmb_nl_put_machine(cmb_nl_writer *w, const cmb_unit *unit, const cmb_machine *machine);
void cmb_nl_put_stimuli(cmb_nl_writer *w);

#endif
