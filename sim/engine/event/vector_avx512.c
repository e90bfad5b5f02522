/* The vector loops sixteen values wide. Only these functions are compiled for AVX-512. */
#include "engine/event/vector.h"

#ifdef __x86_64__
#include <immintrin.h>

#define WIDTH 16
#define LOOP static CMB_AVX512
#define SIGN_BITS(v) ((unsigned)_mm512_movepi32_mask((__m512i)(v)))

#include "engine/event/vector_loops.def"

const vector_loops cmb_event_avx512_loops = VECTOR_LOOPS;
#endif
