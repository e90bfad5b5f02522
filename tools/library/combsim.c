/* The public interface. Each function packs its arguments into a request, which is served under a guard
 * against running out of memory. */
#include "combsim.h"

#include <errno.h>
#include <inttypes.h>

#include "base/source.h"
#include "console/console.h"
#include "view/report.h"

struct cmb_simulator {
    cmb_setup setup;
    cmb_workspace *workspace;
    cmb_diags diags;
    cmb_text messages;
    bool out_of_memory;
};

typedef struct request {
    bool (*serve)(struct request *request, cmb_workspace *workspace, cmb_diags *diags);
    cmb_simulator *simulator;
    bool before_loading;
    const char *name, *text;
    int64_t x, y, number;
    void *result;
    cmb_status status;
} request;

static void serve(void *context)
{
    request *r = context;
    cmb_simulator *simulator = r->simulator;

    if (!r->before_loading && !simulator->workspace)
        cmb_fail(&simulator->diags, "no circuit is loaded");
    else if (r->serve(r, simulator->workspace, &simulator->diags) && r->status != CMB_STATUS_STOPPED)
        r->status = CMB_STATUS_OK;
    cmb_text_clear(&simulator->messages);
    cmb_diags_render(&simulator->diags, &simulator->messages);
    cmb_diags_free(&simulator->diags);
}

static void empty(cmb_simulator *simulator)
{
    cmb_workspace_close(simulator->workspace);
    cmb_setup_free(&simulator->setup);
    cmb_diags_free(&simulator->diags);
    cmb_text_free(&simulator->messages);
    *simulator = (cmb_simulator){0};
}

static void abandon(void *context)
{
    empty(((request *)context)->simulator);
}

static cmb_status submit(cmb_simulator *simulator, request r)
{
    if (!simulator || simulator->out_of_memory)
        return CMB_STATUS_NO_MEMORY;
    r.simulator = simulator;
    r.status = CMB_STATUS_ERROR;
    simulator->out_of_memory = !cmb_attempt(serve, abandon, &r);
    return simulator->out_of_memory ? CMB_STATUS_NO_MEMORY : r.status;
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

const char *cmb_version(void)
{
    return CMB_VERSION;
}

cmb_simulator *cmb_simulator_new(void)
{
    return cmb_try_alloc(1, sizeof(cmb_simulator));
}

void cmb_simulator_free(cmb_simulator *simulator)
{
    if (simulator)
        empty(simulator);
    free(simulator);
}

const char *cmb_simulator_messages(const cmb_simulator *simulator)
{
    return !simulator || simulator->out_of_memory ? "error: out of memory\n"
                                                  : cmb_text_string(&simulator->messages);
}

static bool set_option(request *r, cmb_workspace *workspace, cmb_diags *diags)
{
    (void)workspace;
    return cmb_setup_set(&r->simulator->setup, r->name, r->text, diags);
}

cmb_status cmb_simulator_set_option(cmb_simulator *simulator, const char *name, const char *value)
{
    return submit(simulator, (request){set_option, .before_loading = true, .name = or_empty(name),
                                       .text = or_empty(value)});
}

static bool load(request *r, cmb_workspace *workspace, cmb_diags *diags)
{
    cmb_setup setup = r->simulator->setup;
    cmb_source source = {0};

    if (r->text && !cmb_source_decode(&source, "<memory>", r->text, (size_t)r->number, diags))
        return false;
    setup.circuit = r->name;
    setup.circuit_text = r->text ? &source : NULL;
    cmb_workspace *loaded = cmb_workspace_open(&setup, &(cmb_host){.console = &cmb_game_console}, diags);

    cmb_source_free(&source);
    if (loaded) {
        r->simulator->workspace = loaded;
        cmb_workspace_close(workspace);
    }
    return loaded != NULL;
}

cmb_status cmb_simulator_load(cmb_simulator *simulator, const char *circuit)
{
    return submit(simulator, (request){load, .before_loading = true, .name = circuit});
}

cmb_status cmb_simulator_load_bytes(cmb_simulator *simulator, const void *bytes, size_t size)
{
    return submit(simulator, (request){load, .before_loading = true, .text = or_empty(bytes),
                                       .number = bytes ? (int64_t)size : 0});
}

static bool run(request *r, cmb_workspace *workspace, cmb_diags *diags)
{
    if (r->number < 0)
        return cmb_fail(diags, "cannot run for %" PRId64 " ticks", r->number);
    cmb_outcome outcome = cmb_sim_run(workspace->sim, r->number, diags);

    if (outcome == CMB_STOPPED)
        r->status = CMB_STATUS_STOPPED;
    return outcome != CMB_FAILED;
}

cmb_status cmb_simulator_run(cmb_simulator *simulator, int64_t ticks)
{
    return submit(simulator, (request){run, .number = ticks});
}

int64_t cmb_simulator_tick(const cmb_simulator *simulator)
{
    return simulator && simulator->workspace ? simulator->workspace->sim->tick : 0;
}

int cmb_simulator_period(const cmb_simulator *simulator)
{
    const cmb_circuit *circuit = simulator && simulator->workspace ? simulator->workspace->circuit : NULL;

    return circuit && cmb_circuit_is_cell(circuit) ? circuit->cell.period : 0;
}

static bool read_signal(request *r, cmb_workspace *workspace, cmb_diags *diags)
{
    cmb_probe probe;
    cmb_set value = {0};

    if (!cmb_probe_parse(&workspace->sim->world, r->name, &probe, diags))
        return false;
    if (!probe.signal)
        return cmb_fail(diags, "'%s' names no signal; write WIRE:SIGNAL", r->name);
    cmb_sim_wire(workspace->sim, probe.wire, probe.x, probe.y, &value);
    *(int32_t *)r->result = cmb_set_get(&value, probe.signal);
    cmb_set_free(&value);
    return true;
}

cmb_status cmb_simulator_read(cmb_simulator *simulator, const char *wire_and_signal, int32_t *value)
{
    return submit(simulator, (request){read_signal, .name = or_empty(wire_and_signal), .result = value});
}

static bool edit(request *r, cmb_workspace *workspace, cmb_diags *diags)
{
    cmb_site site = {cmb_circuit_find_unit(workspace->circuit, r->name), r->x, r->y};

    if (site.unit == CMB_NONE)
        return cmb_fail(diags, "there is no unit '%s'", r->name);
    return cmb_workspace_edit(workspace, site, r->text, diags);
}

cmb_status cmb_simulator_edit(cmb_simulator *simulator, const char *unit, int64_t x, int64_t y,
                              const char *formula)
{
    return submit(simulator,
                  (request){edit, .name = or_empty(unit), .text = or_empty(formula), .x = x, .y = y});
}

static bool get_cell(request *r, cmb_workspace *workspace, cmb_diags *diags)
{
    return cmb_workspace_get_cell(workspace, r->x, r->y, r->result, diags);
}

cmb_status cmb_simulator_get_cell(cmb_simulator *simulator, int64_t x, int64_t y, int *state)
{
    return submit(simulator, (request){get_cell, .x = x, .y = y, .result = state});
}

static bool set_cell(request *r, cmb_workspace *workspace, cmb_diags *diags)
{
    return cmb_workspace_set_cell(workspace, r->x, r->y, r->number, diags);
}

cmb_status cmb_simulator_set_cell(cmb_simulator *simulator, int64_t x, int64_t y, int state)
{
    return submit(simulator, (request){set_cell, .x = x, .y = y, .number = state});
}

static bool print(request *r, cmb_workspace *workspace, cmb_diags *diags)
{
    const cmb_report *report = cmb_report_find(r->name, workspace->circuit, diags);
    FILE *out = r->result;

    if (!report || !report->write(out, workspace->sim, (cmb_rect){0}, diags))
        return false;
    return (fflush(out) == 0 && !ferror(out)) || cmb_fail(diags, "cannot write: %s", strerror(errno));
}

cmb_status cmb_simulator_print(cmb_simulator *simulator, const char *what, FILE *out)
{
    return submit(simulator, (request){print, .name = or_empty(what), .result = out});
}

static bool save(request *r, cmb_workspace *workspace, cmb_diags *diags)
{
    return cmb_workspace_save(workspace, r->name, diags);
}

cmb_status cmb_simulator_save(cmb_simulator *simulator, const char *path)
{
    return submit(simulator, (request){save, .name = or_empty(path)});
}
