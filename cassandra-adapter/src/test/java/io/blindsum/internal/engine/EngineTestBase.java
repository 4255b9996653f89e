package io.blindsum.internal.engine;

import static io.blindsum.internal.value.ByteRow.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.internal.cell.RowKey;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.backend.FakeBackend;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.plan.FakeSchema;
import io.blindsum.policy.Policy;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;

/**
 * An engine on a fake backend. The table {@code staff} is encrypted, and {@code pay} is migrated
 * from a plain table and {@code wages} from an encrypted one.
 */
abstract class EngineTestBase {
  private static final Policy POLICY =
      Policy.parse(
          """
      blindsum {
        aggregation = client
        plain-tables = ["shop.log"]
        tables."shop.staff" { salary { type = int } }
        tables."shop.bonus" { salary { type = int, encoder = rache } }
        tables."shop.notes" { body { type = blob } }
        tables."shop.shifts" { salary { type = int } }
        tables."shop.pay" { stored-as = pay2, migration = dual-write, salary { type = int } }
        tables."shop.tips" {
          stored-as = tips2, migration = dual-write, salary { type = int, encoder = rache }
          id { type = int, equality = true }, migrate-from.id { type = int, equality = true }
        }
        tables."shop.wages" {
          stored-as = wages2, migration = dual-write, salary.type = int, migrate-from.salary.type = int
        }
      }
      """);

  final FakeBackend backend =
      new FakeBackend(
          new FakeSchema()
              .table("log", "id int partition")
              .table("staff", "id int partition", "salary blob")
              .table("shifts", "id int partition", "start timestamp clustering", "salary blob")
              .table("bonus", "id int partition", "salary blob", "photo blob")
              .table("notes", "id int partition", "body blob", "photo blob")
              .table("wages", "id int partition", "salary blob")
              .table("wages2", "id int partition", "salary blob")
              .table("tips", "id blob partition", "site int clustering", "salary int")
              .table("tips2", "id blob partition", "site int clustering", "salary blob")
              .table("pay", "id int partition", "salary int")
              .table("pay2", "id int partition", "salary blob"));
  private final CellEngine cells = CellEngine.create(Keyring.generate());
  final FakeClock clock = new FakeClock();
  final EngineExecutor executor = new EngineExecutor("test", Thread::new, clock);
  final Engine engine = new Engine(backend, POLICY, new ColumnCiphers(cells, false), executor);

  @AfterEach
  void closeAndExpectNothingMore() throws InterruptedException {
    executor.close();
    cells.close();
    assertThat(backend.unseen()).isEmpty();
  }

  FakeRequest request(String cql, ByteBuffer... values) {
    return new FakeRequest(backend, cql, values);
  }

  CompletableFuture<FakeRequest.Answer> start(FakeRequest request) {
    return engine.execute(request).toCompletableFuture();
  }

  CompletableFuture<FakeRequest.Answer> start(String cql) {
    return start(request(cql));
  }

  /** A new cell of {@code staff.salary}, for the row with the id 1. */
  ByteBuffer cell(int salary) {
    return cell(1, salary);
  }

  ByteBuffer cell(int id, int salary) {
    return cipher("staff").seal(bytesOf(salary), Summand.of(salary), RowKey.of(bytesOf(id)));
  }

  ByteBuffer cellIn(String table, int salary) {
    return cipher(table).seal(bytesOf(salary), Summand.of(salary), RowKey.of(bytesOf(1)));
  }

  int salaryIn(String table, ByteBuffer cell) {
    return salaryIn(table, 1, cell);
  }

  int salaryIn(String table, RowKey row, ByteBuffer cell) {
    return cipher(table).open(cell, row).getInt();
  }

  int salaryIn(String table, int id, ByteBuffer cell) {
    return cipher(table).open(cell, RowKey.of(bytesOf(id))).getInt();
  }

  static Throwable failureOf(CompletableFuture<?> result) {
    return result.handle((answer, error) -> error).orTimeout(1, TimeUnit.MINUTES).join();
  }

  private ColumnCipher cipher(String table) {
    CqlIdentifier name = CqlNames.parse(table);
    CqlIdentifier column = CqlNames.parse("salary");
    return cells.column(
        POLICY
            .table(FakeSchema.SHOP, name)
            .orElseThrow()
            .columns()
            .get(column)
            .spec(FakeSchema.SHOP, name, column));
  }
}
