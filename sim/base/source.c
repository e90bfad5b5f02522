#include "base/source.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

#include "base/limits.h"
#include "base/output.h"

enum { PIECE = 1 << 16, ZLIB_OR_GZIP = MAX_WBITS + 32 };

static bool fail_too_large(const char *name, cmb_diags *diags)
{
    return cmb_fail(diags, "%s: the unpacked size is past the limit of %zu MiB", name,
                    CMB_LIMIT_UNPACKED_BYTES >> 20);
}

/* Doubling would ask for twice the limit just before the refusal. */
static void reserve_piece(cmb_text *text)
{
    if (text->capacity > text->count + PIECE)
        return;
    size_t capacity = CMB_MAX(CMB_MIN(text->capacity * 2, CMB_LIMIT_UNPACKED_BYTES), text->count) + PIECE + 1;

    text->items = cmb_resize(text->items, capacity, 1);
    text->capacity = capacity;
}

static bool starts_with(const void *bytes, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

static bool is_gzip(const void *bytes, size_t size)
{
    return starts_with(bytes, size, "\x1F\x8B");
}

static void *allocate_for_zlib(void *unused, uInt count, uInt size)
{
    (void)unused;
    return cmb_alloc(count, size);
}

static void free_for_zlib(void *unused, void *block)
{
    (void)unused;
    free(block);
}

bool cmb_inflate(const char *name, const void *bytes, size_t size, cmb_text *out, cmb_diags *diags)
{
    z_stream stream = {
        .next_in = bytes, .avail_in = (uInt)size, .zalloc = allocate_for_zlib, .zfree = free_for_zlib};
    int status = inflateInit2(&stream, ZLIB_OR_GZIP);

    while (status == Z_OK && out->count <= CMB_LIMIT_UNPACKED_BYTES) {
        reserve_piece(out);
        stream.next_out = (Bytef *)out->items + out->count;
        stream.avail_out = PIECE;
        status = inflate(&stream, Z_NO_FLUSH);
        out->count += PIECE - stream.avail_out;
        out->items[out->count] = '\0';
        if (status == Z_STREAM_END && is_gzip(stream.next_in, stream.avail_in))
            status = inflateReset(&stream);
    }
    if (out->count > CMB_LIMIT_UNPACKED_BYTES)
        fail_too_large(name, diags);
    else if (status == Z_BUF_ERROR)
        cmb_fail(diags, "%s: the packed data is cut short after %zu bytes", name, size);
    else if (status != Z_STREAM_END)
        cmb_fail(diags, "%s: the packed data is damaged near byte %zu (%s)", name, size - stream.avail_in,
                 stream.msg ? stream.msg : zError(status));
    inflateEnd(&stream);
    return status == Z_STREAM_END && out->count <= CMB_LIMIT_UNPACKED_BYTES;
}

/* Windows programs save UTF-16 as "Unicode", not always with a byte-order mark. NULL stands for UTF-8. */
static const char *wide_encoding(const cmb_text *text)
{
    const char *bytes = text->items;

    if (text->count >= 4 && (memcmp(bytes, "\xFF\xFE\0\0", 4) == 0 || memcmp(bytes, "\0\0\xFE\xFF", 4) == 0))
        return "UTF-32";
    if (starts_with(bytes, text->count, "\xFF\xFE") || starts_with(bytes, text->count, "\xFE\xFF"))
        return "UTF-16";
    if (text->count < 4 || !bytes[0] == !bytes[1] || !bytes[0] != !bytes[2] || !bytes[1] != !bytes[3])
        return NULL;
    return bytes[0] ? "UTF-16LE" : "UTF-16BE";
}

static bool convert(const char *name, cmb_text *wide, const char *encoding, cmb_text *out, cmb_diags *diags)
{
    size_t left = wide->count, room = left / 2 * 3;

    CMB_RESERVE(*out, room + 1);
    char *from = wide->items, *to = out->items;
    iconv_t converter = iconv_open("UTF-8", encoding);

    if ((intptr_t)converter == -1)
        return cmb_fail(diags, "%s: cannot decode %s: %s", name, encoding, strerror(errno));
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    *to = '\0';
    out->count = (size_t)(to - out->items);
    return left == 0 || cmb_fail(diags, "%s: the %s text is damaged or cut short at byte %zu", name, encoding,
                                 wide->count - left);
}

/* Takes the text. */
static bool decode(cmb_source *source, const char *name, cmb_text text, cmb_diags *diags)
{
    bool ok = true;

    if (is_gzip(text.items, text.count)) {
        cmb_text packed = text;

        text = (cmb_text){0};
        ok = cmb_inflate(name, packed.items, packed.count, &text, diags);
        cmb_text_free(&packed);
    }
    if (ok && wide_encoding(&text)) {
        cmb_text wide = text;

        text = (cmb_text){0};
        ok = convert(name, &wide, wide_encoding(&wide), &text, diags);
        cmb_text_free(&wide);
    }
    if (!ok) {
        cmb_text_free(&text);
        return false;
    }
    if (starts_with(text.items, text.count, "\xEF\xBB\xBF")) {
        text.count -= 3;
        memmove(text.items, text.items + 3, text.count + 1);
    }
    source->size = text.count;
    source->text = cmb_text_take(&text);
    source->name = cmb_strdup(name);
    return true;
}

bool cmb_source_decode(cmb_source *source, const char *name, const void *bytes, size_t size, cmb_diags *diags)
{
    cmb_text text = {0};

    *source = (cmb_source){0};
    if (size > CMB_LIMIT_UNPACKED_BYTES)
        return fail_too_large(name, diags);
    cmb_text_append(&text, bytes, size);
    return decode(source, name, text, diags);
}

static bool read_all(FILE *file, const char *name, cmb_text *text, cmb_diags *diags)
{
    for (size_t got = PIECE; got == PIECE && text->count <= CMB_LIMIT_UNPACKED_BYTES;) {
        reserve_piece(text);
        got = fread(text->items + text->count, 1, PIECE, file);
        text->count += got;
        text->items[text->count] = '\0';
    }
    if (ferror(file))
        return cmb_fail(diags, "cannot read %s: %s", name, strerror(errno));
    return text->count <= CMB_LIMIT_UNPACKED_BYTES || fail_too_large(name, diags);
}

static _Thread_local void (*observer)(void *context, const char *path);
static _Thread_local void *observer_context;

static void stop_observing(void *unused)
{
    (void)unused;
    observer = NULL;
}

void cmb_source_observe(void (*note)(void *context, const char *path), void *context)
{
    observer = note;
    observer_context = context;
    cmb_hold(&observer, stop_observing);
}

bool cmb_source_read(cmb_source *source, const char *path, cmb_diags *diags)
{
    if (observer)
        observer(observer_context, path);
    bool is_stdin = cmb_path_is_standard(path);
    const char *name = is_stdin ? "<stdin>" : path;
    FILE *file = is_stdin ? stdin : cmb_hold_file(fopen(path, "rbe"));
    cmb_text text = {0};

    *source = (cmb_source){0};
    if (!file)
        return cmb_fail(diags, "cannot read %s: %s", name, strerror(errno));
    bool read = read_all(file, name, &text, diags);

    if (!is_stdin)
        fclose(cmb_let_go(file));
    if (!read)
        cmb_text_free(&text);
    return read && decode(source, name, text, diags);
}

void cmb_source_free(cmb_source *source)
{
    free((char *)source->name);
    free((char *)source->text);
    *source = (cmb_source){0};
}

cmb_source cmb_source_of(const char *name, const char *text)
{
    return (cmb_source){name, text, strlen(text)};
}
