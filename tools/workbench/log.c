#include "workbench/log.h"

#include <string.h>

enum { LONGEST_ENTRY = 8000 };

/* Scripts come here through stdio, which must not be jumped out of, so a lack of memory drops the entry. */
static void add(wb_log *log, wb_log_kind kind, const char *text, size_t length)
{
    struct wb_log_entry *entry = &log->entries[log->count % WB_LOG_ENTRIES];
    char *copy = strndup(text, CMB_MIN(length - (length && text[length - 1] == '\n'), LONGEST_ENTRY));

    if (!copy)
        return;
    free(entry->text);
    *entry = (struct wb_log_entry){kind, copy};
    log->count++;
}

void wb_log_add(wb_log *log, wb_log_kind kind, const char *text)
{
    add(log, kind, text, strlen(text));
}

void wb_log_diags(wb_log *log, const cmb_diags *diags)
{
    static const wb_log_kind kinds[] = {
        [CMB_ERROR] = WB_ERROR, [CMB_WARNING] = WB_WARNING, [CMB_NOTE] = WB_NOTE};
    cmb_text text = {0};

    CMB_EACH (cmb_diag, diag, diags->list) {
        cmb_diags_render(&(cmb_diags){.list = {diag, 1, 1}}, &text);
        wb_log_add(log, kinds[diag->severity], cmb_text_string(&text));
        cmb_text_clear(&text);
    }
    cmb_text_free(&text);
}

static ssize_t write_output(void *log, const char *bytes, size_t size)
{
    add(log, WB_OUTPUT, bytes, size);
    return (ssize_t)size;
}

FILE *wb_log_stream(wb_log *log)
{
    if (log->stream)
        return log->stream;
    log->stream = fopencookie(log, "w", (cookie_io_functions_t){.write = write_output});
    if (!log->stream || setvbuf(log->stream, NULL, _IOLBF, BUFSIZ) != 0)
        cmb_out_of_memory();
    return log->stream;
}

json_t *wb_log_json(const wb_log *log, uint64_t first)
{
    static const char *const names[] = {"error", "warning", "note", "command", "output"};
    json_t *entries = json_array();

    for (uint64_t i = CMB_MAX(first, log->count - CMB_MIN(log->count, WB_LOG_ENTRIES)); i < log->count; i++) {
        const struct wb_log_entry *entry = &log->entries[i % WB_LOG_ENTRIES];

        json_array_append_new(
            entries, json_pack("{ssso}", "kind", names[entry->kind], "text", cmb_json_text(entry->text)));
    }
    return entries;
}

void wb_log_free(wb_log *log)
{
    if (log->stream)
        fclose(log->stream);
    for (size_t i = 0; i < WB_LOG_ENTRIES; i++)
        free(log->entries[i].text);
}
