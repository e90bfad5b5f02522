#include "workbench/opening.h"

#include <limits.h>
#include <unistd.h>

#include "base/output.h"
#include "base/source.h"
#include "cell/generate.h"
#include "read/pattern.h"
#include "run/snapshot.h"
#include "workspace/load.h"

typedef struct opening_job {
    wb_bench *bench;
    cmb_setup setup;
    wb_step step;
    json_t *parameters; /* the values to give, where the circuit has them; borrowed */
    bool keeps_cells, merges, from_files;
    cmb_diags *diags;
} opening_job;

/* A set-up for the page's text. It has the command line's resources, and a related one its engine too. */
static opening_job begin(wb_bench *bench, const char *name, const cmb_source *text, bool related,
                         cmb_diags *diags)
{
    const cmb_sim *sim = bench->workspace->sim;

    return (opening_job){.bench = bench,
                         .setup = {.circuit_text = text,
                                   .engine = related ? sim->required_engine : NULL,
                                   .engine_options = sim->options,
                                   .rules = cmb_options_get(bench->options, "rules"),
                                   .seed = related ? sim->world.seed : 0,
                                   .origin = related ? sim->world.origin : (cmb_point){0},
                                   .script_seconds = bench->workspace->script_seconds},
                         .step = {.name = name, .related = related},
                         .parameters = related ? json_object_get(bench->design, "parameters") : NULL,
                         .diags = diags};
}

/* A value for a parameter that the circuit has lost would be an error. */
static void inherit_arguments(opening_job *it)
{
    cmb_parameters known = {0};
    cmb_setup bare = it->setup;

    if (json_object_size(it->parameters) == 0)
        return;
    bare.parameters = &known;
    bare.arguments.count = it->setup.arguments.count = 0;
    cmb_circuit_free(cmb_setup_circuit(&bare, NULL));
    CMB_EACH (const cmb_parameter, parameter, known.list) {
        const char *value = wb_design_text(it->parameters, parameter->key);
        char *argument = value ? cmb_format("%s=%s", parameter->key, value) : NULL;

        if (argument)
            cmb_setup_set(&it->setup, "param", argument, NULL);
        free(argument);
    }
    cmb_parameters_free(&known);
}

/* The values of the workspace's parameters that were given, and not just left as they were stored. */
static json_t *given_parameters(const cmb_workspace *workspace)
{
    json_t *values = json_object();

    CMB_EACH (const cmb_parameter, parameter, workspace->parameters.list) {
        bool is_stored =
            !parameter->value || (parameter->stored && strcmp(parameter->value, parameter->stored) == 0);

        if (parameter->is_asked && !is_stored)
            json_object_set_new(values, parameter->key, cmb_json_text(parameter->value));
    }
    return values;
}

/* A cell gets the kept board in place of the set-up's. Any other circuit stays repeated if it was. */
static bool inherit_grid(opening_job *it)
{
    wb_bench *bench = it->bench;
    cmb_setup *setup = &it->setup;
    cmb_diags said = {0};
    cmb_circuit *circuit = cmb_setup_circuit(setup, &said);
    bool is_cell = circuit && cmb_circuit_is_cell(circuit),
         was_cell = cmb_circuit_is_cell(bench->workspace->circuit);

    cmb_diags_move(circuit ? NULL : it->diags, &said);
    it->keeps_cells = is_cell && bench->kept.exists;
    if (it->keeps_cells) {
        setup->grid = bench->kept.grid;
        setup->has_edge = true;
        setup->pattern = NULL;
        setup->has_at = setup->has_soup = false;
    } else if (circuit && !is_cell && !was_cell && setup->circuit_text) {
        setup->grid = bench->workspace->sim->world.grid;
    }
    cmb_circuit_free(circuit);
    return circuit != NULL;
}

static void open_workspace(void *context)
{
    opening_job *it = context;

    /* History starts with a copy of the state, which had better be that of the inherited board. */
    it->setup.history = it->setup.scripts.count ? CMB_HISTORY_ALWAYS : CMB_HISTORY_NEVER;
    it->step.workspace = cmb_workspace_open(&it->setup, &it->bench->host, it->diags);
}

static void abandon_workspace(void *context)
{
    cmb_diags_free(((opening_job *)context)->diags);
}

/* Gives the step its workspace, with what that inherits. What is lost on the way is logged. */
static bool prepare(opening_job *it, bool inherits_grid)
{
    wb_bench *bench = it->bench;
    cmb_diags losses = {0};

    inherit_arguments(it);
    if (inherits_grid || it->keeps_cells)
        wb_kept_board_update(&bench->kept, bench->workspace->sim, bench->loads, &losses);
    bool opened = (!inherits_grid || inherit_grid(it)) &&
                  (cmb_attempt(open_workspace, abandon_workspace, it) ||
                   cmb_fail(it->diags, "this needs more memory than there is")) &&
                  it->step.workspace;

    if (opened && it->step.related)
        wb_carry_edits(it->step.workspace->sim, bench->workspace->sim, &losses);
    opened =
        opened && (!it->keeps_cells || wb_kept_board_load(&bench->kept, it->step.workspace->sim, &losses));
    if (opened) {
        cmb_sim_keep_history(it->step.workspace->sim, 0);
        wb_log_diags(&bench->log, &losses);
    } else {
        cmb_workspace_close(it->step.workspace);
        it->step.workspace = NULL;
    }
    cmb_diags_move(opened ? NULL : it->diags, &losses);
    return opened;
}

/* Puts the step on the bench with this design, which it takes. */
static void commit(opening_job *it, json_t *design)
{
    wb_bench *bench = it->bench;
    bool hands_on = it->step.workspace && it->keeps_cells && bench->kept.grid.width == it->setup.grid.width &&
                    bench->kept.grid.height == it->setup.grid.height &&
                    bench->kept.grid.edge == it->setup.grid.edge;
    wb_step *last =
        it->merges && wb_undo_can_merge(bench, it->step.name) ? wb_undo_next(&bench->undo, false) : NULL;

    if (it->step.workspace && !it->step.workspace->facts.resumed)
        json_object_set_new(design, "parameters", given_parameters(it->step.workspace));
    if (it->setup.pick)
        json_object_set_new(design, "pick", cmb_json_text(it->setup.pick));
    it->step.design = design;
    wb_bench_swap(bench, &it->step);
    if (it->step.related && !it->from_files)
        wb_autosave_begin(bench, it->step.design);
    if (hands_on)
        wb_kept_board_hand_on(&bench->kept, bench->workspace->sim, bench->loads);
    if (last && !last->workspace) {
        last->workspace = it->step.workspace;
        it->step.workspace = NULL;
    }
    if (last || !it->step.design)
        wb_step_free(&it->step);
    wb_undo_push(bench, &it->step);
}

static bool end(opening_job *it, bool succeeded)
{
    wb_step_free(&it->step);
    cmb_setup_free(&it->setup);
    return succeeded;
}

static const char *title_of(const cmb_setup *setup)
{
    const char *path = setup->circuit ? setup->circuit : setup->pattern;

    if (!path)
        return setup->rule;
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static json_int_t origin_of(const cmb_setup *setup)
{
    const char *names[] = {setup->circuit, setup->circuit ? NULL : setup->pattern, setup->rule};
    uint64_t hash = 0;
    char whole[PATH_MAX];

    for (size_t i = 0; i < CMB_COUNT(names); i++) {
        const char *name = !names[i] ? "" : realpath(names[i], whole) ? whole : names[i];

        hash = cmb_hash_mix(hash ^ cmb_hash_bytes(name, strlen(name)));
    }
    return (json_int_t)(hash >> 12); /* so that JavaScript holds it exactly */
}

static uint64_t board_stamp_of(const cmb_setup *setup, const cmb_source *text)
{
    uint64_t stamp = setup->pattern ? wb_file_stamp(setup->pattern) : 0;

    CMB_EACH (const char *const, script, setup->scripts)
        stamp = cmb_hash_mix(stamp ^ wb_file_stamp(*script));
    if (text && (cmb_is_snapshot(text) || cmb_pattern_recognize(text)))
        stamp ^= wb_file_stamp(setup->circuit);
    return stamp;
}

/* The operand's text, unless it is a pipe, which can be read only once. */
static const cmb_source *read_operand(const cmb_setup *setup, cmb_source *text)
{
    const char *name = setup->circuit;

    return name && !cmb_path_is_standard(name) && (wb_file_stamp(name) || access(name, F_OK) != 0) &&
                   cmb_circuit_source(text, name, NULL)
               ? text
               : NULL;
}

static bool load(wb_bench *bench, bool may_inherit, cmb_diags *diags)
{
    /* With nothing named, there is an empty board of Life cells to draw on. */
    bool named = bench->operand || cmb_options_any(bench->options, "rule pattern");
    opening_job it = {bench,
                      {.circuit = named ? bench->operand : "life"},
                      {.name = "reload"},
                      .from_files = true,
                      .diags = diags};
    cmb_source file = {0};
    int64_t ticks = 0;

    if (!cmb_setup_read(&it.setup, bench->options, diags))
        return end(&it, false);
    const cmb_source *text = read_operand(&it.setup, &file);
    const char *title = title_of(&it.setup);
    uint64_t stamp = board_stamp_of(&it.setup, text);

    bench->origin = origin_of(&it.setup);
    it.step.related = may_inherit && stamp == bench->board_stamp;
    it.parameters = may_inherit ? json_object_get(bench->design, "parameters") : NULL;
    bool loaded = prepare(&it, it.step.related) &&
                  cmb_workspace_duration(it.step.workspace, bench->options, &ticks, diags);

    if (loaded) {
        json_t *design = wb_design_of(text, it.step.workspace, title);

        json_object_set_new(design, "origin", json_integer(bench->origin));
        bench->board_stamp = stamp;
        it.step.related = may_inherit;
        commit(&it, design);
        wb_bench_run(bench, it.keeps_cells ? 0 : ticks);
    }
    cmb_source_free(&file);
    return end(&it, loaded);
}

bool wb_open_named(wb_bench *bench, cmb_diags *diags)
{
    return load(bench, false, diags);
}

void wb_follow_files(wb_bench *bench)
{
    cmb_diags diags = {0};

    if (json_integer_value(json_object_get(bench->design, "origin")) != bench->origin)
        return;
    if (load(bench, true, &diags)) {
        wb_log_add(&bench->log, WB_NOTE, "reloaded");
        wb_log_diags(&bench->log, &diags);
    } else {
        wb_bench_set_problem(bench, &diags);
    }
    cmb_diags_free(&diags);
}

bool wb_open_board(wb_bench *bench, const char *step, const cmb_options *options, const cmb_source *pattern,
                   bool keeps_cells, cmb_diags *diags)
{
    cmb_text netlist = {0};

    if (wb_design_is_stale(bench))
        cmb_netlist_write(&netlist, bench->workspace->circuit);
    else
        wb_design_put_netlist(bench, &netlist);
    cmb_source text = cmb_source_of(WB_NETLIST_NAME, netlist.items);
    opening_job it = begin(bench, step, &text, true, diags);

    it.setup.pattern_text = pattern;
    it.keeps_cells = keeps_cells;
    bool opened = cmb_require_cell(bench->workspace->circuit, "a board", diags) &&
                  (!options || cmb_setup_read(&it.setup, options, diags)) && prepare(&it, false);

    if (opened) {
        wb_bench_play(bench, false);
        commit(&it, json_copy(bench->design));
    }
    cmb_text_free(&netlist);
    return end(&it, opened);
}

/* Whether the text is a pattern that the running cell plays, so that opening it should keep the cell. */
static bool suits_cell(const cmb_source *text, const cmb_circuit *circuit)
{
    cmb_pattern pattern = {0};
    cmb_rule claimed, asked;
    bool suits = cmb_circuit_is_cell(circuit) && !cmb_is_snapshot(text) && cmb_pattern_recognize(text) &&
                 cmb_pattern_parse(&pattern, text, NULL) &&
                 (!pattern.rule ||
                  (cmb_claimed_rule(circuit, &claimed) && cmb_rule_parse(&asked, pattern.rule, NULL, NULL) &&
                   cmb_rule_equal(&asked, &claimed)));

    cmb_pattern_free(&pattern);
    return suits;
}

bool wb_open_text(wb_bench *bench, const char *step, const cmb_source *text, const char *title,
                  const cmb_options *options, cmb_diags *diags)
{
    if (suits_cell(text, bench->workspace->circuit))
        return wb_open_board(bench, step, NULL, text, false, diags);
    opening_job it = begin(bench, step, text, false, diags);
    bool opened = (!options || cmb_setup_read(&it.setup, options, diags)) && prepare(&it, false);

    if (opened)
        commit(&it, wb_design_of(text, it.step.workspace, title));
    return end(&it, opened);
}

bool wb_open_entry(wb_bench *bench, const char *pick, cmb_diags *diags)
{
    const char *string = wb_design_text(bench->design, "blueprint");

    if (!string)
        return cmb_fail(diags, "this circuit did not come from a blueprint string");
    cmb_source text = cmb_source_of("blueprint", string);
    opening_job it = begin(bench, "choice of blueprint", &text, false, diags);

    it.setup.pick = pick;
    bool opened = prepare(&it, false);

    if (opened)
        commit(&it, wb_design_of(&text, it.step.workspace, wb_design_text(bench->design, "title")));
    return end(&it, opened);
}

/* A set-up of the text that has the design's parameters: the editor's if there is one, else the blueprint. */
static opening_job begin_again(wb_bench *bench, cmb_source *text, cmb_diags *diags)
{
    const char *netlist = wb_design_text(bench->design, "netlist"),
               *string = wb_design_text(bench->design, "blueprint");
    opening_job it = begin(bench, "parameter", text, true, diags);

    *text =
        netlist ? cmb_source_of(WB_NETLIST_NAME, netlist) : cmb_source_of("blueprint", string ? string : "");
    it.setup.pick = netlist ? NULL : wb_design_text(bench->design, "pick");
    it.setup.pitch = netlist ? (cmb_point){0} : bench->workspace->circuit->pitch;
    return it;
}

bool wb_open_parameter(wb_bench *bench, const char *key, const char *value, cmb_diags *diags)
{
    cmb_source text;
    opening_job it = begin_again(bench, &text, diags);
    json_t *values = json_object();

    json_object_update(values, it.parameters);
    if (*value)
        json_object_set_new(values, key, json_string(value));
    else
        json_object_del(values, key);
    it.parameters = values;
    bool opened =
        (text.size || cmb_fail(diags, "this circuit reads files, so give its parameters with --param")) &&
        prepare(&it, true);

    if (opened)
        commit(&it, json_copy(bench->design));
    json_decref(values);
    return end(&it, opened);
}

json_t *wb_list_parameters(wb_bench *bench)
{
    if (!bench->workspace->facts.resumed)
        return cmb_parameters_json(&bench->workspace->parameters);
    /* A snapshot has none, but the text that it brought may. */
    cmb_parameters found = {0};
    cmb_source text;
    opening_job it = begin_again(bench, &text, NULL);

    inherit_arguments(&it);
    it.setup.parameters = &found;
    cmb_circuit_free(cmb_setup_circuit(&it.setup, NULL));
    json_t *list = cmb_parameters_json(&found);

    cmb_parameters_free(&found);
    end(&it, true);
    return list;
}

void wb_open_netlist(wb_bench *bench, const char *netlist, bool merges)
{
    cmb_source text = cmb_source_of(WB_NETLIST_NAME, netlist);
    cmb_diags diags = {0};
    opening_job it = begin(bench, "netlist edit", &text, true, &diags);
    cmb_circuit *circuit = cmb_netlist_parse(&text, CMB_INCLUDE_LIBRARY, NULL);
    bool runs = circuit && prepare(&it, true);
    json_t *design = json_copy(bench->design);

    json_object_update_new(design, json_pack("{sssb}", "netlist", netlist, "stale", !runs));
    it.merges = merges;
    commit(&it, design);
    if (circuit && !runs) /* the editor itself shows what is wrong with the text */
        wb_bench_set_problem(bench, &diags);
    cmb_circuit_free(circuit);
    cmb_diags_free(&diags);
    end(&it, true);
}
