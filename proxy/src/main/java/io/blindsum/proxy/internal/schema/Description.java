package io.blindsum.proxy.internal.schema;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.protocol.internal.response.result.ColumnSpec;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.CqlParser;
import io.blindsum.internal.cql.CqlSyntaxException;
import io.blindsum.internal.cql.CqlWords;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A DESCRIBE. A node runs it, and its statements get the application's names and types. */
record Description(String source, @Nullable CqlIdentifier keyspace, ShownSchema schema)
    implements SchemaQuery {
  private static final String STATEMENT = "create_statement";

  /** Empty unless it parses, since anything else might hold a value. */
  static Optional<SchemaQuery> of(
      String text, @Nullable CqlIdentifier keyspace, ShownSchema schema) {
    try {
      return Optional.of(new Description(CqlParser.parse(text).text(), keyspace, schema));
    } catch (CqlSyntaxException leftToTheEngine) {
      return Optional.empty();
    }
  }

  @Override
  public String text() {
    CqlWords words = CqlWords.of(source).orElseThrow();
    boolean isTable = words.is(1, "table", "columnfamily");
    int first = isTable ? 2 : 1;
    boolean qualified = words.is(first + 1, ".");
    int last = qualified ? first + 2 : first;
    if (!words.isName(first) || !words.isName(last) || !words.is(last + 1, "", ";", "with")) {
      return source;
    }
    CqlIdentifier owner = qualified ? words.name(first) : keyspace;
    CqlIdentifier name = words.name(last);
    if (owner == null
        || (!isTable && !qualified && schema.schema().get().keyspaceNames().contains(name))) {
      return source;
    }
    TextEdits edits = new TextEdits(source);
    rename(edits, words, last, schema.storedName(owner.asInternal(), name.asInternal()));
    return edits.apply();
  }

  @Override
  public @Nullable List<@Nullable ByteBuffer> row(
      List<ColumnSpec> columns, List<@Nullable ByteBuffer> stored) {
    NamedCells row = new NamedCells(columns.stream().map(column -> column.name).toList(), stored);
    String kind = row.text("type");
    if (!List.of("table", "materialized_view", "index").contains(kind)) {
      return stored;
    }
    // A row gives its names as CQL does, in quotes where they need them.
    String owner = CqlNames.parse(row.text("keyspace_name")).asInternal();
    String name = CqlNames.parse(row.text("name")).asInternal();
    if (kind.equals("table")) {
      String shown = schema.shownName(owner, name).orElse(null);
      if (shown == null) {
        return null;
      } else if (!shown.equals(name)) {
        row.setText("name", CqlNames.cql(CqlIdentifier.fromInternal(shown)));
      }
    }
    String statement = row.text(STATEMENT);
    CqlWords words = CqlWords.of(statement).orElse(null);
    if (words == null || statement.isEmpty()) {
      return stored;
    }
    TextEdits edits = new TextEdits(statement);
    for (int i = 1; i < words.size(); i++) {
      if (words.is(i - 1, "table", "exists", "on", "from")
          && words.is(i + 1, ".")
          && words.isName(i + 2)) {
        String shown = schema.shownName(owner, words.name(i + 2).asInternal()).orElse(null);
        if (shown == null) {
          return null;
        }
        rename(edits, words, i + 2, shown);
      }
    }
    if (kind.equals("table")) {
      schema
          .rulesOf(owner, name)
          .ifPresent(
              rules ->
                  new TableDefinition(statement, words, rules)
                      .show(
                          edits,
                          schema
                              .schema()
                              .get()
                              .table(
                                  CqlIdentifier.fromInternal(owner),
                                  CqlIdentifier.fromInternal(name))
                              .orElse(null)));
    }
    row.setText(STATEMENT, edits.apply());
    return stored;
  }

  private static void rename(TextEdits edits, CqlWords words, int position, String name) {
    if (!words.name(position).asInternal().equals(name)) {
      edits.replace(words.span(position), CqlNames.cql(CqlIdentifier.fromInternal(name)));
    }
  }
}
