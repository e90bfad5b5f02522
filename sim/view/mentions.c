#include "view/mentions.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "read/netlist.h"
#include "view/structure.h"

enum { LONGEST_QUOTE = 70 };

typedef struct mention_finder {
    const cmb_circuit *circuit;
    const char *text;
    bool *prototypes; /* those that the text names */
    const char *quality;
} mention_finder;

static bool mentions(const mention_finder *s, const char *words)
{
    return words && (s->text[1] ? strcasestr(words, s->text) != NULL : strcasecmp(words, s->text) == 0);
}

static void find_prototypes(mention_finder *s)
{
    const cmb_signals *signals = &s->circuit->signals;
    size_t length = strcspn(s->text, "@");
    cmb_text name = {0};

    s->quality = s->text[length] ? s->text + length + 1 : NULL;
    s->prototypes = cmb_alloc(signals->prototypes.count, sizeof *s->prototypes);
    for (size_t i = 1; i < signals->prototypes.count; i++) {
        const char *own = signals->prototypes.items[i].name;

        cmb_text_clear(&name);
        cmb_signal_put_name(&name, signals, (cmb_signal)i << CMB_QUALITY_BITS);
        const char *spellings[] = {own, cmb_text_string(&name),
                                   strncmp(own, "signal-", 7) == 0 ? own + 7 : own};

        for (size_t j = 0; j < CMB_COUNT(spellings); j++)
            s->prototypes[i] |=
                strlen(spellings[j]) == length && strncasecmp(spellings[j], s->text, length) == 0;
    }
    cmb_text_free(&name);
}

static bool is_wanted(const mention_finder *s, cmb_signal signal)
{
    return s->prototypes[signal >> CMB_QUALITY_BITS] &&
           (!s->quality ||
            strcasecmp(cmb_quality_name(&s->circuit->signals, cmb_signal_quality(signal)), s->quality) == 0);
}

static const char *use_of_signal(const mention_finder *s, const cmb_settings *settings)
{
    static const char *const uses[] = {NULL, "reads", "writes", "reads and writes"};
    bool reads = false, writes = false;

    CMB_EACH (const cmb_step, step, settings->lowered.steps) {
        for (size_t i = 0; i < CMB_COUNT(step->values); i++)
            reads |= step->values[i].origin == CMB_FROM_WIRES && is_wanted(s, step->values[i].signal);
    }
    CMB_EACH (const cmb_signal, signal, settings->lowered.named)
        writes |= *signal != CMB_SIGNAL_SHOWN && is_wanted(s, *signal);
    if (settings->kind == CMB_LAMP && settings->lamp.color_mode > CMB_COLORS_MAPPED) {
        for (int i = 0; i < (settings->lamp.color_mode == CMB_COLORS_PACKED ? 1 : 3); i++)
            reads |= is_wanted(s, settings->lamp.color_signals[i]);
    }
    return uses[reads + 2 * writes];
}

static bool shows_text(const mention_finder *s, const cmb_settings *settings)
{
    if (settings->kind != CMB_PANEL)
        return false;
    CMB_EACH (const cmb_message, message, settings->panel.messages) {
        if (mentions(s, message->text))
            return true;
    }
    return mentions(s, settings->panel.fixed.text);
}

static const char *reason_for(const mention_finder *s, const cmb_unit *unit)
{
    const char *use = use_of_signal(s, unit->settings);
    char id[16];

    snprintf(id, sizeof id, "#%" PRIu32, unit->id);
    if (use)
        return use;
    if (mentions(s, unit->name) || strcmp(s->text, id) == 0 || strcmp(s->text, id + 1) == 0)
        return "name";
    if (mentions(s, unit->description))
        return "description";
    if (shows_text(s, unit->settings))
        return "text";
    return strcasecmp(unit->prototype, s->text) == 0 ? "entity" : NULL;
}

void cmb_find_mentions(const cmb_circuit *circuit, const char *text, cmb_mentions *matches)
{
    cmb_text plain = {0}, name = {0};

    cmb_text_put_plain_blanks(&plain, text, strlen(text));
    while (plain.count && plain.items[plain.count - 1] == ' ')
        plain.items[--plain.count] = '\0';
    mention_finder s = {.circuit = circuit,
                        .text = cmb_text_string(&plain) + strspn(cmb_text_string(&plain), " ")};

    find_prototypes(&s);
    for (uint32_t unit = 0; *s.text && unit < circuit->units.count; unit++) {
        const char *reason = reason_for(&s, &circuit->units.items[unit]);

        if (reason)
            CMB_PUSH(*matches, (cmb_mention){unit, CMB_NONE, reason});
    }
    for (uint32_t wire = 0; *s.text && wire < circuit->wires.count; wire++) {
        cmb_text_clear(&name);
        cmb_wire_put_name(&name, circuit, wire);
        if (mentions(&s, circuit->wires.items[wire].name) || strcasecmp(name.items, s.text) == 0)
            CMB_PUSH(*matches, (cmb_mention){CMB_NONE, wire, "name"});
    }
    cmb_text_free(&plain);
    cmb_text_free(&name);
    free(s.prototypes);
}

/* Appends the start of anybody's text. */
static void put_start(cmb_text *out, const char *text)
{
    size_t length = strcspn(text, "\r\n");

    for (length = CMB_MIN(length, LONGEST_QUOTE); cmb_utf8_continues(text[length]);)
        length++;
    cmb_text_put_printable(out, text, length);
    cmb_text_put(out, text[length] ? "..." : "");
}

static void put_unit(cmb_text *out, const cmb_structure *structure, const cmb_mention *match, cmb_text *words)
{
    const cmb_unit *unit = &structure->circuit->units.items[match->unit];
    uint32_t parent = structure->blocks.items[match->unit].parent;

    cmb_unit_put_name(words, unit);
    put_start(out, words->items);
    cmb_text_printf(out, " (%s): ", match->reason);
    cmb_text_clear(words);
    cmb_netlist_put_formula(words, structure->circuit, unit, unit->settings);
    put_start(out, cmb_text_string(words));
    if (unit->placed)
        cmb_text_printf(out, "  at %.10g, %.10g", unit->position.x, unit->position.y);
    if (parent != CMB_NONE && parent != structure->root) {
        cmb_text_put(out, "  in box ");
        put_start(out, structure->blocks.items[parent].name);
    }
    if (unit->description && !(unit->name && strcmp(unit->name, unit->description) == 0)) {
        cmb_text_put(out, "  # ");
        put_start(out, unit->description);
    }
}

void cmb_mentions_put_text(cmb_text *out, const cmb_circuit *circuit, const cmb_mentions *matches)
{
    cmb_structure structure;
    cmb_text words = {0};

    cmb_structure_find(&structure, circuit, matches->count > 0);
    CMB_EACH (const cmb_mention, match, *matches) {
        cmb_text_clear(&words);
        if (match->unit != CMB_NONE) {
            put_unit(out, &structure, match, &words);
        } else {
            cmb_wire_put_name(&words, circuit, match->wire);
            put_start(out, words.items);
            cmb_text_printf(out, " (%s): wire", match->reason);
        }
        cmb_text_putc(out, '\n');
    }
    cmb_text_free(&words);
    cmb_structure_free(&structure);
}
