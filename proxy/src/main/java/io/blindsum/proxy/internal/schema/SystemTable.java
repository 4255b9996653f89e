package io.blindsum.proxy.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the proxy shows one of the system's tables.
 *
 * @param needed the columns that it must see to edit a row
 * @param added the columns that {@code *} gives beside the node's, all of type {@code int}
 * @param changed the columns whose stored values would mislead a filter or a function
 * @param editor changes a row, and tells whether it is shown
 */
record SystemTable(
    List<String> needed, List<String> added, Set<String> changed, Predicate<NamedCells> editor) {
  static final String KEYSPACE = "keyspace_name";
  static final String TABLE = "table_name";

  /** The client sees one node, and so cannot connect around the proxy. */
  static final SystemTable PEERS = new SystemTable(List.of(), Set.of(), row -> false);

  /** The same in every proxy and after a restart, or a driver would take it for a new node. */
  private static final UUID HOST_ID = UUID.nameUUIDFromBytes("blindsum proxy".getBytes(UTF_8));

  private static final List<String> ADDRESSES =
      List.of("rpc_address", "broadcast_address", "listen_address");
  private static final Set<String> OF_NODE =
      Stream.concat(ADDRESSES.stream(), Stream.of("rpc_port", "host_id", "tokens"))
          .collect(toSet());

  /**
   * The one column from which gocql takes a port. Without it, it may go to port 9042 of the
   * address.
   */
  private static final String NATIVE_PORT = "native_port";

  private SystemTable(List<String> needed, Set<String> changed, Predicate<NamedCells> editor) {
    this(needed, List.of(), changed, editor);
  }

  /** Null for a table that is shown as it is. */
  static @Nullable SystemTable named(String name, ShownSchema schema, InetSocketAddress address) {
    return switch (name) {
      case "system.local" ->
          new SystemTable(List.of(), List.of(NATIVE_PORT), OF_NODE, row -> showNode(row, address));
      case "system.peers", "system.peers_v2" -> PEERS;
      case "system_schema.columns" ->
          new SystemTable(
              List.of(KEYSPACE, TABLE, "column_name"),
              Set.of("type"),
              row -> {
                schema
                    .rulesOf(row.text(KEYSPACE), row.text(TABLE))
                    .ifPresent(
                        rules ->
                            row.setText(
                                "type",
                                ShownSchema.typeOf(
                                    rules, row.text("column_name"), row.text("type"))));
                return rename(row, TABLE, schema);
              });
      case "system_schema.tables" ->
          new SystemTable(
              List.of(KEYSPACE, TABLE),
              Set.of("comment"),
              row -> {
                if (schema.rulesOf(row.text(KEYSPACE), row.text(TABLE)).isPresent()) {
                  row.setText("comment", ShownSchema.withoutRecord(row.text("comment")));
                }
                return rename(row, TABLE, schema);
              });
      case "system_schema.views" -> renaming("base_table_name", schema);
      case "system_schema.indexes",
          "system_schema.triggers",
          "system_schema.dropped_columns",
          "system_schema.column_masks" ->
          renaming(TABLE, schema);
      default -> null;
    };
  }

  private static boolean showNode(NamedCells row, InetSocketAddress address) {
    ADDRESSES.forEach(column -> row.set(column, TypeCodecs.INET, address.getAddress()));
    row.set("rpc_port", TypeCodecs.INT, address.getPort());
    row.set(NATIVE_PORT, TypeCodecs.INT, address.getPort());
    row.set("host_id", TypeCodecs.UUID, HOST_ID);
    row.set("tokens", TypeCodecs.setOf(TypeCodecs.TEXT), Set.of("0"));
    return true;
  }

  private static SystemTable renaming(String column, ShownSchema schema) {
    return new SystemTable(List.of(KEYSPACE, column), Set.of(), row -> rename(row, column, schema));
  }

  private static boolean rename(NamedCells row, String column, ShownSchema schema) {
    Optional<String> name = schema.shownName(row.text(KEYSPACE), row.text(column));
    name.ifPresent(shown -> row.setText(column, shown));
    return name.isPresent();
  }
}
