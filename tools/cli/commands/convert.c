/* combsim convert */
#include "cli/cli.h"

static const cmb_option options[] = {
    CMB_OPTION("output", "FILE", "where to write", .traits = CMB_OPTION_WRITES),
    CMB_OPTION("game", "1.1|2.0|2.1", "the blueprint's game version (2.0, or the circuit's own if newer)"),
    CMB_OPTION("setup-script", "FILE", "also write a console command that stops, loads and starts the board",
               .traits = CMB_OPTION_WRITES),
    {0},
};

static bool choose_form(cli_args *args, cmb_form *form)
{
    const char *path = cli_value(args, "output");
    bool for_game = cmb_options_any(&args->options, "game setup-script");

    *form = for_game ? CMB_FORM_BLUEPRINT : CMB_FORM_NETLIST;
    if (strcmp(path, "-") != 0 && !cmb_form_of(path, form, &args->diags))
        return false;
    return !for_game || *form == CMB_FORM_BLUEPRINT || *form == CMB_FORM_JSON ||
           cmb_fail(&args->diags,
                    "--game and --setup-script are for blueprints: end the name in .txt or .json");
}

static cli_status convert(cmb_workspace *workspace, cli_args *args)
{
    const char *script_path = cli_value(args, "setup-script");
    cmb_text text = {0}, script = {0};
    cmb_form form;
    bool written =
        choose_form(args, &form) &&
        cmb_workspace_convert(workspace, form, cmb_workspace_export_options(workspace, &args->options), &text,
                              script_path ? &script : NULL, &args->diags);

    if (written) {
        written = cmb_workspace_write(workspace, cli_value(args, "output"), &text, &args->diags);
        written &= !script_path || cmb_workspace_write(workspace, script_path, &script, &args->diags);
    }
    cmb_text_free(&text);
    cmb_text_free(&script);
    return written ? CLI_DONE : CLI_BAD_INPUT;
}

static cli_status run(cli_args *args)
{
    if (!cli_required(args, "output"))
        return CLI_BAD_INPUT;
    return cli_work(args, (cmb_setup){.circuit = cli_operand(args), .purpose = CMB_FOR_BUILDING}, convert);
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
    .options = {options, CLI_SETUP},
    .run = run,
};
