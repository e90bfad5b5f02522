/* What a unit is set to do, shaped as in the current game. Settings are built on the stack and then
 * interned by cmb_circuit_settings(), after which they never change and equal ones share an address. */
#ifndef CMB_CIRCUIT_SETTINGS_H
#define CMB_CIRCUIT_SETTINGS_H

#include "circuit/lowered.h"

/* kinds.c says what each is. Their order means nothing. */
typedef enum cmb_kind {
    CMB_ARITHMETIC,
    CMB_DECIDER,
    CMB_SELECTOR,
    CMB_CONSTANT,
    CMB_BUTTON, /* a constant that emits nothing by itself: a press puts it on the wire for one tick */
    CMB_CHEST,  /* a constant that scripts fill */
    CMB_LAMP,
    CMB_PANEL,
    CMB_MACHINE,
    CMB_READING, /* what a machine emits; see readings.h */
    CMB_POLE,
    CMB_OTHER, /* not simulated: it conducts, and emits only what it is supplied */
    CMB_KIND_COUNT
} cmb_kind;

/* Whose rules a decider follows. 1_1 covers 0.13 to 1.1, and 2_0 all later games. */
typedef enum cmb_era { CMB_ERA_2_0, CMB_ERA_1_1, CMB_ERA_0_12 } cmb_era;

typedef struct cmb_operand {
    cmb_signal signal; /* CMB_SIGNAL_NONE selects the constant */
    int32_t constant;
    cmb_wire_mask wires;
} cmb_operand;

typedef struct cmb_arithmetic {
    cmb_operand left, right;
    cmb_op op;
    cmb_signal output;
} cmb_arithmetic;

typedef struct cmb_condition {
    cmb_operand left, right; /* the left has no constant: without a signal it is "unset" */
    cmb_comparator comparator;
    bool and_previous; /* otherwise it starts a new OR group */
} cmb_condition;

typedef struct cmb_decider_output {
    cmb_signal signal;
    bool copy;
    int32_t constant; /* the value unless `copy` */
    cmb_wire_mask wires;
} cmb_decider_output;

typedef CMB_SPAN(cmb_decider_output) cmb_decider_outputs;

typedef struct cmb_decider {
    cmb_era era;
    CMB_SPAN(cmb_condition) conditions;
    cmb_decider_outputs outputs, else_outputs;
} cmb_decider;

/* With the `operation` of the game's JSON. */
/* clang-format off */
#define CMB_SELECTOR_MODES(X) \
    X(INDEX, "select") \
    X(COUNT, "count") \
    X(RANDOM, "random") \
    X(STACK_SIZE, "stack-size") \
    X(ROCKET_CAPACITY, "rocket-capacity") \
    X(QUALITY_FILTER, "quality-filter") \
    X(QUALITY_TRANSFER, "quality-transfer") \
    X(QUALITY_SELECT, "quality-select") \
    X(TIME, "time") \
    X(INVALID, "?")
/* clang-format on */

typedef enum cmb_selector_mode {
#define X(id, name) CMB_SELECT_##id,
    CMB_SELECTOR_MODES(X)
#undef X
} cmb_selector_mode;

/* Fields that the mode does not use are zero. */
typedef struct cmb_selector {
    cmb_selector_mode mode;
    bool highest;              /* INDEX: descending; QUALITY_SELECT: keep the highest */
    cmb_comparator comparator; /* INDEX: position against index; QUALITY_FILTER: level against `quality` */
    int32_t number;            /* INDEX: the index, without `input`; RANDOM: the interval */
    uint32_t quality;          /* QUALITY_FILTER; QUALITY_TRANSFER unless `quality_from_input` */
    bool quality_from_input;   /* QUALITY_TRANSFER */
    cmb_signal input;          /* INDEX: the index; QUALITY_TRANSFER: the source of the quality */
    cmb_signal outputs[3];     /* COUNT, QUALITY_TRANSFER: the first; TIME: tick, tick of day, day length */
} cmb_selector;

typedef struct cmb_slot {
    cmb_signal signal;
    int32_t count;
    int32_t index; /* from 1 */
} cmb_slot;

typedef struct cmb_section {
    CMB_SPAN(cmb_slot) slots;
    double multiplier;
    bool active;
    const char *group; /* or NULL */
} cmb_section;

/* Constant combinators, buttons and chests. Older games' slots are one section. */
typedef struct cmb_constant {
    CMB_SPAN(cmb_section) sections;
    bool on;
    bool saturates; /* 2.0 before 2.0.45 clamps the sum of the sections */
    cmb_set total;  /* what it emits when on; interning works it out */
} cmb_constant;

typedef enum cmb_color_mode {
    CMB_COLORS_OFF,
    CMB_COLORS_MAPPED,
    CMB_COLORS_COMPONENTS,
    CMB_COLORS_PACKED
} cmb_color_mode;

typedef struct cmb_lamp {
    cmb_condition condition;
    bool conditional; /* false: the condition is ignored and the lamp shines */
    bool always_on;
    cmb_color_mode color_mode;
    cmb_signal color_signals[3]; /* COMPONENTS: red, green, blue; PACKED: the first */
    uint32_t color;              /* its own, 0xRRGGBB */
} cmb_lamp;

enum { CMB_LAMP_WHITE = 0xFFFFFF };

typedef struct cmb_message {
    cmb_condition condition;
    cmb_signal icon;
    const char *text; /* or NULL */
} cmb_message;

typedef struct cmb_panel {
    CMB_SPAN(cmb_message) messages;
    cmb_message fixed; /* shown when unwired or without messages; its condition is unused */
} cmb_panel;

/* One thing that a machine is set to do or to report; see duties.h. */
typedef struct cmb_duty {
    uint32_t id;           /* a cmb_duty_id */
    uint32_t types, slots; /* of its set of signals, as in its cmb_duty_row */
    cmb_signal signal;
    cmb_condition condition;
    const char *text; /* the technology that a lab researches, or NULL */
} cmb_duty;

typedef struct cmb_machine {
    const char *prototype;
    CMB_SPAN(cmb_duty) duties; /* in the order of their ids */
    cmb_wire_mask reads, emits;
    bool ignores_own;
    CMB_SPAN(cmb_entry) own; /* if so, how much of what it reads is its own reading */
} cmb_machine;

typedef struct cmb_settings {
    cmb_kind kind;
    union {
        cmb_arithmetic arithmetic;
        cmb_decider decider;
        cmb_selector selector;
        cmb_constant constant;
        cmb_lamp lamp;
        cmb_panel panel;
        cmb_machine machine;
    };
    cmb_lowered lowered; /* interning works it out */
} cmb_settings;

/* Owns interned settings. All zeros is empty. */
typedef struct cmb_settings_pool {
    cmb_index index;
    CMB_LIST(const cmb_settings *) interned;
    cmb_text key; /* this and `steps` are scratch space */
    cmb_steps steps;
    cmb_arena arena;
} cmb_settings_pool;

const cmb_settings *cmb_settings_intern(cmb_settings_pool *pool, const cmb_settings *settings);
/* A deep copy to change, and then to intern. */
cmb_settings *cmb_settings_copy(cmb_arena *arena, const cmb_settings *settings);
void cmb_settings_pool_free(cmb_settings_pool *pool);
/* The result lives in the arena. `steps` is scratch space. */
cmb_lowered cmb_lower(const cmb_settings *settings, cmb_steps *steps, cmb_arena *arena);

/* Why the game would not allow these settings, or NULL. The illegal part emits nothing. */
const char *cmb_settings_problem(const cmb_settings *settings);
bool cmb_decider_uses_each(const cmb_decider *decider);

const char *cmb_selector_mode_name(cmb_selector_mode mode);
cmb_selector_mode cmb_selector_mode_parse(const char *name);

/* For interned settings: whether the output can change while the inputs do not. */
static inline bool cmb_settings_depend_on_tick(const cmb_settings *settings)
{
    return cmb_lowered_is_timed(&settings->lowered);
}

static inline bool cmb_condition_uses_each(const cmb_condition *condition)
{
    return condition->left.signal == CMB_SIGNAL_EACH || condition->right.signal == CMB_SIGNAL_EACH;
}

#endif
