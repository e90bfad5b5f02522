/* combsim script: runs a Lua program that uses the `combsim` module. */
#include "cli/interpreter.h"

static cli_status run_script(cli_args *args)
{
    lua_State *L = cli_interpreter_new();
    bool ran = cli_interpreter_run_file(L, args->operands.items[0], args->operands.items + 1,
                                        args->operands.count - 1);

    if (!ran)
        cli_interpreter_report(L);
    lua_close(L);
    return ran ? CLI_DONE : CLI_BAD_INPUT;
}

const cli_command cli_command_script = {
    .name = "script",
    .operands = "FILE [ARGUMENT...]",
    .summary = "run a Lua program that drives circuits",
    .details =
        "The program has all of Lua 5.4 and the module 'combsim', which docs/lua.md describes. Put -- before "
        "arguments that start with a dash. The game's console commands go to 'run --script' instead.",
    .example = "combsim script examples/gliders.lua",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run_script,
};
