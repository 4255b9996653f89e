package io.blindsum.loader.internal.read;

import de.siegmar.fastcsv.reader.CloseableIterator;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import io.blindsum.core.BlindsumException;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;

/** Splits a text into records with FastCSV, and passes over blank rows. Not thread-safe. */
final class CsvRecords implements Records {
  static final int FIELD_LIMIT = 16_384;

  // FastCSV needs a separator and a quote. These halves of surrogate pairs belong to private-use
  // plane 16, so no real text has them.
  private static final char NO_SEPARATOR = (char) 0xdbfe;
  private static final char NO_QUOTE = (char) 0xdbfd;

  private final String name;
  private final Dialect dialect;
  private final QuoteGuard guard;
  private final Fields fields = new Fields(false);
  private final CloseableIterator<Fields> records;

  CsvRecords(Reader text, String name, Dialect dialect) {
    this.name = name;
    this.dialect = dialect;
    guard = new QuoteGuard(text, name, dialect);
    records =
        CsvReader.builder()
            .fieldSeparator(
                dialect.separator() == Dialect.NONE ? NO_SEPARATOR : dialect.separator())
            .quoteCharacter(dialect.quote() == Dialect.NONE ? NO_QUOTE : dialect.quote())
            .allowExtraFields(true)
            .allowMissingFields(true)
            .allowExtraCharsAfterClosingQuote(true)
            .maxBufferSize(QuoteGuard.RECORD_LIMIT + (1 << 16))
            .build(new Collector(), guard)
            .iterator();
  }

  @Override
  public @Nullable Fields next() {
    try {
      return records.hasNext() ? records.next() : null;
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CharacterCodingException) {
        throw new BlindsumException(
            "%s has bytes that do not fit its encoding, at or after line %d. Name the right one with --encoding"
                .formatted(name, Math.max(1, fields.line())));
      }
      throw Source.unreadable(name, e.getCause());
    } catch (CsvParseException e) {
      if (e.getCause() instanceof BlindsumException known) {
        throw known;
      } else if (e.getCause() instanceof Error error) {
        throw error;
      }
      // The parser's own message may quote the file.
      throw new BlindsumException(name + ", line " + fields.line() + ": not valid CSV");
    }
  }

  @Override
  public void close() {
    try {
      records.close();
    } catch (IOException e) {
      throw Source.unreadable(name, e);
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
      fields.reject(
          breaks == 0
              ? "text follows a closing quote; a quote inside a field must be doubled"
              : "a stray quote joins this line and the next " + breaks + " into one record");
    }
  }

  private final class Collector extends CsvCallbackHandler<Fields> {
    @Override
    protected void beginRecord(long line) {
      fields.begin(line);
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
      if (fields.size() == FIELD_LIMIT) {
        throw new BlindsumException(
            "%s, line %d has too many fields: the limit is 16,384".formatted(name, fields.line()));
      }
      fields.add(buffer, offset, length, quoted);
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
