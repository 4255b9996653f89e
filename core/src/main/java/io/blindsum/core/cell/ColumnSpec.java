package io.blindsum.core.cell;

import io.blindsum.core.BlindsumException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How one column is encrypted. Neither summable nor equality means sealed only. Immutable. */
public final class ColumnSpec {
  /** The encoder that caches nothing, which is the default. */
  public static final String DIRECT = "direct";

  private final String context;
  private final String cqlType;
  private final int fixedLength;
  private final @Nullable String scheme;
  private final String encoder;
  private final int scale;
  private final int vectorLength;
  private final int equalityVersion;
  private final Map<String, String> options;

  private ColumnSpec(Builder builder) {
    context = builder.context;
    cqlType = builder.cqlType;
    fixedLength = builder.fixedLength;
    scheme = builder.scheme;
    encoder = builder.encoder;
    scale = builder.scale;
    vectorLength = builder.vectorLength;
    equalityVersion = builder.equalityVersion;
    options = builder.options;
  }

  /**
   * A cell opens only under the context and the type that it was sealed with.
   *
   * @param context usually {@code keyspace.table.column}
   * @param cqlType the type in its one canonical spelling
   */
  public static Builder builder(String context, String cqlType) {
    return new Builder(context, cqlType);
  }

  public String context() {
    return context;
  }

  public String cqlType() {
    return cqlType;
  }

  public boolean isSummable() {
    return scheme != null;
  }

  public boolean isEquality() {
    return equalityVersion != 0;
  }

  public Optional<String> scheme() {
    return Optional.ofNullable(scheme);
  }

  public String encoder() {
    return encoder;
  }

  public int scale() {
    return scale;
  }

  /** 0 unless the column sums vectors. */
  public int vectorLength() {
    return vectorLength;
  }

  /** The key version that an equality column stays on, or 0 for other columns. */
  public int equalityVersion() {
    return equalityVersion;
  }

  public Map<String, String> options() {
    return options;
  }

  /** The length that every value is padded to, or 0 if lengths are only rounded up. */
  public int fixedLength() {
    return fixedLength;
  }

  private List<?> fields() {
    return List.of(
        context,
        cqlType,
        fixedLength,
        scheme(),
        encoder,
        scale,
        vectorLength,
        equalityVersion,
        options);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ColumnSpec that && fields().equals(that.fields());
  }

  @Override
  public int hashCode() {
    return fields().hashCode();
  }

  @Override
  public String toString() {
    return context + " " + cqlType;
  }

  /** Not thread-safe. */
  public static final class Builder {
    private final String context;
    private final String cqlType;
    private int fixedLength;
    private @Nullable String scheme;
    private String encoder = DIRECT;
    private int scale;
    private int vectorLength;
    private int equalityVersion;
    private Map<String, String> options = Map.of();

    private Builder(String context, String cqlType) {
      this.context = context;
      this.cqlType = cqlType;
    }

    /**
     * Pads every value to this length and refuses longer ones. Otherwise lengths are rounded up.
     */
    public Builder fixedLength(int length) {
      fixedLength = positive(length, "the fixed length");
      return this;
    }

    public Builder summable(String scheme, String encoder, int scale) {
      this.scheme = scheme;
      this.encoder = encoder;
      this.scale = scale;
      return this;
    }

    /** Makes the summands vectors of this many elements. */
    public Builder vector(int length) {
      vectorLength = positive(length, "the vector length");
      return this;
    }

    /** Makes equal values give equal cells, always under this key version. */
    public Builder equality(int keyVersion) {
      equalityVersion = positive(keyVersion, "the key version");
      return this;
    }

    /** Settings of the scheme and the encoder, by their names in the policy. */
    public Builder options(Map<String, String> options) {
      this.options = Map.copyOf(options);
      return this;
    }

    public ColumnSpec build() {
      return new ColumnSpec(this);
    }

    private int positive(int number, String what) {
      if (number < 1) {
        throw new BlindsumException("Column " + context + ": " + what + " must be at least 1");
      }
      return number;
    }
  }
}
