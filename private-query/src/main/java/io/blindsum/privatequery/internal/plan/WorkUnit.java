package io.blindsum.privatequery.internal.plan;

/** What a provider's work is counted in. On one route and level, each has a fixed cost. */
enum WorkUnit {
  /** A rotation by a step that has a key. */
  ROTATION,
  /** A product of two ciphertexts. */
  MULTIPLICATION,
  /** A change to or from NTT form. */
  TRANSFORM,
  /** One term of a sum of products with plaintexts. */
  PRODUCT,
  /** What such a sum costs beyond its terms. */
  PRODUCT_SUM,
  ADDITION,
  ENCODING,
  SHRINKING,
  /** Reading, adding or splitting one public number. */
  PLAIN_STEP
}
