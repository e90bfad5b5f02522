/* combsim convert */
#include <string.h>

#include "base/output.h"
#include "cli/session.h"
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

static const struct target {
    const char *extension;
    bool (*write)(cli_args *args, const char *path);
} targets[] = {
    {".net", write_netlist},
    {".v", write_verilog},
};

static cli_status convert(cli_args *args)
{
    const char *path = cli_required(args, "output");

    if (!path)
        return CLI_BAD_INPUT;
    for (size_t i = 0; i < CMB_COUNT(targets); i++) {
        if (cmb_path_has_extension(path, targets[i].extension) || strcmp(path, "-") == 0)
            return targets[i].write(args, path) ? CLI_DONE : CLI_BAD_INPUT;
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
        "string, .json its JSON, and .v Verilog. With -o - the netlist goes to standard output.",
    .example = "combsim convert life -o life-copy.net",
    .most_operands = 1,
    .groups = CLI_SETUP,
    .options =
        (const cmb_option[]){
            {"output", "FILE", "where to write"},
            {0},
        },
    .run = convert,
};
