package io.blindsum.loader.internal.write;

import io.blindsum.core.BlindsumException;
import io.blindsum.loader.internal.infer.SpecialValues;
import io.blindsum.loader.internal.read.Fields;
import io.blindsum.loader.internal.read.TableFile;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The rows that were not loaded, as CSV: file, line and reason, then the row's own fields. The file
 * holds plaintext, so only its owner can read it, and it is made only when needed. Not thread-safe.
 */
public final class Rejects implements AutoCloseable {
  private static final List<String> HEADER = List.of("file", "line", "reason");
  private static final Pattern NUMBER = Pattern.compile("-[\\d.,]+");

  private final Path path;
  private @Nullable Writer out;
  private @Nullable CsvOutput writer;
  private List<String> header = List.of();

  public Rejects(Path path) {
    this.path = path;
  }

  public void add(TableFile file, Fields record, String reason) {
    try {
      if (writer == null) {
        out = PrivateFiles.create(path);
        writer = new CsvOutput(out, true);
      }
      if (!header.equals(file.header())) {
        header = file.header();
        List<String> names = new ArrayList<>(HEADER);
        names.addAll(header);
        writer.writeHeader(names);
      }
      writer.add(file.source().name(), false);
      writer.add(Long.toString(record.line()), true);
      writer.add(reason, false);
      for (int i = 0; i < record.size(); i++) {
        String text = record.text(i).substring(SpecialValues.isEscapedFormula(record, i) ? 1 : 0);
        writer.add(
            text.isEmpty() && !record.isQuoted(i) ? null : text, NUMBER.matcher(text).matches());
      }
      writer.endLine();
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  @Override
  public void close() {
    try {
      if (out != null) {
        out.close();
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
