package io.blindsum.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.ProgrammaticDriverConfigLoaderBuilder;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Metadata;
import com.datastax.oss.driver.api.core.session.Request;
import com.datastax.oss.driver.api.core.type.reflect.GenericType;
import com.datastax.oss.driver.internal.core.session.SessionWrapper;
import io.blindsum.EncryptedSession;
import io.blindsum.RefusedStatementException;
import io.blindsum.cluster.LocalCluster;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Policy;
import io.blindsum.testing.SharedNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** A keyspace of a test's own, and clients of its table {@code t} with any policy and keyring. */
final class Clients implements AutoCloseable {
  final String keyspace = SharedNode.newKeyspace();
  final String table = keyspace + ".t";
  final Keyring keyring = Keyring.generate();

  /** The text of each statement that a client has sent. */
  final List<String> sent = new CopyOnWriteArrayList<>();

  final CqlSession plain = CqlSession.builder().withConfigLoader(settings().build()).build();
  private final List<CqlSession> sessions = new ArrayList<>(List.of(plain));

  /** A policy with this block for {@code t}. */
  Policy protect(String block) {
    return policy("tables.\"KS.t\" { " + block + " }");
  }

  /** Takes the body of the policy's section, where {@code KS} stands for the keyspace. */
  Policy policy(String section) {
    return Policy.parse("blindsum {\n" + section.replace("KS", keyspace) + "\n}");
  }

  EncryptedSession client(String block) {
    return client(protect(block), keyring);
  }

  EncryptedSession client(Policy policy, Keyring keys) {
    return EncryptedSession.wrap(connect(settings()), policy, keys);
  }

  ProgrammaticDriverConfigLoaderBuilder settings() {
    return SharedNode.driverSettings()
        .withStringList(DefaultDriverOption.CONTACT_POINTS, List.of(SharedNode.contact()))
        .withString(DefaultDriverOption.SESSION_KEYSPACE, keyspace)
        .withString(DefaultDriverOption.LOAD_BALANCING_LOCAL_DATACENTER, LocalCluster.DATACENTER)
        .withStringList(DefaultDriverOption.METADATA_SCHEMA_REFRESHED_KEYSPACES, List.of(keyspace));
  }

  /** A plain session whose statements show in {@link #sent}. */
  CqlSession connect(ProgrammaticDriverConfigLoaderBuilder settings) {
    CqlSession session =
        new Logged(CqlSession.builder().withConfigLoader(settings.build()).build(), sent);
    sessions.add(session);
    return session;
  }

  static void run(CqlSession session, String... statements) {
    Arrays.stream(statements).forEach(session::execute);
  }

  /** The comment of {@code t} as the server holds it. */
  String comment() {
    return plain
        .execute(
            "SELECT comment FROM system_schema.tables WHERE keyspace_name = ? AND table_name = 't'",
            keyspace)
        .one()
        .getString(0);
  }

  void setComment(String comment) {
    plain.execute("ALTER TABLE t WITH comment = '" + comment.replace("'", "''") + "'");
  }

  /** Without its record, a table is what the first release made. */
  void keepRecord(boolean recorded) {
    assertThat(comment()).startsWith("blindsum-record 1 ");
    if (!recorded) {
      setComment("");
    }
  }

  /** Copies rows as they are stored, as a restore does. */
  void copyRows(String from, String to) {
    for (Row row : plain.execute("SELECT JSON * FROM " + from)) {
      plain.execute("INSERT INTO " + to + " JSON ?", row.getString(0));
    }
  }

  static List<List<Object>> rows(CqlSession session, String cql, Object... values) {
    return session
        .execute(cql, values)
        .map(row -> IntStream.range(0, row.size()).mapToObj(row::getObject).toList())
        .all();
  }

  /** Asserts that a call is refused, and returns the message. */
  static String refusal(Runnable call) {
    Throwable thrown = catchThrowable(call::run);
    assertThat(thrown).isInstanceOf(RefusedStatementException.class);
    return thrown.getMessage();
  }

  @Override
  public void close() {
    sessions.forEach(CqlSession::close);
    SharedNode.session().execute("DROP KEYSPACE " + keyspace);
  }

  private static final class Logged extends SessionWrapper implements CqlSession {
    private final List<String> log;

    Logged(CqlSession real, List<String> log) {
      super(real);
      this.log = log;
    }

    @Override
    public <RequestT extends Request, ResultT> ResultT execute(
        RequestT request, GenericType<ResultT> resultType) {
      if (request instanceof SimpleStatement simple) {
        log.add(simple.getQuery());
      } else if (request instanceof BoundStatement bound) {
        log.add(bound.getPreparedStatement().getQuery());
      } else {
        log.add(request.getClass().getSimpleName());
      }
      return super.execute(request, resultType);
    }

    @Override
    public CompletionStage<Metadata> refreshSchemaAsync() {
      log.add("refresh");
      return super.refreshSchemaAsync();
    }
  }
}
