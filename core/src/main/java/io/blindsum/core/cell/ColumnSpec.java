package io.blindsum.core.cell;

import io.blindsum.core.BlindsumException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How one column is encrypted. Neither summable nor equality means sealed only. A cell opens only
 * under the context and the type that it was sealed with.
 *
 * @param context usually {@code keyspace.table.column}
 * @param cqlType the type in its one canonical spelling
 * @param fixedLength what every value is padded to, or 0 if lengths are only rounded up
 * @param vectorLength 0 unless the column sums vectors
 * @param equalityVersion the key version that an equality column stays on, or 0 for other columns
 */
public record ColumnSpec(
    String context,
    String cqlType,
    int fixedLength,
    Optional<String> scheme,
    String encoder,
    int scale,
    int vectorLength,
    int equalityVersion,
    Map<String, String> options) {
  /** The encoder that caches nothing, which is the default. */
  public static final String DIRECT = "direct";

  public ColumnSpec {
    options = Map.copyOf(options);
    if (fixedLength < 0 || vectorLength < 0 || equalityVersion < 0) {
      throw new BlindsumException("Column " + context + ": a length or version is negative");
    }
  }

  public static Builder builder(String context, String cqlType) {
    return new Builder(context, cqlType);
  }

  public boolean isSummable() {
    return scheme.isPresent();
  }

  public boolean isEquality() {
    return equalityVersion != 0;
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
      this.options = options;
      return this;
    }

    public ColumnSpec build() {
      return new ColumnSpec(
          context,
          cqlType,
          fixedLength,
          Optional.ofNullable(scheme),
          encoder,
          scale,
          vectorLength,
          equalityVersion,
          options);
    }

    private int positive(int number, String what) {
      if (number < 1) {
        throw new BlindsumException("Column " + context + ": " + what + " must be at least 1");
      }
      return number;
    }
  }
}
