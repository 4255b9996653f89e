package io.blindsum.spark.internal;

import io.blindsum.core.sum.PartialSum;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.expressions.Aggregator;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** Adds cells on the executors. Its serialised form has no state, and each task has a copy. */
public final class CellAggregator
    extends Aggregator<byte @Nullable [], SumBuffer, byte @Nullable []> {
  static final String NAME = "blindsum_sum";

  private static final long serialVersionUID = 1L;

  private transient @Nullable PartialSum publicKeys;

  private CellAggregator() {}

  /** The aggregate as a function of one column. */
  public static UserDefinedFunction function() {
    return functions.udaf(new CellAggregator(), Encoders.BINARY()).withName(NAME);
  }

  @Override
  public SumBuffer zero() {
    if (publicKeys == null) {
      publicKeys = PublicKeys.ofTask();
    }
    return new SumBuffer(publicKeys.newEmpty());
  }

  @Override
  public SumBuffer reduce(SumBuffer buffer, byte @Nullable [] cell) {
    if (cell != null) {
      buffer.add(cell);
    }
    return buffer;
  }

  @Override
  public SumBuffer merge(SumBuffer buffer, SumBuffer other) {
    buffer.merge(other);
    return buffer;
  }

  @Override
  public byte @Nullable [] finish(SumBuffer buffer) {
    return buffer.hasNothing() ? null : buffer.getBytes();
  }

  @Override
  public Encoder<SumBuffer> bufferEncoder() {
    return Encoders.bean(SumBuffer.class);
  }

  @Override
  public Encoder<byte @Nullable []> outputEncoder() {
    return Encoders.BINARY();
  }
}
