/* Plays one scenario of scenarios.mjs through combsim.h alone.
 * usage: library CIRCUIT TICKS WIRE UNIT FORMULA [OPTION VALUE]...    with "" for what is not wanted */
#include <inttypes.h>
#include <stdlib.h>

#include <combsim.h>

int main(int argc, char **argv)
{
    enum { CIRCUIT = 1, TICKS, WIRE, UNIT, FORMULA, OPTIONS };
    cmb_simulator *simulator = cmb_simulator_new();
    int failed = argc < OPTIONS;
    int32_t value = 0;

    for (int i = OPTIONS; i + 1 < argc && !failed; i += 2)
        failed = cmb_simulator_set_option(simulator, argv[i], argv[i + 1]);
    failed = failed || cmb_simulator_load(simulator, *argv[CIRCUIT] ? argv[CIRCUIT] : NULL) ||
             (*argv[UNIT] && cmb_simulator_edit(simulator, argv[UNIT], 0, 0, argv[FORMULA])) ||
             cmb_simulator_run(simulator, strtoll(argv[TICKS], NULL, 10)) < 0 ||
             cmb_simulator_read(simulator, argv[WIRE], &value);
    if (!failed)
        printf("%" PRId64 " %" PRId32 "\n", cmb_simulator_tick(simulator), value);
    failed = failed || (cmb_simulator_period(simulator) && cmb_simulator_print(simulator, "rle", stdout));
    if (failed)
        fputs(cmb_simulator_messages(simulator), stderr);
    cmb_simulator_free(simulator);
    return failed ? 2 : 0;
}
