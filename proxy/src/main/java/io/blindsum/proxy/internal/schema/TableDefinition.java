package io.blindsum.proxy.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.CqlWords;
import io.blindsum.internal.cql.Span;
import io.blindsum.internal.plan.Schema;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.policy.ColumnPolicy;
import io.blindsum.policy.TablePolicy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The CREATE TABLE that a node prints for a protected table. */
record TableDefinition(String statement, CqlWords words, TablePolicy rules) {
  /**
   * Makes it read as a plain table's with the application's types would.
   *
   * @param stored null if the proxy does not know the table yet, and so cannot order its columns
   */
  void show(TextEdits edits, Schema.@Nullable Table stored) {
    List<Integer> items = items();
    List<Integer> places =
        IntStream.range(0, items.size() - 1)
            .filter(item -> !words.is(items.get(item), "primary"))
            .boxed()
            .toList();
    List<Integer> ordered = new ArrayList<>(places);
    if (stored != null) {
      int keys = Math.min(stored.primaryKey().size(), ordered.size());
      ordered
          .subList(keys, ordered.size())
          .sort(Comparator.comparing(item -> words.name(items.get(item)), order(stored)));
    }
    for (int i = 0; i < places.size(); i++) {
      edits.replace(spanOf(items, places.get(i)), column(items, ordered.get(i)));
    }
    for (int i = items.get(items.size() - 1); i < words.size(); i++) {
      if (words.is(i, "'") && words.is(i - 1, "=") && words.is(i - 2, "comment")) {
        Span span = words.span(i);
        String comment = statement.substring(span.start() + 1, span.end() - 1).replace("''", "'");
        edits.replace(span, CqlNames.quote(ShownSchema.withoutRecord(comment)));
      } else if (words.is(i, "blob") && words.is(i - 2, "add")) {
        edits.replace(
            words.span(i), ShownSchema.typeOf(rules, words.name(i - 1).asInternal(), "blob"));
      }
    }
  }

  /**
   * Where each column and the key start, and then where the list closes. A type may have commas.
   */
  private List<Integer> items() {
    int position =
        IntStream.range(0, words.size()).filter(i -> words.is(i, "(")).findFirst().orElseThrow();
    List<Integer> items = new ArrayList<>();
    int angles = 0;
    for (int start : words.items(position)) {
      for (; position < start; position++) {
        angles += words.is(position, "<") ? 1 : words.is(position, ">") ? -1 : 0;
      }
      if (angles == 0) {
        items.add(start);
      }
    }
    return items;
  }

  /** Cassandra's: static columns first, and in each group those of several cells last. */
  private Comparator<CqlIdentifier> order(Schema.Table stored) {
    return Comparator.<CqlIdentifier, Boolean>comparing(name -> !stored.statics().contains(name))
        .thenComparing(
            name -> {
              ColumnPolicy encrypted = rules.columns().get(name);
              return CqlTypes.isMultiCell(
                  encrypted != null
                      ? encrypted.dataType()
                      : stored.columns().getOrDefault(name, DataTypes.BLOB));
            })
        .thenComparing(name -> name.asInternal().getBytes(UTF_8), Arrays::compareUnsigned);
  }

  private Span spanOf(List<Integer> items, int item) {
    int last = items.get(item + 1) - (item + 2 == items.size() ? 1 : 2);
    return new Span(words.span(items.get(item)).start(), words.span(last).end());
  }

  private String column(List<Integer> items, int item) {
    int name = items.get(item);
    Span whole = spanOf(items, item);
    Span type = words.span(name + 1);
    return statement.substring(whole.start(), type.start())
        + ShownSchema.typeOf(
            rules, words.name(name).asInternal(), statement.substring(type.start(), type.end()))
        + statement.substring(type.end(), whole.end());
  }
}
