/* combsim verify */
#include <stdio.h>
#include <string.h>

#include "base/output.h"
#include "cell/verify.h"
#include "cli/session.h"
#include "read/pattern.h"

enum { DEFAULT_SECONDS = 60 };

static bool read_rule(cli_args *args, const cmb_circuit *circuit, cmb_rule *rule)
{
    const char *text = cli_value(args, "rule") ? cli_value(args, "rule") : circuit->cell.rule;

    if (text)
        return cmb_rule_parse(rule, text, NULL, &args->diags);
    return cmb_require_cell(circuit, "a proof", &args->diags) &&
           cmb_fail(&args->diags, "the cell names no rule, so give one with --rule");
}

/* The report goes to standard output, and the counterexample after it or to its own file. */
static bool report(cli_args *args, const cmb_proof *proof, const cmb_circuit *circuit, const cmb_rule *rule)
{
    const char *path = cli_value(args, "output") ? cli_value(args, "output") : "-";
    bool pattern_alone = cli_value(args, "output") && cmb_path_is_standard(path), ok = true;
    cmb_text text = {0};

    cmb_proof_describe(&text, proof, circuit, rule);
    fputs(text.items, pattern_alone ? stderr : stdout);
    if (proof->verdict == CMB_REFUTED) {
        cmb_text_clear(&text);
        cmb_pattern_write(&text, cmb_pattern_format_of(path), &proof->counterexample.pattern,
                          proof->counterexample.grid, rule);
        ok = cmb_write_file(path, text.items, text.count, &args->diags);
    }
    cmb_text_free(&text);
    return ok;
}

static cli_status run(cli_args *args)
{
    cmb_circuit *circuit = cli_load_circuit(args, cli_circuit_operand(args));
    int64_t seconds = DEFAULT_SECONDS;
    cli_status status = CLI_BAD_INPUT;
    cmb_proof proof = {0};
    cmb_rule rule;

    if (circuit && cli_integer(args, "seconds", 1, INT32_MAX, &seconds) && read_rule(args, circuit, &rule) &&
        cmb_verify(circuit, &rule, (double)seconds, &proof, &args->diags) &&
        report(args, &proof, circuit, &rule))
        status = proof.verdict == CMB_PROVED ? CLI_DONE : CLI_CHECK_FAILED;
    cmb_proof_free(&proof);
    cmb_circuit_free(circuit);
    return status;
}

const cli_command cli_command_verify = {
    .name = "verify",
    .operands = "[CIRCUIT] [--rule RULE]",
    .summary = "prove that a cell plays a rule",
    .details =
        "Proves it for every pattern, board and generation, or gives the smallest pattern that it can\n"
        "find on which the cell goes wrong. The exit status is 0 only for a proof.",
    .example = "combsim verify life --rule B3/S23",
    .most_operands = 1,
    .options =
        (const cmb_option[]){
            {"rule", "RULE", "the rule (the one that the cell names)"},
            {"output", "FILE", "where to write a counterexample: .rle, .mc or .cells (after the report)"},
            {"seconds", "N", "when the solver gives up (60)"},
            {0},
        },
    .run = run,
};
