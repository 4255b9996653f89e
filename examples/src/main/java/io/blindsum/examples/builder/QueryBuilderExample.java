package io.blindsum.examples.builder;

import static com.datastax.oss.driver.api.querybuilder.QueryBuilder.bindMarker;
import static com.datastax.oss.driver.api.querybuilder.QueryBuilder.insertInto;
import static com.datastax.oss.driver.api.querybuilder.QueryBuilder.literal;
import static com.datastax.oss.driver.api.querybuilder.QueryBuilder.selectFrom;
import static com.datastax.oss.driver.api.querybuilder.QueryBuilder.update;
import static com.datastax.oss.driver.api.querybuilder.SchemaBuilder.createTable;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.querybuilder.select.Select;
import com.datastax.oss.driver.api.querybuilder.select.Selector;
import io.blindsum.EncryptedSession;
import io.blindsum.policy.Policy;
import java.math.BigDecimal;
import java.nio.file.Path;

/** Takes the path of the configuration file. Only the session's builder knows of encryption. */
public final class QueryBuilderExample {
  private QueryBuilderExample() {}

  public static void main(String[] arguments) {
    Path config = Path.of(arguments[0]);
    try (CqlSession session =
        EncryptedSession.builder()
            .withPolicy(Policy.load(config))
            .withConfigLoader(DriverConfigLoader.fromPath(config))
            .build()) {
      write(session);
      read(session);
    }
  }

  private static void write(CqlSession session) {
    session.execute(
        createTable("orders")
            .ifNotExists()
            .withPartitionKey("customer", DataTypes.TEXT)
            .withClusteringColumn("id", DataTypes.INT)
            .withColumn("total", DataTypes.DECIMAL)
            .withColumn("note", DataTypes.TEXT)
            .build());
    PreparedStatement insert =
        session.prepare(
            insertInto("orders")
                .value("customer", literal("ann@example.org"))
                .value("id", bindMarker())
                .value("total", bindMarker())
                .value("note", bindMarker())
                .build());
    session.execute(insert.bind(1, new BigDecimal("19.99"), "gift wrap"));
    session.execute(insert.bind(2, new BigDecimal("5.01"), "by post"));
    session.execute(
        update("orders")
            .setColumn("note", literal("by courier"))
            .whereColumn("customer")
            .isEqualTo(literal("ann@example.org"))
            .whereColumn("id")
            .isEqualTo(literal(2))
            .build());
  }

  private static void read(CqlSession session) {
    Select ofAnn =
        selectFrom("orders").all().whereColumn("customer").isEqualTo(literal("ann@example.org"));
    for (Row row : session.execute(ofAnn.build())) {
      System.out.println(row.getBigDecimal("total") + ", " + row.getString("note"));
    }
    for (Row row : session.execute(ofAnn.function("sum", Selector.column("total")).build())) {
      System.out.println("In all: " + row.getBigDecimal(0));
    }
  }
}
