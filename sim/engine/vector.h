/* Vectors, on any processor. A function marked CMB_AVX2 or CMB_AVX512 that inlines vector code is the same
 * source compiled for that processor; callers pick one at run time. */
#ifndef CMB_ENGINE_VECTOR_H
#define CMB_ENGINE_VECTOR_H

#include "engine/engine.h"

typedef enum cmb_vectors { CMB_VECTORS_PORTABLE, CMB_VECTORS_AVX2, CMB_VECTORS_AVX512 } cmb_vectors;

/* The widest that the processor has, unless the tuning says "vector=portable" or "vector=avx2". */
cmb_vectors cmb_engine_vectors(const cmb_engine_options *options);

enum { CMB_VECTOR_WORDS = 4 };

/* It may lie wherever a uint64_t may. */
typedef uint64_t cmb_vector __attribute__((vector_size(32), aligned(8), may_alias));

#define CMB_VECTOR_AT(words) (*(cmb_vector *)(words))
#define CMB_INLINE static inline __attribute__((always_inline))

/* Those that are set in any of its words. */
CMB_INLINE uint64_t cmb_vector_bits(const cmb_vector *vector)
{
    return (*vector)[0] | (*vector)[1] | (*vector)[2] | (*vector)[3];
}

#define CMB_AVX2_TARGET "avx2,popcnt,bmi,bmi2"
#define CMB_AVX512_TARGET CMB_AVX2_TARGET ",avx512f,avx512vl,avx512dq,avx512bw"

#if defined(__x86_64__)
#define CMB_AVX2 __attribute__((target(CMB_AVX2_TARGET)))
#define CMB_AVX512 __attribute__((target(CMB_AVX512_TARGET)))
#else
#define CMB_AVX2
#define CMB_AVX512
#endif

#endif
