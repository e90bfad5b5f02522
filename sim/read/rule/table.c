/* The @TABLE of a .rule file. Each transition becomes a tree, and the first that matches wins. */
#include <string.h>
#include <strings.h>

#include "read/rule/section.h"

enum { MOST_CELLS = 9, WORK_OF_A_CASE = 64 };

/* The neighbours go round clockwise, so that a symmetry shifts or reverses them. */
static const struct layout {
    const char *name;
    cmb_neighborhood neighborhood;
    int count;
    cmb_offset offsets[MOST_CELLS - 1];
    const char *symmetries;
} layouts[] = {
    {"vonNeumann",
     CMB_VON_NEUMANN,
     4,
     {{0, -1}, {1, 0}, {0, 1}, {-1, 0}},
     "none rotate4 rotate4reflect reflect_horizontal permute"},
    {"Moore",
     CMB_MOORE,
     8,
     {{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}},
     "none rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal permute"},
    {"hexagonal",
     CMB_HEXAGONAL,
     6,
     {{0, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 0}, {-1, -1}},
     "none rotate2 rotate3 rotate6 rotate6reflect permute"},
    {"oneDimensional", CMB_MOORE, 2, {{-1, 0}, {1, 0}}, "none reflect permute"},
};

static const struct symmetry {
    const char *name;
    int turns; /* 0 for every order */
    bool mirrors;
} symmetries[] = {
    {"none", 1, false},          {"permute", 0, false},       {"reflect", 2, false},
    {"rotate2", 2, false},       {"rotate3", 3, false},       {"rotate4", 4, false},
    {"rotate6", 6, false},       {"rotate8", 8, false},       {"rotate4reflect", 4, true},
    {"rotate6reflect", 6, true}, {"rotate8reflect", 8, true}, {"reflect_horizontal", 1, true},
};

/* The order of its states matters where a symmetry lets several of them match. */
typedef struct variable {
    const char *name;
    int count;
    uint8_t states[CMB_MAX_STATES];
    cmb_state_set set;
} variable;

typedef struct table {
    cmb_pattern_reader *reader;
    cmb_rule *rule;
    const struct layout *layout;
    const struct symmetry *symmetry;
    bool has_begun;
    cmb_index names;
    CMB_LIST(variable) variables;
    /* The trees of runs of 1, 2, 4... transitions, the earliest first. Merging equals keeps the work low. */
    cmb_node runs[64];
    int run_count;
    uint64_t added;
} table;

/* An entry of a transition. */
typedef struct entry {
    const variable *variable; /* NULL for a state */
    int state;
    const char *at;
} entry;

/* Moves to the next word and returns its length, which is 0 at the end of the line. */
static size_t next_word(cmb_pattern_reader *reader, const char *separators)
{
    size_t length = 0;

    while (reader->at < reader->end && *reader->at && strchr(separators, *reader->at))
        reader->at++;
    while (reader->at + length < reader->end &&
           (!reader->at[length] || !strchr(separators, reader->at[length])))
        length++;
    return length;
}

static bool is_word(const cmb_pattern_reader *reader, size_t length, const char *word)
{
    return strlen(word) == length && strncasecmp(reader->at, word, length) == 0;
}

static bool read_neighborhood(table *t)
{
    size_t length = next_word(t->reader, " \t");

    for (t->layout = layouts; t->layout < layouts + CMB_COUNT(layouts); t->layout++) {
        if (is_word(t->reader, length, t->layout->name)) {
            t->reader->at += length;
            t->symmetry = NULL;
            return true;
        }
    }
    return cmb_reader_fail(t->reader,
                           "the neighborhood must be vonNeumann, Moore, hexagonal or oneDimensional");
}

static bool read_symmetries(table *t)
{
    size_t length = next_word(t->reader, " \t");

    if (!t->layout)
        return cmb_reader_fail(t->reader, "the neighborhood must come before the symmetries");
    for (t->symmetry = symmetries; t->symmetry < symmetries + CMB_COUNT(symmetries); t->symmetry++) {
        if (is_word(t->reader, length, t->symmetry->name) &&
            cmb_is_among(t->symmetry->name, t->layout->symmetries)) {
            t->reader->at += length;
            return true;
        }
    }
    return cmb_reader_fail(t->reader, "the symmetries of the %s neighborhood are: %s", t->layout->name,
                           t->layout->symmetries);
}

static bool read_states(table *t)
{
    return cmb_section_number(t->reader, "n_states", 2, CMB_MAX_STATES, &t->rule->states);
}

static bool begin(table *t)
{
    cmb_rule *rule = t->rule;

    if (!rule->states || !t->symmetry)
        return cmb_reader_fail(t->reader,
                               "the table lacks '%s:', which comes before its variables and transitions",
                               !rule->states ? "n_states"
                               : !t->layout  ? "neighborhood"
                                             : "symmetries");
    t->has_begun = true;
    rule->tree.states = rule->states;
    rule->neighborhood = t->layout->neighborhood;
    rule->neighbor_count = t->layout->count;
    memcpy(rule->neighbors, t->layout->offsets, sizeof t->layout->offsets);
    return true;
}

static bool read_entry(table *t, size_t length, entry *found)
{
    cmb_pattern_reader *reader = t->reader;
    uint32_t number = cmb_index_find(&t->names, reader->at, length);

    *found = (entry){number == CMB_NONE ? NULL : &t->variables.items[number], 0, reader->at};
    for (size_t i = 0; i < length && !found->variable; i++) {
        if (!cmb_is_digit(reader->at[i]))
            return cmb_reader_fail(reader, "'%.*s' is neither a state nor a variable that is declared above",
                                   (int)CMB_MIN(length, 60), reader->at);
        found->state = CMB_MIN(found->state * 10 + reader->at[i] - '0', CMB_MAX_STATES);
    }
    if (found->state >= t->rule->states)
        return cmb_reader_fail(reader, "there is no such state: they go from 0 to %d", t->rule->states - 1);
    reader->at += length;
    return true;
}

/* "var" name "=" "{" entry {"," entry} "}" */
static bool read_variable(table *t)
{
    cmb_pattern_reader *reader = t->reader;
    size_t name_length = next_word(reader, " \t={},"), length;
    const char *name = reader->at;
    variable made = {0};
    entry member;

    for (reader->at += name_length; (length = next_word(reader, " \t={},")) > 0;) {
        if (!read_entry(t, length, &member))
            return false;
        for (int i = 0; i < (member.variable ? member.variable->count : 1); i++, t->rule->tree.work++) {
            int state = member.variable ? member.variable->states[i] : member.state;

            if (!cmb_state_set_has(&made.set, state))
                made.states[made.count++] = (uint8_t)state;
            cmb_state_set_add(&made.set, state);
        }
        if (!cmb_section_check_work(reader, t->rule))
            return false;
    }
    if (made.count == 0)
        return cmb_reader_fail(reader, "a variable is written like 'var a={0,1,2}'");
    uint32_t number = cmb_index_add(&t->names, name, name_length);

    made.name = t->names.keys.items[number].bytes;
    if (number == t->variables.count)
        CMB_PUSH(t->variables, made);
    t->variables.items[number] = made;
    t->rule->tree.work += sizeof made;
    return true;
}

/* Matches the remaining neighbours, in any order, with the sets whose bits are in `left`. */
static cmb_node in_any_order(table *t, const cmb_state_set *sets, int left, cmb_node result, cmb_node *known)
{
    cmb_tree *tree = &t->rule->tree;
    int count = t->layout->count, level = 1 + count - __builtin_popcount((unsigned)left);

    if (left == 0)
        return result;
    if (known[left])
        return known[left] - 1;
    cmb_node node = CMB_NO_MATCH;

    for (int i = 0; i < count; i++) {
        bool is_new = left >> i & 1;

        for (int earlier = 0; earlier < i && is_new; earlier++)
            is_new = !(left >> earlier & 1) || memcmp(&sets[earlier], &sets[i], sizeof *sets) != 0;
        if (is_new)
            node = cmb_tree_or_else(
                tree, node,
                cmb_tree_test(tree, level, &sets[i], in_any_order(t, sets, left - (1 << i), result, known)));
    }
    known[left] = node + 1;
    return node;
}

static cmb_node in_each_position(table *t, const cmb_state_set *sets, cmb_node result)
{
    cmb_tree *tree = &t->rule->tree;
    int count = t->layout->count, turns = t->symmetry->turns;
    cmb_node all = CMB_NO_MATCH;

    for (int image = 0; image < turns << t->symmetry->mirrors; image++) {
        cmb_node node = result;

        for (int i = count - 1; i >= 0; i--) {
            int from = (image < turns ? i : count - i) + image * count / turns;

            node = cmb_tree_test(tree, 1 + i, &sets[from % count], node);
        }
        all = cmb_tree_or_else(tree, all, node);
    }
    return all;
}

static void merge_last_runs(table *t)
{
    t->run_count--;
    t->runs[t->run_count - 1] =
        cmb_tree_or_else(&t->rule->tree, t->runs[t->run_count - 1], t->runs[t->run_count]);
}

/* The first set is the cell's own. */
static void add_case(table *t, const cmb_state_set *sets, cmb_node result)
{
    cmb_node around = t->symmetry->turns ? in_each_position(t, sets + 1, result)
                                         : in_any_order(t, sets + 1, (1 << t->layout->count) - 1, result,
                                                        (cmb_node[1 << (MOST_CELLS - 1)]){0});

    t->rule->tree.work += WORK_OF_A_CASE;
    t->runs[t->run_count++] = cmb_tree_test(&t->rule->tree, 0, sets, around);
    for (uint64_t added = ++t->added; added % 2 == 0; added /= 2)
        merge_last_runs(t);
}

static int uses_of(const entry *entries, int count, const variable *wanted)
{
    int uses = 0;

    for (int i = 0; i < count; i++)
        uses += entries[i].variable == wanted;
    return uses;
}

/* A variable that occurs twice has one state throughout. As in Golly, the one whose name comes last is
 * given its states in the outermost loop. The last entry is the result. */
static void add_transition(table *t, const entry *entries, int count)
{
    const variable *bound = NULL;
    cmb_state_set sets[MOST_CELLS] = {0};
    entry fixed[MOST_CELLS + 1];

    for (int i = 0; i < count; i++) {
        const variable *each = entries[i].variable;

        if (each && (i == count - 1 || uses_of(entries, count, each) > 1) &&
            (!bound || strcmp(each->name, bound->name) > 0))
            bound = each;
    }
    for (int choice = 0; bound && choice < bound->count && !cmb_tree_gave_up(&t->rule->tree); choice++) {
        for (int i = 0; i < count; i++)
            fixed[i] = entries[i].variable == bound ? (entry){.state = bound->states[choice]} : entries[i];
        add_transition(t, fixed, count);
    }
    if (bound)
        return;
    for (int i = 0; i < count - 1; i++) {
        if (entries[i].variable)
            sets[i] = entries[i].variable->set;
        else
            cmb_state_set_add(&sets[i], entries[i].state);
    }
    add_case(t, sets, (cmb_node)entries[count - 1].state);
}

static bool read_transition(table *t)
{
    cmb_pattern_reader *reader = t->reader;
    int count = t->layout->count + 2;
    entry entries[MOST_CELLS + 1];
    bool has_commas = cmb_reader_line_has(reader, ',');
    bool is_packed =
        t->rule->states <= 10 && !has_commas && cmb_is_digit(*reader->at) && next_word(reader, " \t") > 1;

    for (int i = 0; i < count; i++) {
        size_t length = next_word(reader, " \t,");

        if (length == 0)
            return cmb_reader_fail(reader,
                                   "a transition has %d entries in the %s neighborhood, and this has %d",
                                   count, t->layout->name, i);
        if (!read_entry(t, is_packed ? 1 : length, &entries[i]))
            return false;
    }
    /* Golly ignores the rest, and tables keep remarks there. One more entry is a mistake, though. */
    size_t extra = cmb_reader_accept(reader, ",") || !has_commas ? next_word(reader, " \t,") : 0;

    if (extra && (cmb_is_digit(*reader->at) || cmb_index_find(&t->names, reader->at, extra) != CMB_NONE))
        return cmb_reader_fail(reader,
                               "a transition has %d entries in the %s neighborhood, and this has more", count,
                               t->layout->name);
    const entry *result = &entries[count - 1];

    if (result->variable && result->variable->count > 1 && uses_of(entries, count, result->variable) == 1) {
        reader->at = result->at;
        return cmb_reader_fail(reader,
                               "a variable can be the result only if the transition has it as an input");
    }
    add_transition(t, entries, count);
    return true;
}

static bool read_line(table *t)
{
    static const struct {
        const char *name;
        bool (*read)(table *t);
    } settings[] = {
        {"n_states", read_states}, {"neighborhood", read_neighborhood}, {"symmetries", read_symmetries}};

    for (size_t i = 0; i < CMB_COUNT(settings); i++) {
        cmb_pattern_reader ahead = *t->reader;

        if (!cmb_reader_accept(&ahead, settings[i].name) || !cmb_reader_accept(&ahead, ":"))
            continue;
        if (t->has_begun)
            return cmb_reader_fail(t->reader, "'%s:' must come before the variables and transitions",
                                   settings[i].name);
        *t->reader = ahead;
        return settings[i].read(t) && cmb_section_end_line(t->reader);
    }
    if (!t->has_begun && !begin(t))
        return false;
    bool is_variable = cmb_reader_accept(t->reader, "var ") || cmb_reader_accept(t->reader, "var\t");

    return (is_variable ? read_variable(t) : read_transition(t)) &&
           cmb_section_check_work(t->reader, t->rule);
}

/* A cell that no transition matches stays as it is. */
static bool finish(table *t)
{
    cmb_node same[CMB_MAX_STATES];

    for (int state = 0; state < t->rule->states; state++)
        same[state] = (cmb_node)state;
    t->runs[t->run_count++] = cmb_tree_join(&t->rule->tree, 0, same);
    while (t->run_count > 1)
        merge_last_runs(t);
    t->rule->root = t->runs[0];
    return cmb_section_check_work(t->reader, t->rule);
}

bool cmb_read_rule_table(cmb_pattern_reader *reader, cmb_rule *rule)
{
    table t = {.reader = reader, .rule = rule};
    bool valid = true;

    while (valid && cmb_section_next_line(reader))
        valid = read_line(&t);
    valid = valid && (t.has_begun || begin(&t)) && finish(&t);
    cmb_index_free(&t.names);
    free(t.variables.items);
    return valid;
}
