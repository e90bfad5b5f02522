/* Frames as one page with a player. Each is a small PNG, so the player can jump to any of them. */
#include <inttypes.h>
#include <string.h>

#include "base/base64.h"
#include "base/embedded.h"
#include "base/json.h"
#include "view/recorder/image.h"

extern const cmb_source cmb_embedded_player[];

static void put_file(FILE *stream, const char *name)
{
    fputs(cmb_embedded_find(cmb_embedded_player, name)->text, stream);
}

void cmb_player_begin(FILE *stream, const char *title, int scale, int fps)
{
    cmb_text json = {0};

    cmb_json_put(&json,
                 json_pack("{s:o, s:i, s:i, s:[]}", "title", cmb_json_text(title), "scale", scale, "fps", fps,
                           "frames"),
                 0);
    json.count -= strlen("]}"); /* the frames follow */
    put_file(stream, "player.html");
    fputs("<script type=\"application/json\" id=\"recording\">\n", stream);
    /* A title must not end the script element. */
    CMB_EACH (const char, c, json)
        fprintf(stream, *c == '<' ? "\\u%04x" : "%c", *c);
    fputc('\n', stream);
    cmb_text_free(&json);
}

bool cmb_player_add(FILE *stream, const cmb_frame *frame, int64_t tick, int64_t generation, cmb_diags *diags)
{
    cmb_text png = {0}, encoded = {0};
    FILE *memory = cmb_text_open(&png);
    bool ok = cmb_png_write(memory, frame, 1, diags);

    cmb_text_close(memory);
    cmb_base64_encode(&encoded, png.items, png.count);
    /* The numbers are strings, since JavaScript's own stop being exact at 2^53. */
    json_t *item = json_pack("{s:o, s:o*, s:s}", "tick", json_sprintf("%" PRId64, tick), "generation",
                             generation < 0 ? NULL : json_sprintf("%" PRId64, generation), "png",
                             cmb_text_string(&encoded));

    json_dumpf(item, stream, 0);
    fputs(",\n", stream);
    json_decref(item);
    cmb_text_free(&encoded);
    cmb_text_free(&png);
    return ok;
}

void cmb_player_end(FILE *stream)
{
    /* JSON allows no comma after the last item. */
    fputs("null]}\n</script>\n<script>\n", stream);
    put_file(stream, "player.js");
    fputs("</script>\n", stream);
}
