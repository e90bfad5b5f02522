/* Formulas for the SAT solver. A value that depends on an unknown pattern is a choice: the few
 * values that it can have, each with the condition under which it has it. Any C function can be applied to
 * a choice, so proofs need no second account of what a combinator or a rule does. */
#ifndef CMB_CELL_LOGIC_H
#define CMB_CELL_LOGIC_H

#include <signal.h>

#include "base/index.h"

/* A variable's number, or its negative for "not". */
typedef int cmb_literal;
enum { CMB_TRUE = 1, CMB_FALSE = -1 };

typedef struct cmb_case {
    uint32_t value;
    cmb_literal when;
} cmb_case;

/* Sorted by value. Exactly one case holds. It lasts as long as its logic. */
typedef struct cmb_choice {
    const cmb_case *items;
    size_t count;
} cmb_choice;

typedef enum cmb_answer { CMB_UNKNOWN, CMB_POSSIBLE, CMB_IMPOSSIBLE } cmb_answer;

typedef struct cmb_logic {
    void *solver;
    int variable_count;
    cmb_index gate_index;
    CMB_LIST(cmb_literal) gates, inputs;
    CMB_LIST(cmb_case) cases;
    cmb_arena arena;
    size_t work;
    bool exhausted;     /* the formula outgrew its limit: choices are now meaningless, and answers unknown */
    int conflict_limit; /* for each question, or 0 */
    double deadline;
    const volatile sig_atomic_t *interrupt; /* may be NULL. Once it is set, answers are unknown */
} cmb_logic;

/* Once `seconds` have passed, answers are unknown. The logic must stay where it is. */
void cmb_logic_init(cmb_logic *logic, double seconds);
void cmb_logic_free(cmb_logic *logic);
/* Counts work towards the limit. False once the logic is exhausted. */
bool cmb_logic_spend(cmb_logic *logic, size_t work);

cmb_literal cmb_logic_variable(cmb_logic *logic);
cmb_literal cmb_logic_and(cmb_logic *logic, cmb_literal a, cmb_literal b);
cmb_literal cmb_logic_or(cmb_logic *logic, cmb_literal a, cmb_literal b);
/* From now on, at least one of the two holds. */
void cmb_logic_require_either(cmb_logic *logic, cmb_literal a, cmb_literal b);

/* Whether both can hold at once. If so, cmb_logic_holds() tells how, until the logic is next used. */
cmb_answer cmb_logic_ask(cmb_logic *logic, cmb_literal a, cmb_literal b);
bool cmb_logic_holds(const cmb_logic *logic, cmb_literal literal);
uint32_t cmb_choice_value(const cmb_logic *logic, cmb_choice choice);

typedef uint32_t cmb_choice_function(void *context, uint32_t a, uint32_t b);

cmb_choice cmb_choice_fixed(cmb_logic *logic, uint32_t value);
/* Any value from 0 to count - 1. The solver tries low ones first. */
cmb_choice cmb_choice_any(cmb_logic *logic, uint32_t count);
/* function(context, a, b), for a known and for an unknown `a`. The function must not use the logic. */
cmb_choice cmb_choice_map(cmb_logic *logic, cmb_choice_function *function, void *context, uint32_t a,
                          cmb_choice b);
cmb_choice cmb_choice_combine(cmb_logic *logic, cmb_choice_function *function, void *context, cmb_choice a,
                              cmb_choice b);
/* branches[i] where the selector's case number i holds. */
cmb_choice cmb_choice_select(cmb_logic *logic, cmb_choice selector, const cmb_choice *branches);
/* The choice where the condition holds, and 0 elsewhere. */
cmb_choice cmb_choice_if(cmb_logic *logic, cmb_literal condition, cmb_choice choice);

cmb_literal cmb_choice_is(cmb_choice choice, uint32_t value);
cmb_literal cmb_choice_differ(cmb_logic *logic, cmb_choice a, cmb_choice b);

/* Choices that were already worked out, by a key without padding. All zeros is empty. */
typedef struct cmb_choice_memo {
    cmb_index index;
    CMB_LIST(cmb_choice) choices;
} cmb_choice_memo;

bool cmb_choice_recall(const cmb_choice_memo *memo, const void *key, size_t size, cmb_choice *choice);
/* The key must be new. Returns the choice. */
cmb_choice cmb_choice_remember(cmb_choice_memo *memo, const void *key, size_t size, cmb_choice choice);
void cmb_choice_memo_free(cmb_choice_memo *memo);

#endif
