/* From what a player pastes to the JSON inside it. */
#ifndef CMB_READ_BLUEPRINT_DECODE_H
#define CMB_READ_BLUEPRINT_DECODE_H

#include "base/diag.h"

/* Fills an empty text with JSON in valid UTF-8. Bare JSON keeps its offsets, for messages. */
bool cmb_blueprint_decode(const cmb_source *source, cmb_text *json, cmb_diags *diags);

/* Reads the Lua table at `offset` that the Blueprint String mod of 0.12 to 0.14 wrote, as data, and
 * appends JSON shaped as 0.15's. */
bool cmb_mod_string_to_json(const cmb_source *lua, size_t offset, cmb_text *json, cmb_diags *diags);

#endif
