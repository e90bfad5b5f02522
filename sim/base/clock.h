/* The time, for deadlines and pacing. */
#ifndef CMB_BASE_CLOCK_H
#define CMB_BASE_CLOCK_H

#include <time.h>

/* Seconds since some fixed moment. It paces work; no result may depend on it. */
static inline double cmb_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
