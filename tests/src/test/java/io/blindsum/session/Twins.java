package io.blindsum.session;

import static java.util.stream.Collectors.joining;

import io.blindsum.testing.SharedNode;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The tables of the differential test, which exist once plain and once encrypted. */
final class Twins {
  /** Each regular column of {@code wide} and {@code guarded}, and its type. */
  static final Map<String, String> COLUMNS = columns();

  private static final String ADDRESS = "CREATE TYPE address (street text, \"Zip\" int)";

  /** Equality columns, so its rows come in an order that depends on the keyring. */
  private static final String LOOKUP =
      """
      CREATE TABLE lookup (email text, code int, seq int, tag varint, amount bigint, note text,
        PRIMARY KEY (email, code, seq))
      """;

  private Twins() {}

  static List<String> definitions() {
    String columns =
        COLUMNS.entrySet().stream()
            .map(c -> c.getKey() + " " + c.getValue())
            .collect(joining(", "));
    String body = " (k int, c int, shared bigint STATIC, " + columns + ", PRIMARY KEY (k, c))";
    return List.of(
        ADDRESS,
        "CREATE TABLE wide" + body,
        "CREATE TABLE guarded" + body,
        LOOKUP,
        "CREATE INDEX ON lookup (tag)");
  }

  static String policy() {
    String columns =
        COLUMNS.entrySet().stream()
            .filter(column -> !column.getKey().startsWith("plain"))
            .map(column -> rule(column.getKey(), column.getValue()))
            .collect(joining("\n", "{ shared { type = bigint }\n", "}\n"));
    return """
        tables."KS.wide" %s
        tables."KS.guarded" %s
        tables."KS.lookup" {
          email { type = text, equality = true }
          code { type = int, equality = true, unordered = true }
          tag { type = varint, equality = true }
          amount { type = bigint }
          note { type = text }
        }
        """
        .formatted(columns, columns);
  }

  private static String rule(String name, String type) {
    String extra =
        switch (name) {
          case "a_decimal", "a_double", "a_float" -> ", scale = 4";
          case "findable" -> ", equality = true";
          default -> "";
        };
    return "\"%s\" { type = \"%s\"%s }".formatted(name.replace("\"", "\\\""), type, extra);
  }

  private static Map<String, String> columns() {
    Map<String, String> columns = new LinkedHashMap<>();
    RandomValues.SCALAR_TYPES.forEach(type -> columns.put("a_" + type, type));
    columns.put("a_list", "list<int>");
    columns.put("a_set", "set<text>");
    columns.put("a_map", "map<int, decimal>");
    columns.put("a_nest", "map<text, frozen<set<bigint>>>");
    columns.put("a_udt", "address");
    columns.put("a_tuple", "tuple<int, text, double>");
    if (SharedNode.isCassandra5()) {
      columns.put("a_vector", "vector<float, 3>");
    }
    columns.put("frozen_list", "frozen<list<address>>");
    columns.put("frozen_set", "frozen<set<timeuuid>>");
    columns.put("frozen_map", "frozen<map<text, boolean>>");
    columns.put("frozen_udt", "frozen<address>");
    columns.put("findable", "text");
    columns.put("\"MixedCase\"", "int");
    columns.put("plain_int", "int");
    columns.put("plain_text", "text");
    return Collections.unmodifiableMap(columns);
  }
}
