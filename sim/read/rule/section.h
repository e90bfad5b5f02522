/* What the readers of a .rule file's sections share. They read lines as the readers of patterns do. */
#ifndef CMB_READ_RULE_SECTION_H
#define CMB_READ_RULE_SECTION_H

#include "read/pattern/reader.h"

/* Moves to the section's next line that is not blank, and ends it before any comment. */
bool cmb_section_next_line(cmb_pattern_reader *reader);
/* Reads a number within a range. */
bool cmb_section_number(cmb_pattern_reader *reader, const char *what, int least, int most, int *number);
bool cmb_section_end_line(cmb_pattern_reader *reader);
/* Fails at the present line if the rule's tree has passed its limit. */
bool cmb_section_check_work(cmb_pattern_reader *reader, const cmb_rule *rule);

/* The reader is at the line "@TABLE". */
bool cmb_read_rule_table(cmb_pattern_reader *reader, cmb_rule *rule);

#endif
