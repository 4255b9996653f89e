package io.blindsum.loader.internal.write;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.blindsum.loader.internal.infer.SpecialValues;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The one way in which Blindsum writes CSV: RFC 4180 with LF, where quotes also tell a text from a
 * null that is spelt the same. It neither buffers nor closes its writer. Not thread-safe.
 */
public final class CsvOutput {
  private static final QuoteStrategy QUOTES =
      new QuoteStrategy() {
        @Override
        public boolean quoteEmpty(int line, int field) {
          return true;
        }

        /** Other separators are quoted too, so that no reader is misled about the one in use. */
        @Override
        public boolean quoteValue(int line, int field, String value) {
          return value.startsWith(" ")
              || (value.startsWith("'") && SpecialValues.isFormula(value))
              || SpecialValues.needsQuotes(value)
              || value.indexOf(';') >= 0
              || value.indexOf('|') >= 0
              || value.indexOf('\t') >= 0;
        }
      };

  private final CsvWriter writer;
  private final boolean escapeFormulas;
  private final List<@Nullable String> fields = new ArrayList<>();

  /** With {@code escapeFormulas}, an apostrophe goes before text that a spreadsheet would run. */
  public CsvOutput(Writer out, boolean escapeFormulas) {
    writer =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(QUOTES)
            .bufferSize(0)
            .build(out);
    this.escapeFormulas = escapeFormulas;
  }

  /** Adds a field to the line. Only a number may start with a minus and stay as it is. */
  public void add(@Nullable String value, boolean isNumber) {
    boolean escaped =
        value != null && !isNumber && escapeFormulas && SpecialValues.isFormula(value);
    fields.add(escaped ? "'" + value : value);
  }

  public void endLine() throws IOException {
    try {
      writer.writeRecord(fields);
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    } finally {
      fields.clear();
    }
  }

  public void writeHeader(List<String> names) throws IOException {
    names.forEach(name -> add(name, false));
    endLine();
  }
}
