package io.blindsum.bench.internal.product;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchStatementBuilder;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * Amounts in partitions of 1,000 rows, with a column for each number of {@link #GROUPS}. A row's
 * groups are random, so that a group's cells have scattered ids.
 */
record GroupedTable(String name, long rows) {
  static final List<Integer> GROUPS = List.of(100, 10_000);

  private static final int PARTITION_ROWS = 1000;
  private static final int BATCH_ROWS = 200;

  static GroupedTable load(CqlSession session, String name, long rows) throws InterruptedException {
    session.execute(
        "CREATE TABLE %s (part int, id bigint, %s int, %s int, amount bigint, PRIMARY KEY (part, id))"
            .formatted(name, column(GROUPS.get(0)), column(GROUPS.get(1))));
    PreparedStatement insert =
        session.prepare(
            "INSERT INTO %s (part, id, %s, %s, amount) VALUES (?, ?, ?, ?, ?)"
                .formatted(name, column(GROUPS.get(0)), column(GROUPS.get(1))));
    new Callers(
            session,
            n -> batch(insert, n * BATCH_ROWS, Math.min(rows, (n + 1) * BATCH_ROWS)),
            (result, n) -> {},
            0,
            (rows + BATCH_ROWS - 1) / BATCH_ROWS)
        .run(8);
    return new GroupedTable(name, rows);
  }

  private static BatchStatement batch(PreparedStatement insert, long first, long end) {
    BatchStatementBuilder batch = BatchStatement.builder(BatchType.UNLOGGED).setIdempotence(true);
    for (long id = first; id < end; id++) {
      batch.addStatement(
          insert.bind(
              (int) (id / PARTITION_ROWS),
              id,
              group(id, GROUPS.get(0)),
              group(id, GROUPS.get(1)),
              amount(id)));
    }
    return batch.build();
  }

  static String column(int groups) {
    return "one_of_" + groups;
  }

  static int group(long id, int groups) {
    return new SplittableRandom(id).nextInt(groups);
  }

  private static long amount(long id) {
    return id * 7919 % 1_000_003;
  }

  /** The total of (group + 1) × the group's sum. */
  long checksum(int groups) {
    return LongStream.range(0, rows).map(id -> (group(id, groups) + 1) * amount(id)).sum();
  }
}
