// What the kernel needs from a processor. Each lane of a vector belongs to a number of its own.
//
//   Word, Limb         64-bit integers, and 52-bit ones in the form that the processor multiplies
//   limb_of, word_of   convert between them
//   multiply_add       adds the halves of a 104-bit product, plus LOW_BIAS and HIGH_BIAS, to words
//   low_product        a product modulo 2^52
//   TILE               the side of a block of products whose sums fit the registers
//   transpose          turns LANES words of one number each into one word of each number
//   enter_lanes        comes before all of these, and leave_lanes after
#pragma once

#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 20")

enum { LIMB_BITS = 52 };
static const uint64_t LIMB_MASK = (UINT64_C(1) << LIMB_BITS) - 1;

#if defined(KERNEL_ifma)
#include "lanes_ifma.h"
#elif defined(KERNEL_avx2)
#include "lanes_avx2.h"
#else
#include "lanes_portable.h"
#endif

INLINE Word every_lane(uint64_t value) { return (Word){0} + value; }
