/* The vector loops four values wide, which the compiler maps to whatever every such processor has. */
#include "engine/event/vector.h"

#define WIDTH 4
#define LOOP static

#ifdef __SSE__
#include <xmmintrin.h>
#define SIGN_BITS(v) ((unsigned)_mm_movemask_ps((__m128)(v)))
#else
#define SIGN_BITS(v) ((unsigned)(((v)[0] & 1) | ((v)[1] & 2) | ((v)[2] & 4) | ((v)[3] & 8)))
#endif

#include "engine/event/vector_loops.def"

const vector_loops cmb_event_portable_loops = VECTOR_LOOPS;
