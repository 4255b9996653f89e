/** ASEnc: several cached encryptions of each power of the radix. */
@NullMarked
package io.blindsum.core.encoder.internal.asenc;

import org.jspecify.annotations.NullMarked;
