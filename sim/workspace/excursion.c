#include "workspace/excursion.h"

cmb_excursion cmb_excursion_start(cmb_sim *sim)
{
    cmb_excursion excursion = {.sim = sim, .present = sim->tick};

    CMB_EACH (const cmb_hook, hook, sim->hooks) {
        if (hook->kind != CMB_HOOK_SCRIPT)
            CMB_PUSH(excursion.observers, *hook);
    }
    CMB_EACH (const cmb_hook, hook, excursion.observers)
        cmb_sim_remove_hooks(sim, hook->context);
    return excursion;
}

bool cmb_excursion_end(cmb_excursion *excursion, cmb_diags *diags)
{
    bool returned = cmb_sim_go_to(excursion->sim, excursion->present, diags);

    CMB_EACH (const cmb_hook, hook, excursion->observers)
        cmb_sim_add_hook(excursion->sim, *hook);
    free(excursion->observers.items);
    return returned;
}
