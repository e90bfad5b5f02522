/* Diagrams through the library, where one process draws many. tests/cli/test_draw.sh checks their content. */
#include "read/netlist.h"
#include "support/support.h"
#include "view/diagram.h"

static char *draw(const cmb_circuit *circuit, cmb_diagram_options options, cmb_graph_format format)
{
    cmb_diags diags = {0};
    cmb_text picture = {0};
    cmb_graph graph = {0};

    expect_ok(cmb_diagram_graph(circuit, &options, format, &graph, &diags) &&
                  cmb_graph_render(&graph, format, &picture, &diags),
              &diags);
    cmb_graph_free(&graph);
    return cmb_text_take(&picture);
}

static void one_drawing_leaves_no_trace_in_the_next(void **state)
{
    cmb_circuit *life = parse_netlist(cmb_library_find("life")->text);
    char *first = draw(life, (cmb_diagram_options){0}, CMB_GRAPH_SVG);
    cmb_graph broken = {0};
    cmb_diags diags = {0};
    cmb_text nothing = {0};

    (void)state;
    free(draw(life, (cmb_diagram_options){.feeds = "count", .depth = 1, .neighbours = true}, CMB_GRAPH_SVG));
    free(draw(life, (cmb_diagram_options){0}, CMB_GRAPH_PNG));
    cmb_text_put(&broken.dot, "digraph { a -> }");
    assert_false(cmb_graph_render(&broken, CMB_GRAPH_SVG, &nothing, &diags));
    expect_error(&diags, "syntax error");
    char *again = draw(life, (cmb_diagram_options){0}, CMB_GRAPH_SVG);

    assert_string_equal(again, first);
    free(again);
    free(first);
    cmb_graph_free(&broken);
    cmb_circuit_free(life);
}

static void text_wraps_at_spaces_and_is_cut_short(void **state)
{
    static const struct {
        const char *text, *want;
    } rows[] = {
        {"", " "},
        {"one two three", "one two<br/>three"},
        {"a\r\n\r\nb", "a<br/>b"},
        {"ééééééééé", "éééééééé<br/>é"},
        {"one two three four five", "one two<br/>three…"},
        {"<&\\N", "&lt;&amp;\\\\N"},
    };

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(rows); i++) {
        cmb_text out = {0};

        cmb_graph_put_text(&out, rows[i].text, 8, 2);
        assert_string_equal(cmb_text_string(&out), rows[i].want);
        cmb_text_free(&out);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_drawing_leaves_no_trace_in_the_next),
        cmocka_unit_test(text_wraps_at_spaces_and_is_cut_short),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
