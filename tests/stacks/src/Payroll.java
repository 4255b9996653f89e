import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.blindsum.EncryptedSession;
import io.blindsum.RefusedStatementException;
import io.blindsum.policy.Aggregation;
import io.blindsum.policy.Policy;
import java.nio.file.Path;

/**
 * Uses the session's main features on the table that its argument names, and prints the answers.
 */
public class Payroll {
  static final Path CONFIG = Path.of("blindsum.conf");

  public static void main(String[] arguments) {
    try (EncryptedSession session = EncryptedSession.wrap(CqlSession.builder().build(), CONFIG)) {
      write(session, arguments[0]);
      read(session, arguments[0]);
    }
    Policy onServer = Policy.load(CONFIG).withAggregation(Aggregation.SERVER);
    try (CqlSession session = EncryptedSession.builder().withPolicy(onServer).build()) {
      print(session, "SELECT sum(salary) AS on_server FROM " + arguments[0]);
    }
  }

  private static void write(CqlSession session, String table) {
    session.execute(
        "CREATE TABLE %s (id int PRIMARY KEY, name text, email text, salary int, host inet, skills vector<text, 2>)"
            .formatted(table));
    PreparedStatement insert =
        session.prepare("INSERT INTO " + table + " (id, email, salary) VALUES (?, ?, ?)");
    session.execute(
        BatchStatement.newInstance(
            BatchType.LOGGED, insert.bind(1, "ada@example.org", 5000), insert.bind(2, "g", 6100)));
    session.execute(
        "UPDATE " + table + " SET name = ?, host = '::1', skills = ['a', 'bc'] WHERE id = 1",
        "Ada");
    session.execute("INSERT INTO " + table + " JSON '{\"id\": 3, \"salary\": 700}'");
    print(session, "UPDATE " + table + " SET salary = 5200 WHERE id = 1 IF salary < 5100");
    try (CqlSession writer =
        EncryptedSession.builder().withPolicy(Path.of("writer.conf")).build()) {
      writer.execute("UPDATE " + table + " SET name = 'Grace' WHERE id = 2");
    }
  }

  private static void read(EncryptedSession session, String table) {
    print(session, "SELECT JSON name, salary, host, skills FROM " + table + " WHERE id = 1");
    print(session, "SELECT name FROM " + table + " WHERE email = 'g' ALLOW FILTERING");
    print(session, "SELECT sum(salary) AS total, avg(salary) AS mean FROM " + table);
    SimpleStatement paged = SimpleStatement.newInstance("SELECT salary FROM " + table);
    System.out.println(
        session.execute(paged.setPageSize(1)).all().stream()
            .map(row -> row.getInt(0))
            .sorted()
            .toList());
    PreparedStatement select = session.prepare("SELECT name FROM " + table + " WHERE id = ?");
    System.out.println(
        session.executeAsync(select.bind(1)).toCompletableFuture().join().one().getString(0));
    String[] name = table.split("\\.");
    System.out.println(
        session
            .getMetadata()
            .getKeyspace(name[0])
            .flatMap(keyspace -> keyspace.getTable(name[1]))
            .flatMap(shown -> shown.getColumn("salary"))
            .orElseThrow()
            .getType());
    try {
      session.execute("UPDATE " + table + " SET salary = salary + 1 WHERE id = 1");
    } catch (RefusedStatementException expected) {
      System.out.println("refused");
    }
  }

  static void print(CqlSession session, String cql) {
    session.execute(cql).forEach(row -> System.out.println(row.getFormattedContents()));
  }
}
