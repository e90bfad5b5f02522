/* combsim check: what is in a circuit, what is not simulated, and what looks wrong. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/json.h"
#include "base/output.h"
#include "base/source.h"
#include "check/check.h"
#include "check/ports.h"
#include "cli/cli.h"
#include "read/blueprint.h"
#include "workspace/load.h"

enum { FINDINGS_OF_A_KIND = 5, PROTOTYPES_SHOWN = 12 };

typedef struct report {
    cmb_book book;        /* has entries only if they are to be listed */
    cmb_circuit *circuit; /* NULL for a book without a blueprint */
    cmb_workspace *workspace;
    cmb_census census;
    cmb_findings findings;
    cmb_text out;
} report;

static size_t count_entities(const report *r)
{
    size_t count = 0;

    CMB_EACH (const cmb_tally, tally, r->census)
        count += tally->count;
    return count;
}

static void put_version(cmb_text *out, uint64_t game)
{
    cmb_text_printf(out, "%u.%u", (unsigned)(game >> 48), (unsigned)(game >> 32 & 0xFFFF));
    if (game >= CMB_GAME(0, 15, 0)) /* older strings do not say */
        cmb_text_printf(out, ".%u", (unsigned)(game >> 16 & 0xFFFF));
}

static void put_line(cmb_text *out, const char *heading, const char *text)
{
    cmb_text_put(out, heading);
    cmb_text_put_printable(out, text, strlen(text));
    cmb_text_putc(out, '\n');
}

static void put_summary(report *r, bool all)
{
    const cmb_circuit *circuit = r->circuit;
    size_t unlisted = 0;

    if (circuit->name)
        put_line(&r->out, "name:     ", circuit->name);
    if (circuit->game) {
        cmb_text_put(&r->out, "game:     Factorio ");
        put_version(&r->out, circuit->game);
        cmb_text_putc(&r->out, '\n');
    }
    if (cmb_circuit_is_cell(circuit))
        cmb_text_printf(&r->out, "cell:     %d states, period %d\n", circuit->cell.states,
                        circuit->cell.period);
    if (cmb_cell_count(&circuit->cell) > 1)
        cmb_text_printf(&r->out, "tile:     %d x %d cells\n", cmb_cell_columns(&circuit->cell),
                        cmb_cell_rows(&circuit->cell));
    if (circuit->cell.rule)
        put_line(&r->out, "rule:     ", circuit->cell.rule);
    cmb_text_printf(&r->out, "networks: %zu\nentities: %zu\n", circuit->wires.count, count_entities(r));
    CMB_EACH (const cmb_tally, tally, r->census) {
        if (!all && cmb_kind_has_reading(tally->kind) && !tally->unsimulated &&
            tally - r->census.items >= PROTOTYPES_SHOWN) {
            unlisted += tally->count;
            continue;
        }
        cmb_text_printf(&r->out, "%8zu  ", tally->count);
        cmb_text_put_printable(&r->out, tally->prototype, strlen(tally->prototype));
        cmb_text_put(&r->out, tally->unsimulated ? " (not simulated)\n" : "\n");
    }
    if (unlisted)
        cmb_text_printf(&r->out, "%8zu  others\n", unlisted);
    if (!cmb_circuit_is_cell(circuit))
        cmb_ports_put_text(&r->out, circuit, all);
}

static void put_findings(report *r, bool all)
{
    cmb_text_put(&r->out, r->findings.count ? "\n" : "\nno warnings\n");
    for (cmb_finding_kind kind = 0; kind < CMB_FINDING_KIND_COUNT; kind++) {
        size_t count = 0, most = all || kind == CMB_FINDING_INVALID_SETTING ? SIZE_MAX : FINDINGS_OF_A_KIND;

        CMB_EACH (const cmb_finding, finding, r->findings) {
            if (finding->kind == kind && count++ < most)
                put_line(&r->out,
                         kind == CMB_FINDING_NOT_IN_GAME ? "error: " : "warning: ", finding->message);
        }
        if (count > most)
            cmb_text_printf(&r->out, "         and %zu more like it (--all lists them)\n", count - most);
    }
}

static void put_text(report *r, bool all)
{
    if (r->book.entries.count) {
        put_line(&r->out,
                 "book: ", r->book.entries.items[0].label ? r->book.entries.items[0].label : "(no label)");
        cmb_book_put_listing(&r->out, &r->book, SIZE_MAX);
        cmb_text_put(&r->out, r->circuit ? "\n" : "");
    }
    if (r->circuit) {
        put_summary(r, all);
        cmb_text_put(&r->out, r->workspace->parameters.list.count ? "\nparameters:\n" : "");
        cmb_parameters_put_text(&r->out, &r->workspace->parameters);
        put_findings(r, all);
    }
}

static json_t *book_json(const cmb_book *book)
{
    static const char *const kinds[] = {"blueprint", "book", "planner"};
    json_t *list = json_array();

    for (const cmb_book_entry *entry = book->entries.items + 1;
         entry < book->entries.items + book->entries.count; entry++)
        json_array_append_new(list,
                              json_pack("{s:s, s:s, s:o, s:b, s:I}", "pick", entry->path, "kind",
                                        kinds[entry->kind], "label", cmb_json_text(entry->label), "active",
                                        entry->active, "entities", (json_int_t)entry->entity_count));
    return list;
}

static json_t *counts_json(const report *r, bool only_unsimulated)
{
    json_t *counts = json_object();

    CMB_EACH (const cmb_tally, tally, r->census) {
        json_t *name = cmb_json_text(tally->prototype);

        size_t count = only_unsimulated ? tally->unsimulated : tally->count;

        if (count)
            json_object_set_new(counts, json_string_value(name), json_integer((json_int_t)count));
        json_decref(name);
    }
    return counts;
}

static json_t *finding_json(const cmb_circuit *circuit, const cmb_finding *finding)
{
    json_t *entities = json_array();
    cmb_text signal = {0};

    if (finding->signal)
        cmb_signal_put_name(&signal, &circuit->signals, finding->signal);
    CMB_EACH (const uint32_t, unit, finding->units)
        json_array_append_new(entities, json_integer(circuit->units.items[*unit].id));
    json_t *object =
        json_pack("{s:s, s:o, s:o, s:o}", "kind", cmb_finding_kind_name(finding->kind), "entities", entities,
                  "signal", cmb_json_text(signal.items), "message", cmb_json_text(finding->message));

    cmb_text_free(&signal);
    return object;
}

static json_t *circuit_json(const report *r)
{
    json_t *warnings = json_array();
    cmb_text version = {0};

    if (r->circuit->game)
        put_version(&version, r->circuit->game);
    CMB_EACH (const cmb_finding, finding, r->findings)
        json_array_append_new(warnings, finding_json(r->circuit, finding));
    json_t *object =
        json_pack("{s:o, s:s?, s:I, s:I, s:o, s:o, s:o}", "name", cmb_json_text(r->circuit->name), "game",
                  version.items, "entities", (json_int_t)count_entities(r), "networks",
                  (json_int_t)r->circuit->wires.count, "counts", counts_json(r, false), "not_simulated",
                  counts_json(r, true), "warnings", warnings);

    json_object_set_new(object, "parameters", cmb_parameters_json(&r->workspace->parameters));
    json_object_update_new(object, cmb_ports_json(r->circuit));
    cmb_text_free(&version);
    return object;
}

static void put_json(report *r)
{
    json_t *object = json_pack("{s:o*}", "book", r->book.entries.count ? book_json(&r->book) : NULL);
    cmb_text line = {0};

    if (r->circuit)
        json_object_update_new(object, circuit_json(r));
    cmb_json_put(&line, object, 0);
    /* Each warning, parameter and entry of a book gets a line. Inside a string the quotes would be escaped.
     */
    CMB_EACH (const char, c, line) {
        if (strncmp(c, "{\"kind\"", 7) == 0 || strncmp(c, "{\"pick\"", 7) == 0 ||
            strncmp(c, "{\"key\"", 6) == 0)
            cmb_text_put(&r->out, "\n  ");
        cmb_text_putc(&r->out, *c);
    }
    cmb_text_free(&line);
    cmb_text_putc(&r->out, '\n');
}

/* Reads the file here, since a pipe can be read only once, and leaves the book open if it is one. */
static bool open_book(report *r, cmb_setup *setup, cmb_source *source, cmb_diags *diags)
{
    struct stat status;
    bool is_stream = cmb_path_is_standard(setup->circuit) ||
                     (stat(setup->circuit, &status) == 0 && !S_ISREG(status.st_mode));

    if (!cmb_circuit_source(source, setup->circuit, diags))
        return false;
    bool is_blueprint = cmb_blueprint_detect(source);

    if (is_blueprint || is_stream)
        setup->circuit_text = source;
    if (!is_blueprint || !cmb_book_open(&r->book, source, NULL) ||
        r->book.entries.items[0].kind != CMB_ENTRY_BOOK)
        cmb_book_free(&r->book);
    return true;
}

static bool fill_report(report *r, cli_args *args)
{
    cmb_setup setup = {.circuit = cli_operand(args), .purpose = CMB_FOR_CHECKING};
    cmb_source source = {0};
    bool ok = !setup.circuit || cli_value(args, "pick") || open_book(r, &setup, &source, &args->diags);

    if (ok && (r->book.entries.count == 0 || cmb_book_pick(&r->book, NULL, NULL))) {
        r->workspace = cli_open(args, setup);
        ok = r->workspace != NULL;
    }
    if (r->workspace) {
        r->circuit = r->workspace->circuit;
        r->census = cmb_circuit_census(r->circuit);
        cmb_workspace_check(r->workspace, &r->findings);
    }
    cmb_source_free(&source);
    return ok;
}

static cli_status run(cli_args *args)
{
    report r = {0};
    cli_status status = fill_report(&r, args) ? CLI_DONE : CLI_BAD_INPUT;

    if (status == CLI_DONE) {
        if (cli_value(args, "json"))
            put_json(&r);
        else
            put_text(&r, cli_value(args, "all") != NULL);
        cli_report(args);
        fputs(cmb_text_string(&r.out), stdout);
        status = cmb_findings_fail(&r.findings, cli_value(args, "strict")) ? CLI_CHECK_FAILED : CLI_DONE;
    }
    cmb_text_free(&r.out);
    cmb_findings_free(&r.findings);
    free(r.census.items);
    cmb_workspace_close(r.workspace);
    cmb_book_free(&r.book);
    return status;
}

static const cmb_option options[] = {
    CMB_OPTION("json", NULL, "write the report as JSON, with every warning"),
    CMB_OPTION("all", NULL, "show every warning, not just the first few of each kind"),
    CMB_OPTION("strict", NULL, "exit with status 1 if there is a warning"),
    {0},
};

const cli_command cli_command_check = {
    .name = "check",
    .operands = "CIRCUIT",
    .summary = "say what is in a circuit, and what looks wrong",
    .details = "Counts the entities, lists the inputs and outputs and a book's entries, and warns of invalid "
               "settings, wires too long "
               "to build, "
               "wires that cannot be coloured, what is not simulated, values doubled by red plus green, "
               "signals read but never written, and "
               "outputs wired to nothing. It fails if the circuit's own game lacks one of its settings.",
    .example = "combsim check blueprint.txt",
    .most_operands = 1,
    .options = {options, cmb_circuit_options},
    .run = run,
};
