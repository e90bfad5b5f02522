/* Reading the set-up options from their text. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/limits.h"
#include "base/number.h"
#include "workspace/setup.h"

enum { MOST_THREADS = 256 };

const cmb_option cmb_setup_options[] = {
    {"grid", "WxH", "repeat the cell or the blueprint"},
    {"edge", "dead|wrap|open", "nothing beyond the border (default), a torus, or an endless plane"},
    {"pitch", "WxH", "the spacing of a blueprint's copies, in tiles"},
    {"origin", "X,Y", "where the first copy's (0, 0) goes"},
    {"pick", "ENTRY", "one blueprint of a book, by index or label"},
    {"rule", "RULE", "without CIRCUIT, the rule whose generated cell to run"},
    {"pattern", "FILE", "generation 0: a pattern file, or a classic's name"},
    {"at", "X,Y", "the pattern's top-left cell, from 0 (default: centred)"},
    {"soup", "DENSITY", "a random generation 0, as 0.35 or 35%"},
    {"seed", "N", "for the soup and for random selectors"},
    {"press", "ID@TICK", "that constant or button is on its wires at that one tick; repeatable"},
    {"engine", "NAME", "auto, reference, event, lattice or hashlife"},
    {"threads", "N", "how many threads an engine may use (default: one a core)"},
    {"memory", "SIZE", "what an open board may take, as 500M or 2G"},
    {"tune", "LIST", "engine switches for benchmarks, which never change a result"},
    {0},
};

/* Not strtod() alone, which would read the start of "0x7" as hexadecimal. */
static bool read_decimal(const char **text, double least, double most, double *value)
{
    char digits[32] = {0}, *end;
    size_t length = strspn(*text, " +-.0123456789");

    if (length == 0 || length >= sizeof digits)
        return false;
    *value = strtod(memcpy(digits, *text, length), &end);
    *text += length;
    return end > digits && end[strspn(end, " ")] == '\0' && *value >= least && *value <= most;
}

static bool parse_point(const char *what, const char *text, double least, cmb_point *point, cmb_diags *diags)
{
    const char *at = text;

    if (read_decimal(&at, least, CMB_LIMIT_POSITION, &point->x) && cmb_skip_pair_separator(&at) &&
        read_decimal(&at, least, CMB_LIMIT_POSITION, &point->y) && !*at)
        return true;
    return cmb_fail(diags, "%s takes two numbers, as %s, from %.0f up to the limit of %.0f, not '%s'", what,
                    least >= 0 ? "14x14" : "-3,4", least, CMB_LIMIT_POSITION, text);
}

static bool set_soup(cmb_setup *setup, const char *text, cmb_diags *diags)
{
    const char *at = text;
    bool read = read_decimal(&at, 0, 100, &setup->soup), percent = strcmp(at, "%") == 0;

    if (!read || (!percent && (*at || setup->soup > 1)))
        return cmb_fail(diags, "--soup takes a density from 0 to 1, or a percentage such as 35%%, not '%s'",
                        text);
    setup->soup /= percent ? 100 : 1;
    setup->has_soup = true;
    return true;
}

static bool set_edge(cmb_setup *setup, const char *text, cmb_diags *diags)
{
    static const char *const edges[] = {"dead", "wrap", "open"};

    for (size_t i = 0; i < CMB_COUNT(edges); i++) {
        if (strcasecmp(text, edges[i]) == 0) {
            setup->grid.edge = (cmb_edge)i;
            setup->has_edge = true;
            return true;
        }
    }
    return cmb_fail(diags, "--edge takes dead, wrap or open, not '%s'", text);
}

static bool set_engine(cmb_setup *setup, const char *text, cmb_diags *diags)
{
    cmb_text names = {0};

    setup->engine = cmb_engine_type_find(text);
    if (setup->engine || strcmp(text, "auto") == 0)
        return true;
    for (const cmb_engine_type *const *type = cmb_engine_types; *type; type++)
        cmb_text_printf(&names, "%s%s", cmb_choice_separator(false, !type[1]), (*type)->name);
    cmb_fail(diags, "--engine takes auto%s, not '%s'", names.items, text);
    cmb_text_free(&names);
    return false;
}

static bool add_press(cmb_setup *setup, const char *text, cmb_diags *diags)
{
    const char *mark = strrchr(text, '@');
    cmb_setup_press press;

    if (!mark || mark == text)
        return cmb_fail(diags, "--press takes an entity number or name and a tick, as 12@60, not '%s'", text);
    press.unit = cmb_arena_strndup(&setup->arena, text, (size_t)(mark - text));
    if (!cmb_parse_integer("the tick of --press", mark + 1, 0, CMB_LIMIT_TICK, &press.tick, diags))
        return false;
    CMB_PUSH(setup->presses, press);
    return true;
}

static bool set_memory(cmb_setup *setup, const char *text, cmb_diags *diags)
{
    static const char units[] = "KMGT";
    const char *at = text;
    double amount = 0;
    bool read = read_decimal(&at, 0, 1e6, &amount);
    const char *unit = strchr(units, *at ? toupper((unsigned char)*at++) : 'M');

    if (!read || !unit || amount <= 0 || (*at && strcasecmp(at, "B") != 0 && strcasecmp(at, "iB") != 0))
        return cmb_fail(diags, "--memory takes a size such as 500M or 2G, not '%s'", text);
    setup->engine_options.memory = (size_t)ceil(ldexp(amount, 10 * (int)(unit - units + 1)));
    return true;
}

static bool set_number(cmb_setup *setup, const char *name, const char *value, cmb_diags *diags)
{
    int64_t pair[2] = {0};
    bool ok = false;

    if (strcmp(name, "grid") == 0) {
        ok = cmb_parse_integer_pair("--grid", value, 1, CMB_LIMIT_GRID_SIDE, pair, diags);
        setup->grid = (cmb_grid){pair[0], pair[1], setup->grid.edge};
    } else if (strcmp(name, "at") == 0) {
        ok = setup->has_at =
            cmb_parse_integer_pair("--at", value, -CMB_LIMIT_COORDINATE, CMB_LIMIT_COORDINATE, pair, diags);
        setup->at_x = pair[0];
        setup->at_y = pair[1];
    } else if (strcmp(name, "seed") == 0) {
        ok = cmb_parse_integer("--seed", value, 0, INT64_MAX, pair, diags);
        setup->seed = (uint64_t)pair[0];
    } else if (strcmp(name, "threads") == 0) {
        ok = cmb_parse_integer("--threads", value, 1, MOST_THREADS, pair, diags);
        setup->engine_options.threads = (int)pair[0];
    } else {
        cmb_suggestion suggestion = {.typed = name};

        for (const cmb_option *option = cmb_setup_options; option->name; option++)
            cmb_suggestion_offer(&suggestion, option->name);
        cmb_fail(diags, "no set-up option named '%s'", name);
        if (suggestion.best)
            cmb_hint(diags, "did you mean '%s'?", suggestion.best);
    }
    return ok;
}

bool cmb_setup_set(cmb_setup *setup, const char *name, const char *value, cmb_diags *diags)
{
    const struct {
        const char *name, **place;
    } strings[] = {{"pick", &setup->pick},
                   {"rule", &setup->rule},
                   {"pattern", &setup->pattern},
                   {"tune", &setup->engine_options.tuning}};
    static const struct {
        const char *name;
        bool (*set)(cmb_setup *setup, const char *text, cmb_diags *diags);
    } others[] = {{"edge", set_edge},
                  {"soup", set_soup},
                  {"engine", set_engine},
                  {"press", add_press},
                  {"memory", set_memory}};

    for (size_t i = 0; i < CMB_COUNT(strings); i++) {
        if (strcmp(name, strings[i].name) == 0) {
            *strings[i].place = cmb_arena_strdup(&setup->arena, value);
            return true;
        }
    }
    for (size_t i = 0; i < CMB_COUNT(others); i++) {
        if (strcmp(name, others[i].name) == 0)
            return others[i].set(setup, value, diags);
    }
    if (strcmp(name, "pitch") == 0)
        return parse_point("--pitch", value, 0, &setup->pitch, diags);
    if (strcmp(name, "origin") == 0)
        return parse_point("--origin", value, -CMB_LIMIT_POSITION, &setup->origin, diags);
    return set_number(setup, name, value, diags);
}

void cmb_setup_free(cmb_setup *setup)
{
    free(setup->presses.items);
    cmb_arena_free(&setup->arena);
    *setup = (cmb_setup){0};
}
