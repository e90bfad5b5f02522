#include "base/json.h"

#include <string.h>

json_t *cmb_json_text(const char *text)
{
    json_t *value = text ? json_string(text) : json_null();
    cmb_text escaped = {0};

    if (value)
        return value;
    cmb_text_put_printable(&escaped, text, strlen(text));
    value = json_string(escaped.items);
    cmb_text_free(&escaped);
    return value;
}

static int append(const char *bytes, size_t size, void *out)
{
    cmb_text_append(out, bytes, size);
    return 0;
}

void cmb_json_put(cmb_text *out, json_t *value, size_t flags)
{
    int failed = json_dump_callback(value, append, out, flags | JSON_ENCODE_ANY);

    json_decref(value);
    if (failed)
        cmb_out_of_memory();
}

void cmb_json_put_text(cmb_text *out, const char *text)
{
    cmb_json_put(out, cmb_json_text(text), 0);
}
