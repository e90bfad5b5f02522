#include "workbench/autosave.h"

#include <dirent.h>
#include <inttypes.h>

#include "base/clock.h"
#include "base/home.h"
#include "base/output.h"
#include "base/source.h"
#include "workbench/design.h"

/* Changes are saved at once. Ticks alone wait this long, and so many times as long as a save takes. */
enum { PAUSED_SECONDS = 1, PLAYING_SECONDS = 10, REST = 20 };

static json_int_t work_of(const json_t *design)
{
    return json_integer_value(json_object_get(design, "work"));
}

static json_int_t microseconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return (json_int_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static char *path_of(const char *folder, json_int_t work, const char *extension)
{
    return cmb_format("%s/%lld.%s", folder, work, extension);
}

void wb_autosave_begin(wb_bench *bench, json_t *earlier)
{
    if (!work_of(bench->design))
        json_object_set_new(bench->design, "work",
                            json_integer(work_of(earlier) ? work_of(earlier) : microseconds_now()));
    if (earlier)
        json_object_set(earlier, "work", json_object_get(bench->design, "work"));
    bench->undo.changes++;
}

static json_int_t time_of(const json_t *entry)
{
    return json_integer_value(json_object_get(entry, "time"));
}

json_t *wb_autosave_list(void)
{
    char *folder = cmb_state_folder("workbench", false, NULL);
    DIR *files = folder ? opendir(folder) : NULL;
    json_t *list = json_array();

    for (const struct dirent *file; files && (file = readdir(files)) != NULL;) {
        char *path = cmb_format("%s/%s", folder, file->d_name);
        json_t *entry = cmb_path_has_extension(path, ".json") ? json_load_file(path, 0, NULL) : NULL;
        size_t at = 0;

        while (at < json_array_size(list) && time_of(json_array_get(list, at)) > time_of(entry))
            at++;
        if (work_of(entry))
            json_array_insert(list, at, entry);
        json_decref(entry);
        free(path);
    }
    if (files)
        closedir(files);
    free(folder);
    return list;
}

bool wb_autosave_read(cmb_source *snapshot, int64_t work, cmb_diags *diags)
{
    char *folder = cmb_state_folder("workbench", false, diags);
    char *path = folder ? path_of(folder, work, "snap") : NULL;
    bool read = path && cmb_source_read(snapshot, path, diags);

    free(folder);
    free(path);
    return read;
}

static json_t *entry_of(const wb_bench *bench)
{
    const cmb_circuit *circuit = bench->workspace->circuit;
    int64_t combinators = (int64_t)cmb_circuit_count_combinators(circuit);

    return json_pack("{sIsIsosO*so}", "work", work_of(bench->design), "time", microseconds_now(), "title",
                     cmb_json_text(circuit->name ? circuit->name : wb_design_text(bench->design, "title")),
                     "origin", json_object_get(bench->design, "origin"), "summary",
                     json_sprintf("%" PRId64 " combinator%s, tick %" PRId64, combinators,
                                  cmb_plural(combinators), bench->workspace->sim->tick));
}

/* This is the child, which frees nothing. Its result is what went wrong. */
static void save(void *context, cmb_text *failure)
{
    wb_bench *bench = context;
    json_int_t work = work_of(bench->design);
    cmb_text snapshot = {0}, entry = {0};
    cmb_diags diags = {0};
    const char *folder = cmb_state_folder("workbench", true, &diags);

    cmb_json_put(&entry, entry_of(bench), 0);
    if (!folder || !wb_design_put_snapshot(bench, true, &snapshot, &diags) ||
        !cmb_write_file(path_of(folder, work, "snap"), snapshot.items, snapshot.count, &diags) ||
        !cmb_write_file(path_of(folder, work, "json"), entry.items, entry.count, &diags))
        cmb_diags_render(&diags, failure);
}

static void note_outcome(wb_bench *bench, cmb_text failure)
{
    cmb_text *last = &bench->autosave.failure;

    if (failure.count && strcmp(failure.items, cmb_text_string(last)) != 0) {
        char *message = cmb_format("The work is not being saved: %s", failure.items);

        wb_log_add(&bench->log, WB_ERROR, message);
        free(message);
    }
    cmb_text_free(last);
    *last = failure;
}

static void finish(wb_bench *bench)
{
    wb_autosave *self = &bench->autosave;
    cmb_text failure = {0};

    if (!self->child.process)
        return;
    wb_child_read(&self->child, &failure);
    if (!wb_child_end(&self->child))
        cmb_text_put(&failure, "the save ended early, most likely for lack of memory");
    note_outcome(bench, failure);
    self->next = cmb_seconds() + REST * (cmb_seconds() - self->started);
}

void wb_autosave_now(wb_bench *bench)
{
    wb_autosave *self = &bench->autosave;
    cmb_diags diags = {0};
    cmb_text failure = {0};

    if (!work_of(bench->design) || (self->version == bench->version && self->changes == bench->undo.changes))
        return;
    finish(bench);
    self->changes = bench->undo.changes;
    self->version = bench->version;
    self->started = cmb_seconds();
    if (!wb_child_start(&self->child, save, bench, &diags)) {
        cmb_diags_render(&diags, &failure);
        note_outcome(bench, failure);
    }
    cmb_diags_free(&diags);
}

void wb_autosave_work(wb_bench *bench)
{
    wb_autosave *self = &bench->autosave;

    if (self->child.process && !wb_child_has_result(&self->child))
        return;
    finish(bench);
    if (self->changes != bench->undo.changes ||
        cmb_seconds() >
            CMB_MAX(self->next, self->started + (bench->playing ? PLAYING_SECONDS : PAUSED_SECONDS)))
        wb_autosave_now(bench);
}

void wb_autosave_close(wb_bench *bench)
{
    wb_autosave_now(bench);
    finish(bench);
    cmb_text_free(&bench->autosave.failure);
}

const char *wb_autosave_state(const wb_bench *bench)
{
    const wb_autosave *self = &bench->autosave;

    if (!work_of(bench->design))
        return "";
    if (self->child.process || self->changes != bench->undo.changes)
        return "saving";
    return self->failure.count ? "failed" : "saved";
}
