package io.blindsum.core.cell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.Option;
import io.blindsum.core.encoder.direct.DirectProvider;
import io.blindsum.core.internal.Plugins;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.scheme.SummandFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** How one column is encrypted. Neither summable nor equality means sealed only. Immutable. */
public final class ColumnSpec {
  private static final int MOST_SCALE = 255;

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

  /** The size of the cell for a value of this many bytes. A writer keyring adds 48. */
  public int cellSize(int valueLength) {
    int padded = paddedLength(valueLength);
    if (isEquality()) {
      return CellHeader.LENGTH + padded + Primitives.TAG_LENGTH;
    }
    return CellLayout.overhead(false, format()) + padded;
  }

  /** Refuses a summand of the wrong shape or past the scheme's limit, as sealing it would. */
  public void checkSummand(Summand summand) {
    SummandFormat format = format();
    try {
      if (format != null) {
        checkSummand(summand, format.limitBits());
      }
    } catch (BlindsumException e) {
      throw failure(e);
    }
  }

  void checkSummand(@Nullable Summand summand, int limitBits) {
    if (summand == null || summand.vectorLength() != vectorLength) {
      throw new BlindsumException(
          "the value must be "
              + (vectorLength == 0 ? "a number" : "a vector of " + vectorLength + " numbers"));
    }
    if (!summand.isVector() && summand.integer().abs().bitLength() > limitBits) {
      throw new BlindsumException(
          "the value is too large to sum safely: times 10^"
              + scale
              + ", its magnitude must be below 2^"
              + limitBits
              + " under "
              + scheme);
    }
  }

  int paddedLength(int valueLength) {
    if (fixedLength == 0) {
      return Padding.roundedLength(valueLength);
    }
    if (valueLength > fixedLength) {
      throw new BlindsumException(
          "the value is longer than the " + fixedLength + " bytes that the column pads to");
    }
    return fixedLength + 1;
  }

  @Nullable SummandFormat format() {
    return scheme == null ? null : Plugins.scheme(scheme).format(options, vectorLength);
  }

  /** The end of every cell's associated data. */
  byte[] binding() {
    return (cqlType + "\0" + context).getBytes(UTF_8);
  }

  BlindsumException failure(BlindsumException cause) {
    return new BlindsumException("Column " + context + ": " + cause.getMessage(), cause);
  }

  /** Checks all that can be checked without a keyring. */
  private void check() {
    try {
      checkShape();
      checkOptions();
      format();
    } catch (BlindsumException e) {
      throw failure(e);
    }
  }

  private void checkShape() {
    if (isSummable() && isEquality()) {
      throw new BlindsumException("an equality column cannot be summable");
    }
    if (scale < 0 || scale > MOST_SCALE) {
      throw new BlindsumException("scale must be from 0 to " + MOST_SCALE);
    }
    if (vectorLength != 0 && !isSummable()) {
      throw new BlindsumException("only a summable column takes a vector length");
    }
    if (vectorLength != 0 && !encoder.equals(DirectProvider.NAME)) {
      throw new BlindsumException("a vector takes the encoder direct, not " + encoder);
    }
  }

  private void checkOptions() {
    List<Option<?>> known = new ArrayList<>();
    if (scheme != null) {
      known.addAll(Plugins.scheme(scheme).options());
      known.addAll(Plugins.encoder(encoder).options());
      known.forEach(option -> option.read(options));
      Plugins.encoder(encoder).check(options);
    }
    List<String> names = known.stream().map(Option::name).distinct().sorted().toList();
    for (String name : new TreeSet<>(options.keySet())) {
      if (!names.contains(name)) {
        String subject =
            scheme == null
                ? "a column that is not summable"
                : "scheme " + scheme + " with encoder " + encoder;
        throw new BlindsumException(
            "option "
                + name
                + " does not apply to "
                + subject
                + ", which takes "
                + (names.isEmpty() ? "none" : String.join(", ", names)));
      }
    }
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
    private String encoder = DirectProvider.NAME;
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

    /** Throws {@link BlindsumException} for an unknown name or an impossible combination. */
    public ColumnSpec build() {
      ColumnSpec spec = new ColumnSpec(this);
      spec.check();
      return spec;
    }

    private int positive(int number, String what) {
      if (number < 1) {
        throw new BlindsumException("Column " + context + ": " + what + " must be at least 1");
      }
      return number;
    }
  }
}
