// The lanes and tiles of lanes_ifma.h on any 64-bit processor, for tests. See lanes.h.
enum { LANES = 8, TILE = 10 };

typedef uint64_t Word __attribute__((vector_size(8 * LANES)));
typedef Word Limb;

static const uint64_t LOW_BIAS = 0, HIGH_BIAS = 0;

INLINE unsigned enter_lanes(void) { return 0; }

INLINE void leave_lanes(unsigned saved) { (void)saved; }

INLINE Limb limb_of(Word word) { return word; }

INLINE Word word_of(Limb limb) { return limb; }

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
