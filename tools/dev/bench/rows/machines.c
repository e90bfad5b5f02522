/* Players' computers on the event engine. */
#include <inttypes.h>

#include "base/clock.h"
#include "dev/bench/bench.h"

enum { MANDELBROT_TICKS = 1574 };

static const char brooks[] = "corpus/brooks-computer-v5.txt",
                  mandelbrot[] = "corpus/mandelbrot-machine-with-display.txt";

static bench_run on_engine(const char *path, const char *engine, int64_t ticks)
{
    return (bench_run){path, {"engine", engine}, .ticks = ticks};
}

static void report_rate(const char *file, const char *name, int64_t ticks)
{
    const char *path = bench_shared(file);
    bench_run ours = on_engine(path, "event", ticks), plain = on_engine(path, "reference", ticks);

    if (!path)
        return;
    bench_expect_same_result(&ours, &plain);
    double seconds = bench_median((bench_side){"combsim", bench_time_run, &ours});

    bench_report(bench_format("%s, %" PRId64 " ticks", name, ticks),
                 bench_format("%.0f thousand ticks/s", (double)ticks / seconds / 1000), "", true);
}

/* Most of its units are busy only while it starts up. */
static void brooks_rate(void)
{
    report_rate(brooks, "`brooks-computer-v5`", 300);
}

static void mandelbrot_rate(void)
{
    report_rate(mandelbrot, "the Mandelbrot machine", MANDELBROT_TICKS);
}

/* The signals on the input wires of each combinator, in each tick in which one of those wires changed. */
static uint64_t count_signals_read(const bench_run *run)
{
    cmb_sim *sim = bench_open(run);
    const cmb_circuit *circuit = sim->world.circuit;
    cmb_set *wires = cmb_alloc(circuit->wires.count, sizeof *wires), now = {0};
    bool *changed = cmb_alloc(circuit->wires.count, sizeof *changed);
    uint64_t total = 0;

    for (; sim->tick < run->ticks; bench_advance(sim, 1)) {
        for (uint32_t wire = 0; wire < circuit->wires.count; wire++) {
            cmb_sim_wire(sim, wire, 0, 0, &now);
            changed[wire] = !cmb_set_equal(&now, &wires[wire]);
            cmb_set_copy(&wires[wire], &now);
        }
        CMB_EACH (const cmb_unit, unit, circuit->units) {
            uint64_t signals = 0;
            bool woken = false;

            for (const cmb_port *port = unit->in; port < unit->in + 2; port++) {
                woken |= port->wire != CMB_NONE && changed[port->wire];
                signals += port->wire != CMB_NONE ? wires[port->wire].count : 0;
            }
            total += woken && cmb_kind_is_combinator(unit->settings->kind) ? signals : 0;
        }
    }
    for (uint32_t wire = 0; wire < circuit->wires.count; wire++)
        cmb_set_free(&wires[wire]);
    cmb_set_free(&now);
    free(wires);
    free(changed);
    cmb_sim_free(sim);
    return total;
}

static double time_additions(const void *count)
{
    static uint32_t values[2048];
    uint32_t sum = 0;
    double start = cmb_seconds();

    for (uint64_t round = *(const uint64_t *)count / CMB_COUNT(values); round > 0; round--) {
#pragma GCC unroll 8
        for (size_t i = 0; i < CMB_COUNT(values); i++) {
            sum += values[i];
            __asm__ volatile(""
                             : "+r"(sum)
                             : "r"(values)
                             : "memory"); /* keeps the loop, and keeps it scalar */
        }
    }
    return cmb_seconds() - start;
}

static void mandelbrot_against_additions(void)
{
    const char *path = bench_shared(mandelbrot);
    bench_run ours = on_engine(path, "event", MANDELBROT_TICKS),
              plain = on_engine(path, "reference", MANDELBROT_TICKS);

    if (!path)
        return;
    bench_expect_same_result(&ours, &plain);
    uint64_t additions = count_signals_read(&ours);

    bench_compare(
        "the Mandelbrot machine, 1,574 ticks", (bench_side){"combsim", bench_time_run, &ours},
        (bench_side){bench_format("%.2g scalar additions", (double)additions), time_additions, &additions},
        0.5);
}

const bench_row bench_rows_machines[] = {
    {"brooks-rate", brooks_rate, false},
    {"mandelbrot-rate", mandelbrot_rate, false},
    {"mandelbrot-additions", mandelbrot_against_additions, false},
    {0},
};
