package io.blindsum.maintenance;

import static io.blindsum.internal.backend.FakeBackend.columns;
import static io.blindsum.internal.backend.FakeBackend.page;
import static io.blindsum.internal.value.ByteRow.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.RowKey;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringSource;
import io.blindsum.internal.backend.FakeBackend;
import io.blindsum.internal.backend.FakeBackend.Sent;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.plan.FakeSchema;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.policy.Policy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scans of a fake table, whose rows' tokens lie on the borders of the ranges. */
class MaintenanceTest {
  private static final Policy POLICY =
      Policy.parse("blindsum.tables.\"shop.staff\".salary { type = int }");
  private static final List<ResultColumn> STORED =
      columns("staff", "id bigint", "salary blob", "time bigint", "ttl int");
  private static final long BORDER = 1L << 56;

  private final Keyring keyring = Keyring.generate();
  private final FakeBackend backend =
      new FakeBackend(new FakeSchema().table("staff", "id bigint partition", "salary blob"));
  private final NavigableMap<Long, ByteBuffer> cells = new ConcurrentSkipListMap<>();
  private final List<String> problems = new CopyOnWriteArrayList<>();

  @BeforeEach
  void fillTable() {
    CqlIdentifier table = CqlNames.parse("staff");
    CqlIdentifier column = CqlNames.parse("salary");
    ColumnSpec spec =
        POLICY.tables().get(0).columns().get(column).spec(FakeSchema.SHOP, table, column);
    try (CellEngine engine = CellEngine.create(keyring)) {
      for (long token :
          new long[] {Long.MIN_VALUE + 1, -1, 0, BORDER - 1, BORDER, Long.MAX_VALUE}) {
        cells.put(
            token, engine.column(spec).seal(bytesOf(7), Summand.of(7), RowKey.of(bytesOf(token))));
      }
    }
    backend.responder = this::answer;
  }

  @Test
  void should_visit_each_row_once_and_list_the_damaged() {
    cells.get(BORDER).put(40, (byte) ~cells.get(BORDER).get(40));

    try (Maintenance job = open(keyring)) {
      VerificationReport report = job.verify("shop.staff");

      assertThat(report.counts()).map(VerificationReport.VersionCount::cells).containsExactly(5L);
      assertThat(problems).singleElement().asString().startsWith("id = " + BORDER + ": ");
    }
  }

  @Test
  void should_repeat_a_read_that_timed_out() {
    AtomicInteger reads = new AtomicInteger();
    backend.responder =
        sent -> {
          if (covers(sent, 0) && reads.incrementAndGet() < 3) {
            throw new DriverTimeoutException("timed out");
          }
          return answer(sent);
        };

    try (Maintenance job = open(keyring)) {
      assertThat(job.verify("shop.staff").counts().get(0).cells()).isEqualTo(6);
      assertThat(reads).hasValue(3);
    }
  }

  @Test
  void should_stop_at_a_refusal_and_then_go_on_from_the_checkpoint(@TempDir Path folder) {
    Path checkpoint = folder.resolve("checkpoint");
    AtomicInteger refusals = new AtomicInteger();
    backend.responder =
        sent -> {
          if (covers(sent, BORDER)) {
            refusals.incrementAndGet();
            throw new UnauthorizedException(null, "no permission");
          }
          return answer(sent);
        };

    try (Maintenance job = open(keyring.rotate().activate())) {
      assertThatThrownBy(() -> job.reencrypt("shop.staff", List.of(), checkpoint))
          .isInstanceOf(UnauthorizedException.class);
      assertThat(refusals).hasValue(1);
      backend.responder = this::answer;

      assertThat(job.reencrypt("shop.staff", List.of(), checkpoint))
          .isEqualTo(new ReencryptionReport(2, 2, 0));
      assertThat(cells.values()).allMatch(cell -> CellHeader.of(cell).keyVersion() == 2);
      assertThat(checkpoint).doesNotExist();
    }
  }

  @Test
  void should_refuse_a_level_that_could_miss_a_write() {
    assertThatThrownBy(() -> new ScanLimits(ConsistencyLevel.ONE, 1, 0))
        .hasMessageContaining("QUORUM");
  }

  private Maintenance open(Keyring keys) {
    MaintenanceListener listener =
        new MaintenanceListener() {
          @Override
          public void problem(String text) {
            problems.add(text);
          }
        };
    return new Maintenance(
        backend,
        POLICY,
        KeyringSource.fixed(keys),
        new ScanLimits(ConsistencyLevel.QUORUM, 1, 0),
        listener);
  }

  private static boolean covers(Sent sent, long token) {
    return sent.text().contains("token(")
        && sent.values().getLong(0) < token
        && token <= sent.values().getLong(1);
  }

  /** A row's id is its token. */
  private Page answer(Sent sent) {
    ByteRow values = sent.values();
    if (sent.text().endsWith("system.local")) {
      return page(List.of(), null, new ByteRow(bytesOf(1_700_000_000_000L)));
    } else if (sent.text().startsWith("UPDATE")) {
      assertThat(sent.attributes().timestamp).as("the write time").isEqualTo(555);
      cells.put(values.getLong(2), values.get(1));
      return page(List.of(), null);
    }
    return page(
        STORED,
        null,
        cells.keySet().stream()
            .filter(id -> values.size() == 1 ? id == values.getLong(0) : covers(sent, id))
            .map(id -> new ByteRow(bytesOf(id), cells.get(id), bytesOf(555L), null))
            .toArray(ByteRow[]::new));
  }
}
