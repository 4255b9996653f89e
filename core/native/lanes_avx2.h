// Four lanes on AVX2, where a limb is a double and two fused multiply-adds give both halves of a
// product exactly (Emmart, Zheng and Weems, 2018). No operand is ever subnormal. See lanes.h.
#include <immintrin.h>

enum { LANES = 4, TILE = 5 };

typedef uint64_t Word __attribute__((vector_size(8 * LANES)));
typedef __m256d Limb;

// The exponent fields of 2^52 and 2^104, which come with the halves.
static const uint64_t LOW_BIAS = UINT64_C(1075) << 52, HIGH_BIAS = UINT64_C(1127) << 52;

INLINE unsigned enter_lanes(void) {
  unsigned saved = _mm_getcsr();
  _mm_setcsr(_MM_MASK_MASK | _MM_ROUND_TOWARD_ZERO);
  return saved;
}

INLINE void leave_lanes(unsigned saved) { _mm_setcsr(saved); }

INLINE Limb limb_of(Word word) { return (Limb)(word | LOW_BIAS) - 0x1p52; }

INLINE Word word_of(Limb limb) { return (Word)(limb + 0x1p52) & LIMB_MASK; }

// Beside 2^104, a double keeps only the product's high half. The second step takes that away.
INLINE void multiply_add(Word *low, Word *high, Limb a, Limb b) {
  Limb top = _mm256_fmadd_pd(a, b, _mm256_set1_pd(0x1p104));
  *high += (Word)top;
  *low += (Word)_mm256_fmadd_pd(a, b, (0x1p104 + 0x1p52) - top);
}

INLINE Limb low_product(Word a, Limb b) {
  Word low = {0}, high = {0};
  multiply_add(&low, &high, limb_of(a & LIMB_MASK), b);
  return (Limb)low - 0x1p52;
}

INLINE void transpose(Word rows[LANES]) {
  __m256i even01 = _mm256_unpacklo_epi64((__m256i)rows[0], (__m256i)rows[1]);
  __m256i odd01 = _mm256_unpackhi_epi64((__m256i)rows[0], (__m256i)rows[1]);
  __m256i even23 = _mm256_unpacklo_epi64((__m256i)rows[2], (__m256i)rows[3]);
  __m256i odd23 = _mm256_unpackhi_epi64((__m256i)rows[2], (__m256i)rows[3]);
  rows[0] = (Word)_mm256_permute2x128_si256(even01, even23, 0x20);
  rows[1] = (Word)_mm256_permute2x128_si256(odd01, odd23, 0x20);
  rows[2] = (Word)_mm256_permute2x128_si256(even01, even23, 0x31);
  rows[3] = (Word)_mm256_permute2x128_si256(odd01, odd23, 0x31);
}
