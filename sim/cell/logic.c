#include "cell/logic.h"

#include "base/clock.h"
#include "base/limits.h"
#include "cell/solver.h"

enum { SATISFIABLE = 10, UNSATISFIABLE = 20, WORK_OF_A_VARIABLE = 16, WORK_BETWEEN_LOOKS = 1 << 16 };

static int is_overdue(void *context)
{
    const cmb_logic *logic = context;

    return cmb_seconds() > logic->deadline || (logic->interrupt && *logic->interrupt);
}

static void release_solver(void *solver)
{
    cmb_solver_free(solver);
}

void cmb_logic_init(cmb_logic *logic, double seconds)
{
    *logic = (cmb_logic){.solver = cmb_hold(cmb_solver_new(logic, is_overdue), release_solver),
                         .variable_count = CMB_TRUE,
                         .deadline = cmb_seconds() + seconds};
    cmb_logic_require_either(logic, CMB_TRUE, CMB_TRUE);
}

void cmb_logic_free(cmb_logic *logic)
{
    release_solver(cmb_let_go(logic->solver));
    cmb_index_free(&logic->gate_index);
    free(logic->gates.items);
    free(logic->inputs.items);
    free(logic->cases.items);
    cmb_arena_free(&logic->arena);
}

bool cmb_logic_spend(cmb_logic *logic, size_t work)
{
    /* Building a formula takes time too. */
    if (logic->work / WORK_BETWEEN_LOOKS != (logic->work + work) / WORK_BETWEEN_LOOKS)
        logic->exhausted |= is_overdue(logic);
    logic->work += work;
    logic->exhausted |= logic->work > CMB_LIMIT_PROOF_WORK;
    return !logic->exhausted;
}

cmb_literal cmb_logic_variable(cmb_logic *logic)
{
    return cmb_logic_spend(logic, WORK_OF_A_VARIABLE) ? ++logic->variable_count : CMB_FALSE;
}

void cmb_logic_require_either(cmb_logic *logic, cmb_literal a, cmb_literal b)
{
    if (logic->exhausted)
        return;
    cmb_solver_add(logic->solver, a);
    cmb_solver_add(logic->solver, b);
    cmb_solver_add(logic->solver, 0);
}

/* The inputs are distinct, sorted and not constant. Equal gates are one gate. */
static cmb_literal or_gate(cmb_logic *logic, const cmb_literal *inputs, size_t count)
{
    if (count <= 1 || logic->exhausted)
        return count ? inputs[0] : CMB_FALSE;
    uint32_t number = cmb_index_add(&logic->gate_index, inputs, count * sizeof *inputs);

    if (number < logic->gates.count)
        return logic->gates.items[number];
    cmb_literal gate = cmb_logic_variable(logic);

    CMB_PUSH(logic->gates, gate);
    for (size_t i = 0; i < count; i++)
        cmb_logic_require_either(logic, -inputs[i], gate);
    for (size_t i = 0; i < count; i++)
        cmb_solver_add(logic->solver, inputs[i]);
    cmb_solver_add(logic->solver, -gate);
    cmb_solver_add(logic->solver, 0);
    return gate;
}

cmb_literal cmb_logic_or(cmb_logic *logic, cmb_literal a, cmb_literal b)
{
    if (a == CMB_TRUE || b == CMB_TRUE || a == -b)
        return CMB_TRUE;
    if (a == CMB_FALSE || a == b)
        return b;
    return b == CMB_FALSE ? a : or_gate(logic, (cmb_literal[]){CMB_MIN(a, b), CMB_MAX(a, b)}, 2);
}

cmb_literal cmb_logic_and(cmb_logic *logic, cmb_literal a, cmb_literal b)
{
    return -cmb_logic_or(logic, -a, -b);
}

cmb_answer cmb_logic_ask(cmb_logic *logic, cmb_literal a, cmb_literal b)
{
    if (logic->exhausted)
        return CMB_UNKNOWN;
    if (a == CMB_FALSE || b == CMB_FALSE)
        return CMB_IMPOSSIBLE;
    cmb_solver_assume(logic->solver, a);
    cmb_solver_assume(logic->solver, b);
    switch (cmb_solver_solve(logic->solver, logic->conflict_limit)) {
    case SATISFIABLE: return CMB_POSSIBLE;
    case UNSATISFIABLE: return CMB_IMPOSSIBLE;
    default: return CMB_UNKNOWN;
    }
}

bool cmb_logic_holds(const cmb_logic *logic, cmb_literal literal)
{
    /* Versions of CaDiCaL disagree on the sign of a negative literal's value. */
    return (cmb_solver_value(logic->solver, abs(literal)) > 0) == (literal > 0);
}

uint32_t cmb_choice_value(const cmb_logic *logic, cmb_choice choice)
{
    size_t i = 0;

    while (i + 1 < choice.count && !cmb_logic_holds(logic, choice.items[i].when))
        i++;
    return choice.items[i].value;
}

cmb_choice cmb_choice_fixed(cmb_logic *logic, uint32_t value)
{
    static const cmb_case zero = {0, CMB_TRUE};

    if (value == 0)
        return (cmb_choice){&zero, 1};
    return (cmb_choice){cmb_arena_copy(&logic->arena, &(cmb_case){value, CMB_TRUE}, 1, sizeof(cmb_case)), 1};
}

static void add_case(cmb_logic *logic, uint32_t value, cmb_literal when)
{
    if (when != CMB_FALSE)
        CMB_PUSH(logic->cases, (cmb_case){value, when});
}

static int compare_cases(const void *left, const void *right)
{
    const cmb_case *a = left, *b = right;

    return a->value != b->value ? (a->value > b->value) - (a->value < b->value)
                                : (a->when > b->when) - (a->when < b->when);
}

/* The condition of the value that starts at cases[*next], which is moved past it. */
static cmb_literal merge_cases(cmb_logic *logic, size_t *next)
{
    const cmb_case *cases = logic->cases.items;
    size_t first = *next;

    logic->inputs.count = 0;
    for (; *next < logic->cases.count && cases[*next].value == cases[first].value; ++*next) {
        if (*next == first || cases[*next].when != cases[*next - 1].when)
            CMB_PUSH(logic->inputs, cases[*next].when);
    }
    return or_gate(logic, logic->inputs.items, logic->inputs.count);
}

/* Makes a choice of the cases added since the last one. */
static cmb_choice take_cases(cmb_logic *logic)
{
    cmb_case *cases = logic->cases.items;
    size_t count = logic->cases.count, values = 1;

    if (count == 0 || !cmb_logic_spend(logic, count)) {
        logic->cases.count = 0;
        return cmb_choice_fixed(logic, 0);
    }
    qsort(cases, count, sizeof *cases, compare_cases);
    for (size_t i = 1; i < count; i++)
        values += cases[i].value != cases[i - 1].value;
    cmb_case *merged = cmb_arena_alloc(&logic->arena, values, sizeof *merged);

    /* With one or two values, the last needs no gate of its own. */
    for (size_t i = 0, next = 0; i < values; i++) {
        merged[i].value = cases[next].value;
        if (values <= 2 && i + 1 == values)
            merged[i].when = i ? -merged[0].when : CMB_TRUE;
        else
            merged[i].when = merge_cases(logic, &next);
    }
    logic->cases.count = 0;
    return (cmb_choice){merged, values};
}

cmb_choice cmb_choice_any(cmb_logic *logic, uint32_t count)
{
    cmb_literal at_least = CMB_TRUE;

    for (uint32_t value = 0; value < count; value++) {
        cmb_literal more = value + 1 < count ? cmb_logic_variable(logic) : CMB_FALSE;

        cmb_logic_require_either(logic, -more, at_least);
        add_case(logic, value, cmb_logic_and(logic, at_least, -more));
        at_least = more;
    }
    return take_cases(logic);
}

cmb_choice cmb_choice_map(cmb_logic *logic, cmb_choice_function *function, void *context, uint32_t a,
                          cmb_choice b)
{
    for (size_t i = 0; i < b.count && !logic->exhausted; i++)
        add_case(logic, function(context, a, b.items[i].value), b.items[i].when);
    return take_cases(logic);
}

cmb_choice cmb_choice_select(cmb_logic *logic, cmb_choice selector, const cmb_choice *branches)
{
    if (selector.count == 1)
        return branches[0];
    for (size_t i = 0; i < selector.count; i++) {
        CMB_EACH (const cmb_case, inner, branches[i])
            add_case(logic, inner->value, cmb_logic_and(logic, selector.items[i].when, inner->when));
    }
    return take_cases(logic);
}

cmb_choice cmb_choice_combine(cmb_logic *logic, cmb_choice_function *function, void *context, cmb_choice a,
                              cmb_choice b)
{
    cmb_choice *branches = cmb_alloc(a.count, sizeof *branches);

    for (size_t i = 0; i < a.count; i++)
        branches[i] = cmb_choice_map(logic, function, context, a.items[i].value, b);
    cmb_choice result = cmb_choice_select(logic, a, branches);

    free(branches);
    return result;
}

cmb_choice cmb_choice_if(cmb_logic *logic, cmb_literal condition, cmb_choice choice)
{
    const cmb_case either[] = {{0, -condition}, {1, condition}};

    return cmb_choice_select(logic, (cmb_choice){either, 2},
                             (cmb_choice[]){cmb_choice_fixed(logic, 0), choice});
}

cmb_literal cmb_choice_is(cmb_choice choice, uint32_t value)
{
    size_t low = 0, high = choice.count - 1;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (choice.items[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return choice.items[low].value == value ? choice.items[low].when : CMB_FALSE;
}

cmb_literal cmb_choice_differ(cmb_logic *logic, cmb_choice a, cmb_choice b)
{
    cmb_literal differ = CMB_FALSE;

    CMB_EACH (const cmb_case, one, a)
        differ = cmb_logic_or(logic, differ, cmb_logic_and(logic, one->when, -cmb_choice_is(b, one->value)));
    return differ;
}

bool cmb_choice_recall(const cmb_choice_memo *memo, const void *key, size_t size, cmb_choice *choice)
{
    uint32_t number = cmb_index_find(&memo->index, key, size);

    if (number != CMB_NONE)
        *choice = memo->choices.items[number];
    return number != CMB_NONE;
}

cmb_choice cmb_choice_remember(cmb_choice_memo *memo, const void *key, size_t size, cmb_choice choice)
{
    cmb_index_add(&memo->index, key, size);
    CMB_PUSH(memo->choices, choice);
    return choice;
}

void cmb_choice_memo_free(cmb_choice_memo *memo)
{
    cmb_index_free(&memo->index);
    free(memo->choices.items);
}
