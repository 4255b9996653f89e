package io.blindsum.policy;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.value.CqlTypes;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link ColumnPolicy}. Each method sets the policy key of the same name. Not thread-safe.
 */
public final class ColumnPolicyBuilder {
  private static final String UNNAMED = "unnamed";

  final String type;
  final Map<String, String> options = new LinkedHashMap<>();
  @Nullable String encoder;
  @Nullable Integer scale;
  @Nullable Integer keyVersion;
  @Nullable String context;
  boolean equality;
  boolean unordered;
  private @Nullable String scheme;

  ColumnPolicyBuilder(String type) {
    this.type = type.strip();
  }

  /** Sets the summand's scheme, or {@code none}. Numbers default to {@code symmetria}. */
  public ColumnPolicyBuilder withScheme(String scheme) {
    this.scheme = scheme.toLowerCase(Locale.ROOT);
    return this;
  }

  /** Sets the summand's encoder. The default is {@code direct}. */
  public ColumnPolicyBuilder withEncoder(String encoder) {
    this.encoder = encoder.toLowerCase(Locale.ROOT);
    return this;
  }

  /** Sets the summand's fractional digits, which a summable decimal, float or double must state. */
  public ColumnPolicyBuilder withScale(int scale) {
    this.scale = scale;
    return this;
  }

  /** Makes equal values give equal cells, which the server can match and can also count. */
  public ColumnPolicyBuilder withEquality(boolean equality) {
    this.equality = equality;
    return this;
  }

  /** Accepts that an equality column scrambles the rows' order as a clustering key. */
  public ColumnPolicyBuilder withUnordered(boolean unordered) {
    this.unordered = unordered;
    return this;
  }

  /** Sets the key version that an equality column stays on. The default is 1. */
  public ColumnPolicyBuilder withKeyVersion(int keyVersion) {
    this.keyVersion = keyVersion;
    return this;
  }

  /** Sets the {@code keyspace.table.column} under which a restored column was first written. */
  public ColumnPolicyBuilder withContext(String context) {
    this.context = context;
    return this;
  }

  /** Sets an option of the scheme or the encoder, such as {@code radix}. */
  public ColumnPolicyBuilder withOption(String key, String value) {
    options.put(key, value);
    return this;
  }

  /**
   * Checks the settings against each other and against the installed schemes and encoders.
   *
   * @throws BlindsumException naming the key that is wrong
   */
  public ColumnPolicy build() {
    ColumnTypes.requireCqlNames(type);
    DataType dataType = PolicyKeys.at("type", () -> CqlTypes.parse(type));
    require(!dataType.equals(DataTypes.COUNTER), "type: a counter cannot be encrypted");
    require(context == null || !context.isBlank(), "context must not be empty");
    checkEquality(dataType);
    boolean number = CqlTypes.isNumeric(dataType);
    String fallback = number && !equality ? ColumnPolicy.DEFAULT_SCHEME : ColumnPolicy.NO_SCHEME;
    String chosen = scheme == null ? fallback : scheme;
    if (chosen.equals(ColumnPolicy.NO_SCHEME)) {
      require(encoder == null, "encoder has no effect on a column that is not summable");
      require(scale == null, "scale has no effect on a column that is not summable");
      require(options.isEmpty(), "unknown key " + String.join(", ", options.keySet()));
    } else {
      checkSummable(dataType, number, chosen);
    }
    ColumnPolicy policy = new ColumnPolicy(this, dataType, chosen);
    try {
      policy.spec(UNNAMED);
    } catch (BlindsumException e) {
      // The caller knows the column's real name, and adds it.
      throw new BlindsumException(
          String.valueOf(e.getMessage()).replace("Column " + UNNAMED + ": ", ""));
    }
    return policy;
  }

  private void checkEquality(DataType dataType) {
    require(
        !equality || CqlTypes.hasOneEncoding(dataType),
        "equality is not possible for " + type + ", whose equal values can have different bytes");
    require(equality || !unordered, "unordered needs equality = true");
    require(
        equality || keyVersion == null,
        "key-version needs equality = true; other columns use the keyring's active version");
    require(keyVersion == null || keyVersion >= 1, "key-version must be 1 or more");
  }

  private void checkSummable(DataType dataType, boolean number, String chosen) {
    require(!equality, "scheme cannot be combined with equality: such a column has no summand");
    require(
        number || (CqlTypes.isFloatVector(dataType) && chosen.equals("ckks")),
        "scheme %s cannot sum %s; only numbers and, under ckks, float vectors"
            .formatted(chosen, type));
    require(
        scale != null || !ColumnTypes.isFraction(dataType),
        "scale is missing: say how many fractional digits of this %s are summed, or set scheme = none"
            .formatted(type));
    require(scale == null || scale >= 0, "scale must not be negative");
    require(
        scale == null || scale == 0 || ColumnTypes.isFraction(dataType),
        "scale applies to decimal, float and double, not to " + type);
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new BlindsumException(problem);
    }
  }
}
