#include "view/moment.h"

#include <inttypes.h>

bool cmb_is_between_generations(const cmb_sim *sim)
{
    return !sim->world.held && (sim->tick - sim->generation_origin) % sim->world.circuit->cell.period != 0;
}

void cmb_put_generation(cmb_text *out, const cmb_sim *sim)
{
    int64_t last = cmb_sim_generation(sim);

    if (cmb_is_between_generations(sim))
        cmb_text_printf(out, "between generations %" PRId64 " and %" PRId64, last, last + 1);
    else
        cmb_text_printf(out, "generation %" PRId64, last);
}
