/* Taking samples, and printing the table. */
#include <stdio.h>

#include "base/clock.h"
#include "dev/bench/bench.h"

/* Sampling goes on for SECONDS_A_ROW, within these counts. */
enum { FEWEST_SAMPLES = 5, MOST_SAMPLES = 51, SECONDS_A_ROW = 4 };

static const char *row_name = "";

void bench_begin_row(const char *name)
{
    row_name = name;
}

static int compare_seconds(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;

    return (first > second) - (first < second);
}

static double median_of(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, compare_seconds);
    return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

/* The sides take turns, so that a busy machine slows them alike. Returns the median of the turns' ratios,
 * which a change in the machine's speed moves less than it does the ratio of the medians. */
static double take_medians(const bench_side *sides, size_t side_count, double *medians)
{
    double samples[2][MOST_SAMPLES], ratios[MOST_SAMPLES], end = cmb_seconds() + SECONDS_A_ROW;
    size_t count = 0;

    for (; count < FEWEST_SAMPLES || (count < MOST_SAMPLES && cmb_seconds() < end); count++) {
        for (size_t i = 0; i < side_count; i++)
            samples[i][count] = sides[i].time(sides[i].context);
        ratios[count] = samples[side_count - 1][count] / samples[0][count];
    }
    for (size_t i = 0; i < side_count; i++)
        medians[i] = median_of(samples[i], count);
    return median_of(ratios, count);
}

double bench_median(bench_side side)
{
    double median;

    take_medians(&side, 1, &median);
    return median;
}

static void print_line(const char *work, const char *ours, const char *peer, const char *ratio,
                       const char *goal, bool met)
{
    printf("| %s | %s | %s | %s | %s | %s%s |\n", row_name, work, ours, peer, ratio, goal,
           met ? "" : ", missed");
    fflush(stdout);
}

static const char *duration(double seconds)
{
    return seconds < 0.9995 ? bench_format("%.3g ms", seconds * 1e3) : bench_format("%.2f s", seconds);
}

void bench_compare(const char *work, bench_side ours, bench_side peer, double goal)
{
    double medians[2], ratio = take_medians((bench_side[]){ours, peer}, 2, medians);

    print_line(work, duration(medians[0]), bench_format("%s: %s", peer.name, duration(medians[1])),
               bench_format("%.*fx", ratio < 10 ? 2 : 0, ratio), goal > 0 ? bench_format("%gx", goal) : "",
               ratio >= goal);
}

void bench_report(const char *work, const char *result, const char *goal, bool met)
{
    print_line(work, result, "", "", goal, met);
}

void bench_skip(const char *reason)
{
    bench_report(reason, "skipped", "", true);
}

void bench_fail(const char *format, ...)
{
    va_list values;

    fprintf(stderr, "bench: %s: ", row_name);
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    exit(1);
}
