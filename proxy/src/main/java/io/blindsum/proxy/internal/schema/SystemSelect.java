package io.blindsum.proxy.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.detach.AttachmentPoint;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.response.result.ColumnSpec;
import com.datastax.oss.protocol.internal.response.result.RawType;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.CqlParser;
import io.blindsum.internal.cql.CqlSyntaxException;
import io.blindsum.internal.cql.ParsedCql;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.cql.Relation;
import io.blindsum.internal.cql.SystemKeyspaces;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.value.Json;
import io.blindsum.proxy.internal.protocol.WireTypes;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT on a {@link SystemTable}. A node runs it, with the columns added that editing needs, so
 * a client may pick any columns and functions.
 */
final class SystemSelect implements SchemaQuery {
  /** Spares other statements a second parsing. */
  private static final Pattern SYSTEM = Pattern.compile("system", Pattern.CASE_INSENSITIVE);

  private final ParsedCql cql;
  private final Command.Select select;
  private final SystemTable table;
  private final ShownSchema schema;
  private final boolean aggregates;

  /** Whether the selectors are followed by the table's needed columns. */
  private final boolean extended;

  private SystemSelect(
      ParsedCql cql, Command.Select select, SystemTable table, ShownSchema schema) {
    this.cql = cql;
    this.select = select;
    this.table = table;
    this.schema = schema;
    this.aggregates = select.aggregates(call -> false);
    this.extended = !select.selectors().isEmpty() && !select.distinct();
  }

  static Optional<SchemaQuery> of(
      String text, @Nullable CqlIdentifier current, ShownSchema schema, InetSocketAddress address) {
    if ((current == null || !SystemKeyspaces.contains(current)) && !SYSTEM.matcher(text).find()) {
      return Optional.empty();
    }
    ParsedCql cql;
    try {
      cql = CqlParser.parse(text);
    } catch (CqlSyntaxException leftToTheEngine) {
      return Optional.empty();
    }
    Command.Select select = (Command.Select) cql.command();
    CqlIdentifier keyspace =
        select.table().keyspace() != null ? select.table().keyspace() : current;
    SystemTable table =
        keyspace == null
            ? null
            : SystemTable.named(
                new QualifiedName(keyspace, select.table().name()).toString(), schema, address);
    return Optional.ofNullable(table)
        .map(found -> new SystemSelect(cql, select, found, schema).checked());
  }

  private SchemaQuery checked() {
    Stream<Term> computed =
        select.selectors().stream()
            .map(Command.Selector::term)
            .filter(
                term ->
                    !(term instanceof Term.Column
                        || (term instanceof Term.Call call && call.nativeName().equals("count"))));
    Stream.concat(computed, select.where().stream().map(Relation::left))
        .flatMap(term -> term.columnNames().stream())
        .filter(column -> table.changed().contains(column.asInternal()))
        .findAny()
        .ifPresent(
            column -> {
              throw new Refusal(
                  "The proxy shows its own value for "
                      + CqlNames.cql(column)
                      + ", so no filter or function can use it. Select the column itself");
            });
    if (countsPeers() && select.whereClause() != null) {
      throw new Refusal("The proxy has no peers. Count them without WHERE");
    }
    return this;
  }

  private boolean countsPeers() {
    return aggregates && table.equals(SystemTable.PEERS);
  }

  @Override
  public String text() {
    TextEdits edits = new TextEdits(cql.text());
    if (select.jsonWord() != null) {
      edits.replace(select.jsonWord(), "");
    }
    if (extended) {
      edits.insert(
          select.selectors().get(select.selectors().size() - 1).span().end(),
          table.needed().stream().map(column -> ", " + column).collect(joining()));
    }
    if (countsPeers()) {
      edits.insert(select.table().span().end(), " WHERE peer = '0.0.0.0'");
    }
    if (equalTo(SystemTable.KEYSPACE) instanceof Term.Constant keyspace) {
      for (Term.Constant name : tableNames(Term.Constant.class)) {
        if (name.kind() == Term.Constant.ConstantKind.STRING) {
          edits.replace(
              name.span(), CqlNames.quote(schema.storedName(keyspace.text(), name.text())));
        }
      }
    }
    return edits.apply();
  }

  @Override
  public void toStored(List<@Nullable ByteBuffer> values) {
    String keyspace = textOf(equalTo(SystemTable.KEYSPACE), values);
    for (Term.Marker marker : tableNames(Term.Marker.class)) {
      String name = textOf(marker, values);
      if (keyspace != null && name != null && !name.equals(schema.storedName(keyspace, name))) {
        values.set(marker.index(), UTF_8.encode(schema.storedName(keyspace, name)));
      }
    }
  }

  private static @Nullable String textOf(@Nullable Term term, List<@Nullable ByteBuffer> values) {
    if (term instanceof Term.Marker marker && marker.index() < values.size()) {
      ByteBuffer value = values.get(marker.index());
      return value == null ? null : UTF_8.decode(value.duplicate()).toString();
    }
    return term instanceof Term.Constant constant ? constant.text() : null;
  }

  /** The terms of this kind that WHERE gives as a table's name, after {@code =} or in a list. */
  private <T extends Term> List<T> tableNames(Class<T> kind) {
    return select.where().stream()
        .filter(test -> sourceOf(test.left()).equals(SystemTable.TABLE))
        .flatMap(
            test ->
                test.operator() == Relation.Operator.EQUAL
                    ? Stream.of(test.right())
                    : test.right().children().stream())
        .filter(kind::isInstance)
        .map(kind::cast)
        .toList();
  }

  /** What WHERE says that a column equals, if it does. */
  private @Nullable Term equalTo(String column) {
    return select.where().stream()
        .filter(
            test ->
                test.operator() == Relation.Operator.EQUAL && sourceOf(test.left()).equals(column))
        .map(Relation::right)
        .findAny()
        .orElse(null);
  }

  private static String sourceOf(Term term) {
    return term instanceof Term.Column column ? column.name().asInternal() : "";
  }

  @Override
  public List<ColumnSpec> columns(List<ColumnSpec> stored) {
    return select.json()
        ? List.of(column(stored, "[json]", 0, ProtocolConstants.DataType.VARCHAR))
        : selected(withAdded(stored));
  }

  private List<ColumnSpec> withAdded(List<ColumnSpec> stored) {
    List<ColumnSpec> all = new ArrayList<>(stored);
    if (select.selectors().isEmpty()) {
      table
          .added()
          .forEach(
              name -> all.add(column(stored, name, all.size(), ProtocolConstants.DataType.INT)));
    }
    return all;
  }

  private static ColumnSpec column(List<ColumnSpec> others, String name, int index, int type) {
    return new ColumnSpec(
        others.get(0).ksName, others.get(0).tableName, name, index, RawType.PRIMITIVES.get(type));
  }

  private <T extends @Nullable Object> List<T> selected(List<T> all) {
    return extended ? all.subList(0, select.selectors().size()) : all;
  }

  @Override
  public @Nullable List<@Nullable ByteBuffer> row(
      List<ColumnSpec> storedColumns, List<@Nullable ByteBuffer> stored) {
    List<ColumnSpec> columns = withAdded(storedColumns);
    stored.addAll(Collections.nCopies(columns.size() - stored.size(), null));
    List<String> sources = new ArrayList<>();
    select.selectors().forEach(selector -> sources.add(sourceOf(selector.term())));
    columns.stream().skip(sources.size()).forEach(column -> sources.add(column.name));
    if (!table.editor().test(new NamedCells(sources, stored)) && !aggregates) {
      return null;
    }
    return select.json()
        ? Collections.singletonList(
            Json.row(
                WireTypes.columnsOf(selected(columns), AttachmentPoint.NONE), selected(stored)))
        : selected(stored);
  }
}
