// Rows of the table. The lanes differ in the first few factors, and take the others together.
#include "kernel.h"
#include "products.h"

enum { MOST_FACTORS = 8, LANE_BITS = LANES == 8 ? 3 : 2, LEVELS = MOST_FACTORS - LANE_BITS };

// The number a·(1 + b·m), with -1/a modulo m.
typedef struct {
  Number a, b, inverse;
} Factor;

// R times a factor. Its inverse is R²/a, so that every Montgomery product by it comes out plain.
typedef struct {
  Number a, b, inverse;
} Multiplier;

typedef struct {
  Modulus m;
  Number quotient, spare, negated_r_cubed;
  Multiplier r_squared, multipliers[LEVELS];
  Factor path[LEVELS + 1];
} Scratch;

_Static_assert(sizeof(Scratch) <= SCRATCH_BYTES, "the scratch memory is too small");

// The a's multiply to u - quotient·m/R, which is u·(1 + quotient·(-1/u)/R·m). The a and the b of
// the result are below m, as those of the operands must be.
static void multiply(Scratch *s, Factor *result, const Factor *left, const Multiplier *right) {
  const int limbs = s->m.limbs;
  montgomery(result->a, s->quotient, &(Product){left->a, right->a}, 1, &s->m);
  // Taking m from u takes R from the quotient, which adding m brings back above zero.
  add_where(s->quotient, s->m.value, subtract_once(result->a, s->m.value, limbs), limbs);
  montgomery(result->inverse, s->spare, &(Product){left->inverse, right->inverse}, 1, &s->m);
  subtract_once(result->inverse, s->m.value, limbs);
  montgomery(s->quotient, s->spare, &(Product){s->quotient, result->inverse}, 1, &s->m);
  add_where(s->quotient, left->b, every_lane(UINT64_MAX), limbs);
  add_where(s->quotient, right->b, every_lane(UINT64_MAX), limbs);
  for (int excess = 0; excess < 3; excess++) subtract_once(s->quotient, s->m.value, limbs);
  memcpy(result->b, s->quotient, (size_t)limbs * sizeof(Limb));
}

// Reads a factor into the lanes whose number has the bit set, and 1 into the others. The bit LANES
// counts as set in all.
static void load_factor(Factor *result, int words, const uint8_t *factor, int bit,
                        const uint8_t *unit) {
  const uint8_t *chosen[LANES];
  for (int lane = 0; lane < LANES; lane++) chosen[lane] = (LANES | lane) & bit ? factor : unit;
  load(result->a, words, chosen, 0);
  load(result->b, words, chosen, 8 * (size_t)words);
  load(result->inverse, words, chosen, 16 * (size_t)words);
}

// Overwrites the factor.
static void make_multiplier(Scratch *s, Multiplier *result, Factor *factor) {
  multiply(s, factor, factor, &s->r_squared);
  memcpy(result->a, factor->a, sizeof(Number));
  memcpy(result->b, factor->b, sizeof(Number));
  montgomery(result->inverse, s->spare, &(Product){factor->inverse, s->negated_r_cubed}, 1, &s->m);
}

// Stores the entries in the lanes, and all that they give with the factors from `next` on.
static void fill(Scratch *s, uint8_t *row, Factor *entries, int next, int count, int words) {
  const size_t length = 16 * (size_t)words;
  const int lanes = count < LANE_BITS ? 1 << count : LANES;
  store(row, length, lanes, words, entries->a, s->m.limbs);
  store(row + length / 2, length, lanes, words, entries->b, s->m.limbs);
  for (int bit = next; bit < count; bit++) {
    multiply(s, entries + 1, entries, &s->multipliers[bit - LANE_BITS]);
    fill(s, row + (length << bit), entries + 1, bit + 1, count, words);
  }
}

static __attribute__((noinline)) void make_row(uint8_t *row, const uint8_t *factors, int count,
                                               const uint8_t *constants, int words, Scratch *s) {
  const int width = 8 * words;
  const uint8_t *unit = constants + UNIT_FACTOR * width;
  load_modulus(&s->m, words, constants);
  load_alike(s->r_squared.a, words, constants + R_SQUARED_A * width);
  load_alike(s->r_squared.b, words, constants + R_SQUARED_B * width);
  load_alike(s->r_squared.inverse, words, unit);
  load_alike(s->negated_r_cubed, words, constants + NEGATED_R_CUBED * width);

  Factor *first = &s->path[0], *factor = &s->path[1];
  load_factor(first, words, factors, LANES, unit);
  for (int bit = 0; bit < count; bit++) {
    const int in_lanes = bit < LANE_BITS;
    Multiplier *multiplier = &s->multipliers[in_lanes ? 0 : bit - LANE_BITS];
    load_factor(factor, words, factors + 3 * width * (bit + 1), in_lanes ? 1 << bit : LANES, unit);
    make_multiplier(s, multiplier, factor);
    if (in_lanes) multiply(s, first, first, multiplier);
  }
  fill(s, row, first, LANE_BITS, count, words);
}

void blindsum_subsets(uint8_t *row, const uint8_t *factors, int count, const uint8_t *constants,
                      int words, void *scratch) {
  unsigned saved = enter_lanes();
  make_row(row, factors, count, constants, words, scratch);
  leave_lanes(saved);
  wipe(scratch, sizeof(Scratch));
}
