package io.blindsum.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.UnavailableException;
import com.datastax.oss.driver.api.core.session.Request;
import com.datastax.oss.driver.api.core.tracker.RequestTracker;
import com.datastax.oss.driver.api.core.type.codec.MappingCodec;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import com.datastax.oss.driver.api.core.type.reflect.GenericType;
import com.datastax.oss.driver.internal.core.metadata.token.Murmur3TokenFactory;
import io.blindsum.EncryptedSession;
import io.blindsum.RefusedStatementException;
import io.blindsum.core.keys.Keyring;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a statement carries besides its values, and what comes back besides its rows. */
class StatementIT {
  private static final String INSERT = "INSERT INTO staff (id, salary, name) VALUES (?, ?, ?)";

  private static Shop shop;
  private static CqlSession session;

  /** The first statement that the driver sent to the node, after the table's sample. */
  private static final class Tracker implements RequestTracker {
    final CompletableFuture<Statement<?>> sent = new CompletableFuture<>();

    @Override
    public void onSuccess(
        Request request, long nanos, DriverExecutionProfile profile, Node node, String prefix) {
      boolean sample =
          request instanceof SimpleStatement simple && simple.getQuery().startsWith("SELECT");
      if (request instanceof Statement<?> statement && !sample) {
        sent.complete(statement);
      }
    }

    @Override
    public void close() {}
  }

  private record Money(long cents) {}

  private static final class MoneyCodec extends MappingCodec<Long, Money> {
    MoneyCodec() {
      super(TypeCodecs.BIGINT, GenericType.of(Money.class));
    }

    @Override
    protected Money innerToOuter(Long cents) {
      return cents == null ? null : new Money(cents);
    }

    @Override
    protected Long outerToInner(Money money) {
      return money == null ? null : money.cents();
    }
  }

  @BeforeAll
  static void createTables() {
    shop =
        new Shop(
            """
            plain-tables = ["KS.notice"]
            tables."KS.staff" { salary { type = bigint }, name { type = text } }
            tables."KS.account" { email { type = text, equality = true } }
            """,
            "CREATE TABLE staff (id int PRIMARY KEY, salary bigint, name text)",
            "CREATE TABLE account (email text, region int, n int, PRIMARY KEY ((email, region)))",
            "CREATE TABLE notice (id int PRIMARY KEY, body text)");
    session = shop.session;
  }

  @AfterAll
  static void dropTables() {
    shop.close();
  }

  @Test
  void should_write_null_zero_and_unset_over_a_stored_value() {
    PreparedStatement insert = session.prepare(INSERT);
    List<Long> read = new ArrayList<>();
    for (BoundStatement overwrite :
        List.of(insert.bind(1, null), insert.bind(1, 0L), insert.bind(1))) {
      session.execute(insert.bind(1, 7L, "Ann"));
      session.execute(overwrite);
      read.add(staff(1).get("salary", Long.class));
    }

    assertThat(read).containsExactly(null, 0L, 7L);
  }

  @Test
  void should_leave_one_encrypted_column_alone_when_the_other_changes() {
    session.execute(INSERT, 2, 7L, "Ann");
    ByteBuffer before = stored(2, "name");

    session.execute("UPDATE staff SET salary = 8 WHERE id = 2");

    assertThat(stored(2, "name")).isEqualTo(before);
    assertThat(staff(2).getFormattedContents()).isEqualTo("[id:2, name:'Ann', salary:8]");
  }

  @ParameterizedTest
  @EnumSource(CallStyle.class)
  void should_encrypt_anew_at_each_execution(CallStyle style) {
    BoundStatement bound = session.prepare(INSERT).bind(3, 7L, "Ann");

    style.run(session, bound);
    ByteBuffer first = stored(3, "salary");
    style.run(session, bound);

    assertThat(first.remaining()).isGreaterThan(Long.BYTES);
    assertThat(stored(3, "salary")).isNotEqualTo(first);
    assertThat(bound.getLong("salary")).isEqualTo(7);
    assertThat(staff(3).getLong("salary")).isEqualTo(7);
  }

  @ParameterizedTest
  @ValueSource(strings = {"simple", "bound", "batch"})
  void should_pass_every_attribute_on(String kind) {
    Tracker tracker = new Tracker();
    Map<String, ByteBuffer> payload = Map.of("origin", UTF_8.encode("test"));
    try (CqlSession tracked =
        shop.open(
            Shop.driver().addRequestTracker(tracker),
            shop.settings()
                .startProfile("slow")
                .withInt(DefaultDriverOption.REQUEST_PAGE_SIZE, 9)
                .endProfile())) {
      Node node = tracked.getMetadata().getNodes().values().iterator().next();
      BoundStatement bound = tracked.prepare(INSERT).bind(4, 7L, "Ann");
      Statement<?> statement =
          switch (kind) {
            case "simple" -> SimpleStatement.newInstance(INSERT, 4, 7L, "Ann");
            case "bound" -> bound;
            default -> BatchStatement.newInstance(BatchType.UNLOGGED, bound);
          };
      statement =
          statement
              .setPageSize(17)
              .setCustomPayload(payload)
              .setConsistencyLevel(ConsistencyLevel.QUORUM)
              .setSerialConsistencyLevel(ConsistencyLevel.LOCAL_SERIAL)
              .setQueryTimestamp(1234)
              .setTimeout(Duration.ofSeconds(77))
              .setIdempotent(true)
              .setExecutionProfileName("slow")
              .setNode(node);

      ExecutionInfo info = tracked.execute(statement).getExecutionInfo();

      assertThat(info.getRequest()).isSameAs(statement);
      assertThat(info.getCoordinator()).isSameAs(node);
      assertThat(tracker.sent.orTimeout(1, TimeUnit.MINUTES).join())
          .extracting(
              Statement::getPageSize,
              Statement::getCustomPayload,
              Statement::getConsistencyLevel,
              Statement::getSerialConsistencyLevel,
              Statement::getQueryTimestamp,
              Statement::getTimeout,
              Statement::isIdempotent,
              Statement::getExecutionProfileName,
              Statement::getNode)
          .containsExactly(
              17,
              payload,
              ConsistencyLevel.QUORUM,
              ConsistencyLevel.LOCAL_SERIAL,
              1234L,
              statement.getTimeout(), // the driver's own batches lose theirs
              true,
              "slow",
              node);
    }
    assertThat(stored(4, "salary").remaining()).isGreaterThan(Long.BYTES);
    assertThat(staff(4).getLong("salary")).isEqualTo(7);
  }

  @Test
  void should_give_bound_statements_the_attributes_of_the_prepared_one() {
    SimpleStatement template =
        SimpleStatement.newInstance("SELECT salary FROM staff WHERE id = ?")
            .setConsistencyLevel(ConsistencyLevel.ALL)
            .setIdempotent(true);

    PreparedStatement prepared = session.prepare(template);

    assertThat(prepared.getQuery()).isEqualTo(template.getQuery());
    assertThat(prepared.bind(1).getConsistencyLevel()).isEqualTo(ConsistencyLevel.ALL);
    assertThat(prepared.boundStatementBuilder(1).build().isIdempotent()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void should_route_by_the_token_that_the_server_computes(boolean literalKey) {
    Tracker tracker = new Tracker();
    String email = literalKey ? "'ann@example.org'" : "?";
    try (CqlSession tracked =
        shop.open(Shop.driver().addRequestTracker(tracker), shop.settings())) {
      PreparedStatement insert =
          tracked.prepare("INSERT INTO account (n, region, email) VALUES (1, ?, " + email + ")");
      tracked.execute(literalKey ? insert.bind(5) : insert.bind(5, "ann@example.org"));
    }

    ByteBuffer key = tracker.sent.orTimeout(1, TimeUnit.MINUTES).join().getRoutingKey();
    assertThat(new Murmur3TokenFactory().hash(key))
        .isEqualTo(shop.raw("SELECT token(email, region) FROM KS.account").one().getToken(0));
  }

  @Test
  void should_use_custom_codecs_in_both_directions() {
    try (CqlSession custom =
        shop.open(Shop.driver().addTypeCodecs(new MoneyCodec()), shop.settings())) {
      custom.execute(INSERT, 5, new Money(150), "Ann");
      custom.execute(custom.prepare(INSERT).bind(6, new Money(-99), "Bo"));

      assertThat(custom.execute("SELECT salary FROM staff WHERE id IN (5, 6)"))
          .map(row -> row.get(0, Money.class))
          .containsExactlyInAnyOrder(new Money(150), new Money(-99));
    }
  }

  @Test
  void should_trace_a_statement() {
    SimpleStatement select = SimpleStatement.newInstance("SELECT * FROM staff WHERE id = 1");
    ExecutionInfo info = session.execute(select.setTracing(true)).getExecutionInfo();

    assertThat(info.getTracingId()).isNotNull();
    await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptions()
        .until(() -> info.getQueryTrace().getParameters().get("query").contains("staff"));
  }

  @Test
  void should_pass_on_the_warnings_and_errors_of_the_server() {
    PreparedStatement insert = session.prepare(INSERT);
    IntFunction<BatchStatement> batchOf =
        length ->
            BatchStatement.newInstance(
                BatchType.LOGGED,
                insert.bind(7, 1L, "x".repeat(length)),
                insert.bind(8, 1L, "x".repeat(length)));

    assertThat(session.execute(batchOf.apply(5000)).getExecutionInfo().getWarnings())
        .anyMatch(warning -> warning.contains("Batch"));
    assertThatThrownBy(() -> session.execute(batchOf.apply(30_000)))
        .isInstanceOf(InvalidQueryException.class)
        .hasMessageContaining("too large")
        .hasMessageContaining("ncrypt");
    assertThatThrownBy(
            () -> session.execute(insert.bind(9, 1L).setConsistencyLevel(ConsistencyLevel.TWO)))
        .satisfiesAnyOf(
            error -> assertThat(error).isInstanceOf(UnavailableException.class),
            error -> assertThat(error).isInstanceOf(AllNodesFailedException.class));
  }

  @Test
  void should_mix_plain_and_protected_tables_in_a_batch() {
    session.execute(
        BatchStatement.newInstance(
            BatchType.LOGGED,
            session.prepare("INSERT INTO notice (id, body) VALUES (?, ?)").bind(1, "hired"),
            SimpleStatement.newInstance(INSERT, 10, 7L, "Ann")));

    assertThat(shop.raw("SELECT body FROM KS.notice").one().getString(0)).isEqualTo("hired");
    assertThat(staff(10).getString("name")).isEqualTo("Ann");
  }

  @Test
  void should_fail_the_future_instead_of_throwing_a_refusal() {
    assertThat(session.executeAsync("SELECT * FROM staff WHERE salary = 100"))
        .failsWithin(Duration.ofMinutes(1))
        .withThrowableThat()
        .havingCause()
        .isInstanceOf(RefusedStatementException.class)
        .withMessageContainingAll("staff.salary", "ALLOW FILTERING", "equality = true");
  }

  @Test
  void should_name_the_column_and_the_key_for_a_cell_of_another_keyring() {
    session.execute(INSERT, 11, 7L, "Ann");
    CqlSession plain = Shop.driver().withConfigLoader(shop.settings().build()).build();

    try (CqlSession stranger = EncryptedSession.wrap(plain, shop.policy, Keyring.generate())) {
      assertThatThrownBy(
              () -> stranger.execute("SELECT salary FROM staff WHERE id = 11").one().getLong(0))
          .hasMessageContainingAll("staff.salary", shop.keyring.id());
    }
    assertThat(plain.isClosed()).isTrue();
  }

  private static Row staff(int id) {
    return session.execute("SELECT * FROM staff WHERE id = ?", id).one();
  }

  private static ByteBuffer stored(int id, String column) {
    return shop.raw("SELECT * FROM KS.staff WHERE id = " + id).one().getByteBuffer(column);
  }
}
