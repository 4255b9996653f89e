/** The spellings of single values: numbers, money, times and CQL literals. Not API. */
@NullMarked
package io.blindsum.loader.internal.value;

import org.jspecify.annotations.NullMarked;
