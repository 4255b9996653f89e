package io.blindsum.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.TupleType;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.ValueText;
import io.blindsum.internal.value.Values;
import io.blindsum.testing.SharedNode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Seeded statements over one table for each type of key. Conditional writes take the node's time,
 * so they have the rows with d = 9 to themselves. No batch writes a cell twice.
 */
final class KeyStatements {
  static final List<String> TYPES =
      Stream.concat(
              RandomValues.SCALAR_TYPES.stream().filter(type -> !type.equals("duration")),
              Stream.of(
                  "frozen<list<varint>>",
                  "frozen<set<decimal>>",
                  "frozen<map<text, boolean>>",
                  "frozen<tuple<decimal, varint, text>>",
                  "frozen<place>",
                  "vector<decimal, 2>"))
          .toList();

  /** Terms that are no plain constant, and give the same value each time. */
  private static final Map<String, List<String>> TERMS =
      Map.ofEntries(
          Map.entry(
              "int",
              List.of(
                  "1 + 2 * 3",
                  "(int) 7",
                  "abs(-7)",
                  "-(7 / 2)",
                  "blobAsInt(0x00000007)",
                  "fromJson('7')")),
          Map.entry(
              "bigint",
              List.of("7 / 2", "toUnixTimestamp((date) '2024-02-29') / 1000", "(1 + 2) * 3")),
          Map.entry("varint", List.of("1 + 2", "(int) 3", "3")),
          Map.entry("double", List.of("1 / 2", "0.25 + 0.25", "abs(1 / 2)", "exp(0)")),
          Map.entry("decimal", List.of("1.50 + 1", "2.5")),
          Map.entry("text", List.of("blobAsText(0x61)", "'2024-02-29'", "fromJson('\"a\"')")),
          Map.entry("blob", List.of("textAsBlob('a')", "intAsBlob(1 + 1)")),
          Map.entry(
              "date",
              List.of("(date) '2024-02-29' + 1mo", "toDate((timestamp) '2024-02-29 23:00')")),
          Map.entry(
              "timestamp",
              List.of(
                  "'2024-02-29'",
                  "'2024-02-29 08:00'",
                  "'2024-02-29 08:00+0100'",
                  "(timestamp) '2024-02-29 08:00Z' - 1h",
                  "toTimestamp((date) '2024-02-29')")),
          Map.entry(
              "timeuuid",
              List.of("minTimeuuid('2024-02-29 08:00')", "maxTimeuuid('2024-02-29 08:00Z')")),
          Map.entry(
              "frozen<tuple<decimal, varint, text>>",
              List.of("(1.0, 1)", "(1.00, 1, null)", "(1, blobAsVarint(0x0001))")));

  private static final Pattern SINCE_CASSANDRA_5 = Pattern.compile("(vector<|abs\\(|exp\\().*");

  private final Random random;
  private final RandomValues values;
  private final List<DataType> types = new ArrayList<>();
  private final List<List<ByteBuffer>> keys = new ArrayList<>();
  private int table;

  KeyStatements(Random random, KeyspaceMetadata plain) {
    this.random = random;
    this.values = new RandomValues(random);
    for (int i = 0; i < nodeTypes().size(); i++) {
      types.add(plain.getTable("t" + i).orElseThrow().getPartitionKey().get(0).getType());
      keys.add(EqualKeys.of(types.get(i), 2, random));
    }
  }

  static List<String> definitions() {
    List<String> all = new ArrayList<>(List.of("CREATE TYPE place (x decimal, y varint)"));
    for (int i = 0; i < nodeTypes().size(); i++) {
      all.add(
          "CREATE TABLE t%d (p %s, c %2$s, d int, s bigint STATIC, v int, w text, x int, l list<int>, m list<int> STATIC, PRIMARY KEY (p, c, d))"
              .formatted(i, nodeTypes().get(i)));
      if (hasView(i)) {
        // A view cannot be made of a table with a static column, so it gets a table of its own.
        all.add(
            "CREATE TABLE u%d (p %s, c %2$s, d int, v int, PRIMARY KEY (p, c, d))"
                .formatted(i, nodeTypes().get(i)));
        all.add(
            "CREATE MATERIALIZED VIEW view%d AS SELECT * FROM u%1$d WHERE p IS NOT NULL AND c IS NOT NULL AND d IS NOT NULL PRIMARY KEY ((d, p), c)"
                .formatted(i));
      }
    }
    return all;
  }

  static String policy() {
    return IntStream.range(0, nodeTypes().size())
        .mapToObj(
            i ->
                "tables.\"KS.t%d\" { s.type = bigint, v.type = int, w.type = text }\ntables.\"KS.u%1$d\".v.type = int"
                    .formatted(i))
        .collect(joining("\n"));
  }

  private static List<String> nodeTypes() {
    return knownToNode(TYPES);
  }

  private static List<String> knownToNode(List<String> texts) {
    return SharedNode.isCassandra5()
        ? texts
        : texts.stream().filter(SINCE_CASSANDRA_5.asMatchPredicate().negate()).toList();
  }

  private static boolean hasView(int table) {
    return nodeTypes().get(table).matches("text|varint|.*decimal.*");
  }

  QueryGenerator.Step next() {
    table = random.nextInt(nodeTypes().size());
    return switch (random.nextInt(hasView(table) ? 15 : 12)) {
      case 0 -> step("insert", insert(query(), "", random.nextInt(2)));
      case 1 -> step("json", insertJson());
      case 2, 3 -> step("update", update(query(), "v", true));
      case 4 ->
          random.nextBoolean()
              ? step("batch", update(query(), "v", true), update(query(), "w", false))
              : step(
                  "text batch",
                  update(
                          update(query().add("BEGIN UNLOGGED BATCH "), "v", true).add(" "),
                          "w",
                          false)
                      .add("; APPLY BATCH"));
      case 5 -> step("conditional", conditional());
      case 6 ->
          step(
              "static",
              restrict(
                  query()
                      .add("UPDATE t" + table + " SET s = ")
                      .add(DataTypes.BIGINT, ByteRow.bytesOf((long) random.nextInt()))
                      .add(" WHERE "),
                  "p"));
      case 7 ->
          step(
              "distinct",
              query()
                  .add(
                      "SELECT "
                          + selectors(
                              "DISTINCT p, s",
                              "JSON DISTINCT s, p AS q",
                              "DISTINCT token(p), s",
                              "DISTINCT count(s), sum(s), p")
                          + " FROM t"
                          + table));
      case 8 ->
          step(
              "distinct",
              restrict(query().add("SELECT DISTINCT s FROM t" + table + " WHERE "), "p"));
      case 9 ->
          step(
              "aggregate",
              query()
                  .add(
                      "SELECT "
                          + selectors("sum(v), max(w), avg(s)", "w, count(v)", "JSON sum(v), s")
                          + " FROM t"
                          + table
                          + values.oneOf(List.of("", " GROUP BY p", " GROUP BY p, c"))));
      case 10, 11 -> step("select", select());
      case 12, 13 ->
          step(
              "view write",
              restrict(
                  restrict(
                          number(query().add("UPDATE u" + table + " SET v = "))
                              .add(" WHERE d IN (0, 1) AND "),
                          "p")
                      .add(" AND "),
                  "c"));
      default ->
          step(
              "view",
              query()
                  .add(
                      "SELECT "
                          + selectors("v", "*", "JSON *", "sum(v)", "c, v")
                          + " FROM view"
                          + table));
    };
  }

  private Query insert(Query query, String ending, int d) {
    key(
        key(query.add(
                "INSERT INTO t" + table + " (v, p, c, d, w) VALUES (" + random.nextInt(99) + ", "))
            .add(", "));
    return query
        .add(", " + d + ", ")
        .add(DataTypes.TEXT, values.bytes(DataTypes.TEXT))
        .add(")" + ending);
  }

  private Query insertJson() {
    DataType type = types.get(table);
    Supplier<String> key =
        () ->
            type.equals(DataTypes.TIMESTAMP) && random.nextBoolean()
                ? "\"2024-02-29 08:00\""
                : ValueText.EXPORT.json(type, values.oneOf(keys.get(table)));
    String document =
        "{\"v\": %d, \"P\": %s, \"c\": %s, \"d\": 0, \"s\": 5}"
            .formatted(random.nextInt(99), key.get(), key.get());
    return query()
        .add("INSERT INTO t" + table + " JSON ")
        .add(DataTypes.TEXT, UTF_8.encode(document));
  }

  private Query update(Query query, String column, boolean appends) {
    query.add("UPDATE t" + table + " SET " + column + " = ");
    DataType type = column.equals("v") ? DataTypes.INT : DataTypes.TEXT;
    if (random.nextInt(8) == 0) {
      query.addUnset(type);
    } else {
      query.add(
          type, column.equals("v") ? ByteRow.bytesOf(random.nextInt(99)) : values.bytes(type));
    }
    restrict(query.add(appends ? ", l = l + [1], m = m + [2] WHERE " : " WHERE "), "p")
        .add(" AND ");
    return switch (random.nextInt(4)) {
      case 0 -> key(key(query.add("(c, d) IN ((")).add(", 0), (")).add(", 1))");
      case 1 -> key(query.add("(c, d) = (")).add(", 1)");
      default ->
          restrict(query, "c").add(values.oneOf(List.of(" AND d = 0", " AND d IN (1, 0, 1)")));
    };
  }

  private Query conditional() {
    if (random.nextInt(3) == 0) {
      return insert(query(), " IF NOT EXISTS", 9);
    }
    boolean batch = random.nextBoolean();
    Query query = query().add(batch ? "BEGIN BATCH " : "");
    query.add(
        values
            .oneOf(List.of("UPDATE t%d SET v = 50", "UPDATE t%d SET x = 1", "DELETE w FROM t%d"))
            .formatted(table));
    key(key(query.add(" WHERE p = ")).add(values.oneOf(List.of(" AND c IN (", " AND (c) = ("))))
        .add(") AND d = 9");
    return query
        .add(values.oneOf(List.of(" IF v < 50", " IF v = null", " IF s != 5 AND v != 50")))
        .add(batch ? " APPLY BATCH" : "");
  }

  private Query select() {
    Query query =
        query()
            .add(
                "SELECT "
                    + selectors(
                        "*",
                        "JSON *",
                        "v",
                        "s",
                        "w, c",
                        "JSON v, s, l",
                        "toJson(v), d",
                        "v AS p, x AS c, l",
                        "JSON c, w AS d")
                    + " FROM t"
                    + table);
    return random.nextBoolean() ? query : restrict(query.add(" WHERE "), "p");
  }

  private Query restrict(Query query, String column) {
    query.add(column);
    int form = random.nextInt(8);
    if (form < 3) {
      return key(query.add(" = "));
    } else if (form < 5 && query.hasMarkers()) {
      List<ByteBuffer> some =
          Stream.generate(() -> values.oneOf(keys.get(table))).limit(random.nextInt(4)).toList();
      return query.add(" IN ").addExact(DataTypes.listOf(types.get(table)), Values.pack(some));
    }
    query.add(" IN (");
    for (int left = random.nextInt(4); left > 0; left--) {
      key(query).add(left > 1 ? ", " : "");
    }
    return query.add(")");
  }

  private Query key(Query query) {
    List<String> terms = TERMS.get(nodeTypes().get(table));
    if (terms == null || random.nextInt(3) != 0) {
      return query.addExact(types.get(table), values.oneOf(keys.get(table)));
    } else if (types.get(table).equals(DataTypes.INT) && query.namesMarkers()) {
      return query.add("(int) ").add(DataTypes.INT, ByteRow.bytesOf(6)).add(" + 1");
    }
    return query.add(values.oneOf(knownToNode(terms)));
  }

  private Query number(Query query) {
    return query.add(DataTypes.INT, ByteRow.bytesOf(random.nextInt(99)));
  }

  /** Cassandra fails to print a tuple that lacks its last fields. */
  private String selectors(String... choices) {
    String chosen = values.oneOf(List.of(choices));
    return types.get(table) instanceof TupleType ? chosen.replace("JSON ", "") : chosen;
  }

  private Query query() {
    return new Query(values.oneOf(List.of(Query.Binding.values())));
  }

  private static QueryGenerator.Step step(String form, Query... queries) {
    return new QueryGenerator.Step(form, List.of(queries), true);
  }
}
