package io.blindsum.cli.internal.commands;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.CqlNames;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a column's name as CQL spells it. */
final class ColumnNameConverter implements ITypeConverter<CqlIdentifier> {
  @Override
  public CqlIdentifier convert(String text) {
    if (!CqlNames.isName(text)) {
      throw new TypeConversionException("'" + text + "' is not a column's name in CQL");
    }
    return CqlNames.parse(text);
  }
}
