/* Importing blueprints: the forms of each era, books, and what must be kept for export. */
#include <string.h>

#include "read/blueprint/behavior.h"
#include "read/blueprint/leftovers.h"
#include "read/blueprint/machine.h"
#include "support/blueprints.h"

#define SIGNAL(letter) "{'type':'virtual','name':'signal-" #letter "'}"
#define FILTERS(count) "'filters':[{'index':1,'type':'virtual','name':'signal-A','count':" #count "}]"
#define SECTIONS(list) "{'sections':{'sections':[" list "]}}"
#define ARITHMETIC(fields)                                                         \
    "'arithmetic-combinator','control_behavior':{'arithmetic_conditions':{" fields \
    ",'output_signal':" SIGNAL(X) "}}"
#define DECIDER(fields) "'decider-combinator','control_behavior':{'decider_conditions':{" fields "}}"
#define SELECTOR(fields) "'selector-combinator','control_behavior':{" fields "}"
#define CONSTANTS(left, op, right) \
    ARITHMETIC("'first_constant':" #left ",'operation':'" op "','second_constant':" #right)
#define FIVE SECTIONS("{" FILTERS(5) "}")
#define THREE SECTIONS("{" FILTERS(3) "}")

/* Entity 1 is a constant combinator that feeds entity 2. */
static cmb_circuit *bench(const char *input, const char *entity)
{
    char *text = cmb_format("{'blueprint':{'entities':[{'name':'constant-combinator','control_behavior':%s},"
                            "{'name':%s}],'wires':[[1,1,2,1]]}}",
                            input, entity);
    cmb_circuit *circuit = parse_blueprint(text);

    free(text);
    return circuit;
}

static void settings_that_trip_other_tools(void **state)
{
    static const char *const rows[][3] = {
        {FIVE,
         DECIDER("'conditions':[{'first_signal':" SIGNAL(
             A) ",'comparator':'>'}],'outputs':[{'signal':" SIGNAL(A) "}]"),
         "signal-A=5"},
        {SECTIONS("{" FILTERS(1) "}"),
         DECIDER("'conditions':[{'first_signal':" SIGNAL(
             A) ",'comparator':'>','constant':5}],"
                "'outputs':[{'signal':" SIGNAL(X) ",'copy_count_from_input':false}],"
                                                  "'else_outputs':[{'signal':" SIGNAL(
                                                      Y) ",'copy_count_from_input':false,'constant':7}]"),
         "signal-Y=7"},
        {FIVE, DECIDER("'conditions':{},'outputs':{}"), ""},
        {FIVE,
         DECIDER(
             "'first_signal':" SIGNAL(A) ",'comparator':'\\u2265','constant':5,'output_signal':" SIGNAL(A)),
         "signal-A=5"},
        {"{}", "'constant-combinator','control_behavior':" SECTIONS("{'active':false," FILTERS(5) "}"), ""},
        {"{}", "'constant-combinator','control_behavior':" SECTIONS("{'multiplier':3," FILTERS(5) "}"),
         "signal-A=15"},
        {"{}", "'constant-combinator','control_behavior':" SECTIONS("{" FILTERS(4294967295) "}"),
         "signal-A=-1"},
        {SECTIONS("{'group':'g'," FILTERS(5) "}"),
         "'constant-combinator','control_behavior':" SECTIONS("{'group':'g','multiplier':2}"), "signal-A=10"},
        {"{}", "'pushbutton','control_behavior':" FIVE, ""},
        {THREE, ARITHMETIC("'first_constant':10,'operation':'-','second_signal':" SIGNAL(A)), "signal-X=7"},
        {THREE, ARITHMETIC("'first_signal':" SIGNAL(A) ",'operation':'+','constant':4"), "signal-X=7"},
        {"{}", CONSTANTS(-7, "/", 2), "signal-X=-3"},
        {"{}", CONSTANTS(-7, "%", 2), "signal-X=-1"},
        {"{}", CONSTANTS(7, "/", 0), ""},
        {"{}", CONSTANTS(2147483647, "*", 2147483647), "signal-X=1"},
        {"{}", CONSTANTS(-2, "^", 2), "signal-X=4"},
        {SECTIONS("{'filters':[{'name':'iron-plate','count':1},{'name':'rocket-silo','count':1},{'name':'"
                  "rail','count':1}]}"),
         SELECTOR("'operation':'rocket-capacity'"), "rail=100 iron-plate=1000"},
        {FIVE, SELECTOR("'selector_conditions':{'operation':'count','count_signal':" SIGNAL(N) "}"),
         "signal-N=1"},
    };

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(rows); i++) {
        cmb_sim *sim = start_sim(bench(rows[i][0], rows[i][1]), ONE_TILE, "reference");

        run_ticks(sim, 1);
        expect_entity_output(sim, 2, rows[i][2]);
        cmb_sim_free(sim);
    }
}

static void mod_strings_follow_their_game(void **state)
{
    static const char *const rows[][2] = {
        {"do local "
         "_={entities={{name='constant-combinator',filters={{signal={type='virtual',name='signal-A'},"
         "count=4294967291,index=1}},connections={['1']={red={{entity_id=2,circuit_id=1}}}}},"
         "{name='decider-combinator',direction=2,conditions={decider={first_signal={type='virtual',name='"
         "signal-A'},"
         "comparator='<',output_signal={type='virtual',name='signal-B'},copy_count_from_input='true'}}}}};"
         "return _;end",
         "signal-B=-5"},
        {"do local _={name='a\\98\\\nc',book={[1]={entities={[2]={name='arithmetic-combinator',direction=2,"
         "connections={{red={{entity_id=3}}}},control_behavior={arithmetic_conditions={first_signal={type='"
         "item',"
         "name='coal'},constant=3,operation='*',output_signal={type='item',name='coal'}}}},[3]={name="
         "'constant-combinator',control_behavior={filters={[2]={signal={type='item',name='coal'},count=2,"
         "index=2}}}}}},"
         "[4]={entities={nil,{name='pipe'}}}}};return _;end",
         "coal=6"},
    };

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(rows); i++) {
        cmb_circuit *circuit = parse_blueprint(rows[i][0]);
        cmb_sim *sim = start_sim(circuit, ONE_TILE, "reference");

        assert_int_equal(circuit->units.items[cmb_circuit_find_unit(circuit, "2")].direction, 4);
        run_ticks(sim, 1);
        expect_entity_output(sim, 2, rows[i][1]);
        cmb_sim_free(sim);
    }
}

static void lamps_obey_by_era(void **state)
{
    static const struct {
        const char *version, *behavior;
        int lit;
    } rows[] = {{"281479278886912", "", 0},
                {"562949958467584", "", 1},
                {"562949958467584", ",'circuit_enabled':true", 0},
                {"0", "", 0}};

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(rows); i++) {
        char *text = cmb_format(
            "{'blueprint':{'entities':[{'name':'small-lamp','connections':{'1':{'red':[{'entity_id':2}]}},"
            "'control_behavior':{'circuit_condition':{'first_signal':" SIGNAL(A) "}%s}},{'name':'pipe'}],"
                                                                                 "'version':%s}}",
            rows[i].behavior, rows[i].version);
        cmb_sim *sim = start_sim(parse_blueprint(text), ONE_TILE, "reference");

        run_ticks(sim, 1);
        assert_int_equal(cmb_sim_shown(sim, (cmb_site){0}), rows[i].lit);
        cmb_sim_free(sim);
        free(text);
    }
}

static void other_entities_conduct_and_radars_share(void **state)
{
    cmb_sim *sim = start_sim(
        parse_blueprint("{'blueprint':{'entities':[{'name':'constant-combinator','control_behavior':" FIVE
                        "},{'name':'inserter'},{'name':'radar'},{'name':'radar'},{'name':'small-lamp'}],"
                        "'wires':[[1,1,2,1],[2,1,3,1],[4,1,5,1],[4,2,5,2]]}}"),
        ONE_TILE, "reference");

    (void)state;
    assert_int_equal(entity_value(sim, 5, 0, "A"), 5);
    assert_int_equal(entity_value(sim, 5, 1, "A"), 0);
    cmb_sim_free(sim);
}

static void what_the_model_lacks_comes_back(void **state)
{
    static const char *const entities[] = {
        "{\"name\":\"arithmetic-combinator\",\"tags\":{\"a\":[],\"b\":1},\"control_behavior\":{\"arithmetic_"
        "conditions\":"
        "{\"first_constant\":1,\"second_constant\":2,\"operation\":\"nand\"}}}",
        "{\"name\":\"small-lamp\",\"color\":{\"r\":0.3,\"g\":0.5,\"b\":1,\"a\":0.5}}",
        "{\"name\":\"constant-combinator\",\"control_behavior\":{\"sections\":{\"sections\":[{\"index\":1},{"
        "\"index\":2,"
        "\"filters\":[{\"index\":4,\"name\":\"coal\",\"quality\":\"rare\",\"comparator\":\"=\",\"count\":1,"
        "\"import_from\":\"gleba\"}]}]}}}",
        "{\"name\":\"inserter\",\"control_behavior\":{\"circuit_enabled\":true,\"circuit_condition\":{}}}",
    };

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(entities); i++) {
        char *text = cmb_format("{'blueprint':{'entities':[%s],'version':562949958467584}}", entities[i]);
        cmb_circuit *imported = parse_blueprint(text), *circuit = through_netlist(imported);
        cmb_unit *unit = circuit->units.items;

        cmb_unit_from_machine(circuit, unit); /* as export does */
        json_t *want = json_loads(entities[i], 0, NULL), *extra = json_loads(unit->extra, 0, NULL);
        json_t *got = json_pack("{ss}", "name", unit->prototype);

        cmb_settings_to_json(&(cmb_behavior_writer){.signals = &circuit->signals}, unit->settings, got);
        cmb_json_restore(got, extra);
        if (!json_equal(got, want))
            fail_msg("got %s, want %s", json_dumps(got, 0), entities[i]);
        json_decref(want);
        json_decref(extra);
        json_decref(got);
        cmb_circuit_free(imported);
        cmb_circuit_free(circuit);
        free(text);
    }
}

static void names_come_from_descriptions(void **state)
{
    cmb_circuit *circuit = parse_blueprint("{'blueprint':{'entities':[{'name':'constant-combinator','player_"
                                           "description':'[color=red]Clock[/color] rate\\nin ticks'},"
                                           "{'name':'decider-combinator','player_description':'Clock "
                                           "rate!'},{'name':'small-lamp','player_description':'red1'}],"
                                           "'wires':[[1,1,2,1],[2,3,3,1],[2,4,3,2]]}}");
    static const char *const units[] = {"Clock_rate", "Clock_rate_2", "red1_"};
    static const char *const wires[] = {"Clock_rate", "Clock_rate_2_red", "Clock_rate_2_green"};

    (void)state;
    for (size_t i = 0; i < 3; i++) {
        assert_string_equal(circuit->units.items[i].name, units[i]);
        assert_string_equal(circuit->wires.items[i].name, wires[i]);
    }
    cmb_circuit_free(circuit);
}

static const char book[] = "{'blueprint_book':{'active_index':5,'blueprints':[{'index':5,'blueprint_book':{'"
                           "label':'Inner','active_index':9,"
                           "'blueprints':[{'index':2,'blueprint':{'label':'Adder'}},{'index':1,'blueprint':{'"
                           "label':'Half adder'}}]}},"
                           "{'index':0,'upgrade_planner':{}},{'blueprint':{'label':'Latch'}},{'index':0,'"
                           "blueprint':{'label':'Lost'}}]}}";

static void books_are_picked_by_path_or_label(void **state)
{
    static const char *const found[][2] = {{NULL, "Half adder"},   {"1", "Latch"},     {"5/2", "Adder"},
                                           {"5.2", "Adder"},       {"adder", "Adder"}, {"half", "Half adder"},
                                           {"Inner", "Half adder"}};
    static const char *const refused[][2] = {
        {"0", "planner"}, {"Lost", "no entry 'Lost'"}, {"2", "5/2 'Adder'"}, {"dde", "2 entries"}};
    cmb_diags diags = {0};

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(found); i++) {
        cmb_circuit *circuit = try_blueprint(book, found[i][0], &diags);

        expect_ok(circuit != NULL, &diags);
        assert_string_equal(circuit->name, found[i][1]);
        cmb_circuit_free(circuit);
    }
    for (size_t i = 0; i < CMB_COUNT(refused); i++) {
        assert_null(try_blueprint(book, refused[i][0], &diags));
        expect_error(&diags, refused[i][1]);
    }
}

static void broken_input_names_the_place_and_cause(void **state)
{
    static const char *const rows[][2] = {
        {"{'blueprint':{'entities':[\n{'name':'pipe','x':tru}]}}", "test:2:"},
        {"{'blueprint':{'entities':[{'name':'pipe'}", "cut short"},
        {"{'blueprint':{'entities':7}}", "'entities' must be a JSON list"},
        {"{'blueprint':{'entities':[7]}}", "with a 'name'"},
        {"{'blueprint':{'entities':[{'name':'a','entity_number':2},{'name':'b'}]}}",
         "two entities have the number 2"},
        {"{'blueprint':{'entities':[{'name':'a','position':{'x':1e30,'y':0}}]}}", "position of entity #1"},
        {"{'recipe':1}", "neither"},
        {"0eNq$abc", "cannot hold '$'"},
        {"do local _={entities={os.exit()}};return _;end", "test:1:23"},
        {"do local _={entities={{name='pi", "cut short"},
    };
    cmb_diags diags = {0};

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(rows); i++) {
        assert_null(try_blueprint(rows[i][0], NULL, &diags));
        expect_error(&diags, rows[i][1]);
    }
}

static void deep_nesting_is_refused(void **state)
{
    static const char *const rows[][2] = {
        {"do local _=", "{"}, {"{'a':", "["}, {"", "{'blueprint_book':{'blueprints':["}};
    cmb_diags diags = {0};

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(rows); i++) {
        cmb_text text = {0};

        cmb_text_put(&text, rows[i][0]);
        for (int depth = 0; depth < 50000; depth++)
            cmb_text_put(&text, rows[i][1]);
        assert_null(try_blueprint(text.items, NULL, &diags));
        expect_error(&diags, "past the limit of 100");
        cmb_text_free(&text);
    }
}

static void every_truncation_is_an_error(void **state)
{
    (void)state;
    for (size_t length = 1; length < strlen(book); length++) {
        char *text = cmb_strndup(book, length);
        cmb_diags diags = {0};

        assert_null(try_blueprint(text, NULL, &diags));
        expect_error(&diags, "cut short");
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settings_that_trip_other_tools),
        cmocka_unit_test(mod_strings_follow_their_game),
        cmocka_unit_test(lamps_obey_by_era),
        cmocka_unit_test(other_entities_conduct_and_radars_share),
        cmocka_unit_test(what_the_model_lacks_comes_back),
        cmocka_unit_test(names_come_from_descriptions),
        cmocka_unit_test(books_are_picked_by_path_or_label),
        cmocka_unit_test(broken_input_names_the_place_and_cause),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(every_truncation_is_an_error),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
