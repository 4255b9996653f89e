package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.ParsedCql;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.cql.Span;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Literals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Collects the changes to one statement's text, and renders the whole of it, or pieces for another
 * statement, with those changes made. Not thread-safe.
 */
final class Rewriter {
  private record Edit(Span span, String text, List<Parameter> parameters) {}

  private final ParsedCql cql;
  private final NavigableMap<Integer, Edit> edits = new TreeMap<>();
  private final Map<Integer, ResultColumn> variables = new HashMap<>();
  private final List<ClientCondition> conditions = new ArrayList<>();
  private final List<ProtectedTable> tables = new ArrayList<>();
  private final List<BlobValues.BlobMarker> blobMarkers = new ArrayList<>();
  private final List<KeyLookup.ServerTerm> serverTerms;
  private final List<KeyLookup.JsonKey> jsonKeys;
  private boolean dependsOnConstants;
  private @Nullable SchemaChange schemaChange;
  private boolean changed;

  Rewriter(ParsedCql cql) {
    this(cql, new ArrayList<>(), new ArrayList<>());
  }

  private Rewriter(
      ParsedCql cql, List<KeyLookup.ServerTerm> serverTerms, List<KeyLookup.JsonKey> jsonKeys) {
    this.cql = cql;
    this.serverTerms = serverTerms;
    this.jsonKeys = jsonKeys;
    for (Term.Marker marker : cql.markers()) {
      Span span = marker.span();
      edits.put(
          span.start(), new Edit(span, cql.textOf(span), List.of(new Parameter.Passed(marker))));
    }
  }

  /** Starts a second rewrite of the statement, which shares this one's {@link KeyLookup}. */
  Rewriter another() {
    return new Rewriter(cql, serverTerms, jsonKeys);
  }

  ParsedCql source() {
    return cql;
  }

  /** Replaces a stretch of text, and with it every earlier change inside the stretch. */
  void replace(Span span, String text) {
    replace(span, text, List.of());
  }

  /** Replaces a stretch with text that has one bind marker. */
  void replace(Span span, String text, Parameter parameter) {
    replace(span, text, List.of(parameter));
  }

  /** Replaces a stretch with text that has a bind marker for each parameter. */
  void replace(Span span, String text, List<Parameter> parameters) {
    edits.subMap(span.start(), span.end()).clear();
    edits.put(span.start(), new Edit(span, text, parameters));
    changed = true;
  }

  /** Replaces a term with a marker for its value under equality, or for a document's cells. */
  void seal(ProtectedTable table, Term term, CellPlacement placement, String receiver) {
    seal(table, new Parameter.Sealed(term, placement, List.of()), receiver);
  }

  /** Replaces a term with a marker for its encrypted value. */
  void seal(ProtectedTable table, Parameter.Sealed sealed, String receiver) {
    keepOnClient(table, sealed.term(), sealed.placement().type(), receiver);
    replace(sealed.term().span(), "?", sealed);
  }

  /** Has the server evaluate a plain term before anything is sealed. */
  void lookUp(KeyLookup.ServerTerm term) {
    // Both tables of a dual-write may need it.
    if (serverTerms.stream().noneMatch(known -> known.term().equals(term.term()))) {
      serverTerms.add(term);
    }
  }

  void lookUp(KeyLookup.JsonKey key) {
    jsonKeys.add(key);
  }

  /**
   * Checks that the client can evaluate a term, and describes its markers.
   *
   * @param receiver what Cassandra calls a marker that stands for the whole term
   */
  void keepOnClient(ProtectedTable table, Term term, DataType type, String receiver) {
    try {
      for (Literals.TypedMarker marker :
          Literals.markerTypes(term, type, CqlIdentifier.fromInternal(receiver))) {
        variables.put(marker.marker().index(), table.resultColumn(marker.name(), marker.type()));
      }
    } catch (InvalidValueException e) {
      throw Refusal.invalidValue(table.cql() + "." + receiver, e);
    }
  }

  /** Replaces a condition with the test that its column is unchanged. */
  void guard(Span condition, ClientCondition guard) {
    String unchanged = CqlNames.cql(guard.column().name()) + " = ?";
    replace(condition, unchanged, new Parameter.Expected(conditions.size()));
    conditions.add(guard);
  }

  /** Notes a marker whose value goes to a blob as it is. */
  void expect(BlobValues.BlobMarker marker) {
    blobMarkers.add(marker);
  }

  /** Notes that another text of the same shape might be refused. */
  void dependOnConstants() {
    dependsOnConstants = true;
  }

  void changeSchema(SchemaChange change) {
    schemaChange = change;
    changed = true;
  }

  void touch(ProtectedTable table) {
    tables.add(table);
  }

  boolean hasChanges() {
    return changed;
  }

  /** The plan for the whole statement, which is a SELECT. */
  Plan planRead(ResultCells result) {
    return changed ? new Plan.Read(rewrite(whole(), result)) : new Plan.Plain(blobValues());
  }

  /** The plan for the whole statement, which is no SELECT. */
  Plan planWrite(ResultCells result, Optional<Mirror> mirror) {
    if (!changed) {
      return new Plan.Plain(blobValues());
    }
    Rewrite rewrite = rewrite(whole(), result);
    if (schemaChange != null) {
      return new Plan.Definition(rewrite, schemaChange);
    } else if (mirror.isPresent()) {
      return new Plan.Mirrored(rewrite, List.copyOf(conditions), mirror.get());
    }
    return conditions.isEmpty()
        ? new Plan.Write(rewrite)
        : new Plan.Conditional(rewrite, List.copyOf(conditions));
  }

  /** The whole statement. */
  Template whole() {
    Template whole = template().add(cql.span()).build();
    if (!whole.hasCandidates() || !(cql.command() instanceof Command.Batch batch)) {
      return whole;
    }
    TemplateBuilder pieces = template();
    int position = 0;
    for (Span statement : batch.spans()) {
      pieces.add(new Span(position, statement.start())).addStatement(statement);
      position = statement.end();
    }
    return pieces.add(new Span(position, cql.span().end())).build();
  }

  private BlobValues blobValues() {
    return new BlobValues(List.copyOf(blobMarkers), dependsOnConstants);
  }

  /** Sends a template that is made of pieces of this statement. */
  Rewrite rewrite(Template template, ResultCells result) {
    return new Rewrite(
        template,
        cql.markers(),
        Map.copyOf(variables),
        result,
        List.copyOf(tables),
        cql.command() instanceof Command.Batch,
        blobValues(),
        new KeyLookup(List.copyOf(serverTerms), List.copyOf(jsonKeys)));
  }

  /** Starts a statement made of new text and of pieces of this one. */
  TemplateBuilder template() {
    return new TemplateBuilder();
  }

  /** Joins pieces into a {@link Template}. */
  final class TemplateBuilder {
    private final StringBuilder text = new StringBuilder();
    private final List<Parameter> parameters = new ArrayList<>();
    private final List<Template.Stretch> statements = new ArrayList<>();

    /** Adds text that has no bind marker. It never merges with the word before it. */
    TemplateBuilder add(String piece) {
      if (!piece.isEmpty()
          && !text.isEmpty()
          && joins(text.charAt(text.length() - 1))
          && joins(piece.charAt(0))) {
        text.append(' ');
      }
      text.append(piece);
      return this;
    }

    /** Adds a stretch of the statement, with the changes made in it so far. */
    TemplateBuilder add(Span span) {
      int position = span.start();
      // What is added at the very end of the statement belongs to its last stretch.
      boolean toTheEnd = span.end() == cql.text().length();
      for (Edit edit : edits.subMap(span.start(), true, span.end(), toTheEnd).values()) {
        add(cql.text().substring(position, edit.span().start())).add(edit.text());
        parameters.addAll(edit.parameters());
        position = edit.span().end();
      }
      return add(cql.text().substring(position, span.end()));
    }

    private void addStatement(Span span) {
      int start = text.length();
      int first = parameters.size();
      add(span);
      statements.add(
          new Template.Stretch(new Span(start, text.length()), first, parameters.size()));
    }

    Template build() {
      return new Template(text.toString(), List.copyOf(parameters), List.copyOf(statements));
    }

    private static boolean joins(char c) {
      return Character.isLetterOrDigit(c) || c == '_' || c == '"';
    }
  }
}
