/* Finding a pattern and telling its format. */
#include <string.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/output.h"
#include "base/source.h"
#include "read/pattern/reader.h"

#define LETTERED_RUNS "0123456789.ABCDEFGHIJKLMNOPQRSTUVWXpqrstuvwxy$!"
#define DRAWN_STATES ".OX0123456789abcdefghijklmnopqrstuvwxyz"

typedef bool format_reader(cmb_pattern_reader *reader);

static bool refuse_empty(cmb_pattern_reader *reader)
{
    return cmb_fail_at(reader->diags, reader->source, SIZE_MAX, "there is no pattern in this file");
}

static bool is_rle_header(cmb_pattern_reader reader)
{
    return cmb_reader_accept(&reader, "x") && cmb_reader_accept(&reader, "=");
}

/* RLE without a header gives itself away by its marks. The reader is at the first line that is no comment. */
static bool looks_like_rle(cmb_pattern_reader reader)
{
    if (is_rle_header(reader) || (cmb_reader_line_is_all(&reader, "0123456789bo") &&
                                  (cmb_reader_line_has(&reader, 'b') ||
                                   (cmb_reader_line_has(&reader, 'o') && cmb_is_digit(*reader.at)))))
        return true;
    do {
        if (cmb_reader_line_has(&reader, '$') || cmb_reader_line_has(&reader, '!'))
            return true;
    } while (cmb_reader_next_row(&reader));
    return false;
}

/* If no other mark stands for a live cell. */
static bool is_drawn_with_hashes(cmb_pattern_reader reader)
{
    bool has_hash = false;

    reader.hash_is_live = true;
    while (cmb_reader_next_row(&reader)) {
        if (!cmb_reader_line_is_all(&reader, CMB_HASH_ROW))
            return false;
        has_hash |= cmb_reader_line_has(&reader, '#');
    }
    return has_hash;
}

/* Leaves `scout` at the line that decided, and `reader` ready for the format. */
static format_reader *find_format(cmb_pattern_reader *reader, cmb_pattern_reader *scout)
{
    bool has_blocks = false, has_comment = false;

    *scout = (cmb_pattern_reader){.source = reader->source};
    while (cmb_reader_next_line(scout) &&
           (scout->at == scout->end || *scout->at == '#' || *scout->at == '!')) {
        if (cmb_reader_accept(scout, "#Life 1.0"))
            return cmb_read_life_1;
        if (cmb_reader_accept(scout, "#MCell"))
            return cmb_read_mcell;
        has_comment |= *scout->at == '!';
        has_blocks |= cmb_reader_accept(scout, "#P ");
        scout->at = scout->end;
    }
    cmb_pattern_reader start = {.source = reader->source};

    reader->hash_is_live = is_drawn_with_hashes(start);
    if (scout->at == scout->end)
        return has_comment || reader->hash_is_live ? cmb_read_grid : refuse_empty;
    if (cmb_reader_accept(scout, "[M2]"))
        return cmb_read_macrocell;
    if (has_blocks && cmb_reader_line_is_all(scout, ".*O \t"))
        return cmb_read_life_1;
    return cmb_looks_like_dblife(start) ? cmb_read_dblife
           : looks_like_rle(*scout)     ? cmb_read_rle
                                        : cmb_read_grid;
}

/* The source without Unicode's blanks, which web pages put even inside numbers. It borrows from `text`. */
static cmb_source plain_source(const cmb_source *source, cmb_text *text)
{
    cmb_text_put_plain_blanks(text, source->text, source->size);
    return (cmb_source){source->name, text->items, text->count};
}

bool cmb_pattern_recognize(const cmb_source *source)
{
    cmb_text text = {0};
    cmb_source plain = plain_source(source, &text);
    cmb_pattern_reader reader = {.source = &plain}, scout;
    format_reader *format = find_format(&reader, &scout);
    bool is_pattern = format != refuse_empty;

    if (format == cmb_read_rle)
        is_pattern = is_rle_header(scout) || cmb_reader_line_is_all(&scout, "0123456789bo$!") ||
                     (cmb_reader_line_has(&scout, '$') && cmb_reader_line_is_all(&scout, LETTERED_RUNS));
    else if (format == cmb_read_grid)
        is_pattern = cmb_reader_line_is_all(&scout, ".O*") ||
                     (cmb_reader_line_has(&scout, '.') && cmb_reader_line_is_all(&scout, DRAWN_STATES)) ||
                     cmb_looks_like_grid(reader);
    cmb_text_free(&text);
    return is_pattern;
}

bool cmb_pattern_parse(cmb_pattern *pattern, const cmb_source *source, cmb_diags *diags)
{
    cmb_text text = {0};
    cmb_source plain = plain_source(source, &text);
    cmb_pattern_reader reader = {.pattern = pattern, .source = &plain, .diags = diags}, scout;

    *pattern = (cmb_pattern){0};
    pattern->name = cmb_strdup(source->name);
    bool read = find_format(&reader, &scout)(&reader);

    cmb_text_free(&text);
    if (!read)
        return false;
    cmb_rule rule;

    if (pattern->rule && cmb_rule_parse(&rule, pattern->rule, NULL, NULL))
        pattern->board.background = cmb_rule_background(&rule, reader.is_odd);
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

bool cmb_pattern_check_states(const cmb_pattern *pattern, int states, cmb_diags *diags)
{
    if (pattern->counts_may_be_states && states > 2) {
        cmb_fail(diags, "%s is ambiguous: its digits may be this cell's states, or counts as in dblife",
                 pattern->name);
        return cmb_hint(diags, "for states, start its comments with # instead of !");
    }
    return pattern->highest_state < states ||
           cmb_fail(diags, "%s has the state %d, and this cell's states are 0 to %d", pattern->name,
                    pattern->highest_state, states - 1);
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
