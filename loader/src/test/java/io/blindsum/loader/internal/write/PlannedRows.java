package io.blindsum.loader.internal.write;

import io.blindsum.loader.internal.read.TextSource;
import io.blindsum.loader.internal.table.TablePlan;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Lets tests of other packages see the rows that a plan would send. */
public final class PlannedRows {
  private PlannedRows() {}

  /** Returns the good rows, and adds the line and reason of each bad one to {@code rejects}. */
  public static List<ByteBuffer[]> read(TablePlan plan, List<String> rejects) {
    List<ByteBuffer[]> rows = new ArrayList<>();
    try (RowPass pass = new RowPass(plan, TextSource::digest, 0, 1)) {
      for (RowPass.Item item; (item = pass.next()) != null; ) {
        if (item.row() == null) {
          rejects.add(item.fields().line() + ": " + item.reason());
        } else {
          rows.add(item.row().values);
        }
      }
    }
    return rows;
  }
}
