package io.blindsum.loader.internal.write;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import io.blindsum.core.BlindsumException;
import io.blindsum.loader.internal.read.Fields;
import io.blindsum.loader.internal.read.TableFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that were not loaded, as CSV: file, line and reason, then the row's own fields. The file
 * holds plaintext, so only its owner can read it, and it is made only when needed. Not thread-safe.
 */
final class Rejects implements AutoCloseable {
  private static final List<String> HEADER = List.of("file", "line", "reason");

  private final Path path;
  private @Nullable CsvWriter writer;
  private List<String> header = List.of();

  Rejects(Path path) {
    this.path = path;
  }

  void add(TableFile file, Fields record, String reason) {
    try {
      if (writer == null) {
        writer =
            CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(QuoteStrategies.EMPTY)
                .build(PrivateFiles.create(path));
      }
      if (!header.equals(file.header())) {
        header = file.header();
        List<String> names = new ArrayList<>(HEADER);
        names.addAll(header);
        writer.writeRecord(names);
      }
      List<@Nullable String> fields =
          new ArrayList<>(List.of(file.source().name(), Long.toString(record.line()), reason));
      for (int i = 0; i < record.size(); i++) {
        fields.add(record.start(i) == record.end(i) && !record.isQuoted(i) ? null : record.text(i));
      }
      writer.writeRecord(fields);
    } catch (IOException | UncheckedIOException e) {
      throw unwritable(e);
    }
  }

  @Override
  public void close() {
    try {
      if (writer != null) {
        writer.close();
      }
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  private BlindsumException unwritable(Exception cause) {
    return new BlindsumException(
        "Cannot write rejected rows to %s (%s). Name another file with --rejects"
            .formatted(path, cause),
        cause);
  }
}
