/* Reading and replacing a unit's output between ticks, whatever its method. */
#include "engine/event/plan.h"

void cmb_plan_output(const plan *p, const instance *it, cmb_set *out)
{
    if (it->method == AS_LANE)
        cmb_lane_output(p, it, out);
    else if (it->method == AS_WIDE)
        cmb_wide_output(it, out);
    else
        cmb_set_copy(out, &it->plain->output);
}

bool cmb_plan_try_output(plan *p, const instance *it, const cmb_set *output)
{
    bool fits = true;

    if (it->method == AS_LANE)
        fits = cmb_lane_set_output(p, it, output);
    else if (it->method == AS_WIDE)
        fits = cmb_wide_set_output(p, it, output);
    else
        cmb_plain_set_output(p, it, output);
    cmb_plan_commit(p);
    return fits;
}

void cmb_plan_demote(plan *p, instance *it, const cmb_set *output)
{
    cmb_plan_try_output(p, it, &(cmb_set){0});
    cmb_plain_demote(p, it);
    cmb_plan_try_output(p, it, output);
}

void cmb_plan_put_output(plan *p, instance *it, const cmb_set *output)
{
    if (!cmb_plan_try_output(p, it, output))
        cmb_plan_demote(p, it, output);
    wake_bit(&p->wake, it->bit);
}
