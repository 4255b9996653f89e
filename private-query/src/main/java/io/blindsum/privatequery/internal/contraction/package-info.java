/**
 * The route that works on dictionaries instead of rows.
 *
 * <p>Rows that agree on every filtered column are added up in the clear. The filtered columns are
 * then divided into <i>inner</i> and <i>outer</i> ones, which makes those sums a matrix: one entry
 * for each combination of inner values, in one line for each combination of outer values, group and
 * digit. The analyst evaluates the inner part of the filter on the public dictionaries, and sends
 * the 0/1 vector encrypted. The provider multiplies the matrix by it, and returns every line's
 * product. The analyst adds up the lines that pass the outer part of the filter.
 *
 * <p>A few thousand lines fit in one ciphertext, so contracting the outer columns under encryption
 * too would save no bytes. Leaving them to the analyst means that no two ciphertexts are ever
 * multiplied, and so a small ring with two primes is enough.
 */
@NullMarked
package io.blindsum.privatequery.internal.contraction;

import org.jspecify.annotations.NullMarked;
