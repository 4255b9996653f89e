package io.blindsum.internal.cql;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What names a part of a value. Immutable. */
public sealed interface Accessor {
  /** The terms in it, in the order of the text. */
  List<Term> keys();

  /** {@code .name}. */
  record FieldName(CqlIdentifier name) implements Accessor {
    @Override
    public List<Term> keys() {
      return List.of();
    }
  }

  /** {@code [key]}. */
  record ElementKey(Term key) implements Accessor {
    @Override
    public List<Term> keys() {
      return List.of(key);
    }
  }

  /** {@code [from..to]}, which includes both ends. */
  record KeyRange(@Nullable Term from, @Nullable Term to) implements Accessor {
    @Override
    public List<Term> keys() {
      return Stream.concat(Stream.ofNullable(from), Stream.ofNullable(to)).toList();
    }
  }
}
