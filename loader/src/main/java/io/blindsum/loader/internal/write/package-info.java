/** From rows to the server: batches, retries, checkpoints and rejects. Not API. */
@NullMarked
package io.blindsum.loader.internal.write;

import org.jspecify.annotations.NullMarked;
