/* What the checks share for wording their findings. */
#ifndef CMB_CHECK_FINDING_H
#define CMB_CHECK_FINDING_H

#include "check/check.h"

/* Takes the message. The pointer lasts until the next finding. */
cmb_finding *cmb_finding_add(cmb_findings *findings, cmb_finding_kind kind, cmb_text *message, uint32_t unit);
/* Appends "entity #12 (decider-combinator)" or "entity #12 (decider-combinator 'clock')". */
void cmb_finding_put_unit(cmb_text *out, const cmb_circuit *circuit, uint32_t unit);

void cmb_check_overlaps(const cmb_circuit *circuit, cmb_findings *findings);

#endif
