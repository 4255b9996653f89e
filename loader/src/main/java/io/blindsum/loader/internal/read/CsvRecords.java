package io.blindsum.loader.internal.read;

import de.siegmar.fastcsv.reader.CloseableIterator;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import io.blindsum.core.BlindsumException;
import io.blindsum.loader.dialect.CsvDialect;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Splits a text into records with FastCSV, and passes over blank rows. Not thread-safe. */
final class CsvRecords implements Records {
  static final int FIELD_LIMIT = 16_384;

  /** A record of this many characters or more is refused. */
  static final int RECORD_LIMIT = 16 << 20;

  // FastCSV needs a separator and a quote. These halves of surrogate pairs belong to private-use
  // plane 16, so no real text has them.
  private static final char NO_SEPARATOR = (char) 0xdbfe;
  private static final char NO_QUOTE = (char) 0xdbfd;

  private final TextSource source;
  private final @Nullable BackslashEscapes escapes;
  private final Dialect dialect;
  private final QuoteGuard guard;
  private final Fields fields = new Fields(false);
  private final CloseableIterator<Fields> records;

  CsvRecords(TextSource source, Dialect dialect) {
    this.source = source;
    this.dialect = dialect;
    Reader text = skipLines(source, dialect.skipLines());
    escapes = dialect.style() == CsvDialect.RFC4180 ? null : new BackslashEscapes(text, dialect);
    guard = new QuoteGuard(escapes == null ? text : escapes, dialect);
    records =
        CsvReader.builder()
            .fieldSeparator(
                dialect.separator() == Dialect.NONE ? NO_SEPARATOR : dialect.separator())
            .quoteCharacter(dialect.quote() == Dialect.NONE ? NO_QUOTE : dialect.quote())
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .allowUnclosedQuote(false)
            .maxBufferSize(RECORD_LIMIT + (1 << 16))
            .build(new Collector(), guard)
            .iterator();
  }

  /** Quotes in these lines mean nothing, so they go before the text is split. */
  private static Reader skipLines(TextSource source, long lines) {
    BufferedReader text = new BufferedReader(source.openText());
    try {
      for (long left = lines; left > 0 && text.readLine() != null; left--) {}
      return text;
    } catch (IOException e) {
      throw TextSource.unreadable(source.name(), e);
    }
  }

  static BlindsumException tooLong(String where) {
    return new BlindsumException(
        where
            + " is too long: the limit for a field or a record is 16 MiB (16,777,216 characters)");
  }

  @Override
  @SuppressWarnings("UnusedException") // The parser's own message may quote the file.
  public @Nullable Fields next() {
    try {
      return records.hasNext() ? records.next() : null;
    } catch (UncheckedIOException e) {
      throw TextSource.unreadable(source.name(), e.getCause());
    } catch (CsvParseException e) {
      if (e.getCause() instanceof BlindsumException known) {
        throw known;
      } else if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw explain(e.getCause() == null ? e : e.getCause());
    }
  }

  private BlindsumException explain(Throwable failure) {
    if (String.valueOf(failure.getMessage()).contains("maximum buffer size")) {
      return tooLong(place() + " (is a quote left open?)");
    } else if (!guard.isInQuotes()) {
      return new BlindsumException(place() + ": not valid CSV");
    }
    return new BlindsumException(
        "%s: a quote is opened and never closed. %s"
            .formatted(
                place(),
                escapes == null && source.survey().hasEscapedQuote()
                    ? CsvFile.NAME_A_DIALECT
                    : "If quotes are ordinary text here, pass --quote none"));
  }

  private String place() {
    return source.name() + ", line " + fields.line();
  }

  @Override
  public void close() {
    try {
      records.close();
    } catch (IOException e) {
      throw TextSource.unreadable(source.name(), e);
    }
  }

  private void rejectStrayQuotes() {
    char[] chars = fields.chars();
    int breaks = 0;
    boolean stray = false;
    for (int i = 0; i < fields.end(fields.size() - 1); i++) {
      if (chars[i] == '\n') {
        breaks++;
      } else if (chars[i] == QuoteGuard.STRAY_QUOTE
          && (i == 0 || !Character.isHighSurrogate(chars[i - 1]))) {
        chars[i] = dialect.quote();
        stray = true;
      }
    }
    if (stray) {
      fields.rejectForStrayQuote(
          breaks == 0
              ? "text follows a closing quote; a quote inside a field must be doubled"
              : "a stray quote joins this line and the next " + breaks + " into one record");
    }
  }

  private final class Collector extends CsvCallbackHandler<Fields> {
    @Override
    protected void beginRecord(long line) {
      fields.begin(line + dialect.skipLines());
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
      if (fields.size() == FIELD_LIMIT) {
        throw new BlindsumException(place() + " has too many fields: the limit is 16,384");
      } else if (fields.start(fields.size()) + length >= RECORD_LIMIT) {
        throw tooLong(place());
      }
      String escaped = escapes == null ? "" : new String(buffer, offset, length);
      if (escapes == null || !escaped.contains("\\") || escaped.equals("\\N")) {
        fields.add(buffer, offset, length, quoted);
      } else {
        char[] text = escapes.unescape(escaped, quoted).toCharArray();
        fields.add(text, 0, text.length, true); // Like quotes, an escape tells a text from a null.
      }
    }

    @Override
    protected @Nullable Fields buildRecord() {
      if (guard.sawStrayQuote() && fields.size() > 0) {
        rejectStrayQuotes();
      }
      return fields.isBlankRow() ? null : fields;
    }

    @Override
    protected RecordType getRecordType() {
      return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return fields.size();
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {
      throw new IllegalStateException("comments are switched off");
    }

    @Override
    protected void setEmpty() {
      // A record with no fields is a blank row.
    }
  }
}
