/* Opening a workspace, its scripts, and the length of its runs. */
#include "workspace/workspace.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/source.h"
#include "debug/probe.h"
#include "workspace/own_readings.h"

/* History starts with a copy of the state, which a large board pays for only on request. */
enum { MOST_UNITS_WITH_HISTORY = 10000000, USUAL_SETTLE_TICKS = 60 };

const cmb_option cmb_duration_options[] = {
    CMB_OPTION("ticks", "N", "how far to run after the last script"),
    CMB_OPTION("gens", "N", "the same in generations"),
    {0},
};

static void note_input(void *context, const char *path)
{
    cmb_workspace *workspace = context;
    char whole[PATH_MAX]; /* since a program may change its folder */

    if (workspace->host.reading)
        workspace->host.reading(workspace->host.context, path);
    CMB_PUSH(workspace->inputs, cmb_strdup(strcmp(path, "-") != 0 && realpath(path, whole) ? whole : path));
}

static void remember_rules(cmb_workspace *workspace, const cmb_setup *setup)
{
    cmb_rule_finder *finder = &workspace->rules;

    *finder = cmb_setup_rule_finder(setup);
    finder->folder = cmb_arena_strdup(&workspace->arena, finder->folder);
    for (size_t i = 0; i < CMB_COUNT(finder->beside); i++)
        finder->beside[i] = cmb_arena_strdup(&workspace->arena, finder->beside[i]);
    if (setup->rule && cmb_rule_extension_length(setup->rule))
        workspace->rule_path = cmb_arena_strdup(&workspace->arena, setup->rule);
}

static void load(cmb_workspace *workspace, const cmb_setup *setup, cmb_diags *diags)
{
    cmb_setup hosted = *setup;

    hosted.engine_options.interrupt = workspace->host.interrupt;
    hosted.facts = &workspace->facts;
    hosted.parameters = &workspace->parameters;
    hosted.read_lua_rule = workspace->host.console->read_rule;
    remember_rules(workspace, &hosted);
    cmb_source_observe(note_input, workspace);
    if (setup->purpose == CMB_FOR_READING || setup->purpose == CMB_FOR_CHECKING)
        workspace->circuit = cmb_setup_circuit(&hosted, diags);
    else if ((workspace->sim = cmb_setup_open(&hosted, diags)) != NULL)
        workspace->circuit = workspace->sim->world.circuit;
    cmb_source_observe(NULL, NULL);
}

static void keep_history(cmb_sim *sim, int64_t megabytes)
{
    cmb_grid grid = sim->world.grid;
    int64_t units = (int64_t)sim->world.circuit->units.count * CMB_MAX(grid.width * grid.height, 1);

    if (megabytes > 0 || megabytes == CMB_HISTORY_ALWAYS ||
        (megabytes == CMB_HISTORY_IF_SMALL && units <= MOST_UNITS_WITH_HISTORY))
        cmb_sim_keep_history(sim, (size_t)CMB_MAX(megabytes, 0) << 20);
}

bool cmb_workspace_select(cmb_workspace *workspace, const char *entity, cmb_diags *diags)
{
    cmb_site site = {0};

    if (entity && !cmb_site_parse(&workspace->sim->world, entity, &site, diags))
        return false;
    workspace->selected = entity ? cmb_world_entity_id(&workspace->sim->world, site) : 0;
    return true;
}

static bool open_script_folder(cmb_workspace *workspace, const char *path, cmb_diags *diags)
{
    char *inside = cmb_format("%s/.", path), whole[PATH_MAX]; /* which fails unless it is a folder */
    bool is_open =
        (mkdir(path, 0777) == 0 || errno == EEXIST) && access(inside, W_OK) == 0 && realpath(path, whole);

    if (is_open)
        workspace->script_folder = cmb_strdup(whole);
    else
        cmb_fail(diags, "--script-output: cannot write in %s: %s", path, strerror(errno));
    free(inside);
    return is_open;
}

/* The set-up has read the data for a circuit's parameters, unless it resumed a snapshot. */
static bool take_recipes(cmb_workspace *workspace, const char *path, cmb_diags *diags)
{
    return (workspace->parameters.game_data ||
            cmb_parameters_read_game_data(&workspace->parameters, path, diags)) &&
           cmb_sim_take_recipes(workspace->sim, workspace->parameters.game_data, diags);
}

static bool start(cmb_workspace *workspace, const cmb_setup *setup, cmb_diags *diags)
{
    int64_t settle = setup->has_settle ? setup->settle : USUAL_SETTLE_TICKS;

    CMB_EACH (const char *const, script, setup->scripts)
        note_input(workspace, *script);
    if (setup->game_data)
        note_input(workspace, setup->game_data);
    if (setup->options && !cmb_workspace_check_outputs(workspace, setup->options, diags))
        return false;
    if (workspace->sim &&
        (!cmb_workspace_select(workspace, setup->selected, diags) ||
         (setup->script_folder && !open_script_folder(workspace, setup->script_folder, diags))))
        return false;
    if (setup->game_data && setup->purpose == CMB_FOR_RUNNING &&
        !take_recipes(workspace, setup->game_data, diags))
        return false;
    if (workspace->sim) {
        cmb_sim_follow_own_readings(workspace->sim);
        keep_history(workspace->sim, setup->history);
    }
    CMB_EACH (const char *const, script, setup->scripts) {
        if ((script != setup->scripts.items && cmb_sim_run(workspace->sim, settle, diags) == CMB_FAILED) ||
            cmb_workspace_script(workspace, *script, diags) != CMB_RAN)
            return false;
    }
    return true;
}

cmb_workspace *cmb_workspace_open(const cmb_setup *setup, const cmb_host *host, cmb_diags *diags)
{
    cmb_workspace *workspace = cmb_alloc(1, sizeof *workspace);

    workspace->host = *host;
    workspace->script_seconds = setup->script_seconds;
    load(workspace, setup, diags);
    if (workspace->circuit && start(workspace, setup, diags))
        return workspace;
    cmb_workspace_close(workspace);
    return NULL;
}

void cmb_workspace_close(cmb_workspace *workspace)
{
    if (!workspace)
        return;
    CMB_EACH (cmb_recording *, recording, workspace->recordings) {
        cmb_recording_end(*recording, false, NULL, NULL);
        free(*recording);
    }
    CMB_EACH (char *, path, workspace->inputs)
        free(*path);
    if (workspace->console)
        workspace->host.console->destroy(workspace->console);
    if (workspace->sim)
        cmb_sim_free(workspace->sim);
    else
        cmb_circuit_free(workspace->circuit);
    cmb_parameters_free(&workspace->parameters);
    free(workspace->script_folder);
    free(workspace->recordings.items);
    free(workspace->inputs.items);
    cmb_arena_free(&workspace->arena);
    free(workspace);
}

/* Changes whenever a unit with a hold form is given other settings. */
static uint64_t held_units_hash(const cmb_world *world)
{
    uint64_t hash = 0;

    CMB_EACH (const cmb_edit, edit, world->edits) {
        if (world->circuit->units.items[edit->site.unit].held)
            hash = cmb_hash_mix(hash ^ (uintptr_t)edit->settings);
    }
    return hash;
}

cmb_outcome cmb_workspace_command(cmb_workspace *workspace, const cmb_source *script, cmb_diags *diags)
{
    const cmb_console_type *type = workspace->host.console;
    uint64_t before = held_units_hash(&workspace->sim->world);

    if (!workspace->console)
        workspace->console = type->create(workspace);
    cmb_outcome outcome = type->run(workspace->console, script, diags);

    /* A script that sets the units of the hold form is doing the loading, so generations count from it. */
    if (held_units_hash(&workspace->sim->world) != before)
        cmb_sim_restart_generations(workspace->sim);
    return outcome;
}

cmb_outcome cmb_workspace_script(cmb_workspace *workspace, const char *path, cmb_diags *diags)
{
    cmb_source script;

    note_input(workspace, path);
    if (!cmb_source_read(&script, path, diags))
        return CMB_FAILED;
    cmb_outcome outcome = cmb_workspace_command(workspace, &script, diags);

    cmb_source_free(&script);
    return outcome;
}

int64_t cmb_workspace_period(const cmb_workspace *workspace)
{
    return cmb_circuit_is_cell(workspace->circuit) ? workspace->circuit->cell.period : 1;
}

int64_t cmb_workspace_ticks_to(const cmb_workspace *workspace, int64_t steps)
{
    int64_t period = cmb_workspace_period(workspace);
    int64_t into_step = cmb_wrap(workspace->sim->tick - workspace->sim->generation_origin, period);

    return (steps + (steps < 0 && into_step)) * period - into_step;
}

bool cmb_workspace_duration(const cmb_workspace *workspace, const cmb_options *options, int64_t *ticks,
                            cmb_diags *diags)
{
    int64_t period = cmb_workspace_period(workspace), generations = 0;

    if (!cmb_options_get(options, "gens"))
        return cmb_options_integer(options, "ticks", 0, CMB_LIMIT_TICK, ticks, diags);
    if (cmb_options_get(options, "ticks"))
        return cmb_fail(diags, "give --ticks or --gens, not both");
    if (!cmb_require_cell(workspace->circuit, "--gens", diags) ||
        !cmb_options_integer(options, "gens", 0, CMB_LIMIT_TICK / period, &generations, diags))
        return false;
    *ticks = generations * period;
    return true;
}

const char *cmb_workspace_stop_message(const cmb_workspace *workspace)
{
    const cmb_stop *stop = workspace->sim->stopped;

    return stop && stop->message ? stop->message : "a stop condition holds";
}
