/* The steps of cmb_lift(), in their order. Each changes the circuit. */
#ifndef CMB_CELL_LIFT_STEPS_H
#define CMB_CELL_LIFT_STEPS_H

#include <math.h>

#include "cell/find_rule.h"
#include "cell/lift.h"

/* Along x and y, in the game's steps of 1/256 tile. */
typedef struct cmb_xy {
    int64_t along[2];
} cmb_xy;

enum { CMB_STEPS_A_TILE = 256, CMB_PORTS = 4 };

/* If the board has a switch that holds a pattern, leaves the board as it is while that is on. */
bool cmb_lift_release_switch(cmb_circuit *circuit);
/* Makes it one tile, with its pitch and without poles, whether it held one copy or a whole board. */
bool cmb_lift_fold(cmb_circuit *circuit, cmb_point pitch, cmb_diags *diags);
/* Takes the colours off the wires, and keeps the smallest part that then repeats. */
void cmb_lift_reduce(cmb_circuit *circuit);
/* Declares the tile's cells, their states and their period. */
bool cmb_lift_find_cells(cmb_circuit *circuit, const cmb_lift_choices *choices, cmb_found_rule *rule,
                         cmb_diags *diags);

static inline cmb_xy cmb_xy_of(cmb_point point)
{
    return (cmb_xy){{llround(point.x * CMB_STEPS_A_TILE), llround(point.y * CMB_STEPS_A_TILE)}};
}

static inline cmb_point cmb_point_of(cmb_xy place)
{
    return (cmb_point){(double)place.along[0] / CMB_STEPS_A_TILE, (double)place.along[1] / CMB_STEPS_A_TILE};
}

/* In reading order. */
static inline bool cmb_xy_precedes(cmb_xy a, cmb_xy b)
{
    return a.along[1] != b.along[1] ? a.along[1] < b.along[1] : a.along[0] < b.along[0];
}

/* A pitch of 0 leaves that direction as it is. */
static inline cmb_xy cmb_xy_within(cmb_xy place, cmb_xy pitch)
{
    for (int axis = 0; axis < 2; axis++)
        place.along[axis] =
            pitch.along[axis] ? cmb_wrap(place.along[axis], pitch.along[axis]) : place.along[axis];
    return place;
}

/* The inputs, and then the outputs. */
static inline cmb_port *cmb_port_at(const cmb_unit *unit, int number)
{
    return (cmb_port *)(number < 2 ? &unit->in[number] : &unit->out[number - 2]);
}

#endif
