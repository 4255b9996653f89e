package io.blindsum.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.CqlNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * The user-defined functions that fold summands. A released name never changes its behaviour: a
 * body that gives other results takes the next version, so that two releases can share a cluster.
 */
public final class SumFunctions {
  static final String ADD = name("add");
  static final String MULTIPLY = name("multiply");

  private SumFunctions() {}

  /** The statements that create them, in order. Running them again changes nothing. */
  public static List<String> statements(CqlIdentifier keyspace) {
    String prefix = CqlNames.cql(keyspace) + ".";
    return List.of(
        function(prefix, "add_cell", "state blob, cell blob"),
        function(prefix, "add_finish", "state blob"),
        function(prefix, "multiply_cell", "state blob, cell blob, key blob"),
        aggregate(prefix + ADD + "(blob)", "add_cell", " FINALFUNC " + name("add_finish")),
        aggregate(prefix + MULTIPLY + "(blob, blob)", "multiply_cell", ""));
  }

  /** Whether a keyspace has the aggregate that adds Symmetria's cells. */
  public static boolean areIn(Schema schema, CqlIdentifier keyspace) {
    return schema.hasAggregate(keyspace, CqlIdentifier.fromInternal(ADD));
  }

  /** Whether a message of the server's is about one of them. */
  public static boolean isNamedIn(String message) {
    return Stream.of("add", "multiply", "add_cell", "add_finish", "multiply_cell")
        .map(SumFunctions::name)
        .anyMatch(message::contains);
  }

  /** The Java source of a function's body. */
  public static String body(String function) {
    try (InputStream source = SumFunctions.class.getResourceAsStream(function + ".java.txt")) {
      return new String(requireNonNull(source, function).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String function(String prefix, String function, String parameters) {
    return "CREATE FUNCTION IF NOT EXISTS %s%s(%s)\nRETURNS NULL ON NULL INPUT RETURNS blob LANGUAGE java AS $$\n%s$$"
        .formatted(prefix, name(function), parameters, body(function));
  }

  private static String aggregate(String signature, String step, String finish) {
    return "CREATE AGGREGATE IF NOT EXISTS %s\nSFUNC %s STYPE blob%s INITCOND 0x00"
        .formatted(signature, name(step), finish);
  }

  private static String name(String function) {
    return "blindsum_" + function + "_v1";
  }
}
