#include "read/blueprint/decode.h"

#include <ctype.h>
#include <string.h>

#include "base/source.h"
#include "read/blueprint.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

typedef enum encoding { NOT_A_BLUEPRINT, BARE_JSON, BARE_LUA, PACKED_JSON, PACKED_LUA } encoding;

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static int base64_value(char c)
{
    /* Without branches, which the random letters would defeat. */
    return -1 + ((unsigned)(c - 'A') < 26) * (c - 'A' + 1) + ((unsigned)(c - 'a') < 26) * (c - 'a' + 27) +
           ((unsigned)(c - '0') < 10) * (c - '0' + 53) + (c == '+') * 63 + (c == '/') * 64;
}

/* The length of a forum's [code] or a page's <pre> at `text`, or 0. */
static size_t tag_length(const char *text)
{
    if ((*text != '[' && *text != '<') || !isalpha((unsigned char)text[1]))
        return 0;
    size_t length = 1 + strcspn(text + 1, "[]<>\n");

    return text[length] == (*text == '[' ? ']' : '>') ? length + 1 : 0;
}

/* Skips what chats, forums and editors put in front of a string, on one line. */
static const char *skip_wrapping(const char *text)
{
    for (;;) {
        size_t language = starts_with(text, "```") ? strspn(text + 3, LETTERS) : 0;

        if (language && isspace((unsigned char)text[3 + language]))
            text += 3 + language;
        else if (tag_length(text))
            text += tag_length(text);
        else if (*text && (strchr(" \t\r\f\"'`>", *text) || (unsigned char)*text >= 0x80))
            text++;
        else
            return text;
    }
}

/* Long enough that no line of a netlist starts so. */
static encoding packed_encoding(const char *text)
{
    encoding found = starts_with(text, "0e")     ? PACKED_JSON
                     : starts_with(text, "H4sI") ? PACKED_LUA
                                                 : NOT_A_BLUEPRINT;

    for (int i = 0; i < 32; i++) {
        if (base64_value(text[i]) < 0)
            return NOT_A_BLUEPRINT;
    }
    return found;
}

static encoding opening_encoding(const char *text)
{
    if (*text == '{')
        return BARE_JSON;
    if (starts_with(text, "do local"))
        return BARE_LUA;
    return *text == '0' ? PACKED_JSON : starts_with(text, "H4sI") ? PACKED_LUA : NOT_A_BLUEPRINT;
}

static const char *next_line(const char *line)
{
    const char *end = strchr(line, '\n');

    return end ? end + 1 : NULL;
}

/* A packed string may also stand below a title. */
static encoding find_start(const cmb_source *source, size_t *offset)
{
    bool opening = true;

    for (const char *line = source->text; line; line = next_line(line)) {
        line = skip_wrapping(line);
        encoding found = opening ? opening_encoding(line) : packed_encoding(line);

        if (found != NOT_A_BLUEPRINT) {
            *offset = (size_t)(line - source->text);
            return found;
        }
        opening &= *line == '\n' || starts_with(line, "//");
    }
    return NOT_A_BLUEPRINT;
}

bool cmb_blueprint_detect(const cmb_source *source)
{
    size_t offset;

    return find_start(source, &offset) != NOT_A_BLUEPRINT;
}

/* Returns where the base64 ends. Wrapping, quoting and invisible characters may interrupt it. */
static const char *decode_base64(const char *text, cmb_text *bytes)
{
    uint32_t bits = 0;
    int bit_count = 0;

    CMB_RESERVE(*bytes, strlen(text) + 1);
    for (;; text++) {
        int value = base64_value(*text);

        if (value >= 0) {
            bits = bits << 6 | (uint32_t)value;
            bit_count += 6;
            if (bit_count >= 8) {
                bit_count -= 8;
                bytes->items[bytes->count++] = (char)(bits >> bit_count & 0xFF);
            }
        } else if (*text == '\\') {
            text += text[1] == 'n' || text[1] == 'r';
        } else if (!isspace((unsigned char)*text) && *text != '>' && (unsigned char)*text < 0x80) {
            bytes->items[bytes->count] = '\0';
            return text;
        }
    }
}

/* A line of a wrapped string may start like a string by chance, but is as long as the line above. */
static bool holds_second_string(const char *text)
{
    size_t above = strcspn(text, "\n");

    for (const char *line = strchr(text, '\n'); line; line = strchr(line + 1, '\n')) {
        size_t length = strcspn(line + 1, "\n");
        const char *start = skip_wrapping(line + 1);

        if (length != above && (starts_with(start, "0eN") || starts_with(start, "H4sI")))
            return true;
        above = length;
    }
    return false;
}

static bool unpack(const cmb_source *source, size_t offset, cmb_text *out, cmb_diags *diags)
{
    cmb_text packed = {0};
    cmb_diags faults = {0};
    const char *end = decode_base64(source->text + offset, &packed);
    bool ok = cmb_inflate(source->name, cmb_text_string(&packed), packed.count, out, &faults);
    bool interrupted = *end && !strchr("=\"'`[<.", *end);

    if (!ok && interrupted) {
        cmb_fail_at(diags, source, (size_t)(end - source->text), "a blueprint string cannot hold '%c'", *end);
    } else if (!ok) {
        cmb_diags_move(diags, &faults);
        cmb_hint(diags, "copy the whole blueprint string again; chats and forums often shorten or alter one");
    } else if (holds_second_string(source->text + offset)) {
        cmb_warn(diags, "%s: only the first blueprint string in the file is read", source->name);
    }
    cmb_diags_free(&faults);
    cmb_text_free(&packed);
    return ok;
}

/* The game cuts long descriptions in the middle of a character, which JSON parsers refuse. */
static void mend_utf8(cmb_text *text)
{
    for (size_t i = 0; i < text->count; i++) {
        for (uint64_t word; i + sizeof word < text->count; i += sizeof word) {
            memcpy(&word, text->items + i, sizeof word);
            if (word & 0x8080808080808080u)
                break;
        }
        if ((unsigned char)text->items[i] < 0x80)
            continue;
        size_t length = cmb_utf8_length(text->items + i, text->count - i);

        if (length)
            i += length - 1;
        else
            text->items[i] = '?';
    }
}

static bool unpack_mod_string(const cmb_source *source, size_t offset, cmb_text *json, cmb_diags *diags)
{
    cmb_text lua = {0};
    char *name = cmb_format("%s (unpacked)", source->name);
    bool ok = unpack(source, offset, &lua, diags) &&
              cmb_mod_string_to_json(&(cmb_source){name, cmb_text_string(&lua), lua.count}, 0, json, diags);

    free(name);
    cmb_text_free(&lua);
    return ok;
}

bool cmb_blueprint_decode(const cmb_source *source, cmb_text *json, cmb_diags *diags)
{
    size_t offset = 0;
    bool ok = true;

    switch (find_start(source, &offset)) {
    case NOT_A_BLUEPRINT: return cmb_fail(diags, "%s: this is not a blueprint string", source->name);
    case PACKED_JSON: ok = unpack(source, offset + 1, json, diags); break;
    case PACKED_LUA: ok = unpack_mod_string(source, offset, json, diags); break;
    case BARE_LUA: ok = cmb_mod_string_to_json(source, offset, json, diags); break;
    case BARE_JSON:
        cmb_text_append(json, source->text, source->size);
        for (size_t i = 0; i < offset; i++)
            json->items[i] = json->items[i] == '\n' ? '\n' : ' ';
        break;
    }
    mend_utf8(json);
    return ok;
}
