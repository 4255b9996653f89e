/** Carries calls over HTTP, with the JDK's own client and server. */
@NullMarked
package io.blindsum.privatequery.internal.http;

import org.jspecify.annotations.NullMarked;
