// Sums of products, whole or reduced after Montgomery. R is 2^(52·limbs).
#pragma once

#include "numbers.h"

typedef struct {
  const Limb *left, *right;
} Product;

typedef struct {
  Number value;
  Limb negated_inverse;  // -1/value modulo 2^52
  int limbs;
} Modulus;

// Table entries that will be needed soon. Asked for all at once, they would stall the multipliers.
typedef struct {
  const uint8_t *const *entries;
  int count, length;
} Prefetch;

void load_modulus(Modulus *modulus, int words, const uint8_t *packed);

// Gives (sum + quotient·m)/R, where the sum is that of the products, and the quotient is the
// number below R that makes the division exact. So the result is below sum/R + m, which must not
// pass R. The result may be one of the factors; the quotient may not.
// Between its tiles it asks for the entries to prefetch, one at a time, and takes them off the list.
void montgomery_prefetching(Limb *result, Limb *quotient, const Product *products, int count,
                            const Modulus *m, Prefetch *prefetch);

INLINE void montgomery(Limb *result, Limb *quotient, const Product *products, int count,
                       const Modulus *m) {
  montgomery_prefetching(result, quotient, products, count, m, &(Prefetch){0});
}

// Gives the sum of the products, in as many limbs as a left and a right factor have together.
void sum_products(Limb *result, const Product *products, int count, int left_limbs, int right_limbs);
