/* combsim convert */
#include <string.h>

#include "base/output.h"
#include "cli/export.h"
#include "format/netlist.h"
#include "format/verilog.h"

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

static bool write_verilog(cli_args *args, const char *path)
{
    cli_session session = {0};
    cmb_verilog verilog = {0};
    bool written = cli_session_open(&session, args, cli_circuit_operand(args)) &&
                   cmb_verilog_make(&verilog, session.sim, &args->diags) &&
                   cmb_write_file(path, verilog.text.items, verilog.text.count, &args->diags);

    cmb_verilog_free(&verilog);
    cli_session_close(&session);
    return written;
}

static bool write_blueprint(cli_args *args, const char *path)
{
    const char *script_path = cli_value(args, "setup-script");
    cli_session session = {0};
    cmb_export_options options;
    cmb_text blueprint = {0}, script = {0};
    bool written = cli_export_open(&session, &options, args);

    options.json = cmb_path_has_extension(path, ".json");
    written =
        written &&
        cmb_export_blueprint(session.sim, &options, &blueprint, script_path ? &script : NULL, &args->diags) &&
        cmb_write_file(path, blueprint.items, blueprint.count, &args->diags) &&
        (!script_path || cmb_write_file(script_path, script.items, script.count, &args->diags));
    cmb_text_free(&blueprint);
    cmb_text_free(&script);
    cli_session_close(&session);
    return written;
}

static const struct target {
    const char *extension;
    bool (*write)(cli_args *args, const char *path);
} targets[] = {
    {".net", write_netlist},
    {".txt", write_blueprint},
    {".json", write_blueprint},
    {".v", write_verilog},
};

static cli_status convert(cli_args *args)
{
    const char *path = cli_required(args, "output"), *script = cli_value(args, "setup-script");
    bool for_game = script || cli_value(args, "game");

    if (!path)
        return CLI_BAD_INPUT;
    if (script && strcmp(script, path) == 0) {
        cmb_fail(&args->diags, "the blueprint and its --setup-script need different files");
        return CLI_BAD_INPUT;
    }
    for (size_t i = 0; i < CMB_COUNT(targets); i++) {
        bool fits = !for_game || targets[i].write == write_blueprint;

        if (strcmp(path, "-") == 0 ? !fits : !cmb_path_has_extension(path, targets[i].extension))
            continue;
        if (!fits)
            cmb_fail(&args->diags,
                     "--game and --setup-script are for blueprints: end the name in .txt or .json");
        return fits && targets[i].write(args, path) ? CLI_DONE : CLI_BAD_INPUT;
    }
    cmb_fail(&args->diags, "cannot tell what to write from the name '%s'", path);
    cmb_hint(&args->diags,
             "end it in .net for a netlist, .txt for a blueprint string, .json, or .v for Verilog");
    return CLI_BAD_INPUT;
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
