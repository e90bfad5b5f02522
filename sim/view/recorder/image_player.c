/* Frames as one page with a player. Each is a small PNG, so the player can jump to any of them. */
#include <inttypes.h>

#include "base/base64.h"
#include "base/embedded.h"
#include "view/recorder/image.h"

extern const cmb_source cmb_embedded_player[];

static void put_file(FILE *stream, const char *name)
{
    fputs(cmb_embedded_find(cmb_embedded_player, name)->text, stream);
}

void cmb_player_begin(FILE *stream, const char *title, int scale, int fps)
{
    cmb_text quoted = {0};

    cmb_text_put_json(&quoted, title);
    put_file(stream, "player.html");
    fprintf(stream,
            "<script type=\"application/json\" id=\"recording\">\n{\"title\": %s, \"scale\": %d, \"fps\": "
            "%d, \"frames\": [\n",
            cmb_text_string(&quoted), scale, fps);
    cmb_text_free(&quoted);
}

bool cmb_player_add(FILE *stream, const cmb_frame *frame, int64_t tick, int64_t generation, cmb_diags *diags)
{
    cmb_text png = {0}, encoded = {0};
    FILE *memory = cmb_text_open(&png);
    bool ok = cmb_png_write(memory, frame, 1, diags);

    cmb_text_close(memory);
    cmb_base64_encode(&encoded, png.items, png.count);
    /* The numbers are strings, since JavaScript's own stop being exact at 2^53. */
    fprintf(stream, "{\"tick\": \"%" PRId64 "\", ", tick);
    if (generation >= 0)
        fprintf(stream, "\"generation\": \"%" PRId64 "\", ", generation);
    fprintf(stream, "\"png\": \"%s\"},\n", cmb_text_string(&encoded));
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
