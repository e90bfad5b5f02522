/* Rules in which it matters which neighbours live: Hensel's letters, MAP strings and Wolfram's numbers. */
#include <ctype.h>
#include <string.h>

#include "base/base64.h"
#include "read/rule/notation.h"

enum { NW = 1, N = 2, NE = 4, W = 8, E = 16, SW = 32, S = 64, SE = 128, ALL = 255 };

/* One shape for each letter, in alphabetical order. The others are its turns and mirror images. From five
 * neighbours on, a letter stands for the dead ones. */
static const struct {
    char letter;
    uint8_t shape;
} letters[] = {
    {'c', NW},
    {'e', N},
    {'a', NW | N},
    {'c', NW | NE},
    {'e', N | W},
    {'i', W | E},
    {'k', NW | E},
    {'n', NE | SW},
    {'a', NW | N | W},
    {'c', NW | NE | SW},
    {'e', N | W | E},
    {'i', NW | N | NE},
    {'j', N | NE | W},
    {'k', N | E | SW},
    {'n', NW | NE | W},
    {'q', N | NE | SW},
    {'r', NW | W | E},
    {'y', NW | E | SW},
    {'a', NW | N | NE | W},
    {'c', NW | NE | SW | SE},
    {'e', N | W | E | S},
    {'i', NW | NE | W | E},
    {'j', N | W | E | SW},
    {'k', NW | N | E | SW},
    {'n', NW | N | NE | SW},
    {'q', N | NE | E | SW},
    {'r', NW | N | W | E},
    {'t', NW | W | E | SW},
    {'w', N | NE | W | SW},
    {'y', NW | NE | E | SW},
    {'z', NE | W | E | SW},
};

/* Moves the neighbour of each bit to the bit that `places` gives. */
static int moved(int shape, const uint8_t places[8])
{
    int result = 0;

    for (int bit = 0; bit < 8; bit++)
        result |= shape >> bit & 1 ? places[bit] : 0;
    return result;
}

static int turned(int shape)
{
    return moved(shape, (const uint8_t[]){NE, E, SE, N, S, NW, W, SW});
}

static int mirrored(int shape)
{
    return moved(shape, (const uint8_t[]){NE, N, NW, E, W, SE, S, SW});
}

/* The shape that the row of `letters` has with that many live neighbours, or -1 if it is for another count.
 */
static int shape_of(size_t row, int count)
{
    if (__builtin_popcount(letters[row].shape) != CMB_MIN(count, 8 - count))
        return -1;
    return count > 4 ? ALL - letters[row].shape : letters[row].shape;
}

/* False if there is no such letter. */
static bool set_letter(bool *shapes, int count, char letter, bool value)
{
    for (size_t row = 0; row < CMB_COUNT(letters); row++) {
        int shape = letters[row].letter == tolower(letter) ? shape_of(row, count) : -1;

        for (int turn = 0; turn < 4 && shape >= 0; turn++, shape = turned(shape))
            shapes[shape] = shapes[mirrored(shape)] = value;
        if (shape >= 0)
            return true;
    }
    return false;
}

/* shapes = {digit [["-"] letter {letter}]} */
const char *cmb_read_shapes(bool *shapes, const char **at)
{
    while (cmb_is_digit(**at)) {
        int count = *(*at)++ - '0';
        bool except = cmb_accept(at, '-'), named[CMB_SHAPE_COUNT] = {false};
        size_t length = strspn(*at, "ACEIJKNQRTWYZ");

        if (count > 8)
            return CMB_TOO_MANY_NEIGHBORS;
        for (size_t i = 0; i < length; i++) {
            if (!set_letter(named, count, *(*at)++, true))
                return "one of its letters names no shape of that many neighbours";
        }
        for (int shape = 0; shape < CMB_SHAPE_COUNT; shape++)
            shapes[shape] |=
                __builtin_popcount((unsigned)shape) == count && (length ? named[shape] != except : true);
    }
    return NULL;
}

void cmb_put_shapes(cmb_text *out, const bool *shapes)
{
    for (int count = 0; count <= 8; count++) {
        char with[16] = "", without[16] = "";

        for (size_t row = 0; row < CMB_COUNT(letters); row++) {
            int shape = shape_of(row, count);

            if (shape >= 0)
                *strchr(shapes[shape] ? with : without, '\0') = letters[row].letter;
        }
        if (!*without && shapes[(1 << count) - 1])
            cmb_text_printf(out, "%d", count);
        else if (strlen(with) > strlen(without) + 1)
            cmb_text_printf(out, "%d-%s", count, without);
        else if (*with)
            cmb_text_printf(out, "%d%s", count, with);
    }
}

bool cmb_rule_is_isotropic(const cmb_rule *rule)
{
    for (int state = 0; state < 2; state++) {
        const bool *shapes = rule->lives[state];

        for (int shape = 0; shape < CMB_SHAPE_COUNT; shape++) {
            if (shapes[shape] != shapes[turned(shape)] || shapes[shape] != shapes[mirrored(shape)])
                return false;
        }
    }
    return rule->neighborhood == CMB_MOORE;
}

/* A MAP string numbers its cases by the cells row by row, the first being the highest bit. Golly has the rows
 * of a hexagon from the bottom up, unless the rule gives its number of states. */
static int map_case(const cmb_rule *rule, bool gives_states, int state, int shape)
{
    int number = 0;

    if (rule->neighborhood == CMB_HEXAGONAL && !gives_states)
        shape = shape >> 4 | (shape & 0xC) | (shape & 3) << 4;
    for (int i = 0; i < rule->neighbor_count; i++) {
        if (i == rule->neighbor_count / 2)
            number = number << 1 | state;
        number = number << 1 | (shape >> i & 1);
    }
    return number;
}

void cmb_put_map(cmb_text *out, const cmb_rule *rule)
{
    uint8_t bytes[2 * CMB_SHAPE_COUNT / 8] = {0};
    int cases = 2 << rule->neighbor_count;

    for (int i = 0; i < cases; i++) {
        int number = map_case(rule, false, i % 2, i / 2);

        bytes[number / 8] |= (uint8_t)(rule->lives[i % 2][i / 2] << (7 - number % 8));
    }
    cmb_text_put(out, "MAP");
    cmb_base64_encode(out, bytes, (size_t)cases / 8);
    while (out->items[out->count - 1] == '=')
        out->items[--out->count] = '\0';
}

/* map = base64 ["=="] ["/" states] */
const char *cmb_read_map(cmb_rule *rule, const char *at)
{
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    static const size_t lengths[] = {[CMB_MOORE] = 86, [CMB_HEXAGONAL] = 22, [CMB_VON_NEUMANN] = 6};
    size_t available = strspn(at, alphabet);

    rule->family = CMB_SHAPES;
    rule->neighborhood = available >= lengths[CMB_MOORE]       ? CMB_MOORE
                         : available >= lengths[CMB_HEXAGONAL] ? CMB_HEXAGONAL
                                                               : CMB_VON_NEUMANN;
    size_t length = lengths[rule->neighborhood];
    const char *rest = at + CMB_MIN(length, available);

    rest += strspn(rest, "=");
    bool gives_states = cmb_accept(&rest, '/');

    rule->states = gives_states ? cmb_read_digits(&rest) : 2;
    if (available < length || *rest)
        return "MAP takes 86 characters of base64, or 22 for six neighbours or 6 for four";
    cmb_rule_complete(rule);
    for (int i = 0; i < 2 << rule->neighbor_count; i++) {
        int number = map_case(rule, gives_states, i % 2, i / 2);

        rule->lives[i % 2][i / 2] = (strchr(alphabet, at[number / 6]) - alphabet) >> (5 - number % 6) & 1;
    }
    snprintf(rule->name, sizeof rule->name, gives_states ? "MAP%.*s/%d" : "MAP%.*s", (int)length, at,
             rule->states);
    return NULL;
}

/* As in Golly, each generation is drawn below the last: a cell stays alive, or follows the row above. */
const char *cmb_read_wolfram(cmb_rule *rule, const char *at)
{
    int number = cmb_read_digits(&at);

    if (*at)
        return cmb_unknown_rule;
    if (number > 255)
        return "Wolfram's numbers go up to 255";
    if (number % 2)
        return "an odd Wolfram rule fills all the empty rows at once; a oneDimensional table plays it in one "
               "row";
    *rule = (cmb_rule){.family = CMB_SHAPES, .states = 2};
    for (int shape = 0; shape < CMB_SHAPE_COUNT; shape++) {
        rule->lives[0][shape] = number >> (mirrored(shape) & (NW | N | NE)) & 1;
        rule->lives[1][shape] = true;
    }
    snprintf(rule->name, sizeof rule->name, "W%d", number);
    cmb_rule_complete(rule);
    return NULL;
}
