// The lanes and tiles of lanes_ifma.h on any 64-bit processor, for tests. See lanes.h.
#include "lanes_integer.h"

// Like the instructions, it ignores the top twelve bits of its factors.
__attribute__((noinline, unused))
static void multiply_add(Word *low, Word *high, Limb a, Limb b) {
  for (int lane = 0; lane < LANES; lane++) {
    __uint128_t product = (__uint128_t)(a[lane] & LIMB_MASK) * (b[lane] & LIMB_MASK);
    (*low)[lane] += (uint64_t)product & LIMB_MASK;
    (*high)[lane] += (uint64_t)(product >> LIMB_BITS);
  }
}

INLINE Limb low_product(Word a, Limb b) { return a * b & LIMB_MASK; }

INLINE void transpose(Word rows[LANES]) {
  for (int i = 0; i < LANES; i++) {
    for (int j = 0; j < i; j++) {
      uint64_t swapped = rows[i][j];
      rows[i][j] = rows[j][i];
      rows[j][i] = swapped;
    }
  }
}
