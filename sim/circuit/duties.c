#include "circuit/duties.h"

#include <string.h>

#include "circuit/entity_facts.h"

const cmb_duty_facts cmb_duties[CMB_DUTY_COUNT] = {
#define X(id, word, role, state, ...) {word, CMB_ROLE_##role, CMB_SIGNAL_##state, __VA_ARGS__},
    CMB_DUTIES(X)
#undef X
};

const cmb_signal_type cmb_recipe_types[4] = {CMB_TYPE_RECIPE, CMB_TYPE_ITEM, CMB_TYPE_ENTITY, CMB_TYPE_FLUID};

enum {
    OLD = CMB_UP_TO_1_1,
    V2_0 = CMB_IN_2_0,
    V2_1 = CMB_FROM_2_1,
    NEW = V2_0 | V2_1,
    ALL = OLD | NEW,

    ITEMS = 1 << CMB_TYPE_ITEM,
    FLUIDS = 1 << CMB_TYPE_FLUID,
    ENTITIES = 1 << CMB_TYPE_ENTITY,
    CHUNKS = 1 << CMB_TYPE_ASTEROID_CHUNK,
    PLACES = 1 << CMB_TYPE_SPACE_LOCATION,
    RECIPES = 1 << CMB_TYPE_RECIPE | ITEMS | ENTITIES | FLUIDS,
    EVERY_TYPE = (1 << CMB_TYPE_COUNT) - 1,
};

/* clang-format off */
#define ROW(entities_, games_, duty_, ...) {.entities = entities_, .games = games_, .duty = CMB_DUTY_##duty_, __VA_ARGS__},
#define FLAG(key, usual) .when[0] = {key, true, usual, 1 << true, false}
#define MODE(key, usual, on, off) .when[0] = {key, false, usual, on, off}
#define AND_MODE(key, on) .when[1] = {key, false, 0, on, 0}
#define CONDITION .key = "circuit_condition"
#define SIGNAL(key_, usual) .key = (key_), .signal = (usual)
/* clang-format on */

static const cmb_duty_row table[] = {
#include "circuit/duties.def"
};

cmb_duty_rows cmb_duty_rows_of(const char *prototype, uint64_t game)
{
    game = cmb_game_or_latest(game);
    return (cmb_duty_rows){prototype, cmb_entity_facts_of(prototype, game).type,
                           game < CMB_GAME_2          ? OLD
                           : game < CMB_GAME(2, 1, 0) ? V2_0
                                                      : V2_1,
                           0};
}

/* Not cmb_is_among(): this runs for every row and every belt of a factory. */
static bool lists(const char *words, const char *word)
{
    size_t length = strlen(word);

    for (const char *at = words; length && (at = strstr(at, word)) != NULL; at += length) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    }
    return false;
}

const cmb_duty_row *cmb_duty_rows_next(cmb_duty_rows *rows)
{
    while (rows->next < CMB_COUNT(table)) {
        const cmb_duty_row *row = &table[rows->next++];

        if (row->games & rows->games &&
            (lists(row->entities, rows->type) || lists(row->entities, rows->prototype)))
            return row;
    }
    return NULL;
}

bool cmb_row_has_signal(const cmb_duty_row *row, const cmb_signals *signals, cmb_signal signal)
{
    const cmb_prototype *prototype = cmb_signal_prototype(signals, signal);

    return row->signal && prototype->type == CMB_TYPE_VIRTUAL && cmb_signal_quality(signal) == CMB_NORMAL &&
           strcmp(prototype->name, row->signal) == 0;
}

const cmb_duty *cmb_machine_duty(const cmb_machine *machine, cmb_duty_id id)
{
    CMB_EACH (const cmb_duty, duty, machine->duties) {
        if (duty->id == id)
            return duty;
    }
    return NULL;
}

bool cmb_machine_obeys(const cmb_machine *machine)
{
    return machine->duties.count > 0 && !cmb_duty_is_reading(machine->duties.items);
}

const cmb_duty *cmb_machine_set_duty(const cmb_machine *machine)
{
    CMB_EACH (const cmb_duty, duty, machine->duties) {
        if (cmb_duties[duty->id].role == CMB_ROLE_SETS)
            return duty;
    }
    return NULL;
}

cmb_condition cmb_duty_condition(const cmb_machine *machine, const cmb_duty *duty)
{
    cmb_condition condition = duty->condition;

    if (cmb_machine_duty(machine, CMB_DUTY_PITCH))
        condition = (cmb_condition){.left = condition.left, .comparator = CMB_CMP_GT};
    condition.left.wires = condition.right.wires = machine->reads;
    return condition;
}
