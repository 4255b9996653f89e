package io.blindsum.policy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.VectorType;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.CellFormat;
import io.blindsum.internal.value.CqlTypes;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How one column is encrypted. Immutable, and checked when built. */
public final class ColumnPolicy {
  /** The scheme of a column that has no summand. */
  public static final String NO_SCHEME = "none";

  static final String DEFAULT_SCHEME = "symmetria";
  static final String DEFAULT_ENCODER = "direct";

  private final String type;
  private final DataType dataType;
  private final String scheme;
  private final String encoder;
  private final int scale;
  private final boolean equality;
  private final boolean unordered;
  private final int keyVersion;
  private final @Nullable String context;
  private final Map<String, String> options;

  ColumnPolicy(ColumnPolicyBuilder builder, DataType dataType, String scheme) {
    this.type = builder.type;
    this.dataType = dataType;
    this.scheme = scheme;
    this.encoder = builder.encoder == null ? DEFAULT_ENCODER : builder.encoder;
    this.scale = builder.scale == null ? 0 : builder.scale;
    this.equality = builder.equality;
    this.unordered = builder.unordered;
    this.keyVersion = builder.keyVersion == null ? 1 : builder.keyVersion;
    this.context = builder.context;
    this.options = Map.copyOf(builder.options);
  }

  private ColumnPolicy(ColumnPolicy other, String context) {
    this.type = other.type;
    this.dataType = other.dataType;
    this.scheme = other.scheme;
    this.encoder = other.encoder;
    this.scale = other.scale;
    this.equality = other.equality;
    this.unordered = other.unordered;
    this.keyVersion = other.keyVersion;
    this.context = context;
    this.options = other.options;
  }

  /** This policy, with a context if it has none of its own. */
  ColumnPolicy withDefaultContext(String fallback) {
    return context != null ? this : new ColumnPolicy(this, fallback);
  }

  /** Starts a column that the application sees as {@code type}, written as in CQL. */
  public static ColumnPolicyBuilder builder(String type) {
    return new ColumnPolicyBuilder(type);
  }

  /** The application's type, as the policy spells it. */
  public String type() {
    return type;
  }

  /** The application's type. A user-defined type in it has a name but no fields. */
  public DataType dataType() {
    return dataType;
  }

  /** Whether cells carry a summand, so that the server can add them. */
  public boolean isSummable() {
    return !scheme.equals(NO_SCHEME);
  }

  /** The summand's scheme, or {@link #NO_SCHEME}. */
  public String scheme() {
    return scheme;
  }

  /** The summand's encoder. It means nothing unless the column is summable. */
  public String encoder() {
    return encoder;
  }

  /** The number of fractional digits in new summands. */
  public int scale() {
    return scale;
  }

  /** Whether equal values make equal cells. */
  public boolean equality() {
    return equality;
  }

  /** Whether the column may be a clustering key, although that scrambles the rows' order. */
  public boolean unordered() {
    return unordered;
  }

  /** The key version that an equality column stays on. */
  public int keyVersion() {
    return keyVersion;
  }

  /**
   * What replaces {@code keyspace.table.column} as the name that cells are bound to. In a {@link
   * Policy}, a table's {@code context-table} shows here too.
   */
  public Optional<String> context() {
    return Optional.ofNullable(context);
  }

  /** Settings of the scheme and the encoder, such as {@code radix}. */
  public Map<String, String> options() {
    return options;
  }

  /** Describes this column to the cell engine. */
  public ColumnSpec spec(CqlIdentifier keyspace, CqlIdentifier table, CqlIdentifier column) {
    return spec(usualContext(keyspace, table, column));
  }

  static String usualContext(CqlIdentifier keyspace, CqlIdentifier table, CqlIdentifier column) {
    return keyspace.asInternal() + "." + table.asInternal() + "." + column.asInternal();
  }

  ColumnSpec spec(String name) {
    var spec = ColumnSpec.builder(context().orElse(name), CqlTypes.canonicalName(dataType));
    int length = ColumnTypes.paddedLength(dataType, isSummable() && !scheme.equals(DEFAULT_SCHEME));
    if (length > 0) {
      spec.fixedLength(length);
    }
    if (isSummable()) {
      spec.summable(scheme, encoder, scale);
      if (dataType instanceof VectorType vector) {
        spec.vector(vector.getDimensions());
      }
    }
    if (equality) {
      spec.equality(keyVersion);
    }
    return CellFormat.of(spec.options(options).build()).spec();
  }

  /** Two policies are equal if they store a column in the same way, however they spell its type. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ColumnPolicy that && settings().equals(that.settings());
  }

  @Override
  public int hashCode() {
    return settings().hashCode();
  }

  /** The column's block in a policy file, without the defaults. */
  @Override
  public String toString() {
    return "{ type = " + PolicyFile.word(type) + keysAfterType() + " }";
  }

  private String settings() {
    return CqlTypes.canonicalName(dataType) + keysAfterType();
  }

  private String keysAfterType() {
    StringBuilder text = new StringBuilder();
    boolean number = CqlTypes.isNumeric(dataType);
    if (scale != 0 || (isSummable() && ColumnTypes.isFraction(dataType))) {
      text.append(", scale = ").append(scale);
    }
    if (!scheme.equals(number && !equality ? DEFAULT_SCHEME : NO_SCHEME)) {
      text.append(", scheme = ").append(PolicyFile.word(scheme));
    }
    if (!encoder.equals(DEFAULT_ENCODER)) {
      text.append(", encoder = ").append(PolicyFile.word(encoder));
    }
    text.append(equality ? ", equality = true" : "");
    text.append(unordered ? ", unordered = true" : "");
    text.append(keyVersion != 1 ? ", key-version = " + keyVersion : "");
    text.append(context != null ? ", context = " + PolicyFile.word(context) : "");
    new TreeMap<>(options)
        .forEach(
            (key, value) ->
                text.append(", ").append(PolicyFile.word(key) + " = " + PolicyFile.word(value)));
    return text.toString();
  }
}
