package io.blindsum.aggregate;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchStatementBuilder;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import io.blindsum.EncryptedSession;
import io.blindsum.ServerFunctions;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Aggregation;
import io.blindsum.policy.Policy;
import io.blindsum.testing.SharedNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** The keyspace and keyring that the tests of aggregates share. Each test has its own tables. */
final class Ledger {
  static final Keyring KEYRING = Keyring.generate();
  static final String KEYSPACE = SharedNode.newKeyspace();
  static final String PAILLIER = "scheme = paillier, modulus-bits = 2048, short-exponent = true";
  static final List<Aggregation> BOTH_MODES = List.of(Aggregation.SERVER, Aggregation.CLIENT);

  static {
    ServerFunctions.install(SharedNode.session(), CqlIdentifier.fromCql(KEYSPACE));
  }

  private Ledger() {}

  /** A policy that encrypts some columns of one table in any keyspace, and nothing else. */
  static Policy policy(String table, String columns) {
    return Policy.parse(
        "blindsum { aggregation = auto, plain-tables = [\"*\"], tables.\"*."
            + table
            + "\" { "
            + columns
            + " } }");
  }

  static CqlSession connect() {
    return SharedNode.configure(CqlSession.builder()).withKeyspace(KEYSPACE).build();
  }

  static EncryptedSession open(String table, String columns) {
    return EncryptedSession.wrap(connect(), policy(table, columns), KEYRING);
  }

  /** Inserts so many rows, in batches. */
  static void insert(
      CqlSession session, String cql, int rows, int batchRows, IntFunction<List<Object>> values) {
    PreparedStatement insert = session.prepare(cql);
    for (int first = 0; first < rows; first += batchRows) {
      BatchStatementBuilder batch = BatchStatement.builder(BatchType.UNLOGGED);
      for (int row = first; row < Math.min(rows, first + batchRows); row++) {
        batch.addStatement(insert.bind(values.apply(row).toArray()));
      }
      session.execute(batch.build());
    }
  }

  /** A statement whose execution profile picks the mode. */
  static SimpleStatement in(Aggregation mode, CqlSession session, String cql, Object... values) {
    return in(mode, session, SimpleStatement.newInstance(cql, values));
  }

  static <S extends Statement<S>> S in(Aggregation mode, CqlSession session, S statement) {
    return statement.setExecutionProfile(
        session
            .getContext()
            .getConfig()
            .getDefaultProfile()
            .withString(Aggregation.PROFILE_OPTION, mode.name()));
  }

  /** The values in the only row of a result. */
  static List<Object> one(Aggregation mode, CqlSession session, String cql, Object... values) {
    List<Row> rows = session.execute(in(mode, session, cql, values)).all();
    if (rows.size() != 1) {
      throw new AssertionError(rows.size() + " rows from " + cql);
    }
    return valuesOf(rows.get(0));
  }

  /** A line for the columns' names and types, and then the values of each row. */
  static List<Object> describe(ResultSet result) {
    List<Object> lines = new ArrayList<>();
    List<String> columns = new ArrayList<>();
    for (ColumnDefinition column : result.getColumnDefinitions()) {
      columns.add(column.getName().asInternal() + ": " + column.getType());
    }
    lines.add(columns);
    result.forEach(row -> lines.add(valuesOf(row)));
    return lines;
  }

  static List<Object> valuesOf(Row row) {
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < row.size(); i++) {
      values.add(row.getObject(i));
    }
    return values;
  }
}
