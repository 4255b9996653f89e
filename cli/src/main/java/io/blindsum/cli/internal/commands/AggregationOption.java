package io.blindsum.cli.internal.commands;

import io.blindsum.policy.Aggregation;
import io.blindsum.policy.Policy;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin for {@code --aggregation}. */
final class AggregationOption {
  @Option(
      names = "--aggregation",
      paramLabel = "auto|server|client",
      description = "Where encrypted columns are added up. Default: as the policy says.")
  private @Nullable Aggregation mode;

  boolean isGiven() {
    return mode != null;
  }

  Policy applyTo(Policy policy) {
    return mode == null ? policy : policy.withAggregation(mode);
  }
}
