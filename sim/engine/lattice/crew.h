/* Threads that share out numbered jobs. */
#ifndef CMB_LATTICE_CREW_H
#define CMB_LATTICE_CREW_H

#include <stddef.h>

typedef struct cmb_crew cmb_crew;

/* `worker` is 0 on the calling thread, and below the crew's size on the others. It must not allocate. */
typedef void cmb_job(void *context, size_t job, int worker);

/* `size` counts the caller. Threads that the system refuses are done without. */
cmb_crew *cmb_crew_new(int size);
void cmb_crew_free(cmb_crew *crew);
/* Returns once all the jobs are done. */
void cmb_crew_run(cmb_crew *crew, cmb_job *job, void *context, size_t count);
/* How many cores this process may use. */
int cmb_crew_cores(void);

#endif
