/* What is not simulated in a circuit, and what looks like a mistake. */
#ifndef CMB_CHECK_CHECK_H
#define CMB_CHECK_CHECK_H

#include "base/diag.h"
#include "circuit/circuit.h"

/* In the order they are shown, with the names that `check --json` gives them. */
#define CMB_FINDING_KINDS(X)              \
    X(NOT_IN_GAME, "not-in-game")         \
    X(INVALID_SETTING, "invalid-setting") \
    X(WIRE_TOO_LONG, "wire-too-long")     \
    X(OVERLAP, "overlap")                 \
    X(COLOR_CONFLICT, "color-conflict")   \
    X(NOT_SIMULATED, "not-simulated")     \
    X(DOUBLED, "doubled")                 \
    X(NEVER_WRITTEN, "never-written")     \
    X(UNWIRED_OUTPUT, "unwired-output")

typedef enum cmb_finding_kind {
#define X(id, name) CMB_FINDING_##id,
    CMB_FINDING_KINDS(X)
#undef X
        CMB_FINDING_KIND_COUNT
} cmb_finding_kind;

typedef struct cmb_finding {
    cmb_finding_kind kind;
    char *message; /* may hold users' text as it is */
    CMB_LIST(uint32_t) units;
    cmb_signal signal; /* the one it is about, or CMB_SIGNAL_NONE */
} cmb_finding;

/* All zeros is empty. */
typedef CMB_LIST(cmb_finding) cmb_findings;

/* Where a run will differ from the game: settings that it lacks or refuses, wires too long, and what is not
 * simulated. */
void cmb_check_fidelity(const cmb_circuit *circuit, cmb_findings *findings);
/* Likely mistakes: entities that overlap, a value doubled, a signal read but never written, an output wired
 * to nothing. */
void cmb_check_design(const cmb_circuit *original, cmb_findings *findings);
/* cmb_check_fidelity() as a few warnings that start with `name`, for whoever loads a circuit. */
void cmb_check_warn(const cmb_circuit *circuit, const char *name, cmb_diags *diags);

void cmb_findings_free(cmb_findings *findings);
const char *cmb_finding_kind_name(cmb_finding_kind kind);
/* Whether the check fails. The other kinds are warnings, which fail it only if it is `strict`. */
bool cmb_findings_fail(const cmb_findings *findings, bool strict);

/* How many entities of one prototype there are. */
typedef struct cmb_tally {
    const char *prototype;
    cmb_kind kind;
    size_t count;
    size_t unsimulated; /* of them, those with a wire that we cannot simulate */
} cmb_tally;

typedef CMB_LIST(cmb_tally) cmb_census;

/* The commonest first. free(census.items) releases it. */
cmb_census cmb_circuit_census(const cmb_circuit *circuit);

#endif
