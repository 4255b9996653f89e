package io.blindsum.session;

import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.Json;
import io.blindsum.internal.value.Parts;
import io.blindsum.internal.value.Values;
import io.blindsum.testing.SharedNode;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Seeded statements over the {@link Twins}.
 *
 * <p>Nothing here depends on a clock or a key. Conditional writes take the node's time, so they
 * have the table {@code guarded} to themselves. No batch writes a cell twice, since a tie is broken
 * by bytes. No statement on {@code lookup} depends on the order of rows.
 */
final class QueryGenerator {
  private static final List<String> NAMES = List.copyOf(Twins.COLUMNS.keySet());
  private static final int PARTITIONS = 4;

  /** The statements of one request: several make a {@code BatchStatement}. */
  record Step(String form, List<Query> queries, boolean ordered) {}

  private final Random random;
  private final RandomValues values;
  private final ColumnValues columns;
  private final SelectorGenerator selectors;
  private final FilterGenerator filters;

  QueryGenerator(Random random, KeyspaceMetadata plain) {
    this.random = random;
    this.values = new RandomValues(random);
    this.columns = new ColumnValues(random, plain);
    this.selectors = new SelectorGenerator(random, columns);
    this.filters = new FilterGenerator(random, columns, selectors);
  }

  /** Mostly a statement that the client evaluates a part of, and sometimes a write. */
  Step nextOnClient(long timestamp) {
    Query query = new Query(values.oneOf(List.of(Query.Binding.values())));
    int key = random.nextInt(PARTITIONS);
    return switch (random.nextInt(16)) {
      case 0, 1 -> step("write", write(query, key, timestamp));
      case 2 ->
          random.nextBoolean()
              ? step("equality write", lookupWrite(query))
              : step("conditional", conditional(query, key % 2, random.nextInt(2)));
      case 3 ->
          step(
              "condition on a part",
              filters.conditionOnPart(
                  row(assignments(query.add("UPDATE guarded")), key % 2, random.nextInt(2))
                      .add(" IF ")));
      case 4 -> new Step("equality filter", List.of(filters.onEqualityColumns(query)), false);
      case 5, 6, 7 -> step("filter", filters.rows(query, key));
      case 8, 9 -> step("filtered aggregate", filters.groups(query, key));
      case 10 ->
          step(
              "expression of aggregates",
              selectors
                  .ofAggregates(query.add("SELECT "))
                  .add(" FROM wide" + pick("", " GROUP BY k", " WHERE k = " + key)));
      default ->
          step(
              "expression",
              selectors
                  .several(query)
                  .add(
                      " FROM wide"
                          + pick(
                              "",
                              " WHERE k = " + key,
                              " WHERE k = " + key + " LIMIT 1",
                              " GROUP BY k")));
    };
  }

  Step next(long timestamp) {
    Query query = new Query(values.oneOf(List.of(Query.Binding.values())));
    int key = random.nextInt(PARTITIONS);
    return switch (random.nextInt(20)) {
      case 0, 1, 2, 3, 4 -> step("write", write(query, key, timestamp));
      case 5 -> step("text batch", textBatch(query, key, timestamp));
      case 6 -> {
        Query first = write(new Query(Query.Binding.PREPARED), key, timestamp);
        Query second = write(new Query(Query.Binding.POSITIONAL), key + 1, timestamp);
        Query third = write(new Query(Query.Binding.LITERALS), key + 2, timestamp);
        yield new Step("batch", List.of(first, second, third), true);
      }
      case 7, 8, 9, 10 -> step("select", select(query, "wide", key));
      case 11 -> step("select", select(query, "guarded", key % 2));
      case 12, 13, 14 -> step("conditional", conditional(query, key % 2, random.nextInt(2)));
      case 15 -> {
        conditional(query.add("BEGIN BATCH "), key % 2, 0).add("; ");
        query.add("UPDATE guarded SET ");
        comparison(query, "a_bigint", " = ");
        row(query, key % 2, 1);
        yield step("conditional batch", conditions(query).add(" APPLY BATCH"));
      }
      case 16, 17 -> step("equality write", lookupWrite(query));
      default -> new Step("equality select", List.of(lookupSelect(query)), false);
    };
  }

  private static Step step(String form, Query query) {
    return new Step(form, List.of(query), true);
  }

  private Query textBatch(Query query, int key, long timestamp) {
    query.add(pick("BEGIN BATCH ", "begin unlogged batch /* ; */ "));
    write(query, key, timestamp).add(pick("; ", "\n"));
    return write(query, key + 1, timestamp).add(" APPLY BATCH");
  }

  private Query write(Query query, int key, long timestamp) {
    // Some writes are backdated, each to a time of its own.
    String time = " USING TIMESTAMP " + (timestamp - (random.nextInt(8) == 0 ? 505 : 0));
    String using = pick("", time, " USING TTL 1000000", time + " AND TTL 2000000");
    int row = random.nextInt(3);
    return switch (random.nextInt(12)) {
      case 0, 1, 2, 3 -> insert(query, "wide", key, row).add(using);
      case 4, 5 -> insertJson(query, "wide", key, row).add(using);
      case 6, 7, 8 -> row(assignments(query.add("UPDATE wide" + using)), key, row);
      case 9 -> comparison(query.add("UPDATE wide SET "), "shared", " = ").add(" WHERE k = " + key);
      case 10 -> row(query.add("DELETE " + String.join(", ", some(3)) + " FROM wide"), key, row);
      default -> row(query.add("DELETE FROM wide" + pick("", time)), key, row);
    };
  }

  private Query insert(Query query, String table, int key, int row) {
    List<String> names = some(12);
    query.add("INSERT INTO " + table + " (k, c, " + String.join(", ", names) + ") VALUES (");
    integer(query, key).add(", " + row);
    names.forEach(column -> assigned(query.add(", "), column));
    return query.add(")");
  }

  private Query insertJson(Query query, String table, int key, int row) {
    StringJoiner document =
        new StringJoiner(", ", "{", "}").add("\"K\": " + key + ", \"c\": " + row);
    for (String column : some(12)) {
      document.add(
          Json.quote(column)
              + ": "
              + Json.toJson(columns.typeOf(column), columns.nullable(column)));
    }
    return query
        .add("INSERT INTO " + table + " JSON ")
        .add(DataTypes.TEXT, RandomValues.encode(DataTypes.TEXT, document.toString()))
        .add(pick("", " DEFAULT NULL", " DEFAULT UNSET", " DEFAULT UNSET"));
  }

  private Query assignments(Query query) {
    String separator = " SET ";
    for (String column : some(8)) {
      assigned(query.add(separator + column + pick(" = ", "=")), column);
      separator = ", ";
    }
    return query;
  }

  private void assigned(Query query, String column) {
    DataType type = columns.typeOf(column);
    switch (random.nextInt(12)) {
      case 0 -> query.addUnset(type);
      case 1 -> query.add(RandomValues.literal(type, columns.nullable(column)));
      case 2 -> {
        ByteBuffer json =
            RandomValues.encode(DataTypes.TEXT, Json.toJson(type, columns.value(column)));
        query
            .add(pick("fromJson(", SharedNode.isCassandra5() ? "from_json(" : "fromJson("))
            .add(DataTypes.TEXT, json)
            .add(")");
      }
      default -> query.add(type, columns.nullable(column));
    }
  }

  private Query conditional(Query query, int key, int row) {
    return switch (random.nextInt(12)) {
      case 0 -> insert(query, "guarded", key, row).add(" IF NOT EXISTS");
      case 1 -> insertJson(query, "guarded", key, row).add(" IF NOT EXISTS");
      case 2, 3 -> row(assignments(query.add("UPDATE guarded")), key, row).add(" IF EXISTS");
      case 4 ->
          conditions(row(query.add("DELETE " + pick("", "a_int") + " FROM guarded"), key, row));
      case 5 -> {
        comparison(query.add("UPDATE guarded SET "), "shared", " = ").add(" WHERE k = " + key);
        yield condition(query.add(" IF "), "shared");
      }
      default -> conditions(row(assignments(query.add("UPDATE guarded")), key, row));
    };
  }

  private Query conditions(Query query) {
    condition(query.add(" IF "), values.oneOf(NAMES));
    return random.nextInt(4) > 0
        ? query
        : condition(query.add(" AND "), pick("shared", "plain_int", "findable", "a_int"));
  }

  private Query condition(Query query, String column) {
    DataType type = columns.typeOf(column);
    if (Parts.isCollection(type) && random.nextBoolean()) {
      return filters.contains(query, column);
    }
    return switch (random.nextInt(6)) {
      case 0 -> candidates(query, column);
      case 1, 2 -> {
        // Cassandra rejects an empty collection here only if no other condition is false.
        ByteBuffer bound = columns.value(column);
        boolean empty =
            Parts.isCollection(type) && CqlTypes.isMultiCell(type) && Parts.size(bound) == 0;
        yield query
            .add(column + (empty ? " = " : pick(" < ", " <= ", " > ", " >= ")))
            .add(type, bound);
      }
      default -> query.add(column + pick(" = ", " != ")).add(type, columns.nullable(column));
    };
  }

  private Query select(Query query, String table, int key) {
    List<String> names = some(6);
    String cell = pick("a_int", "a_text", "frozen_set", "shared");
    String selected =
        switch (random.nextInt(10)) {
          case 0, 1 -> "*";
          case 2 -> "JSON *";
          case 3 -> "JSON c, " + cell + " AS \"Alias\", " + String.join(", ", names);
          case 4 -> "toJson(" + names.get(0) + "), " + cell + " AS renamed, token(k)";
          case 5 -> table.equals("wide") ? "writetime(%s), ttl(%<s)".formatted(cell) : cell;
          case 6 ->
              "count(*), count(a_text), min(a_int), max(a_text), sum(cast(a_bigint AS varint))";
          default -> "c, shared, " + String.join(", ", names);
        };
    if (random.nextInt(12) == 0) {
      return query.add("SELECT " + pick("", "JSON ") + "DISTINCT k, shared FROM " + table);
    }
    query.add("SELECT " + selected + " FROM " + table);
    return switch (random.nextInt(8)) {
      case 0 -> query.add(pick("", " PER PARTITION LIMIT 1", " LIMIT 4"));
      case 1 -> integer(query.add(" WHERE k IN (0, "), key).add(")");
      case 2 -> integer(query.add(" WHERE k = " + key + " ORDER BY c DESC LIMIT "), 2);
      case 3 ->
          comparison(query.add(" WHERE "), pick("findable", "plain_int"), " = ")
              .add(" ALLOW FILTERING");
      case 4 -> row(query, key, random.nextInt(3));
      default -> integer(query.add(" WHERE k = "), key);
    };
  }

  private Query lookupWrite(Query query) {
    if (random.nextInt(3) > 0) {
      query.add(
          "INSERT INTO lookup (seq, email, code, tag, amount, note) VALUES (" + pick("0", "1"));
      for (String column : List.of("email", "code", "tag", "amount", "note")) {
        query.add(", ").add(columns.typeOf(column), columns.value(column));
      }
      return query.add(")");
    }
    boolean update = random.nextBoolean();
    if (update) {
      comparison(query.add("UPDATE lookup SET "), "tag", " = ");
    } else {
      query.add("DELETE FROM lookup");
    }
    candidates(query.add(" WHERE "), "email");
    return comparison(query.add(" AND "), "code", " = ").add(update ? " AND seq = 0" : "");
  }

  private Query lookupSelect(Query query) {
    query.add("SELECT " + pick("*", "JSON *", "note, email AS e, code") + " FROM lookup");
    return switch (random.nextInt(7)) {
      case 0 -> query;
      case 1 -> comparison(query.add(" WHERE "), "tag", " = ");
      case 2 -> candidates(query.add(" WHERE "), "email");
      case 3 -> candidates(comparison(query.add(" WHERE "), "email", " = ").add(" AND "), "code");
      case 4 -> {
        comparison(query.add(" WHERE "), "email", " = ").add(" AND (code, seq) IN ((");
        yield query.add(DataTypes.INT, columns.value("code")).add(", 0), (7, 1))");
      }
      case 5 -> {
        ByteBuffer email =
            Stream.generate(() -> columns.value("email"))
                .filter(ByteBuffer::hasRemaining)
                .findFirst()
                .get();
        yield query.add(" WHERE token(email) = token(").add(DataTypes.TEXT, email).add(")");
      }
      default -> comparison(query.add(" WHERE "), "email", " = ");
    };
  }

  private Query candidates(Query query, String column) {
    DataType type = columns.typeOf(column);
    query.add(column + " IN ");
    return query.hasMarkers() && random.nextBoolean()
        ? query.add(
            DataTypes.listOf(type),
            Values.pack(List.of(columns.value(column), columns.value(column))))
        : query
            .add("(")
            .add(type, columns.value(column))
            .add(", ")
            .add(type, columns.value(column))
            .add(")");
  }

  private Query comparison(Query query, String column, String operator) {
    return query.add(column + operator).add(columns.typeOf(column), columns.value(column));
  }

  private Query row(Query query, int key, int row) {
    return integer(query.add(" WHERE k = "), key).add(" AND c = " + row);
  }

  private static Query integer(Query query, int value) {
    return query.add(DataTypes.INT, RandomValues.encode(DataTypes.INT, value));
  }

  private List<String> some(int most) {
    return Stream.generate(() -> values.oneOf(NAMES))
        .limit(1 + random.nextInt(most))
        .distinct()
        .toList();
  }

  private String pick(String... choices) {
    return values.oneOf(List.of(choices));
  }
}
