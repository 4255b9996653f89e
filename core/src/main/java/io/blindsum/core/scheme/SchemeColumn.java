package io.blindsum.core.scheme;

import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;

/** A column's cells under one header, as a scheme sees them. Immutable. */
public record SchemeColumn(ColumnSpec spec, CellHeader header) {}
