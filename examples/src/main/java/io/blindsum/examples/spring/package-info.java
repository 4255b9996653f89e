/** Spring Boot and a Spring Data repository on encrypted columns. */
@NullMarked
package io.blindsum.examples.spring;

import org.jspecify.annotations.NullMarked;
