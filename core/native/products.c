// Products are cut into tiles of TILE by TILE limbs. The tiles on one diagonal add to the same
// 2·TILE columns, which stay in registers, and whose carries wait until the diagonal is done.
#include "products.h"

enum { CACHE_LINE = 64 };

typedef Word Columns[2 * TILE];

INLINE int min(int a, int b) { return a < b ? a : b; }

INLINE int max(int a, int b) { return a > b ? a : b; }

// How many products of a tile have their low half in this column.
INLINE uint64_t products_in(int column) {
  return (uint64_t)max(0, min(column + 1, 2 * TILE - 1 - column));
}

INLINE void remove_bias(Columns columns, int tiles) {
  UNROLLED for (int i = 0; i < 2 * TILE; i++) {
    columns[i] -= (uint64_t)tiles * (products_in(i) * LOW_BIAS + products_in(i - 1) * HIGH_BIAS);
  }
}

INLINE void add_row(Word *columns, Limb left, const Limb *right) {
  UNROLLED for (int i = 0; i < TILE; i++) multiply_add(&columns[i], &columns[i + 1], left, right[i]);
}

// Adds the tiles of a diagonal whose left limbs start at first, and at each TILE more below end.
INLINE void add_tiles(Columns columns, Product product, int diagonal, int first, int end) {
  for (int left = first; left < end; left += TILE) {
    UNROLLED for (int i = 0; i < TILE; i++) {
      add_row(columns + i, product.left[left + i], product.right + diagonal - left);
    }
  }
}

// Chooses the quotient's next limbs so that the low columns become zero.
INLINE void cancel_low_columns(Columns columns, Limb *quotient, const Modulus *m) {
  UNROLLED for (int i = 0; i < TILE; i++) {
    Limb limb = low_product(columns[i], m->negated_inverse);
    add_row(columns + i, limb, m->value);
    columns[i + 1] += columns[i] >> LIMB_BITS;
    quotient[i] = limb;
  }
}

INLINE void take_low_columns(Columns columns, Limb *result) {
  UNROLLED for (int i = 0; i < TILE; i++) {
    result[i] = take_limb(&columns[i]);
    columns[i + 1] += columns[i];
  }
}

INLINE void next_diagonal(Columns columns) {
  UNROLLED for (int i = 0; i < TILE; i++) {
    columns[i] = columns[TILE + i];
    columns[TILE + i] = every_lane(0);
  }
}

INLINE void prefetch_one(Prefetch *prefetch) {
  if (prefetch->count == 0) return;
  const uint8_t *entry = *prefetch->entries++;
  for (int offset = 0; offset < prefetch->length; offset += CACHE_LINE) {
    __builtin_prefetch(entry + offset);
  }
  prefetch->count--;
}

void load_modulus(Modulus *modulus, int words, const uint8_t *packed) {
  modulus->limbs = limbs_for(words);
  load_alike(modulus->value, words, packed);
  // An odd number is its own inverse modulo 8, and each of Newton's steps doubles the bits.
  Word low = word_of(modulus->value[0]), inverse = low;
  for (int bits = 3; bits < LIMB_BITS; bits *= 2) inverse *= 2 - low * inverse;
  modulus->negated_inverse = limb_of(-inverse & LIMB_MASK);
}

void montgomery_prefetching(Limb *result, Limb *quotient, const Product *products, int count,
                            const Modulus *m, Prefetch *prefetch) {
  const int limbs = m->limbs;
  Columns columns;
  UNROLLED for (int i = 0; i < 2 * TILE; i++) columns[i] = every_lane(0);
  for (int diagonal = 0; diagonal < 2 * limbs; diagonal += TILE) {
    int first = max(0, diagonal - limbs + TILE), end = min(diagonal + TILE, limbs);
    remove_bias(columns, (count + 1) * (end - first) / TILE);
    for (int i = 0; i <= count; i++) {
      prefetch_one(prefetch);
      Product product = i < count ? products[i] : (Product){quotient, m->value};
      add_tiles(columns, product, diagonal, first, i < count ? end : min(diagonal, limbs));
    }
    if (diagonal < limbs) {
      cancel_low_columns(columns, quotient + diagonal, m);
    } else {
      take_low_columns(columns, result + diagonal - limbs);
    }
    next_diagonal(columns);
  }
}

void sum_products(Limb *result, const Product *products, int count, int left_limbs, int right_limbs) {
  Columns columns;
  UNROLLED for (int i = 0; i < 2 * TILE; i++) columns[i] = every_lane(0);
  for (int diagonal = 0; diagonal < left_limbs + right_limbs; diagonal += TILE) {
    int first = max(0, diagonal - right_limbs + TILE), end = min(diagonal + TILE, left_limbs);
    remove_bias(columns, count * (end - first) / TILE);
    for (int i = 0; i < count; i++) add_tiles(columns, products[i], diagonal, first, end);
    take_low_columns(columns, result + diagonal);
    next_diagonal(columns);
  }
}
