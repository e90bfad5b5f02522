/* Pictures, waveforms and timing tables of a run. */
#include <inttypes.h>

#include "base/limits.h"
#include "base/number.h"
#include "run/snapshot.h"
#include "view/spacetime.h"
#include "view/waveforms.h"
#include "workspace/excursion.h"
#include "workspace/workspace.h"

enum {
    TABLE_ROWS = 200,
    DIAGRAM_ROWS = 2000,
    MOST_TIMING_ROWS = 10000,
    FRAMED_STEPS = 1000,
    FRAMING_LOOKS = 10
};

const cmb_option cmb_recording_options[] = {
    CMB_OPTION("vcd", "FILE", "waveforms for GTKWave and its kin", .traits = CMB_OPTION_WRITES),
    CMB_OPTION("table", NULL, "print a timing table of the last ticks"),
    CMB_OPTION("timing", "FILE", "draw a timing diagram: .svg, .png or .pdf", .traits = CMB_OPTION_WRITES),
    CMB_OPTION("probe", "WIRE", "what those three follow, as WIRE[@X,Y][:SIGNAL] or @X,Y (all)",
               .traits = CMB_OPTION_REPEATS, .needs = "vcd table timing"),
    CMB_OPTION("png", "FILE", "write the last frame", .traits = CMB_OPTION_WRITES),
    CMB_OPTION("gif", "FILE", "write an animation", .traits = CMB_OPTION_WRITES),
    CMB_OPTION("html", "FILE", "write the animation as one page with a player", .traits = CMB_OPTION_WRITES),
    CMB_OPTION("spacetime", "FILE", "draw one row through the run, with time going down: .png or .svg",
               .traits = CMB_OPTION_WRITES),
    CMB_OPTION("row", "Y", "that row (the middle one)", .needs = "spacetime"),
    CMB_OPTION("scale", "N|1/N", "N pixels a cell, or N cells a pixel (to fit a screen)",
               .needs = "png gif html spacetime"),
    CMB_OPTION("every", "N", "a frame every N generations, or ticks if there are none (1)",
               .needs = "gif html spacetime"),
    CMB_OPTION("fps", "N", "frames a second, up to 50 (20)", .needs = "gif html"),
    {0},
};

const cmb_option cmb_view_options[] = {
    CMB_OPTION("show", "board|lamps", "what pictures show (a cell's board, any other circuit's lamps)"),
    CMB_OPTION("window", "X,Y,WxH", "the part to show or print, from its top left cell (all)"),
    CMB_OPTION("palette", "COLOURS", "dark, light, or a colour a state, such as 000000,ff8800 (dark)"),
    {0},
};

static const char *const picture_options[] = {[CMB_PNG] = "png", [CMB_GIF] = "gif", [CMB_HTML] = "html"};

struct cmb_recording {
    cmb_recorder *pictures[CMB_COUNT(picture_options)];
    cmb_vcd *vcd;
    cmb_timing_table *table, *timing;
    cmb_spacetime *spacetime;
    const cmb_workspace *workspace;
    char *timing_path;
};

/* Takes "X,Y,WxH" and "X,Y,W,H". */
static bool read_window(const char *text, cmb_rect *area, cmb_diags *diags)
{
    const char *comma = strchr(text, ',');
    int64_t at[2], size[2];

    comma = comma ? strchr(comma + 1, ',') : NULL;
    if (!comma)
        return cmb_fail(diags, "--window: expected X,Y,WxH such as 0,0,80x50, not '%s'", text);
    char *corner = cmb_strndup(text, (size_t)(comma - text));
    bool ok = cmb_parse_integer_pair("--window's corner", corner, -CMB_LIMIT_COORDINATE, CMB_LIMIT_COORDINATE,
                                     at, diags) &&
              cmb_parse_integer_pair("--window's size", comma + 1, 1, CMB_LIMIT_COORDINATE, size, diags);

    if (ok)
        *area = (cmb_rect){at[0], at[1], size[0], size[1]};
    free(corner);
    return ok;
}

bool cmb_read_view(const cmb_options *options, cmb_recorder_options *view, cmb_diags *diags)
{
    static const char *const subjects[] = {"board", "lamps", NULL};
    const char *window = cmb_options_get(options, "window"), *scale = cmb_options_get(options, "scale");
    bool shrinks = scale && strncmp(scale, "1/", 2) == 0;
    int subject = -1;

    *view = (cmb_recorder_options){.palette = cmb_options_get(options, "palette")};
    if (!cmb_options_choice(options, "show", subjects, &subject, diags))
        return false;
    view->subject = subject < 0 ? CMB_SUBJECT_AUTO : subject == 0 ? CMB_SUBJECT_BOARD : CMB_SUBJECT_LAMPS;
    return (!window || read_window(window, &view->area, diags)) &&
           (shrinks
                ? cmb_parse_integer("--scale 1/N", scale + 2, 1, CMB_LIMIT_COORDINATE, &view->shrink, diags)
                : cmb_options_integer(options, "scale", 1, CMB_LIMIT_PICTURE_SIDE, &view->scale, diags)) &&
           cmb_options_integer(options, "every", 1, CMB_LIMIT_TICK, &view->every, diags) &&
           cmb_options_integer(options, "fps", 1, CMB_MOST_FPS, &view->fps, diags);
}

bool cmb_workspace_probes(const cmb_workspace *workspace, const cmb_options *options, cmb_probes *probes,
                          cmb_diags *diags)
{
    CMB_EACH (const cmb_given, given, options->given) {
        if (cmb_given_is(given, "probe") &&
            !cmb_probes_add(probes, &workspace->sim->world, given->value, diags))
            return false;
    }
    return true;
}

/* A recording cannot widen later, so a copy of an open board goes ahead to see where its cells get. All zeros
 * for any other board. */
static cmb_rect area_ahead(cmb_sim *sim, int64_t ticks)
{
    cmb_text bytes = {0};
    cmb_rect area = {0};

    if (sim->world.grid.edge != CMB_EDGE_OPEN || !cmb_circuit_is_cell(sim->world.circuit))
        return area;
    cmb_sim *copy =
        cmb_snapshot_write(&bytes, sim, NULL)
            ? cmb_snapshot_open(&(cmb_source){"", bytes.items, bytes.count}, NULL, &sim->options, NULL)
            : NULL;

    for (int look = 0; copy && look <= FRAMING_LOOKS; look++) {
        if (look == 0 || cmb_sim_run(copy, cmb_divide_up(ticks, FRAMING_LOOKS), NULL) <= CMB_STOPPED)
            area =
                cmb_rect_union(area, cmb_sampler_extent(&(cmb_sampler){copy, .subject = CMB_SUBJECT_BOARD}));
    }
    cmb_sim_free(copy);
    cmb_text_free(&bytes);
    return area;
}

static bool start_spacetime(cmb_recording *recording, cmb_sim *sim, const cmb_options *options,
                            const cmb_recorder_options *still, const cmb_recorder_options *moving,
                            cmb_diags *diags)
{
    const char *path = cmb_options_get(options, "spacetime");
    /* On an open board the usual row is the middle of the pattern as it starts, not of where it goes. */
    bool is_ahead = moving->area.width && !still->area.width;
    cmb_rect start = path && is_ahead ? cmb_sim_extent(sim) : (cmb_rect){0};
    int64_t row = start.y + start.height / 2;

    return !path ||
           (cmb_options_integer(options, "row", -CMB_LIMIT_COORDINATE, CMB_LIMIT_COORDINATE, &row, diags) &&
            (recording->spacetime = cmb_spacetime_start(
                 sim, path, moving, is_ahead || cmb_options_get(options, "row") ? &row : NULL, diags)));
}

static bool start_pictures(cmb_recording *recording, cmb_workspace *workspace, const cmb_options *options,
                           cmb_recorder_options still, cmb_rect ahead, cmb_diags *diags)
{
    const char *unused = cmb_options_any(options, "show palette");
    cmb_recorder_options moving = still;

    if (unused && !cmb_options_any(options, "png gif html spacetime"))
        return cmb_fail(diags, "--%s needs --png, --gif or --html, or --spacetime", unused);
    if (!still.area.width && still.subject != CMB_SUBJECT_LAMPS)
        moving.area = ahead;
    for (cmb_picture_format format = 0; format < CMB_COUNT(picture_options); format++) {
        const char *path = cmb_options_get(options, picture_options[format]);

        if (path && !(recording->pictures[format] = cmb_recorder_start(
                          workspace->sim, format, path, format == CMB_PNG ? &still : &moving, diags)))
            return false;
    }
    return start_spacetime(recording, workspace->sim, options, &still, &moving, diags);
}

/* The probes, or if there are none, `all` once it has the wires of the grid or of that part of an open board.
 * NULL on failure. */
static const cmb_probes *probes_or_all(cmb_sim *sim, const cmb_probes *probes, cmb_rect part, cmb_probes *all,
                                       cmb_diags *diags)
{
    if (probes->count)
        return probes;
    if (!cmb_probes_add_all(
            all, &sim->world,
            cmb_tiles_over(&sim->world.circuit->cell, part.width ? part : cmb_sim_extent(sim)), diags))
        return NULL;
    if (part.width)
        cmb_note(diags, "the wires followed are those within %" PRId64 ",%" PRId64 ",%" PRId64 "x%" PRId64,
                 part.x, part.y, part.width, part.height);
    return all;
}

/* A diagram has room for few wires, so without probes it follows those of the middle tile. NULL on failure.
 */
static const cmb_probes *probes_or_middle(cmb_sim *sim, const cmb_probes *probes, cmb_probes *middle,
                                          cmb_diags *diags)
{
    cmb_rect all = probes->count ? (cmb_rect){0} : cmb_sim_extent(sim);
    cmb_rect cell = {all.x + all.width / 2, all.y + all.height / 2, 1, 1};

    if (probes->count)
        return probes;
    return cmb_probes_add_all(middle, &sim->world, cmb_tiles_over(&sim->world.circuit->cell, cell), diags)
               ? middle
               : NULL;
}

static bool start_timing(cmb_recording *recording, cmb_sim *sim, const char *path, const cmb_probes *probes,
                         cmb_diags *diags)
{
    cmb_graph_format format;
    cmb_probes middle = {0};

    if (path && cmb_graph_format_of(path, &format, diags) &&
        (probes = probes_or_middle(sim, probes, &middle, diags))) {
        recording->timing_path = cmb_strdup(path);
        recording->timing = cmb_timing_table_start(sim, probes, DIAGRAM_ROWS);
    }
    free(middle.items);
    return !path || recording->timing;
}

static bool draw_timing(const cmb_workspace *workspace, cmb_timing_table *table, const char *path,
                        cmb_diags *diags)
{
    cmb_graph_format format;
    cmb_graph graph = {0};
    cmb_text bytes = {0};

    cmb_timing_table_draw(table, &graph, diags);
    bool drawn = cmb_graph_format_of(path, &format, diags) &&
                 cmb_graph_render(&graph, format, &bytes, diags) &&
                 cmb_workspace_write(workspace, path, &bytes, diags);

    cmb_graph_free(&graph);
    cmb_text_free(&bytes);
    return drawn;
}

static bool start_waveforms(cmb_recording *recording, cmb_sim *sim, const cmb_options *options,
                            const cmb_probes *probes, cmb_rect ahead, cmb_diags *diags)
{
    const char *path = cmb_options_get(options, "vcd");
    cmb_probes all = {0};

    if (!cmb_options_any(options, "vcd table"))
        return true;
    probes = probes_or_all(sim, probes, ahead, &all, diags);
    if (probes && cmb_options_get(options, "table"))
        recording->table = cmb_timing_table_start(sim, probes, TABLE_ROWS);
    if (probes && path)
        recording->vcd = cmb_vcd_start(sim, probes, path, diags);
    free(all.items);
    return path ? recording->vcd != NULL : recording->table != NULL;
}

cmb_recording *cmb_recording_start(cmb_workspace *workspace, const cmb_options *options,
                                   const cmb_probes *probes, int64_t ticks, cmb_diags *diags)
{
    cmb_recorder_options view;
    cmb_rect ahead = {0};

    if (!cmb_read_view(options, &view, diags) || !cmb_workspace_check_outputs(workspace, options, diags))
        return NULL;
    int64_t framed = cmb_workspace_period(workspace) * FRAMED_STEPS;

    if ((!view.area.width && cmb_options_any(options, "gif html spacetime")) ||
        (!probes->count && cmb_options_any(options, "vcd table")))
        ahead = area_ahead(workspace->sim,
                           ticks / framed < CMB_MAX(view.every, 1) ? ticks : framed * CMB_MAX(view.every, 1));
    cmb_recording *recording = cmb_alloc(1, sizeof *recording);

    CMB_PUSH(workspace->recordings, recording);
    recording->workspace = workspace;
    if (start_waveforms(recording, workspace->sim, options, probes, ahead, diags) &&
        start_timing(recording, workspace->sim, cmb_options_get(options, "timing"), probes, diags) &&
        start_pictures(recording, workspace, options, view, ahead, diags))
        return recording;
    cmb_recording_end(recording, false, NULL, NULL);
    return NULL;
}

bool cmb_recording_end(cmb_recording *recording, bool keep, cmb_text *table, cmb_diags *diags)
{
    bool kept = true;

    for (size_t i = 0; i < CMB_COUNT(recording->pictures); i++) {
        kept &= !keep || !recording->pictures[i] || cmb_recorder_finish(recording->pictures[i], diags);
        cmb_recorder_free(recording->pictures[i]);
        recording->pictures[i] = NULL;
    }
    kept &= cmb_spacetime_end(recording->spacetime, keep, diags);
    recording->spacetime = NULL;
    if (keep && recording->timing)
        kept &= draw_timing(recording->workspace, recording->timing, recording->timing_path, diags);
    if (keep && recording->table)
        cmb_timing_table_put(table, recording->table);
    if (keep)
        kept &= cmb_vcd_finish(recording->vcd, diags);
    else
        cmb_vcd_discard(recording->vcd);
    cmb_timing_table_free(recording->table);
    cmb_timing_table_free(recording->timing);
    free(recording->timing_path);
    *recording = (cmb_recording){0};
    return kept;
}

/* Appends the table to `text`, or draws it if there is a path. */
static bool tabulate(cmb_workspace *workspace, const cmb_probes *probes, int64_t from, int64_t to,
                     cmb_text *text, const char *path, cmb_diags *diags)
{
    cmb_sim *sim = workspace->sim;
    cmb_outcome outcome = CMB_RAN;

    if (!cmb_sim_go_to(sim, from, diags))
        return false;
    cmb_timing_table *table =
        cmb_timing_table_start(sim, probes, (size_t)CMB_MIN(to - from + 1, MOST_TIMING_ROWS));

    /* A stop condition is passed at the second try, and a script's pause never. */
    for (int stalls = 0; outcome <= CMB_STOPPED && sim->tick < to && stalls < 2;) {
        int64_t before = sim->tick;

        outcome = cmb_sim_run(sim, to - sim->tick, diags);
        stalls += sim->tick == before;
    }
    bool made = outcome <= CMB_STOPPED || (outcome == CMB_INTERRUPTED && cmb_fail(diags, "interrupted"));

    if (path)
        made = made && draw_timing(workspace, table, path, diags);
    else
        cmb_timing_table_put(text, table);
    cmb_timing_table_free(table);
    return made;
}

bool cmb_workspace_timing(cmb_workspace *workspace, const cmb_probes *probes, int64_t from, int64_t to,
                          cmb_text *table, const char *path, cmb_diags *diags)
{
    cmb_sim *sim = workspace->sim;
    cmb_excursion excursion = cmb_excursion_start(sim);
    cmb_probes all = {0};

    probes = path ? probes_or_middle(sim, probes, &all, diags)
                  : probes_or_all(sim, probes, area_ahead(sim, CMB_MAX(to - sim->tick, 0)), &all, diags);
    bool made = probes && tabulate(workspace, probes, from, to, table, path, diags);

    free(all.items);
    return cmb_excursion_end(&excursion, diags) && made;
}
