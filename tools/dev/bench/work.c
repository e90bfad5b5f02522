/* The kinds of work that rows time: commands, and runs in this process. */
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "dev/bench/bench.h"

static cmb_arena row_strings;

static const char *keep(cmb_text *text)
{
    const char *kept = cmb_arena_strdup(&row_strings, cmb_text_string(text));

    cmb_text_free(text);
    return kept;
}

const char *bench_format(const char *format, ...)
{
    cmb_text text = {0};
    va_list values;

    va_start(values, format);
    cmb_text_vprintf(&text, format, values);
    va_end(values);
    return keep(&text);
}

void bench_end_row(void)
{
    cmb_arena_free(&row_strings);
}

const char *bench_shared(const char *name)
{
    const char *path = bench_format("../shared/%s", name);

    if (access(path, R_OK) == 0)
        return path;
    bench_skip(bench_format("needs %s", path));
    return NULL;
}

const char *bench_capture(const char *command)
{
    FILE *pipe = popen(command, "r"); /* NOLINT(cert-env33-c): the rows' own commands */
    cmb_text output = {0};
    char buffer[4096];

    for (size_t size; pipe && (size = fread(buffer, 1, sizeof buffer, pipe)) > 0;)
        cmb_text_append(&output, buffer, size);
    if (!pipe || pclose(pipe) != 0)
        bench_fail("this command failed: %s", command);
    return keep(&output);
}

bool bench_has_program(const char *name)
{
    bool found = *bench_capture(bench_format("command -v %s || true", name)) != '\0';

    if (!found)
        bench_skip(bench_format("needs %s", name));
    return found;
}

double bench_time_command(const void *command)
{
    double start = cmb_seconds();

    bench_capture(command);
    return cmb_seconds() - start;
}

static void expect_ok(bool ok, cmb_diags *diags)
{
    cmb_text text = {0};

    if (!ok) {
        cmb_diags_render(diags, &text);
        bench_fail("%s", cmb_text_string(&text));
    }
    cmb_diags_free(diags);
}

cmb_sim *bench_open(const bench_run *run)
{
    cmb_setup setup = {.circuit = run->circuit};
    cmb_diags diags = {0};

    for (size_t i = 0; i < CMB_COUNT(run->options) && run->options[i]; i += 2)
        expect_ok(cmb_setup_set(&setup, run->options[i], run->options[i + 1], &diags), &diags);
    setup.engine_options.tuning = run->tuning;
    cmb_sim *sim = cmb_setup_open(&setup, &diags);

    expect_ok(sim != NULL, &diags);
    cmb_setup_free(&setup);
    return sim;
}

void bench_advance(cmb_sim *sim, int64_t ticks)
{
    cmb_diags diags = {0};

    expect_ok(cmb_sim_run(sim, ticks, &diags) == CMB_RAN, &diags);
}

double bench_time_run(const void *run)
{
    cmb_sim *sim = bench_open(run);
    double start = cmb_seconds();

    bench_advance(sim, ((const bench_run *)run)->ticks);
    double seconds = cmb_seconds() - start;

    cmb_sim_free(sim);
    return seconds;
}

void bench_expect_same_result(const bench_run *a, const bench_run *b)
{
    cmb_sim *sims[] = {bench_open(a), bench_open(b)};
    cmb_grid grid = sims[0]->world.grid;
    cmb_set outputs[2] = {0};

    bench_advance(sims[0], a->ticks);
    bench_advance(sims[1], b->ticks);
    for (int64_t tile = 0; tile < grid.width * grid.height; tile++) {
        for (uint32_t unit = 0; unit < sims[0]->world.circuit->units.count; unit++) {
            for (int i = 0; i < 2; i++)
                cmb_sim_output(sims[i], (cmb_site){unit, tile % grid.width, tile / grid.width}, &outputs[i]);
            if (!cmb_set_equal(&outputs[0], &outputs[1]))
                bench_fail("the two runs differ in unit %" PRIu32 " of tile %" PRId64, unit, tile);
        }
    }
    for (int i = 0; i < 2; i++) {
        cmb_set_free(&outputs[i]);
        cmb_sim_free(sims[i]);
    }
}

const char *bench_soup(int side, bool on_torus)
{
    const char *file = bench_format("\"$SCRATCH/soup-%d-%d.rle\"", side, on_torus);

    bench_capture(bench_format(
        "\"$COMBSIM\" run life --grid %dx%d --edge wrap --soup 0.35 --gens 0 --print rle | sed '%s' > %s",
        side, side, on_torus ? "" : "/^x/s/:T.*//", file));
    return file;
}

void bench_compare_with_golly(const char *work, const char *ours, const char *algorithm, const char *file,
                              int64_t generations, double goal)
{
    const char *golly = bench_format("bgolly -a %s -m %lld -i %lld %s", algorithm, (long long)generations,
                                     (long long)generations, file);
    const char *want = bench_capture(bench_format("%s | tail -n 1 | sed 's/.*: //; s/,//g'", golly));

    if (strcmp(bench_capture(ours), want) != 0)
        bench_fail("our population is not bgolly's, %s", want);
    bench_compare(work, (bench_side){"combsim", bench_time_command, bench_format("%s > /dev/null", ours)},
                  (bench_side){bench_format("`bgolly -a %s`", algorithm), bench_time_command,
                               bench_format("%s > /dev/null", golly)},
                  goal);
}
