/* Reading and writing the names of rules, and Golly's bounded-grid suffixes. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/limits.h"
#include "read/rule.h"

static const char turn_letters[] = " NRLU";
static const char golly_ant_prefix[] = "LangtonsAnt_";

static const struct {
    const char *name, *spelling;
} named_rules[] = {
    {"Life", "B3/S23"},         {"HighLife", "B36/S23"},    {"Seeds", "B2/S"},
    {"BriansBrain", "B2/S/C3"}, {"StarWars", "B2/S345/C4"}, {"Langtons-Ant", "ant:RL"},
};

/* The readers below return what is wrong with the text, or NULL. */

/* Numbers too large for any rule come out as INT32_MAX. */
static int read_number(const char **at)
{
    int64_t number = 0;

    for (; isdigit((unsigned char)**at); ++*at)
        number = CMB_MIN(number * 10 + (**at - '0'), INT32_MAX);
    return (int)number;
}

static bool accept(const char **at, char wanted)
{
    bool found = **at == wanted;

    *at += found;
    return found;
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
        move->stride = read_number(at);
    if (move->stride > CMB_LIMIT_WIRE_OFFSET)
        return "a stride is 64 cells at most";
    if (accept(at, '>')) {
        if (!isdigit((unsigned char)**at))
            return "'>' must be followed by the number of a colour";
        move->next_color = read_number(at);
    }
    return NULL;
}

/* ant = move {[","] move} */
static const char *read_ant(cmb_rule *rule, const char *at)
{
    rule->family = CMB_ANT;
    for (; *at; accept(&at, ',')) {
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
    return rule->colors ? NULL : "an ant needs a turn for each colour";
}

static uint32_t read_counts(const char **at)
{
    uint32_t counts = 0;

    for (; isdigit((unsigned char)**at); ++*at)
        counts |= 1u << (**at - '0');
    return counts;
}

static void read_neighborhood(cmb_rule *rule, const char **at)
{
    if (rule->neighborhood == CMB_MOORE && (**at == 'V' || **at == 'H'))
        rule->neighborhood = *(*at)++ == 'V' ? CMB_VON_NEUMANN : CMB_HEXAGONAL;
}

/* Up to three parts. One without a letter is the first missing of survival, birth and states. */
static const char *read_totalistic(cmb_rule *rule, const char *at)
{
    enum { SURVIVAL, BIRTH, STATES, PARTS };
    static const char letters[] = "SBCG";
    bool seen[PARTS] = {false}, separated = true;

    if (!strpbrk(at, "BS/_"))
        return "it is not a rule that combsim knows";
    rule->states = 2;
    while (*at || separated) {
        const char *letter = *at ? strchr(letters, *at) : NULL;
        int part = letter ? CMB_MIN((int)(letter - letters), STATES) : SURVIVAL;

        while (!letter && part < STATES && seen[part])
            part++;
        if (seen[part] || (!letter && !separated))
            return "it is not a totalistic rule, WireWorld or an ant";
        seen[part] = true;
        at += letter != NULL;
        if (part == STATES)
            rule->states = read_number(&at);
        else
            *(part == BIRTH ? &rule->birth : &rule->survival) = read_counts(&at);
        read_neighborhood(rule, &at);
        separated = accept(&at, '/') || accept(&at, '_');
    }
    return rule->states < 2 || rule->states > CMB_MAX_STATES ? "a rule has from 2 to 256 states" : NULL;
}

static const char *read_rule(cmb_rule *rule, const char *text)
{
    if (strncasecmp(text, "ant:", 4) == 0)
        return read_ant(rule, text + 4);
    if (strncasecmp(text, golly_ant_prefix, strlen(golly_ant_prefix)) == 0)
        return read_ant(rule, text + strlen(golly_ant_prefix));
    if (strcasecmp(text, "WireWorld") != 0)
        return read_totalistic(rule, text);
    *rule = (cmb_rule){.family = CMB_WIREWORLD, .states = 4};
    return NULL;
}

/* In capitals and without spaces. The caller frees it. */
static char *normalized(const char *text)
{
    cmb_text plain = {0}, out = {0};

    cmb_text_put_plain_blanks(&plain, text, strlen(text));
    CMB_EACH (const char, c, plain) {
        if (!isspace((unsigned char)*c))
            cmb_text_putc(&out, (char)toupper((unsigned char)*c));
    }
    cmb_text_free(&plain);
    return cmb_text_take(&out);
}

size_t cmb_rule_name_length(const char *text)
{
    const char *ant = strcasestr(text, "ant:");
    bool is_ant = ant == text + strspn(text, " ");

    return (size_t)(strchrnul(is_ant ? ant + strlen("ant:") : text, ':') - text);
}

static bool refuse(const char *text, const char *place, const char *problem, cmb_diags *diags)
{
    return cmb_fail(diags, "%s%scannot run the rule '%.100s': %s", place ? place : "", place ? ": " : "",
                    text, problem);
}

bool cmb_rule_parse(cmb_rule *rule, const char *text, const char *place, cmb_diags *diags)
{
    char *copy = normalized(text);
    const char *spelling = copy;

    copy[cmb_rule_name_length(copy)] = '\0';
    for (size_t i = 0; i < CMB_COUNT(named_rules); i++) {
        if (strcasecmp(copy, named_rules[i].name) == 0)
            spelling = named_rules[i].spelling;
    }
    *rule = (cmb_rule){0};
    const char *problem = read_rule(rule, spelling);

    free(copy);
    if (!problem) {
        cmb_rule_complete(rule);
        if (rule->family != CMB_TOTALISTIC || !((rule->birth | rule->survival) >> (rule->neighbor_count + 1)))
            return true;
        problem = "it counts more neighbours than a cell has";
    }
    refuse(text, place, problem, diags);
    return cmb_hint(diags, "rules look like B3/S23, B2/S34H, B2/S/C3, WireWorld or ant:R2,L");
}

bool cmb_rule_parse_bare(cmb_rule *rule, const char *text, cmb_diags *diags)
{
    cmb_grid grid;

    if (!cmb_rule_parse(rule, text, NULL, diags) || !cmb_rule_parse_grid(&grid, text, NULL, diags))
        return false;
    return grid.width == 0 ||
           cmb_fail(diags,
                    "the rule '%.100s' names a grid, but there is no board here to give it to: use '%.*s'",
                    text, (int)cmb_rule_name_length(text), text);
}

/* side = number [("+" | "-") shift] */
static int64_t read_side(const char **at, bool *shifted)
{
    int side = read_number(at);

    if (accept(at, '+') || accept(at, '-'))
        *shifted |= read_number(at) != 0;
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
    grid->height = accept(&at, ',') ? read_side(&at, &shifted) : grid->width;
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
    char *copy = normalized(text);
    const char *suffix = copy + cmb_rule_name_length(copy);

    *grid = (cmb_grid){0};
    const char *problem = suffix[0] && suffix[1] ? read_grid(grid, suffix + 1) : NULL;

    free(copy);
    return !problem || refuse(text, place, problem, diags);
}

static void put_counts(cmb_text *out, const char *prefix, uint32_t counts)
{
    cmb_text_put(out, prefix);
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
    if (rule->family == CMB_WIREWORLD) {
        cmb_text_put(out, "WireWorld");
    } else if (rule->family == CMB_ANT) {
        cmb_text_put(out, "ant:");
        put_moves(out, rule);
    } else {
        put_counts(out, "B", rule->birth);
        put_counts(out, "/S", rule->survival);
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

void cmb_rule_put_golly_name(cmb_text *out, const cmb_rule *rule)
{
    if (rule->states == 0) {
        cmb_text_put_printable(out, rule->text, cmb_rule_name_length(rule->text));
    } else if (is_plain_ant(rule) && rule->colors == 2 && rule->moves[0].turn == CMB_TURN_RIGHT &&
               rule->moves[1].turn == CMB_TURN_LEFT) {
        cmb_text_put(out, "Langtons-Ant");
    } else if (is_plain_ant(rule)) {
        cmb_text_put(out, golly_ant_prefix);
        put_moves(out, rule);
    } else if (rule->family == CMB_TOTALISTIC && rule->states > 2) {
        put_counts(out, "", rule->survival);
        put_counts(out, "/", rule->birth);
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
