/* The table of the kinds of unit. docs/architecture.md walks through adding one. */
#ifndef CMB_CIRCUIT_KINDS_H
#define CMB_CIRCUIT_KINDS_H

#include "circuit/settings.h"

typedef enum cmb_trait {
    CMB_COMPUTES = 1 << 0,  /* a combinator, with separate input and output connectors */
    CMB_STORES = 1 << 1,    /* a source: it emits its `constant`, and reads nothing */
    CMB_SHOWS = 1 << 2,     /* a display: its output is its state, which is on no wire */
    CMB_MOMENTARY = 1 << 3, /* a source that is on only for the tick of a press */
    CMB_COUNTED = 1 << 4,   /* the game calls it a combinator */

    /* cmb_kind_has() asks for any one of several. */
    CMB_DRIVES = CMB_COMPUTES | CMB_STORES,
    CMB_HAS_SETTINGS = CMB_DRIVES | CMB_SHOWS,
    CMB_HAS_BEHAVIOR = CMB_COUNTED | CMB_SHOWS, /* its settings hold a blueprint's `control_behavior` */
} cmb_trait;

typedef enum cmb_member_type {
    CMB_MEMBER_END,
    /* A kind that has only these has a plain form: netlists and blueprints spell it member by member. */
    CMB_MEMBER_OPERAND,   /* cmb_operand */
    CMB_MEMBER_OPERATION, /* cmb_op */
    CMB_MEMBER_SIGNAL,    /* cmb_signal; in a plain form, the output */

    CMB_MEMBER_WIRES, /* cmb_wire_mask */
    CMB_MEMBER_DATA,  /* anything else that has no pointer and no padding */
    CMB_MEMBER_TEXT,  /* a string, or NULL */
    CMB_MEMBER_PART,  /* a struct that has the members `inner` */
    CMB_MEMBER_LIST,  /* a CMB_SPAN of such structs */
} cmb_member_type;

/* One member of a kind's settings, or of a struct within them. */
typedef struct cmb_member {
    cmb_member_type type;
    size_t offset, size; /* a list's size is that of one item */
    const struct cmb_member *inner;
    /* In a plain form's JSON. An operand has its signal's, its wires', its constant's, and perhaps 0.12's key
     * for the constant. */
    const char *keys[4];
} cmb_member;

typedef struct cmb_kind_row {
    const char *name;
    const char *keyword;   /* starts its formula in a netlist; NULL if an operand does */
    const char *prototype; /* the entity that such a unit is unless it says otherwise */
    const char
        *parameters; /* the key within `control_behavior` that holds a combinator's settings, or NULL */
    unsigned traits;
    const cmb_member *members; /* of cmb_settings: all that tells two of them apart. NULL if there are none */

    const char *legend;      /* what a diagram says of it, or NULL */
    const char *symbol;      /* marks it where there is no room for a name */
    const char *line, *fill; /* its colours in a schematic */
    const char *on_paper;    /* in a floor plan */
    uint32_t on_screen;      /* in the workbench */
} cmb_kind_row;

extern const cmb_kind_row cmb_kinds[CMB_KIND_COUNT];

/* Calls `visit` with the address of each member but the parts, and of a list before its items. */
typedef void cmb_member_visitor(void *context, const cmb_member *member, void *at);
void cmb_settings_visit(const cmb_settings *settings, cmb_member_visitor *visit, void *context);

#define CMB_EACH_MEMBER_OF(member, members) \
    for (const cmb_member *member = (members); member && member->type != CMB_MEMBER_END; member++)

static inline bool cmb_kind_has(cmb_kind kind, cmb_trait traits)
{
    return cmb_kinds[kind].traits & traits;
}

static inline bool cmb_kind_is_combinator(cmb_kind kind)
{
    return cmb_kind_has(kind, CMB_COMPUTES);
}

static inline bool cmb_kind_is_source(cmb_kind kind)
{
    return cmb_kind_has(kind, CMB_STORES);
}

static inline const char *cmb_kind_name(cmb_kind kind)
{
    return cmb_kinds[kind].name;
}

static inline const char *cmb_kind_prototype(cmb_kind kind)
{
    return cmb_kinds[kind].prototype;
}

#endif
