// Numbers as arrays of limbs, least first: how they enter and leave the lanes, and their sums.
// Outside the lanes a number is packed: little-endian, in a multiple of 64 bytes.
#pragma once

#include <string.h>

#include "lanes.h"

enum { MOST_LIMBS = 60, MOST_WORDS = 48 };

typedef Limb Number[MOST_LIMBS];

// How many limbs hold a packed number. For 1024 to 3072 bits, that leaves 16 or more to spare.
INLINE int limbs_for(int words) { return words / 4 * 5; }

// Takes the low limb out of a sum, and leaves the carry.
INLINE Limb take_limb(Word *sum) {
  Limb limb = limb_of(*sum & LIMB_MASK);
  *sum >>= LIMB_BITS;
  return limb;
}

// Reads one packed number into each lane, from this many bytes past its address.
void load(Limb *result, int words, const uint8_t *const packed[LANES], size_t offset);

// Reads the same packed number into every lane.
void load_alike(Limb *result, int words, const uint8_t *packed);

// Packs the number in each of the first lanes, at addresses that are a stride apart.
void store(uint8_t *packed, size_t stride, int lanes, int words, const Limb *number, int limbs);

// Adds the addend in the lanes where the mask is all ones. A carry past the top is dropped.
void add_where(Limb *sum, const Limb *addend, Word mask, int limbs);

// Subtracts the modulus in the lanes where that leaves no debt, and gives their mask.
Word subtract_once(Limb *number, const Limb *modulus, int limbs);

// Clears the scratch memory, and the stack that the caller's callees have used.
void wipe(void *scratch, size_t length);
