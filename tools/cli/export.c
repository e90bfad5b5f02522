#include "cli/export.h"

#include <string.h>

bool cli_export_open(cli_session *session, cmb_export_options *options, cli_args *args)
{
    cmb_setup setup;
    bool ok = cli_read_setup(args, cli_circuit_operand(args), &setup);
    bool has_grid = setup.grid.width || (setup.rule && strcasestr(setup.rule, ":P"));
    bool has_cells = setup.pattern || setup.has_soup;

    *options = (cmb_export_options){
        .game = cli_value(args, "game"),
        .with_switch = has_cells,
        .block = !has_grid && !has_cells && !cli_value(args, "script") && !cli_value(args, "setup-script"),
    };
    cmb_setup_free(&setup);
    if (!ok || !cli_session_open(session, args, cli_circuit_operand(args)))
        return false;
    options->block &= !session->sim->resumed;
    return true;
}
