package io.blindsum.loader.dialect;

/** The program whose conventions a delimited file follows, where they differ from RFC 4180. */
public enum CsvDialect {
  /** A quote in a quoted field is doubled, and a backslash is ordinary text. */
  RFC4180,

  /**
   * A backslash escapes a quote, a separator or itself, and starts {@code \n}, {@code \r}, {@code
   * \t} or {@code \xNN}.
   */
  BACKSLASH,

  /** What {@code cqlsh COPY TO} writes, which escapes each text twice. */
  CQLSH,

  /** DSBulk's defaults: backslash escapes inside quotes only, and blobs in Base64. */
  DSBULK;

  /** Whether files are a table's rows and nothing else: no totals, null words or decimal commas. */
  public boolean isTableDump() {
    return this == CQLSH || this == DSBULK;
  }
}
