/* Golly's macrocell format: a quadtree, a node a line, children first. */
#include <string.h>

#include "read/pattern/reader.h"

/* With two states the leaves are drawn squares of 8 x 8; with more they are nodes of level 1. */
enum { LEAF_LEVEL = 3, LEAF_SIDE = 8 };

typedef struct file_node {
    uint32_t node, level;
} file_node;

typedef CMB_LIST(file_node) file_nodes;

static bool read_leaf(cmb_pattern_reader *reader, file_node *leaf)
{
    uint8_t cells[LEAF_SIDE * LEAF_SIDE] = {0};

    for (int x = 0, y = 0; reader->at < reader->end; reader->at++) {
        if (*reader->at == '$') {
            x = 0;
            y += y < LEAF_SIDE;
        } else if (*reader->at != '.' && *reader->at != '*') {
            return cmb_reader_unexpected(reader, "a macrocell leaf");
        } else if (x == LEAF_SIDE || y == LEAF_SIDE) {
            return cmb_reader_fail(reader, "a macrocell leaf is 8 x 8 cells at most");
        } else {
            cells[y * LEAF_SIDE + x++] = *reader->at == '*';
        }
    }
    *leaf =
        (file_node){cmb_quadtree_square(&reader->pattern->tree, LEAF_LEVEL, cells, LEAF_SIDE), LEAF_LEVEL};
    return true;
}

static bool read_part(cmb_pattern_reader *reader, const file_nodes *earlier, int64_t level, uint32_t *part)
{
    int64_t number;

    if (!cmb_reader_number(reader, "four numbers after the node's level", &number))
        return false;
    if (number == 0 || level == 1) {
        *part = (uint32_t)number;
        return (number >= 0 && number < CMB_MAX_STATES) ||
               cmb_reader_fail(reader, "a state is from 0 to 255");
    }
    if (number < 0 || (size_t)number > earlier->count)
        return cmb_reader_fail(reader, "there is no node %lld before this one", (long long)number);
    *part = earlier->items[number - 1].node;
    return earlier->items[number - 1].level == level - 1 ||
           cmb_reader_fail(reader, "node %lld is not a quarter of this node's size", (long long)number);
}

/* node = level nw ne sw se */
static bool read_node(cmb_pattern_reader *reader, const file_nodes *earlier, file_node *node)
{
    int64_t level;
    uint32_t parts[4] = {0};

    if (!cmb_reader_number(reader, "a macrocell node", &level))
        return false;
    if (level < 1 || level > CMB_QUADTREE_MAX_LEVEL)
        return cmb_reader_fail(reader, "a node's level is from 1 to %d", CMB_QUADTREE_MAX_LEVEL);
    for (int corner = 0; corner < 4; corner++) {
        if (!read_part(reader, earlier, level, &parts[corner]))
            return false;
    }
    *node = (file_node){cmb_quadtree_join(&reader->pattern->tree, (uint32_t)level, parts), (uint32_t)level};
    return reader->at == reader->end || cmb_reader_fail(reader, "expected nothing after a node's four parts");
}

bool cmb_read_macrocell(cmb_pattern_reader *reader)
{
    cmb_quadtree *tree = &reader->pattern->tree;
    file_nodes nodes = {0};
    file_node last = {0, 1};
    uint32_t highest_level = 1;
    bool ok = true;

    while (ok && cmb_reader_next_line(reader)) {
        if (cmb_reader_accept(reader, "#R ")) {
            cmb_reader_take_rule(reader);
        } else if (cmb_reader_accept(reader, CMB_DEAD_EDGE_COMMENT)) {
            reader->pattern->has_dead_edge = true;
        } else if (cmb_reader_accept(reader, "#G ")) {
            cmb_reader_take_generation(reader);
        } else if (reader->at < reader->end && *reader->at != '#' && *reader->at != '[') {
            ok = strchr(".*$", *reader->at) ? read_leaf(reader, &last) : read_node(reader, &nodes, &last);
            CMB_PUSH(nodes, last);
            highest_level = CMB_MAX(highest_level, last.level);
        }
    }
    free(nodes.items);
    tree->root = last.node;
    tree->x = -((int64_t)1 << (last.level - 1));
    tree->y = tree->x + 1;
    reader->pattern->highest_state = tree->highest_state;
    return ok && (last.level == highest_level ||
                  cmb_reader_fail(reader, "the pattern is cut short: its last node is not the largest"));
}

typedef struct macrocell_writer {
    cmb_text *out;
    const cmb_quadtree *tree;
    bool draws_leaves;
    uint32_t *lines; /* by node: its number in the file, once written */
    uint32_t line_count;
} macrocell_writer;

static void write_leaf(macrocell_writer *w, uint32_t node)
{
    uint8_t cells[LEAF_SIDE * LEAF_SIDE] = {0};

    cmb_quadtree_paint(w->tree, node, cells, LEAF_SIDE);
    for (const uint8_t *row = cells; row < cells + sizeof cells; row += LEAF_SIDE) {
        int length = LEAF_SIDE;

        while (length > 0 && !row[length - 1])
            length--;
        for (int x = 0; x < length; x++)
            cmb_text_putc(w->out, row[x] ? '*' : '.');
        cmb_text_putc(w->out, '$');
    }
    cmb_text_putc(w->out, '\n');
}

static uint32_t write_node(macrocell_writer *w, uint32_t node)
{
    if (node == 0 || w->lines[node])
        return w->lines[node];
    const cmb_quad *quad = cmb_quadtree_node(w->tree, node);

    if (w->draws_leaves && quad->level == LEAF_LEVEL) {
        write_leaf(w, node);
    } else {
        uint32_t parts[4];

        for (int corner = 0; corner < 4; corner++)
            parts[corner] = quad->level == 1 ? quad->parts[corner] : write_node(w, quad->parts[corner]);
        cmb_text_printf(w->out, "%u %u %u %u %u\n", quad->level, parts[0], parts[1], parts[2], parts[3]);
    }
    return w->lines[node] = ++w->line_count;
}

void cmb_macrocell_write(cmb_text *out, const cmb_quadtree *tree, uint8_t background, cmb_grid grid,
                         const cmb_rule *rule)
{
    /* Golly reads drawn leaves under no rule from a file, however few its states. */
    macrocell_writer w = {out, tree, rule ? rule->states == 2 && !rule->path : tree->highest_state < 2,
                          cmb_alloc(tree->nodes.count + 1, sizeof *w.lines), 0};

    cmb_text_put(out, "[M2] (combsim " CMB_VERSION ")\n");
    if (rule) {
        cmb_text_put(out, "#R ");
        cmb_rule_put_header(out, rule, grid);
        cmb_text_putc(out, '\n');
    }
    cmb_text_put(out, background && rule && cmb_rule_blinks(rule) ? "#G 1\n" : "");
    cmb_pattern_put_edge(out, rule, grid);
    write_node(&w, tree->root);
    free(w.lines);
}
