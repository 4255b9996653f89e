/** What the commands of our own modules share. It makes no promise to users. */
@NullMarked
package io.blindsum.cli.internal;

import org.jspecify.annotations.NullMarked;
