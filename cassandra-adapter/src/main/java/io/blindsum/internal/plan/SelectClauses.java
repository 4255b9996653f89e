package io.blindsum.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.Relation;
import io.blindsum.internal.cql.Relation.Operator;
import io.blindsum.internal.cql.Span;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * All that follows a statement's selectors, in pieces from which a split's statement is made.
 *
 * @param where the relations that the server applies
 * @param filters those that the client applies
 * @param keys what tells groups apart and orders them: the token, unless the statement lists its
 *     partitions, and then the primary key up to the last item of GROUP BY. Empty without one
 */
public record SelectClauses(
    ProtectedTable table,
    Command.Select select,
    List<Restriction> where,
    List<RowFilter> filters,
    List<Template> groupBy,
    List<Template> keys) {

  /** A relation of the WHERE clause, and its text with any secret value sealed. */
  public record Restriction(Relation relation, Template text) {
    public boolean isOnToken() {
      return relation.left() instanceof Term.Call;
    }

    public boolean isOn(List<CqlIdentifier> columns) {
      return relation.left() instanceof Term.Column column && columns.contains(column.name());
    }

    public boolean isLowerBound() {
      return relation.operator().isLowerBound();
    }

    public boolean isUpperBound() {
      return relation.operator().isUpperBound();
    }

    public boolean is(Operator operator) {
      return relation.operator() == operator;
    }
  }

  static SelectClauses of(
      Rewriter rewriter,
      ProtectedTable table,
      Command.Select select,
      List<Relation> sent,
      List<RowFilter> filters) {
    List<Restriction> where =
        sent.stream()
            .map(each -> new Restriction(each, rewriter.template().add(each.span()).build()))
            .toList();
    List<Template> groupBy =
        select.groupBy().stream()
            .map(each -> rewriter.template().add(each.span()).build())
            .toList();
    SelectClauses ungrouped =
        new SelectClauses(table, select, where, List.copyOf(filters), groupBy, List.of());
    return groupBy.isEmpty()
        ? ungrouped
        : new SelectClauses(
            table, select, where, List.copyOf(filters), groupBy, ungrouped.groupKeys());
  }

  private List<Template> groupKeys() {
    List<Template> found = new ArrayList<>();
    if (!listsPartitions()) {
      found.add(new Template(token(), List.of()));
    }
    List<CqlIdentifier> primaryKey = table.schema().primaryKey();
    List<Term.Column> last = select.groupBy().get(groupBy.size() - 1).find(Term.Column.class);
    int end = last.isEmpty() ? 0 : Math.max(0, primaryKey.indexOf(last.get(0).name()));
    primaryKey
        .subList(0, end)
        .forEach(name -> found.add(new Template(CqlNames.cql(name), List.of())));
    found.add(groupBy.get(groupBy.size() - 1));
    return List.copyOf(found);
  }

  public List<CqlIdentifier> partitionKey() {
    return table.schema().partitionKey();
  }

  public List<CqlIdentifier> clusteringKey() {
    return table.schema().clusteringKey();
  }

  /** Whether the statement names its partitions, as opposed to scanning the ring. */
  public boolean listsPartitions() {
    return partitionKey().stream()
        .allMatch(
            name ->
                has(on -> on.isOn(List.of(name)) && (on.is(Operator.EQUAL) || on.is(Operator.IN))));
  }

  /** Whether rows come with falling values of the clustering column at this position. */
  public boolean descends(int position) {
    Set<CqlIdentifier> stored = table.schema().descending();
    boolean reversed =
        select.orderBy().stream().anyMatch(by -> by.descending() != stored.contains(by.column()));
    return stored.contains(clusteringKey().get(position)) != reversed;
  }

  /**
   * Whether the partition key has an IN. Cassandra reads one with a single candidate as {@code =}.
   */
  public boolean hasSeveralPartitions() {
    return has(
        each ->
            each.isOn(partitionKey())
                && each.is(Operator.IN)
                && each.relation().right().children().size() != 1);
  }

  /** Whether the server sorts the rows of several partitions, or finds the nearest, in one page. */
  public boolean sortsRows() {
    return select.orderBy().stream()
        .anyMatch(ordering -> ordering.nearest() || hasSeveralPartitions());
  }

  /** The selectors, with the table's columns in the place of {@code *}, in Cassandra's order. */
  List<Command.Selector> selectors() {
    if (!select.selectors().isEmpty()) {
      return select.selectors();
    }
    Schema.Table schema = table.schema();
    List<CqlIdentifier> key = schema.primaryKey();
    Stream<CqlIdentifier> others =
        schema.columns().keySet().stream()
            .filter(name -> !key.contains(name))
            .sorted(
                Comparator.comparing((CqlIdentifier name) -> !schema.statics().contains(name))
                    .thenComparing(
                        name -> name.asInternal().getBytes(UTF_8), Arrays::compareUnsigned));
    Span nowhere = new Span(0, 0);
    return Stream.concat(key.stream(), others)
        .map(name -> new Command.Selector(nowhere, new Term.Column(nowhere, name), null))
        .toList();
  }

  /**
   * Ends a statement with the application's own clauses, less the relations that the client
   * applies.
   */
  SplitStatement asWritten(SplitStatement query, Rewriter rewriter) {
    Span last = Objects.requireNonNullElse(select.whereClause(), select.table().span());
    Template rest =
        rewriter.template().add(new Span(last.end(), rewriter.source().span().end())).build();
    return from(query, new Split.Whole(), restriction -> true)
        .add(rest.text().isEmpty() || rest.text().startsWith(" ") ? "" : " ")
        .add(rest);
  }

  /** Whether no split needs to give more groups than the statement's LIMIT. */
  public boolean limitsSplits() {
    return !keys.isEmpty() && select.limit() != null && select.perPartitionLimit() == null;
  }

  public boolean has(Predicate<Restriction> test) {
    return where.stream().anyMatch(test);
  }

  String selectWord() {
    return select.distinct() ? "SELECT DISTINCT " : "SELECT ";
  }

  public String partitionColumns() {
    return CqlNames.list(partitionKey(), "%s", ", ");
  }

  String token() {
    return "token(" + partitionColumns() + ")";
  }

  /**
   * Ends the selectors for a split. Cassandra refuses to restrict clustering columns where only
   * static ones are selected, so such a slice also selects a clustering column.
   */
  SplitStatement endSelectors(SplitStatement query, Split split) {
    boolean mayBeRefused =
        split instanceof Split.Slice slice
            && slice.restrictsClustering()
            && !table.schema().statics().isEmpty();
    return mayBeRefused ? query.add(", " + CqlNames.cql(clusteringKey().get(0))) : query;
  }

  /** Ends a statement that reads a split's rows, in the application's order. */
  public SplitStatement rows(SplitStatement query, Split split) {
    return end(order(from(query, split, restriction -> true)), split);
  }

  /** Ends a statement that reads the first {@code limit} groups of a split. */
  SplitStatement groups(SplitStatement query, Split split, int limit) {
    from(query, split, restriction -> true);
    for (int i = 0; i < groupBy.size(); i++) {
      query.add(i == 0 ? " GROUP BY " : ", ").add(groupBy.get(i));
    }
    return end(limit(order(query), limit), split);
  }

  /** Ends a statement that lists the first {@code limit} partitions of a split. */
  public SplitStatement partitions(SplitStatement query, Split split, int limit) {
    from(query, split, each -> each.isOnToken() || each.isOn(partitionKey()));
    return end(limit(query, limit), split);
  }

  private SplitStatement from(SplitStatement query, Split split, Predicate<Restriction> wanted) {
    query.add(" FROM " + table.cql());
    for (Restriction restriction : where) {
      if (wanted.test(restriction) && !replaces(split, restriction)) {
        query.and().add(restriction.text());
      }
    }
    if (split instanceof Split.TokenRange tokens) {
      tokens.restrict(query, partitionKey());
    } else if (split instanceof Split.Slice slice) {
      List<CqlIdentifier> columns = table.schema().primaryKey();
      List<ByteBuffer> fixed = new ArrayList<>(slice.partition());
      fixed.addAll(slice.prefix());
      for (int i = 0; i < fixed.size(); i++) {
        query.and().add(CqlNames.cql(columns.get(i)) + " = ").value(fixed.get(i));
      }
      if (slice.after() != null) {
        query.and().add(CqlNames.cql(columns.get(fixed.size())) + " > ").value(slice.after());
      }
      if (slice.through() != null) {
        query.and().add(CqlNames.cql(columns.get(fixed.size())) + " <= ").value(slice.through());
      }
    }
    return query;
  }

  /**
   * Cassandra takes one bound on each side of a column. A split's bounds always lie within the
   * application's, so they can stand in for them.
   */
  private boolean replaces(Split split, Restriction restriction) {
    if (!(split instanceof Split.Slice slice)) {
      return split instanceof Split.TokenRange && restriction.isOnToken();
    }
    int fixed = slice.prefix().size();
    boolean narrowed =
        (slice.after() != null && restriction.isLowerBound())
            || (slice.through() != null && restriction.isUpperBound());
    return restriction.isOnToken()
        || restriction.isOn(partitionKey())
        || restriction.isOn(clusteringKey().subList(0, narrowed ? fixed + 1 : fixed));
  }

  private SplitStatement order(SplitStatement query) {
    String word = " ORDER BY ";
    for (Command.Ordering ordering : select.orderBy()) {
      query.add(
          word + CqlNames.cql(ordering.column()) + (ordering.descending() ? " DESC" : " ASC"));
      word = ", ";
    }
    return query;
  }

  private static SplitStatement limit(SplitStatement query, int limit) {
    return limit == Integer.MAX_VALUE ? query : query.add(" LIMIT ").value(ByteRow.bytesOf(limit));
  }

  /** Beside an index, the server may count a slice's bounds as filtering. */
  private SplitStatement end(SplitStatement query, Split split) {
    boolean indexed =
        has(each -> !each.isOnToken() && !each.isOn(partitionKey()) && !each.isOn(clusteringKey()));
    boolean filters = select.allowFiltering() || (indexed && split instanceof Split.Slice);
    return filters ? query.add(" ALLOW FILTERING") : query;
  }
}
