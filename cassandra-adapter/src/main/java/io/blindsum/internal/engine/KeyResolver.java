package io.blindsum.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.codec.JsonCells;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.plan.KeyLookup;
import io.blindsum.internal.plan.ProtectedTable;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.Template;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Json;
import io.blindsum.internal.value.KeyValues;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gets from the server what a request's writes need before they can be sealed: the values of their
 * {@link KeyLookup}s, and a prepared text for a batch that repeats its statements. One instance
 * serves one request.
 */
final class KeyResolver {
  private final Execution<?> execution;
  private final List<Template> selectors = new ArrayList<>();
  private final List<@Nullable ByteBuffer> values = new ArrayList<>();
  private final List<Consumer<@Nullable ByteBuffer>> receivers = new ArrayList<>();

  KeyResolver(Execution<?> execution) {
    this.execution = execution;
    for (PlannedStatement statement : execution.statements) {
      KeyLookup lookup = statement.rewrite().lookup();
      lookup.terms().forEach(term -> ask(term, statement.arguments()));
      lookup.jsonKeys().forEach(key -> ask(key, statement.arguments()));
    }
  }

  private void ask(KeyLookup.ServerTerm term, Arguments arguments) {
    List<@Nullable ByteBuffer> bound = arguments.evaluate(term.selector(), List.of()).asList();
    if (bound.stream().anyMatch(ByteRow::isUnset)) {
      throw new Refusal("Invalid unset value in the key of a write");
    }
    selectors.add(term.selector());
    values.addAll(bound);
    receivers.add(value -> arguments.set(term.term(), value));
  }

  /** A document then gets the timestamp in milliseconds, which every node reads alike. */
  private void ask(KeyLookup.JsonKey key, Arguments arguments) {
    ProtectedTable table = key.table();
    String label = table.label() + "." + CqlNames.cql(key.column());
    List<String> local;
    try {
      ByteBuffer text = arguments.evaluate(key.json(), DataTypes.TEXT);
      String json =
          key.inDocument()
              ? JsonCells.keyMember(table, JsonCells.members(table, text), key.column())
              : text == null || ByteRow.isUnset(text)
                  ? null
                  : UTF_8.decode(text.duplicate()).toString();
      local = json == null ? List.of() : KeyValues.localTimestamps(key.type(), json);
    } catch (InvalidValueException e) {
      throw Refusal.invalidValue(label, e);
    }
    if (local.isEmpty()) {
      return;
    } else if (!key.inDocument() || !table.typeOf(key.column()).equals(DataTypes.TIMESTAMP)) {
      throw new Refusal(
          "Cells are bound to the key column "
              + label
              + ", so a timestamp in its JSON needs a zone, as in \"2024-02-29 13:30Z\"");
    }
    selectors.add(new Template("(timestamp)" + CqlNames.quote(local.get(0)), List.of()));
    receivers.add(
        value -> {
          Map<String, String> members =
              JsonCells.members(table, arguments.evaluate(key.json(), DataTypes.TEXT));
          String millis = Json.quote(String.valueOf(new ByteRow(value).getLong(0)));
          members.replaceAll(
              (name, json) -> Json.identifier(name).equals(key.column()) ? millis : json);
          arguments.set(key.json(), JsonCells.document(members));
        });
  }

  /** Runs the next step at once if there is nothing to ask, and otherwise on a worker. */
  void resolve(Runnable next) {
    if (selectors.isEmpty()) {
      prepareBatch(next);
      return;
    }
    Attributes attributes = execution.request.attributes();
    attributes.consistency = ConsistencyLevel.LOCAL_ONE;
    attributes.pagingState = null;
    attributes.idempotent = true;
    attributes.tracing = false;
    attributes.routeTo(null);
    execution.onWorkerAfter(
        execution.engine.backend.execute(
            new Query.TextQuery(
                KeyLookup.select(selectors).text(), ByteRow.copyOf(values), attributes)),
        page -> {
          for (int i = 0; i < receivers.size(); i++) {
            receivers.get(i).accept(page.rows().get(0).get(i));
          }
          prepareBatch(next);
        });
  }

  /** Such a batch has another text at each call, so it is prepared only if it must be. */
  private void prepareBatch(Runnable next) {
    PlannedStatement first = execution.statements.get(0);
    Template template = first.rewrite().template();
    if (first.sent() == null
        || template.statements().isEmpty()
        || execution.request.batchType().isPresent()) {
      next.run();
      return;
    } else if (!first.arguments().hasUnset()) {
      execution.statements = List.of(first.boundTo(null));
      next.run();
      return;
    }
    execution.onWorkerAfter(
        execution.engine.preparedTexts.get(new RowWrites(template, first.arguments()).text()),
        sent -> {
          execution.statements = List.of(first.boundTo(sent));
          next.run();
        });
  }
}
