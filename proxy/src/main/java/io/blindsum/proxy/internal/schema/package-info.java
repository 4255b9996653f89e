/** Shows the system tables and DESCRIBE with the application's types, and with one node. */
@NullMarked
package io.blindsum.proxy.internal.schema;

import org.jspecify.annotations.NullMarked;
