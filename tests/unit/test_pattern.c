/* Patterns on the endless plane: they keep their own coordinates, and macrocells stay folded. */
#include <string.h>

#include "support/cells.h"
#include "workspace/setup_pattern.h"

static const cmb_grid open_grid = {.edge = CMB_EDGE_OPEN};

static cmb_pattern parsed(const char *text)
{
    cmb_source source = {"pattern", text, strlen(text)};
    cmb_diags diags = {0};
    cmb_pattern pattern;

    expect_ok(cmb_pattern_parse(&pattern, &source, &diags), &diags);
    return pattern;
}

static void an_open_board_keeps_the_coordinates_of_the_file(void **state)
{
    static const char *const files[] = {"#Life 1.06\n-5 7\n", "#Life 1.05\n#P -6 7\n.*\n",
                                        "#CXRLE Pos=-5,6\nx = 1, y = 2\n$o!",
                                        "[M2]\n$$$$$$...*$\n4 0 0 1 0\n"};
    cmb_circuit *life = library_cell("life");

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(files); i++) {
        cmb_pattern pattern = parsed(files[i]);
        cmb_board board = {0};

        assert_true(cmb_setup_place(&(cmb_setup){0}, &pattern, life, open_grid, &board, NULL));
        assert_int_equal(cmb_board_population(&board), 1);
        assert_int_equal(cmb_board_get(&board, -5, 7), 1);
        cmb_board_free(&board);
        cmb_pattern_free(&pattern);
    }
    cmb_circuit_free(life);
}

static void far_flung_cells_are_written_and_read_back(void **state)
{
    cmb_board board = {0};

    (void)state;
    cmb_board_set(&board, -((int64_t)1 << 50), 3, 1);
    cmb_board_set(&board, 63, -1, 200);
    cmb_board_set(&board, 64, (int64_t)1 << 45, 25);
    for (cmb_pattern_format format = CMB_RLE; format <= CMB_MACROCELL; format++) {
        cmb_text text = {0};

        cmb_pattern_write(&text, format, &board, open_grid, NULL);
        cmb_pattern pattern = parsed(text.items);

        assert_true(cmb_pattern_expand(&pattern, NULL));
        assert_true(cmb_board_equal(&pattern.board, &board));
        cmb_pattern_free(&pattern);
        cmb_text_free(&text);
    }
    cmb_board_free(&board);
}

static void a_huge_macrocell_is_measured_but_not_expanded(void **state)
{
    cmb_text text = {0};
    cmb_diags diags = {0};

    (void)state;
    cmb_text_put(&text, "[M2]\n*$\n");
    for (int node = 1; node <= 27; node++)
        cmb_text_printf(&text, "%d %d %d %d %d\n", node + 3, node, node, node, node);
    cmb_pattern pattern = parsed(text.items);

    assert_int_equal(pattern.bounds.width, (1 << 30) - 7);
    assert_int_equal(cmb_quadtree_node(&pattern.tree, pattern.tree.root)->population, (uint64_t)1 << 54);
    assert_false(cmb_pattern_expand(&pattern, &diags));
    expect_error(&diags, "more than the limit");
    cmb_pattern_free(&pattern);
    cmb_text_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_open_board_keeps_the_coordinates_of_the_file),
        cmocka_unit_test(far_flung_cells_are_written_and_read_back),
        cmocka_unit_test(a_huge_macrocell_is_measured_but_not_expanded),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
