/* Reading the set-up options from their text. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/limits.h"
#include "base/number.h"
#include "workspace/load.h"
#include "workspace/setup.h"

enum { MOST_THREADS = 256 };

const cmb_option cmb_circuit_options[] = {
    CMB_OPTION("grid", "WxH", "repeat the cell or the blueprint"),
    CMB_OPTION("edge", "dead|wrap|open",
               "nothing beyond the border, a torus, or the endless plane that a pattern with no grid gets"),
    CMB_OPTION("pitch", "WxH", "the spacing of a blueprint's copies, in tiles"),
    CMB_OPTION("pick", "ENTRY", "one blueprint of a book, by index or label"),
    CMB_OPTION("param", "NAME=VALUE", "a parameter's number or signal; `check` lists them",
               .traits = CMB_OPTION_REPEATS),
    CMB_OPTION("game-data", "FILE", "the game's data-raw-dump.json, for parameters that depend on recipes"),
    CMB_OPTION("rule", "RULE", "without CIRCUIT, the rule whose generated cell to run"),
    CMB_RULES_OPTION,
    CMB_OPTION("long-wires", "drop|keep", "whether a blueprint's wires conduct beyond their reach (drop)"),
    {0},
};

const cmb_option cmb_setup_options[] = {
    CMB_OPTION("origin", "X,Y", "where the first copy's (0, 0) goes"),
    CMB_OPTION("pattern", "FILE", "generation 0: a pattern file, or a classic's name"),
    CMB_OPTION("at", "X,Y", "the pattern's top-left cell, from 0 (centred on a grid)"),
    CMB_OPTION("soup", "DENSITY", "a random generation 0, as 0.35 or 35%"),
    CMB_OPTION("seed", "N", "for the soup and for random selectors"),
    CMB_OPTION("press", "ID@TICK", "that constant or button is on its wires at that one tick",
               .traits = CMB_OPTION_REPEATS),
    CMB_OPTION("set", "ID:SIGNAL=VALUE@TICK",
               "that machine, chest or constant emits the value from that tick (0) on",
               .traits = CMB_OPTION_REPEATS),
    CMB_OPTION("pulse", "ID:SIGNAL=VALUE@TICK", "the same for that one tick", .traits = CMB_OPTION_REPEATS),
    CMB_OPTION("stimulus", "FILE", "the same as --set from a CSV table, with the headings tick,ID:SIGNAL,...",
               .traits = CMB_OPTION_REPEATS),
    CMB_OPTION("script", "FILE", "a game console command; all share one Lua state",
               .traits = CMB_OPTION_REPEATS),
    CMB_OPTION("settle", "N", "ticks between two scripts (60)", .needs = "script"),
    CMB_OPTION("select", "ID", "the entity under the player's cursor, for scripts"),
    CMB_OPTION("script-output", "DIR", "the folder in which scripts may write files"),
    CMB_OPTION("script-time", "SECONDS", "a script's time limit (10, and more on a large grid)"),
    CMB_OPTION("engine", "NAME", "auto, reference, event, lattice or hashlife"),
    CMB_OPTION("threads", "N", "how many threads an engine may use (one a core)"),
    CMB_OPTION("memory", "SIZE", "what an open board may take, as 500M or 2G"),
    CMB_OPTION("tune", "LIST", "engine switches for benchmarks, which never change a result"),
    {0},
};

static const cmb_option *const tables[] = {cmb_circuit_options, cmb_setup_options, NULL};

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

const char *const cmb_edge_names[] = {
    [CMB_EDGE_DEAD] = "dead", [CMB_EDGE_WRAP] = "wrap", [CMB_EDGE_OPEN] = "open", NULL};

static bool set_edge(cmb_setup *setup, const char *text, cmb_diags *diags)
{
    int edge = 0;

    if (!cmb_parse_choice("edge", text, cmb_edge_names, &edge, diags))
        return false;
    setup->grid.edge = (cmb_edge)edge;
    setup->has_edge = true;
    return true;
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

static bool set_tuning(cmb_setup *setup, const char *text, cmb_diags *diags)
{
    static const char *const switches[] = {"tier=interpreted", "tier=native", "vector=portable",
                                           "vector=avx2",      "skip=off",    "minimise=always",
                                           "fold=off",         "fold=always", NULL};
    int known;

    for (const char *at = text; *at; at += strcspn(at, ","), at += *at == ',') {
        if (!cmb_parse_choice("tune", cmb_arena_strndup(&setup->arena, at, strcspn(at, ",")), switches,
                              &known, diags))
            return false;
    }
    setup->engine_options.tuning = text;
    return true;
}

/* The value lasts as long as the set-up. */
static bool set_known(cmb_setup *setup, const cmb_given *given, cmb_diags *diags)
{
    const char *text = given->value;
    int64_t pair[2] = {0};
    bool ok = true;

    if (cmb_given_is(given, "pick")) {
        setup->pick = text;
    } else if (cmb_given_is(given, "rule")) {
        setup->rule = text;
    } else if (cmb_given_is(given, "rules")) {
        ok = cmb_rule_check_folder(text, diags);
        setup->rules = ok ? text : setup->rules;
    } else if (cmb_given_is(given, "pattern")) {
        setup->pattern = text;
    } else if (cmb_is_among(given->option->name, "set pulse stimulus")) {
        CMB_PUSH(setup->stimuli, *given);
    } else if (cmb_given_is(given, "script")) {
        CMB_PUSH(setup->scripts, text);
    } else if (cmb_given_is(given, "param")) {
        CMB_PUSH(setup->arguments, text);
    } else if (cmb_given_is(given, "game-data")) {
        setup->game_data = text;
    } else if (cmb_given_is(given, "select")) {
        setup->selected = text;
    } else if (cmb_given_is(given, "script-output")) {
        setup->script_folder = text;
    } else if (cmb_given_is(given, "grid")) {
        ok = cmb_parse_integer_pair("--grid", text, 1, CMB_LIMIT_GRID_SIDE, pair, diags);
        setup->grid = ok ? (cmb_grid){pair[0], pair[1], setup->grid.edge} : setup->grid;
    } else if (cmb_given_is(given, "at")) {
        ok = setup->has_at =
            cmb_parse_integer_pair("--at", text, -CMB_LIMIT_COORDINATE, CMB_LIMIT_COORDINATE, pair, diags);
        setup->at_x = pair[0];
        setup->at_y = pair[1];
    } else if (cmb_given_is(given, "seed")) {
        ok = setup->has_seed = cmb_parse_integer("--seed", text, 0, INT64_MAX, pair, diags);
        setup->seed = (uint64_t)pair[0];
    } else if (cmb_given_is(given, "threads")) {
        ok = cmb_parse_integer("--threads", text, 1, MOST_THREADS, pair, diags);
        setup->engine_options.threads = (int)pair[0];
    } else if (cmb_given_is(given, "settle")) {
        ok = setup->has_settle =
            cmb_parse_integer("--settle", text, 0, CMB_LIMIT_TICK, &setup->settle, diags);
    } else if (cmb_given_is(given, "script-time")) {
        ok = cmb_parse_integer("--script-time", text, 1, INT32_MAX, &setup->script_seconds, diags);
    } else if (cmb_given_is(given, "long-wires")) {
        int drops = 1;

        ok = cmb_parse_choice("long-wires", text, (const char *const[]){"keep", "drop", NULL}, &drops, diags);
        setup->keeps_long_wires = !drops;
    } else if (cmb_given_is(given, "pitch")) {
        ok = parse_point("--pitch", text, 0, &setup->pitch, diags);
    } else {
        ok = parse_point("--origin", text, -CMB_LIMIT_POSITION, &setup->origin, diags);
    }
    return ok;
}

bool cmb_setup_set(cmb_setup *setup, const char *name, const char *value, cmb_diags *diags)
{
    static const struct {
        const char *name;
        bool (*set)(cmb_setup *setup, const char *text, cmb_diags *diags);
    } readers[] = {{"edge", set_edge},   {"soup", set_soup},     {"engine", set_engine},
                   {"press", add_press}, {"memory", set_memory}, {"tune", set_tuning}};
    const char *meant;
    cmb_given given = {cmb_option_find(tables, name, &meant), cmb_arena_strdup(&setup->arena, value)};

    if (!given.option) {
        cmb_fail(diags, "no set-up option named '%s'", name);
        return meant && cmb_hint(diags, "did you mean '%s'?", meant);
    }
    for (size_t i = 0; i < CMB_COUNT(readers); i++) {
        if (cmb_given_is(&given, readers[i].name))
            return readers[i].set(setup, given.value, diags);
    }
    return set_known(setup, &given, diags);
}

/* A rule may stand where the circuit would, for the cell that is generated for it. */
static bool take_rule_operand(cmb_setup *setup, cmb_diags *diags)
{
    const char *name = setup->circuit;

    if (!name || (cmb_circuit_exists(name) && !cmb_rule_extension_length(name)) ||
        !cmb_rule_is_known(name, &(cmb_rule_finder){.beside = {setup->pattern ? setup->pattern : "."},
                                                    .folder = setup->rules}))
        return true;
    if (setup->rule)
        return cmb_fail(diags, "%s is a rule, and --rule gives another", name);
    setup->rule = name;
    setup->circuit = NULL;
    return true;
}

bool cmb_setup_read(cmb_setup *setup, const cmb_options *options, cmb_diags *diags)
{
    const char *game = cmb_options_get(options, "game"), *meant;

    setup->options = options;
    setup->for_game_1_1 = game && strcmp(game, "1.1") == 0;
    CMB_EACH (const cmb_given, given, options->given) {
        if (cmb_option_find(tables, given->option->name, &meant) &&
            !cmb_setup_set(setup, given->option->name, given->value, diags))
            return false;
    }
    return take_rule_operand(setup, diags);
}

void cmb_setup_free(cmb_setup *setup)
{
    free(setup->presses.items);
    free(setup->stimuli.items);
    free(setup->scripts.items);
    free(setup->arguments.items);
    cmb_arena_free(&setup->arena);
    *setup = (cmb_setup){0};
}
