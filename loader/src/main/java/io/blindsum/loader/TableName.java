package io.blindsum.loader;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.CqlNames;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table and its keyspace. */
record TableName(CqlIdentifier keyspace, CqlIdentifier table) {
  private static final Pattern NAME = Pattern.compile("(\\w+|\"\\w+\")\\.(\\w+|\"\\w+\")");

  /** Reads {@code keyspace.table}, where as in CQL only a quoted name keeps its case. */
  static TableName parse(String text) {
    Matcher name = NAME.matcher(text);
    if (!name.matches()) {
      throw new BlindsumException(
          "A table is named as KEYSPACE.TABLE, in letters, digits and underscores, not as " + text);
    }
    return new TableName(CqlNames.parse(name.group(1)), CqlNames.parse(name.group(2)));
  }

  String toCql() {
    return CqlNames.cql(keyspace, table);
  }
}
