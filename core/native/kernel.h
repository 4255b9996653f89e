// The Paillier kernel, which VectorKernel.java calls. Nothing here checks its arguments.
//
// A root m is n, of 32 or 48 words of 64 bits, or p or q, of half that. Numbers are little-endian,
// and as long as the root unless a length is given. A table entry is a and then b, which stand
// for a·(1 + b·m) modulo m². R is 2^(65·words). No branch depends on a number, and no address
// but those of the entries. Every function is thread-safe.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))

// Whether this processor can run the other functions.
EXPORTED int blindsum_supported(void);

EXPORTED int blindsum_lanes(void);

// How many bytes of scratch memory a call needs. They must start at a multiple of 64. The call
// clears those that it uses.
EXPORTED int blindsum_scratch(void);
enum { SCRATCH_BYTES = 160 * 1024 };

// What blindsum_masks needs to know of a root, in this order. The cofactor c is n/m. The last two
// are each as long as n² less the root.
enum MaskConstant {
  ROOT,
  ROOT_LESS_ONE,
  HALF_OF_R,  // These four are reduced modulo m.
  R_SQUARED,
  R_CUBED,
  COFACTOR_TIMES_R,
  CORRECTION_LOW,  // R^divisions/c² modulo m², as a Residue of masks.c
  CORRECTION_HIGH,
  WEIGHTS,  // c², and then c²·m
};

// Makes a mask in each lane, as a comb's product of entries modulo the square of each root.
//
// `entries` has the address of one for each root, pass, group and lane, in that order of nesting.
// `masks` gets two numbers for each lane, each one word longer than n²: the product, and n times
// it. Both are right modulo n², but not reduced.
EXPORTED void blindsum_masks(uint8_t *masks, const uint8_t *const *entries, int passes, int groups,
                             const uint8_t *constants, int roots, int words, void *scratch);

// What blindsum_subsets needs to know of a root, in this order.
enum SubsetConstant {
  SUBSET_ROOT,
  R_SQUARED_A,  // R² as a table entry
  R_SQUARED_B,
  NEGATED_R_CUBED,
  UNIT_FACTOR,  // 1, 0 and m - 1
};

// Fills a row of 2^count entries, for a count up to 8: entry d is the first factor, times each of
// the `count` after it whose bit is set in d. A factor is a, b and -1/a modulo m.
EXPORTED void blindsum_subsets(uint8_t *row, const uint8_t *factors, int count,
                               const uint8_t *constants, int words, void *scratch);
