/* 256 bits at a time, on any processor. A function marked CMB_AVX2 that inlines vector code is the same
 * source compiled for AVX2; callers pick between the two at run time. */
#ifndef CMB_LATTICE_VECTOR_H
#define CMB_LATTICE_VECTOR_H

#include <stdbool.h>
#include <stdint.h>

enum { CMB_VECTOR_WORDS = 4 };

/* It may lie wherever a uint64_t may. */
typedef uint64_t cmb_vector __attribute__((vector_size(32), aligned(8), may_alias));

#define CMB_VECTOR_AT(words) (*(cmb_vector *)(words))
#define CMB_INLINE static inline __attribute__((always_inline))

#if defined(__x86_64__)
#define CMB_AVX2 __attribute__((target("avx2,popcnt")))
#define CMB_HAS_AVX2() (__builtin_cpu_supports("avx2") != 0)
#else
#define CMB_AVX2
#define CMB_HAS_AVX2() false
#endif

#endif
