package io.blindsum.loader.internal.table;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.loader.internal.infer.ColumnFormat;
import io.blindsum.policy.ColumnPolicy;
import io.blindsum.policy.ColumnPolicyBuilder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Chooses how the columns of a new table are encrypted. */
final class NewPolicies {
  /** The default scheme sums scaled values below 2^86, which is any of 25 digits. */
  private static final int DEFAULT_SCHEME_DIGITS = 25;

  private NewPolicies() {}

  /** Returns null for a column that stays plain. */
  static @Nullable ColumnPolicy choose(
      String name,
      ColumnFormat spelling,
      LoadKey key,
      TableOptions options,
      Consumer<String> notes) {
    int keyPosition = key.columns().indexOf(name);
    if (options.encrypted() == null ? keyPosition >= 0 : !options.encrypted().contains(name)) {
      return null;
    }
    DataType type = spelling.type();
    try {
      ColumnPolicyBuilder policy = ColumnPolicy.builder(type.asCql(true, true));
      if (keyPosition >= 0) {
        policy.withEquality(true).withUnordered(keyPosition >= key.partitionSize());
      } else if (CqlTypes.isNumeric(type)) {
        makeSummable(policy, name, spelling, options, notes);
      }
      return policy.build();
    } catch (BlindsumException e) {
      throw new BlindsumException(
          "Column " + name + " cannot be encrypted so: " + e.getMessage(), e);
    }
  }

  private static void makeSummable(
      ColumnPolicyBuilder policy,
      String name,
      ColumnFormat spelling,
      TableOptions options,
      Consumer<String> notes) {
    boolean whole = CqlTypes.isInteger(spelling.type());
    Integer stated = options.scales().get(name);
    int scale = whole ? 0 : stated != null ? stated : spelling.scale();
    String scheme = options.scheme();
    if (scheme == null && spelling.wholeDigits() + scale > DEFAULT_SCHEME_DIGITS) {
      scheme = ColumnPolicy.NO_SCHEME;
      notes.accept(
          "Column %s needs %d digits, so it is encrypted but the server cannot sum it; with --scheme paillier it can."
              .formatted(name, spelling.wholeDigits() + scale));
    }
    if (scheme != null) {
      policy.withScheme(scheme);
    }
    if (!ColumnPolicy.NO_SCHEME.equalsIgnoreCase(scheme)) {
      if (options.encoder() != null) {
        policy.withEncoder(options.encoder());
      }
      if (!whole) {
        policy.withScale(scale);
      }
    }
  }
}
