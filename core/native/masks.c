// Products of table entries modulo m², in arithmetic modulo m.
#include "kernel.h"
#include "products.h"

enum { MOST_ROOTS = 2 };

// The number low - high·m/R modulo m². The low part is below 2m, and the high one below R. A
// Montgomery product a·b/R is exactly such a number, with its quotient as the high part.
typedef struct {
  Number low, high;
} Residue;

// A root's share in a mask is (low + middle·m)·c², and its share in n times that is unit·c²·m.
typedef struct {
  Number low, middle, unit;
  Limb cofactor_squared[3 * MOST_LIMBS / 2], cofactor_squared_times_root[3 * MOST_LIMBS / 2];
} Share;

typedef struct {
  Modulus m;
  Prefetch prefetch;
  Residue product, factor;
  Number quotient, half_of_r, first, second;
  Word sum_of_b[MOST_LIMBS + 1];
  Share shares[MOST_ROOTS];
  Limb joined[2 * MOST_LIMBS];
} Scratch;

_Static_assert(sizeof(Scratch) <= SCRATCH_BYTES, "the scratch memory is too small");

// Multiplies the product by low - high·m/R, where a null high part is zero, and divides it by R.
static void multiply(Scratch *s, const Limb *low, const Limb *high) {
  Residue *x = &s->product;
  const int limbs = s->m.limbs;
  montgomery_prefetching(x->high, s->quotient, (Product[]){{x->high, low}, {x->low, high}},
                         high ? 2 : 1, &s->m, &s->prefetch);
  montgomery(x->low, s->quotient, &(Product){x->low, low}, 1, &s->m);
  // The quotient joins the high part. Its top bit is reduced, so that the sum stays below R.
  Word top = word_of(s->quotient[limbs - 1]), folded = -(top >> (LIMB_BITS - 1)), carry = {0};
  s->quotient[limbs - 1] = limb_of(top & LIMB_MASK >> 1);
  for (int i = 0; i < limbs; i++) {
    carry += word_of(x->high[i]) + word_of(s->quotient[i]) + (word_of(s->half_of_r[i]) & folded);
    x->high[i] = take_limb(&carry);
  }
}

// Reads the a of each lane's entry, and adds its b to the sum.
static void read_entries(Scratch *s, Limb *a, const uint8_t *const *entries, int words) {
  load(a, words, entries, 0);
  load(s->quotient, words, entries, 8 * (size_t)words);
  for (int i = 0; i < s->m.limbs; i++) s->sum_of_b[i] += word_of(s->quotient[i]);
}

static void carry_sum_of_b(Scratch *s) {
  for (int i = 0; i < s->m.limbs; i++) {
    s->sum_of_b[i + 1] += s->sum_of_b[i] >> LIMB_BITS;
    s->sum_of_b[i] &= LIMB_MASK;
  }
}

// Each entry divides the product by R once, as does each squaring. Two entries are multiplied
// with each other first, which takes seven products of m's length where two steps take eight.
static void comb(Scratch *s, const uint8_t *const *entries, int passes, int groups, int words) {
  int unread = passes * groups;
  memset(&s->product, 0, sizeof s->product);
  memset(s->sum_of_b, 0, sizeof s->sum_of_b);
  s->product.low[0] = limb_of(every_lane(1));
  for (int pass = 0; pass < passes; pass++) {
    if (pass > 0) {
      multiply(s, s->product.low, s->product.high);
      for (int i = 0; i <= s->m.limbs; i++) s->sum_of_b[i] <<= 1;
    }
    for (int left = groups; left > 0; left -= 2) {
      read_entries(s, s->first, entries, words);
      if (left > 1) read_entries(s, s->second, entries + LANES, words);
      const int read = left > 1 ? 2 : 1;
      entries += read * LANES;
      unread -= read;
      s->prefetch = (Prefetch){entries, (unread < 2 ? unread : 2) * LANES, 16 * words};
      if (left == 1) {
        multiply(s, s->first, NULL);
      } else {
        montgomery_prefetching(s->factor.low, s->factor.high, &(Product){s->first, s->second}, 1,
                               &s->m, &s->prefetch);
        multiply(s, s->factor.low, s->factor.high);
      }
    }
    carry_sum_of_b(s);
  }
}

static void load_constant(Limb *result, const uint8_t *constants, int index, int words) {
  load_alike(result, words, constants + 8 * words * index);
}

// (low - high·m/R)·(1 + b·m) is low + (low·b - high/R)·m.
static void find_share(Scratch *s, Share *share, const uint8_t *constants, int words) {
  Limb *b = s->factor.low, *top_of_b = s->factor.high;
  load_constant(s->first, constants, CORRECTION_LOW, words);
  load_constant(s->second, constants, CORRECTION_HIGH, words);
  multiply(s, s->first, s->second);
  memcpy(share->low, s->product.low, sizeof(Number));

  for (int i = 0; i < s->m.limbs; i++) {
    b[i] = limb_of(s->sum_of_b[i]);
    top_of_b[i] = limb_of(i == 0 ? s->sum_of_b[s->m.limbs] : every_lane(0));
  }
  load_constant(s->first, constants, R_SQUARED, words);
  load_constant(s->second, constants, R_CUBED, words);
  montgomery(b, s->quotient, (Product[]){{b, s->first}, {top_of_b, s->second}}, 2, &s->m);
  load_constant(s->first, constants, ROOT_LESS_ONE, words);
  montgomery(share->middle, s->quotient, (Product[]){{share->low, b}, {s->product.high, s->first}},
             2, &s->m);

  load_constant(s->first, constants, COFACTOR_TIMES_R, words);
  montgomery(share->unit, s->quotient, &(Product){share->low, s->first}, 1, &s->m);
}

static __attribute__((noinline)) void make_masks(uint8_t *masks, const uint8_t *const *entries,
                                                 int passes, int groups, const uint8_t *constants,
                                                 int roots, int words, Scratch *s) {
  const int weight_words = (2 * roots - 1) * words, mask_words = 2 * roots * words + 1;
  Product zero[2 * MOST_ROOTS], unit[MOST_ROOTS];
  for (int root = 0; root < roots; root++) {
    Share *share = &s->shares[root];
    load_modulus(&s->m, words, constants);
    load_constant(s->half_of_r, constants, HALF_OF_R, words);
    comb(s, entries + root * passes * groups * LANES, passes, groups, words);
    find_share(s, share, constants, words);
    constants += 8 * words * WEIGHTS;
    load_constant(share->cofactor_squared, constants, 0, weight_words);
    load_constant(share->cofactor_squared_times_root, constants, 1, weight_words);
    constants += 8 * weight_words * 2;
    zero[2 * root] = (Product){share->low, share->cofactor_squared};
    zero[2 * root + 1] = (Product){share->middle, share->cofactor_squared_times_root};
    unit[root] = (Product){share->unit, share->cofactor_squared_times_root};
  }
  const int limbs = limbs_for(words), weight_limbs = limbs_for(weight_words);
  const size_t length = 8 * (size_t)mask_words;
  sum_products(s->joined, zero, 2 * roots, limbs, weight_limbs);
  store(masks, 2 * length, LANES, mask_words, s->joined, limbs + weight_limbs);
  sum_products(s->joined, unit, roots, limbs, weight_limbs);
  store(masks + length, 2 * length, LANES, mask_words, s->joined, limbs + weight_limbs);
}

void blindsum_masks(uint8_t *masks, const uint8_t *const *entries, int passes, int groups,
                    const uint8_t *constants, int roots, int words, void *scratch) {
  unsigned saved = enter_lanes();
  make_masks(masks, entries, passes, groups, constants, roots, words, scratch);
  leave_lanes(saved);
  wipe(scratch, sizeof(Scratch));
}

int blindsum_lanes(void) { return LANES; }

int blindsum_scratch(void) { return SCRATCH_BYTES; }
