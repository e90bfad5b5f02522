/* Signals: what a value on a wire is a count of. */
#ifndef CMB_CIRCUIT_SIGNAL_H
#define CMB_CIRCUIT_SIGNAL_H

#include "base/index.h"
#include "base/text.h"

/* A prototype's number in one circuit's table, with a quality in the low byte, so that changing the
 * quality needs no look-up. The numeric order means nothing; see cmb_signal_precedes(). */
typedef uint32_t cmb_signal;

/* What a machine works out from its wires. Its output holds these, and they are on no wire. */
/* clang-format off */
#define CMB_STATE_SIGNALS(X) \
    X(ENABLED, "enabled") X(STACK_SIZE, "stack_size") X(LIMIT, "limit") X(PRIORITY, "priority") X(NOTE, "note") \
    X(VOLUME, "volume") X(INPUT_SIDE, "input_side") X(OUTPUT_SIDE, "output_side") X(HARVESTS, "harvests") \
    X(PLANTS, "plants") X(IGNORES_UNLISTED, "ignores_unlisted") X(RESEARCH, "research")
/* clang-format on */

enum {
#define X(id, name) CMB_STATE_NUMBER_##id,
    CMB_STATE_SIGNALS(X)
#undef X
        CMB_STATE_COUNT
};

enum {
    CMB_QUALITY_BITS = 8,
    CMB_SIGNAL_NONE = 0,
    CMB_SIGNAL_EACH = 1 << CMB_QUALITY_BITS,
    CMB_SIGNAL_ANYTHING = 2 << CMB_QUALITY_BITS,
    CMB_SIGNAL_EVERYTHING = 3 << CMB_QUALITY_BITS,
    /* The "output" of a lamp (1 when lit) or a display panel (its message, from 1). On no wire. */
    CMB_SIGNAL_SHOWN = 4 << CMB_QUALITY_BITS,
    CMB_SIGNAL_FIRST_NAMED = (5 + CMB_STATE_COUNT) << CMB_QUALITY_BITS,
#define X(id, name) CMB_SIGNAL_##id = (5 + CMB_STATE_NUMBER_##id) << CMB_QUALITY_BITS,
    CMB_STATE_SIGNALS(X)
#undef X
};

/* Qualities from mods follow these. A higher number is a higher level. */
enum { CMB_NORMAL, CMB_UNCOMMON, CMB_RARE, CMB_EPIC, CMB_LEGENDARY };

/* In the game's order. */
#define CMB_SIGNAL_TYPES(X)             \
    X(ITEM, "item")                     \
    X(FLUID, "fluid")                   \
    X(VIRTUAL, "virtual")               \
    X(RECIPE, "recipe")                 \
    X(ENTITY, "entity")                 \
    X(SPACE_LOCATION, "space-location") \
    X(ASTEROID_CHUNK, "asteroid-chunk") \
    X(QUALITY, "quality")

typedef enum cmb_signal_type {
#define X(id, name) CMB_TYPE_##id,
    CMB_SIGNAL_TYPES(X)
#undef X
        CMB_TYPE_COUNT
} cmb_signal_type;

typedef struct cmb_prototype {
    cmb_signal_type type;
    const char *name;
    uint32_t rank[2];      /* menu position in 1.1 and 2.0, or CMB_NONE */
    int32_t stack_size;    /* 0 if unknown or not an item */
    int32_t rocket_amount; /* items a rocket lifts; 0 if unknown or too heavy */
    bool weight_known;
} cmb_prototype;

typedef struct cmb_signals {
    cmb_index index;
    CMB_LIST(cmb_prototype) prototypes;
    cmb_index qualities;
    cmb_index known; /* the game's own signals, by name */
    CMB_LIST(cmb_prototype) known_prototypes;
    bool old_order; /* 1.1's menu order */
} cmb_signals;

void cmb_signals_init(cmb_signals *signals);
void cmb_signals_free(cmb_signals *signals);

/* The virtual names signal-each, -anything and -everything give the wildcards. */
cmb_signal cmb_signal_intern(cmb_signals *signals, cmb_signal_type type, const char *name, unsigned quality);
/* CMB_SIGNAL_NONE if the circuit has never met it. */
cmb_signal cmb_signal_find(const cmb_signals *signals, cmb_signal_type type, const char *name);
/* Reads what users type: `A`, `each`, `signal-red`, `iron-plate@rare`, `recipe/pipe`. A bare name that
 * the game lacks is the circuit's own signal of that name, else virtual if it starts with "signal-",
 * else an item. Returns CMB_SIGNAL_NONE for an empty name. */
cmb_signal cmb_signal_parse(cmb_signals *signals, const char *text);
/* The game's item, fluid or virtual signal of that name, or NULL. */
const cmb_prototype *cmb_signal_known(const cmb_signals *signals, const char *name);
/* The same signal in another circuit's table. */
cmb_signal cmb_signal_translate(cmb_signals *to, const cmb_signals *from, cmb_signal signal);

/* Appends the name as `--print json` spells it: `signal-A`, `iron-plate@rare`, `recipe/pipe`. */
void cmb_signal_put_name(cmb_text *out, const cmb_signals *signals, cmb_signal signal);
/* The game's order, which decides `anything` outputs and selector ties. */
bool cmb_signal_precedes(const cmb_signals *signals, cmb_signal a, cmb_signal b);

const char *cmb_signal_type_name(cmb_signal_type type);
bool cmb_signal_type_parse(const char *name, cmb_signal_type *type);
/* NULL is normal. Past 256 qualities, further ones share the last number. */
unsigned cmb_quality_intern(cmb_signals *signals, const char *name);
const char *cmb_quality_name(const cmb_signals *signals, unsigned quality);

static inline const cmb_prototype *cmb_signal_prototype(const cmb_signals *signals, cmb_signal signal)
{
    return &signals->prototypes.items[signal >> CMB_QUALITY_BITS];
}

static inline unsigned cmb_signal_quality(cmb_signal signal)
{
    return signal & ((1u << CMB_QUALITY_BITS) - 1);
}

static inline cmb_signal cmb_signal_with_quality(cmb_signal signal, unsigned quality)
{
    return signal - cmb_signal_quality(signal) + quality;
}

static inline bool cmb_signal_is_named(cmb_signal signal)
{
    return signal >= CMB_SIGNAL_FIRST_NAMED;
}

static inline bool cmb_signal_is_wildcard(cmb_signal signal)
{
    return signal != CMB_SIGNAL_NONE && !cmb_signal_is_named(signal);
}

/* `anything` or `everything`. */
static inline bool cmb_signal_is_quantifier(cmb_signal signal)
{
    return signal == CMB_SIGNAL_ANYTHING || signal == CMB_SIGNAL_EVERYTHING;
}

/* Where the signal is, or belongs, in a sorted list whose items each start with one. */
#define CMB_SIGNAL_POSITION(list, signal) \
    cmb_signal_position((list)->items, (list)->count, sizeof *(list)->items, signal)

static inline size_t cmb_signal_position(const void *items, size_t count, size_t item_size, cmb_signal signal)
{
    size_t low = 0, high = count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (*(const cmb_signal *)((const char *)items + middle * item_size) < signal)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#endif
