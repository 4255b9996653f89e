/** Clients' connections, their logins and their limits. */
@NullMarked
package io.blindsum.proxy.internal.server;

import org.jspecify.annotations.NullMarked;
