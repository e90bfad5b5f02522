/* The built-in palettes, and reading a user's. */
#include "view/palette.h"

#include <string.h>

#include "read/rule.h"

typedef struct theme {
    const char *name;
    uint32_t floor, ant;
    uint32_t fading[4]; /* the ground, a live cell, then from the first dying state to the last */
    uint32_t wires[4];  /* the ground, an electron's head, its tail, copper */
    uint32_t distinct[12];
} theme;

static const theme themes[] = {
    {"dark",
     0x0B0D12,
     0xFF2D2D,
     {0x1A1E27, 0xFFE9A3, 0xF08A24, 0x3D2B6B},
     {0x1A1E27, 0x4DB8FF, 0xFFFFFF, 0xC9762B},
     {0x1A1E27, 0xFFE9A3, 0x56B4E9, 0x009E73, 0xCC79A7, 0xE69F00, 0x3465D8, 0xA6E22E, 0x8E5BD9, 0x7FE7DC,
      0x9C6B3F, 0xB8BEC9}},
    {"light",
     0xDDDDDD,
     0xE00000,
     {0xFFFFFF, 0x000000, 0x2F6FD0, 0xD5E5FA},
     {0xFFFFFF, 0x0050E0, 0xE03020, 0xE8B84A},
     {0xFFFFFF, 0x000000, 0x56B4E9, 0x009E73, 0xCC79A7, 0xE69F00, 0x3465D8, 0xA6C22E, 0x8E5BD9, 0x7FE7DC,
      0x9C6B3F, 0x98A0AD}},
};

uint32_t cmb_color_mix(uint32_t from, uint32_t to, int part, int whole)
{
    uint32_t mixed = 0;

    for (int shift = 0; shift < 24; shift += 8) {
        int a = (int)(from >> shift & 0xFF), b = (int)(to >> shift & 0xFF);

        mixed |= (uint32_t)(a + (b - a) * part / whole) << shift;
    }
    return mixed;
}

/* Colours the states from `first` on. If there are more states than colours, they shade through them. */
static void spread(cmb_palette *palette, int first, const uint32_t *colors, int count)
{
    int states = palette->state_count - first;

    for (int i = 0; i < states; i++) {
        int along = i * (count - 1), at = states <= count ? i : along / (states - 1);
        int beyond = states <= count ? 0 : along % (states - 1);

        palette->states[first + i] =
            beyond ? cmb_color_mix(colors[at], colors[at + 1], beyond, states - 1) : colors[at];
    }
}

static void apply_theme(cmb_palette *palette, const theme *chosen, cmb_family family)
{
    palette->floor = chosen->floor;
    palette->ant = chosen->ant;
    memcpy(palette->states, chosen->fading, 2 * sizeof *palette->states);
    if (family == CMB_WIREWORLD)
        spread(palette, 1, chosen->wires + 1, 3);
    else if (family != CMB_ANT && family != CMB_TABLE)
        spread(palette, 2, chosen->fading + 2, 2);
    else
        spread(palette, 1, chosen->distinct + 1, CMB_COUNT(chosen->distinct) - 1);
}

/* Reads "#rgb" or "#rrggbb", with or without the "#". NULL if it is neither. */
static const char *read_color(const char *text, uint32_t *color)
{
    text += strspn(text, " ");
    text += *text == '#';
    size_t digits = strspn(text, "0123456789abcdefABCDEF");

    if (digits != 3 && digits != 6)
        return NULL;
    *color = (uint32_t)strtoul(text, NULL, 16);
    if (digits == 3)
        *color = ((*color & 0xF00) << 8 | (*color & 0xF0) << 4 | (*color & 0xF)) * 0x11;
    return text + digits;
}

static bool apply_list(cmb_palette *palette, const char *text)
{
    uint32_t colors[CMB_MAX_STATES];
    int count = 0;

    do {
        text = count < CMB_MAX_STATES ? read_color(text, &colors[count++]) : NULL;
    } while (text && *text == ',' && *++text);
    if (!text || *text || count < 2)
        return false;
    palette->floor = palette->states[0] = colors[0];
    palette->ant = themes[0].ant;
    spread(palette, 1, colors + 1, count - 1);
    return true;
}

/* Roughly as the eye weighs red, green and blue. */
static int distance_to_states(const cmb_palette *palette, uint32_t color)
{
    int least = INT32_MAX;

    for (int state = 0; state < palette->state_count; state++) {
        int squares = 0;

        for (int part = 0; part < 3; part++) {
            int gap = (int)(color >> 8 * part & 0xFF) - (int)(palette->states[state] >> 8 * part & 0xFF);

            squares += (const int[]){2, 4, 3}[part] * gap * gap;
        }
        least = CMB_MIN(least, squares);
    }
    return least;
}

/* The ant stays red unless a tile is nearly that. It then takes the vivid colour that is least like any. */
static void set_ant_apart(cmb_palette *palette)
{
    enum { PLAINLY_UNLIKE = 40000 };
    static const uint32_t others[] = {0xFF00FF, 0x00FF00, 0x00FFFF, 0x0000FF, 0xFFFF00, 0xFFFFFE, 0x000001};

    for (size_t i = 0; i < CMB_COUNT(others) && distance_to_states(palette, palette->ant) < PLAINLY_UNLIKE;
         i++) {
        if (distance_to_states(palette, others[i]) > distance_to_states(palette, palette->ant))
            palette->ant = others[i];
    }
}

static bool apply_choice(cmb_palette *palette, const char *choice, cmb_family family)
{
    for (size_t i = 0; i < CMB_COUNT(themes); i++) {
        if (!choice || strcmp(choice, themes[i].name) == 0) {
            apply_theme(palette, &themes[i], family);
            return true;
        }
    }
    return apply_list(palette, choice);
}

bool cmb_palette_choose(cmb_palette *palette, const char *choice, const cmb_cell *cell, cmb_diags *diags)
{
    cmb_rule rule;
    bool is_known = cell && cell->rule && cmb_rule_parse(&rule, cell->rule, NULL, NULL);

    *palette = (cmb_palette){.state_count = cell ? cell->fields[0].states : 2,
                             .hexagons = (cell && cell->hexagons) ||
                                         (is_known && rule.neighborhood == CMB_HEXAGONAL)};
    if (apply_choice(palette, choice, is_known ? rule.family : CMB_TABLE)) {
        if (!choice && cell)
            memcpy(palette->states, cell->colors, (size_t)cell->color_count * sizeof *cell->colors);
        set_ant_apart(palette);
        return true;
    }
    cmb_fail(diags, "--palette: cannot read '%s'", choice);
    return cmb_hint(diags, "give dark, light, or two or more colours from state 0 on, such as 000000,ff8800");
}
