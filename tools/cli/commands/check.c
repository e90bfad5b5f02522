/* combsim check: what is in a circuit, what is not simulated, and what looks wrong. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/output.h"
#include "base/source.h"
#include "check/check.h"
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
    if (circuit->cell.rule)
        put_line(&r->out, "rule:     ", circuit->cell.rule);
    cmb_text_printf(&r->out, "networks: %zu\nentities: %zu\n", circuit->wires.count, circuit->units.count);
    CMB_EACH (const cmb_tally, tally, r->census) {
        if (!all && tally->kind == CMB_OTHER && tally - r->census.items >= PROTOTYPES_SHOWN) {
            unlisted += tally->count;
            continue;
        }
        cmb_text_printf(&r->out, "%8zu  ", tally->count);
        cmb_text_put_printable(&r->out, tally->prototype, strlen(tally->prototype));
        cmb_text_put(&r->out, tally->kind == CMB_OTHER ? " (not simulated)\n" : "\n");
    }
    if (unlisted)
        cmb_text_printf(&r->out, "%8zu  others (not simulated)\n", unlisted);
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
        put_findings(r, all);
    }
}

static void put_json_string(cmb_text *out, const char *key, const char *text)
{
    cmb_text_printf(out, "\"%s\": ", key);
    if (text)
        cmb_text_put_json(out, text);
    else
        cmb_text_put(out, "null");
}

static void put_json_book(report *r)
{
    static const char *const kinds[] = {"blueprint", "book", "planner"};

    cmb_text_put(&r->out, "\"book\": [");
    for (size_t i = 1; i < r->book.entries.count; i++) {
        const cmb_book_entry *entry = &r->book.entries.items[i];

        cmb_text_printf(&r->out, "%s\n  {\"pick\": \"%s\", \"kind\": \"%s\", ", i > 1 ? "," : "", entry->path,
                        kinds[entry->kind]);
        put_json_string(&r->out, "label", entry->label);
        cmb_text_printf(&r->out, ", \"active\": %s, \"entities\": %zu}", entry->active ? "true" : "false",
                        entry->entity_count);
    }
    cmb_text_put(&r->out, r->circuit ? "],\n " : "]");
}

static void put_json_counts(report *r, const char *key, bool only_unsimulated)
{
    const char *separator = "";

    cmb_text_printf(&r->out, ",\n \"%s\": {", key);
    CMB_EACH (const cmb_tally, tally, r->census) {
        if (only_unsimulated && tally->kind != CMB_OTHER)
            continue;
        cmb_text_put(&r->out, separator);
        cmb_text_put_json(&r->out, tally->prototype);
        cmb_text_printf(&r->out, ": %zu", tally->count);
        separator = ", ";
    }
    cmb_text_putc(&r->out, '}');
}

static void put_json_finding(report *r, const cmb_finding *finding)
{
    cmb_text signal = {0};

    if (finding->signal)
        cmb_signal_put_name(&signal, &r->circuit->signals, finding->signal);
    cmb_text_printf(&r->out, "\n  {\"kind\": \"%s\", \"entities\": [", cmb_finding_kind_name(finding->kind));
    for (size_t i = 0; i < finding->units.count; i++)
        cmb_text_printf(&r->out, "%s%" PRIu32, i ? ", " : "",
                        r->circuit->units.items[finding->units.items[i]].id);
    cmb_text_put(&r->out, "], ");
    put_json_string(&r->out, "signal", signal.items);
    cmb_text_put(&r->out, ", ");
    put_json_string(&r->out, "message", finding->message);
    cmb_text_putc(&r->out, '}');
    cmb_text_free(&signal);
}

static void put_json_circuit(report *r)
{
    cmb_text version = {0};

    if (r->circuit->game)
        put_version(&version, r->circuit->game);
    put_json_string(&r->out, "name", r->circuit->name);
    cmb_text_put(&r->out, ", ");
    put_json_string(&r->out, "game", version.items);
    cmb_text_free(&version);
    cmb_text_printf(&r->out, ", \"entities\": %zu, \"networks\": %zu", r->circuit->units.count,
                    r->circuit->wires.count);
    put_json_counts(r, "counts", false);
    put_json_counts(r, "not_simulated", true);
    cmb_text_put(&r->out, ",\n \"warnings\": [");
    CMB_EACH (const cmb_finding, finding, r->findings) {
        cmb_text_put(&r->out, finding == r->findings.items ? "" : ",");
        put_json_finding(r, finding);
    }
    cmb_text_putc(&r->out, ']');
}

static void put_json(report *r)
{
    cmb_text_putc(&r->out, '{');
    if (r->book.entries.count)
        put_json_book(r);
    if (r->circuit)
        put_json_circuit(r);
    cmb_text_put(&r->out, "}\n");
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
    .details = "Counts the entities, lists a book's entries, and warns of invalid settings, wires too long "
               "to build, "
               "wires that cannot be coloured, what is not simulated, values doubled by red plus green, "
               "signals read but never written, and "
               "outputs wired to nothing. It fails if the circuit's own game lacks one of its settings.",
    .example = "combsim check blueprint.txt",
    .most_operands = 1,
    .options = {options, cmb_circuit_options},
    .run = run,
};
