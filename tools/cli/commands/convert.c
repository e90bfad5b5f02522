/* combsim convert */
#include <string.h>

#include "base/output.h"
#include "cli/export.h"
#include "export/convert.h"
#include "read/netlist.h"

static bool write_netlist(cli_args *args, const char *path)
{
    cmb_circuit *circuit = cli_load_circuit(args, cli_circuit_operand(args));
    cmb_text text = {0};

    if (!circuit)
        return false;
    cmb_netlist_write(&text, circuit);
    bool written = cmb_write_file(path, text.items, text.count, &args->diags);

    cmb_text_free(&text);
    cmb_circuit_free(circuit);
    return written;
}

static bool write_world(cli_args *args, cmb_form form, const char *path)
{
    const char *script_path = cli_value(args, "setup-script");
    cli_session session = {0};
    cmb_export_options options;
    cmb_text text = {0}, script = {0};
    bool written =
        cli_export_open(&session, &options, args) &&
        cmb_convert(session.sim, form, options, &text, script_path ? &script : NULL, &args->diags) &&
        cmb_write_file(path, text.items, text.count, &args->diags) &&
        (!script_path || cmb_write_file(script_path, script.items, script.count, &args->diags));

    cmb_text_free(&text);
    cmb_text_free(&script);
    cli_session_close(&session);
    return written;
}

static bool write_as_named(cli_args *args, const char *path)
{
    const char *script = cli_value(args, "setup-script");
    bool for_game = script || cli_value(args, "game");
    cmb_form form = for_game ? CMB_FORM_BLUEPRINT : CMB_FORM_NETLIST;

    if (script && strcmp(script, path) == 0)
        return cmb_fail(&args->diags, "the blueprint and its --setup-script need different files");
    if (!cmb_path_is_standard(path) && !cmb_form_of(path, &form, &args->diags))
        return false;
    if (for_game && form != CMB_FORM_BLUEPRINT && form != CMB_FORM_JSON)
        return cmb_fail(&args->diags,
                        "--game and --setup-script are for blueprints: end the name in .txt or .json");
    /* A netlist needs no running simulation, unless a script is to edit it. */
    return form == CMB_FORM_NETLIST && !cli_value(args, "script") ? write_netlist(args, path)
                                                                  : write_world(args, form, path);
}

static cli_status convert(cli_args *args)
{
    const char *path = cli_required(args, "output");

    return path && write_as_named(args, path) ? CLI_DONE : CLI_BAD_INPUT;
}

const cli_command cli_command_convert = {
    .name = "convert",
    .operands = "CIRCUIT -o FILE [OPTION...]",
    .summary = "write a circuit as a netlist, a blueprint or Verilog",
    .details =
        "Writes a circuit in the form that the file's name asks for: .net is a netlist, .txt a blueprint "
        "string, .json its JSON, and .v Verilog. With -o - the netlist goes to standard output, or with "
        "--game the blueprint string.",
    .example = "combsim convert life -o life-copy.net",
    .most_operands = 1,
    .groups = CLI_SETUP,
    .options =
        (const cmb_option[]){
            {"output", "FILE", "where to write"},
            {"game", "1.1|2.0|2.1", "the blueprint's game version (2.0, or the circuit's own if newer)"},
            {"setup-script", "FILE", "also write a console command that stops, loads and starts the board"},
            {0},
        },
    .run = convert,
};
