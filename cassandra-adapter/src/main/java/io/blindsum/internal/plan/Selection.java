package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.expression.SelectorFormula;
import org.jspecify.annotations.Nullable;

/** A column of a result that the client makes. */
public record Selection(@Nullable CqlIdentifier alias, SelectorFormula formula) {}
