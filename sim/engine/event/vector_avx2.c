/* The vector loops eight values wide. Only these functions are compiled for AVX2. */
#include "engine/event/vector.h"

#ifdef __x86_64__
#include <immintrin.h>

#define WIDTH 8
#define LOOP static CMB_AVX2
#define SIGN_BITS(v) ((unsigned)_mm256_movemask_ps((__m256)(v)))

#include "engine/event/vector_loops.def"

const vector_loops cmb_event_avx2_loops = VECTOR_LOOPS;
#endif
