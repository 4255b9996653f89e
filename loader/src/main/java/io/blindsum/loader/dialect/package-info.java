/** The conventions of the programs that write CSV. */
@NullMarked
package io.blindsum.loader.dialect;

import org.jspecify.annotations.NullMarked;
