#include "numbers.h"

void load(Limb *result, int words, const uint8_t *const packed[LANES], size_t offset) {
  Word whole[2 * MOST_WORDS];
  for (int word = 0; word < words; word += LANES) {
    Word rows[LANES];
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
      memcpy(&rows[lane], packed[lane] + offset + 8 * (size_t)word, sizeof(Word));
    }
    transpose(rows);
    UNROLLED for (int i = 0; i < LANES; i++) whole[word + i] = rows[i];
  }
  whole[words] = whole[words + 1] = every_lane(0);
  for (int i = 0; i < limbs_for(words); i++) {
    int word = i * LIMB_BITS / 64, shift = i * LIMB_BITS % 64;
    result[i] = limb_of((whole[word] >> shift | whole[word + 1] << 1 << (63 - shift)) & LIMB_MASK);
  }
}

void load_alike(Limb *result, int words, const uint8_t *packed) {
  const uint8_t *each[LANES];
  for (int lane = 0; lane < LANES; lane++) each[lane] = packed;
  load(result, words, each, 0);
}

void store(uint8_t *packed, size_t stride, int lanes, int words, const Limb *number, int limbs) {
  for (int word = 0; word < words; word++) {
    int first = word * 64 / LIMB_BITS, skipped = word * 64 % LIMB_BITS;
    Word whole = word_of(number[first]) >> skipped;
    for (int i = first + 1, filled = LIMB_BITS - skipped; i < limbs && filled < 64; i++) {
      whole |= word_of(number[i]) << filled;
      filled += LIMB_BITS;
    }
    for (int lane = 0; lane < lanes; lane++) {
      uint64_t value = whole[lane];
      memcpy(packed + (size_t)lane * stride + 8 * (size_t)word, &value, sizeof value);
    }
  }
}

void add_where(Limb *sum, const Limb *addend, Word mask, int limbs) {
  Word carry = {0};
  for (int i = 0; i < limbs; i++) {
    carry += word_of(sum[i]) + (word_of(addend[i]) & mask);
    sum[i] = take_limb(&carry);
  }
}

Word subtract_once(Limb *number, const Limb *modulus, int limbs) {
  Word borrow = {0};
  for (int i = 0; i < limbs; i++) {
    Word difference = word_of(number[i]) - word_of(modulus[i]) - borrow;
    number[i] = limb_of(difference & LIMB_MASK);
    borrow = difference >> 63;
  }
  add_where(number, modulus, -borrow, limbs);
  return borrow - 1;
}

void wipe(void *scratch, size_t length) {
  uint8_t stack[16384];
  explicit_bzero(scratch, length);
  explicit_bzero(stack, sizeof stack);
}
