/** From fields to values: how a column is spelt, its type and its CQL bytes. Not API. */
@NullMarked
package io.blindsum.loader.internal.infer;

import org.jspecify.annotations.NullMarked;
