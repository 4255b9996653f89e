package io.blindsum.loader;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.blindsum.core.internal.DraftFile;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.driver.SizedRows;
import io.blindsum.loader.internal.write.PrivateFiles;
import io.blindsum.loader.internal.write.RowWriter;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * Writes a whole table, a page at a time, in a form that a {@link Loader} reads back the same.
 * Through an encrypted session, it writes plaintext. Immutable.
 */
public final class Exporter {
  /** The forms of an export. */
  public enum Format {
    /** CSV with an apostrophe before each text that a spreadsheet would run as a formula. */
    CSV,
    /** CSV with every text as it is. */
    UNESCAPED_CSV,
    JSON_LINES
  }

  private final QualifiedName table;
  private final Format format;

  /** Takes the table as {@code keyspace.table}. */
  public Exporter(String table, Format format) {
    this.table = QualifiedName.require(table);
    this.format = format;
  }

  /** Writes the rows in the server's order and returns their number. It leaves {@code out} open. */
  public long export(CqlSession session, Writer out) throws IOException {
    SizedRows rows =
        SizedRows.of(
            session, SimpleStatement.newInstance("SELECT * FROM " + table).setIdempotent(true));
    RowWriter writer =
        format == Format.JSON_LINES
            ? RowWriter.jsonLines(rows.columns(), out)
            : RowWriter.csv(rows.columns(), out, format == Format.CSV);
    long count = 0;
    for (Row row : rows) {
      writer.write(row);
      count++;
    }
    return count;
  }

  /** Writes a file that only its owner can read. It appears, or is replaced, only when complete. */
  public long export(CqlSession session, Path file) throws IOException {
    if (PrivateFiles.isDevice(file)) {
      return write(session, file);
    }
    Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    if (!Files.isDirectory(target.resolveSibling(""))) {
      throw new NoSuchFileException(target.resolveSibling("").toString());
    }
    try (DraftFile draft = new DraftFile(target)) {
      draft.path().toFile().deleteOnExit(); // It holds plaintext, and its name hides it.
      long count = write(session, draft.path());
      draft.publish();
      return count;
    }
  }

  private long write(CqlSession session, Path file) throws IOException {
    try (Writer out = PrivateFiles.create(file)) {
      return export(session, out);
    }
  }
}
