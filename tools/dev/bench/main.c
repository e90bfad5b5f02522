/* usage: bench [--verilator] [WORD...]
 *
 * Runs the rows whose names hold one of the words, or all of them. The Makefile sets the environment. */
#include <stdio.h>
#include <string.h>

#include "dev/bench/bench.h"

#define X(group) extern const bench_row bench_rows_##group[];
BENCH_GROUPS
#undef X

#define X(group) bench_rows_##group,
static const bench_row *const groups[] = {BENCH_GROUPS};
#undef X

static bool is_chosen(const bench_row *row, char **words)
{
    for (char **word = words; *word; word++) {
        if (strstr(row->name, *word))
            return true;
    }
    return *words == NULL;
}

static size_t visit_rows(bool verilator, char **words, void (*visit)(const bench_row *))
{
    size_t count = 0;

    for (size_t i = 0; i < CMB_COUNT(groups); i++) {
        for (const bench_row *row = groups[i]; row->name; row++) {
            if (row->needs_verilator != verilator || !is_chosen(row, words))
                continue;
            count++;
            if (visit)
                visit(row);
        }
    }
    return count;
}

static void run_row(const bench_row *row)
{
    bench_begin_row(row->name);
    row->run();
    bench_end_row();
}

static void list_row(const bench_row *row)
{
    fprintf(stderr, "  %s\n", row->name);
}

int main(int argc, char **argv)
{
    bool verilator = argc > 1 && strcmp(argv[1], "--verilator") == 0;
    char **words = argv + 1 + verilator;

    if (visit_rows(verilator, words, NULL) == 0) {
        fputs("bench: no row has such a name. These are the rows:\n", stderr);
        visit_rows(verilator, argv + argc, list_row);
        return 2;
    }
    puts("| Row | Work | combsim | Peer | Ratio | Goal |\n|---|---|---|---|---|---|");
    fflush(stdout);
    visit_rows(verilator, words, run_row);
    return 0;
}
