// Eight lanes whose limbs are plain integers, for lanes_ifma.h and lanes_portable.h. See lanes.h.
enum { LANES = 8, TILE = 10 };

typedef uint64_t Word __attribute__((vector_size(8 * LANES)));
typedef Word Limb;

static const uint64_t LOW_BIAS = 0, HIGH_BIAS = 0;

INLINE unsigned enter_lanes(void) { return 0; }

INLINE void leave_lanes(unsigned saved) { (void)saved; }

INLINE Limb limb_of(Word word) { return word; }

INLINE Word word_of(Limb limb) { return limb; }
