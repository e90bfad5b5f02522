/* Proving that a cell plays a rule, for every pattern and all generations. See docs/proofs.md. */
#ifndef CMB_CELL_VERIFY_H
#define CMB_CELL_VERIFY_H

#include <signal.h>

#include "cell/trial.h"

typedef enum cmb_verdict { CMB_UNDECIDED, CMB_PROVED, CMB_REFUTED } cmb_verdict;

typedef struct cmb_proof {
    cmb_verdict verdict;
    cmb_edge edge; /* as asked */
    /* Proved: after `lead + step` generations, the wires are as `lead` generations after loading
     * generation `step`. */
    int lead, step;
    int64_t window; /* the side of the square of cells that the proof looked at */
    /* Refuted. It has been seen to fail on the reference engine. */
    cmb_counterexample counterexample;
    bool fails_at_edge; /* and none was found in that generation that keeps clear of the edges */
    /* Undecided. */
    const char *obstacle;
    int generations_right; /* how many, from generation 0, were proved right all the same */
} cmb_proof;

/* False if the question cannot be put, as to a circuit that is no cell. Free the proof either way.
 * A proof for dead edges covers the other two, and a proof for either of those covers both. If the solver
 * has no verdict after `seconds`, some random patterns are still tried. */
bool cmb_verify(const cmb_circuit *circuit, const cmb_rule *rule, cmb_edge edge, double seconds,
                cmb_proof *proof, cmb_diags *diags);
/* The same, but all work ends at an interrupt, or once cmb_seconds() is past the deadline. */
bool cmb_verify_until(const cmb_circuit *circuit, const cmb_rule *rule, cmb_edge edge, double deadline,
                      const volatile sig_atomic_t *interrupt, cmb_proof *proof);

/* Some lines that say what was proved and assumed, or where the cell fails. The first word is the verdict. */
void cmb_proof_describe(cmb_text *out, const cmb_proof *proof, const cmb_circuit *circuit,
                        const cmb_rule *rule);
void cmb_proof_free(cmb_proof *proof);

#endif
