// Eight lanes on AVX-512 IFMA, which multiplies 52-bit integers. See lanes.h.
#include <immintrin.h>

#include "lanes_integer.h"

INLINE void multiply_add(Word *low, Word *high, Limb a, Limb b) {
  *low = (Word)_mm512_madd52lo_epu64((__m512i)*low, (__m512i)a, (__m512i)b);
  *high = (Word)_mm512_madd52hi_epu64((__m512i)*high, (__m512i)a, (__m512i)b);
}

INLINE Limb low_product(Word a, Limb b) {
  return (Limb)_mm512_madd52lo_epu64(_mm512_setzero_si512(), (__m512i)a, (__m512i)b);
}

INLINE void transpose(Word rows[LANES]) {
  const __m512i even = _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14);
  const __m512i odd = _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15);
  UNROLLED for (int round = 1; round < LANES; round *= 2) {
    Word next[LANES];
    UNROLLED for (int i = 0; i < LANES / 2; i++) {
      __m512i first = (__m512i)rows[2 * i], second = (__m512i)rows[2 * i + 1];
      next[i] = (Word)_mm512_permutex2var_epi64(first, even, second);
      next[i + LANES / 2] = (Word)_mm512_permutex2var_epi64(first, odd, second);
    }
    UNROLLED for (int i = 0; i < LANES; i++) rows[i] = next[i];
  }
}
