/* What machines do on the circuit network: the duties, and the table of which entity has which. */
#ifndef CMB_CIRCUIT_DUTIES_H
#define CMB_CIRCUIT_DUTIES_H

#include "circuit/circuit.h"

typedef enum cmb_duty_role {
    /* These are worked out from the wires, into the machine's state. */
    CMB_ROLE_TESTS,  /* adds `least` to its state while its condition holds */
    CMB_ROLE_PICKS,  /* may be repeated: its state is the number of the first whose condition holds */
    CMB_ROLE_COPIES, /* its state is one signal's value, kept within the range */
    CMB_ROLE_SETS,   /* its state is some of the signals on the wires */
    /* These are readings, which the user supplies. */
    CMB_ROLE_EMITS_ONE, /* on its signal */
    CMB_ROLE_EMITS_SET, /* of any signals of its types */
} cmb_duty_role;

/* Rows are X(id, word in a netlist, role, state, least, most, whether it lasts one tick). */
/* clang-format off */
#define CMB_DUTIES(X) \
    X(IF, "if", TESTS, ENABLED, 1, 1, false) \
    X(INPUT_LEFT, "input-left", TESTS, INPUT_SIDE, -1, -1, false) \
    X(INPUT_RIGHT, "input-right", TESTS, INPUT_SIDE, 1, 1, false) \
    X(OUTPUT_LEFT, "output-left", TESTS, OUTPUT_SIDE, -1, -1, false) \
    X(OUTPUT_RIGHT, "output-right", TESTS, OUTPUT_SIDE, 1, 1, false) \
    X(HARVESTS, "harvests", TESTS, HARVESTS, 1, 1, false) \
    X(PLANTS, "plants", TESTS, PLANTS, 1, 1, false) \
    X(IGNORES_UNLISTED, "ignores-unlisted", TESTS, IGNORES_UNLISTED, 1, 1, false) \
    X(RESEARCH, "research", PICKS, RESEARCH, 0, 0, false) \
    X(STACK_SIZE, "stack-size", COPIES, STACK_SIZE, 1, INT32_MAX, false) \
    X(LIMIT, "limit", COPIES, LIMIT, 0, INT32_MAX, false) \
    X(PRIORITY, "priority", COPIES, PRIORITY, 0, 255, false) \
    X(PITCH, "pitch", COPIES, NOTE, 0, INT32_MAX, false) \
    X(VOLUME, "volume", COPIES, VOLUME, 0, 100, false) \
    X(FILTERS, "filters", SETS, NONE, 0, 0, false) \
    X(RECIPE, "recipe", SETS, NONE, 0, 0, false) \
    X(TARGETS, "targets", SETS, NONE, 0, 0, false) \
    X(SENDS, "sends", SETS, NONE, 0, 0, false) \
    X(REQUESTS, "requests", SETS, NONE, 0, 0, false) \
    X(CONTENTS, "contents", EMITS_SET, NONE, 0, INT32_MAX, false) \
    X(PULSES, "pulses", EMITS_SET, NONE, 0, INT32_MAX, true) \
    X(CARGO, "cargo", EMITS_SET, NONE, 0, INT32_MAX, false) \
    X(RESOURCES, "resources", EMITS_SET, NONE, 0, INT32_MAX, false) \
    X(INGREDIENTS, "ingredients", EMITS_SET, NONE, 0, INT32_MAX, false) \
    X(FUEL, "fuel", EMITS_SET, NONE, 0, INT32_MAX, false) \
    X(COST, "cost", EMITS_SET, NONE, 0, INT32_MAX, false) \
    X(MOVING_FROM, "moving-from", EMITS_SET, NONE, 0, 3, false) \
    X(MOVING_TO, "moving-to", EMITS_SET, NONE, 0, 3, false) \
    X(CHARGE, "charge", EMITS_ONE, NONE, 0, 100, false) \
    X(TEMPERATURE, "temperature", EMITS_ONE, NONE, INT32_MIN, INT32_MAX, false) \
    X(EMPTY_SLOTS, "empty-slots", EMITS_ONE, NONE, 0, INT32_MAX, false) \
    X(TRAIN, "train", EMITS_ONE, NONE, 0, INT32_MAX, false) \
    X(TRAINS, "trains", EMITS_ONE, NONE, 0, INT32_MAX, false) \
    X(RED, "red", EMITS_ONE, NONE, 0, 1, false) \
    X(YELLOW, "yellow", EMITS_ONE, NONE, 0, 1, false) \
    X(GREEN, "green", EMITS_ONE, NONE, 0, 1, false) \
    X(BLUE, "blue", EMITS_ONE, NONE, 0, 1, false) \
    X(SENSOR, "sensor", EMITS_ONE, NONE, 0, 1, false) \
    X(IDLE_LOGISTIC, "available-logistic", EMITS_ONE, NONE, 0, INT32_MAX, false) \
    X(ALL_LOGISTIC, "total-logistic", EMITS_ONE, NONE, 0, INT32_MAX, false) \
    X(IDLE_BUILDERS, "available-construction", EMITS_ONE, NONE, 0, INT32_MAX, false) \
    X(ALL_BUILDERS, "total-construction", EMITS_ONE, NONE, 0, INT32_MAX, false) \
    X(ROBOPORTS, "roboports", EMITS_ONE, NONE, 0, INT32_MAX, false) \
    X(WORKING, "working", EMITS_ONE, NONE, 0, 1, false) \
    X(FINISHED, "finished", EMITS_ONE, NONE, 0, INT32_MAX, true) \
    X(LAUNCHED, "launched", EMITS_ONE, NONE, 0, INT32_MAX, false) \
    X(SPEED, "speed", EMITS_ONE, NONE, INT32_MIN, INT32_MAX, false) \
    X(DAMAGE, "damage", EMITS_ONE, NONE, 0, INT32_MAX, false) \
    X(LEVEL, "level", EMITS_ONE, NONE, 0, INT32_MAX, false)
/* clang-format on */

typedef enum cmb_duty_id {
#define X(id, ...) CMB_DUTY_##id,
    CMB_DUTIES(X)
#undef X
        CMB_DUTY_COUNT
} cmb_duty_id;

typedef struct cmb_duty_facts {
    const char *word;
    cmb_duty_role role;
    cmb_signal state;
    int32_t least, most;
    bool is_pulse;
} cmb_duty_facts;

extern const cmb_duty_facts cmb_duties[CMB_DUTY_COUNT];

/* A key of the blueprint that must have one of some values. A flag's are 0 and 1. */
typedef struct cmb_switch {
    const char *key; /* NULL: there is nothing to switch */
    bool is_flag;
    int usual;   /* what a missing key stands for */
    unsigned on; /* a bit for each value that switches the duty on */
    int off;     /* a value that does not */
} cmb_switch;

/* The games that spell machines' settings differently. */
enum { CMB_UP_TO_1_1 = 1, CMB_IN_2_0 = 2, CMB_FROM_2_1 = 4 };

/* Keys lie within `control_behavior`, or if they start with a slash, within the entity. */
typedef struct cmb_duty_row {
    const char *entities; /* types or names, with spaces between */
    unsigned games;
    cmb_duty_id duty;
    cmb_switch when[2];
    const char *key;    /* of its condition or signal */
    const char *signal; /* what a missing key stands for; a condition compares it with 0 */
    unsigned types;     /* a bit for each type of signal in its set */
    int slots;          /* the most signals in its set, or 0 */
    bool ignores_own;   /* the machine's own reading does not count */
} cmb_duty_row;

/* Gives an entity's rows one by one. */
typedef struct cmb_duty_rows {
    const char *prototype, *type;
    unsigned games;
    size_t next;
} cmb_duty_rows;

cmb_duty_rows cmb_duty_rows_of(const char *prototype, uint64_t game);
/* NULL after the last. */
const cmb_duty_row *cmb_duty_rows_next(cmb_duty_rows *rows);

#define CMB_EACH_DUTY_ROW(row, all)                                                                  \
    for (cmb_duty_rows row##_rest = (all), *row##_once = &row##_rest; row##_once; row##_once = NULL) \
        for (const cmb_duty_row *row; (row = cmb_duty_rows_next(&row##_rest)) != NULL;)

/* Whether it is the signal that the row's key stands for when it is missing. */
bool cmb_row_has_signal(const cmb_duty_row *row, const cmb_signals *signals, cmb_signal signal);

/* The first with that id, or NULL. */
const cmb_duty *cmb_machine_duty(const cmb_machine *machine, cmb_duty_id id);
/* Whether it has a duty that depends on its wires. */
bool cmb_machine_obeys(const cmb_machine *machine);
/* The duty whose signals are in its state, or NULL. What a hub sends includes its requests. */
const cmb_duty *cmb_machine_set_duty(const cmb_machine *machine);
/* The condition as it is tested: on the machine's wires, and for a speaker that takes its pitch from them,
 * as "above 0". */
cmb_condition cmb_duty_condition(const cmb_machine *machine, const cmb_duty *duty);

/* The types of signal that can name a recipe, the strongest first. */
extern const cmb_signal_type cmb_recipe_types[4];

static inline bool cmb_duty_is_reading(const cmb_duty *duty)
{
    return cmb_duties[duty->id].role >= CMB_ROLE_EMITS_ONE;
}

#endif
