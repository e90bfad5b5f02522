/* Says what a block is and what it holds. */
#include <inttypes.h>
#include <string.h>

#include "read/netlist.h"
#include "view/structure/blocks.h"

enum {
    MOST_TOPICS = 3,
    LINE = 27,
    FEW_UNITS = 4,
    LONGEST_TOPIC = 48,
    UNITS_A_ROLE = 16, /* a part with more for each memory cell is something else as well */
};

size_t cmb_unit_topic(const cmb_unit *unit, const char **topic)
{
    const char *dot = unit->name ? strrchr(unit->name, '.') : NULL;

    *topic = unit->description ? unit->description : dot ? dot + 1 : unit->name ? unit->name : "";
    size_t line = strcspn(*topic, "\r\n"), word = strcspn(*topic, "\r\n_0123456789");
    const char *last_dot = memrchr(*topic, '.', line);

    return memchr(*topic, ' ', line) ? line : last_dot ? (size_t)(last_dot - *topic) : word;
}

const char *cmb_unit_noun(const cmb_unit *unit)
{
    cmb_kind kind = unit->settings->kind;

    return kind == CMB_MACHINE || kind == CMB_OTHER ? unit->prototype : cmb_kind_name(kind);
}

/* A tally of words, which gives back the commonest. */
typedef struct word_tally {
    cmb_index words;
    CMB_LIST(uint32_t) counts;
} word_tally;

static void count_word(word_tally *t, const char *word, size_t length, uint32_t weight)
{
    uint32_t number = cmb_index_add(&t->words, word, length);

    if (number == t->counts.count)
        CMB_PUSH(t->counts, 0);
    t->counts.items[number] += weight;
}

/* NULL once all are taken. */
static const char *take_commonest(word_tally *t, uint32_t *count)
{
    uint32_t *best = NULL;

    CMB_EACH (uint32_t, each, t->counts) {
        if (*each > (best ? *best : 0))
            best = each;
    }
    if (!best)
        return NULL;
    *count = *best;
    *best = 0;
    return t->words.keys.items[best - t->counts.items].bytes;
}

static void free_tally(word_tally *t)
{
    cmb_index_free(&t->words);
    free(t->counts.items);
}

static uint32_t count_kind(const cmb_structure *structure, uint32_t number, cmb_kind kind)
{
    const cmb_block *block = &structure->blocks.items[number];
    uint32_t count =
        block->kind == CMB_BLOCK_UNIT && structure->circuit->units.items[number].settings->kind == kind;

    CMB_EACH (const uint32_t, child, block->children)
        count += count_kind(structure, *child, kind);
    return count;
}

/* The role that makes up most of the block, if one does. */
static cmb_role main_role(const cmb_block *block)
{
    cmb_role found = block->role;

    for (cmb_role role = CMB_ROLE_NONE + 1; !found && role < CMB_ROLE_DELAY; role++) {
        if (block->roles[role] == 1 && block->units <= UNITS_A_ROLE)
            found = role;
    }
    return found;
}

static void put_noun(cmb_text *out, const cmb_structure *structure, uint32_t number, bool is_copy)
{
    const cmb_block *block = &structure->blocks.items[number];
    cmb_role role = is_copy || (block->kind == CMB_BLOCK_GROUP && block->units <= FEW_UNITS)
                        ? main_role(block)
                        : block->role;
    size_t start = out->count;

    if (role)
        cmb_text_put(out, cmb_role_names[role]);
    else if (block->kind == CMB_BLOCK_UNIT)
        cmb_text_put(out, cmb_unit_noun(&structure->circuit->units.items[number]));
    else if (block->kind == CMB_BLOCK_MODULE)
        cmb_text_put(out, "module");
    else if (block->units >= FEW_UNITS && 2 * count_kind(structure, number, CMB_LAMP) > block->units)
        cmb_text_put(out, "display");
    else if (!is_copy && count_kind(structure, number, CMB_CONSTANT) == block->units)
        cmb_text_put(out, "constants");
    else if (is_copy)
        cmb_text_put(out, "part");
    else
        cmb_block_put_topics(out, structure, number);
    cmb_text_put(out, out->count == start ? "group" : "");
}

/* The largest repeat within the block, or CMB_NONE. */
static uint32_t largest_repeat(const cmb_structure *structure, uint32_t number)
{
    const cmb_block *blocks = structure->blocks.items;
    uint32_t best = CMB_NONE;

    CMB_EACH (const uint32_t, child, blocks[number].children) {
        uint32_t found = blocks[*child].kind == CMB_BLOCK_REPEAT ? *child : largest_repeat(structure, *child);

        if (found != CMB_NONE && (best == CMB_NONE || blocks[found].units > blocks[best].units))
            best = found;
    }
    return best;
}

/* The repeat that makes up most of a group, or CMB_NONE. */
static uint32_t main_repeat(const cmb_structure *structure, uint32_t number)
{
    const cmb_block *blocks = structure->blocks.items;
    uint32_t repeat =
        blocks[number].parent != CMB_NONE && blocks[blocks[number].parent].kind == CMB_BLOCK_REPEAT
            ? CMB_NONE
            : largest_repeat(structure, number);

    /* Lamps and what drives them are a display. */
    return repeat != CMB_NONE &&
                   count_kind(structure, repeat, CMB_LAMP) < blocks[repeat].copies * blocks[repeat].most &&
                   5 * (uint64_t)blocks[repeat].units > 3 * (uint64_t)blocks[number].units
               ? repeat
               : CMB_NONE;
}

bool cmb_block_repeats(const cmb_structure *structure, uint32_t number)
{
    cmb_block_kind kind = structure->blocks.items[number].kind;

    return kind == CMB_BLOCK_REPEAT ||
           (kind == CMB_BLOCK_GROUP && main_repeat(structure, number) != CMB_NONE);
}

void cmb_block_put_title(cmb_text *out, const cmb_structure *structure, uint32_t number)
{
    const cmb_block *block = &structure->blocks.items[number];
    const cmb_block *parent = block->parent == CMB_NONE ? NULL : &structure->blocks.items[block->parent];

    if (block->kind == CMB_BLOCK_MODULE) {
        const char *name = block->name ? block->name : "", *dot = strrchr(name, '.');

        cmb_text_put(out, dot ? dot + 1 : name);
    } else if (block->kind == CMB_BLOCK_REPEAT) {
        cmb_text_printf(out, "%" PRIu32 " × ", block->copies);
        put_noun(out, structure, block->sample, true);
    } else if (main_repeat(structure, number) != CMB_NONE) {
        cmb_block_put_title(out, structure, main_repeat(structure, number));
    } else {
        put_noun(out, structure, number, parent && parent->kind == CMB_BLOCK_REPEAT);
    }
}

/* Appends an item of a list, on a new line if that keeps the line short. */
static void put_item(cmb_text *out, bool is_first, uint32_t count, const char *noun, const char *ending)
{
    const char *line = strrchr(cmb_text_string(out), '\n');

    if (!is_first)
        cmb_text_put(out, strlen(line ? line : out->items) + strlen(noun) > LINE ? ",\n" : ", ");
    cmb_text_printf(out, "%" PRIu32 " %s%s", count, noun, count == 1 ? "" : ending);
}

static void put_units(cmb_text *out, const cmb_structure *structure, uint32_t number)
{
    cmb_blocks units = {0};
    word_tally kinds = {0};
    uint32_t count;

    cmb_block_list_units(structure, number, &units);
    CMB_EACH (const uint32_t, unit, units) {
        const char *noun = cmb_unit_noun(&structure->circuit->units.items[*unit]);

        count_word(&kinds, noun, strlen(noun), 1);
    }
    for (size_t i = 0; i < CMB_MIN(kinds.counts.count, 3); i++) {
        const char *noun = take_commonest(&kinds, &count);

        put_item(out, i == 0, count, noun,
                 strcmp(noun, cmb_kind_name(CMB_ARITHMETIC)) == 0 || strchr(noun, '-') ? "" : "s");
    }
    cmb_text_put(out, kinds.counts.count > 3 ? ", …\n" : "\n");
    free_tally(&kinds);
    free(units.items);
}

static void put_roles(cmb_text *out, const cmb_block *block)
{
    bool is_first = true;

    for (cmb_role role = CMB_ROLE_NONE + 1; role < CMB_ROLE_COUNT; role++) {
        if (!block->roles[role])
            continue;
        cmb_text_put(out, is_first ? "with " : "");
        put_item(out, is_first, block->roles[role], cmb_role_names[role],
                 role == CMB_ROLE_LATCH ? "es" : "s");
        is_first = false;
    }
    cmb_text_put(out, is_first ? "" : block->kind == CMB_BLOCK_REPEAT ? " in all\n" : "\n");
}

static void put_copies(cmb_text *out, const cmb_structure *structure, const cmb_block *repeat)
{
    const cmb_block *sample = &structure->blocks.items[repeat->sample];
    const cmb_unit *unit = &structure->circuit->units.items[sample->first_unit];

    if (repeat->copies_before)
        cmb_text_printf(out, "copies %" PRIu32 " to %" PRIu32 "\n", repeat->copies_before + 1,
                        repeat->copies_before + repeat->copies);
    if (repeat->fewest != repeat->most) {
        cmb_text_printf(out, "each of %" PRIu32 " to %" PRIu32 " units\n", repeat->fewest, repeat->most);
    } else if (repeat->most > 1) {
        cmb_text_put(out, "each: ");
        put_units(out, structure, repeat->sample);
    } else if (cmb_kind_is_combinator(unit->settings->kind)) {
        cmb_text_put(out, "like ");
        cmb_netlist_put_formula(out, structure->circuit, NULL, unit->settings);
        cmb_text_putc(out, '\n');
    }
    if (!main_role(sample))
        put_roles(out, repeat);
}

void cmb_block_put_contents(cmb_text *out, const cmb_structure *structure, uint32_t number)
{
    const cmb_block *block = &structure->blocks.items[number];

    if (block->kind == CMB_BLOCK_REPEAT) {
        put_copies(out, structure, block);
    } else if (block->role == CMB_ROLE_DELAY) {
        cmb_text_printf(out, "of %" PRIu32 " ticks\n", block->units);
    } else if (block->kind == CMB_BLOCK_GROUP) {
        uint32_t repeat = main_repeat(structure, number);

        if (repeat != CMB_NONE) {
            uint32_t others = block->units - structure->blocks.items[repeat].units;

            put_copies(out, structure, &structure->blocks.items[repeat]);
            cmb_text_printf(out, "%" PRIu32 " other unit%s beside them\n", others, cmb_plural(others));
            return;
        }
        put_units(out, structure, number);
        if (!block->role && (block->units > FEW_UNITS || !main_role(block)))
            put_roles(out, block);
    } else {
        put_roles(out, block);
    }
}

static void put_topic(cmb_text *out, const char *topic)
{
    /* Descriptions hold rich text such as [item=pipe], which only the game can show. */
    for (size_t start = out->count; *topic && *topic != '\n'; topic++) {
        size_t tag = *topic == '[' ? strcspn(topic, "]") : 0;

        if (out->count - start >= LONGEST_TOPIC && !cmb_utf8_continues(*topic)) {
            cmb_text_put(out, "…");
            return;
        }
        if (topic[tag] == ']' && tag)
            topic += tag;
        else
            cmb_text_putc(out, *topic);
    }
}

void cmb_block_put_topics(cmb_text *out, const cmb_structure *structure, uint32_t number)
{
    cmb_blocks units = {0};
    word_tally topics = {0};
    uint32_t count, most = 0;
    const char *topic;

    cmb_block_list_units(structure, number, &units);
    CMB_EACH (const uint32_t, each, units) {
        const cmb_block *unit = &structure->blocks.items[*each];
        size_t length = cmb_unit_topic(&structure->circuit->units.items[*each], &topic);

        if (length)
            count_word(&topics, topic, length, 1);
        if (unit->sign)
            count_word(&topics, unit->sign, strlen(unit->sign), unit->sign_weight);
    }
    for (size_t i = 0, start = out->count; i < MOST_TOPICS && out->count - start < LONGEST_TOPIC / 2 &&
                                           (topic = take_commonest(&topics, &count)) && 8 * count >= most;
         i++) {
        most = CMB_MAX(most, count);
        cmb_text_put(out, out->count > start ? ", " : "");
        put_topic(out, topic);
    }
    free_tally(&topics);
    free(units.items);
}
