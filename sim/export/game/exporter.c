#include "export/game/exporter.h"

#include <stdio.h>

#include "export/layout/blame.h"

void cmb_lacks(cmb_exporter *exporter, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    if (!exporter->lack[0])
        vsnprintf(exporter->lack, sizeof exporter->lack, format, values);
    va_end(values);
}

bool cmb_refuse_unit(cmb_diags *diags, const cmb_circuit *circuit, uint32_t unit, uint64_t game,
                     const char *lack)
{
    cmb_blame(diags, circuit, unit, "cannot be built in Factorio %s, which lacks %s", cmb_game_name(game),
              lack);
    return cmb_hint(diags, "change the unit, or choose another --game");
}

json_t *cmb_open_extra(cmb_exporter *exporter, const char *extra)
{
    json_t *keys = extra ? json_loads(extra, 0, NULL) : NULL;

    if (json_is_object(keys))
        return keys;
    exporter->broken_extras += extra != NULL;
    json_decref(keys);
    return json_object();
}

const char *cmb_close_extra(cmb_exporter *exporter, json_t *keys)
{
    bool is_empty = json_object_size(keys) == 0;
    char *text = is_empty ? NULL : json_dumps(keys, JSON_COMPACT);
    const char *kept = cmb_circuit_string(exporter->whole, text);

    json_decref(keys);
    free(text);
    if (!kept && !is_empty)
        cmb_out_of_memory();
    return kept;
}
