/* Sharing work between rows. What a tile computes from the row above is often just what another computes
 * from the row below: a shift, or a sum of three neighbours. Such values move to a prelude that computes them
 * once for each row. */
#include "engine/lattice/compile/program.h"

enum { MOST_INSTRUCTIONS = 3000 };

/* Instructions that are the same but for their row. */
typedef struct family {
    cmb_instruction first; /* its operands are families, and `dy` is the row of `b` relative to that of `a` */
    int lowest, highest;   /* the rows of its members */
    uint32_t kept;         /* its plane in the prelude's results, or CMB_NONE */
} family;

typedef struct row_member {
    uint32_t family;
    int row;
} row_member;

typedef struct sharer {
    const cmb_program *from;
    cmb_program *to;
    cmb_index index; /* of families */
    CMB_LIST(family) families;
    row_member *members; /* by instruction of `from` */
    bool *recalled;      /* by instruction: it is shared, and something that is not reads it */
    uint32_t *moved;     /* by instruction: its position in the main part of `to` */
    cmb_index placed;    /* members in the prelude, which it numbers */
    CMB_LIST(uint32_t) placed_at;
    int lowest; /* the first row of the prelude */
} sharer;

static row_member classify(sharer *s, cmb_instruction it)
{
    int row = it.dy;

    it.dy = 0;
    if (it.code == CMB_CODE_NOT || it.code >= CMB_CODE_AND) {
        row_member a = s->members[it.a], b = it.code == CMB_CODE_NOT ? a : s->members[it.b];
        bool swaps =
            it.code != CMB_CODE_AND_NOT && (a.family != b.family ? a.family > b.family : a.row > b.row);
        row_member first = swaps ? b : a, second = swaps ? a : b;

        it = (cmb_instruction){it.code, first.family, second.family, 0, (int16_t)(second.row - first.row)};
        row = first.row;
    }
    uint32_t number = cmb_index_add(&s->index, &it, sizeof it);

    if (number == s->families.count)
        CMB_PUSH(s->families, (family){it, row, row, CMB_NONE});
    s->families.items[number].lowest = CMB_MIN(s->families.items[number].lowest, row);
    s->families.items[number].highest = CMB_MAX(s->families.items[number].highest, row);
    return (row_member){number, row};
}

static bool is_shared(const sharer *s, size_t position)
{
    const family *it = &s->families.items[s->members[position].family];

    return it->lowest < it->highest && it->lowest >= -CMB_MOST_EXTRA_ROWS / 2 &&
           it->highest <= CMB_MOST_EXTRA_ROWS / 2 && (it->first.code != CMB_CODE_LOAD || it->first.dx != 0);
}

static uint32_t append(sharer *s, cmb_instruction instruction)
{
    CMB_PUSH(s->to->instructions, instruction);
    return (uint32_t)s->to->instructions.count - 1;
}

/* The recursion is as deep as the program, which is short. */
static uint32_t place_in_prelude(sharer *s, row_member wanted)
{
    uint32_t known = cmb_index_find(&s->placed, &wanted, sizeof wanted);
    cmb_instruction it = s->families.items[wanted.family].first;

    if (known != CMB_NONE)
        return s->placed_at.items[known];
    if (it.code == CMB_CODE_LOAD) {
        it.dy = (int16_t)wanted.row;
    } else {
        it.a = place_in_prelude(s, (row_member){it.a, wanted.row});
        it.b = place_in_prelude(s, (row_member){it.b, wanted.row + it.dy});
        it.dy = 0;
    }
    uint32_t position = append(s, it);

    cmb_index_add(&s->placed, &wanted, sizeof wanted);
    CMB_PUSH(s->placed_at, position);
    return position;
}

/* Walks back from the stores, stopping at what is shared. The rest that it reaches is marked in `moved`. */
static void find_recalled(sharer *s)
{
    uint32_t operands[CMB_MOST_OPERANDS];
    int highest = 0;

    for (size_t i = s->from->instructions.count; i-- > 0;) {
        s->moved[i] |= s->from->instructions.items[i].code == CMB_CODE_STORE;
        s->recalled[i] = s->moved[i] && is_shared(s, i);
        if (s->recalled[i]) {
            s->lowest = CMB_MIN(s->lowest, s->members[i].row);
            highest = CMB_MAX(highest, s->members[i].row);
        } else if (s->moved[i]) {
            for (size_t n = cmb_program_operands(s->from, i, operands); n-- > 0;)
                s->moved[operands[n]] = true;
        }
    }
    s->to->extra_rows = highest - s->lowest;
}

static void write_prelude(sharer *s)
{
    for (size_t i = 0; i < s->from->instructions.count; i++) {
        family *shared = &s->families.items[s->members[i].family];

        if (!s->recalled[i] || shared->kept != CMB_NONE)
            continue;
        uint32_t value = place_in_prelude(s, (row_member){s->members[i].family, s->lowest});

        shared->kept = s->to->kept_planes++;
        append(s, (cmb_instruction){CMB_CODE_KEEP, value, shared->kept, 0, 0});
    }
    s->to->prelude_length = s->to->instructions.count;
}

static void write_main_part(sharer *s)
{
    for (size_t i = 0; i < s->from->instructions.count; i++) {
        cmb_instruction it = s->from->instructions.items[i];

        if (!s->moved[i])
            continue;
        if (s->recalled[i])
            it = (cmb_instruction){CMB_CODE_RECALL, s->families.items[s->members[i].family].kept, 0, 0,
                                   (int16_t)(s->members[i].row - s->lowest)};
        if (it.code >= CMB_CODE_NOT)
            it.a = s->moved[it.a];
        if (it.code >= CMB_CODE_AND)
            it.b = s->moved[it.b];
        s->moved[i] = append(s, it);
    }
}

/* In vector operations. */
static size_t cost_of(const cmb_program *program)
{
    size_t cost = 0;

    CMB_EACH (const cmb_instruction, it, program->instructions)
        cost += it->code == CMB_CODE_LOAD ? (it->dx % 64 != 0) * 3 : it->code != CMB_CODE_RECALL;
    return cost;
}

void cmb_program_share_rows(cmb_program *program)
{
    size_t count = program->instructions.count;
    cmb_program shared = {0};

    if (program->calls.count > 0 || count > MOST_INSTRUCTIONS)
        return;
    sharer s = {.from = program, .to = &shared, .members = cmb_alloc(count, sizeof *s.members)};

    s.recalled = cmb_alloc(count, sizeof *s.recalled);
    s.moved = cmb_alloc(count, sizeof *s.moved);
    for (size_t i = 0; i < count; i++)
        s.members[i] = classify(&s, program->instructions.items[i]);
    find_recalled(&s);
    write_prelude(&s);
    write_main_part(&s);
    if (cost_of(&shared) * 10 < cost_of(program) * 9) {
        cmb_program_free(program);
        *program = shared;
    } else {
        cmb_program_free(&shared);
    }
    cmb_index_free(&s.index);
    cmb_index_free(&s.placed);
    free(s.families.items);
    free(s.placed_at.items);
    free(s.members);
    free(s.recalled);
    free(s.moved);
}
