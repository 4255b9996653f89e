/** The proxy's connections to Cassandra, each under the role of a client. */
@NullMarked
package io.blindsum.proxy.internal.cluster;

import org.jspecify.annotations.NullMarked;
