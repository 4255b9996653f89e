package io.blindsum.internal.cql;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A parsed statement, with the parts that decide what must be encrypted. Immutable. */
public sealed interface Command {
  /** A statement that reads, writes or changes one table. */
  sealed interface OnTable extends Command {
    TableName table();
  }

  /** INSERT, UPDATE or DELETE. */
  sealed interface Modification extends OnTable {
    /** Whether it has an IF clause of any kind. */
    boolean conditional();
  }

  /**
   * SELECT. It has no selectors where the text has {@code *}.
   *
   * @param jsonWord where the word JSON stands, if it does
   * @param whereClause where the whole of WHERE stands, if it does
   * @param groupClause where the whole of GROUP BY stands, if it does
   */
  record Select(
      TableName table,
      @Nullable Span jsonWord,
      boolean distinct,
      List<Selector> selectors,
      List<Relation> where,
      @Nullable Span whereClause,
      List<Term> groupBy,
      @Nullable Span groupClause,
      List<Ordering> orderBy,
      @Nullable Term perPartitionLimit,
      @Nullable Term limit,
      boolean allowFiltering)
      implements OnTable {

    public boolean json() {
      return jsonWord != null;
    }

    /** Whether a selector has one of Cassandra's aggregates, or a call that the test accepts. */
    public boolean aggregates(Predicate<Term.Call> isUserAggregate) {
      Predicate<Term.Call> isAggregate = isUserAggregate.or(Term.Call::isNativeAggregate);
      return selectors.stream()
          .map(Selector::term)
          .anyMatch(
              term ->
                  !term.find(Term.CountAll.class).isEmpty()
                      || term.find(Term.Call.class).stream().anyMatch(isAggregate));
    }
  }

  /** One result column of a SELECT. */
  record Selector(Span span, Term term, @Nullable CqlIdentifier alias) {}

  /** One item of ORDER BY, which has ANN OF if it is {@code nearest}. */
  record Ordering(CqlIdentifier column, boolean descending, boolean nearest) {}

  /** INSERT with a list of columns. The two lists may differ in length. */
  record Insert(
      TableName table, List<CqlIdentifier> columns, List<Term> values, boolean conditional)
      implements Modification {}

  /** INSERT JSON, whose document is a string constant or a marker. */
  record InsertJson(TableName table, Term document, boolean conditional) implements Modification {}

  /** UPDATE. {@code IF EXISTS} gives no conditions. */
  record Update(
      TableName table,
      List<Assignment> assignments,
      List<Relation> where,
      List<Relation> conditions,
      boolean conditional)
      implements Modification {}

  /**
   * One item of SET.
   *
   * @param target a column or a part of one
   * @param relative whether the new value builds on the old, as in {@code c = c + 1}
   */
  record Assignment(Term target, Term value, boolean relative) {}

  /** DELETE of whole rows, or of the columns and parts of columns in {@code targets}. */
  record Delete(
      TableName table,
      List<Term> targets,
      List<Relation> where,
      List<Relation> conditions,
      boolean conditional)
      implements Modification {}

  /** {@code BEGIN BATCH ... APPLY BATCH}, with the place of each statement and its semicolon. */
  record Batch(List<Modification> statements, List<Span> spans) implements Command {}

  /** CREATE TABLE. */
  record CreateTable(
      TableName table, List<ColumnDeclaration> columns, PrimaryKey key, Comment comment)
      implements OnTable {}

  /**
   * A table's {@code comment} option. Where the statement has none, the text is empty, and the span
   * is the empty stretch where the option could stand.
   *
   * @param lead what must come before a value that is put in the span's place
   */
  record Comment(Span span, String lead, String text) {
    /** What replaces the span so that the statement sets another comment. */
    public String replacement(String other) {
      return lead + CqlNames.quote(other);
    }
  }

  /** A column in CREATE TABLE or ALTER TABLE ADD, with the place of its type in the text. */
  record ColumnDeclaration(CqlIdentifier name, Span type, boolean masked) {}

  /** The primary key of a table or a view. */
  record PrimaryKey(List<CqlIdentifier> partition, List<CqlIdentifier> clustering) {}

  /**
   * ALTER TABLE.
   *
   * @param changed the columns given a new type or a mask, and both names of each renamed one
   * @param masked the column that it gives a mask, if it does
   * @param comment null unless the statement sets it
   */
  record AlterTable(
      TableName table,
      List<ColumnDeclaration> added,
      List<CqlIdentifier> changed,
      @Nullable CqlIdentifier masked,
      @Nullable Comment comment)
      implements OnTable {}

  /**
   * CREATE INDEX.
   *
   * @param ofCollection whether a column stands in FULL, KEYS, VALUES or ENTRIES
   * @param using the string after USING, with its quotes, or an empty one
   */
  record CreateIndex(
      TableName table,
      List<CqlIdentifier> columns,
      boolean ofCollection,
      String using,
      boolean hasOptions)
      implements OnTable {}

  /** CREATE MATERIALIZED VIEW over {@code table}. */
  record CreateView(
      TableName view,
      TableName table,
      List<Selector> selectors,
      List<Relation> where,
      PrimaryKey key)
      implements OnTable {}

  /** DROP TABLE, TRUNCATE or a statement on a trigger: it names a table and none of its columns. */
  record WholeTable(TableName table) implements OnTable {}

  /** ALTER TYPE or DROP TYPE, with the type's name in the form of a table's. */
  record ChangeType(TableName type, TypeChange kind) implements Command {
    /** What happens to the type. */
    public enum TypeChange {
      ADD_FIELD,
      RENAME_FIELDS,
      RETYPE_FIELD,
      DROP
    }
  }

  /** A statement that touches no table's rows or columns, such as USE, GRANT or CREATE TYPE. */
  record Other() implements Command {}
}
