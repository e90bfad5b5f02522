/* Reading and writing the names of rules, and Golly's bounded-grid suffixes. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/limits.h"
#include "read/rule/notation.h"

static const char turn_letters[] = " NRLU";
static const char golly_ant_prefix[] = "LangtonsAnt_";

static const struct {
    const char *name, *spelling;
} named_rules[] = {
    {"Life", "B3/S23"},         {"HighLife", "B36/S23"},    {"Seeds", "B2/S"},
    {"BriansBrain", "B2/S/C3"}, {"StarWars", "B2/S345/C4"}, {"Langtons-Ant", "ant:RL"},
};

const char *const cmb_rule_extensions[] = {".rule", ".lua"};
const char cmb_unknown_rule[] = "it is not a rule that combsim knows";

int cmb_read_digits(const char **at)
{
    int64_t number = 0;

    for (; isdigit((unsigned char)**at); ++*at)
        number = CMB_MIN(number * 10 + (**at - '0'), INT32_MAX);
    return (int)number;
}

/* move = turn [stride] [">" colour] */
static const char *read_move(cmb_ant_move *move, const char **at)
{
    const char *letter = strchr(turn_letters + 1, **at);

    if (!letter)
        return "each colour of an ant starts with a turn: R, L, U or N";
    ++*at;
    *move = (cmb_ant_move){(int)(letter - turn_letters), 1, -1};
    if (isdigit((unsigned char)**at))
        move->stride = cmb_read_digits(at);
    if (move->stride > CMB_LIMIT_WIRE_OFFSET)
        return "a stride is 64 cells at most";
    if (cmb_accept(at, '>')) {
        if (!isdigit((unsigned char)**at))
            return "'>' must be followed by the number of a colour";
        move->next_color = cmb_read_digits(at);
    }
    return NULL;
}

/* ant = move {[","] move} */
static const char *read_ant(cmb_rule *rule, const char *at)
{
    rule->family = CMB_ANT;
    for (; *at; cmb_accept(&at, ',')) {
        if (rule->colors == CMB_MAX_COLORS)
            return "an ant has 32 colours at most";
        const char *problem = read_move(&rule->moves[rule->colors++], &at);

        if (problem)
            return problem;
    }
    for (int color = 0; color < rule->colors; color++) {
        int *next = &rule->moves[color].next_color;

        if (*next >= rule->colors)
            return "it leaves a colour that it has no turn for (colours count from 0)";
        *next = *next < 0 ? (color + 1) % rule->colors : *next;
    }
    cmb_rule_complete(rule);
    return rule->colors ? NULL : "an ant needs a turn for each colour";
}

static void read_neighborhood(cmb_rule *rule, const char **at)
{
    if (rule->neighborhood == CMB_MOORE && (**at == 'V' || **at == 'H'))
        rule->neighborhood = *(*at)++ == 'V' ? CMB_VON_NEUMANN : CMB_HEXAGONAL;
}

/* Hensel's letters are for eight neighbours, so only counts are taken from the shapes of other rules. */
static const char *count_neighbors(cmb_rule *rule)
{
    for (int shape = 0; shape < CMB_SHAPE_COUNT; shape++) {
        int live = __builtin_popcount((unsigned)shape);

        for (int state = 0; state < 2; state++) {
            if (rule->lives[state][shape] == rule->lives[state][(1 << live) - 1])
                continue;
            rule->family = CMB_SHAPES;
            rule->birth = rule->survival = 0;
            return rule->neighborhood == CMB_MOORE ? NULL : "Hensel's letters need all eight neighbours";
        }
        rule->birth |= (uint32_t)rule->lives[0][shape] << live;
        rule->survival |= (uint32_t)rule->lives[1][shape] << live;
    }
    memset(rule->lives, 0, sizeof rule->lives);
    return (rule->birth | rule->survival) >> (rule->neighbor_count + 1) ? CMB_TOO_MANY_NEIGHBORS : NULL;
}

/* Up to three parts. One without a letter is the first missing of survival, birth and states. */
static const char *read_births_and_survivals(cmb_rule *rule, const char *at)
{
    enum { SURVIVAL, BIRTH, STATES, PARTS };
    static const char letters[] = "SBCG";
    bool seen[PARTS] = {false}, separated = true;

    if (!strpbrk(at, "BS/_") || (!strchr(at, '/') && strspn(at, "BS") < strcspn(at, "0123456789_#GCVH")))
        return cmb_unknown_rule;
    rule->states = 2;
    while (*at || separated) {
        const char *letter = *at ? strchr(letters, *at == '#' ? 'C' : *at) : NULL, *problem = NULL;
        int part = letter ? CMB_MIN((int)(letter - letters), STATES) : SURVIVAL;

        while (!letter && part < STATES && seen[part])
            part++;
        if (seen[part] || (!letter && !separated))
            return "it does not read as births, survivals and states";
        seen[part] = true;
        at += letter != NULL;
        if (part == STATES)
            rule->states = cmb_read_digits(&at);
        else
            problem = cmb_read_shapes(rule->lives[part == SURVIVAL], &at);
        if (problem)
            return problem;
        read_neighborhood(rule, &at);
        separated = cmb_accept(&at, '/') || cmb_accept(&at, '_');
    }
    cmb_rule_complete(rule);
    return count_neighbors(rule);
}

/* The caller frees it. */
static char *without_blanks(const char *text)
{
    cmb_text plain = {0}, out = {0};

    cmb_text_put_plain_blanks(&plain, text, strlen(text));
    CMB_EACH (const char, c, plain) {
        if (!isspace((unsigned char)*c))
            cmb_text_putc(&out, *c);
    }
    cmb_text_free(&plain);
    return cmb_text_take(&out);
}

static char *to_capitals(char *text)
{
    for (char *c = text; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return text;
}

/* In B2S34C5, unlike B2/S34c5 and b2s34c5, the C is no letter of Hensel's. '#' then takes its place. */
static void mark_states(char *text)
{
    char *mark = strrchr(text, 'C');

    if (mark && isdigit((unsigned char)mark[1]) && !strpbrk(text, "/_"))
        *mark = '#';
}

static const char *spelling_of(const char *name)
{
    for (size_t i = 0; i < CMB_COUNT(named_rules); i++) {
        if (strcasecmp(name, named_rules[i].name) == 0)
            return named_rules[i].spelling;
    }
    return NULL;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

/* Changes the text. */
static const char *read_rule(cmb_rule *rule, char *text)
{
    if (starts_with(text, "MAP"))
        return cmb_read_map(rule, text + strlen("MAP"));
    if (starts_with(text, "ant:"))
        return read_ant(rule, to_capitals(text) + strlen("ant:"));
    if (starts_with(text, golly_ant_prefix))
        return read_ant(rule, to_capitals(text) + strlen(golly_ant_prefix));
    if (strcasecmp(text, "WireWorld") == 0) {
        *rule = (cmb_rule){.family = CMB_WIREWORLD, .states = 4};
        cmb_rule_complete(rule);
        return NULL;
    }
    if (strchr(text, '#'))
        return cmb_unknown_rule;
    if (strchr(text, ','))
        return cmb_read_larger_than_life(rule, to_capitals(text));
    if (starts_with(text, "W") && isdigit((unsigned char)text[1]))
        return cmb_read_wolfram(rule, text + 1);
    mark_states(text);
    return read_births_and_survivals(rule, to_capitals(text));
}

const char *cmb_rule_read_notation(cmb_rule *rule, const char *text)
{
    char *copy = without_blanks(text);

    copy[cmb_rule_name_length(copy)] = '\0';
    const char *spelling = spelling_of(copy);

    if (spelling) {
        free(copy);
        copy = cmb_strdup(spelling);
    }
    *rule = (cmb_rule){0};
    const char *problem = read_rule(rule, copy);

    free(copy);
    if (!problem && (rule->states < 2 || rule->states > CMB_MAX_STATES))
        return "a rule has from 2 to 256 states";
    if (!problem && rule->name[0])
        cmb_rule_simplify(rule);
    return problem;
}

bool cmb_rule_is_word(const char *name)
{
    return spelling_of(name) || strcasecmp(name, "WireWorld") == 0 || starts_with(name, golly_ant_prefix);
}

static size_t extension_before(const char *text, size_t end)
{
    for (size_t i = 0; i < CMB_COUNT(cmb_rule_extensions); i++) {
        size_t length = strlen(cmb_rule_extensions[i]);

        if (end > length && starts_with(text + end - length, cmb_rule_extensions[i]))
            return length;
    }
    return 0;
}

size_t cmb_rule_extension_length(const char *text)
{
    return extension_before(text, cmb_rule_name_length(text));
}

size_t cmb_rule_name_length(const char *text)
{
    const char *last = strrchr(text, ':');

    /* A file's path may hold colons of its own. */
    if (extension_before(text, strlen(text)))
        return strlen(text);
    if (last && extension_before(text, (size_t)(last - text)))
        return (size_t)(last - text);
    const char *ant = strcasestr(text, "ant:");
    bool is_ant = ant == text + strspn(text, " ");

    return (size_t)(strchrnul(is_ant ? ant + strlen("ant:") : text, ':') - text);
}

bool cmb_rule_refuse(const char *text, const char *place, const char *problem, cmb_diags *diags)
{
    return cmb_fail(diags, "%s%scannot run the rule '%.100s': %s", place ? place : "", place ? ": " : "",
                    text, problem);
}

bool cmb_rule_parse(cmb_rule *rule, const char *text, const char *place, cmb_diags *diags)
{
    const char *problem = cmb_rule_read_notation(rule, text);

    if (!problem)
        return true;
    cmb_rule_refuse(text, place, problem, diags);
    return cmb_hint(diags, CMB_RULES_LOOK_LIKE);
}

bool cmb_rule_parse_bare(cmb_rule *rule, const char *text, cmb_diags *diags)
{
    return cmb_rule_parse(rule, text, NULL, diags) && cmb_rule_check_bare(text, diags);
}

bool cmb_rule_check_bare(const char *text, cmb_diags *diags)
{
    cmb_grid grid;

    if (!cmb_rule_parse_grid(&grid, text, NULL, diags))
        return false;
    return grid.width == 0 ||
           cmb_fail(diags,
                    "the rule '%.100s' names a grid, but there is no board here to give it to: use '%.*s'",
                    text, (int)cmb_rule_name_length(text), text);
}

/* side = number [("+" | "-") shift] */
static int64_t read_side(const char **at, bool *shifted)
{
    int side = cmb_read_digits(at);

    if (cmb_accept(at, '+') || cmb_accept(at, '-'))
        *shifted |= cmb_read_digits(at) != 0;
    return side;
}

/* suffix = ("P" | "T") side ["," side] */
static const char *read_grid(cmb_grid *grid, const char *at)
{
    bool shifted = false;

    if (*at != 'P' && *at != 'T')
        return "of the bounded grids, only planes (:P) and tori (:T) are simulated";
    grid->edge = *at++ == 'T' ? CMB_EDGE_WRAP : CMB_EDGE_DEAD;
    grid->width = read_side(&at, &shifted);
    grid->height = cmb_accept(&at, ',') ? read_side(&at, &shifted) : grid->width;
    if (*at)
        return "a bounded grid is written like :T30,20";
    if (shifted)
        return "a shifted torus is not simulated";
    if (grid->width == 0 && grid->height == 0)
        *grid = (cmb_grid){0};
    if ((grid->width == 0) != (grid->height == 0))
        return "a grid that is endless in one direction only is not simulated";
    return CMB_MAX(grid->width, grid->height) > CMB_LIMIT_GRID_SIDE ? "its grid is too large" : NULL;
}

bool cmb_rule_parse_grid(cmb_grid *grid, const char *text, const char *place, cmb_diags *diags)
{
    char *copy = to_capitals(without_blanks(text));
    const char *suffix = copy + cmb_rule_name_length(copy);

    *grid = (cmb_grid){0};
    const char *problem = suffix[0] && suffix[1] ? read_grid(grid, suffix + 1) : NULL;

    free(copy);
    return !problem || cmb_rule_refuse(text, place, problem, diags);
}

static void put_counts(cmb_text *out, const char *prefix, const cmb_rule *rule, int state)
{
    uint32_t counts = state ? rule->survival : rule->birth;

    cmb_text_put(out, prefix);
    if (rule->family == CMB_SHAPES)
        cmb_put_shapes(out, rule->lives[state]);
    for (int count = 0; counts >> count; count++) {
        if (counts >> count & 1)
            cmb_text_putc(out, (char)('0' + count));
    }
}

static void put_neighborhood(cmb_text *out, const cmb_rule *rule)
{
    if (rule->neighborhood != CMB_MOORE)
        cmb_text_putc(out, rule->neighborhood == CMB_HEXAGONAL ? 'H' : 'V');
}

/* Whether turns alone describe the ant. */
static bool is_plain_ant(const cmb_rule *rule)
{
    for (int color = 0; color < rule->colors; color++) {
        if (rule->moves[color].stride != 1 || rule->moves[color].next_color != (color + 1) % rule->colors)
            return false;
    }
    return rule->family == CMB_ANT;
}

static void put_moves(cmb_text *out, const cmb_rule *rule)
{
    for (int color = 0; color < rule->colors; color++) {
        const cmb_ant_move *move = &rule->moves[color];

        cmb_text_printf(out, "%s%c", color && !is_plain_ant(rule) ? "," : "", turn_letters[move->turn]);
        if (move->stride != 1)
            cmb_text_printf(out, "%d", move->stride);
        if (move->next_color != (color + 1) % rule->colors)
            cmb_text_printf(out, ">%d", move->next_color);
    }
}

void cmb_rule_put_name(cmb_text *out, const cmb_rule *rule)
{
    if (rule->name[0]) {
        cmb_text_put(out, rule->name);
    } else if (rule->family == CMB_SHAPES && !cmb_rule_is_isotropic(rule)) {
        cmb_put_map(out, rule);
    } else if (rule->family == CMB_WIREWORLD) {
        cmb_text_put(out, "WireWorld");
    } else if (rule->family == CMB_ANT) {
        cmb_text_put(out, "ant:");
        put_moves(out, rule);
    } else {
        put_counts(out, "B", rule, 0);
        put_counts(out, "/S", rule, 1);
        if (rule->states > 2)
            cmb_text_printf(out, "/C%d", rule->states);
        put_neighborhood(out, rule);
    }
}

const cmb_rule *cmb_rule_for_file(cmb_rule *rule, const char *text)
{
    text = text && cmb_rule_name_length(text) ? text : "UnknownRule";
    if (!cmb_rule_parse(rule, text, NULL, NULL))
        *rule = (cmb_rule){0};
    rule->text = text;
    return rule;
}

static size_t stem_length(const char *text)
{
    return cmb_rule_name_length(text) - cmb_rule_extension_length(text);
}

void cmb_rule_put_golly_name(cmb_text *out, const cmb_rule *rule)
{
    if (rule->states == 0) {
        cmb_text_put_printable(out, rule->text, stem_length(rule->text));
    } else if (rule->name[0]) {
        cmb_text_append(out, rule->name, stem_length(rule->name));
    } else if (is_plain_ant(rule) && rule->colors == 2 && rule->moves[0].turn == CMB_TURN_RIGHT &&
               rule->moves[1].turn == CMB_TURN_LEFT) {
        cmb_text_put(out, "Langtons-Ant");
    } else if (is_plain_ant(rule)) {
        cmb_text_put(out, golly_ant_prefix);
        put_moves(out, rule);
    } else if ((rule->family == CMB_TOTALISTIC || rule->family == CMB_SHAPES) && rule->states > 2) {
        put_counts(out, "", rule, 1);
        put_counts(out, "/", rule, 0);
        cmb_text_printf(out, "/%d", rule->states);
        put_neighborhood(out, rule);
    } else {
        cmb_rule_put_name(out, rule);
    }
}

void cmb_rule_put_header(cmb_text *out, const cmb_rule *rule, cmb_grid grid)
{
    const char *own = rule->text ? rule->text + cmb_rule_name_length(rule->text) : "";

    cmb_rule_put_golly_name(out, rule);
    if (grid.edge != CMB_EDGE_OPEN && grid.width == 0)
        cmb_text_put_printable(out, own, strlen(own));
    else if (grid.edge != CMB_EDGE_OPEN)
        cmb_text_printf(out, ":%c%lld,%lld", grid.edge == CMB_EDGE_WRAP ? 'T' : 'P', (long long)grid.width,
                        (long long)grid.height);
}
