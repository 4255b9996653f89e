/**
 * Which columns are encrypted, and how. A {@link io.blindsum.policy.Policy} is read from a HOCON
 * file or built in code, and never comes from the server.
 */
@NullMarked
package io.blindsum.policy;

import org.jspecify.annotations.NullMarked;
