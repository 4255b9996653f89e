package io.blindsum.core.scheme;

import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.encoder.Encoder;
import io.blindsum.core.encoder.EncoderProvider;

/** A column's cells under one header, as a scheme sees them. Immutable. */
public record SchemeColumn(ColumnSpec spec, CellHeader header) {
  /** Builds the column's encoder over a scheme. The caller closes it. */
  public <C> Encoder<C> newEncoder(AdditiveScheme<C> scheme) {
    return EncoderProvider.named(spec.encoder()).create(scheme, spec.options());
  }
}
