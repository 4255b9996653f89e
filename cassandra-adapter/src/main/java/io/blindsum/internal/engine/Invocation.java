package io.blindsum.internal.engine;

import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.plan.BlobValues;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One statement of a {@link Request}, with the values that the application gave it. */
public interface Invocation extends BlobValues.GivenValues {
  String text();

  /** What the values are bound to, or null if the statement came as text. */
  @Nullable PreparedPlan prepared();

  /** The values by position. */
  List<@Nullable ByteBuffer> values();

  /** The values by name, or none if they are given by position. */
  Map<String, @Nullable ByteBuffer> namedValues();

  /** A new copy of the statement's own attributes. */
  Attributes attributes();

  /** The statement as it is, for one with nothing to encrypt in a batch with others. */
  Query unchanged();
}
