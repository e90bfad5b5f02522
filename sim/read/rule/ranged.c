/* Larger than Life, in the notations of MCell, of Kellie Evans and of Golly 4. */
#include <string.h>

#include "read/rule/notation.h"

#define TEXT_OF(number) #number
#define NUMBER_TEXT(number) TEXT_OF(number)

static const char usage[] = "Larger than Life is written like R5,C0,M1,S34..58,B34..45,NM";

typedef struct ranged_draft {
    int range, middle, highest_count;
    char shape;
    bool has_backward_span;
    bool counts[2][CMB_MAX_NEIGHBORS + 1]; /* for birth and survival, with the middle cell if that counts */
} ranged_draft;

static void add_counts(ranged_draft *d, int state, int first, int last)
{
    d->highest_count = CMB_MAX(d->highest_count, last);
    d->has_backward_span |= first > last;
    for (int count = first; count <= CMB_MIN(last, CMB_MAX_NEIGHBORS); count++)
        d->counts[state][count] = true;
}

/* counts = [span {"," span}] ; span = number [(".." | "-") number] */
static bool read_counts(ranged_draft *d, int state, const char **at)
{
    while (cmb_is_digit(**at)) {
        int first = cmb_read_digits(at), last = first;

        if (**at == '-' || strncmp(*at, "..", 2) == 0) {
            *at += **at == '-' ? 1 : 2;
            if (!cmb_is_digit(**at))
                return false;
            last = cmb_read_digits(at);
        }
        add_counts(d, state, first, last);
        if (**at != ',' || !cmb_is_digit((*at)[1]))
            break;
        ++*at;
    }
    return true;
}

static bool accept_field(const char **at, char letter)
{
    bool found = (*at)[0] == ',' && (*at)[1] == letter;

    *at += found ? 2 : 0;
    return found;
}

/* "R" range ",C" states [",M" middle] ",S" counts ",B" counts [",N" shape] */
static bool read_lettered(ranged_draft *d, cmb_rule *rule, const char *at)
{
    d->range = cmb_read_digits(&at);
    if (!accept_field(&at, 'C'))
        return false;
    rule->states = cmb_read_digits(&at);
    d->middle = accept_field(&at, 'M') ? cmb_read_digits(&at) : 0;
    if (!accept_field(&at, 'S') || !read_counts(d, 1, &at) || !accept_field(&at, 'B') ||
        !read_counts(d, 0, &at))
        return false;
    if (accept_field(&at, 'N') && (d->shape = *at) != '\0')
        at++;
    return !*at && d->middle <= 1 && d->shape;
}

/* range "," least birth "," most birth "," least survival "," most survival */
static bool read_numbers(ranged_draft *d, const char *at)
{
    int numbers[5];

    for (size_t i = 0; i < CMB_COUNT(numbers); i++) {
        if ((i && !cmb_accept(&at, ',')) || !cmb_is_digit(*at))
            return false;
        numbers[i] = cmb_read_digits(&at);
    }
    d->range = numbers[0];
    d->middle = 1;
    add_counts(d, 0, numbers[1], numbers[2]);
    add_counts(d, 1, numbers[3], numbers[4]);
    return !*at;
}

static bool is_within(const ranged_draft *d, int dx, int dy)
{
    if (d->shape == 'N')
        return abs(dx) + abs(dy) <= d->range;
    return d->shape == 'M' || dx * dx + dy * dy <= d->range * (d->range + 1);
}

const char *cmb_read_larger_than_life(cmb_rule *rule, const char *text)
{
    ranged_draft d = {.shape = 'M'};

    if (strlen(text) >= sizeof rule->name)
        return "it is longer than 255 characters";
    if (*text == 'R' ? !read_lettered(&d, rule, text + 1) : !read_numbers(&d, text))
        return usage;
    if (d.range < 1 || d.range > CMB_LIMIT_RULE_RANGE)
        return "its range must be from 1 to the limit of " NUMBER_TEXT(CMB_LIMIT_RULE_RANGE);
    if (d.has_backward_span)
        return "a span of counts must start with the lower one";
    if (!strchr("MNC", d.shape))
        return "its neighbourhood must be NM (a square), NN (a diamond) or NC (a circle)";
    rule->family = CMB_RANGED;
    rule->states = CMB_MAX(rule->states, 2);
    for (int dy = -d.range; dy <= d.range; dy++) {
        for (int dx = -d.range; dx <= d.range; dx++) {
            if ((dx || dy) && is_within(&d, dx, dy))
                rule->neighbors[rule->neighbor_count++] = (cmb_offset){dx, dy};
        }
    }
    for (int live = 0; live <= rule->neighbor_count; live++) {
        rule->lives[0][live] = d.counts[0][live];
        rule->lives[1][live] = d.counts[1][live + d.middle];
    }
    snprintf(rule->name, sizeof rule->name, "%s", text);
    return d.highest_count > rule->neighbor_count + 1 ? CMB_TOO_MANY_NEIGHBORS : NULL;
}
