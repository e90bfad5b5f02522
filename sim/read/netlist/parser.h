/* What the parts of the netlist parser share.
 *
 * There is no syntax tree: statements act on the circuit as they are read, and loops and modules read
 * their tokens again. After an error nothing more is accepted or reported until the next line, so callers
 * need to test `failed` only before they change the circuit. */
#ifndef CMB_READ_NETLIST_PARSER_H
#define CMB_READ_NETLIST_PARSER_H

#include "read/netlist.h"
#include "read/netlist/lexer.h"

typedef struct cmb_nl_file {
    cmb_source source;
    cmb_tokens tokens;
    const char *identity;   /* the same however the file was reached */
    cmb_circuit *blueprint; /* if it is one; it then has no source and no tokens */
    bool from_disk, owns_source, being_read;
} cmb_nl_file;

typedef struct cmb_nl_place {
    const cmb_nl_file *file;
    const cmb_token *token;
} cmb_nl_place;

/* What a constant, a parameter or a loop variable holds. */
typedef struct cmb_nl_value {
    bool is_signal;
    cmb_signal signal;
    double number;
    CMB_SPAN(struct cmb_nl_value) list; /* of a constant that is a list, which is only ever indexed */
} cmb_nl_value;

typedef struct cmb_nl_binding {
    uint32_t name;   /* in binding_names */
    uint32_t hidden; /* the earlier binding of that name, or CMB_NONE */
    cmb_nl_value value;
} cmb_nl_binding;

/* The top level, or the inside of one module instance. */
typedef struct cmb_nl_scope {
    const char *prefix; /* "cpu.alu." */
    cmb_point offset;
    size_t first_binding;
    cmb_spot cell; /* that of its units and states, unless they name another */
} cmb_nl_scope;

/* Where a unit's statement lies in the netlist's own text, outside modules, and the units that it made. */
typedef struct cmb_nl_unit_line {
    uint32_t start, formula, attributes; /* offsets of their first tokens */
    uint32_t wires[2];                   /* of `in` and `out`, or 0 */
    size_t first_unit, end_unit;
} cmb_nl_unit_line;

typedef CMB_LIST(cmb_nl_unit_line) cmb_nl_unit_lines;

/* A run of the circuit's units. */
typedef struct cmb_nl_units {
    size_t first, end;
} cmb_nl_units;

typedef struct cmb_nl_parser {
    cmb_circuit *circuit;
    cmb_diags *diags;
    cmb_parameters *parameters;
    cmb_nl_place at;
    bool failed; /* this line */
    size_t error_count, work;
    int depth, include_depth;

    cmb_nl_scope scope;
    CMB_LIST(cmb_nl_binding) bindings;
    size_t shared_bindings; /* the top level's, which modules see too */
    int held_state;         /* while reading a hold form, else -1 */
    bool has_main_block;

    cmb_index built_names, wire_names, unit_names, module_names, binding_names, ids;
    CMB_LIST(uint32_t) latest_bindings;        /* by name */
    CMB_LIST(cmb_port) wires;                  /* by name: a module's port is another name for a wire */
    CMB_LIST(uint32_t) units;                  /* by name; CMB_NONE for a module instance */
    CMB_LIST(cmb_nl_place) modules;            /* by name */
    CMB_LIST(cmb_link) links;                  /* with entity numbers, until all units are known */
    CMB_LIST(cmb_nl_units) unplaced_instances; /* those without `at`, until what holds them is complete */
    CMB_LIST(cmb_nl_file *) files;
    cmb_nl_unit_lines *unit_lines; /* or NULL */
    cmb_arena arena;
} cmb_nl_parser;

/* parse.c */
/* cmb_netlist_parse_with(), which also lists the units' statements unless `lines` is NULL. */
cmb_circuit *cmb_nl_parse(const cmb_source *source, cmb_includes includes, cmb_parameters *parameters,
                          cmb_nl_unit_lines *lines, cmb_diags *diags);

/* binding.c */
void cmb_nl_bind(cmb_nl_parser *p, const char *name, cmb_nl_value value);
/* Drops all bindings but the first `kept`. */
void cmb_nl_unbind(cmb_nl_parser *p, size_t kept);
const cmb_nl_value *cmb_nl_find_binding(cmb_nl_parser *p, const char *name);

/* cursor.c */
const cmb_token *cmb_nl_next(cmb_nl_parser *p);
/* These look at words and marks, never strings. */
bool cmb_nl_sees(const cmb_nl_parser *p, const char *text);
bool cmb_nl_accept(cmb_nl_parser *p, const char *text);
bool cmb_nl_expect(cmb_nl_parser *p, const char *text);
/* True if the error was reported, so that a hint may follow. */
bool cmb_nl_error(cmb_nl_parser *p, const cmb_token *token, const char *format, ...) CMB_PRINTF(3, 4);
bool cmb_nl_expected(cmb_nl_parser *p, const char *what);
/* Hints at the suggestion's best candidate, or else gives `otherwise`. */
void cmb_nl_suggest(cmb_nl_parser *p, const cmb_suggestion *suggestion, const char *otherwise);
/* Strings and names last as long as the parser, and are "" after an error. */
const char *cmb_nl_string(cmb_nl_parser *p);
const char *cmb_nl_name(cmb_nl_parser *p, const char *what);
const char *cmb_nl_in_scope(cmb_nl_parser *p, const char *name);
/* Counts a level of nesting; the caller takes one from `depth` afterwards if this succeeds. */
bool cmb_nl_descend(cmb_nl_parser *p, const cmb_token *token);
bool cmb_nl_gave_up(const cmb_nl_parser *p);

/* value.c */
/* A number, a signal, a constant, or an expression in parentheses. */
cmb_nl_value cmb_nl_atom(cmb_nl_parser *p);
cmb_nl_value cmb_nl_expression(cmb_nl_parser *p);
/* What follows the `[` of a list. */
cmb_nl_value cmb_nl_list(cmb_nl_parser *p);
int32_t cmb_nl_to_int32(cmb_nl_parser *p, const cmb_token *token, cmb_nl_value value);
double cmb_nl_number(cmb_nl_parser *p, double least, double most);
int32_t cmb_nl_integer(cmb_nl_parser *p, int32_t least, int32_t most);
cmb_signal cmb_nl_signal(cmb_nl_parser *p);
unsigned cmb_nl_quality(cmb_nl_parser *p);
uint64_t cmb_nl_version(cmb_nl_parser *p);

/* wire.c */
void cmb_nl_wire_statement(cmb_nl_parser *p);
/* False, with an error, if the name is taken. */
bool cmb_nl_name_wire(cmb_nl_parser *p, const cmb_token *token, const char *full_name, cmb_port port);
cmb_port cmb_nl_port(cmb_nl_parser *p);
/* The list after `in` or `out`, each wire at the side that its colour demands. */
void cmb_nl_connector(cmb_nl_parser *p, cmb_port ports[2]);
/* `[wire]` after an operand, if it is there. With `unit` NULL any wire is taken, to be resolved later. */
cmb_wire_mask cmb_nl_selection(cmb_nl_parser *p, const cmb_unit *unit);
extern const struct cmb_nl_direction {
    const char *name;
    int dx, dy;
} cmb_nl_directions[8];

/* formula.c */
typedef struct cmb_nl_formula {
    const cmb_settings *settings; /* NULL after an error */
    const char *prototype;        /* of `entity "name"` */
    bool marked_invalid;
} cmb_nl_formula;

cmb_nl_formula cmb_nl_formula_of(cmb_nl_parser *p, const cmb_unit *unit);
/* Refuses illegal settings that are not marked. */
void cmb_nl_check_formula(cmb_nl_parser *p, const cmb_token *start, const cmb_nl_formula *formula);
cmb_comparator cmb_nl_comparator(cmb_nl_parser *p);
cmb_condition cmb_nl_condition(cmb_nl_parser *p, const cmb_unit *unit);
/* machine.c */
const cmb_settings *cmb_nl_machine(cmb_nl_parser *p, const cmb_unit *unit);
/* Makes a machine of an `entity` that the game has, and takes a machine's `out` for `in`. */
void cmb_nl_finish_machine(cmb_nl_parser *p, const cmb_token *start, cmb_unit *unit);
/* Gives mods' entities the output wires that only their links state. */
void cmb_nl_wire_mod_outputs(cmb_circuit *circuit);
void cmb_nl_supply_statement(cmb_nl_parser *p);
/* selector.c */
cmb_selector cmb_nl_selector(cmb_nl_parser *p);

/* unit.c */
void cmb_nl_unit_statement(cmb_nl_parser *p);
bool cmb_nl_sees_attribute(const cmb_nl_parser *p);
bool cmb_nl_name_unit(cmb_nl_parser *p, const cmb_token *token, const char *full_name, uint32_t unit);
cmb_point cmb_nl_position(cmb_nl_parser *p);
void cmb_nl_link_statement(cmb_nl_parser *p);
/* Numbers the units that have no id, and resolves the links. */
void cmb_nl_finish_units(cmb_nl_parser *p);

/* spread.c */
/* Moves aside those unplaced instances, from that one on, that land on units from `first_unit` on. */
void cmb_nl_spread_instances(cmb_nl_parser *p, size_t first_unit, size_t first_instance);

/* module.c */
void cmb_nl_module_statement(cmb_nl_parser *p);
void cmb_nl_include_statement(cmb_nl_parser *p);
/* Reads an instance of a module, if one comes next. */
bool cmb_nl_instance(cmb_nl_parser *p, const cmb_token *label, const char *name);

/* blueprint_module.c */
void cmb_nl_param_statement(cmb_nl_parser *p);

/* cell.c */
void cmb_nl_cells_statement(cmb_nl_parser *p);
/* What follows the attribute `cell`. */
cmb_spot cmb_nl_spot(cmb_nl_parser *p);
/* Checks that each of the tile's cells has every state. */
void cmb_nl_check_states(cmb_nl_parser *p, const char *file);
void cmb_nl_state_statement(cmb_nl_parser *p);
void cmb_nl_start_statement(cmb_nl_parser *p);
void cmb_nl_hold_statement(cmb_nl_parser *p);
void cmb_nl_stop_statement(cmb_nl_parser *p);
void cmb_nl_held_unit(cmb_nl_parser *p);

/* statement.c */
/* Reads the statements from the end of the present line up to `end`, and comes back to where it was. */
void cmb_nl_body(cmb_nl_parser *p, const cmb_token *end);
/* Moves past the `end` of the block that `opener` begins. */
void cmb_nl_leave_block(cmb_nl_parser *p, const cmb_token *opener);
void cmb_nl_read_file(cmb_nl_parser *p, cmb_nl_file *file);
void cmb_nl_offer_keywords(cmb_suggestion *suggestion);

#endif
