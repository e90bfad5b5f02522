/* Finding a pattern and telling its format. */
#include <string.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/output.h"
#include "base/source.h"
#include "read/pattern/reader.h"

typedef bool format_reader(cmb_pattern_reader *reader);

static bool refuse_empty(cmb_pattern_reader *reader)
{
    return cmb_fail_at(reader->diags, reader->source, SIZE_MAX, "there is no pattern in this file");
}

static bool line_has(const cmb_pattern_reader *reader, char c)
{
    return memchr(reader->at, c, (size_t)(reader->end - reader->at)) != NULL;
}

static bool line_is_all(const cmb_pattern_reader *reader, const char *characters)
{
    return reader->at + strspn(reader->at, characters) >= reader->end;
}

static bool is_rle_header(cmb_pattern_reader reader)
{
    return cmb_reader_accept(&reader, "x") && cmb_reader_accept(&reader, "=");
}

/* The reader is at the first line that is no comment. RLE without a header gives itself away by its marks. */
static format_reader *format_of_cells(cmb_pattern_reader reader)
{
    if (is_rle_header(reader) || (line_is_all(&reader, "0123456789bo") && line_has(&reader, 'b')) ||
        (line_is_all(&reader, "0123456789o") && line_has(&reader, 'o') && cmb_is_digit(*reader.at)))
        return cmb_read_rle;
    do {
        if (*reader.at != '!' && *reader.at != '#' && (line_has(&reader, '$') || line_has(&reader, '!')))
            return cmb_read_rle;
    } while (cmb_reader_next_line(&reader));
    return cmb_read_plaintext;
}

/* Leaves the reader at the line that decided. */
static format_reader *find_format(cmb_pattern_reader *reader)
{
    format_reader *if_no_cells = refuse_empty;
    bool has_blocks = false;

    while (cmb_reader_next_line(reader)) {
        if (cmb_reader_accept(reader, "#Life 1.0"))
            return cmb_read_life_1;
        if (cmb_reader_accept(reader, "[M2]"))
            return cmb_read_macrocell;
        if (cmb_reader_accept(reader, "#MCell"))
            return cmb_read_mcell;
        if (*reader->at == '!')
            if_no_cells = cmb_read_plaintext;
        else if (*reader->at == '#')
            has_blocks |= cmb_reader_accept(reader, "#P ");
        else if (reader->at < reader->end)
            return has_blocks && line_is_all(reader, ".*") ? cmb_read_life_1 : format_of_cells(*reader);
    }
    return if_no_cells;
}

bool cmb_pattern_recognize(const cmb_source *source)
{
    cmb_pattern_reader reader = {.source = source};
    format_reader *format = find_format(&reader);

    if (format == cmb_read_rle)
        return is_rle_header(reader) || line_is_all(&reader, "0123456789bo$!");
    if (format != cmb_read_plaintext)
        return format != refuse_empty;
    return line_is_all(&reader, ".O*") ||
           (line_has(&reader, '.') && line_is_all(&reader, ".OX0123456789abcdefghijklmnopqrstuvwxyz"));
}

bool cmb_pattern_parse(cmb_pattern *pattern, const cmb_source *source, cmb_diags *diags)
{
    cmb_pattern_reader reader = {.pattern = pattern, .source = source, .diags = diags}, scout = reader;

    *pattern = (cmb_pattern){0};
    pattern->name = cmb_strdup(source->name);
    if (!find_format(&scout)(&reader))
        return false;
    pattern->bounds =
        pattern->tree.root ? cmb_quadtree_bounds(&pattern->tree) : cmb_board_bounds(&pattern->board);
    pattern->frame = cmb_rect_union(pattern->frame, pattern->bounds);
    return true;
}

static void suggest_classic(const char *name, cmb_diags *diags)
{
    cmb_suggestion suggestion = {.typed = name};
    cmb_text names = {0};

    for (const cmb_classic *classic = cmb_classics; classic->name; classic++) {
        cmb_suggestion_offer(&suggestion, classic->name);
        cmb_text_printf(&names, "%s%s", names.count ? ", " : "", classic->name);
    }
    if (suggestion.best)
        cmb_hint(diags, "did you mean '%s'?", suggestion.best);
    else if (!strpbrk(name, "./"))
        cmb_hint(diags, "the patterns known by name are %s", cmb_text_string(&names));
    cmb_text_free(&names);
}

bool cmb_pattern_read(cmb_pattern *pattern, const char *name, cmb_diags *diags)
{
    bool exists = cmb_path_is_standard(name) || access(name, F_OK) == 0;
    const cmb_classic *classic = exists ? NULL : cmb_classic_find(name);
    cmb_source source;

    *pattern = (cmb_pattern){0};
    if (classic) {
        source = cmb_source_of(classic->name, classic->rle);
        return cmb_pattern_parse(pattern, &source, diags);
    }
    if (!cmb_source_read(&source, name, diags)) {
        if (!exists)
            suggest_classic(name, diags);
        return false;
    }
    bool ok = cmb_pattern_parse(pattern, &source, diags);

    cmb_source_free(&source);
    return ok;
}

bool cmb_pattern_expand(cmb_pattern *pattern, cmb_diags *diags)
{
    if (pattern->board.chunks.count || cmb_quadtree_to_board(&pattern->tree, &pattern->board))
        return true;
    return cmb_fail(diags, "%s: the pattern covers more than the limit of %zu squares of 64 x 64 cells",
                    pattern->name, CMB_LIMIT_PATTERN_CHUNKS);
}

void cmb_pattern_free(cmb_pattern *pattern)
{
    free(pattern->name);
    free(pattern->rule);
    cmb_board_free(&pattern->board);
    cmb_quadtree_free(&pattern->tree);
    *pattern = (cmb_pattern){0};
}
