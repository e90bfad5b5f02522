/* Golly's .rule files: their sections, trees and colours. */
#include <string.h>

#include "read/rule/file.h"
#include "read/rule/section.h"

bool cmb_section_next_line(cmb_pattern_reader *reader)
{
    for (cmb_pattern_reader ahead = *reader; cmb_reader_next_line(&ahead) && *ahead.at != '@';) {
        const char *comment = memchr(ahead.at, '#', (size_t)(ahead.end - ahead.at));

        if (comment)
            ahead.end = comment;
        if (ahead.at < ahead.end) {
            *reader = ahead;
            return true;
        }
    }
    return false;
}

bool cmb_section_number(cmb_pattern_reader *reader, const char *what, int least, int most, int *number)
{
    int64_t value = 0;

    cmb_reader_accept(reader, "");
    const char *start = reader->at;

    if (!cmb_reader_number(reader, what, &value))
        return false;
    *number = (int)CMB_MIN(CMB_MAX(value, least), most);
    if (*number == value)
        return true;
    reader->at = start;
    return cmb_reader_fail(reader, "%s must be from %d to %d, not %lld", what, least, most, (long long)value);
}

bool cmb_section_end_line(cmb_pattern_reader *reader)
{
    cmb_reader_accept(reader, "");
    return reader->at >= reader->end || cmb_reader_fail(reader, "expected the end of the line");
}

bool cmb_section_check_work(cmb_pattern_reader *reader, const cmb_rule *rule)
{
    if (!cmb_tree_gave_up(&rule->tree))
        return true;
    reader->at = reader->line;
    if (cmb_tree_interrupted(&rule->tree))
        return cmb_fail(reader->diags, "%s: interrupted", reader->source->name);
    return cmb_reader_fail(reader,
                           "by this line, the rule takes more than the limit of %zu steps to work out",
                           CMB_LIMIT_RULE_WORK);
}

/* A tree as the file has it: for each node its depth, then its children. The cell's own state comes last. */
typedef CMB_LIST(int) file_tree;

static bool read_tree_header(cmb_pattern_reader *reader, cmb_rule *rule, int *nodes)
{
    static const cmb_offset order[] = {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}, {0, -1}, {-1, 0}, {1, 0}, {0, 1}};
    const struct {
        const char *name;
        int least, most, *value;
    } fields[] = {{"num_states", 2, CMB_MAX_STATES, &rule->states},
                  {"num_neighbors", 4, 8, &rule->neighbor_count},
                  {"num_nodes", 1, CMB_LIMIT_RULE_BYTES / 4, nodes}};

    while (!rule->states || !rule->neighbor_count || !*nodes) {
        size_t i = cmb_section_next_line(reader) ? 0 : CMB_COUNT(fields);

        while (i < CMB_COUNT(fields) && !cmb_reader_accept(reader, fields[i].name))
            i++;
        if (i == CMB_COUNT(fields) || !cmb_reader_accept(reader, "="))
            return cmb_reader_fail(reader, "a tree starts with num_states=, num_neighbors= and num_nodes=");
        if (!cmb_section_number(reader, fields[i].name, fields[i].least, fields[i].most, fields[i].value) ||
            !cmb_section_end_line(reader))
            return false;
        if (rule->neighbor_count % 4)
            return cmb_reader_fail(reader, "num_neighbors must be 4 or 8");
    }
    rule->neighborhood = rule->neighbor_count == 4 ? CMB_VON_NEUMANN : CMB_MOORE;
    memcpy(rule->neighbors, order + 8 - rule->neighbor_count, (size_t)rule->neighbor_count * sizeof *order);
    return true;
}

static bool read_node(cmb_pattern_reader *reader, const cmb_rule *rule, file_tree *file, int number)
{
    int depth, child;

    if (!cmb_section_number(reader, "a node's depth", 1, number ? rule->neighbor_count + 1 : 1, &depth))
        return false;
    CMB_PUSH(*file, depth);
    for (int state = 0; state < rule->states; state++) {
        if (!cmb_section_number(reader, depth == 1 ? "a state" : "an earlier node's number", 0,
                                depth == 1 ? rule->states - 1 : number - 1, &child))
            return false;
        if (depth > 1 && file->items[(size_t)child * (size_t)(1 + rule->states)] != depth - 1)
            return cmb_reader_fail(reader, "node %d does not have the depth %d", child, depth - 1);
        CMB_PUSH(*file, child);
    }
    return cmb_section_end_line(reader);
}

/* Ours asks for the cell's own state first, so the file's tree is walked once for each. */
static void convert_tree(cmb_rule *rule, const file_tree *file, int nodes)
{
    cmb_node *made = cmb_alloc((size_t)nodes, sizeof *made), roots[CMB_MAX_STATES] = {0};

    rule->tree.states = rule->states;
    for (int own = 0; own < rule->states && !cmb_tree_gave_up(&rule->tree); own++) {
        const int *node = file->items;

        for (int number = 0; number < nodes; number++, node += 1 + rule->states) {
            cmb_node children[CMB_MAX_STATES];

            for (int state = 0; state < rule->states && node[0] > 1; state++)
                children[state] = made[node[1 + state]];
            made[number] = node[0] == 1
                               ? (cmb_node)node[1 + own]
                               : cmb_tree_join(&rule->tree, rule->neighbor_count + 2 - node[0], children);
        }
        roots[own] = made[nodes - 1];
    }
    rule->root = cmb_tree_join(&rule->tree, 0, roots);
    free(made);
}

static bool read_tree(cmb_pattern_reader *reader, cmb_rule *rule)
{
    file_tree file = {0};
    int nodes = 0, count = 0;
    bool valid = read_tree_header(reader, rule, &nodes);

    for (; valid && cmb_section_next_line(reader); count++)
        valid = count < nodes ? read_node(reader, rule, &file, count)
                              : cmb_reader_fail(reader, "num_nodes is %d, and this is one more", nodes);
    if (valid && count < nodes)
        valid = cmb_reader_fail(reader, "num_nodes is %d, but the tree ends after %d", nodes, count);
    if (valid && file.items[file.count - 1 - (size_t)rule->states] != rule->neighbor_count + 1)
        valid = cmb_reader_fail(reader, "the last node is the root, so its depth must be %d",
                                rule->neighbor_count + 1);
    if (valid)
        convert_tree(rule, &file, nodes);
    free(file.items);
    return valid && cmb_section_check_work(reader, rule);
}

static uint32_t color_between(const int *from, const int *to, int part, int whole)
{
    uint32_t color = 0;

    for (int i = 0; i < 3; i++)
        color = color << 8 | (uint32_t)((from[i] * (whole - part) + to[i] * part + whole / 2) / whole);
    return color;
}

static void shade_live_states(cmb_rule *rule, const int *from, const int *to)
{
    for (int state = 1; state < rule->states; state++)
        rule->palette[state] = color_between(from, to, state - 1, CMB_MAX(rule->states - 2, 1));
}

/* Lines are "state red green blue", or two colours for all live states. As in Golly, others mean nothing. */
static void read_colors(cmb_pattern_reader reader, cmb_rule *rule)
{
    reader.diags = NULL;
    rule->palette[0] = 0x303030;
    shade_live_states(rule, (const int[]){255, 0, 0}, (const int[]){255, 255, 0});
    while (cmb_section_next_line(&reader)) {
        int numbers[6], count = 0;

        while (count < 6 && cmb_section_number(&reader, "", 0, 255, &numbers[count]))
            count++;
        if (count == 6)
            shade_live_states(rule, numbers, numbers + 3);
        else if (count >= 4)
            rule->palette[numbers[0]] = color_between(numbers + 1, numbers + 1, 0, 1);
        rule->has_palette |= count >= 4;
    }
}

/* Stops on the first line that starts with one of the two. */
static bool find_section(cmb_pattern_reader *reader, const char *name, const char *other, bool *is_other)
{
    while (cmb_reader_next_line(reader)) {
        *is_other = cmb_reader_accept(reader, other);
        if ((*is_other || cmb_reader_accept(reader, name)) &&
            (reader->at == reader->end || strchr(" \t#", *reader->at)))
            return true;
    }
    return false;
}

void cmb_rule_read_colors(cmb_rule *rule, const cmb_source *source)
{
    cmb_pattern_reader reader = {.source = source};
    bool british;

    if (find_section(&reader, "@COLORS", "@COLOURS", &british))
        read_colors(reader, rule);
}

static bool read_sections(cmb_rule *rule, const cmb_source *source, cmb_diags *diags)
{
    cmb_pattern_reader reader = {.source = source, .diags = diags};
    bool is_tree;

    if (cmb_section_next_line(&reader))
        return cmb_reader_fail(&reader, "a rule file starts with '@RULE' and the rule's name");
    while (cmb_reader_next_line(&reader) && *reader.at != '@')
        continue;
    if (!reader.at || !cmb_reader_accept(&reader, "@RULE"))
        return cmb_fail_at(diags, source, 0, "a rule file starts with '@RULE' and the rule's name");
    cmb_reader_accept(&reader, "");
    snprintf(rule->name, sizeof rule->name, "%.*s", (int)strcspn(reader.at, " \t\r\n#"), reader.at);
    if (!find_section(&reader, "@TABLE", "@TREE", &is_tree))
        return cmb_reader_fail(&reader, "the file ends without a section @TABLE or @TREE");
    if (!(is_tree ? read_tree : cmb_read_rule_table)(&reader, rule))
        return false;
    cmb_rule_read_colors(rule, source);
    return true;
}

bool cmb_rule_read_golly(cmb_rule *rule, const cmb_source *source, const volatile sig_atomic_t *interrupt,
                         cmb_diags *diags)
{
    cmb_text text = {0};

    *rule = (cmb_rule){.family = CMB_TABLE, .tree.interrupt = interrupt};
    if (source->size > CMB_LIMIT_RULE_BYTES)
        return cmb_fail_at(diags, source, CMB_LIMIT_RULE_BYTES, "the file passes the limit of %d MiB here",
                           CMB_LIMIT_RULE_BYTES >> 20);
    cmb_text_put_plain_blanks(&text, source->text, source->size);
    bool read = read_sections(rule, &(cmb_source){source->name, cmb_text_string(&text), text.count}, diags);

    cmb_text_free(&text);
    return read;
}
